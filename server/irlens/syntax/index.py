"""Where each top-level entity lies, kept up to date across edits."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from irlens.syntax.buffer import Buffer
from irlens.syntax.entities import SECTION_START, SPLIT_SECTION_START, Entity, EntityKind, Section
from irlens.syntax.nodes import NodeIndex

_start = attrgetter("start")
_SPLIT_FILE = re.compile(rb"RUN:[^\n]{0,200}split-file")
_DEFINE = re.compile(rb"define[^\n]*+")
_HEAD_BYTES = 16384  # where a test has its first commands


class Index:
    def __init__(self, buffer: Buffer) -> None:
        self._buffer = buffer
        self._index_all()

    def _index_all(self) -> None:
        self.is_split = self._runs_split_file()
        self._opening = SPLIT_SECTION_START if self.is_split else SECTION_START
        self.sections = self._split(0, self._section_starts(0, len(self._buffer)), len(self._buffer))
        self._reset()

    def _runs_split_file(self) -> bool:
        return _SPLIT_FILE.search(self._buffer.data, 0, _HEAD_BYTES) is not None

    def _reset(self) -> None:
        self._names: dict[str, list[Entity]] | None = None
        self._nodes: dict[int, NodeIndex] = {}
        self.dumps: list[list[Section]] = [[]]  # the first is what precedes any title: all of an ordinary file
        for section in self.sections:
            if section.has_title:
                self.dumps.append([])
            section.dump = len(self.dumps) - 1
            self.dumps[-1].append(section)

    def section_at(self, offset: int) -> Section:
        return self.sections[self._position(offset)]

    def entities(self, with_nodes: bool = False) -> Iterator[Entity]:
        """In the order of the text."""
        for section in self.sections:
            if section.definition:
                yield section.definition
            yield from section.all_entities() if with_nodes else section.entities

    def between(self, start: int, end: int) -> Iterator[Entity]:
        """The entities that overlap a range of offsets, but for numbered metadata."""
        for section in self.sections[self._position(start) : self._position(end) + 1]:
            entities = [section.definition] if section.definition else []
            if section.tail_start < end:
                first = max(bisect_right(section.entities, start, key=_start) - 1, 0)
                entities += section.entities[first : bisect_right(section.entities, end, key=_start)]
            yield from (e for e in entities if e.start < end and (start <= e.start or start < e.end))

    def named(self, name: str) -> list[Entity]:
        """Every entity of this name, but for numbered metadata."""
        if self._names is None:
            self._names = {}
            for entity in self.entities():
                self._names.setdefault(entity.name, []).append(entity)
        return self._names.get(name, [])

    def first(self, name: str, kind: EntityKind) -> Entity | None:
        for entity in self.named(name):
            if entity.kind is kind:
                return entity
        return None

    def nodes(self, dump: int) -> NodeIndex:
        if dump not in self._nodes:
            self._nodes[dump] = NodeIndex(self.dumps[dump] if dump < len(self.dumps) else [])
        return self._nodes[dump]

    def edit(self, start: int, end: int, new: bytes) -> Entity | None:
        """Changes the buffer. If nothing changed but one function's body, returns that function."""
        buffer, grown = self._buffer, len(new) - (end - start)
        first_line = buffer.start_of_line_at(start)
        # An edit on a section's first line may join it to the one before.
        first, last = self._position(max(first_line - 1, 0)), self._position(end)
        section, limit = self.sections[first], self.sections[last].end + grown
        closing = self._closing_line_after(section, start, end) if first == last else None
        buffer.replace(start, end, new)
        if start < _HEAD_BYTES and self._runs_split_file() != self.is_split:
            self._index_all()
            return None
        for later in self.sections[last + 1 :]:
            later.start += grown
        starts = self._section_starts(first_line, buffer.end_of_line_at(start + len(new)))
        if closing is not None and not starts:
            section.length += grown
            if section.closing_line() == closing + grown:
                section.head_length += grown
                return section.definition
        self.sections[first : last + 1] = self._split(section.start, starts, limit)
        self._reset()
        return None

    def _closing_line_after(self, section: Section, start: int, end: int) -> int | None:
        """Where the function's `}` is, if the range lies between that and its header."""
        if not section.definition or start < section.body_start():
            return None
        closing = section.closing_line()
        return closing if closing is not None and end <= closing else None

    def _position(self, offset: int) -> int:
        return max(bisect_right(self.sections, offset, key=_start) - 1, 0)

    def _section_starts(self, start: int, end: int) -> list[int]:
        data = self._buffer.data
        # Trying each line takes twice as long as searching for one word, and only a log has other openings.
        first, last = data.find(b"*", start, end), data.rfind(b"*", start, end)
        if self.is_split or data.find(b"***", max(first, 0), last + 1) >= 0:
            matches = list(self._opening.scan(data, start, end))
        else:
            lines = ((self._buffer.start_of_line_at(it.start()), it.end()) for it in _DEFINE.finditer(data, start, end))
            matches = [match for line in lines if (match := self._opening.search(data, *line))]
        return [self._buffer.start_of_line_at(match.start(1)) for match in matches]

    def _split(self, start: int, starts: list[int], end: int) -> list[Section]:
        bounds = [start, *(offset for offset in starts if offset > start), end]
        return [Section(self._buffer, first, after - first, self._opening) for first, after in pairwise(bounds)]

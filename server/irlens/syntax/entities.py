"""Top-level entities, and the sections of the file that they are anchored to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from heapq import merge
from operator import attrgetter

from irlens.syntax.buffer import Buffer
from irlens.syntax.lines import LinePattern, Match
from irlens.syntax.names import NAME, canonical_name, decode, strip_comment


class EntityKind(Enum):
    DEFINE = auto()
    DECLARE = auto()
    GLOBAL = auto()
    ALIAS = auto()  # or ifunc
    TYPE = auto()
    COMDAT = auto()
    ATTRIBUTES = auto()
    METADATA = auto()
    NAMED_METADATA = auto()
    OTHER = auto()  # `target`, `source_filename`, `module asm`, `uselistorder` and summary entries


_WORD_END = r"(?![-\w$.:])"
_NODE = r"!(\d{1,10})[ \t]*+="
_OTHERS = (
    # Machine IR in a log has lines such as `$rax = COPY %1`, which are no comdats.
    rf"(?P<name>@{NAME}|\${NAME}(?=\s*+=\s*+comdat)|!(?!\d)[-\w$.\\]++)[ \t]*+="
    rf"|(?P<type>%{NAME})[ \t]*+=\s*+type{_WORD_END}"
    r"|attributes[ \t]*+(?P<group>#\d++)"
    rf"|(?P<word>declare|target(?![ \t]*\()|source_filename|module|uselistorder(?:_bb)?|deplibs){_WORD_END}"
    r"|\^\d++[ \t]*+="
)
_SECTION = rf"define{_WORD_END}|(?:[;#] )?\*\*\* IR Dump "
SECTION_START = LinePattern(f"(?=[d;#*])(?:{_SECTION})")  # The lookahead only rejects other lines sooner.
SPLIT_SECTION_START = LinePattern(rf"{_SECTION}|(?:[;#]|//)--- ")  # in a lit test that runs `split-file`
NODE_START = LinePattern(_NODE)
# The lookahead rejects most lines, those of numbered metadata above all, before any alternative is tried.
_OTHER_START = LinePattern(rf"(?!!\d)(?=[^;\n])(?:{_OTHERS})")
_ENTITY_START = LinePattern(f"{_NODE}|{_OTHERS}")
_LAST_BRACE = re.compile(rb"\}[ \t\r]*+(?=;|(?![^\n]))")
_HEADER = re.compile(rb'(?:[^;"{]++|"[^"\n]*+"|;[^\n]*+|\{(?![ \t\r]*+[;\n]))*+\{[^\n]*+\n')
_FUNCTION_NAME = re.compile(rf'(?:[^@;"]++|"[^"\n]*+"|;[^\n]*+)*+(@{NAME})'.encode())
_ALIAS = re.compile(rb"(?:[ \t]*+(?!global|constant)\w++(?:\(\w*\))?)*?[ \t]*+(?:alias|ifunc)\b")
_KINDS_BY_SIGIL = {"@": EntityKind.GLOBAL, "$": EntityKind.COMDAT, "!": EntityKind.NAMED_METADATA}


@dataclass(slots=True, eq=False)
class Entity:
    """Its position is relative to its section, so that it outlives edits elsewhere."""

    kind: EntityKind
    name: str  # with its sigil; empty if it has none
    section: Section
    offset: int  # from the start of the section's tail; for a definition, from that of the section

    @property
    def start(self) -> int:
        return self.offset + (self.section.start if self.kind is EntityKind.DEFINE else self.section.tail_start)

    @property
    def limit(self) -> int:
        """Where the next entity's line starts: comments and stray text after this one come before that."""
        section = self.section
        if self.kind is EntityKind.DEFINE:
            return section.tail_start
        return section.next_entity_line(self.start + 1)

    @property
    def end(self) -> int:
        """The end of its last line that is not blank or a comment."""
        return _end_of_code(self.section.buffer, self.start, self.limit)


class Section:
    """The text from a `define`, a title (of a dump or a split file) or the start of the file, up to the next of these.

    What follows the function, if there is one, is the tail. Everything is found when first asked for.
    """

    def __init__(self, buffer: Buffer, start: int, length: int, opening: LinePattern) -> None:
        self.buffer, self.start, self.length = buffer, start, length
        self.dump = 0  # how many titles there are up to and including this section
        match = opening.search(buffer.data, start, buffer.end_of_line_at(start))
        self._indent = match.start(1) - start if match else 0
        self.has_function = match is not None and match[0].endswith(b"define")
        self.has_title = match is not None and not self.has_function

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def tail_start(self) -> int:
        return self.start + self.head_length

    @cached_property
    def head_length(self) -> int:
        """Of the function or title, in whole lines."""
        if not self.has_function:
            return self._after_line(self.start) - self.start if self.has_title else 0
        closing = self.closing_line()
        if closing is None:
            closing = _end_of_code(self.buffer, self.start, self.next_entity_line(self.start + 1))
        return self._after_line(closing) - self.start

    @cached_property
    def definition(self) -> Entity | None:
        if not self.has_function:
            return None
        return Entity(EntityKind.DEFINE, self._function_name(self.start, self.body_start()), self, self._indent)

    @cached_property
    def entities(self) -> list[Entity]:
        """Those of the tail, but for numbered metadata."""
        return [self._entity(match) for match in _OTHER_START.scan(self.buffer.data, self.tail_start, self.end)]

    @cached_property
    def has_nodes(self) -> bool:
        return NODE_START.search(self.buffer.data, self.tail_start, self.end) is not None

    def all_entities(self) -> Iterator[Entity]:
        """Those of the tail, with numbered metadata."""
        return merge(self.entities, self._nodes(), key=attrgetter("offset"))

    def _nodes(self) -> Iterator[Entity]:
        start = self.tail_start
        while match := NODE_START.search(self.buffer.data, start, self.end):
            yield self._node_entity(match)
            start = match.end()

    def _node_entity(self, match: Match) -> Entity:
        return Entity(EntityKind.METADATA, f"!{int(match[2])}", self, match.start(1) - self.tail_start)

    def entity_at(self, offset: int) -> Entity | None:
        """The entity on the line that starts at `offset`."""
        if offset < self.tail_start:
            return self.definition
        start = offset
        while not (match := _ENTITY_START.search(self.buffer.data, start, self._after_line(start))):
            if start <= self.tail_start:
                return None
            start = self.buffer.start_of_line_at(start - 1)
        entity = self._node_entity(match) if match[2] else self._entity(match)
        return entity if offset < entity.end else None

    def next_entity_line(self, offset: int) -> int:
        match = _ENTITY_START.search(self.buffer.data, offset, self.end)
        return self.buffer.start_of_line_at(match.start(1)) if match else self.end

    def closing_line(self) -> int | None:
        """Where the function's `}` is, if it has a line to itself."""
        first = strip_comment(decode(self.buffer.data[self.start : self._after_line(self.start)]))
        if first.rstrip().endswith("}") and first.count("{") == first.count("}") and "{" in first.rpartition(")")[2]:
            return None
        data = self.buffer.data
        start = data.find(b"}", self._after_line(self.start), self.end)  # ten times as fast as the pattern
        while start >= 0 and (match := _LAST_BRACE.search(data, start, self.end)):
            if not data[self.buffer.start_of_line_at(match.start()) : match.start()].strip(b" \t"):
                return match.start()
            start = self._after_line(match.start())
        return None

    def body_start(self) -> int:
        """The start of the line after the one that ends with the function's `{`; with no such line, the tail's."""
        match = _HEADER.match(self.buffer.data, self.start, self.tail_start)
        return match.end() if match else self.tail_start

    def _after_line(self, offset: int) -> int:
        return self.buffer.data.find(b"\n", offset, self.end) + 1 or self.end

    def _function_name(self, start: int, end: int) -> str:
        match = _FUNCTION_NAME.match(self.buffer.data, start, end)
        return canonical_name(decode(match[1])) if match else ""

    def _entity(self, match: Match) -> Entity:
        start, written = match.start(1), match["name"] or match["type"] or match["group"]
        name = canonical_name(decode(written)) if written else ""
        if match["word"] == b"declare":
            kind, name = EntityKind.DECLARE, self._function_name(start, self.next_entity_line(start + 1))
        elif not written:
            kind = EntityKind.OTHER
        elif not match["name"]:
            kind = EntityKind.TYPE if match["type"] else EntityKind.ATTRIBUTES
        elif name[0] == "@" and _ALIAS.match(self.buffer.data, match.end()):
            kind = EntityKind.ALIAS
        else:
            kind = _KINDS_BY_SIGIL[name[0]]
        return Entity(kind, name, self, start - self.tail_start)


def _end_of_code(buffer: Buffer, start: int, limit: int) -> int:
    """The end of the last line between these offsets that is not blank or a comment."""
    while True:
        line = max(buffer.data.rfind(b"\n", start, limit) + 1, start)
        text = buffer.data[line:limit].rstrip()
        if line == start or (text and not text.lstrip().startswith(b";")):
            return line + len(text)
        limit = line - 1

"""A module's metadata. A node is parsed when it is first asked for."""

import re
from collections.abc import Iterator

from irlens.ir.numbering import dump_of, renumbered, source_of, unique_number, written_number
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.entities import EntityParser
from irlens.ir.parser.nodes import parse_common_node
from irlens.ir.parser.values import NO_CONTEXT
from irlens.ir.values import Metadatum, Node, Ref
from irlens.syntax.entities import Entity, EntityKind, Section
from irlens.syntax.index import Index

__all__ = ["Metadata", "written_number"]

_CACHED_NODES = 400_000
_CACHED_LOCATIONS = 5_000
_NODE_LINE = re.compile(rb"[ \t]*!([0-9]{1,10})[ \t]*=")
_LOCATION = re.compile(
    rb"\n!(\d{1,9}) = (?:distinct )?!DILocation\(line: (\d{1,9}), (?:column: (\d{1,9}), )?scope: !(\d{1,9})"
    rb"(?:, inlinedAt: !(\d{1,9}))?(?:, atomGroup: \d+, atomRank: \d+)?\)(?![^\r\n])"
)


class Metadata:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._nodes: dict[int, Node | None] = {}
        self._locations: dict[int, tuple[bytes, ...]] = {}

    def node(self, m: object) -> Node | None:
        """The node that a reference or a number stands for; None if there is none, or it cannot be read."""
        if type(m) is Ref:
            m = m.number
        elif type(m) is not int:
            return m if isinstance(m, Node) else None
        try:
            return self._nodes[m]
        except KeyError:
            if len(self._nodes) >= _CACHED_NODES:
                self._nodes.clear()
        node = self._nodes[m] = self._parse(m)
        return node

    def location(self, number: int) -> tuple[int, int, int, int | None] | None:
        """The line, column, scope and call of a `DILocation` as LLVM prints it, with no node made for it.

        None also for one that is written in another way.
        """
        fields = self._locations.get(number) or self._locations_around(number).get(number)
        if fields is None:
            return None
        written, line, column, scope, call = fields
        dump = number - int(written)
        return int(line), int(column or 0), int(scope) + dump, int(call) + dump if call else None

    def _locations_around(self, number: int) -> dict[int, tuple[bytes, ...]]:
        """A function's locations lie together, and one search finds sixty sooner than six are looked up."""
        written = written_number(number)
        stretch = self._index.nodes(dump_of(number)).stretch_around(written) if number >= 0 else None
        if stretch is None:
            return {}
        text, numbers = stretch
        found = reversed(_LOCATION.findall(text))
        around = {own + number - written: fields for fields in found if (own := int(fields[0])) in numbers}
        if len(self._locations) > _CACHED_LOCATIONS:
            self._locations.clear()
        self._locations |= around
        return around

    @property
    def start(self) -> int:
        """An offset that no numbered node lies before."""
        sections = (each for dump in range(len(self._index.dumps)) for each in self._index.nodes(dump).sections)
        return next(sections, self._index.sections[-1]).tail_start

    def has(self, number: int) -> bool:
        return self._find(number) is not None

    def entity(self, number: int) -> Entity | None:
        if (found := self._find(number)) is None:
            return None
        section, offset = found
        return Entity(EntityKind.METADATA, f"!{written_number(number)}", section, offset - section.tail_start)

    def line_of(self, number: int) -> int | None:
        found = self._find(number)
        return found[0].buffer.line_of(found[1]) if found else None

    def named(self, name: str) -> tuple[Metadatum, ...]:
        """The operands of `!name`. Several lines of one name add up, as in LLVM; in a log, those of the first dump."""
        entities = self._index.named(f"!{name}")
        nodes = [_parse_entity(entity) for entity in entities if entity.section.dump == entities[0].section.dump]
        return tuple(item for node in nodes if node for item in node.items)

    def search(self, needle: bytes) -> Iterator[Node]:
        """The nodes whose first line holds `needle`."""
        for dump in range(len(self._index.dumps)):
            for section in self._index.nodes(dump).sections:
                for written in _numbers_of_lines_with(section, needle):
                    if node := self.node(unique_number(written, dump)):
                        yield node

    def _find(self, number: int) -> tuple[Section, int] | None:
        return self._index.nodes(dump_of(number)).find(written_number(number)) if number >= 0 else None

    def _parse(self, number: int) -> Node | None:
        if (found := self._find(number)) is None:
            return None
        section, start = found
        buffer = section.buffer
        node = parse_common_node(renumbered(buffer.data[start : buffer.end_of_line_at(start)], section.dump))
        node = node or _parse_entity(Entity(EntityKind.METADATA, "", section, start - section.tail_start))
        if node:
            node.number = number
        return node


def _parse_entity(entity: Entity) -> Node | None:
    try:
        return EntityParser(source_of(entity), NO_CONTEXT).metadata_definition()
    except ParseError:
        return None


def _numbers_of_lines_with(section: Section, needle: bytes) -> Iterator[int]:
    buffer, start = section.buffer, section.tail_start
    while (at := buffer.data.find(needle, start, section.end)) >= 0:
        if match := _NODE_LINE.match(buffer.data, buffer.start_of_line_at(at)):
            yield int(match[1])
        start = buffer.end_of_line_at(at) + 1

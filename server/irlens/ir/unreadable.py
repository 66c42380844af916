"""Lists the lines that could not be read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from irlens.ir.function import Function
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.entities import EntityParser, GlobalParts, Header
from irlens.ir.parser.nodes import parse_common_node
from irlens.ir.parser.values import Context
from irlens.pausing import give_way
from irlens.syntax.entities import Entity, EntityKind, Section
from irlens.syntax.names import decode
from irlens.syntax.tokens import word_spans

_STRAY = "expected a function, a global, a type, attributes or metadata"
_READERS: dict[EntityKind, Callable[[EntityParser], object]] = {
    EntityKind.DECLARE: lambda parser: parser.header(Header()),
    EntityKind.GLOBAL: lambda parser: parser.global_value(GlobalParts()),
    EntityKind.ALIAS: lambda parser: parser.global_value(GlobalParts()),
    EntityKind.TYPE: EntityParser.type_definition,
    EntityKind.COMDAT: EntityParser.comdat,
    EntityKind.ATTRIBUTES: EntityParser.attribute_group,
    EntityKind.METADATA: EntityParser.metadata_definition,
    EntityKind.NAMED_METADATA: EntityParser.metadata_definition,
    EntityKind.OTHER: EntityParser.directive,
}


@dataclass(frozen=True, slots=True)
class Unreadable:
    line: int
    last_line: int
    message: str


def in_function(function: Function, line: int) -> list[Unreadable]:
    """A missing `}` is not among them: see `Function.is_closed`."""
    header = [Unreadable(line, line, function.error)] if function.error else []
    return header + [Unreadable(line + i.line, line + i.last_line, i.error or "") for i in function.body.errors]


def in_tail(section: Section, context: Context, with_stray_text: bool) -> Iterator[Unreadable]:
    """Among the entities that are not function definitions."""
    buffer, start = section.buffer, section.tail_start
    entity = None
    for following in chain(section.all_entities(), [None]):
        give_way()
        end = following.start if following else section.end
        text = decode(buffer.data[start:end])
        if not (entity and entity.kind is EntityKind.METADATA and parse_common_node(text.rstrip())):
            for first, last, message in _faults(entity, text.removeprefix("\ufeff"), context):
                if with_stray_text or message is not _STRAY:
                    line = buffer.line_of(start)
                    yield Unreadable(line + first, line + last, message)
        entity, start = following, end


def _faults(entity: Entity | None, text: str, context: Context) -> Iterator[tuple[int, int, str]]:
    """In an entity and the text after it, with lines counted from its first."""
    parser, error = EntityParser(text, context), None
    try:
        if entity:
            _READERS[entity.kind](parser)
    except ParseError as raised:
        error = str(raised)
    if error is None and not parser.peek():
        return
    spans = [span for span in word_spans(text) if span[0] < span[1]]
    if error is None and parser.at and "\n" not in text[spans[parser.at - 1][1] : spans[parser.at][0]]:
        error = str(parser.expected("the end of the line"))
    line = text.count("\n", 0, spans[min(parser.at, len(spans) - 1)][0])
    last = text.count("\n", 0, spans[-1][0])
    # One report covers a run of stray text, so that prose around a snippet is no flood.
    yield line, line if error else last, error or _STRAY

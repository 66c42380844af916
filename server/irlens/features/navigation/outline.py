"""A file's outline and folds. They come from the index of entities, so no function is parsed for them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Literal, TypeAlias

from irlens.checks.finding import Span
from irlens.checks.spans import name_span
from irlens.debuginfo.demangle import demangle
from irlens.ir.module import Module
from irlens.syntax.entities import Entity, EntityKind
from irlens.syntax.lines import LinePattern
from irlens.syntax.names import NAME, decode, name_text
from irlens.syntax.tokens import label_name

Kind: TypeAlias = Literal["dump", "definition", "declaration", "global", "type", "block"]

MOST_ITEMS = 5000  # Past this, only definitions are listed: an editor asks again after every edit.
_LARGEST_WITH_BLOCKS = 2_000_000  # bytes
_LABEL = LinePattern(f"({NAME}:)")
# flang's type information and literals, then clang's literals and tables, C++'s run-time types, and rustc's constants.
_COMPILERS_TABLE = re.compile(
    r"""[@%]"?_QM__fortran_|@"?(_Q\w*E[X.]|_QQ(cl|ro|nl)"""
    r"|\.str\b|str(\.\d+)?$|__const\.|__func__\.|__(PRETTY_)?FUNCTION__\.|switch\.table\.|constinit\b|llvm\."
    r"|_ZT[VISTC]|__dso_handle$|alloc_[0-9a-f]{32}|anon\.[0-9a-f]{32}|vtable\.\w+$)"
)
_KINDS: dict[EntityKind, Kind] = {
    EntityKind.DEFINE: "definition",
    EntityKind.DECLARE: "declaration",
    EntityKind.GLOBAL: "global",
    EntityKind.ALIAS: "global",
    EntityKind.TYPE: "type",
}


@dataclass(slots=True)
class Item:
    name: str
    detail: str  # the symbol, where the name is not that
    kind: Kind
    span: Span  # of the name
    last_line: int
    children: list["Item"] = field(default_factory=list)


def display_name(name: str) -> str:
    """`geo::Circle::area() const` for a mangled symbol; any other name as it is, without sigil or quotes."""
    return (demangle(name) if name[:1] == "@" else name_text(name)).strip() or name or "(unnamed)"


def is_compilers_table(name: str) -> bool:
    """Whether a global or a type is one that the user did not write, and that would crowd a list."""
    return bool(_COMPILERS_TABLE.match(name))


def outline(module: Module) -> Iterator[Item]:
    """In a log, the dumps, each with what it holds."""
    functions = (EntityKind.DEFINE, EntityKind.DECLARE)
    own = (e for e in module.entities(*_KINDS) if e.kind in functions or not is_compilers_table(e.name))
    entities = list(islice(own, MOST_ITEMS + 1))
    items = (item_of(module, e) for e in (module.entities(EntityKind.DEFINE) if entities[MOST_ITEMS:] else entities))
    if not module.is_log:
        yield from items
        return
    dumps, item = _dumps(module), next(items, None)
    while item and item.span.line < dumps[0].span.line:
        yield item
        item = next(items, None)
    for dump in dumps:
        while item and item.span.line <= dump.last_line:
            dump.children.append(item)
            item = next(items, None)
        yield dump


def item_of(module: Module, entity: Entity) -> Item:
    name, last = display_name(entity.name), module.last_line_of(entity)
    detail = "" if name == name_text(entity.name) else entity.name
    has_blocks = entity.kind is EntityKind.DEFINE and len(module.buffer) <= _LARGEST_WITH_BLOCKS
    blocks = _blocks(module, entity, last) if has_blocks else []
    return Item(name, detail, _KINDS[entity.kind], name_span(module, entity), last, blocks)


def _blocks(module: Module, entity: Entity, last: int) -> list[Item]:
    buffer, blocks = module.buffer, []
    for match in _LABEL.scan(buffer.data, entity.start + 1, entity.end):
        line = buffer.line_of(match.start(2))
        column = match.start(2) - buffer.offset_of(line)
        span = Span(line, column, column + len(match[2]) - 1)
        blocks.append(Item(label_name(decode(match[2])), "", "block", span, max(last - 1, line)))
    for block, following in pairwise(blocks):
        block.last_line = _last_filled(module, block.span.line, following.span.line)
    return blocks


def _dumps(module: Module) -> list[Item]:
    dumps = module.dumps
    ends = [*(dump.line for dump in dumps[1:]), module.buffer.line_count]
    return [
        Item(dump.pass_name or "dump", dump.title, "dump", Span(dump.line), _last_filled(module, dump.line, end))
        for dump, end in zip(dumps, ends, strict=True)
    ]


def _last_filled(module: Module, first: int, end: int) -> int:
    return next((line for line in range(end - 1, first, -1) if module.buffer.line(line).strip()), first)


def folds(module: Module) -> Iterator[tuple[int, int]]:
    """The first and last line of each dump, function, block and the metadata. A function's `}` stays in view."""
    ranges = [(dump.span.line, dump.last_line) for dump in _dumps(module)] if module.is_log else _metadata(module)
    yield from ((first, last) for first, last in ranges if first < last)
    for entity in module.entities(EntityKind.DEFINE):
        first, last = module.line_of(entity), module.last_line_of(entity)
        blocks = _blocks(module, entity, last) if len(module.buffer) <= _LARGEST_WITH_BLOCKS else []
        ranges = [(first, last - 1), *((block.span.line, block.last_line) for block in blocks)]
        yield from ((first, last) for first, last in ranges if first < last)


def _metadata(module: Module) -> list[tuple[int, int]]:
    """The numbered nodes, where they stand together at the end."""
    first = module.metadata.line_of(0) if module.buffer.data.rfind(b"\n!", -4096) >= 0 else None
    if first is None or any(module.entities_between(first, module.buffer.line_count)):
        return []
    return [(first, _last_filled(module, first, module.buffer.line_count))]


def matching(module: Module, query: str) -> Iterator[Item]:
    """The functions, globals and types defined here whose symbol or demangled name holds `query`, in any case."""
    wanted = query.lower()
    for entity in module.entities(EntityKind.DEFINE, EntityKind.GLOBAL, EntityKind.ALIAS, EntityKind.TYPE):
        name = display_name(entity.name)
        if wanted in entity.name.lower() or wanted in name.lower():
            span = name_span(module, entity)
            yield Item(name, "", _KINDS[entity.kind], span, span.line)

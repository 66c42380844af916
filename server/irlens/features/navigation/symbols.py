"""Where a name is defined and where it is used."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from irlens.checks.finding import Span
from irlens.checks.spans import name_span, span_of
from irlens.ir.local_names import local_definitions
from irlens.ir.module import Function, GlobalVariable, Module
from irlens.syntax.entities import Entity
from irlens.syntax.mentions import Mention, Role, mentions
from irlens.syntax.tokens import TokenKind

LOCAL_ROLES = (Role.VALUE, Role.BLOCK)
_BLOCK_OWNERS = ("blockaddress", "uselistorder_bb")
_NEARBY_LINES = 1000  # Highlights serve what is on the screen.


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    role: Role
    span: Span  # where it was pointed at
    function: Function | None = None  # that a value or a block belongs to


def symbol_at(module: Module, line: int, column: int) -> Symbol | None:
    offset = module.buffer.offset_of(line) + column
    touching = [m for m in mentions(module.buffer, line, line) if m.token.start <= offset <= m.token.end]
    if not touching:
        return None
    mention, function = touching[-1], None
    if mention.role in LOCAL_ROLES:
        function = function_named(module, mention.owner, line) if mention.owner else module.function_at(line)
        if function is None:
            return None
    return Symbol(mention.name, mention.role, span_of(module, mention), function)


def function_named(module: Module, name: str, line: int) -> Function | None:
    """As seen from a line: in a log, that dump's copy comes first."""
    functions = [function for entity in module.definitions(name, line) if (function := module.function_of(entity))]
    return next((function for function in functions if function.is_definition), functions[0] if functions else None)


def definitions(module: Module, symbol: Symbol) -> list[Span]:
    """A name that is only implied, as the entry block's often is, has its whole line."""
    if symbol.function:
        first = module.line_of(symbol.function)
        lines = [first + line for name, line in local_definitions(symbol.function) if name == symbol.name]
        # A header may run over several lines.
        searched = range(first, first + 1 + min((b.line for b in symbol.function.body.blocks[:1]), default=0))
        found = _on_lines(module, symbol, [*lines, *searched], range(*_scope(module, symbol)))
        written = [span_of(module, mention) for mention in found if mention.is_definition]
        return written or [Span(line) for line in lines]
    entities = module.definitions(symbol.name, symbol.span.line)
    if module.is_log:  # Of the copies in other dumps, the latest before this one.
        entities = [e for e in entities if module.line_of(e) <= symbol.span.line][-1:] or entities[:1]
    return [name_span(module, entity) for entity in entities]


def uses(module: Module, symbol: Symbol) -> Iterator[Mention]:
    """Every mention in the order of the text, definitions too."""
    start, end = _scope(module, symbol)
    lines = set(_lines_with(module, symbol, start, end))
    if symbol.role is Role.BLOCK:
        lines.update(lines_with_block_addresses(module))
    return _on_lines(module, symbol, lines, range(start, end))


def nearby_uses(module: Module, symbol: Symbol) -> Iterator[Mention]:
    start, end = _scope(module, symbol)
    start = max(start, module.buffer.offset_of(symbol.span.line - _NEARBY_LINES))
    end = min(end, module.buffer.offset_of(symbol.span.line + _NEARBY_LINES))
    return _on_lines(module, symbol, _lines_with(module, symbol, start, end), range(start, end))


def lines_with_block_addresses(module: Module) -> set[int]:
    """The only lines outside a function that can name its blocks."""
    lines = set()
    for first in {line for word in _BLOCK_OWNERS for line in _lines_with_text(module, word.encode())}:
        is_open = False
        for line in range(first, module.buffer.line_count):  # It may run over several.
            lines.add(line)
            for token in module.tokens(line):
                is_open = token.text in _BLOCK_OWNERS or (is_open and token.kind is not TokenKind.LOCAL)
            if not is_open:
                break
    return lines


def _lines_with_text(module: Module, text: bytes) -> Iterator[int]:
    start = 0
    while (at := module.buffer.data.find(text, start)) >= 0:
        yield module.buffer.line_of(at)
        start = module.buffer.end_of_line_at(at)


def _scope(module: Module, symbol: Symbol) -> tuple[int, int]:
    if symbol.function:
        return symbol.function.entity.start, symbol.function.entity.end
    if not module.is_log or symbol.role not in (Role.METADATA, Role.ATTRIBUTES):
        return 0, len(module.buffer)
    titles, line = [dump.line for dump in module.dumps], symbol.span.line
    first = max((title for title in titles if title <= line), default=0)
    after = min((title for title in titles if title > line), default=module.buffer.line_count)
    return module.buffer.offset_of(first), module.buffer.offset_of(after)


def _lines_with(module: Module, symbol: Symbol, start: int, end: int) -> Iterator[int]:
    yield from (module.buffer.line_of(token.start) for token in module.occurrences(symbol.name, start, end))
    if symbol.role is Role.COMDAT:  # A global with the same name joins it without spelling it.
        namesakes = (e for e in module.definitions("@" + symbol.name[1:]) if start <= e.start < end)
        yield from map(module.line_of, namesakes)


def _on_lines(module: Module, symbol: Symbol, lines: Iterable[int], scope: range) -> Iterator[Mention]:
    for line in sorted(set(lines)):
        for mention in mentions(module.buffer, line, line):
            if mention.name != symbol.name:
                continue
            if not symbol.function:
                is_same = mention.role is symbol.role
            elif mention.owner:
                is_same = mention.owner == symbol.function.name
            else:
                is_same = mention.role in LOCAL_ROLES and mention.token.start in scope
            if is_same:
                yield mention


def is_implied(mention: Mention) -> bool:
    """The bare word `comdat`."""
    return mention.token.kind is TokenKind.WORD


def defined(module: Module, name: str) -> Function | GlobalVariable | Entity | None:
    """A global, if the module does more than declare it."""
    if function := module.function(name):
        return function if function.is_definition else None
    if variable := module.global_variable(name):
        return None if variable.initializer is None else variable
    return next(iter(module.definitions(name)), None)


def exported(module: Module, name: str) -> Entity | None:
    """The definition that another module's declaration of this name would be linked to."""
    found = defined(module, name)
    if found is None or isinstance(found, Entity):
        return found
    return None if found.linkage in ("private", "internal") else found.entity

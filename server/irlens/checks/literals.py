"""Where an integer constant stands in its line, so that a finding can underline it and a fix replace it."""

from collections.abc import Iterator, Sequence

from irlens.checks.finding import Fix, Span
from irlens.engine.facts.headers.causes import Route
from irlens.ir.module import Module
from irlens.ir.types import IntType, Type
from irlens.ir.values import Aggregate, Instruction, Splat, Value
from irlens.syntax.tokens import Token, TokenKind


def literal_span(module: Module, line: int, operands: Sequence[Value], types: Sequence[Type], route: Route) -> Span:
    """The whole line, if that operand is no integer written on it."""
    routes = list(_routes(operands, types, ()))
    tokens = list(_typed_integers(module.tokens(line)))
    if route not in routes or len(routes) != len(tokens):
        return Span(line)
    return token_span(module, line, tokens[routes.index(route)])


def operand_span(module: Module, first: int, instruction: Instruction, route: Route) -> Span:
    """`first` is the line of the function's `define`."""
    return literal_span(module, first + instruction.line, instruction.operands, instruction.types, route)


def token_span(module: Module, line: int, token: Token) -> Span:
    start = module.buffer.offset_of(line)
    return Span(line, token.start - start, token.end - start)


def replacement(span: Span, what: str, right: object) -> tuple[Fix, ...]:
    """No fix unless both the constant's place and its right value are known."""
    if span.start is None or not isinstance(right, int):
        return ()
    return (Fix(f"Change {what} to {right}", ((span, str(right)),)),)


def _routes(values: Sequence[Value], types: Sequence[Type], route: Route) -> Iterator[Route]:
    for position, (value, type) in enumerate(zip(values, types, strict=False)):
        if isinstance(value, Aggregate):
            yield from _routes(value.elements, value.types, (*route, position))
        elif isinstance(value, Instruction):
            yield from _routes(value.operands, value.types, (*route, position, -1))
        elif isinstance(value, Splat) and isinstance(value.element, int):
            yield (*route, position, -1)
        elif isinstance(value, int) and isinstance(type, IntType):
            yield (*route, position)


def _typed_integers(tokens: list[Token]) -> Iterator[Token]:
    """Those after an integer type and any attributes, so not an alignment or an array's length."""
    is_expected = False
    for token in tokens:
        if is_expected and (token.kind is TokenKind.NUMBER or token.text in ("true", "false")):
            is_expected = False
            yield token
        elif token.kind is not TokenKind.WORD:
            is_expected = token.kind is TokenKind.TYPE and token.text[0] == "i"

"""Takes a branch's condition apart, and decides it where the two sides differ by a constant."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple

from irlens.engine.interpretation.inductions import numeric
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, linear, sole_symbol, symbols_in
from irlens.engine.values.symbols import Kind, Symbol

RELATIONS: dict[str, Callable[[int, int], bool]] = {
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt},
    **{"<=": operator.le, ">": operator.gt, ">=": operator.ge},
}
_OPPOSITES = {"==": "!=", "!=": "==", ">": "<=", "<=": ">", "<": ">=", ">=": "<"}
_DEEPEST = 6


class Test(NamedTuple):
    """`difference relation 0`."""

    relation: str
    difference: Number


def implied(condition: Abstract, holds: bool, depth: int = 0) -> Iterator[Test | None]:
    """What is true if the condition is `holds`. None stands for a part that says more than tests can."""
    symbol = sole_symbol(condition)
    if isinstance(condition, int):
        yield Test("!=" if holds else "==", condition)
    elif not isinstance(condition, Poly) or depth > _DEEPEST:
        yield None
    elif symbol is None and sole_symbol(1 - condition):
        yield from implied(1 - condition, not holds, depth + 1)
    elif symbol and (parts := _junction(symbol)):
        if parts[0] == holds:
            for part in parts[1:]:
                yield from implied(part, holds, depth + 1)
        else:
            yield None
    elif symbol and symbol.operator in RELATIONS:
        left, right = map(numeric, symbol.operands)
        if symbol.operator in ("==", "!=") and right == 0 and _is_logical(left):
            yield from implied(left, holds == (symbol.operator == "!="), depth + 1)
        elif left is None or right is None or _is_unsigned(symbol):
            yield None
        else:
            yield Test(symbol.operator if holds else _OPPOSITES[symbol.operator], left - right)
    else:
        yield Test("!=" if holds else "==", condition)


def _is_unsigned(comparison: Symbol) -> bool:
    """As in the optimiser's test for a range, which the signed numbers here would get wrong."""
    flags = comparison.point.instruction.flags if comparison.point else ()
    return bool(flags) and flags[-1].startswith("u") and "samesign" not in flags


def _junction(symbol: Symbol) -> tuple[bool, Abstract, Abstract] | None:
    """True and the two sides of an `and`, or False and those of an `or`."""
    operands = symbol.operands
    if symbol.operator in ("&", "|") and symbol.depth < 32 and all(map(_is_logical, operands)):
        return symbol.operator == "&", operands[0], operands[1]
    if symbol.operator == "?" and operands[2] == 0 and _is_comparison(operands[1]):
        return True, operands[0], operands[1]
    if symbol.operator == "?" and operands[1] == 1 and _is_comparison(operands[2]):
        return False, operands[0], operands[2]
    return None


def _is_comparison(value: Abstract) -> bool:
    symbol = sole_symbol(value)
    return symbol is not None and symbol.operator in RELATIONS


def _is_logical(value: Abstract) -> bool:
    if not isinstance(value, Poly):
        return value in (0, 1)
    symbol = sole_symbol(value) or sole_symbol(1 - value)
    if symbol is None or symbol.operator in RELATIONS:
        return symbol is not None
    made = symbol.point.instruction if symbol.point else None
    return bool(made and made.type.text == "i1")


def decided(test: Test) -> bool | None:
    difference = unguarded(test.difference)
    holds = RELATIONS[test.relation]
    if isinstance(difference, int):
        return holds(difference, 0)
    symbol, factor = linear(difference) or (None, 0)
    limits = (
        [each for each in symbol.operands if isinstance(each, int)]
        if symbol and symbol.operator in ("min", "max")
        else []
    )
    if symbol is None or not limits:
        return None
    # `min(0, n) > 0`: the difference lies on one side of this value.
    end, away = difference.constant + factor * limits[0], 1 if (symbol.operator == "max") == (factor > 0) else -1
    verdicts = {holds(value, 0) for value in (end, 0, away * (abs(end) + 1)) if (value - end) * away >= 0}
    return verdicts.pop() if len(verdicts) == 1 else None


def leaves(value: Number) -> set[Symbol]:
    """The symbols that a value is computed from."""
    seen, pending = set(), list(symbols_in(value))
    while pending:
        if (symbol := pending.pop()) not in seen:
            seen.add(symbol)
            for operand in symbol.operands if symbol.kind is Kind.OPERATION else ():
                pending += symbols_in(numeric(operand) or 0)
    return {symbol for symbol in seen if symbol.kind is not Kind.OPERATION}

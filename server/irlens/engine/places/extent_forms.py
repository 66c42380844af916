"""One extent has many forms in optimised code. These find the one that an offset was computed with."""

from __future__ import annotations

from collections.abc import Iterable

from irlens.engine.values.arithmetic import CLAMP, floor_of, margin_of, unguarded
from irlens.engine.values.polynomial import Number, Poly, sole_symbol, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Symbol
from irlens.ir.types import I64

_DEEPEST = 16
_SIGN_BITS = (31, 63)


def plain(value: Number) -> Number:
    """For comparing: canonical, and as it is where no array is empty."""

    def inside(symbol: Symbol) -> Number | None:
        if symbol.depth > _DEEPEST:
            return None
        if found := floor_of(symbol):
            return plain(found[0])
        is_copy = symbol.kind is Kind.LOAD and isinstance(symbol.value, (int, Poly)) and symbol.value != symbol.number
        return plain(symbol.value) if is_copy and isinstance(symbol.value, (int, Poly)) else None

    return substitute(value, inside)


def as_used(extent: Number | None, count: Number) -> Number | None:
    """The form of an extent to divide a count of elements by."""
    if not isinstance(count, Poly) or isinstance(extent, int):
        return extent
    if extent is None:
        return shared_factor(count)
    used = dict.fromkeys(symbols_in(count))
    if any(symbol in used for symbol in symbols_in(extent)):
        return extent
    wanted = plain(extent)
    multiplied = {symbol for monomial in count.terms if len(monomial) > 1 for symbol in monomial}
    for symbol in used:
        floor = floor_of(symbol)
        form = symbol.number - floor[1] if floor else symbol.number if symbol in multiplied else None
        if form is not None and plain(form) == wanted:
            return form
    if not multiplied.isdisjoint(symbols_in(bare := unguarded(extent))):  # the optimiser knew it to be positive
        return bare
    factor, own = sole_symbol(shared_factor(count)), sole_symbol(extent)
    # A descriptor's field that was read anew, or that came by several paths, is still the extent.
    return factor.number if factor and (factor.kind is Kind.MERGE or (own and own.operator != CLAMP)) else extent


def shared_factor(count: Number) -> Poly | None:
    """The likeliest extent in `i + n*j`: a clamp, or else the factor that was computed first."""
    if not isinstance(count, Poly):
        return None
    factors: list[Symbol] = [
        symbol
        for monomial in count.terms
        for symbol in monomial
        if (len(monomial) > 1 or symbol.operator == CLAMP) and symbol.kind is not Kind.LOOP
    ]
    if not factors:
        return None
    best = min(factors, key=lambda symbol: (symbol.operator != CLAMP, -factors.count(symbol), symbol.id))
    return best.number


def where_nonempty(value: Number, extents: Iterable[Number | None]) -> Number:
    """No dimension is empty where an element is accessed, which decides the tests of its extent."""
    return _decided(value, extents, is_empty=False)


def where_empty(value: Number, extent: Number | None) -> Number:
    return _decided(value, [extent], is_empty=True)


def _decided(value: Number, extents: Iterable[Number | None], is_empty: bool) -> Number:
    if not any(symbol.kind is Kind.OPERATION for symbol in symbols_in(value)):
        return value
    positive = [plain(extent) for extent in extents if isinstance(extent, Poly)]

    def decided(symbol: Symbol) -> Number | None:
        if symbol.operator == ">>" and symbol.operands[1] in _SIGN_BITS and isinstance(symbol.operands[0], Poly):
            return 0 if plain(symbol.operands[0]) + 1 in positive else None  # the sign of the upper bound of `0:n`
        test = sole_symbol(symbol.operands[0]) if symbol.operator == "?" else symbol
        holds = _holds(test, positive) if test else None
        holds = holds if holds is None else holds ^ is_empty
        if symbol.operator != "?":
            return holds
        arm = None if holds is None else symbol.operands[2 - holds]
        return arm if isinstance(arm, (int, Poly)) else None

    return substitute(value, decided) if positive else value


def _holds(test: Symbol, positive: list[Number]) -> int | None:
    if (margin := margin_of(test)) is not None:
        margin = plain(margin)
        for extent in positive:
            if isinstance(more := margin - extent, int) and more >= 0:
                return 1
            if isinstance(less := margin + extent, int) and less <= 1:
                return 0
    elif test.operator in ("==", "!="):
        left, right = test.operands
        difference = plain(left - right) if isinstance(left, Poly) and isinstance(right, (int, Poly)) else 0
        if any(isinstance(more := difference - extent, int) and more >= 0 for extent in positive):
            return int(test.operator == "!=")
    return None


def in_bytes(offset: Number) -> Number:
    """The version of a loop for contiguous columns divides its strides by the element's size: `8*(stride*j >> 3)`."""
    for monomial, factor in offset.terms.items() if isinstance(offset, Poly) else ():
        shift = next((symbol for symbol in monomial if symbol.operator == ">>"), None)
        whole, bits = shift.operands if shift else (None, None)
        is_undone = isinstance(bits, int) and 0 < bits < 8 and factor % (1 << bits) == 0
        if is_undone and isinstance(bits, int) and isinstance(whole, Poly) and _is_strided(whole):
            rest = tuple(each for each in monomial if each is not shift)
            scale = Poly({rest: factor >> bits}) if rest else factor >> bits
            offset = offset - Poly({monomial: factor}) + scale * whole
    return offset


def _is_strided(distance: Poly) -> bool:
    """Whether each term has a factor that may be a stride, which is as wide as an address and read from memory."""
    strides = {each for each in symbols_in(distance) if each.kind is Kind.LOAD and each.type is I64}
    return not distance.constant and all(not strides.isdisjoint(monomial) for monomial in distance.terms)


def _is_phi(symbol: Symbol) -> bool:
    return symbol.kind is Kind.MERGE and symbol.point is not None and symbol.point.instruction.opcode == "phi"


def versioned(offset: Number) -> dict[Symbol, int]:
    """The strides and extents that this copy of a loop takes to be constants, and so no longer multiplies by."""
    counters = (each for each in symbols_in(offset) if each.kind is Kind.LOOP or _is_phi(each))
    innermost = max(counters, key=lambda symbol: symbol.id, default=None)
    return innermost.point.equalities if innermost and innermost.point else {}

"""The shape of a Fortran array that has no debug variable: from its `allocate`, its size and its subscripts."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from irlens.engine.interpretation.trace import Trace
from irlens.engine.places.extent_forms import plain, shared_factor, where_empty, where_nonempty
from irlens.engine.places.subscripts import Axis, Shape
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import CLAMP, without_minimum
from irlens.engine.values.polynomial import Number, Poly, divide, divide_exactly, sole_symbol, symbols_in
from irlens.engine.values.symbols import Kind, Symbol
from irlens.fortran.descriptor import MAX_RANK

_SHORTEST_ROW = 8  # elements: a smaller factor may as well be a subscript's own, as in `a(2*i)`


def used_shape(trace: Trace, base: Symbol, size: int, offsets: list[Number], stated: list[Axis] | None) -> Shape:
    """`stated` is what the source tells. A lower bound that is not stated and left no trace stays unknown."""
    count = allocated_count(trace, base, size)
    indices = [divide(offset, size)[0] for offset in offsets]
    if stated:
        extents = _completed([axis.extent for axis in stated], count, indices)
    else:
        extents = _from_count(count, indices) if count is not None else _from_indices(offsets)
    axes = []
    for at, extent in enumerate(extents):
        lower = stated[at].lower if stated else None
        if base.kind is Kind.CALL:
            guarded = _guarded_lower(extent, indices)
            lower = guarded if guarded is not None else lower if stated or not _starts_at_one(extent) else 1
        axes.append(Axis(lower, extent))
        if extent is not None:
            indices = [divide(index, extent)[0] for index in indices]
    return Shape(tuple(axes), size)


def allocated_count(trace: Trace, base: Symbol, size: int) -> Number | None:
    made = base.point.instruction if base.kind in (Kind.CALL, Kind.STACK) and base.point else None
    amount = trace.spelled(made, 0) if made and made.operands else 1
    if made is None or not isinstance(amount, (int, Poly)):
        return None
    if base.kind is Kind.STACK:
        return amount
    return divide_exactly(without_minimum(amount), size) if direct_callee(made) == "@malloc" else None


def _factors(count: Number | None, indices: list[Number]) -> tuple[list[Number], int]:
    """Its variable factors and its constant one. The earlier an extent, the more strides it is part of."""
    if not isinstance(count, Poly):
        return [], 1 if count is None else count
    if len(count.terms) > 1 or count.constant:
        return [count], 1
    ((monomial, factor),) = count.terms.items()
    terms = {part for index in indices if isinstance(index, Poly) for part in index.terms}
    uses = Counter(symbol for part in terms for symbol in part)
    return [symbol.number for symbol in sorted(monomial, key=lambda symbol: -uses[symbol])], factor


def _from_count(count: Number, indices: list[Number]) -> list[Number | None]:
    variable, constant = _factors(count, indices)
    if not variable:
        return [] if constant == 1 else [*_rows(constant, indices, _SHORTEST_ROW)]
    if constant == 1:
        return [*variable]
    own = {symbol for extent in variable for symbol in symbols_in(extent)}
    terms = (term for index in indices if isinstance(index, Poly) for term in index.terms.items())
    is_first = any(factor == constant and own.isdisjoint(part) for part, factor in terms)
    return [constant, *variable] if is_first else [*variable, constant]


def _completed(stated: list[Number | None], count: Number | None, indices: list[Number]) -> list[Number | None]:
    """An extent that is a named constant or an expression is what the others leave of the count."""
    variable, constant = _factors(count, indices)
    extents: list[Number | None] = []
    for extent in stated:
        if isinstance(extent, Poly):
            same = next((factor for factor in variable if plain(factor) == plain(extent)), None)
            variable = [factor for factor in variable if factor is not same]
            extent = same if isinstance(count, Poly) else extent
        elif extent and constant % extent == 0:
            constant //= extent
        extents.append(extent)
    missing = extents.count(None) if count is not None else 0
    rest: list[Number | None] = []
    if missing and variable:
        product: Number = constant
        for factor in variable:
            product = product * factor
        rest = [product] if missing == 1 else _from_count(product, indices)
    elif missing:
        rest = [constant] if missing == 1 else [*_rows(constant, indices, 2)] if missing == len(extents) else []
    found = iter(rest if len(rest) == missing else ())
    return [next(found, None) if extent is None else extent for extent in extents]


def _rows(count: int, indices: list[Number], shortest: int) -> list[int]:
    """Constant extents, from the factors that the subscripts have."""
    strides = [1]
    for factor in sorted({abs(each) for index in indices if isinstance(index, Poly) for each in index.terms.values()}):
        if shortest <= factor < count and factor % strides[-1] == 0 and count % factor == 0:
            strides.append(factor)
    return [following // stride for stride, following in pairwise([*strides[:MAX_RANK], count])]


def _from_indices(offsets: list[Number]) -> list[Number | None]:
    if all(offset == 0 for offset in offsets):
        return []
    degrees = (
        len(part) for offset in offsets if isinstance(offset, Poly) and shared_factor(offset) for part in offset.terms
    )
    return [None] * min(max(degrees, default=1), MAX_RANK)


def _guarded_lower(extent: Number | None, indices: list[Number]) -> Number | None:
    """flang subtracts `extent == 0 ? 1 : lower` from a subscript, so the two cases lie `lower - 1` apart."""
    for index in indices if isinstance(extent, Poly) else ():
        step = divide(index, extent)[1] if extent is not None else 0
        if (distance := where_empty(step, extent) - where_nonempty(step, [extent])) != 0:
            return distance + 1
    return None


def _starts_at_one(extent: Number | None) -> bool:
    """Any other lower bound has a guard, unless the extent is known not to be 0. It also moves the clamp's floor."""
    clamp = sole_symbol(extent)
    if clamp is None or clamp.operator != CLAMP or clamp.point is None:
        return False
    return clamp.point.instruction.opcode == "select" or 0 in clamp.point.instruction.operands

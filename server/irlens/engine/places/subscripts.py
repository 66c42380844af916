"""Turns an offset into an array back into subscripts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from irlens.engine.places.evidence import Index
from irlens.engine.values.arithmetic import CLAMP
from irlens.engine.values.polynomial import (
    Number,
    Poly,
    constant_part,
    divide,
    number,
    sole_symbol,
    symbols_in,
    variable_part,
)
from irlens.engine.values.symbols import Kind, Symbol


class Axis(NamedTuple):
    lower: Number | None
    extent: Number | None
    stride: Number | None = None  # only where it does not follow from the extents


@dataclass(slots=True)
class Shape:
    axes: tuple[Axis, ...]  # the one that varies fastest first
    element_size: Number | None

    def strides(self) -> list[Number | None]:
        found, dense = [], self.element_size
        for axis in self.axes:
            found.append(dense if axis.stride is None else axis.stride)
            dense = None if dense is None or axis.extent is None else dense * axis.extent
        return found


class Solution(NamedTuple):
    steps: tuple[Number | None, ...]  # from each axis's lower bound; None where it cannot be told
    rest: Number  # the offset within the element
    is_inferred: bool = False
    is_written: bool = False  # its steps are a typed `getelementptr`'s indices
    drops_terms: bool = False  # of the offset, which no stride divides


def solve(shape: Shape, offset: Number, written: Sequence[Index] = ()) -> Iterator[Solution]:
    """The likeliest solution first. `written` are the indices that typed `getelementptr`s gave."""
    size = shape.element_size
    if offset == 0:
        yield Solution((0,) * len(shape.axes), 0)
    elif any(axis.stride is not None for axis in shape.axes):
        yield _by_strides(shape, offset)
    elif written and (solution := _as_written(shape, offset, written)):
        yield solution
    elif isinstance(size, Poly):
        count, rest = divide(offset, size)
        yield _by_extents(shape, count, rest)
    elif not size:
        yield Solution((None,) * len(shape.axes), 0)
    else:
        count, rest = divide(offset, size)
        whole = constant_part(rest) // size
        yield _by_extents(shape, count + whole, rest - whole * size)
        if isinstance(rest, Poly):  # `a[i].b[j-1]` starts before its element
            yield _by_extents(shape, count + whole + 1, rest - (whole + 1) * size)
            yield Solution((None,) * len(shape.axes), rest.constant % size, True, drops_terms=True)


def _as_written(shape: Shape, offset: Number, written: Sequence[Index]) -> Solution | None:
    steps: list[Number] = []
    for stride in reversed(shape.strides()):
        if not isinstance(stride, int) or not stride:
            return None
        total: Number = 0
        for index in reversed(written):
            if index.stride == stride and index.distance == offset:
                total, offset = total + index.value, offset - index.value * stride
        steps.append(total)
    size = shape.element_size
    lowest = -size if isinstance(size, int) and isinstance(offset, Poly) else 0  # as in `a[2].b[j-1]`
    if isinstance(size, int) and lowest <= constant_part(offset) < size and variable_part(divide(offset, size)[0]) == 0:
        return Solution(tuple(reversed(steps)), offset, is_written=True)
    return None


def _by_strides(shape: Shape, offset: Number) -> Solution:
    steps: list[Number | None] = []
    for axis in reversed(shape.axes):
        step: Number | None = None
        if isinstance(axis.stride, Poly):
            step, offset = divide(offset, axis.stride)
        elif axis.stride:
            step, offset = divide(offset, axis.stride)
            whole = constant_part(offset) // axis.stride
            step, offset = step + whole, offset - whole * axis.stride
        steps.append(step)
    return Solution(tuple(reversed(steps)), offset)


def _by_extents(shape: Shape, count: Number, rest: Number) -> Solution:
    steps: list[Number | None] = []
    is_inferred = False
    for axis in shape.axes[:-1]:
        extent = axis.extent
        if count != 0 and (extent is None or _is_missing_from(extent, count)):
            extent, is_inferred = shared_factor(count) or extent, True
        if count == 0:
            steps.append(0)
            continue
        if extent is None or extent == 0:
            return Solution((*steps, *[None] * (len(shape.axes) - len(steps))), rest, True)
        count, step = divide(count, extent)
        if isinstance(extent, int):
            count, step = _split_diagonal(count, step, extent)
            carried = _carry(count, step, extent, axis.lower)
            is_inferred |= isinstance(step, Poly) and step.constant + constant_part(axis.lower or 0) != carried * extent
        else:
            carried = -1 if isinstance(step, int) and step < 0 else 0
        steps.append(step - carried * extent)
        count = count + carried
    return Solution((*steps, count), rest, is_inferred)


def _is_missing_from(extent: Number, count: Number) -> bool:
    """The code multiplies by something else, such as another copy of the extent."""
    return isinstance(extent, Poly) and not set(symbols_in(extent)) & set(symbols_in(count))


def _split_diagonal(outer: Number, step: Number, extent: int) -> tuple[Number, Number]:
    """`a(i, i)` moves by one more than a row, which no subscript within a row can."""
    terms = step.terms.items() if isinstance(step, Poly) and extent > 1 else ()
    rows = number({part: round(factor / extent) for part, factor in terms if abs(factor) > extent})
    return outer + rows, step - rows * extent


def _carry(outer: Number, step: Number, extent: int, lower: Number | None) -> int:
    """How many whole rows of the constant belong to the next subscript."""
    if isinstance(step, int):
        return step // extent
    carried = (step.constant + constant_part(lower or 0) + (extent - 1) // 2) // extent
    return max(carried, -outer) if isinstance(outer, int) else carried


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


def rows_of(index: Number, moves: Callable[[Symbol], bool]) -> tuple[Number, Number, Number] | None:
    """`i*n + j` as row `i`, column `j` and width `n`. The width is the one factor that no loop moves, or that is
    in the most terms."""
    if not isinstance(index, Poly):
        return None
    products = [symbol for monomial in index.terms if len(monomial) > 1 for symbol in monomial]
    counts = Counter(symbol for symbol in symbols_in(index) if symbol in products and not moves(symbol))
    ranked = sorted(counts.items(), key=lambda entry: (-entry[1], (sole_symbol(entry[0].value) or entry[0]).id))
    if not ranked or (
        len(ranked) > 1 and ranked[0][1] == ranked[1][1] and not _looks_like_width(ranked[0][0], ranked[1][0])
    ):
        return None
    width = ranked[0][0].number
    row, column = divide(index, width)
    return (row, column, width) if isinstance(row, Poly) and isinstance(column, Poly) else None


def _looks_like_width(one: Symbol, other: Symbol) -> bool:
    """Of two parameters, a size comes before an index."""
    values = [sole_symbol(each.value) or each for each in (one, other)]
    return all(each.kind is Kind.PARAMETER for each in values) and values[0].id < values[1].id

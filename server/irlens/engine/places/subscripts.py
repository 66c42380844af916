"""Turns an offset into an array back into subscripts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from irlens.engine.places.evidence import Index
from irlens.engine.places.extent_forms import as_used, in_bytes, plain, versioned, where_nonempty
from irlens.engine.values.arithmetic import CLAMP
from irlens.engine.values.polynomial import (
    Number,
    Poly,
    constant_part,
    divide,
    number,
    sole_symbol,
    substitute,
    symbols_in,
    variable_part,
)
from irlens.engine.values.symbols import Kind, Symbol

_SHORT_ROW = 5  # up to this extent, `a(4*i, j)` is as likely as a diagonal
_HALO = 2  # how far outside its bounds a subscript may start, in a loop that tests for the edge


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
    if isinstance(offset, Poly):
        offset = where_nonempty(offset, (axis.extent for axis in shape.axes))
    if offset == 0:
        yield Solution((0,) * len(shape.axes), 0)
    elif any(axis.stride is not None for axis in shape.axes):
        yield _by_strides(shape, in_bytes(offset))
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
    """A constant stride divides much by chance, so it takes only what the others leave."""
    steps: list[Number | None] = [None] * len(shape.axes)
    known = versioned(offset)
    constant: list[tuple[int, int]] = []
    for at, axis in reversed(list(enumerate(shape.axes))):
        stride = axis.stride
        if isinstance(stride, Poly):
            steps[at], offset = divide(offset, stride)
            stride = substitute(stride, known.get)
        if isinstance(stride, int) and stride:
            constant.append((at, stride))
    for at, stride in sorted(constant, key=lambda entry: (-abs(entry[1]), entry[0])):
        step, offset = divide(offset, stride)
        whole = constant_part(offset) // stride
        steps[at], offset = (steps[at] or 0) + step + whole, offset - whole * stride
    return Solution(tuple(steps), offset)


def _by_extents(shape: Shape, count: Number, rest: Number) -> Solution:
    steps: list[Number | None] = []
    is_inferred = False
    ones = [plain(symbol.number) for symbol, value in versioned(count).items() if value == 1]
    for axis in shape.axes[:-1]:
        if count == 0:
            steps.append(0)
            continue
        extent = as_used(axis.extent, count)
        if extent is None or extent == 0:
            return Solution((*steps, *[None] * (len(shape.axes) - len(steps))), rest, True)
        is_inferred |= extent != axis.extent and (axis.extent is None or plain(extent) != plain(axis.extent))
        count, step = divide(count, extent)
        if isinstance(extent, int):
            count, step = _split_diagonal(count, step, extent)
            carried = _carry(count, step, extent, axis.lower)
            is_inferred |= isinstance(step, Poly) and step.constant + constant_part(axis.lower or 0) != carried * extent
        elif ones and plain(extent) in ones and isinstance(step, Poly):
            moved = _moving_part(step, axis.lower)
            count, step, carried, is_inferred = count + moved, step - moved, 0, True
        else:
            carried = -1 if _is_before_row(step, extent, axis.lower) else 0
        steps.append(step - carried * extent)
        count = count + carried
    return Solution((*steps, count), rest, is_inferred)


def _moving_part(step: Poly, lower: Number | None) -> Number:
    """A loop along the next axis is versioned for an extent of 1, and then no longer multiplies its counter."""
    counter = max((symbol for symbol in symbols_in(step) if symbol.kind is Kind.LOOP), key=_age, default=None)
    moving = number({part: factor for part, factor in step.terms.items() if counter in part})
    is_subscripted = variable_part(step - moving + (lower or 0)) != 0
    return 0 if moving == 0 else moving + step.constant + (constant_part(lower or 0) if is_subscripted else 0)


def _age(symbol: Symbol) -> int:
    return symbol.id


def _is_before_row(step: Number, extent: Poly, lower: Number | None) -> bool:
    """`a(n-i, j)` divides into `a(-i, j+1)` where the extent is `n` itself."""
    if isinstance(step, int):
        return step < 0
    is_bare = all(symbol.operator != CLAMP for symbol in symbols_in(extent))
    return is_bare and isinstance(lower, int) and lower >= 0 and step.constant <= 0 and _only_falls(step)


def _only_falls(step: Poly) -> bool:
    return all(factor < 0 for factor in step.terms.values())


def _split_diagonal(outer: Number, step: Number, extent: int) -> tuple[Number, Number]:
    """`a(i, i)` moves by one more than a row, which no subscript within a row can, and `a(n-i, i)` by one less."""
    terms = step.terms.items() if isinstance(step, Poly) and extent > 1 else ()
    long = ((part, factor) for part, factor in terms if abs(factor) > extent or abs(factor) + 1 == extent > _SHORT_ROW)
    rows = number({part: round(factor / extent) for part, factor in long})
    return outer + rows, step - rows * extent


def _carry(outer: Number, step: Number, extent: int, lower: Number | None) -> int:
    """How many whole rows of the constant belong to the next subscript."""
    if isinstance(step, int):
        return step // extent
    carried = (step.constant + constant_part(lower or 0) + (extent - 1) // 2) // extent
    first = substitute(step, _constant_start)
    if isinstance(first, int) and not -_HALO <= first - carried * extent < extent + _HALO:
        carried = first // extent
    elif _only_falls(step) and isinstance(lower, int) and lower >= 0 and not isinstance(first, int):
        carried = (step.constant - 1) // extent
    return max(carried, -outer) if isinstance(outer, int) else carried


def _constant_start(counter: Symbol) -> int | None:
    """A loop that resumes another starts from a merge, which is that constant where the other is skipped."""
    starts = counter.choices if counter.kind is Kind.LOOP else ()
    if len(starts) == 1 and (merge := sole_symbol(starts[0])) and merge.kind is Kind.MERGE:
        starts = merge.choices
    return min((start for start in starts if isinstance(start, int)), default=None)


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

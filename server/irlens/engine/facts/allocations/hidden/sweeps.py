"""Reads an access in the loops that flang writes for an array statement as the section that it goes over."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING

from irlens.engine.expressions.tree import (
    UNKNOWN,
    Expr,
    Index,
    Name,
    Origin,
    Range,
    start_of,
)
from irlens.engine.facts.descriptors.descriptor_terms import canonical
from irlens.engine.facts.loops.versions import depth_of
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.polynomial import (
    Number,
    Poly,
    constant_part,
    divide_exactly,
    sole_symbol,
    substitute,
    symbols_in,
)
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.flow import Loop

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries


ELLIPSIS = Name("…", Origin.USE)  # an argument or a subscript that has no name
_DEEPEST_MERGE = 4


class Sweep:
    """Of the loops that follow a temporary's allocation. `count` is its number of elements.
    Unless the arrays `conform` to it, they share only some of its extents, as the operands of `matmul` do."""

    def __init__(self, temporaries: Temporaries, made_at: Point, count: Number | None, conforms: bool = True) -> None:
        self._temporaries, self._made_at, self._count = temporaries, made_at, count
        self._resolver, self._trace = temporaries.resolver, temporaries.resolver.trace
        self._conforms = conforms
        self._flow = self._trace.body.flow

    def offset(self, access: Point) -> Number | None:
        address = self._trace.spelled(access.instruction, len(access.instruction.operands) - 1)
        return address.offset if isinstance(address, Pointer) else None

    def at_start(self, value: Number | None, depth: int = 0) -> Number | None:
        """On the first trip of each loop of the statement."""

        def start(symbol: Symbol) -> Number | None:
            if not self.is_counter(symbol) or depth > _DEEPEST_MERGE:
                return None
            choices = [self.at_start(numeric(each), depth + 1) for each in symbol.choices]
            return min(
                (each for each in choices if isinstance(each, int)), default=choices[0] if len(choices) == 1 else None
            )

        return None if value is None else substitute(value, start)

    def is_counter(self, symbol: Symbol) -> bool:
        """Of a loop that the compiler wrote, or the merge with which such a loop's remainder starts."""
        if symbol.kind not in (Kind.LOOP, Kind.MERGE) or symbol.point is None or symbol.is_pointer:
            return False
        return symbol.point.index > self._made_at.index

    def loops_in(self, value: Number | None, only: Loop | None = None) -> list[Loop | None]:
        """Those of the statement that it moves in, the innermost first."""
        counters = (each.point for each in symbols_in(value or 0) if self.is_counter(each) and each.kind is Kind.LOOP)
        loops = {self._flow.loop_of(point.block) for point in counters if point}
        return sorted((loop for loop in loops if only in (None, loop)), key=depth_of, reverse=True)

    def loops_of(self, load: Point) -> list[Loop | None]:
        """The loop that each of an access's varying subscripts moves in."""
        is_temporary = self._temporaries.is_temporary(self._trace.value(load.instruction, 0))
        place = None if is_temporary else place_of_access(self._resolver, load)[0]
        if place is None:
            return self.loops_in(self.offset(load))
        values = (value for step in place.path.steps if isinstance(step, Subscripts) for value in step.values)
        return [self._loop_of_subscript(value) for value in values if self._varies(value)]

    def _loop_of_subscript(self, value: Number | None) -> Loop | None:
        symbol = sole_symbol(value)
        index = self._vector_subscript(symbol) if symbol else None
        loops = self.loops_in(self.offset(index) if index else value)
        return loops[0] if len(loops) == 1 else None

    def elements(self, load: Point) -> Expr:
        address = self._trace.value(load.instruction, 0)
        if isinstance(address, Pointer) and self._temporaries.is_temporary(address):
            return self._temporaries.holds(address.base) or UNKNOWN
        place = place_of_access(self._resolver, load)[0]
        if place is None or place.ties:
            return UNKNOWN
        if place.is_descriptor:
            return self._temporaries.namer(load).value_at(place, UNKNOWN)
        return self.section(place, load) or UNKNOWN

    def section(self, place: Place, point: Point) -> Expr | None:
        """All the elements that an access goes over in the loops of its statement."""
        namer = self._temporaries.namer(point)
        tree = namer.place(place)
        for at, step in enumerate(place.path.steps):
            if isinstance(step, Subscripts) and any(self._varies(value) for value in step.values):
                element = namer.place(place.with_path(replace(place.path, steps=place.path.steps[: at + 1])))
                if not isinstance(element, Index) or self._runs_on(step):
                    return None
                parts = tuple(self._subscript(namer, step, axis) for axis in range(len(step.values)))
                whole = element.array if set(parts) == {Range()} else Index(element.array, parts, None, Origin.USE)
                tree = _replaced(tree, element, whole)
                break
        return tree if start_of(tree).is_complete else None

    def _runs_on(self, step: Subscripts) -> bool:
        """Inlined, `reshape` goes over all the columns with the first subscript alone."""
        varies = [self._varies(value) for value in step.values]
        if not self._conforms or self._count is None or len(varies) < 2 or any(varies[1:]):
            return False
        count, extent = canonical(self._count), step.shape.axes[0].extent
        if isinstance(count, int):
            return isinstance(extent, int) and count > extent
        is_multiple = bool(extent) and divide_exactly(count, canonical(extent or 1)) not in (None, 1)
        return is_multiple or any(len(factors) > 1 for factors in count.terms)

    def _varies(self, value: Number | None) -> bool:
        return value is None or any(self.is_counter(each) or self._vector_subscript(each) for each in symbols_in(value))

    def _vector_subscript(self, symbol: Symbol) -> Point | None:
        is_element = (
            symbol.kind is Kind.LOAD and symbol.address and any(map(self.is_counter, symbols_in(symbol.address.offset)))
        )
        return symbol.point if is_element else None

    def _subscript(self, namer: Namer, step: Subscripts, at: int) -> Expr:
        value, axis = step.values[at], step.shape.axes[at]
        if value is None:
            return UNKNOWN
        if not self._varies(value):
            return namer.number(value)
        if (symbol := sole_symbol(value)) and (load := self._vector_subscript(symbol)):
            return self.elements(load)
        first = self.at_start(value)
        stride = substitute(value, lambda each: each.number + 1 if self.is_counter(each) else None) - value
        if first is None or self._varies(first) or self._varies(stride) or stride == 0:
            return UNKNOWN
        is_from_start = axis.lower is not None and unguarded(first) == unguarded(axis.lower) and stride == 1
        if is_from_start and self._is_whole(step):
            return Range()
        count = self._count if self._conforms and sum(map(self._varies, step.values)) == 1 else None
        last = ELLIPSIS if count is None else namer.number(first + (unguarded(count) - 1) * stride)
        return Range(namer.number(first), last, None if stride == 1 else namer.number(stride))

    def _is_whole(self, step: Subscripts) -> bool:
        """Whether the dimensions that vary are gone over in full."""
        if self._count is None:
            return False
        # An extent that was read from a descriptor is that of a whole array, to which this one conforms.
        places = [self._resolver.of_load(each) for each in symbols_in(unguarded(self._count))]
        are_read = [place is not None and place.is_descriptor for place in places]
        is_product = isinstance(count := canonical(self._count), Poly) and list(count.terms.values()) == [1]
        if is_product and not constant_part(count) and (all if self._conforms else any)(are_read):
            return True
        axes = (axis for axis, value in zip(step.shape.axes, step.values, strict=True) if self._varies(value))
        extents = [0 if axis.extent is None else canonical(axis.extent) for axis in axes]
        if self._conforms:
            return reduce(mul, extents, 1) == count
        return any(extent != 0 and divide_exactly(count, extent) is not None for extent in extents)


def _replaced(tree: Expr, old: Expr, new: Expr) -> Expr:
    return new if tree == old else tree.changed(lambda part: _replaced(part, old, new))

"""Names a value that has no name after a variable that holds it plus something else."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Basic
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places.do_variables import Counting
from irlens.engine.places.scopes import Scopes
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.polynomial import Number, Poly, divide, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.types import IntType

_MOST_SUMS = 32
_LONGEST_STATEMENT = 200  # instructions
_NAMELESS = (Kind.LOOP, Kind.MERGE, Kind.OPERATION, Kind.OPAQUE, Kind.PARAMETER, Kind.CAPTURED)


class HeldSums:
    def __init__(self, unit: Unit, trace: Trace, scopes: Scopes) -> None:
        self._unit = unit
        self._trace = trace
        self._scopes = scopes

    def of_counter(self, counter: Symbol, point: Point) -> Counting | None:
        """In a loop that threads share, the variable is the counter plus the thread's first value."""
        for found in self._holding(counter, point):
            if all(symbol.id < counter.id and not self._is_named(symbol, point) for symbol in symbols_in(found.start)):
                return found
        return None

    def absorbing(self, symbol: Symbol, value: Number, point: Point) -> Counting | None:
        """One whose other terms are in the value too, as with the `i = first + mod(k, n)` of a collapsed loop."""
        if isinstance(value, int) or symbol.kind not in _NAMELESS:
            return None
        for found in self._holding(symbol, point):
            times, rest = divide(value, symbol.number * found.step)
            left = rest - times * found.start
            is_shorter = len(left.terms if isinstance(left, Poly) else ()) + 1 < len(value.terms)
            if (is_shorter or isinstance(found.start, int)) and not self._is_named(symbol, point):
                return found
        return None

    def _holding(self, symbol: Symbol, point: Point) -> Iterator[Counting]:
        for value, store in self._sums.get(symbol, ())[:_MOST_SUMS]:
            if variable := self._stored(store, point) if store else self._bound(value, point):
                sign = value.terms[symbol,]
                yield Counting(variable, value - symbol.number * sign, sign)

    def _bound(self, value: Poly, point: Point) -> Variable | None:
        holders = self._scopes.holders(value, point, self._scopes.distances(point))
        return next((variable for _, binding, variable in holders if binding.size is None), None)

    def _stored(self, store: Point, point: Point) -> Variable | None:
        """The variable that a store wrote, if it still holds that."""
        trace, home = self._trace, self._trace.value(store.instruction, 1)
        if store.index >= point.index or not isinstance(home, Pointer):
            return None
        contents, offset = point.memory.contents(home)
        cell = contents.cells.get(offset)
        if not (cell.value == trace.value(store.instruction, 0) if cell else self._is_untouched(store, point)):
            return None
        spelled = trace.spelled(store.instruction, 1)
        homes = trace.variables.homes.get(spelled.base, ()) if isinstance(spelled, Pointer) else ()
        own = (
            each for each in homes if each.value == spelled and each.frame == trace.variables.frame(point.instruction)
        )
        named = (variable for _, variable in self._scopes.named(own))
        return next((each for each in named if each.type and isinstance(each.type.bare, Basic)), None)

    def _is_untouched(self, store: Point, point: Point) -> bool:
        """Memory forgets a shared variable at any store, though Fortran lets none by another name change it."""
        if store.block is not point.block or point.index - store.index > _LONGEST_STATEMENT:
            return False
        trace, home = self._trace, self._trace.value(store.instruction, 1)
        for each in (between.instruction for between in trace.sequence[store.index + 1 : point.index]):
            if each.call and not (direct_callee(each) or "").startswith("@llvm."):
                return False
            if each.opcode == "store" and trace.value(each, 1) == home:
                return False
        return True

    @cached_property
    def _sums(self) -> dict[Symbol, list[tuple[Poly, Point | None]]]:
        """With the store that put it in a variable, where no record did."""
        held: list[tuple[Poly, Point | None]] = [(value, None) for value in self._trace.variables.of_polynomial]
        sums: dict[Symbol, list[tuple[Poly, Point | None]]] = {}
        for value, store in [*held, *self._stores()]:
            for (symbol, *others), factor in value.terms.items():
                if symbol.kind in _NAMELESS and not others and abs(factor) == 1:
                    sums.setdefault(symbol, []).append((value, store))
        return sums

    def _stores(self) -> Iterator[tuple[Poly, Point]]:
        """A Fortran variable that is passed to a call stays in memory, while the code goes on with its value."""
        for point in self._trace.sequence if self._unit.is_fortran else ():
            store = point.instruction
            if store.opcode == "store" and isinstance(store.types[0], IntType):
                value, home = self._trace.spelled(store, 0), self._trace.spelled(store, 1)
                if isinstance(value, Poly) and isinstance(home, Pointer) and home.base in self._trace.variables.homes:
                    yield value, point

    def _is_named(self, symbol: Symbol, point: Point) -> bool:
        return bool(self._scopes.holders(symbol, point, self._scopes.distances(point)))

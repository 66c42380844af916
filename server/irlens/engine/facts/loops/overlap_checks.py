"""The comparisons with which the vectoriser makes sure, at run time, that two arrays do not overlap."""

from __future__ import annotations

from collections.abc import Iterable

from irlens.engine.facts.loops.loop_accesses import LoopAccesses, Touch
from irlens.engine.interpretation.loop_shapes import LoopShapes
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.values.polynomial import Poly
from irlens.engine.values.symbols import Pointer
from irlens.ir.flow import Loop

_ORDERINGS = ("ult", "ugt", "ule", "uge")


class OverlapChecks:
    def __init__(self, trace: Trace, shapes: LoopShapes, accesses: LoopAccesses) -> None:
        self._trace = trace
        self._shapes = shapes
        self._accesses = accesses

    def summary(self, point: Point) -> str | None:
        flow = self._trace.body.flow
        guarded = (
            loop
            for loop in self._shapes.bodies
            if flow.dominates(point.block, loop.header) and point.block not in loop.blocks
        )
        arrays = self.arrays(point, guarded)
        return f"overlap check: {arrays[0]} against {arrays[1]}" if arrays else None

    def arrays(self, point: Point, loops: Iterable[Loop]) -> list[str] | None:
        """The two that a comparison is about, if one of the loops uses both."""
        flags = point.instruction.flags
        if not flags or flags[-1] not in _ORDERINGS or not (pair := self._compared(point)):
            return None
        return next(filter(None, (self._arrays(pair, loop) for loop in loops)), None)

    def _compared(self, point: Point) -> tuple[Pointer, Pointer] | None:
        """One array's start with the other's end, or else the distance between the starts with a size."""
        left, right = (self._trace.value(point.instruction, position) for position in (0, 1))
        if isinstance(left, Pointer) and isinstance(right, Pointer):
            return left, right
        terms = left.terms if isinstance(left, Poly) else {}
        bases = {factor: part[0] for part, factor in terms.items() if len(part) == 1 and part[0].is_pointer}
        return (Pointer(bases[1]), Pointer(bases[-1])) if bases.keys() == {1, -1} else None

    def _arrays(self, pair: tuple[Pointer, Pointer], loop: Loop) -> list[str] | None:
        """The one that is written comes first."""
        touches = self._accesses.touches(loop)
        sides = [self._array(pointer, touches) for pointer in pair]
        found = sorted(filter(None, sides), key=lambda side: not side[1])
        return [name for name, _ in found] if len(found) == 2 and found[0][1] else None

    def _array(self, pointer: Pointer, touches: list[Touch]) -> tuple[str, bool] | None:
        """Its name, and whether the loop writes it. Nothing, if the loop uses several arrays in the same object."""
        addresses = ((touch, self._trace.value(touch.point.instruction, touch.position)) for touch in touches)
        inside = [touch for touch, at in addresses if isinstance(at, Pointer) and at.base is pointer.base]
        names = {self._accesses.array_of(touch) or self._accesses.named(touch)[1] for touch in inside}
        name = names.pop() if len(names) == 1 else None
        return (name, any(touch.mode == "write" for touch in inside)) if name else None

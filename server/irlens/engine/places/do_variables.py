"""Names a Fortran loop's counter after its `do` statement. flang drops the record of one whose body is a loop."""

from __future__ import annotations

from typing import NamedTuple

from irlens.debuginfo.scopes import Variable
from irlens.engine.interpretation.loop_copies import counters_of, starts_of
from irlens.engine.interpretation.loop_shapes import LoopShapes
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places.extent_forms import plain
from irlens.engine.places.shared_loops import collapsed_level, is_part_of_trip, trip_of
from irlens.engine.places.written import Written
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Symbol
from irlens.fortran.statements import Control, controls
from irlens.ir.flow import Loop
from irlens.ir.values import Instruction


class Counting(NamedTuple):
    """`variable` is `start + step*counter`."""

    variable: Variable
    start: Number
    step: int = 1
    is_inferred: bool = False  # from the source's text
    is_pending: bool = False  # the variable takes this value only after the loop's test


class _Shared(NamedTuple):
    counter: Symbol
    trip: Number
    nest: list[Control]


class DoVariables:
    def __init__(self, unit: Unit, trace: Trace, shapes: LoopShapes, written: Written) -> None:
        self._unit = unit
        self._trace = trace
        self._shapes = shapes
        self._written = written
        self._found: dict[Loop, tuple[Symbol, Counting] | None] = {}
        self._shared_loops: dict[Loop, _Shared | None] = {}
        self._undeclared: dict[str, Variable] = {}

    def of(self, loop: Loop) -> tuple[Symbol, Counting] | None:
        """The phi that the variable follows."""
        if loop not in self._found:
            self._found[loop] = self._find(loop) if self._unit.is_fortran and len(loop.latches) == 1 else None
        return self._found[loop]

    def name_of(self, loop: Loop) -> str | None:
        branch = loop.latches[0].terminator
        control = self._control(loop, branch) if branch else None
        return control.variable if control else None

    def _find(self, loop: Loop) -> tuple[Symbol, Counting] | None:
        branch, counters = loop.latches[0].terminator, counters_of(self._trace, loop)
        if shared := self._shared(loop):
            counter, trip, nest = shared
            found = self._counted(nest[0], counter, loop) if len(nest) == 1 else None
            first = trip - counter.number
            return (counter, found._replace(start=found.start + first * found.step)) if found else None
        control = self._control(loop, branch) if branch and counters else None
        entry = next(iter(counters)).point if counters else None
        step = _step(control) if control else None
        if branch is None or control is None or entry is None or not step:
            return None
        variable, start = self._variable(control.variable, branch), self._written.value(control.start, entry)
        peeled = self._peeled(loop)
        if index := self._shapes.of(loop).index if not loop.children else None:
            return None if start is None or peeled else (index, Counting(variable, start, step, True))
        free = [
            phi
            for phi, own in sorted(counters.items(), key=lambda entry: abs(entry[1]))
            if own % step == 0 and own * step > 0 and not self._is_another(phi, variable)
        ]
        firsts = {phi: {plain(value) for value, _ in starts_of(phi)} for phi in free}
        # Of `phi(n+1, i+1)`, the optimiser may make `phi(n, i) + 1`.
        may_lag = control.start.get("", 0) == step and len(control.start) > 1
        for lag, first in ((0, 0), (0, peeled * step), *[(step, -step)] * may_lag) if start is not None else ():
            if fitting := [phi for phi in free if start is not None and plain(start) + first in firsts[phi]]:
                return fitting[0], Counting(variable, lag, 1, True)
        fitting = [phi for phi in free if 0 not in firsts[phi]]  # The optimiser's own counters start at 0.
        if len(fitting) == 1 and step > 0 and not isinstance(start, int) and not may_lag:
            return fitting[0], Counting(variable, 0, 1, True)
        trips = [phi for phi, own in counters.items() if own == 1 and phi.choices == (0,)]
        if trips and start is not None and not peeled and not self._shapes.options(loop):
            return trips[0], Counting(variable, start, step, True)
        return None

    def collapsed(self, part: Symbol, point: Point) -> Counting | None:
        """The variable that follows a quotient or a remainder of a collapsed loop's trip."""
        loop = self._trace.body.flow.loop_of(point.block) if self._unit.is_fortran and is_part_of_trip(part) else None
        while loop and not self._shared(loop):
            loop = loop.parent
        if loop is None or (shared := self._shared(loop)) is None:
            return None
        counter, trip, nest = shared
        level = collapsed_level(part, trip, len(nest)) if len(nest) > 1 else None
        return None if level is None else self._counted(nest[level], counter, loop)

    def _shared(self, loop: Loop) -> _Shared | None:
        if loop not in self._shared_loops:
            self._shared_loops[loop] = self._find_shared(loop) if ".omp_par" in self._trace.function.name else None
        return self._shared_loops[loop]

    def _find_shared(self, loop: Loop) -> _Shared | None:
        """With a dynamic schedule, the loop that asks for more trips has the same location, and no counter."""
        branch = loop.latches[0].terminator
        nest = self._written.shared_nest(branch) if branch else []
        if not nest or branch is None or any(self._is_at(child, branch) for child in loop.children):
            return None
        index = None if loop.children else self._shapes.of(loop).index
        own = [index] if index else [phi for phi in counters_of(self._trace, loop) if _is_runtimes(phi)]
        trip = trip_of(self._trace, own[0]) if len(own) == 1 and not self._peeled(loop) else None
        return None if trip is None else _Shared(own[0], trip, nest)

    def _counted(self, control: Control, counter: Symbol, loop: Loop) -> Counting | None:
        """In terms of its loop's trips."""
        branch, step = loop.latches[0].terminator, _step(control)
        start = self._written.value(control.start, counter.point) if counter.point else None
        if branch is None or start is None or not step:
            return None
        return Counting(self._variable(control.variable, branch), start, step, True)

    def _control(self, loop: Loop, branch: Instruction) -> Control | None:
        """The loops of a `do concurrent` share one location, so all of them must be left to tell which is which."""
        nest = controls(self._written.statement(branch))
        outer, inner = [loop], [loop]
        while (parent := outer[-1].parent) and self._is_at(parent, branch):
            outer.append(parent)
        while child := next((each for each in inner[-1].children if self._is_at(each, branch)), None):
            inner.append(child)
        return nest[len(outer) - 1] if len(outer) + len(inner) - 1 == len(nest) else None

    def _is_at(self, loop: Loop, branch: Instruction) -> bool:
        own, location = loop.latches[0].terminator, self._unit.info.location
        return own is not None and location(own.dbg) == location(branch.dbg)

    def _peeled(self, loop: Loop) -> int:
        counts = (node.items[-1] for node in self._shapes.properties(loop) if "llvm.loop.peeled.count" in node.items)
        count = next(counts, 0)
        return count if isinstance(count, int) else 1

    def _is_another(self, phi: Symbol, variable: Variable) -> bool:
        """A variable that the body steps itself has its record at the loop's header."""
        holders = self._trace.variables.holders.get(phi, ())
        own = [each.variable for each in holders if each.value == phi.number and self._is_in_header(each.index, phi)]
        return bool(own) and all(each is None or each.name != variable.name for each in own)

    def _is_in_header(self, index: int, phi: Symbol) -> bool:
        last = self._trace.point_at(index - 1)
        return phi.point is not None and last.block is phi.point.block and last.instruction.opcode == "phi"

    def _variable(self, name: str, branch: Instruction) -> Variable:
        """The index of a `forall` is no variable of the routine."""
        undeclared = Variable(-1, name, name, self._unit.info.basic("signed", 4), None, None, False, False, None)
        return self._written.variable(name, branch) or self._undeclared.setdefault(name, undeclared)


def _step(control: Control) -> int | None:
    return control.step.get("") if control.step and len(control.step) == 1 else None


def _is_runtimes(counter: Symbol) -> bool:
    """The optimiser may add counters of its own, and widens this one under another name."""
    return (counter.name or "").startswith(("%omp_loop.iv", "%omp_collapsed.iv", "%indvars.iv"))

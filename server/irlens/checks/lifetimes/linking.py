"""Gives each summary its callees and the whole program's variables, and reports what is then certain."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from irlens.checks.finding import Finding
from irlens.checks.interfaces.model import Unit
from irlens.checks.libraries.tables import touches_only_its_arguments
from irlens.checks.lifetimes.wording import findings
from irlens.engine.facts.faults.terms import ANYWHERE, Slot
from irlens.engine.facts.summaries.outcomes import Body
from irlens.engine.facts.summaries.program import Program
from irlens.engine.facts.summaries.states import Event, Fact, Happening

_MAIN = "@_QQmain"


class LinkedSummaries:
    """`suppliers` gives the units whose definition a call from a unit may reach."""

    def __init__(self, units: Mapping[str, Unit], suppliers: Callable[[Unit, str], Sequence[Unit]]) -> None:
        self._units, self._suppliers = units, suppliers
        self._program = Program(self)
        self.faults = self._program.faults

    def check(self, unit: Unit) -> Iterator[Finding]:
        bodies = (self._body(unit, symbol) for symbol in unit.definitions)
        outcomes = (self._program.outcome(body) for body in bodies if body and body.summary.is_fortran)
        return findings(unit.file, [outcome for outcome in outcomes if outcome and outcome.faults])

    def _body(self, unit: Unit, symbol: str) -> Body | None:
        line, procedure = unit.definitions[symbol]
        return Body(unit.file, line, procedure.summary) if procedure.summary else None

    def callee(self, caller: Body, symbol: str) -> Body | bool | None:
        suppliers = self._suppliers(self._units[caller.file], symbol)
        if not suppliers:
            return touches_only_its_arguments(symbol) or None
        bodies = [self._body(unit, symbol) for unit in suppliers]  # An object is often in an archive as well.
        return bodies[0] if all(each and bodies[0] and each.summary == bodies[0].summary for each in bodies) else None

    def start(self, body: Body) -> dict[Slot, Fact]:
        unit = self._units[body.file]
        if _MAIN not in unit.definitions or unit.definitions[_MAIN][0] != body.line:
            return {}
        # The variables of every main program have the same prefix.
        others = (each for each in self._units.values() if _MAIN not in each.definitions)
        found = (pair for each in (*others, unit) for pair in _unallocated(each, "declared"))
        return {slot: fact for slot, fact in found if slot not in self._never_allocated}

    def always(self, body: Body) -> Callable[[Slot], Fact | None]:
        never = self._never_allocated
        return never.get if never and body[:2] in self._reachable else lambda _: None

    @cached_property
    def _never_allocated(self) -> dict[Slot, Fact]:
        """Only if the program is whole: it has a main program, and all that it calls is here or a known library."""
        units = self._units.values()
        if not any(_MAIN in unit.definitions for unit in units):
            return {}
        given: set[tuple[str, int]] = set()
        for unit in units:
            for _, procedure in unit.definitions.values():
                if procedure.summary is None and unit.is_fortran:  # after a fault inside irlens
                    return {}
                given.update(procedure.summary.gives if procedure.summary else ())
                symbols = {call.symbol for call in procedure.calls} if procedure.summary else ()
                if not all(self._is_known(unit, symbol) for symbol in symbols):
                    return {}
        return {
            slot: fact
            for unit in units
            for slot, fact in _unallocated(unit, "never allocated")
            if (slot.root, ANYWHERE) not in given and (slot.root, slot.path[0]) not in given
        }

    def _is_known(self, unit: Unit, symbol: str) -> bool:
        """Or it is C's, which cannot name a module's allocatable."""
        is_fortran = symbol.startswith("@_Q") or symbol.endswith("_")
        return not is_fortran or bool(self._suppliers(unit, symbol)) or touches_only_its_arguments(symbol)

    @cached_property
    def _reachable(self) -> set[tuple[str, int]]:
        """From a main program. The rest of a library may serve programs that do allocate its variables."""
        pending = [
            body for unit in self._units.values() if _MAIN in unit.definitions and (body := self._body(unit, _MAIN))
        ]
        reached = {body[:2] for body in pending}
        for caller in pending:
            for symbol in caller.summary.callees:
                if isinstance(callee := self.callee(caller, symbol), Body) and callee[:2] not in reached:
                    reached.add(callee[:2])
                    pending.append(callee)
        return reached


def _unallocated(unit: Unit, why: Happening) -> Iterator[tuple[Slot, Fact]]:
    for symbol, variable in unit.variables.items():
        for offset in variable.nulls:
            event = Event(why, variable.name, unit.file, None, variable.source)
            yield Slot(symbol, (offset,), variable.is_whole), Fact("null", story=(event,), is_direct=why == "declared")

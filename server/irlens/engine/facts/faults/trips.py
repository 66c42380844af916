"""The values that a number is sure to take: on the first and the last trip of the loops around it."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from typing import Literal, NamedTuple

from irlens.engine.facts.faults.conditions import implied
from irlens.engine.facts.faults.paths import Paths
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.inductions import loop_of_phi, numeric, step_of
from irlens.engine.interpretation.trace import Trace
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.polynomial import Number, divide_exactly, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.runtime import PREFIX
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop

_TALLEST_NEST = 5
Trip = Literal["first", "last"]


class Reached(NamedTuple):
    value: Number
    trip: Trip | None = None


class _Counter(NamedTuple):
    loop: Loop
    start: Number
    step: int


class Trips:
    def __init__(self, unit: Unit, trace: Trace, paths: Paths) -> None:
        self._unit, self._trace, self._paths, self._flow = unit, trace, paths, trace.body.flow
        self._counters: dict[Symbol, _Counter | None] = {}
        self._counts: dict[Loop, Number | None] = {}
        self._same: dict[tuple[Pointer, object], Symbol] = {}

    def reached(self, value: Number, block: Block) -> list[Reached]:
        """Whenever the block runs, it does so with each of these values too."""
        found, loop = [Reached(value)], self._flow.loop_of(block)
        if loop is None or isinstance(value, int):
            return found
        tests: list[Number] = []  # of the loops inside, which may not go round on some trips of this one
        for _ in range(_TALLEST_NEST):
            counters = {s: c for each in found for s in symbols_in(each.value) if (c := self._counter(s))}
            if loop is None or not counters or not self._starts_every_trip(block, loop):
                break
            if not all(self._paths.is_invariant(test, loop.blocks) for test in tests):
                break
            count = self.count(loop)
            if own := {symbol: counter for symbol, counter in counters.items() if counter.loop is loop}:
                ends: dict[Trip, Number] = {"first": 0} if count is None else {"first": 0, "last": count - 1}
                found = [
                    Reached(substitute(each.value, _after(own, trips).get), trip)
                    for each in found
                    for trip, trips in ends.items()
                ]
            if count is None:
                break
            tests.append(count)
            block, loop = loop.header, loop.parent
        return found

    def _starts_every_trip(self, block: Block, loop: Loop) -> bool:
        """No branch inside the loop, but for its own test, comes before the block."""
        last, header = self._paths.guard(block).last, self._paths.position[loop.header]
        is_loops_test = any(each not in loop.blocks for each in loop.header.successors)
        is_unguarded = last < header or (last == header and is_loops_test)
        return is_unguarded and all(self._flow.dominates(block, latch) for latch in loop.latches)

    def count(self, loop: Loop) -> Number | None:
        """How often the body runs, given that it does. None if the loop can end early."""
        if loop not in self._counts:
            self._counts[loop] = self._count(loop)
        return self._counts[loop]

    def _count(self, loop: Loop) -> Number | None:
        successors = self._paths.successors
        exits = [block for block in loop.blocks if any(each not in loop.blocks for each in successors.get(block, ()))]
        if len(exits) != 1 or not (exits[0] is loop.header or exits == loop.latches) or not exits[0].terminator:
            return None
        stays = self._trace.body.by_label.get(exits[0].terminator.labels[0]) in loop.blocks
        test, *others = implied(self._paths.condition(exits[0]), stays)
        if test is None or others:
            return None
        own = {s: c for s in symbols_in(test.difference) if (c := self._counter(s)) and c.loop is loop}
        first = substitute(test.difference, _after(own, 0).get)
        step, relation = substitute(test.difference, _after(own, 1).get) - first, test.relation
        if not isinstance(step, int) or step == 0 or not self._paths.is_invariant(first, loop.blocks):
            return None
        if step < 0:
            relation, first, step = relation.translate(str.maketrans("<>", "><")), -first, -step
        distance = -unguarded(first) + (relation == "<=")
        if relation not in ("<", "<=", "!="):
            return None
        rounds_up = isinstance(distance, int) and relation != "!="
        count = divide_exactly(distance + (-distance % step if rounds_up and isinstance(distance, int) else 0), step)
        count = None if count is None else count + (exits == loop.latches)
        return None if isinstance(count, int) and count <= 0 else count

    def _counter(self, symbol: Symbol) -> _Counter | None:
        if symbol.kind is not Kind.LOOP and symbol.kind is not Kind.LOAD:
            return None
        if symbol not in self._counters:
            self._counters[symbol] = self._in_phi(symbol) if symbol.kind is Kind.LOOP else self._in_memory(symbol)
        return self._counters[symbol]

    def _in_phi(self, symbol: Symbol) -> _Counter | None:
        loop, step = loop_of_phi(self._trace, symbol), step_of(self._trace, symbol)
        start = numeric(symbol.choices[0]) if len(set(symbol.choices)) == 1 else None
        return _Counter(loop, start, step) if loop and start is not None and isinstance(step, int) else None

    def _in_memory(self, load: Symbol) -> _Counter | None:
        """As unoptimised C keeps it."""
        at, loop = load.location, self._flow.loops.get(load.point.block) if load.point else None
        if loop is None or at is None or load.type is None or not at.base.is_isolated or len(loop.latches) != 1:
            return None
        entries = [block for block in loop.header.predecessors if block not in loop.blocks]
        ends = [self._trace.points.get(block.terminator) for block in (*entries, *loop.latches) if block.terminator]
        values = [numeric(self._paths.held(end, at, load.type)) for end in ends if end]
        match values:
            case [start, following] if start is not None and following is not None:
                step = following - load.number
                return _Counter(loop, start, step) if isinstance(step, int) and step else None
        return None

    def plain(self, value: Number) -> Number:
        """Fit for comparing: without the guards against empty arrays, and with one symbol for a module variable."""
        return value if isinstance(value, int) else substitute(unguarded(value), self._first_read)

    def _first_read(self, load: Symbol) -> Number | None:
        """The interpreter forgets a module's `nx` at each store to an array, which Fortran does not let change it."""
        at = load.location
        if load.kind is not Kind.LOAD or at is None or at.base.kind is not Kind.GLOBAL or load.point is None:
            return None
        is_module_scalar = (at.base.name or "").startswith("@_Q") and at.base.type is load.type
        stores = (access for access in self._trace.accesses.get(at.base, ()) if access.opcode == "store")
        if not is_module_scalar or at.base in self._trace.flows or any(stores) or self._is_target(at.base):
            return None
        return self._same.setdefault((at, bisect_left(self._calls, load.point.index)), load).number

    def _is_target(self, variable: Symbol) -> bool:
        """Its address goes into a descriptor, as for a `read`."""
        return any(user.opcode != "load" for user in self._trace.users.get(variable.name or "", ())) or (
            b"{ ptr %s," % (variable.name or "").encode() in self._trace.function.text
        )

    @cached_property
    def _calls(self) -> list[int]:
        """Where the program's own code may run: at its calls, and at the start of each loop that has one."""
        found = set()
        for point in self._trace.sequence:
            call = point.instruction
            if call.call and effects_of(self._unit, call).writes_other:
                if (name := direct_callee(call) or "").startswith(PREFIX) and "Namelist" not in name:
                    continue
                found.add(point.index)
                loop = self._flow.loop_of(point.block)
                while loop and (branch := loop.header.terminator) in self._trace.points and branch:
                    found.add(self._trace.points[branch].index)
                    loop = loop.parent
        return sorted(found)


def _after(counters: dict[Symbol, _Counter], trips: Number) -> dict[Symbol, Number]:
    return {symbol: counter.start + trips * counter.step for symbol, counter in counters.items()}

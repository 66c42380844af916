"""Names a loop's counter after a variable that moves in step with it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property

from irlens.debuginfo.scopes import Variable
from irlens.engine.interpretation.inductions import loop_of_phi, numeric, phis_of, step_of
from irlens.engine.interpretation.loop_copies import blocks_after, counters_of, distance_between, resumed_after
from irlens.engine.interpretation.loop_shapes import LoopShapes
from irlens.engine.interpretation.motion import Motions
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places.do_variables import Counting, DoVariables
from irlens.engine.places.held_sums import HeldSums
from irlens.engine.places.scopes import Scopes
from irlens.engine.unit import Unit
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, divide, linear, symbols_in
from irlens.engine.values.symbols import Kind, Symbol
from irlens.ir.flow import Loop
from irlens.ir.types import I8, VectorType
from irlens.ir.values import Instruction

_MOST_HOLDERS = 32


class LoopCounters:
    def __init__(self, trace: Trace, scopes: Scopes, unit: Unit) -> None:
        self._trace = trace
        self._scopes = scopes
        self._unit = unit
        self._found: dict[Loop, list[Counting]] = {}
        self.shapes = LoopShapes(unit, trace)
        self.motions = Motions(unit, trace)
        self._do_variables = DoVariables(unit, trace, self.shapes, scopes.written)
        self._sums = HeldSums(unit, trace, scopes)
        self._resumed: dict[Symbol, Counting | None] = {}

    def moves(self, symbol: Symbol, point: Point | None) -> bool:
        """Whether it changes as any loop around the instruction goes round."""
        loop = self._trace.body.flow.loop_of(point.block) if point else None
        return any(self.motions.of(symbol.number, each) != 0 for each in self.motions.outwards(loop))

    def rewritten(self, value: Number, point: Point | None, named: Callable[[Counting], Poly | None]) -> Number:
        """With each counter that no variable holds written in terms of one that moves with it."""
        seen: set[Symbol] = set()
        while point and (counter := next((each for each in symbols_in(value) if each not in seen), None)):
            seen.add(counter)
            found = self._stand_in(counter, value, point) if len(seen) <= _MOST_HOLDERS else None
            times, rest = divide(value, counter.number * found.step) if found else (0, value)
            is_linear = counter not in symbols_in(rest) and counter not in symbols_in(times)
            if found and is_linear and times != 0 and (variable := named(found)):
                value = times * (variable - found.start) + rest
        return value

    def _stand_in(self, symbol: Symbol, value: Number, point: Point) -> Counting | None:
        found = self._counting(symbol, value, point) if symbol.kind in (Kind.LOOP, Kind.MERGE) else None
        found = found or self._sums.absorbing(symbol, value, point)
        if found is None and symbol.kind is Kind.OPERATION and (found := self._do_variables.collapsed(symbol, point)):
            return None if self._scopes.holders(symbol, point, self._scopes.distances(point)) else found
        return found

    def stale_variable(self, point: Point | None) -> Variable | None:
        """A vector body has no debug records, so the last one of its variable still gives the value before it."""
        loop = self._trace.body.flow.loop_of(point.block) if point else None
        found = self.of_vector_body(loop) if loop else None
        return found.variable if found else None

    def of_vector_body(self, loop: Loop) -> Counting | None:
        """The source loop's variable, as it is in the first lane."""
        return next(iter(self._in_vector_body(loop)), None)

    def _in_vector_body(self, loop: Loop) -> list[Counting]:
        """Each variable that the source loop steps, its own first."""
        if loop not in self._found:
            index = None if loop.children else self.shapes.of(loop).index
            found: list[Counting] = []
            if index and index not in self._trace.variables.holders:
                found = self._from_remainder(loop)
                written = None if found else self._do_variables.of(loop)
                only = written[1] if written else None if found else self._from_scope(index, loop)
                found += [only] if only else []
            self._found[loop] = found
        return self._found[loop]

    def _counting(self, counter: Symbol, value: Number, point: Point) -> Counting | None:
        if counter.kind is Kind.MERGE:
            return self._between_copies(counter, point)
        loop = loop_of_phi(self._trace, counter)
        if loop is None or counter.is_pointer or not self.motions.follows(loop) or point.block not in loop.blocks:
            return None
        if not loop.children and self.shapes.of(loop).index is counter and (found := self._in_vector_body(loop)):
            return min(found, key=lambda counting: _terms_left(value, counter, counting))
        if self._scopes.holders(counter, point, self._scopes.distances(point)):
            return None
        return self._sums.of_counter(counter, point) or self._from_sibling(counter, loop, point)

    def _from_sibling(self, counter: Symbol, loop: Loop, point: Point) -> Counting | None:
        """Another phi takes the same steps, and a variable holds that one; or else the source names one of them."""
        steps = counters_of(self._trace, loop)
        for phi in phis_of(self._trace, loop.header):
            for _, binding, variable in self._scopes.holders(phi, point, self._scopes.distances(point)):
                distance = _distance(binding, phi)
                if distance is not None and (found := self._along(counter, phi, Counting(variable, distance), steps)):
                    return found
        written = self._do_variables.of(loop)
        if written is None:
            return None
        phi, counting = written
        is_pending = point.block is loop.header and self._is_stored_in_body(phi, loop)
        return self._along(counter, phi, counting._replace(is_pending=is_pending), steps)

    def _is_stored_in_body(self, phi: Symbol, loop: Loop) -> bool:
        """At -O0, flang writes the variable once it knows that there is another trip."""
        users = (self._trace.points.get(each) for each in self._trace.users.get(phi.name or "", ()))
        blocks = {user.block for user in users if user and user.instruction.opcode == "store"}
        return loop.header not in blocks and any(
            block in blocks for block in loop.header.successors if block in loop.blocks
        )

    def _along(self, counter: Symbol, phi: Symbol, counting: Counting, steps: dict[Symbol, int]) -> Counting | None:
        """The variable that follows `phi`, in terms of another counter of its loop."""
        if counter is phi:
            return counting
        own = steps.get(counter) or step_of(self._trace, counter)
        theirs = steps.get(phi) or step_of(self._trace, phi)
        if own == -1 and theirs == 1 and self._unit.is_fortran:  # flang counts down the trips that are left
            starts = [numeric(each.operands[0]) for each in (phi, counter) if len(each.operands) == 1]
            if len(starts) == 2 and starts[0] is not None and starts[1] is not None:
                return counting._replace(
                    start=counting.start + (starts[0] + starts[1]) * counting.step, step=-counting.step
                )
        is_same = own is not None and own == theirs
        distance = distance_between(self._trace, phi, counter) if is_same and not phi.is_pointer else None
        return None if distance is None else counting._replace(start=counting.start + distance * counting.step)

    def _from_remainder(self, loop: Loop) -> list[Counting]:
        """The scalar loop starts at `start` if the vector body is skipped, and at `start + limit` after it."""
        found = []
        for block in blocks_after(self._trace, loop):
            for phi in phis_of(self._trace, block):
                may_count = phi.kind is Kind.LOOP or self._is_unrolled_rest(phi, loop)
                counting = self._own_counting(phi) if may_count else None
                if counting and (resumed := resumed_after(self._trace, loop, phi)):
                    start = counting.start + resumed.start * counting.step
                    found.append(counting._replace(start=start, step=resumed.step * counting.step))
            if found:
                break
        name = self._do_variables.name_of(loop) if found[1:] else None
        return sorted(found, key=lambda counting: counting.variable.name != name)

    def _is_unrolled_rest(self, merge: Symbol, body: Loop) -> bool:
        """Where one trip at most is left, no loop follows. Only the source's `do` tells its variable from others."""
        written, held = self._do_variables.of(body), self._variable_of(merge)
        return written is not None and held is not None and held[0] is written[1].variable

    def _own_counting(self, phi: Symbol) -> Counting | None:
        loop = loop_of_phi(self._trace, phi)
        if loop and (not isinstance(step_of(self._trace, phi), int) or phi is self.shapes.of(loop).index):
            return None
        if held := self._variable_of(phi):
            return Counting(*held)
        written = self._do_variables.of(loop) if loop else None
        return written[1] if written and written[0] is phi else None

    def _between_copies(self, merge: Symbol, point: Point) -> Counting | None:
        """A trip that was peeled off after one copy of a loop has the value that this copy would go on with."""
        if merge.point is None or merge.point.instruction.opcode != "phi" or merge.is_pointer:
            return None
        entries, loops = self._loops_in_order
        before = bisect_right(entries, merge.point.index)
        if not before or before != bisect_right(entries, point.index):
            return None
        if merge not in self._resumed:
            self._resumed[merge] = self._after(loops[before - 1], merge)
        found, distances = self._resumed[merge], self._scopes.distances(point)
        if found is None or self._scopes.holders(merge, point, distances):
            return None
        is_in_scope = found.variable.scope is None or any(scope is found.variable.scope for _, scope in distances)
        bindings = self._trace.variables.by_number.get(found.variable.number, ())[:_MOST_HOLDERS]
        return found if is_in_scope and not any(point.bindings.get(each.key) for each in bindings) else None

    def _after(self, loop: Loop, merge: Symbol) -> Counting | None:
        if body := self.of_vector_body(loop):
            resumed = resumed_after(self._trace, loop, merge)
            if resumed is None or body.step % resumed.step:
                return None
            step = body.step // resumed.step
            return body._replace(start=body.start - resumed.start * step, step=step)
        if self._unit.is_fortran:  # A `do` variable keeps its next value after its loop.
            for phi, step in counters_of(self._trace, loop).items():
                if phi.number + step in merge.choices and len(merge.choices) == 2 and phi.choices[0] in merge.choices:
                    written = self._do_variables.of(loop)
                    return written[1] if written and written[0] is phi else None
        return None

    @cached_property
    def _loops_in_order(self) -> tuple[list[int], list[Loop]]:
        """With the index at which each one is entered."""
        points, loops = self._trace.points, self._trace.body.flow.loops
        firsts = ((points.get(header.instructions[0]), loop) for header, loop in loops.items() if header.instructions)
        entered = sorted(((point.index, loop) for point, loop in firsts if point), key=lambda entry: entry[0])
        return [index for index, _ in entered], [loop for _, loop in entered]

    def _variable_of(self, phi: Symbol) -> tuple[Variable, int] | None:
        """The variable that is the phi plus a constant, before its loop's body touches memory."""
        assert phi.point is not None
        held = self._scopes.named(self._trace.variables.holders.get(phi, ())[:_MOST_HOLDERS])
        for binding, variable in sorted(held, key=lambda entry: not self._scopes.is_users(entry[0])):
            before = (point.instruction for point in self._trace.sequence[phi.point.index : binding.index])
            distance = _distance(binding, phi)
            if distance is not None and not any(each.opcode in ("load", "store") for each in before):
                return variable, distance
        return None

    def _from_scope(self, index: Symbol, loop: Loop) -> Counting | None:
        """With a constant count no remainder is left, but the `for` statement's scope declares the variable."""
        branch = loop.latches[0].terminator
        position = self._unit.info.position(branch.dbg) if branch else None
        if position is None or index.point is None or index.choices != (0,) or not self._is_subscript(index, loop):
            return None
        entry = self._trace.body.flow.idom(loop.header)
        before = self._trace.points.get(entry.terminator, index.point) if entry and entry.terminator else index.point
        scopes = (position.scope, position.scope.parent)
        declared = [
            Counting(variable, binding.value)
            for binding, variable in self._scopes.named(binding for _, binding in before.bindings.items())
            if variable.scope in scopes
            and variable.declaration
            and variable.declaration.line == position.line
            and not variable.argument
            and binding.frame == position.inlined_at
            and isinstance(binding.value, (int, Poly))
        ]
        return declared[0] if len(declared) == 1 else None

    def _is_subscript(self, index: Symbol, loop: Loop) -> bool:
        """Whether addresses take it as it is, as they would not if the variable fell or rose by more than 1."""
        instructions = (instruction for block in loop.own_blocks for instruction in block.instructions)
        uses = ((numeric(value), unit) for instruction in instructions for value, unit in self._indexed(instruction))
        factors = ((value.terms.get((index,)), unit) for value, unit in uses if isinstance(value, Poly))
        return {factor == unit for factor, unit in factors if factor} == {True}

    def _indexed(self, instruction: Instruction) -> Iterator[tuple[Abstract, int | None]]:
        """A typed index or the address of a vector, and how far that moves from one element to the next."""
        if instruction.opcode == "getelementptr" and instruction.source_type is not I8:
            yield from ((self._trace.value(instruction, at), 1) for at in range(1, len(instruction.operands)))
        elif instruction.opcode in ("load", "store"):
            type = instruction.type if instruction.opcode == "load" else instruction.types[0]
            if isinstance(type, VectorType):
                yield (
                    self._trace.value(instruction, len(instruction.operands) - 1),
                    self._unit.layout.size(type.element),
                )


def _terms_left(value: Number, counter: Symbol, counting: Counting) -> int:
    times, rest = divide(value, counter.number * counting.step)
    left = rest - times * counting.start
    return len(left.terms) if isinstance(left, Poly) else 0


def _distance(binding: Binding, phi: Symbol) -> int | None:
    value = binding.value
    return value.constant if isinstance(value, Poly) and linear(value) == (phi, 1) and binding.size is None else None

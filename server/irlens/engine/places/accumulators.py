"""What a loop gathers in a register that no debug record names.

The optimiser keeps the `c(i, j)` of `c(i, j) = c(i, j) + x` in a register and stores it once after the loop, and it
spreads the `s` of `s += x` over the lanes of a vector. A debugger finds neither there, so only hints use these names.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from irlens.debuginfo.scopes import Variable
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import PointerType, VectorType
from irlens.ir.values import Instruction

_MOST_MEMBERS = 96
_MOST_MERGES = 3  # between a vector's reduction and the variable's next record
_STEPS = frozenset(("add", "sub", "mul", "and", "or", "xor", "fadd", "fsub", "fmul", "fdiv", "select"))
_STEP_CALLS = tuple(f"@llvm.{name}" for name in ("fmuladd.", "fma.", "max", "min", "smax.", "smin.", "umax.", "umin."))
_REDUCES = "@llvm.vector.reduce."


@dataclass(slots=True, eq=False)
class Accumulator:
    """It stands for a variable, or for the place of a store."""

    owner: Variable | Point
    members: set[Instruction]  # its phis, and all that is computed from them on the way to its final value


class Accumulators:
    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._unit, self._trace = unit, trace
        self._definitions = trace.body.definitions

    def of(self, value: str) -> Accumulator | None:
        """Only of a value that the source's object has at some time, and not of a part of its next one."""
        return self._by_value.get(value)

    def is_outdated(self, value: str, point: Point) -> bool:
        """Whether its next value has been computed on the way to `point`."""
        trace, members = self._trace, self._by_value[value].members
        pending = [value]
        while pending:
            for user in trace.users.get(pending.pop(), ()):
                made = trace.points[user] if user in members and user.opcode != "phi" else None
                if made and made.index < point.index and trace.body.flow.dominates(made.block, point.block):
                    if user.result in self._by_value:
                        return True
                    pending.append(user.result or "")
        return False

    @cached_property
    def _by_value(self) -> dict[str, Accumulator]:
        found: dict[str, Accumulator] = {}
        for point in self._trace.sequence if self._trace.body.flow.loops else ():
            instruction = point.instruction
            if instruction.opcode == "store":
                accumulator = self._promoted(point)
            else:
                accumulator = self._in_lanes(instruction) if is_reduction(instruction) else None
            if accumulator:
                phis = [each for each in accumulator.members if each.opcode == "phi"]
                taken = {*(value for each in phis for value in each.operands), *instruction.operands[:1]}
                for each in accumulator.members:
                    if each.result and (each.opcode == "phi" or each.result in taken or is_reduction(each)):
                        found.setdefault(each.result, accumulator)
        return found

    def _promoted(self, store: Point) -> Accumulator | None:
        """The store keeps the source line of the statement in the loop."""
        trace, value = self._trace, store.instruction.operands[0]
        if not isinstance(value, str) or isinstance(store.instruction.types[0], (PointerType, VectorType)):
            return None
        line, address = self._line(store.instruction), trace.value(store.instruction, 1)
        if line is None or value in trace.variables.by_operand or not isinstance(address, Pointer):
            return None
        sources = self._sources([value], line)
        heads = [each for each in sources if self._goes_round(each, sources, store)]
        members = self._computed_from(heads, sources)
        is_unnamed = not any(each.result in trace.variables.by_operand for each in members)
        is_stored = self._definitions.get(value) in members and not address.base.is_temporary
        return Accumulator(store, members) if is_unnamed and is_stored else None

    def _in_lanes(self, reduction: Instruction) -> Accumulator | None:
        """Its result goes on in the scalar copy of the loop, or joins that copy's."""
        merges = [reduction]
        for _ in range(_MOST_MERGES):
            users = (user for each in merges for user in self._trace.users.get(each.result or "", ()))
            merges = list(dict.fromkeys([*merges, *(user for user in users if user.opcode == "phi")]))
        variables = self._trace.variables
        bound = (
            binding
            for each in merges
            if self._is_header_phi(each)
            for binding in variables.by_operand.get(each.result or "", ())
        )
        variable = next((each.variable for each in bound if each.size is None), None)
        if variable is None:
            return None
        sources = self._sources(reduction.operands[-1:], None)
        heads = [each for each in sources if self._goes_round(each, sources, self._trace.points[reduction])]
        lanes = self._computed_from([each for each in heads if isinstance(each.type, VectorType)], sources)
        unnamed = (each for each in merges if each.result not in variables.by_operand)
        return Accumulator(variable, {*lanes, *unnamed}) if lanes else None

    def _line(self, instruction: Instruction) -> tuple[int, int | None] | None:
        position = self._unit.info.position(instruction.dbg)
        return (position.line, position.inlined_at) if position and position.line else None

    def _sources(self, values: Iterable[object], line: tuple[int, int | None] | None) -> set[Instruction]:
        """The phis and the steps that lead to the values. With a line, only scalar steps of that line count."""
        found: set[Instruction] = set()
        pending = list(values)
        while pending and len(found) < _MOST_MEMBERS:
            value = pending.pop()
            made = self._definitions.get(value) if isinstance(value, str) else None
            if made is None or made in found or made not in self._trace.points:
                continue
            is_step = made.opcode in _STEPS or (direct_callee(made) or "").startswith(_STEP_CALLS)
            if is_step and line and not isinstance(made.type, VectorType):
                is_step = self._line(made) == line
            if is_step or made.opcode == "phi" or (line and is_reduction(made)):
                found.add(made)
                pending += made.operands[made.opcode == "select" :]
        return set() if pending else found

    def _is_header_phi(self, instruction: Instruction) -> bool:
        return instruction.opcode == "phi" and self._trace.points[instruction].block in self._trace.body.flow.loops

    def _goes_round(self, phi: Instruction, sources: set[Instruction], end: Point) -> bool:
        """A loop before `end` computes the phi's next value from it, and from more than a constant step."""
        if (
            not self._is_header_phi(phi)
            or end.block in self._trace.body.flow.loops[self._trace.points[phi].block].blocks
        ):
            return False
        later = self._computed_from([phi], sources)
        steps = [each for each in later if each.opcode != "phi" and each.result in phi.operands]
        is_counter = any(each.opcode in ("add", "sub") and not isinstance(each.operands[1], str) for each in steps)
        return not is_counter and any(each.result in phi.operands for each in later if each is not phi)

    def _computed_from(self, starts: Iterable[Instruction], among: set[Instruction]) -> set[Instruction]:
        found = set(starts)
        pending = list(found)
        while pending:
            for user in self._users(pending.pop(), among):
                if user not in found:
                    found.add(user)
                    pending.append(user)
        return found

    def _users(self, instruction: Instruction, among: set[Instruction]) -> Iterator[Instruction]:
        return (user for user in self._trace.users.get(instruction.result or "", ()) if user in among)


def is_reduction(instruction: Instruction) -> bool:
    return instruction.call is not None and (direct_callee(instruction) or "").startswith(_REDUCES)

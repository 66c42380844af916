"""flang fills a descriptor with a run of stores. Such a run is one statement, or the rest of an `allocate`."""

from __future__ import annotations

from typing import NamedTuple

from irlens.engine.expressions.loads import stored_before
from irlens.engine.expressions.tree import UNKNOWN_PART, Expr, IrName
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.facts.descriptors.sections import section_of
from irlens.engine.facts.statements.effects import said
from irlens.engine.facts.statements.model import Statement
from irlens.engine.facts.statements.operands import operand
from irlens.engine.facts.statements.speaker import Speaker
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accesses import place_of_access
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.contents import Abstract
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import ATTRIBUTES, layout_for
from irlens.ir.values import Instruction


class Run(NamedTuple):
    found: Found  # as the last write leaves it
    writes: list[Instruction]


class DescriptorWrites:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._trace = terms.trace
        self.allocations: dict[Abstract, Statement] = {}  # by the address that they give

    def runs(self, effects: list[Instruction]) -> dict[Instruction, Run | None]:
        """Each write to a descriptor, and for the last of a run, that run. A call between two writes parts them."""
        runs: dict[Instruction, Run | None] = {}
        begun: dict[Pointer | None, list[Instruction]] = {}
        for instruction in effects:
            if found := self._written(self._trace.points[instruction]):
                writes = begun.setdefault(found.address, [])
                runs |= dict.fromkeys(writes[-1:])
                writes.append(instruction)
                runs[instruction] = Run(found, writes)
            elif instruction.call and not self._moves_bytes(instruction):
                begun.clear()
        return runs

    def _moves_bytes(self, call: Instruction) -> bool:
        effects = effects_of(self._terms.unit, call)
        return (effects.is_copy or effects.is_fill) and len(call.operands) > 2

    def _written(self, point: Point) -> Found | None:
        instruction, resolver = point.instruction, self._terms.questions.resolver
        if instruction.opcode == "store":
            return next(descriptors.touched(resolver, point, place_of_access(resolver, point)[0]), None)
        if not instruction.call or not self._moves_bytes(instruction):
            return None
        found, size = find_in_memory(resolver, point, 0, point.after), self._trace.value(instruction, 2)
        if found is None or found.rank is None or not isinstance(size, int) or not isinstance(found.offset, int):
            return found
        # A longer copy is of the derived type that the descriptor starts.
        return found if found.offset + size <= layout_for(found.rank, True, self._terms.unit.module).size else None

    def statement(self, speaker: Speaker, run: Run, before: Statement | None) -> Statement | None:
        """None where the run only finishes what `before` or an `allocate` does, or sets up a local."""
        found, base = run.found, run.found.cells.base[0]
        owner = before if is_null(base) and before and before.kind == "allocation" else self.allocations.get(base)
        slot = found.address.base if found.address else None
        is_local, is_result = (slot is not None and slot.kind is kind for kind in (Kind.STACK, Kind.PARAMETER))
        is_temporary = slot is not None and slot.is_temporary and found.address == Pointer(slot)
        name = (
            speaker.place(found.place)
            if found.place and not is_temporary
            else IrName((slot and slot.name) or found.operand)
        )
        if owner and (self._is_same_line(owner, run.writes[-1]) or (is_result and isinstance(name, IrName))):
            owner.instructions += run.writes
            return None
        if is_null(base):
            is_initial = is_local and (is_temporary or ATTRIBUTES.get(found.cells.attribute or 0) == "allocatable")
            return None if is_initial else said(speaker, "assignment", "nullify(", name, ")", target=name)
        target = self._target(speaker, found)
        if target == name:
            return None
        if target and is_temporary and isinstance(name, IrName) and found.rank == 0:
            self._terms.aliases[name.text] = target
            return None
        if target:
            return said(speaker, "assignment", name, " => ", target, target=name)
        statement = said(speaker, "other", "describe(", name, ")", target=name)
        statement.comment = "writes to its descriptor"
        return statement

    def _target(self, speaker: Speaker, found: Found) -> Expr | None:
        value, spelled = found.cells.base
        if section := section_of(speaker, found.cells, found.rank):
            return section.expr
        is_scalar = found.rank == 0 and isinstance(value, Pointer) and value.base.is_temporary
        store = (
            stored_before(speaker.computation(), value, speaker.point)
            if is_scalar and isinstance(value, Pointer) and speaker.point
            else None
        )
        target = operand(speaker, store.operands[0], store.types[0]) if store else speaker.value(spelled)
        return None if target.marks & UNKNOWN_PART else target

    def _is_same_line(self, statement: Statement, instruction: Instruction) -> bool:
        first, second = (self._terms.unit.info.position(each.dbg) for each in (statement.instructions[0], instruction))
        return first is None or second is None or first.line == second.line or not second.line

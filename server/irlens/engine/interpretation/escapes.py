"""A first look at a function: which objects no other pointer can reach, and what each loop may write."""

from __future__ import annotations

from dataclasses import dataclass, field

from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.unit import Unit
from irlens.fortran.descriptor import layout_of
from irlens.fortran.runtime import COPY_IN
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop
from irlens.ir.module import Function
from irlens.ir.types import PointerType, StructType, Type
from irlens.ir.values import Instruction, Value
from irlens.pausing import give_way
from irlens.syntax.keywords import BINARY

_KEEPS_OBJECT = frozenset({"getelementptr", "bitcast", "addrspacecast"})
_HARMLESS = frozenset({"load", "icmp", "dbg_value", "dbg_label", "br", "fcmp", "sext", "zext", "trunc"}) | BINARY
_WRITES = frozenset({"atomicrmw", "cmpxchg", "va_arg", "fence", "error"})


@dataclass(slots=True)
class Writes:
    """Each object's value says whether the descriptors in it may change too."""

    objects: dict[str, bool] = field(default_factory=dict)
    shared: bool = False
    shared_descriptors: bool = False
    records: list[Instruction] = field(default_factory=list)  # debug records

    def add(self, root: str | None, descriptors: bool) -> None:
        if root is None:
            self.shared = True
            self.shared_descriptors |= descriptors
        else:
            self.objects[root] = descriptors or self.objects.get(root, False)


class Escapes:
    def __init__(self, unit: Unit, function: Function, blocks: list[Block]) -> None:
        self._unit = unit
        self._roots = {
            parameter.name: parameter.name
            for parameter in function.parameters
            if "noalias" in parameter.attributes or "byval" in parameter.attributes
        }
        self._slots: dict[str, Type | None] = {}
        self.escaped: set[str] = set()
        self.declared: dict[str, list[Instruction]] = {}  # the debug records that put a variable in an object
        self._loops: dict[Loop, Writes] = {}
        self._copied_in: set[Value] = set()
        phis = []
        for block in blocks:
            give_way()
            for instruction in block.instructions:
                if instruction.opcode == "phi":
                    phis.append(instruction)  # its operands may come later
                elif instruction.opcode not in _HARMLESS or (instruction.debug and _is_own_home(unit, instruction)):
                    self._visit(instruction)
        for phi in phis:
            if self._copied_in.isdisjoint(phi.operands):  # the choice between an argument and its copy is only read
                self._visit(phi)

    def is_isolated(self, name: str) -> bool:
        return self._roots.get(name) == name and name not in self.escaped

    def _visit(self, instruction: Instruction) -> None:
        opcode, operands, roots = instruction.opcode, instruction.operands, self._roots
        if opcode == "alloca" and instruction.result:
            roots[instruction.result] = instruction.result
            self._slots[instruction.result] = instruction.source_type
        elif opcode in _KEEPS_OBJECT and instruction.result:
            if isinstance(operands[0], str) and operands[0] in roots:
                roots[instruction.result] = roots[operands[0]]
        elif instruction.debug:
            address = instruction.debug.address or (operands[0] if operands else None)
            if isinstance(address, str) and address in roots:
                self.declared.setdefault(roots[address], []).append(instruction)
        else:
            if instruction.call and instruction.call.callee == COPY_IN:
                self._copied_in.update(operands[1:2])
            for position, operand in enumerate(operands[:1] if opcode == "store" else operands):
                if (
                    isinstance(operand, str)
                    and operand in roots
                    and self._captures(instruction, position, roots[operand])
                ):
                    self.escaped.add(roots[operand])

    def _captures(self, instruction: Instruction, position: int, root: str) -> bool:
        if not instruction.call:
            return True
        effects = effects_of(self._unit, instruction)
        if effects.may_be_target(position) and (slot := self._slots.get(root)):
            return not layout_of(slot, self._unit.module)  # a descriptor is never itself a target
        return effects.captures(instruction, position)

    def writes_in(self, loop: Loop) -> Writes:
        """Inner loops come first, so that deep nesting costs no more than its size."""
        pending = [loop]
        for outer in pending:
            pending += (child for child in outer.children if child not in self._loops)
        for current in reversed(pending):
            if current not in self._loops:
                self._loops[current] = self._collect(current)
        return self._loops[loop]

    def _collect(self, loop: Loop) -> Writes:
        writes = Writes()
        for child in loop.children:
            inner = self._loops[child]
            for root, descriptors in inner.objects.items():
                writes.add(root, descriptors)
            if inner.shared:
                writes.add(None, inner.shared_descriptors)
            writes.records += inner.records
        for block in loop.own_blocks:
            for instruction in block.instructions:
                if instruction.debug:
                    writes.records.append(instruction)
                elif instruction.opcode not in _HARMLESS:
                    self._note_writes(instruction, writes)
        return writes

    def _note_writes(self, instruction: Instruction, writes: Writes) -> None:
        if instruction.opcode == "store":
            writes.add(self._isolated_root(instruction, 1), stores_descriptor(self._unit, instruction))
        elif instruction.call:
            effects = effects_of(self._unit, instruction)
            if effects.writes_other:
                writes.add(None, not effects.spares_descriptors)
            for position in effects.written_arguments(instruction):
                writes.add(self._isolated_root(instruction, position), True)
        elif instruction.opcode in _WRITES:
            writes.add(None, True)

    def _isolated_root(self, instruction: Instruction, position: int) -> str | None:
        address = instruction.operands[position]
        root = self._roots.get(address) if isinstance(address, str) else None
        return None if root in self.escaped else root


def _is_own_home(unit: Unit, record: Instruction) -> bool:
    """Optimised Fortran says where a variable lives only before each call that is given its address."""
    if not unit.is_fortran or record.debug is None or record.debug.expression != ("DW_OP_deref",):
        return False
    position = unit.info.position(record.dbg)
    return position is not None and position.inlined_at is None


def stores_descriptor(unit: Unit, store: Instruction) -> bool:
    """Whether a store may write a descriptor. Outside Fortran nothing tells them from other data."""
    if not unit.is_fortran:
        return True
    if tag := unit.tag(store):
        return tag.access == "descriptor member"
    stored = unit.layout.resolve(store.types[0])
    return isinstance(stored, (PointerType, StructType)) or bool(store.attachments) or _is_scattered(store)


def _is_scattered(store: Instruction) -> bool:
    """A store that the optimiser split off a descriptor's copy may have lost its tag."""
    address = store.operands[1]
    return isinstance(address, str) and ("sroa" in address or "fca" in address or "repack" in address)

"""Finds the descriptors that an instruction touches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from irlens.debuginfo.flang_names import identifier_of_table
from irlens.debuginfo.types import Array, Record, SourceType
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.descriptor_cells import DescriptorCells
from irlens.engine.interpretation.descriptor_storage import storage_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.described_shapes import once_written
from irlens.engine.places.evidence import Access, evidence_of
from irlens.engine.places.places import Place, is_void
from irlens.engine.places.resolver import Resolver
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.contents import Abstract, Slice
from irlens.engine.values.memory import Memory
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.declared import declared_rank
from irlens.fortran.descriptor import VERSIONS, DescriptorLayout, layout_of
from irlens.fortran.runtime import runtime_call
from irlens.ir.types import PointerType, StructType, Type
from irlens.ir.values import Instruction

RESULT = -1  # in place of an operand's position


@dataclass(slots=True)
class Found:
    """A descriptor in memory, or in an aggregate value."""

    operand: str
    cells: DescriptorCells
    storage: DescriptorLayout | None  # from the IR type of where it lies, so it is certain
    place: Place | None = None  # the variable or component whose own storage it is, or was copied from
    address: Pointer | None = None  # canonical
    offset: Number = 0  # of the operand within it
    is_copy: bool = False  # of `place`
    spelled: Pointer | None = None  # `address`, as it was reached

    @property
    def declared(self) -> SourceType | None:
        """None also where only the IR says that it is a descriptor."""
        type = self.place.type.bare if self.place else None
        return None if type is None or (isinstance(type, Array) and is_void(type.target)) else type

    @property
    def rank(self) -> int | None:
        if self.cells.rank is not None:
            return self.cells.rank
        if self.storage and self.storage.rank is not None:
            return self.storage.rank
        return declared_rank(self.place.type) if self.place else None

    def dynamic_record(self, unit: Unit) -> Record | None:
        rank = self.rank
        if rank is None or self.cells.has_addendum is False or (self.storage and not self.storage.has_addendum):
            return None
        table = self.cells.derived_type(rank)[0]
        if isinstance(table, Pointer) and table.base.kind is Kind.GLOBAL:
            return unit.tables.record(table.base.name or "")
        return None


def find_in_memory(
    resolver: Resolver, point: Point, position: int, memory: Memory, is_known: bool = False, place: Place | None = None
) -> Found | None:
    """The descriptor that a pointer operand points at or into. With `is_known`, a runtime call says that it is one."""
    unit, operands, instruction = resolver.unit, resolver.trace.operands, point.instruction
    value, spelled = operands.result(instruction) if position == RESULT else operands.pair(instruction, position)
    if not isinstance(value, Pointer) or not isinstance(spelled, Pointer) or is_null(value):
        return None
    typed = storage_of(unit, spelled, value)
    is_known = is_known and (unit.is_fortran or unit.has_c_descriptors or not _is_cfi_call(instruction))
    original = resolver.seen_through(spelled, point if memory is point.memory else point.with_memory(memory))
    if place is None and unit.is_fortran:
        start = original + -typed[1] if typed else original
        hint = Access(unit.header.dims_at, "block") if typed or is_known else None
        place = resolver.resolve(start, evidence_of(unit, start, hint), point)
    place = place if place and place.is_descriptor else None
    offset = typed[1] if typed else place.path.rest if place else _offset_by_version(resolver, point, value)
    spelled, value = spelled + -offset, value + -offset
    cells = DescriptorCells.at(unit, operands, resolver.trace.reader.scratch(point), memory, (spelled, value))
    if not (typed or place or is_known or offset or cells.version in VERSIONS):
        return None
    name = instruction.result if position == RESULT else instruction.operands[position]
    if not isinstance(name, str) or offset != 0:
        name = resolver.trace.names.get(spelled, value.base.name or "?")
    is_slot = value.base.is_temporary or value.base.kind is Kind.STACK
    if place and is_slot and not place.path.steps and place.root.has_ir_name:
        place = place if original.base is not spelled.base and not original.base.is_temporary else None
    is_copy = original.base is not spelled.base
    return Found(name, cells, typed[0] if typed else None, place, value, offset, is_copy, spelled)


def _offset_by_version(resolver: Resolver, point: Point, address: Pointer) -> int:
    """Where no type is left, the version that a run of stores writes tells where their descriptor starts."""
    unit, store = resolver.unit, point.instruction
    tag = unit.tag(store) if store.opcode == "store" else None
    if tag is None or tag.access != "descriptor member":
        return 0
    contents, offset = once_written(resolver.trace, point).after.contents(address)
    versions = (at for at, cell in contents.cells.items() if isinstance(cell.value, int) and cell.value in VERSIONS)
    start = max((at - unit.header.version for at in versions if at - unit.header.version <= offset), default=offset)
    rank = DescriptorCells(unit, resolver.trace.reader.scratch(point), Slice(contents, start)).rank
    return offset - start if rank is not None and offset - start < unit.header.addendum_at(rank) else 0


def _is_cfi_call(call: Instruction) -> bool:
    """gfortran's runtime has functions of the same names."""
    return (direct_callee(call) or "").startswith("@CFI_")


def find_in_value(resolver: Resolver, point: Point | None, value: Abstract, type: Type, name: object) -> Found | None:
    layout = layout_of(type, resolver.unit.module)
    if layout is None or not isinstance(value, Slice):
        return None
    cells = DescriptorCells(resolver.unit, resolver.trace.reader.scratch(point), value)
    place = descriptor_at(resolver, value.origin, layout, point) if value.origin else None
    return Found(name if isinstance(name, str) else "constant", cells, layout, place, is_copy=True)


def descriptor_at(resolver: Resolver, address: Pointer, layout: DescriptorLayout, point: Point | None) -> Place | None:
    place = resolver.resolve(address, evidence_of(resolver.unit, address, Access(layout.size, "block")), point)
    return place if place and place.is_descriptor else None


def touched(resolver: Resolver, point: Point, place: Place | None = None) -> Iterator[Found]:
    """As they stand afterwards, or as they are passed to a call that is not modelled."""
    instruction, trace = point.instruction, resolver.trace
    opcode, found = instruction.opcode, None
    if opcode == "insertvalue":
        value = trace.operands.result(instruction)[0]
        found = find_in_value(resolver, point, value, instruction.type, instruction.result)
    elif opcode == "extractvalue":
        value = trace.value(instruction, 0)
        found = find_in_value(resolver, point, value, instruction.types[0], instruction.operands[0])
    elif opcode in ("load", "store", "getelementptr"):
        position = RESULT if opcode == "getelementptr" else len(instruction.operands) - 1
        if place is None or place.is_descriptor or not resolver.unit.is_fortran or place.root.is_inferred:
            found = find_in_memory(resolver, point, position, point.after, place=place)
    elif instruction.call:
        yield from (each for _, each in passed(resolver, point))
    if found:
        yield found


def passed(resolver: Resolver, point: Point) -> Iterator[tuple[int, Found]]:
    """The descriptors among a call's arguments, by position."""
    instruction = point.instruction
    call = runtime_call(direct_callee(instruction), instruction.types)
    memory = point.after if call or effects_of(resolver.unit, instruction).only_first else point.memory
    for position, type in enumerate(instruction.types):
        if isinstance(type, PointerType) and not _is_type_table(instruction.operands[position]):
            found = find_in_memory(resolver, point, position, memory, bool(call and position in call.descriptors))
            if (
                found
                and found.offset == 0
                and (call or not _is_start_of_record(resolver, instruction, position, found))
            ):
                yield position, found


def _is_type_table(operand: object) -> bool:
    """It starts with the descriptor of its bindings, but is passed as a whole."""
    return isinstance(operand, str) and operand.startswith("@_Q") and identifier_of_table(operand) is not None


def _is_start_of_record(resolver: Resolver, call: Instruction, position: int, found: Found) -> bool:
    """A derived type whose first component is a descriptor has the same address. So has the tuple of a host's
    variables that an internal procedure is given."""
    whole = found.address.base.type if found.address else None
    is_tuple = isinstance(whole, StructType) and layout_of(whole, resolver.unit.module) is None
    if not is_tuple and (found.place is None or not found.place.path.steps or found.is_copy):
        return False
    spelled = resolver.trace.spelled(call, position)
    return isinstance(spelled, Pointer) and spelled.trail is None and not effects_of(resolver.unit, call).is_copy

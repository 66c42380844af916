"""Finds the descriptors that an instruction touches, and reads their contents in source terms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from irlens.debuginfo import types as source
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Array, Basic, Character, Record, SourceType
from irlens.engine import arithmetic
from irlens.engine.call_effects import effects_of
from irlens.engine.contents import Abstract, Slice
from irlens.engine.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells, as_number
from irlens.engine.descriptor_fields import declared_layout, declared_rank, element_of
from irlens.engine.evidence import Access, evidence_of
from irlens.engine.facts import Descriptor, Dimension, Quantity
from irlens.engine.memory import Memory
from irlens.engine.naming import Namer
from irlens.engine.places import Place, is_void
from irlens.engine.polynomial import Number, Poly, constant_part, sole_symbol
from irlens.engine.resolver import Resolver
from irlens.engine.sections import section_text
from irlens.engine.symbols import Kind, Pointer
from irlens.engine.trace import Point
from irlens.engine.unit import Unit, direct_callee
from irlens.fortran import type_codes
from irlens.fortran.descriptor import ATTRIBUTES, VERSIONS, DescriptorLayout, is_c_dimension, layout_for, layout_of
from irlens.fortran.runtime import runtime_call
from irlens.ir.types import ArrayType, PointerType, StructType, Type
from irlens.ir.values import Instruction

_DEEPEST = 16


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

    @property
    def declared(self) -> SourceType | None:
        """None also where only the IR says that it is a descriptor."""
        type = self.place.type.bare if self.place else None
        return None if type is None or (isinstance(type, Array) and is_void(type.target)) else type


def layout_inside(unit: Unit, type: Type, offset: int) -> tuple[DescriptorLayout, int] | None:
    """The descriptor that holds a byte of an IR type, and the offset in it."""
    for _ in range(_DEEPEST):
        if layout := layout_of(type, unit.module):
            return layout, offset
        body = unit.layout.resolve(type)
        if isinstance(body, ArrayType) and (size := unit.layout.size(body.element)):
            type, offset = body.element, offset % size
        elif (
            isinstance(body, StructType)
            and (offsets := unit.layout.offsets(body))
            and 0 <= offset < (unit.layout.size(body) or 0)
        ):
            index = max(at for at, start in enumerate(offsets) if start <= offset)
            type, offset = body.fields[index], offset - offsets[index]
        else:
            break
    return None


def storage_of(unit: Unit, spelled: Pointer, value: Pointer) -> tuple[DescriptorLayout, Number] | None:
    cache = unit.cache("descriptors inside")
    candidates: list[tuple[Type, Number]] = []
    if value.base.kind in (Kind.STACK, Kind.GLOBAL) and value.base.type is not None:
        candidates.append((value.base.type, value.offset))
    for type, offset in candidates + _stepped_into(unit, spelled):
        if (key := (type, constant_part(offset))) not in cache:
            cache[key] = layout_inside(unit, *key)
        if (found := cache[key]) and (isinstance(offset, int) or layout_of(type, unit.module)):
            return found[0], found[1] + offset - constant_part(offset)
    return None


def _stepped_into(unit: Unit, spelled: Pointer) -> list[tuple[Type, Number]]:
    """The aggregate that the address was last computed in, and the offset there. C reaches a dimension in steps."""
    step = spelled.trail
    while step and is_c_dimension(step.type.element if isinstance(step.type, ArrayType) else step.type):
        step = step.previous
    if step is None or len(step.indices) < 2:
        return []
    return [(step.type, spelled.offset - step.start - step.indices[0] * (unit.layout.size(step.type) or 0))]


def find_in_memory(
    resolver: Resolver, point: Point, position: int, memory: Memory, is_known: bool = False, place: Place | None = None
) -> Found | None:
    """The descriptor that a pointer operand points at or into; position -1 is the result."""
    unit, trace, instruction = resolver.unit, resolver.trace, point.instruction
    value, spelled = trace.operands.result(instruction) if position < 0 else trace.operands.pair(instruction, position)
    if not isinstance(value, Pointer) or not isinstance(spelled, Pointer) or arithmetic.is_null(value):
        return None
    typed = storage_of(unit, spelled, value)
    original = resolver.seen_through(spelled, point if memory is point.memory else _afterwards(point))
    if place is None and unit.is_fortran:
        start = original + -typed[1] if typed else original
        hint = Access(unit.header.dims_at, "block") if typed or is_known else None
        place = resolver.resolve(start, evidence_of(unit, start, hint), point)
    place = place if place and place.is_descriptor else None
    offset = typed[1] if typed else place.path.rest if place else 0
    cells = DescriptorCells.at(
        unit, trace.operands, trace.reader.scratch(point), memory, (spelled + -offset, value + -offset)
    )
    if not (typed or place or is_known or cells.version in VERSIONS):
        return None
    name = instruction.result if position < 0 else instruction.operands[position]
    operand = (
        name if isinstance(name, str) and offset == 0 else trace.names.get(spelled + -offset, value.base.name or "?")
    )
    is_temporary = (
        place is not None and place.root.name is not None and place.root.name[0] == "%" and value.base.is_temporary
    )
    return Found(
        operand,
        cells,
        typed[0] if typed else None,
        None if is_temporary and not place.path.steps else place,
        value + -offset,
        offset,
        original is not spelled,
    )  # type: ignore[union-attr]


def _afterwards(point: Point) -> Point:
    return Point(
        point.instruction,
        point.block,
        point.index,
        point.after,
        point.after,
        point.bindings,
        point.nulls,
        point.is_live,
    )


def find_in_value(resolver: Resolver, point: Point | None, value: Abstract, type: Type, name: object) -> Found | None:
    layout = layout_of(type, resolver.unit.module)
    if layout is None or not isinstance(value, Slice):
        return None
    place = (
        resolver.resolve(value.origin, evidence_of(resolver.unit, value.origin, Access(layout.size, "block")), point)
        if value.origin
        else None
    )
    cells = DescriptorCells(resolver.unit, resolver.trace.reader.scratch(point), value)
    return Found(
        name if isinstance(name, str) else "constant",
        cells,
        layout,
        place if place and place.is_descriptor else None,
        is_copy=True,
    )


def touched(resolver: Resolver, point: Point, place: Place | None = None) -> Iterator[Found]:
    """As they stand afterwards, or as they are passed to a call that is not modelled."""
    instruction, trace = point.instruction, resolver.trace
    opcode, found = instruction.opcode, []
    if opcode == "insertvalue":
        found = [
            find_in_value(resolver, point, trace.operands.result(instruction)[0], instruction.type, instruction.result)
        ]
    elif opcode == "extractvalue":
        found = [
            find_in_value(resolver, point, trace.value(instruction, 0), instruction.types[0], instruction.operands[0])
        ]
    elif opcode in ("load", "store", "getelementptr"):
        position = -1 if opcode == "getelementptr" else len(instruction.operands) - 1
        if place is None or place.is_descriptor or not resolver.unit.is_fortran or place.root.is_inferred:
            found = [find_in_memory(resolver, point, position, point.after, place=place)]
    elif instruction.call:
        found = [each for _, each in passed(resolver, point)]
    return (each for each in found if each)


def passed(resolver: Resolver, point: Point) -> Iterator[tuple[int, Found]]:
    """The descriptors among a call's arguments, by position."""
    instruction = point.instruction
    call = runtime_call(direct_callee(instruction), instruction.types)
    memory = point.after if call or effects_of(resolver.unit, instruction).only_first else point.memory
    for position, type in enumerate(instruction.types):
        if isinstance(type, PointerType):
            found = find_in_memory(resolver, point, position, memory, bool(call and position in call.descriptors))
            if found and found.offset == 0 and not _is_start_of_record(resolver, instruction, position, found):
                yield position, found


def _is_start_of_record(resolver: Resolver, call: Instruction, position: int, found: Found) -> bool:
    """A derived type whose first component is a descriptor has the same address."""
    if found.place is None or not found.place.path.steps or runtime_call(direct_callee(call), call.types):
        return False
    spelled = resolver.trace.spelled(call, position)
    return isinstance(spelled, Pointer) and spelled.trail is None and not effects_of(resolver.unit, call).is_copy


def rank_of(found: Found) -> int | None:
    if found.cells.rank is not None:
        return found.cells.rank
    if found.storage and found.storage.rank is not None:
        return found.storage.rank
    return declared_rank(found.place.type) if found.place else None


def dynamic_record(unit: Unit, found: Found) -> Record | None:
    rank = rank_of(found)
    if rank is None or found.cells.has_addendum is False or (found.storage and not found.storage.has_addendum):
        return None
    table = found.cells.derived_type(rank)[0]
    is_table = isinstance(table, Pointer) and table.base.kind is Kind.GLOBAL
    return unit.tables.record(table.base.name or "") if is_table and isinstance(table, Pointer) else None


def element_type(namer: Namer, found: Found) -> SourceType | None:
    """The dynamic type if the contents tell it, and otherwise the declared one."""
    unit, code = namer.resolver.unit, found.cells.type_code
    declared = element_of(found.declared) if found.declared else None
    if declared and (
        is_void(declared) or (isinstance(declared.bare, Basic) and declared.bare.is_doubtful and code not in (None, 9))
    ):
        declared = None
    if code in (None, type_codes.STRUCT) and (record := dynamic_record(unit, found)):
        return record
    stated = type_codes.type_of(code, unit.info) if code is not None else None
    type = stated or declared
    if type and isinstance(string := type.bare, Character):
        size = found.cells.elem_len[0]
        if isinstance(size, int):
            return Character("fortran", "", size, string.kind, size // string.kind)
        return declared or type
    return type


def type_text(namer: Namer, found: Found) -> str | None:
    type, code = element_type(namer, found), found.cells.type_code
    if type and isinstance(type.bare, Character) and not isinstance(type.bare.length, int) and type.bare.kind == 1:
        length = _stated(namer, found, found.cells.elem_len[1])
        return spell(type) if length is None else f"character(len={length})"
    described = type_codes.describe(code) if code is not None else None
    if described and (type is None or type.language != "fortran"):
        is_numeric = described.category in ("integer", "real", "complex", "logical") and described.kind
        return f"{described.category}({described.kind})" if is_numeric else described.spelling
    return spell(type) if type else None


def _stated(namer: Namer, found: Found, value: Abstract) -> Quantity | None:
    """None for a value that has no name in the source or the IR."""
    symbol = sole_symbol(value)
    if symbol and symbol.kind in (Kind.LOAD, Kind.OPAQUE, Kind.MERGE) and symbol.id > namer.resolver.trace.last_symbol:
        place = namer.resolver.of_load(symbol) if symbol.address and found.place else None
        text = namer.value_at(place).text if place and place.is_descriptor else "?"
        return None if text == "?" else text
    return namer.quantity(value)


def describe(namer: Namer, found: Found) -> Descriptor:
    unit, cells, declared = namer.resolver.unit, found.cells, found.declared
    rank = rank_of(found)
    fallback = declared_layout(unit, declared) if declared else layout_for(rank, bool(cells.has_addendum), unit.module)
    result = Descriptor(found.operand, found.storage or fallback, declared=declared, rank=rank)
    result.version, result.type_code, result.extra = cells.version, cells.type_code, cells.extra
    result.type = type_text(namer, found)
    result.elem_len = _stated(namer, found, cells.elem_len[1])
    element = element_of(declared).bare if declared else None
    if not isinstance(result.elem_len, int) and isinstance(element, Basic) and not result.layout.has_addendum:
        result.elem_len = element.size
    result.attribute = _attribute(found)
    if record := dynamic_record(unit, found):
        result.dynamic_type = record.name
    result.dims = [_dimension(namer, found, dimension) for dimension in range(rank or 0)]
    result.contiguous = _is_contiguous(cells, rank) if result.attribute != "allocatable" else None
    if found.place:
        result.expr = namer.expression(found.place)
    else:
        result.expr = section_text(namer, cells, rank)
    result.base = _base_text(namer, cells.base)
    return result


def _attribute(found: Found):  # type: ignore[no-untyped-def]
    if found.cells.attribute is not None:
        return ATTRIBUTES.get(found.cells.attribute)
    declared = found.declared
    own = declared.attribute if isinstance(declared, Array | source.Pointer) else None
    return own if own in ("allocatable", "pointer") else None


def _dimension(namer: Namer, found: Found, dimension: int) -> Dimension:
    lower, extent, stride = (as_number(found.cells.dimension(dimension, part)[1]) for part in (LOWER, EXTENT, STRIDE))
    lower = None if lower is None else arithmetic.unguarded_lower(lower)
    result = Dimension(*(_stated(namer, found, value) for value in (lower, extent, stride)), None)
    if lower is not None and extent is not None and result.lower is not None and result.extent is not None:
        is_unread = str(result.lower).startswith("lbound(") and result.extent == f"size{str(result.lower)[6:]}"
        result.upper = (
            f"u{str(result.lower)[1:]}" if is_unread else namer.quantity(lower + arithmetic.unguarded(extent) - 1)
        )
    return result


def _is_contiguous(cells: DescriptorCells, rank: int | None) -> bool | None:
    dense = as_number(cells.elem_len[0])
    for dimension in range(rank or 0):
        extent, stride = (as_number(cells.dimension(dimension, part)[0]) for part in (EXTENT, STRIDE))
        if dense is None or extent is None or stride is None:
            return None
        if stride != dense and extent != 1:
            return False if isinstance(stride - dense, int) and isinstance(extent, int) and extent > 1 else None
        dense = dense * extent
        if isinstance(dense, Poly) and dense.is_too_large:
            return None
    return True if rank else None


def _base_text(namer: Namer, base: tuple[Abstract, Abstract]) -> str | None:
    value, spelled = base
    if arithmetic.is_null(value):
        return "null"
    if not isinstance(value, Pointer) or not isinstance(spelled, Pointer):
        return None
    trace, point = namer.resolver.trace, value.base.point
    if value.offset == 0 and value.base.kind is Kind.CALL and point and (callee := direct_callee(point.instruction)):
        if point.instruction in trace.allocated:
            return f"allocated by {callee[1:]}"
        size = (
            as_number(trace.spelled(point.instruction, 0))
            if callee == "@malloc" and point.instruction.operands
            else None
        )
        if size is not None:
            return f"{value.base.name} = malloc({namer.quantity(arithmetic.without_minimum(size))})"
    return trace.names.get(spelled) or trace.names.get(value)

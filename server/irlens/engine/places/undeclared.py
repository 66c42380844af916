"""Fortran objects with no debug variable: their names from flang's alias tags, and their shapes from their uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.types import SourceType, Subrange
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Trace
from irlens.engine.places import preferences
from irlens.engine.places.ir_types import type_of, undeclared_descriptor
from irlens.engine.places.places import Root, Via
from irlens.engine.places.subscripts import Axis
from irlens.engine.places.used_shapes import allocated_count, used_shape
from irlens.engine.places.written import Written
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.polynomial import Number, constant_part
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.fortran.descriptor import MAX_RANK, layout_of
from irlens.fortran.statements import Shaped, allocated
from irlens.ir.types import NamedType, PointerType, Type, VectorType
from irlens.ir.values import Instruction

_MOST_USES = 64
_NAMING_TAGS = ("dummy arg data/", "allocated data/", "direct data/", "target data/")


def undeclared_roots(unit: Unit, trace: Trace, written: Written, base: Symbol) -> Iterator[Root]:
    origin = Pointer(base)
    starts = {each.base for each in base.choices if isinstance(each, Pointer)} - {NOWHERE}
    if base.kind is Kind.MERGE and len(starts) == 1 and starts.pop().kind is Kind.CALL:
        return  # an array that is allocated on some paths only is what it is there
    name = name_by_tags(unit, trace, base)
    stated = as_allocated(trace, written, base, name)
    name = name or (stated.name if stated else None)
    type = _type_by_use(unit, trace, base)
    if type is None and base.kind is Kind.PARAMETER and (rank := _rank_by_use(unit, trace, base)) is not None:
        type = undeclared_descriptor(unit, rank)
    if base.kind is Kind.STACK and base.type is not None and allocated_count(trace, base, 1) == 1:
        type = type_of(unit, base.type) if name else None
    if type is not None:
        yield Root(Via.OBJECT, origin, type, name or base.name, cost=preferences.BY_ALIAS_TAGS, is_inferred=True)
    elif name:
        yield from array_by_use(
            unit, trace, base, name, written.axes(stated, base.point) if stated and base.point else None
        )


def array_by_use(unit: Unit, trace: Trace, base: Symbol, name: str, stated: list[Axis] | None) -> Iterator[Root]:
    if element := element_by_use(unit, trace, base):
        addresses = (trace.spelled(access, len(access.operands) - 1) for access in _accesses(trace, base))
        offsets = [address.offset for address in addresses if isinstance(address, Pointer)]
        if base.kind is not Kind.CALL and _may_be_record(unit, trace, base, offsets):
            return
        shape = used_shape(trace, base, element.bare.size or 1, offsets, stated)
        type = unit.info.array_of(element, (Subrange(1, None),) * len(shape.axes)) if shape.axes else element
        yield Root(
            Via.OBJECT,
            Pointer(base),
            type,
            name,
            cost=preferences.BY_ALIAS_TAGS,
            is_inferred=True,
            shape=shape if shape.axes else None,
        )


def _may_be_record(unit: Unit, trace: Trace, base: Symbol, offsets: list[Number]) -> bool:
    """Optimised code reaches a component as it does an element with a constant subscript."""
    tags = (unit.tag(access) for access in _accesses(trace, base))
    has_descriptors = any(tag and tag.access == "descriptor member" for tag in tags)
    return has_descriptors or (any(offsets) and all(isinstance(offset, int) for offset in offsets))


def as_allocated(trace: Trace, written: Written, base: Symbol, name: str | None) -> Shaped | None:
    """Its part of the source's `allocate`, which calls `malloc` for each object in turn."""
    call = base.point.instruction if base.kind is Kind.CALL and base.point else None
    objects = allocated(written.statement(call)) if call and direct_callee(call) == "@malloc" else []
    if name or not objects or call is None:
        return next((each for each in objects if each and each.name == name), None)
    calls = written.allocations[call.dbg]
    return objects[calls.index(call)] if len(calls) == len(objects) else None


def _accesses(trace: Trace, base: Symbol) -> list[Instruction]:
    """Those after a merge too, since an allocatable is often null on one path."""
    merged = [symbol for offset, symbol in trace.reader.merges.get(base, ())[:4] if offset == 0]
    return [access for symbol in (base, *merged) for access in trace.accesses.get(symbol, ())[:_MOST_USES]]


def name_by_tags(unit: Unit, trace: Trace, base: Symbol) -> str | None:
    """Of an object, or of the descriptor whose data has the tags."""
    return _tagged_name(unit, trace, base) or _name_of_data(unit, trace, base)


def _tagged_name(unit: Unit, trace: Trace, base: Symbol) -> str | None:
    """None if its accesses disagree. Inlined code has the names of its own dummy arguments, which come second."""
    names: dict[bool, set[str]] = {}
    for access in _accesses(trace, base):
        tag = unit.tag(access)
        if tag and tag.variable and tag.access.startswith(_NAMING_TAGS):
            is_own = tag.access.startswith("dummy") == (base.kind is Kind.PARAMETER)
            position = unit.info.position(access.dbg)
            names.setdefault(is_own and not (position and position.inlined_at), set()).add(tag.variable)
    found = names.get(True, ())
    return source_name(f"@{next(iter(found))}") if len(found) == 1 else None


def _name_of_data(unit: Unit, trace: Trace, descriptor: Symbol) -> str | None:
    kind = "dummy" if descriptor.kind is Kind.PARAMETER else ("allocated", "direct")
    for access in trace.accesses.get(descriptor, ())[:_MOST_USES]:
        data = trace.operands.result(access)[0] if access.result else None
        is_result = access.opcode == "store" and trace.value(access, 1) == Pointer(descriptor)
        if is_result and isinstance(data := trace.value(access, 0), Pointer) and data.base.kind is Kind.CALL:
            return _tagged_name(unit, trace, data.base)
        if isinstance(data, Pointer) and data.base.location == Pointer(descriptor):
            tags = (unit.tag(each) for each in _accesses(trace, data.base))
            names = {tag.variable for tag in tags if tag and tag.variable and tag.access.startswith(kind)}
            return source_name(f"@{names.pop()}") if len(names) == 1 else None
    return None


def _type_by_use(unit: Unit, trace: Trace, base: Symbol) -> SourceType | None:
    """A derived type or a descriptor, if the pointer is used as one."""
    for user in trace.users.get(base.name or "", ())[:_MOST_USES] if base.kind is Kind.PARAMETER else ():
        type: Type | None = None
        if user.opcode == "getelementptr" and len(user.operands) > 2 and user.operands[1] == 0:
            type = user.source_type
        elif user.opcode == "load":
            type = user.type
        elif user.call and len(user.operands) >= 3 and effects_of(unit, user).is_copy:
            ends = (trace.value(user, position) for position in (0, 1))
            other = next((end for end in ends if isinstance(end, Pointer) and end.base is not base), None)
            type = other.base.type if other and other.offset == 0 else None
        if type is not None and (isinstance(type, NamedType) or layout_of(type, unit.module)):
            return type_of(unit, type)
    return None


def _rank_by_use(unit: Unit, trace: Trace, base: Symbol) -> int | None:
    """Optimised code has no descriptor type left. It is one if it reads a base, and then dimensions' fields."""
    offsets = set()
    for access in trace.accesses.get(base, ())[:_MOST_USES]:
        tag, address = unit.tag(access), trace.value(access, len(access.operands) - 1)
        if not tag or tag.access != "descriptor member" or not isinstance(address, Pointer):
            return None
        is_pointer = isinstance(access.type if access.result else access.types[0], PointerType)
        if is_pointer and address.offset != 0:
            return None  # a derived type that holds descriptors, or one with an addendum
        offsets.add(constant_part(address.offset))
    if 0 not in offsets:
        return None
    field = unit.header.field_at(max(offsets))
    return min(field.dim + 1, MAX_RANK) if field and field.dim is not None else 0 if field else None


def element_by_use(unit: Unit, trace: Trace, base: Symbol) -> SourceType | None:
    types: Counter[Type] = Counter()
    for access in _accesses(trace, base):
        address = trace.spelled(access, len(access.operands) - 1)
        step = address.trail if isinstance(address, Pointer) else None
        while step and not isinstance(step.type, NamedType):
            step = step.previous
        type = step.type if step else access.type if access.result else access.types[0]
        types[type.element if isinstance(type, VectorType) else type] += 1 + _MOST_USES * (step is not None)
    return type_of(unit, types.most_common(1)[0][0]) if types else None

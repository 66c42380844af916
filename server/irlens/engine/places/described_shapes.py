"""The shape of the array behind a descriptor, in the symbols that the code computes its offsets with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array, Basic, Character, DescriptorBound, SourceType
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells, as_number
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places.evidence import Evidence
from irlens.engine.places.extent_forms import in_bytes, versioned, where_nonempty
from irlens.engine.places.ir_types import type_of
from irlens.engine.places.paths import Walker
from irlens.engine.places.places import Root, is_void
from irlens.engine.places.subscripts import Axis, Shape
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import Number, sole_symbol, symbols_in
from irlens.engine.values.symbols import Pointer, Symbol
from irlens.fortran import type_codes
from irlens.ir.types import NamedType

if TYPE_CHECKING:
    from irlens.engine.places.resolver import Resolver

_LONGEST_STATEMENT = 200  # instructions that may pass before a descriptor is written in full


def described_shape(
    resolver: Resolver, walker: Walker, root: Root, array: Array, offset: Number, evidence: Evidence
) -> tuple[Array, Shape]:
    """Also gives the array's type again, with an element type from the access if it had none."""
    header, cells = resolver.unit.header, cells_behind(resolver, root)
    if is_void(array.target) or (isinstance(array.target.bare, Basic) and array.target.bare.is_doubtful):
        stated = type_codes.type_of(cells.type_code, resolver.unit.info) if cells and cells.type_code else None
        if element := stated or _element_by_use(resolver, evidence):
            array = resolver.unit.info.array_of(element, array.subranges, array.attribute)
    strides = [header.dim(dimension, STRIDE) for dimension in range(len(array.subranges))]
    used = _fields_in(root, [*versioned(offset), *symbols_in(in_bytes(offset))])
    size: Number | None = used.get(header.elem_len) or array.target.bare.size
    if size is None and cells and isinstance(array.target.bare, Character):
        size = as_number(cells.elem_len[1])
    by_strides = any(at in used for at in strides)

    def field(dimension: int, part: int) -> Number | None:
        known = used.get(header.dim(dimension, part))
        if known is not None or cells is None:
            return known
        value, spelled = cells.dimension(dimension, part)
        return value if isinstance(value, int) else as_number(spelled)

    axes = []
    for dimension, subrange in enumerate(array.subranges):
        if array.attribute in ("allocatable", "pointer") or header.dim(dimension, LOWER) in used:
            lower = field(dimension, LOWER)
        else:
            lower = 1 if isinstance(subrange.lower, DescriptorBound) else walker.value_of(subrange.lower)
        extent = field(dimension, EXTENT)
        lower = None if lower is None else where_nonempty(lower, [extent])
        axes.append(Axis(lower, extent, field(dimension, STRIDE) if by_strides else None))
    return array, Shape(tuple(axes), size)


def _element_by_use(resolver: Resolver, evidence: Evidence) -> SourceType | None:
    info, access = resolver.unit.info, evidence.access
    type = evidence.anchors[-1].type if evidence.anchors else evidence.target
    if isinstance(type, NamedType):
        return type_of(resolver.unit, type)
    if access and access.kind in ("float", "integer"):
        return info.basic("float" if access.kind == "float" else "signed", access.size // access.lanes)
    return info.for_ir_type(type) if type else None


def _fields_in(root: Root, symbols: Iterable[Symbol]) -> dict[int, Number]:
    """Those of the symbols that are fields of the root's descriptor, by their place in it."""
    fields: dict[int, Number] = {}
    if root.holder is None:
        return fields
    start, location = root.holder.address, root.origin.base.location if root.stored_at is None else None
    for symbol in symbols:
        # After a merge, the field is a phi of what was loaded from it or stored in it.
        load = next(filter(None, map(sole_symbol, symbol.operands)), symbol) if symbol.choices else symbol
        for own, theirs in ((load.address, start), (load.location, location)):
            if own and theirs and own.base is theirs.base and isinstance(distance := own.offset - theirs.offset, int):
                fields[distance] = symbol.number
    return fields


def cells_behind(resolver: Resolver, root: Root) -> DescriptorCells | None:
    """The descriptor as it stood when its base was loaded, or once it was written."""
    base, trace = root.origin.base, resolver.trace
    if root.stored_at and root.holder:
        store = root.stored_at
        location = _stored_location(trace, store, root.holder.address)
        point = once_written(trace, store)
        address = (root.holder.address, location)
        return DescriptorCells.at(resolver.unit, trace.operands, trace.reader.scratch(point), point.after, address)
    if base.address and base.location and base.point:
        reader, address = trace.reader.scratch(base.point), (base.address, base.location)
        return DescriptorCells.at(resolver.unit, trace.operands, reader, base.point.memory, address)
    return None


def _stored_location(trace: Trace, store: Point, spelled: Pointer) -> Pointer:
    position = 1 if store.instruction.opcode == "store" else 0
    value, written = trace.value(store.instruction, position), trace.spelled(store.instruction, position)
    if isinstance(value, Pointer) and isinstance(written, Pointer):
        return value + (spelled.offset - written.offset)
    return spelled


def once_written(trace: Trace, first: Point) -> Point:
    """Optimised code writes a descriptor in scattered stores. This is the last before anything could read it."""
    last = first
    if first.instruction.opcode != "store":
        return first
    for point in trace.sequence[first.index + 1 : first.index + _LONGEST_STATEMENT]:
        is_call = point.instruction.call and not (direct_callee(point.instruction) or "").startswith(
            ("@llvm.", "@malloc")
        )
        runs_on = last.block.successors == [point.block] and point.block.predecessors == [last.block]
        if (point.block is not last.block and not runs_on) or is_call:
            break
        last = point
    return last

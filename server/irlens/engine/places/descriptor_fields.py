"""Which field of its descriptor a place is, and how Fortran asks for it."""

from typing import Literal, NamedTuple

from irlens.debuginfo import types as source
from irlens.debuginfo.types import Array, Character, SourceType
from irlens.engine.places.places import Place, is_void
from irlens.engine.unit import Unit
from irlens.fortran.declared import declared_rank
from irlens.fortran.descriptor import DescriptorLayout, Field, layout_for

_LABELS = {
    "base_addr": "base address",
    "elem_len": "element length",
    "type": "type code",
    "lower": "lower bound",
    "derived_type": "dynamic type",
    "len_parameters": "length parameters",
}


def element_of(type: SourceType) -> SourceType:
    """Of a type whose storage is a descriptor."""
    bare = type.bare
    return bare.target if isinstance(bare, source.Derived) else type


def declared_layout(unit: Unit, type: SourceType) -> DescriptorLayout:
    element = element_of(type).bare
    has_addendum = isinstance(element, source.Record) or (is_void(element) and isinstance(type.bare, source.Pointer))
    return layout_for(declared_rank(type), has_addendum, unit.module)


def declared_attribute(unit: Unit, place: Place) -> Literal["allocatable", "pointer"] | None:
    """Of a scalar, only a component's is known, from the type-info tables."""
    type, member = place.type.bare, place.path.member
    attribute = type.attribute if isinstance(type, (Array, source.Pointer)) else None
    if attribute is None and member and place.path.enclosing:
        components = unit.tables.components(place.path.enclosing[-1].record)
        listed = next((each.type.bare for each in components if each.bit_offset == member.bit_offset), None)
        attribute = listed.attribute if isinstance(listed, source.Pointer) else None
    return attribute if attribute == "allocatable" or attribute == "pointer" else None


def field_of(unit: Unit, place: Place) -> Field | None:
    offset = place.path.rest
    if not isinstance(offset, int):
        return None
    return layout_for(declared_rank(place.type), True, unit.module).field_at(offset)


def label(field: Field) -> str:
    name = _LABELS.get(field.name, field.name)
    return name if field.dim is None else f"{name} of dim {field.dim + 1}"


def labels(layout: DescriptorLayout, offset: int, size: int) -> str:
    """Of all the fields that a merged access covers: `rank, type code, attribute and extra`."""
    fields = dict.fromkeys(filter(None, map(layout.field_at, range(offset, offset + max(size, 1)))))
    *others, last = [label(field) for field in fields] or [""]
    return f"{', '.join(others)} and {last}" if others else last


class Inquiry(NamedTuple):
    function: str
    dimension: int | None = None  # from 1


def inquiry(unit: Unit, place: Place) -> Inquiry | None:
    field, type = field_of(unit, place), place.type.bare
    if field is None or field.offset != place.path.rest:
        return None
    keeps_bounds = isinstance(type, Array) and (type.attribute in ("allocatable", "pointer") or is_void(type.target))
    if field.dim is not None and (field.name == "extent" or (field.name == "lower" and keeps_bounds)):
        return Inquiry("size" if field.name == "extent" else "lbound", field.dim + 1)
    if field.name == "elem_len":
        element = element_of(type).bare
        if isinstance(element, Character) and element.kind == 1:
            return Inquiry("len")
        return None if isinstance(type, Array) else Inquiry("sizeof")
    return Inquiry("rank") if field.name == "rank" else None

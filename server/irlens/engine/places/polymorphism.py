"""flang's debug info has `class(t)` as `type(t)`. Only of a polymorphic object does the code read the dynamic type."""

from __future__ import annotations

from irlens.debuginfo import types as source
from irlens.debuginfo.types import Alias, Array, Record, SourceType
from irlens.engine.interpretation.trace import Trace
from irlens.engine.places.descriptor_fields import element_of
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place, Via
from irlens.engine.unit import Unit
from irlens.fortran.declared import declared_rank


def type_at(unit: Unit, trace: Trace, place: Place) -> SourceType:
    """The place's own type, as `class(t)` if it is or is described by a descriptor that is seen to be polymorphic."""
    type = place.type
    if not unit.is_fortran or not isinstance(element_of(type).bare, Record):
        return type
    is_described = place.root.via is Via.DESCRIPTOR and all(isinstance(step, Subscripts) for step in place.path.steps)
    holder = place if place.is_descriptor else place.root.holder if is_described else None
    rank = declared_rank(holder.type) if holder else None
    if holder is None or rank is None:
        return type
    is_read = holder.address + (unit.header.addendum_at(rank) - holder.path.rest) in trace.loaded_pointers
    return as_class(unit, type) if is_read else type


def as_class(unit: Unit, type: SourceType) -> SourceType:
    bare, cache = type.bare, unit.cache("polymorphic types")
    if isinstance(bare, Array):
        return unit.info.array_of(as_class(unit, bare.target), bare.subranges, bare.attribute)
    if bare not in cache:
        if isinstance(bare, source.Pointer):
            target = as_class(unit, bare.target)
            cache[bare] = source.Pointer("fortran", "", bare.size, lambda: target, bare.sigil, bare.attribute)
        else:
            cache[bare] = Alias("fortran", "", bare.size, lambda: bare, "class")
    found: SourceType = cache[bare]
    return found

"""An offset past a record's end is in the next element of an array, or in a larger record that starts with it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo import types as source
from irlens.debuginfo.types import Record
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import preferences
from irlens.engine.places.evidence import Evidence
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place, Root, Via

if TYPE_CHECKING:
    from irlens.engine.places.resolver import Resolver

_MOST_EXTENSIONS = 32


def reconsidered(resolver: Resolver, place: Place, evidence: Evidence, point: Point | None) -> Place | None:
    """`p[1].x` stands unless `p` looks like a pointer to a base, as in C's way of inheriting."""
    root, first = place.root, place.path.steps[0] if place.path.steps else None
    record = root.type.bare
    if place.path.cost < preferences.PAST_THE_POINTEE or root.via is not Via.POINTER or not isinstance(record, Record):
        return place
    index = first.steps[-1] if isinstance(first, Subscripts) else None
    is_stated = evidence.anchors or (evidence.access and evidence.access.struct)
    if index and not is_stated and _is_unoptimised(resolver):  # where a subscript would have the element's type
        return None
    if not isinstance(index, int) or is_stated or index == 0:
        return place
    as_element = None if root.is_receiver or _is_linked(record) else place
    if not _pointees(record):
        return None if root.is_receiver else place
    if index < 0:
        return as_element
    offset = place.address.offset - root.origin.offset
    larger = [each for each in _extensions(resolver, record) if isinstance(offset, int) and offset < (each.size or 0)]
    if not larger:
        return as_element
    cast = Root(Via.POINTER, root.origin, larger[0], cost=preferences.BY_A_CAST, is_inferred=True)
    found = resolver.best([cast], place.address, evidence, point) if len(larger) == 1 else None
    return found if found and found.misfit < preferences.BY_A_CAST + preferences.GOOD and not found.ties else None


def _is_unoptimised(resolver: Resolver) -> bool:
    return "optnone" in resolver.unit.module.attributes(resolver.trace.function.attributes)


def _extensions(resolver: Resolver, record: Record) -> list[Record]:
    found = [record]
    for each in found:
        if len(found) < _MOST_EXTENSIONS:
            found += (outer for outer in resolver.unit.info.records_starting_with(each) if outer not in found)
    return found[1:]


def _pointees(record: Record) -> list[source.SourceType]:
    """A record of plain numbers is the first member of many others, and still mostly lies in arrays."""
    return [type.target.bare for member in record.members if isinstance(type := member.type.bare, source.Pointer)]


def _is_linked(record: Record) -> bool:
    """A node of a list or tree, or an object with virtual functions, whose larger type this module may not describe."""
    return record in _pointees(record) or any(member.is_artificial for member in record.members)

"""The place that a load, a store or a `getelementptr` is about, and all that a wide access covers."""

from __future__ import annotations

from dataclasses import replace

from irlens.debuginfo.types import Character, Record
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import fit, preferences, uses
from irlens.engine.places.evidence import Access, Evidence, evidence_of
from irlens.engine.places.paths import Subscripts, Substring
from irlens.engine.places.places import Place, Via
from irlens.engine.places.resolver import Resolver
from irlens.engine.values.symbols import Pointer
from irlens.ir.values import Instruction

_MOST_COVERED = 16
_LONGEST_PADDING = 4096


def place_of_access(resolver: Resolver, point: Point) -> tuple[Place | None, Access | None]:
    """Of a load or store."""
    if (found := resolver.accessed.get(point)) is None:
        found = resolver.accessed[point] = _place_of_access(resolver, point)
    return found


def _place_of_access(resolver: Resolver, point: Point) -> tuple[Place | None, Access | None]:
    instruction = point.instruction
    address = resolver.trace.spelled(instruction, len(instruction.operands) - 1)
    access = uses.access_by(resolver, instruction)
    if not isinstance(address, Pointer):
        return None, access
    place = resolver.of_access(address, access, point)
    value = resolver.trace.value(instruction, -1) if place is None or place.is_inferred else address
    if value != address and isinstance(value, Pointer) and (place is None or not address.base.is_pointer):
        found = resolver.of_access(value, access, point)  # it went through an integer or a `void *`
        is_elsewhere = found and found.root.seen_at and not resolver.is_on_a_path(found.root.seen_at, point)
        return place if is_elsewhere else found or place, access
    if place and access and is_bit_field(place):
        access = uses.with_bits(resolver, instruction, access)
        place = resolver.of_access(address, access, point)
    return place, access


def place_of_address(resolver: Resolver, point: Point) -> tuple[Place | None, Access | None]:
    """Of a `getelementptr`. Where several objects start there, its uses decide."""
    if (found := resolver.accessed.get(point)) is None:
        found = resolver.accessed[point] = _place_of_address(resolver, point)
    return found


def _place_of_address(resolver: Resolver, point: Point) -> tuple[Place | None, Access | None]:
    name = point.instruction.result or ""
    address = resolver.trace.operands.result(point.instruction)[1]
    if not isinstance(address, Pointer):
        return None, None
    address = resolver.seen_through(address, point)
    evidence = evidence_of(resolver.unit, address)
    if evidence.anchors and evidence.anchors[0].is_certain and evidence.target is not None:
        place = resolver.resolve(address, evidence, point, is_result=True)
        if place and not place.ties and not is_bit_field(place) and not _is_anonymous(place):
            return place, None
    # Rust orders members as it likes, so the one that comes first says nothing of a pointer to their struct.
    if resolver.unit.info.language == "rust" and isinstance(record := uses.used_as(resolver, name), Record):
        place = resolver.resolve(address, evidence._replace(anchors=(), used_as=record), point, is_result=True)
        if place and not place.ties and place.path.rest == 0 and fit.same_type(place.type, record):
            return place, None
    accesses = list(uses.accesses_through(resolver, name))
    user, access = min(accesses, key=_narrowest) if accesses[1:] else accesses[0] if accesses else (None, None)
    evidence = Evidence(*evidence[:3], access, None if access else uses.used_as(resolver, name))
    place = resolver.resolve(address, evidence, point, is_result=True)
    if place and accesses[1:] and _is_in_union(place) and len({(each.size, each.kind) for _, each in accesses}) > 1:
        whole = resolver.resolve(address, evidence._replace(access=None), point, is_result=True)
        return whole or place, None  # its uses take different arms
    if place and user and access and not user.call and is_bit_field(place):
        access = uses.with_bits(resolver, user, access)
        place = resolver.resolve(address, evidence._replace(access=access), point, is_result=True)
    if place is None and access:
        place = resolver.resolve(address, evidence._replace(access=None), point, is_result=True)
        is_sure = (
            place and place.path.cost < preferences.PAST_THE_POINTEE and not place.is_inferred and not access.struct
        )
        return place if is_sure else None, None
    if place and _is_cast_of(place, address) and (outer := _as_part(resolver, address, point)):
        return outer, None
    return place, access


def _narrowest(use: tuple[Instruction, Access]) -> tuple[int, bool]:
    return use[1].size, not use[1].struct


def _is_cast_of(place: Place, address: Pointer) -> bool:
    root = place.root
    return root.via is Via.POINTER and root.origin == address and not root.name and not root.holder


def _as_part(resolver: Resolver, address: Pointer, point: Point) -> Place | None:
    """The member that lies at an address which is used as something else, such as a buffer for a value."""
    known = resolver.roots.near(address.base, point) + resolver.inferred.elsewhere(address, point, is_typed=True)
    place = resolver.best((root for root in known if root.origin != address), address, Evidence(), point)
    is_clear = (
        place and place.misfit < preferences.GOOD and place.path.member and not place.ties and not place.alternatives
    )
    return place if is_clear else None


def is_bit_field(place: Place) -> bool:
    return place.path.member is not None and place.path.member.is_bit_field


def _is_in_union(place: Place) -> bool:
    return any(distance == 0 and record.keyword == "union" for distance, record, _ in place.path.enclosing)


def _is_anonymous(place: Place) -> bool:
    return place.path.member is not None and not place.path.member.name


def bit_field_with(resolver: Resolver, point: Point, bits: tuple[int, int]) -> tuple[Place, tuple[int, int]] | None:
    """The one that has all of these bits of the word that is loaded or stored, and its own. Each is the lowest bit and
    how many."""
    address, access = resolver.trace.spelled(point.instruction, -1), uses.access_by(resolver, point.instruction)
    if access is None or not isinstance(address, Pointer):
        return None
    width, is_reversed = 8 * access.size, resolver.unit.layout.big_endian
    picked = access._replace(bits=(width - sum(bits) if is_reversed else bits[0], bits[1]))
    place = resolver.of_access(address, picked, point)
    if place is None or place.ties or not is_bit_field(place):
        return None
    distance, _, member = place.path.enclosing[-1]
    if not isinstance(distance, int):
        return None
    first, count = member.bit_offset - 8 * distance, member.bits or 0
    first = width - first - count if is_reversed else first
    return (place, (first, count)) if 0 <= first <= bits[0] and sum(bits) <= first + count <= width else None


def with_lanes(place: Place, access: Access | None) -> tuple[Place, int]:
    """How many elements or characters an access spans from its place on; 0 for the rest of a string."""
    if access and access.kind == "integer" and _is_start_of_string(place, access):
        place = place.with_path(replace(place.path, steps=(*place.path.steps, Substring(0))))
    type = place.type.bare
    if place.path.steps and isinstance(place.path.steps[-1], Substring):
        return place, access.size // type.kind if access and isinstance(type, Character) else 0
    is_range = access and fit.is_element(place.path) and type.size and access.size % type.size == 0
    return place, access.size // type.size if access and type.size and is_range else 1


def _is_start_of_string(place: Place, access: Access) -> bool:
    string, steps = place.type.bare, place.path.steps
    is_shorter = isinstance(string, Character) and (string.size is None or access.size < string.size)
    return is_shorter and not place.is_descriptor and not (steps and isinstance(steps[-1], Substring))


def covered(resolver: Resolver, place: Place, access: Access, point: Point | None) -> list[Place]:
    """Every object under an access that is wider than the first of them, unless they are one range."""
    size = place.type.bare.size
    if not size or size >= access.size or is_bit_field(place) or isinstance(place.type.bare, Character):
        return []
    last = place.path.steps[-1] if place.path.steps else None
    if isinstance(last, Subscripts) and access.size % size == 0 and _stays_in_row(last, access.size // size):
        return []
    objects, distance = [place], size
    while distance < min(access.size, size + _LONGEST_PADDING) and len(objects) < _MOST_COVERED:
        left = access.size - distance
        lane = Access(left, "block") if access.lanes == 1 else Access(access.size // access.lanes, access.kind)
        part = resolver.best([place.root], place.address + distance, Evidence(access=lane), point)
        if part is None or part.misfit >= preferences.WRONG + place.root.cost or part.path.rest != 0:
            distance += 1  # padding
        else:
            objects.append(part)
            distance += part.type.bare.size or left
    return objects if len(objects) > 1 else []


def _stays_in_row(step: Subscripts, count: int) -> bool:
    first, extent = step.steps[0], step.shape.axes[0].extent
    return not (isinstance(first, int) and isinstance(extent, int) and extent and first + count > extent)

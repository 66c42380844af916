"""What a C or C++ allocation is for, what type its elements have, and how many there are."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.types import Array, Basic, Member, Record, SourceType
from irlens.engine import fit
from irlens.engine.allocation_sites import Site
from irlens.engine.arithmetic import unguarded
from irlens.engine.destinations import Destination
from irlens.engine.evidence import Evidence, evidence_of
from irlens.engine.facts import Allocation, Fact
from irlens.engine.naming import Namer
from irlens.engine.paths import Path
from irlens.engine.places import Place, is_void
from irlens.engine.polynomial import Number, Poly, constant_part, divide_exactly, sole_symbol
from irlens.engine.resolver import Resolver, pointee_of
from irlens.engine.symbols import Kind, Pointer, Symbol
from irlens.engine.trace import Point
from irlens.ir.types import NamedType

_COOKIES = (4, 8, 16)  # `new T[n]` keeps n before the elements
_MOST_USERS = 32


@dataclass(slots=True)
class Guess:
    type: SourceType
    evidence: str
    cookie: int = 0
    is_certain: bool = False


@dataclass(slots=True)
class HeapObject:
    bytes: Number | None
    destination: Destination | None
    guess: Guess | None
    count: Number | None


def heap_object(resolver: Resolver, point: Point, site: Site) -> HeapObject:
    size = None if site.bytes is None else _requested(site.bytes)
    destinations = _destinations(resolver, point, site)
    is_array_new = "[]" in site.allocator
    guesses = list(_guesses(resolver, point, site, destinations, is_array_new))
    guess = min(guesses, key=lambda each: _doubt(each, size), default=None)
    named = [
        each
        for each in destinations
        if (each.place or each.variable) and each.offset in (0, guess.cookie if guess else 0)
    ]
    named = [each for each in named if not each.place or not each.place.address.base.is_temporary]
    typed = (each for each in named if pointee_of(each.type))
    return HeapObject(size, next(typed, next(iter(named), None)), guess, _count(guess, size) if guess else None)


def _requested(size: Number) -> Number:
    """Without the test for overflow, which makes `new T[n]` ask for -1 bytes."""
    guard = sole_symbol(size)
    return unguarded(size) if guard and guard.operator == "?" else size


def _destinations(resolver: Resolver, point: Point, site: Site) -> list[Destination]:
    if site.result is None:
        result = resolver.trace.operands.result(point.instruction)[0]
        return resolver.destinations.of(result.base) if isinstance(result, Pointer) else []
    slot = resolver.trace.spelled(point.instruction, site.result)
    place = resolver.of_access(slot, resolver.pointer_access(), point) if isinstance(slot, Pointer) else None
    if place is None or place.ties:
        return []
    found = [Destination(place.type, 0, point.index, place, point)]
    for later in resolver.trace.sequence[point.index + 1 : point.index + 64]:
        loaded = resolver.trace.operands.result(later.instruction)[0] if later.instruction.opcode == "load" else None
        if isinstance(loaded, Pointer) and loaded.base.location == resolver.trace.value(point.instruction, site.result):
            return found + resolver.destinations.of(loaded.base)
    return found


def _guesses(
    resolver: Resolver, point: Point, site: Site, destinations: list[Destination], is_array_new: bool
) -> Iterator[Guess]:
    unit, call = resolver.unit, point.instruction
    offsets = [each.offset for each in destinations if isinstance(each.offset, int)]
    cookie = min(offsets) if is_array_new and offsets and min(offsets) in _COOKIES else 0
    stated = unit.info.type(call.attachments.get("heapallocsite")) if call.attachments else None
    if stated and not is_void(stated) and stated.name != "?":
        yield Guess(stated, "the call's heapallocsite", cookie, is_certain=True)
    result = resolver.trace.operands.result(call)[0]
    if isinstance(result, Pointer):
        yield from _constructed(resolver, result.base, cookie)
    signature = resolver.callees.signature(point) if site.is_wrapper and site.result is None else None
    if signature and signature.types and (pointee := pointee_of(signature.types[0])):
        yield Guess(pointee, f"what {site.allocator} returns", is_certain=True)
    for destination in destinations:
        if destination.offset == cookie and (pointee := pointee_of(destination.type)):
            yield Guess(pointee, _how(destination), cookie)
    if isinstance(result, Pointer):
        yield from _accessed(resolver, result.base, cookie)


def _how(destination: Destination) -> str:
    if destination.variable:
        return f"held by {destination.variable.name}"
    if destination.place:
        return "where it is stored"
    return "where it is passed" if destination.point and destination.point.instruction.call else "the result type"


def _constructed(resolver: Resolver, base: Symbol, cookie: int) -> Iterator[Guess]:
    """By the constructor that is called on it, or the last vtable that is put in it."""
    unit, trace = resolver.unit, resolver.trace
    for flow in trace.flows.get(base, ())[:_MOST_USERS]:
        callee = unit.callee(flow.point.instruction) if flow.position == 0 and flow.pointer.offset == cookie else None
        if callee is None or not callee.name.startswith(("@_Z", '@"?')):
            continue
        subprogram = unit.info.subprogram(callee)
        owner = subprogram.owner if subprogram and subprogram.is_constructor else None
        scope, _, name = source_name(callee.name).rpartition("::")
        if owner is None and name and scope.partition("<")[0].rpartition("::")[2] == name.partition("<")[0]:
            owner = unit.info.record_named(scope) or _only_named(resolver, scope)
        if owner is not None:
            yield Guess(owner, "its constructor", cookie)
    start = base.point.index if base.point else 0
    for point in trace.sequence[start : start + 200]:
        if point.instruction.opcode == "store" and trace.value(point.instruction, 1) == Pointer(base, cookie):
            table = trace.value(point.instruction, 0)
            name = table.base.name or "" if isinstance(table, Pointer) and table.base.kind is Kind.GLOBAL else ""
            if name.startswith("@_ZTV") and (record := unit.info.record_named("_ZTS" + name[5:])):
                yield Guess(record, "its vtable", cookie)


def _only_named(resolver: Resolver, name: str) -> Record:
    cache = resolver.unit.cache("named classes")
    record: Record = cache.setdefault(name, Record("c++", name, None, "class", tuple, is_declaration=True))
    return record


def _accessed(resolver: Resolver, base: Symbol, cookie: int) -> Iterator[Guess]:
    """By the types and alias tags of the accesses to it, which is all that is left without debug info."""
    trace, unit = resolver.trace, resolver.unit
    for user in trace.accesses.get(base, ())[:_MOST_USERS]:
        address = trace.spelled(user, len(user.operands) - 1)
        value = trace.value(user, len(user.operands) - 1)
        if not isinstance(address, Pointer) or not isinstance(value, Pointer):
            continue
        type = user.type if user.opcode == "load" else user.types[0]
        evidence = evidence_of(unit, address, resolver.access(user, type))
        for root in resolver.roots.casts(address, evidence):
            start = value.offset - (address.offset - root.origin.offset)
            if constant_part(start) == cookie:
                yield Guess(root.type, "how it is accessed", cookie)
        size = unit.layout.size(type)
        is_indexed = isinstance(value.offset, Poly) and size in value.offset.terms.values() and not evidence.anchors
        if is_indexed and not isinstance(type, NamedType) and (element := unit.info.for_ir_type(type)):
            if isinstance(element, Basic) and element.encoding == "float":
                yield Guess(element, "how it is accessed", cookie)


def _count(guess: Guess, size: Number | None) -> Number | None:
    element = guess.type.bare.size
    if size is None or not element:
        return None
    if has_flexible_member(guess.type) and size != element:
        return 1
    return divide_exactly(size - guess.cookie, element)


def has_flexible_member(type: SourceType) -> bool:
    record = type.bare
    last = record.members[-1].type.bare if isinstance(record, Record) and record.members else None
    return isinstance(last, Array) and bool(last.subranges) and last.subranges[0].count in (None, 0)


def _doubt(guess: Guess, size: Number | None) -> float:
    """The first guess wins among equals."""
    if guess.is_certain:
        return 0
    type, count = guess.type.bare, _count(guess, size)
    is_bytes = isinstance(type, Basic) and type.size == 1
    if guess.evidence in ("its constructor", "its vtable"):
        return 0.5 if count == 1 or type.size is None else 1.5 if count is not None else 3
    if count is None:
        return 4 if isinstance(type, Record) else 5
    if isinstance(type, Record) and isinstance(count, int):
        return 1 if count == 1 else 2.2
    if guess.evidence == "how it is accessed":
        return 2.8
    factors = count.terms.values() if isinstance(count, Poly) else ()
    is_tight = not factors or 1 in factors
    return (2 if is_tight else 2.1) + (0.4 if is_bytes else 0)


def describe_heap(fact: Fact, namer: Namer, site: Site, found: HeapObject) -> None:
    fact.role = "allocation"
    allocation = fact.allocation = Allocation("heap", site.allocator, bytes=_quantity(namer, found.bytes))
    if destination := found.destination:
        fact.expr, fact.type = destination_text(namer, destination), destination.type
        variable = destination.variable or (destination.place.variable if destination.place else None)
        fact.declaration = variable.declaration if variable else None
    if found.guess is None:
        fact.basis = "declared" if destination else None
        if namer.resolver.unit.info.present:
            fact.unknown = "its element type: the result never reaches a typed pointer in this function"
        return
    allocation.element, allocation.count = found.guess.type, _quantity(namer, found.count)
    fact.basis = "declared" if found.guess.is_certain else "inferred"
    fact.evidence = f"element type from {found.guess.evidence}"
    element, count = found.guess.type.bare, found.count
    if (
        isinstance(element, Array)
        and count is not None
        and all(isinstance(each.count, int) for each in element.subranges)
    ):
        extents = [each.count for each in element.subranges if isinstance(each.count, int)]
        allocation.shape = [(0, _quantity(namer, extent - 1) or 0) for extent in (count, *extents)]
        for extent in extents:
            count = count * extent
        allocation.element, allocation.count = element.target, _quantity(namer, count)
    elif count is not None and count != 1:
        allocation.shape = [(0, _quantity(namer, count - 1) or 0)]


def _quantity(namer: Namer, value: Number | None) -> int | str | None:
    return value if isinstance(value, int | None) else namer.number(value).text


def destination_text(namer: Namer, destination: Destination) -> str | None:
    """With the names that hold where it is stored."""
    if destination.place is None:
        return destination.variable.name if destination.variable else None
    return namer.at(destination.point or namer.point).expression(destination.place)


def describe_for_user(fact: Fact, namer: Namer, point: Point) -> None:
    """In code inlined from a system header: the user's own object that takes the memory, such as a vector."""
    resolver = namer.resolver
    result = resolver.trace.operands.result(point.instruction)[0]
    for destination in resolver.destinations.of(result.base) if isinstance(result, Pointer) else ():
        if destination.binding and resolver.scopes.is_users(destination.binding) and destination.variable:
            fact.user_expr = destination.variable.name
            return
        if destination.place and destination.point:
            there, address = namer.at(destination.point), destination.place.address
            place = resolver.best(
                there.near(address.base), address, Evidence(access=resolver.pointer_access()), there.point
            )
            if place and place.misfit < fit.WRONG and "%" not in (text := there.expression(_users_part(place))):
                fact.user_expr = text
                return


def _users_part(place: Place) -> Place:
    """The path as far as the first member that belongs to the library."""
    steps = place.path.steps
    hidden = (at for at, step in enumerate(steps) if isinstance(step, Member) and step.name.startswith(("_M_", "__")))
    return place.with_path(Path(steps[: next(hidden, len(steps))], place.type, 0))

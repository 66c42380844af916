"""What a C or C++ allocation is for, what type its elements have, and how many there are."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod

from irlens.debuginfo.types import Alias, Array, Basic, Record, SourceType
from irlens.engine.expressions.tree import Sum, library_object
from irlens.engine.facts.allocations.allocation_sites import Site
from irlens.engine.facts.allocations.element_types import Guess, count_of, element_type, merged_classes
from irlens.engine.facts.model import Allocation, Fact, Quantity
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import fit, preferences
from irlens.engine.places.destinations import Destination
from irlens.engine.places.evidence import Evidence
from irlens.engine.places.resolver import Resolver, pointee_of
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, sole_symbol
from irlens.engine.values.symbols import Pointer

_DEEPEST = 8
_NEAR = 64  # instructions within which a pointer that was stored through an argument is read back


@dataclass(slots=True)
class HeapObject:
    bytes: Number | None
    destination: Destination | None
    guess: Guess | None
    count: Number | None
    classes: list[str]  # if it is one of several


def heap_object(resolver: Resolver, point: Point, site: Site) -> HeapObject:
    size = None if site.bytes is None else _requested(site.bytes)
    destinations = _destinations(resolver, point, site)
    guess = element_type(resolver, point, site, destinations, size)
    start, distances = guess.cookie if guess else 0, resolver.scopes.distances(point)

    def unlikeliness(each: Destination) -> tuple[bool, bool]:
        """An inlined constructor's `this` is not what the memory is for."""
        is_inner = each.binding is not None and resolver.scopes.distance_of(each.binding, distances) is None
        return pointee_of(each.type) is None, is_inner

    named = (each for each in destinations if each.offset in (0, start) and _has_name(each))
    destination = min(named, key=unlikeliness, default=None)
    count = count_of(guess, size) if guess else None
    is_header = (
        guess is not None
        and count != 1
        and (_is_header(guess.type, destinations) or _has_tail(resolver, point, guess, size))
    )
    is_new = (direct_callee(point.instruction) or "").startswith("@_Znw")
    classes = merged_classes(resolver, point, guess, size) if guess and is_new else []
    return HeapObject(size, destination, None if classes else guess, None if is_header or classes else count, classes)


def _has_tail(resolver: Resolver, point: Point, guess: Guess, size: Number | None) -> bool:
    """`sizeof *h + k*8` is `k+1` of them only by chance, if the function fills in `*h` and touches no other."""
    trace, call, own = resolver.trace, point.instruction, guess.type.bare.size
    if not isinstance(guess.type.bare, Record) or not isinstance(size, Poly) or size.constant != own or own is None:
        return False
    result = trace.operands.result(call)[0]
    is_sum = any((made := trace.body.definitions.get(str(each))) and made.opcode == "add" for each in call.operands)
    if not is_sum or not isinstance(result, Pointer) or len(call.operands) != 1:
        return False
    addresses = [trace.value(each, len(each.operands) - 1) for each in trace.accesses.get(result.base, ())]
    offsets = [each.offset for each in addresses if isinstance(each, Pointer)]
    return bool(offsets) and all(isinstance(offset, int) and offset < own for offset in offsets)


def _is_header(type: SourceType, destinations: list[Destination]) -> bool:
    """What follows the first element is used as other data, as in `(char *)(header + 1)`."""
    starts = [type.bare]
    while isinstance(inner := starts[-1], (Record, Array)) and len(starts) < _DEEPEST:
        parts = [inner.target] if isinstance(inner, Array) else [each.type for each in inner.members if each.bits]
        starts.append(parts[0].bare if parts else inner)
    after = (pointee_of(each.type) for each in destinations if each.offset == type.bare.size)
    return isinstance(starts[0], Record) and any(
        used and isinstance(used.bare, Basic) and not any(fit.same_type(used, each) for each in starts)
        for used in after
    )


def _has_name(destination: Destination) -> bool:
    if destination.place:
        return not destination.place.address.base.is_temporary
    return destination.variable is not None and destination.variable.name != "this"


def _requested(size: Number) -> Number:
    """Without the test for overflow, which makes `new T[n]` ask for -1 bytes."""
    guard = sole_symbol(size)
    return unguarded(size) if guard and guard.operator == "?" else size


def _destinations(resolver: Resolver, point: Point, site: Site) -> list[Destination]:
    trace = resolver.trace
    if site.result is None:
        result = trace.operands.result(point.instruction)[0]
        is_object = isinstance(result, Pointer) and not _is_coroutine_frame(resolver, point)
        return resolver.destinations.of(result.base) if isinstance(result, Pointer) and is_object else []
    location, slot = trace.operands.pair(point.instruction, site.result)
    place = resolver.of_access(slot, resolver.pointer_access(), point) if isinstance(slot, Pointer) else None
    found = [Destination(place.type, 0, point.index, place, point)] if place and not place.ties else []
    for later in trace.sequence[point.index + 1 : point.index + _NEAR]:
        loaded = trace.operands.result(later.instruction)[0] if later.instruction.opcode == "load" else None
        if isinstance(loaded, Pointer) and loaded.base.location == location:
            return found + resolver.destinations.of(loaded.base)
    return found


def _is_coroutine_frame(resolver: Resolver, call: Point) -> bool:
    """It holds the coroutine's locals and its promise, and is none of them."""
    result, variables = resolver.trace.operands.result(call.instruction)[0], resolver.trace.variables
    found = (
        (*variables.homes.get(result.base, ()), *variables.holders.get(result.base, ()))
        if isinstance(result, Pointer)
        else ()
    )
    return any(each.variable and each.variable.name == "__coro_frame" for each in found)


def describe_heap(fact: Fact, namer: Namer, site: Site, found: HeapObject) -> None:
    fact.role = "allocation"
    fact.allocation = Allocation("heap", site.allocator)
    _measure(fact.allocation, namer, found)
    if namer.point and _is_coroutine_frame(namer.resolver, namer.point):
        fact.label = "coroutine frame"
        return
    if found.destination and (binding := found.destination.first_binding):
        # The `n` of an inlined wrapper is not its caller's, so all is said in the frame that receives the memory.
        _prefer_names_of(fact, namer.in_frame_of(binding), found)
    if destination := found.destination:
        fact.expr, fact.type, fact.basis = destination_text(namer, destination), destination.type, "declared"
        variable = destination.variable or (destination.place.variable if destination.place else None)
        fact.declaration = variable.declaration if variable else None
    if found.guess:
        is_declared = found.guess.is_declared and found.count is not None and namer.resolver.unit.info.present
        fact.basis = "declared" if is_declared else "inferred"
        fact.evidence = f"element type from {found.guess.hint.value}"
    elif namer.resolver.unit.info.present and not found.classes:
        fact.unknown = "its element type: the result never reaches a typed pointer in this function"


def _prefer_names_of(fact: Fact, namer: Namer, found: HeapObject, always: bool = False) -> None:
    assert fact.allocation is not None
    if always or found.bytes is None or namer.as_shown(namer.number(found.bytes)).is_users_own:
        fact.allocation = Allocation("heap", fact.allocation.allocator)
        _measure(fact.allocation, namer.afresh(), found)


def _measure(allocation: Allocation, namer: Namer, found: HeapObject) -> None:
    allocation.bytes = None if found.bytes is None else _quantity(namer, found.bytes)
    allocation.classes = found.classes
    allocation.element, count = found.guess.type if found.guess else None, found.count
    row = allocation.element.bare if allocation.element else None
    if isinstance(row, Array) and row.size is None and found.bytes is not None and row.target.bare.size:
        allocation.element, count = (
            row.target,
            divide_exactly(found.bytes, row.target.bare.size),
        )  # rows of a variable length
    if allocation.element and count is None and found.bytes is not None:
        count = _distance_in_elements(namer, found.bytes, allocation.element.bare.size)
    if allocation.element is None or count is None:
        return
    extents: list[int] = []
    if isinstance(row := allocation.element.bare, Array) and row.size and not row.is_vector:
        extents = [each.count for each in row.subranges if isinstance(each.count, int)]
        allocation.element = row.target
    allocation.count = _quantity(namer, count * prod(extents))
    if count != 1 or extents:
        allocation.shape = [(0, _quantity(namer, extent - 1)) for extent in (count, *extents)]


def _distance_in_elements(namer: Namer, size: Number, element: int | None) -> Number | None:
    """The bytes between two pointers, as when a vector is copied, are a multiple of the element only once named."""
    tree = namer.number(size)
    is_multiple = isinstance(tree, Sum) and not tree.constant and [factor for factor, _ in tree.terms] == [element]
    return namer.named(tree.parts()[0]) if is_multiple else None


def _quantity(namer: Namer, value: Number) -> Quantity:
    return value if isinstance(value, int) else namer.text(namer.language.in_public_words(namer.number(value)))


def destination_text(namer: Namer, destination: Destination) -> str | None:
    """With the names that hold where it is stored."""
    if destination.place is None:
        return destination.variable.name if destination.variable else None
    return namer.at(destination.point or namer.point).expression(destination.place)


def describe_for_user(fact: Fact, namer: Namer, found: HeapObject) -> None:
    """In code inlined from a system header: the user's own object that takes the memory, such as a vector."""
    assert namer.point is not None
    _prefer_names_of(fact, namer, found, always=fact.is_brief)
    assert fact.allocation is not None
    while isinstance(alias := fact.allocation.element, Alias) and alias.name.startswith("std::") and "<" in alias.name:
        fact.allocation.element = alias.target  # such as `std::remove_extent_t<double[]>`
    result = namer.resolver.trace.operands.result(namer.point.instruction)[0]
    destinations = namer.resolver.destinations.of(result.base) if isinstance(result, Pointer) else ()
    whole = (each for each in destinations if each.offset in (0, found.guess.cookie if found.guess else 0))
    if _is_coroutine_frame(namer.resolver, namer.point):
        return
    fact.expr = next(filter(None, (_users_name(namer, each) for each in whole)), None)


def _users_name(namer: Namer, destination: Destination) -> str | None:
    resolver, place = namer.resolver, destination.place
    if destination.binding and destination.variable:
        return (
            destination.variable.name
            if resolver.scopes.is_users(destination.binding) and _has_name(destination)
            else None
        )
    if place is None or destination.point is None:
        return None
    there, evidence = namer.at(destination.point), Evidence(access=resolver.pointer_access())
    place = resolver.best(there.near(place.address.base), place.address, evidence, there.point)
    owner = library_object(there.place(place)) if place and place.misfit < preferences.WRONG else None
    return there.text(owner) if owner and there.as_shown(owner).is_users_own else None

"""The place behind a `phi` or `select`: the one that every path agrees on."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Record
from irlens.engine.interpretation.descriptor_cells import as_number
from irlens.engine.interpretation.inductions import step_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import fit, preferences
from irlens.engine.places.evidence import Evidence
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place, Root, Via
from irlens.engine.values.arithmetic import COMPARISONS, is_empty_test, is_null
from irlens.engine.values.polynomial import Number, constant_part, substitute, symbols_in
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol

if TYPE_CHECKING:
    from irlens.engine.places.resolver import Resolver

_MOST_ALTERNATIVES = 8
_MOST_VISITS = 40


def merged_place(resolver: Resolver, address: Pointer, evidence: Evidence, point: Point | None) -> Place | None:
    found: list[Place] = []
    is_exact = True
    misfits: list[int] = []  # how far along its own base each path without a place is
    pending = [(address, True)]
    seen: set[Symbol] = set()
    for _ in range(_MOST_VISITS):
        if not pending or len(found) >= _MOST_ALTERNATIVES:
            break
        at, is_here = pending.pop(0)
        place = resolver.resolve_plainly(at, evidence, point) if at is not address else None
        if at.base.kind in (Kind.MERGE, Kind.LOOP) and (place is None or place.misfit >= preferences.GOOD):
            if at.base not in seen:
                seen.add(at.base)
                pending += _incoming(resolver, at, is_here)
        elif place and place.misfit < preferences.WRONG:
            found.append(place)
            is_exact = is_exact and is_here
        else:
            is_exact = False
            misfits.append(constant_part(at.offset - address.offset))
    if not found:
        return None
    lowest = min(place.misfit for place in found)
    likely = [place for place in found if place.misfit < lowest + preferences.FAR_BEHIND]
    is_exact = is_exact and not pending and len(likely) == len(found)
    first = min(likely, key=lambda place: place.misfit)
    agree = all(
        fit.same_type(place.type, first.type) and _member_name(place) == _member_name(first) for place in likely
    )
    if is_exact or (agree and resolver.unit.is_fortran):
        return replace(
            first, misfit=lowest + preferences.THROUGH_A_MERGE, alternatives=tuple(likely) if len(likely) > 1 else ()
        )
    place = _anonymous(resolver, first, address, evidence, point) if agree else None
    return None if place and misfits and _is_doubtful(place.root, misfits) else place


def _is_doubtful(root: Root, misfits: list[int]) -> bool:
    """One path's pointer may be a sentinel inside a larger object, as `end()` is in a map, where the others' are not.
    And a path that ends at a member, as `&a[i].y` does, need not lead to the record that the others point to."""
    start, record = root.origin.offset, root.type.bare
    is_record = isinstance(record, Record) and record.size
    return (type(start) is int and start < 0) or any(is_record and each % (record.size or 1) for each in misfits)


def chosen_place(resolver: Resolver, address: Pointer, evidence: Evidence, point: Point | None) -> Place | None:
    """The optimiser turns `c ? p->a : p->b` into one access at an offset that it chooses."""
    choices = {symbol: arms for symbol in symbols_in(address.offset) if (arms := _constant_arms(symbol))}
    if len(choices) != 1:
        return None
    ((symbol, arms),) = choices.items()
    places = []
    for arm in arms:
        offset = substitute(address.offset, {symbol: arm}.get)
        place = resolver.resolve(Pointer(address.base, offset), evidence._replace(anchors=(), indices=()), point)
        if place is None:
            return None
        places.append(place)
    return replace(
        places[0],
        misfit=max(place.misfit for place in places) + preferences.THROUGH_A_MERGE,
        alternatives=tuple(places),
    )


def _constant_arms(symbol: Symbol) -> list[int]:
    if symbol.operator in COMPARISONS.values():
        return [] if is_empty_test(symbol) else [1, 0]
    arms = symbol.operands[1:] if symbol.operator == "?" else symbol.operands if symbol.kind is Kind.MERGE else ()
    constants = [arm for arm in arms if isinstance(arm, int)]
    return constants if len(constants) == len(arms) <= _MOST_ALTERNATIVES else []


def _member_name(place: Place) -> str | None:
    return place.path.member.name if place.path.member else None


def _incoming(resolver: Resolver, at: Pointer, is_here: bool) -> list[tuple[Pointer, bool]]:
    """Each start of the pointer, and whether the address is exactly that."""
    base = at.base
    starts = [value for value in base.operands if isinstance(value, Pointer) and value.base is not NOWHERE]
    if base.kind is Kind.MERGE and len(starts) == 1 and resolver.unit.is_fortran:
        return [(starts[0] + _where_allocated(resolver, at), is_here)]
    if base.kind is Kind.MERGE:
        return [(start + at.offset, is_here) for start in starts]
    step = step_of(resolver.trace, base)
    if step is not None:
        counter = resolver.trace.counter(base)
        return [(start + at.offset + step * counter.number, is_here and len(starts) == 1) for start in starts]
    return [(start + at.offset, False) for start in starts]


def _where_allocated(resolver: Resolver, at: Pointer) -> Number:
    """The offset, with each bound that was merged along with the base as it is where that is not null."""
    phi, trace = at.base.point, resolver.trace
    if phi is None or phi.instruction.opcode != "phi":
        return at.offset
    labels = phi.instruction.labels
    paths = {label for position, label in enumerate(labels) if not is_null(trace.value(phi.instruction, position))}

    def there(symbol: Symbol) -> Number | None:
        own = symbol.point.instruction if symbol.point and symbol.point.block is phi.block else None
        if own is None or own.opcode != "phi" or symbol.kind is not Kind.MERGE or symbol in trace.variables.holders:
            return None
        values = {trace.spelled(own, position) for position, label in enumerate(own.labels) if label in paths}
        return as_number(values.pop()) if len(values) == 1 else None

    return substitute(at.offset, there)


def _anonymous(
    resolver: Resolver, like: Place, address: Pointer, evidence: Evidence, point: Point | None
) -> Place | None:
    """Only the type carries over: the merged pointer points to the same kind of object as one of its sources."""
    inner = [(distance, record) for distance, record, _ in like.path.enclosing if isinstance(distance, int)]
    roots = [Root(Via.POINTER, address + -distance, record) for distance, record in inner]
    exact = [root for root in roots if root.origin.offset == 0]
    if not exact and (not roots or isinstance(like.path.steps[-1], Subscripts)):
        exact = [Root(Via.POINTER, Pointer(address.base), like.type)]
    root = (exact or roots[-1:])[0]
    root.cost, root.is_inferred = like.misfit + preferences.THROUGH_A_MERGE, True
    return resolver.best([root], address, evidence, point)

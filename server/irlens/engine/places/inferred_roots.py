"""Roots that no variable in scope states: those that casts, alias tags and the pointer's other uses suggest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Record, SourceType, is_method_pointer
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import preferences
from irlens.engine.places.evidence import Evidence, access_of, evidence_of
from irlens.engine.places.ir_types import type_of
from irlens.engine.places.places import Root, Via
from irlens.engine.values.polynomial import Number, variable_part
from irlens.engine.values.symbols import Pointer, Symbol
from irlens.fortran.descriptor import layout_of
from irlens.ir.types import NamedType

if TYPE_CHECKING:
    from irlens.engine.places.resolver import Resolver

_MOST_RECORDS = 6
_MOST_SIGHTINGS = 12
_MOST_ACCESSES = 48

Sightings = dict[Number, list[tuple[Root, list[Point]]]]  # by the variable part of the root's offset


class InferredRoots:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._unit, self._trace = resolver.unit, resolver.trace
        self._sightings: dict[Symbol, Sightings] = {}

    def casts(self, address: Pointer, evidence: Evidence) -> Iterator[Root]:
        """What the `getelementptr`'s type and the alias tag say lies there, whatever the pointer was."""
        info = self._unit.info
        for anchor in evidence.anchors[:4]:
            records: tuple[SourceType, ...] = info.records_for_ir_type(anchor.type)[:_MOST_RECORDS]
            if (not records or info.is_old_flang) and (type := type_of(self._unit, anchor.type)):
                records = (type,)
            yield from (_cast(address, anchor.distance, record, "<" in record.name) for record in records)
        if evidence.access and evidence.access.struct and not self._unit.is_fortran:
            name, offset = evidence.access.struct
            for record in info.records_named(name)[:_MOST_RECORDS]:
                if not _is_method_pointer(record, offset):  # both of its words have the first one's tag
                    yield _cast(address, offset, record, record.identifier not in (None, name))
        step = address.trail
        is_descriptor = step and not isinstance(step.type, NamedType) and layout_of(step.type, self._unit.module)
        if step and is_descriptor and (type := type_of(self._unit, step.type)):
            yield Root(
                Via.OBJECT, Pointer(address.base, step.start), type, cost=preferences.BY_A_CAST, is_inferred=True
            )

    def elsewhere(self, address: Pointer, point: Point | None, is_typed: bool) -> list[Root]:
        """The types that the pointer has at other instructions. If it `is_typed` here, or is a `void *`, a
        cast that another branch makes says nothing about this one."""
        if (groups := self._sightings.get(address.base)) is None:
            groups = self._sightings[address.base] = self._collect(address.base)
        varying = variable_part(address.offset)
        sightings = groups.get(varying, []) + (groups.get(0, []) if varying != 0 else [])
        if point is None or not sightings:
            return []
        is_typed = is_typed or self._resolver.is_void_pointer(address.base)
        roots, dominates = [], self._trace.body.flow.dominates
        for root, points in sightings:
            before = [seen.index for seen in points if dominates(seen.block, point.block)]
            if before:  # of two casts, the nearer one is likelier
                nearest = min(abs(point.index - index) for index in before)
                cost = preferences.SEEN_ON_THE_WAY + preferences.SEEN_LONG_AGO * nearest / (nearest + 20)
            elif any(dominates(point.block, seen.block) for seen in points):
                cost = preferences.SEEN_FURTHER_ON
            elif not is_typed:
                cost = preferences.SEEN_FURTHER_ON if len(sightings) == 1 else preferences.SEEN_ON_ANOTHER_PATH
            else:
                continue
            roots.append(root.at_cost(cost + root.cost))
            roots[-1].seen_at = points[0]
        return roots

    def _collect(self, base: Symbol) -> Sightings:
        found: dict[tuple[Pointer, SourceType], tuple[Root, list[Point]]] = {}
        for root, point in (*self._held(base), *self._accessed(base)):
            points = found.setdefault((root.origin, root.type.bare), (root, []))[1]
            if len(points) < _MOST_SIGHTINGS and (not points or points[-1].block is not point.block):
                points.append(point)
        groups: Sightings = {}
        for root, points in found.values():
            groups.setdefault(variable_part(root.origin.offset), []).append((root, points))
        return groups

    def _held(self, base: Symbol) -> Iterator[tuple[Root, Point]]:
        for binding in self._trace.variables.holders.get(base, ()):
            for root in self._resolver.roots.of_binding(binding):
                unnamed = Root(
                    Via.POINTER, root.origin, root.type, is_reference=root.is_reference, is_receiver=root.is_receiver
                )
                yield unnamed if root.via is Via.POINTER else root, self._trace.point_at(binding.index)

    def _accessed(self, base: Symbol) -> Iterator[tuple[Root, Point]]:
        for user in self._trace.accesses.get(base, ())[:_MOST_ACCESSES]:
            address = self._trace.spelled(user, len(user.operands) - 1)
            if isinstance(address, Pointer) and address.base is base and not self._unit.is_fortran:
                access = access_of(self._unit, user.type if user.result else user.types[0], user)
                for root in self.casts(address, evidence_of(self._unit, address, access)):
                    yield (
                        root.at_cost(preferences.SEEN_IN_AN_ACCESS + preferences.LOOKALIKE * root.is_lookalike),
                        self._trace.points[user],
                    )


def _is_method_pointer(record: Record, offset: int) -> bool:
    return any(each.bit_offset == 8 * offset and is_method_pointer(each.type) for each in record.members)


def _cast(address: Pointer, distance: Number, type: SourceType, is_lookalike: bool) -> Root:
    origin = Pointer(address.base, address.offset - distance)
    return Root(
        Via.POINTER,
        origin,
        type,
        cost=preferences.BY_A_CAST + preferences.LOOKALIKE * is_lookalike,
        is_inferred=True,
        is_lookalike=is_lookalike,
    )

"""Types flow backward: from where a pointer is stored, passed or returned, to the pointer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from irlens.debuginfo import types as source
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Record, SourceType
from irlens.engine.interpretation.trace import Flow, Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places import preferences
from irlens.engine.places.evidence import Evidence, evidence_of
from irlens.engine.places.places import Place, Root, Via, is_void, root_behind, root_held_in
from irlens.engine.places.signatures import parameter_types
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.declared import has_descriptor
from irlens.ir.types import PTR

if TYPE_CHECKING:
    from irlens.engine.places.resolver import Resolver

_MOST_MERGES = 12
_MOST_FLOWS = 24


@dataclass(slots=True)
class Destination:
    """Something of this pointer or descriptor type takes the pointer, `offset` bytes on."""

    type: SourceType
    offset: Number
    index: int  # in the trace
    place: Place | None = None
    point: Point | None = None
    variable: Variable | None = None
    binding: Binding | None = None
    is_merged: bool = False

    @property
    def first_binding(self) -> Binding | None:
        """Of the variable that its name starts with."""
        root = self.place.root if self.place else None
        while root and root.holder and root.binding is None:
            root = root.holder.root
        return self.binding or (root.binding if root else None)


class Destinations:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._trace = resolver.trace
        self._found: dict[Symbol, list[Destination]] = {}
        self._roots: dict[Symbol, list[Root]] = {}

    def of(self, base: Symbol) -> list[Destination]:
        """In the order of the code, and those after a merge last."""
        if base not in self._found:
            reached: dict[Symbol, Number] = {base: 0}
            if isinstance(base.value, Pointer) and base.value.base is not base:
                reached[base.value.base] = -base.value.offset
            direct, pending = set(reached), list(reached)
            for symbol in pending:
                for offset, merged in self._trace.reader.merges.get(symbol, ()):
                    if merged not in reached and len(reached) < _MOST_MERGES and _keeps_place(merged, offset):
                        reached[merged] = reached[symbol] + offset
                        pending.append(merged)
            found = [
                replace(destination, offset=destination.offset + shift, is_merged=symbol not in direct)
                for symbol, shift in reached.items()
                for destination in self._direct(symbol)
            ]
            self._found[base] = sorted(found, key=lambda destination: (destination.is_merged, destination.index))
        return self._found[base]

    def roots(self, base: Symbol) -> list[Root]:
        if base not in self._roots:
            roots: dict[object, Root] = {}
            for destination in self.of(base):
                if root := self.root_of(destination, base):
                    roots.setdefault((root.origin, root.type.bare), root)
            named = [root for root in roots.values() if root.via is not Via.DESCRIPTOR or root.has_source_name]
            self._roots[base] = (named or list(roots.values()))[:_MOST_FLOWS]
        return self._roots[base]

    def root_of(self, destination: Destination, base: Symbol) -> Root | None:
        origin, place = Pointer(base, destination.offset), destination.place
        is_fortran = destination.type.language == "fortran"
        if is_fortran and place is None and destination.variable is None:
            return None  # a dummy argument may have another shape and type
        root = root_held_in(place, origin) if place else root_behind(destination.type, origin)
        if root:
            root.cost, root.is_inferred = preferences.BY_WHERE_IT_GOES, not is_fortran
            root.is_receiver = destination.variable is not None and destination.variable.name == "this" and not place
            root.seen_at = None if is_fortran else destination.point or self._trace.point_at(destination.index)
            root.stored_at, root.binding = (destination.point, destination.binding) if root.holder else (None, None)
            if is_fortran and destination.variable and not place:
                root.name, root.variable = destination.variable.name, destination.variable
        return root

    def _direct(self, symbol: Symbol) -> Iterator[Destination]:
        resolver = self._resolver
        for binding, variable in resolver.scopes.named(self._trace.variables.holders.get(symbol, ())[:_MOST_FLOWS]):
            if variable.type is not None and isinstance(binding.value, Pointer):
                found = Destination(variable.type, binding.value.offset, binding.index, None, None, variable, binding)
                if binding.size is not None or isinstance(variable.type.bare, Record):
                    if (part := resolver.roots.fragment(binding, variable, PTR)) is None:
                        continue
                    found.type, found.place = part.type, part
                yield found
        for flow in self._trace.flows.get(symbol, ())[:_MOST_FLOWS]:
            yield from self._of_flow(flow)

    def _of_flow(self, flow: Flow) -> Iterator[Destination]:
        resolver, point = self._resolver, flow.point
        instruction = point.instruction
        type: SourceType | None = None
        if flow.target is not None:
            access = resolver.access(instruction, PTR) if instruction.opcode == "store" else None
            evidence = evidence_of(resolver.unit, flow.target, access or resolver.pointer_access())
            place = resolver.resolve(flow.target, evidence, point)
            if place and _is_void_pointer(place.type):
                place = self._with_a_type(place, evidence, point)
            if place and not place.ties and place.path.rest == 0 and _holds_pointer(place):
                yield Destination(place.type, flow.pointer.offset, point.index, place, point)
        elif instruction.call:
            signature = resolver.callees.signature(point)
            types = parameter_types(signature, instruction.call.argument_attributes) if signature else []
            type = types[flow.position] if flow.position < len(types) else None
        elif subprogram := resolver.unit.info.subprogram(self._trace.function):
            type = subprogram.signature.types[0] if subprogram.signature and subprogram.signature.types else None
        if type is not None:
            yield Destination(type, flow.pointer.offset, point.index, point=point)

    def _with_a_type(self, place: Place, evidence: Evidence, point: Point) -> Place:
        """An inlined wrapper stores through a `void **`, but its caller knows what that points to."""
        resolver, address = self._resolver, place.address
        roots = [root for root in resolver.roots.near(address.base, point) if not _is_void_pointer(root.type)]
        typed = resolver.best(roots, address, evidence, point)
        return (
            typed
            if typed and typed.misfit < preferences.PART_OF_IT and not typed.ties and _holds_pointer(typed)
            else place
        )


def _is_void_pointer(type: SourceType) -> bool:
    return isinstance(type.bare, source.Pointer) and is_void(type.bare.target)


def _holds_pointer(place: Place) -> bool:
    return isinstance(place.type.bare, source.Pointer) or has_descriptor(place.type, place.path.member)


def _keeps_place(merged: Symbol, offset: Number) -> bool:
    """A loop's phi that steps through an array is no other name for its start."""
    return merged.kind is Kind.MERGE or isinstance(offset, int)

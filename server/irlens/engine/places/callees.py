"""What a call calls: a function by name, through a pointer, a virtual slot or a Fortran binding."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from irlens.debuginfo import types as source
from irlens.debuginfo.types import Method, Record, Signature, SourceType
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.places import Place
from irlens.engine.places.traits import trait_call
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.types import PTR

if TYPE_CHECKING:
    from irlens.engine.places.resolver import Resolver

_DEEPEST_BASE = 16


@dataclass(slots=True)
class Dispatch:
    receiver: Place
    method: Method
    is_first: bool = False  # the first argument is known to be the object


class Callees:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._unit = resolver.unit

    def pointer(self, point: Point) -> Symbol | None:
        """The function pointer of an indirect call."""
        call = point.instruction.call
        value = self._resolver.trace.operands.spelled(call.callee, PTR) if call else None
        symbol = value.base if isinstance(value, Pointer) and value.offset == 0 else sole_symbol(value)
        return symbol if symbol and symbol.kind is not Kind.GLOBAL else None

    def signature(self, point: Point) -> Signature | None:
        if callee := self._unit.callee(point.instruction):
            subprogram = self._unit.info.subprogram(callee)
            return subprogram.signature if subprogram else None
        if dispatch := self.dispatch(point):
            return dispatch.method.signature
        pointer = self.pointer(point)
        type = self._resolver.type_of_symbol(pointer, point) if pointer else None
        target = type.bare.target.bare if type and isinstance(type.bare, source.Derived) else None
        return target if isinstance(target, Signature) else None

    def dispatch(self, point: Point) -> Dispatch | None:
        slot = self.pointer(point)
        if slot is None or slot.address is None or not isinstance(slot.address.offset, int):
            return None
        if self._unit.info.language == "rust":
            found = trait_call(self._resolver, point, slot)
            return Dispatch(*found, is_first=True) if found else None
        table = slot.address.base
        if table.address is None or table.depth > 32:
            return None
        if self._unit.is_fortran:
            return self._binding(slot.address.offset, table.address.base)
        vptr = self._resolver.of_load(table)
        member = vptr.path.member if vptr else None
        if vptr is None or member is None or not member.is_artificial:
            return None
        # The outermost class that starts at the table's pointer has the most slots.
        for depth, (distance, record, _) in enumerate(vptr.path.enclosing):
            if distance == 0 and all(outer.member.is_base for outer in vptr.path.enclosing[depth:-1]):
                number = slot.address.offset // self._unit.layout.pointer_size()
                method = next((method for method in _virtual_methods(record) if method.slot == number), None)
                return (
                    Dispatch(_enclosing_object(vptr, len(vptr.path.enclosing) - depth, record), method)
                    if method
                    else None
                )
        return None

    def _binding(self, offset: int, type_info: Symbol) -> Dispatch | None:
        """The bindings are the first field of the type info, which the object's descriptor points to."""
        receiver = self._resolver.of_load(type_info) if type_info.address else None
        if receiver is None or not receiver.is_descriptor:
            return None
        declared = receiver.type.bare
        record = declared.target.bare if isinstance(declared, source.Derived) else None
        if not isinstance(record, Record):
            return None
        header = self._unit.header
        number = offset // (header.pointer_size + header.dims_at)  # a procedure, then its name's descriptor
        method = next((method for method in self._unit.tables.bindings(record) if method.slot == number), None)
        return Dispatch(receiver, method) if method else None


def _virtual_methods(record: Record) -> Iterator[Method]:
    """A class shares its table with its first base. A destructor takes two slots."""
    current: SourceType | None = record
    for _ in range(_DEEPEST_BASE):
        if not isinstance(current, Record):
            return
        for method in current.methods:
            yield method
            if method.slot is not None and method.name.startswith("~"):
                yield Method(method.name, method.linkage_name, method.signature, method.slot + 1)
        bases = (member for member in current.members if member.is_base and member.bits and not member.bit_offset)
        current = next((base.type.bare for base in bases), None)


def _enclosing_object(place: Place, steps: int, record: Record) -> Place:
    """A base's method is called on the whole object."""
    path = place.path
    while steps < len(path.enclosing) and (outer := path.enclosing[-steps - 1]).member.is_base:
        if path.steps[-steps - 1] is not outer.member:
            break
        steps, record = steps + 1, outer.record
    return place.with_path(type(path)(path.steps[:-steps], record, 0, path.enclosing[:-steps]))

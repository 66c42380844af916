"""Writes a pointer as a value: the variable that holds it, where it was loaded from, or the address of a place."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irlens.debuginfo import types as source
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Array, SourceType
from irlens.engine.expressions import number_names
from irlens.engine.expressions.text import Binds, Text, address_of
from irlens.engine.places import fit
from irlens.engine.places.evidence import Evidence, evidence_of
from irlens.engine.places.resolver import pointee_of
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol

if TYPE_CHECKING:
    from irlens.engine.expressions.naming import Namer

_DOUBTFUL = 9
_MOST_STORES = 4
_NULLS = {"c++": "nullptr", "fortran": "null()"}


class Written(NamedTuple):
    text: Text
    pointee: SourceType | None


def cast(namer: Namer, pointer: Pointer, pointee: SourceType | None) -> Text:
    text, own = written(namer, pointer, pointee)
    if pointee is None or namer.is_fortran or text.text[0] in "%?" or (own and _is_or_starts_with(own, pointee)):
        return text
    if text.text.endswith(")") and pointer.base.kind is Kind.CALL and _declared_type(namer, pointer.base) is None:
        return text  # at -O0, nothing says what a function that is only declared returns
    return Text(f"({spell(namer.resolver.unit.info.pointer_to(pointee))}){text.at_least(Binds.PREFIX)}", Binds.PREFIX)


def _is_or_starts_with(own: SourceType, wanted: SourceType) -> bool:
    """A pointer to a class needs no cast to reach the members of its first base."""
    for _ in range(8):
        is_opaque = isinstance(own.bare, source.Record) and own.bare.is_declaration
        if fit.same_type(own, wanted) or (is_opaque and fit.stem_of(own.bare.name) == fit.stem_of(wanted.bare.name)):
            return True
        members = own.bare.members if isinstance(own.bare, source.Record) else ()
        if (
            base := next((each for each in members if each.is_base and each.bits and not each.bit_offset), None)
        ) is None:
            break
        own = base.type
    return False


def written(namer: Namer, pointer: Pointer, wanted: SourceType | None = None) -> Written:
    """A pointer to a struct is also the address of its first member, which is said if that is the wanted type."""
    plain = _plainly(namer, pointer, wanted)
    if plain.pointee is None or not isinstance(plain.pointee.bare, source.Record):
        return plain
    if pointer.trail if wanted is None else not _is_or_starts_with(plain.pointee, wanted):
        inner = namer.nested(_address_of_place, (pointer, wanted))
        if inner and inner.pointee and (wanted is None or _is_or_starts_with(inner.pointee, wanted)):
            return inner
    return plain


def _plainly(namer: Namer, pointer: Pointer, wanted: SourceType | None) -> Written:
    base, resolver = pointer.base, namer.resolver
    if base is NOWHERE:
        null = Text(_NULLS.get(namer.language, "NULL"))
        return Written(null if pointer.offset == 0 else namer.number(pointer.offset), None)
    if held := held_by_variable(namer, pointer, wanted):
        return held
    if pointer.offset == 0 and (text := namer.nested(number_names.by_origin, base)):
        return _of_type(text, _declared_type(namer, base))
    is_object = base.kind in (Kind.STACK, Kind.GLOBAL) or base in resolver.trace.variables.homes
    if (pointer.offset != 0 or is_object) and (found := namer.nested(_address_of_place, (pointer, wanted))):
        return found
    if pointer.offset != 0:
        name = resolver.trace.name_of(pointer, namer.point)
        if name == "?" and base.name and isinstance(pointer.offset, int):
            name = f"{resolver.trace.name_of(base, namer.point)}{pointer.offset:+}"
            return Written(Text(name, Binds.SUM), None)
        return Written(Text(name), None)
    text, type = number_names.earlier_name(namer, base, pointer)
    if text.text[0] == "%" and (kept := _kept_in_variable(namer, pointer)):
        return kept
    return _of_type(text, type if type or text.text[0] in "%?" else resolver.type_of_symbol(base, namer.point))


def _kept_in_variable(namer: Namer, pointer: Pointer) -> Written | None:
    """A variable in memory that the pointer was stored in, and that still holds it."""
    resolver, point = namer.resolver, namer.point
    for flow in resolver.trace.flows.get(pointer.base, ())[:_MOST_STORES] if point else ():
        slot = flow.target
        if point and slot and slot.base.kind is Kind.STACK and not slot.base.is_temporary and slot.offset == 0:
            cell = point.memory.contents(slot)[0].cells.get(0)
            place = (
                resolver.of_access(slot, resolver.pointer_access(), point) if cell and cell.value == pointer else None
            )
            if place and not place.ties and pointee_of(place.type):
                return _of_type(namer.place(place), place.type)
    return None


def _of_type(text: Text, type: SourceType | None) -> Written:
    """A reference is written as its object, so its value is that object's address."""
    is_reference = type is not None and isinstance(type.bare, source.Pointer) and type.bare.sigil != "*"
    return Written(address_of(text) if is_reference else text, pointee_of(type))


def _declared_type(namer: Namer, base: Symbol) -> SourceType | None:
    if base.kind is Kind.LOAD:
        place = namer.resolver.of_load(base)
        return place.type if place else None
    signature = namer.resolver.callees.signature(base.point) if base.kind is Kind.CALL and base.point else None
    return signature.types[0] if signature and signature.types else None


def held_by_variable(namer: Namer, pointer: Pointer, wanted: SourceType | None = None) -> Written | None:
    """One that points to the wanted type comes first."""
    found = [
        _of_type(Text(variable.name), variable.type)
        for _, binding, variable in namer.holders(pointer.base)
        if binding.value == pointer and binding.size is None and variable.type and fit.is_leaf(variable.type)
    ]
    fitting = (each for each in found if wanted and each.pointee and fit.same_type(each.pointee, wanted))
    return next(fitting, found[0]) if found else None


def _address_of_place(namer: Namer, asked: tuple[Pointer, SourceType | None]) -> Written | None:
    pointer, wanted = asked
    address = Pointer(pointer.base, pointer.offset)
    evidence = Evidence(used_as=wanted.bare) if wanted else evidence_of(namer.resolver.unit, pointer)
    place = namer.resolver.best(namer.near(pointer.base), address, evidence, namer.point)
    if place is None or place.misfit >= _DOUBTFUL or place.ties or not namer.is_named(place):
        return None
    text, array = namer.place(place), place.type.bare
    if namer.is_fortran:
        return Written(text, place.type)
    return Written(text, array.target) if isinstance(array, Array) else Written(address_of(text), place.type)

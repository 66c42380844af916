"""A pointer as a value: the variable that holds it, where it was loaded from, or the address of a place."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irlens.debuginfo import types as source
from irlens.debuginfo.type_names import stem_of
from irlens.debuginfo.types import Array, SourceType
from irlens.engine.expressions import differences, numbers
from irlens.engine.expressions.literals import string_at
from irlens.engine.expressions.tree import (
    LIBRARY,
    NULL_POINTER,
    OLD,
    UNKNOWN,
    Address,
    Call,
    Cast,
    Constant,
    Expr,
    Index,
    Origin,
    added,
    address_of,
    is_nameless,
    total,
)
from irlens.engine.places import fit, preferences
from irlens.engine.places.evidence import Evidence, evidence_of
from irlens.engine.places.resolver import pointee_of
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.ir.types import PTR

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder


class Typed(NamedTuple):
    expr: Expr
    pointee: SourceType | None


def cast(builder: Builder, pointer: Pointer, pointee: SourceType | None) -> Expr:
    expr, own = typed(builder, pointer, pointee)
    if pointee is None or not builder.conventions.has_addresses or is_nameless(expr):
        return expr
    if own and _is_or_starts_with(own, pointee):
        return expr
    if isinstance(expr, Call) and pointer.base.kind is Kind.CALL and _declared_type(builder, pointer.base) is None:
        return expr  # at -O0, nothing says what a function that is only declared returns
    return Cast(expr, builder.resolver.unit.info.pointer_to(pointee), Origin.USE)


def as_value(builder: Builder, pointer: Pointer, wanted: SourceType | None) -> Expr:
    """`p+1` is how a statement steps a pointer, and not `&p[1]`."""
    expr = typed(builder, pointer, pointee_of(wanted)).expr
    if not builder.conventions.adds_to_pointers:
        return expr
    if is_nameless(expr) and pointer.offset != 0:
        return _by_bytes(builder, pointer) or expr
    element = expr.operand if isinstance(expr, Address) else None
    if not isinstance(element, Index) or len(element.subscripts) > 1 or element.array.type is None:
        return expr
    array, index = element.array, element.subscripts[0]
    type = element.array.type.bare
    if isinstance(type, Array) and index == Constant(0) and len(type.subranges) == 1 and not array.marks & LIBRARY:
        return array
    return added((1, array), (1, index)) if isinstance(type, source.Pointer) and type.sigil == "*" else expr


def _by_bytes(builder: Builder, pointer: Pointer) -> Expr | None:
    """An address at which no object is known to start."""
    start = typed(builder, Pointer(pointer.base))
    size = start.pointee.bare.size if start.pointee and isinstance(start.expr, Address) else None
    if size and pointer.offset == size and start.expr.is_complete:  # as a range-`for` steps past its variable
        return added((1, start.expr), (1, Constant(1)))
    distance = builder.number(pointer.offset)
    is_named = start.expr.is_complete and distance.is_complete
    return added((1, differences.as_bytes(builder, start)), (1, distance)) if is_named else None


def _is_or_starts_with(own: SourceType, wanted: SourceType) -> bool:
    """A pointer to a class needs no cast to reach the members of its first base."""
    for _ in range(8):
        is_opaque = isinstance(own.bare, source.Record) and own.bare.is_declaration
        if fit.same_type(own, wanted) or (is_opaque and stem_of(own.bare.name) == stem_of(wanted.bare.name)):
            return True
        members = own.bare.members if isinstance(own.bare, source.Record) else ()
        if (
            base := next((each for each in members if each.is_base and each.bits and not each.bit_offset), None)
        ) is None:
            break
        own = base.type
    return False


def typed(builder: Builder, pointer: Pointer, wanted: SourceType | None = None) -> Typed:
    """A pointer to a struct is also the address of its first member, which is said if that is the wanted type."""
    plain = _plainly(builder, pointer, wanted)
    if plain.pointee is None or not isinstance(plain.pointee.bare, source.Record):
        return plain
    if pointer.trail if wanted is None else not _is_or_starts_with(plain.pointee, wanted):
        inner = builder.nested(_address_of_place, (pointer, wanted))
        if inner and inner.pointee and (wanted is None or _is_or_starts_with(inner.pointee, wanted)):
            return inner
    return plain


def _plainly(builder: Builder, pointer: Pointer, wanted: SourceType | None) -> Typed:
    base, resolver = pointer.base, builder.resolver
    if base is NOWHERE:
        return Typed(NULL_POINTER if pointer.offset == 0 else builder.number(pointer.offset), None)
    if held := held_by_variable(builder, pointer, wanted):
        return held
    if pointer.offset == 0 and base in builder.stand_ins:
        return _of_type(builder.stand_ins[base], builder.stand_ins[base].type)
    if base.kind is Kind.GLOBAL and (literal := string_at(resolver.unit, pointer)):
        return Typed(literal, None)
    if pointer.offset == 0 and (name := builder.nested(numbers.by_origin, base)):
        name = (numbers.kept(builder, base) if name.marks & OLD else None) or name
        return _of_type(name, _declared_type(builder, base))
    is_object = base.kind in (Kind.STACK, Kind.GLOBAL) or base in resolver.trace.variables.homes
    if (pointer.offset != 0 or is_object) and (found := builder.nested(_address_of_place, (pointer, wanted))):
        return found
    if pointer.offset != 0:
        name = builder.ir_name(pointer)
        if name is UNKNOWN and base.name and isinstance(pointer.offset, int):
            name = total([(1, builder.ir_name(base))], pointer.offset)
        return Typed(name, None)
    name = numbers.kept(builder, base) or numbers.earlier_name(builder, base, pointer)
    return _of_type(name, name.type if name.type or is_nameless(name) else resolver.type_of_symbol(base, builder.point))


def _of_type(name: Expr, type: SourceType | None) -> Typed:
    """A reference is written as its object, so its value is that object's address."""
    if isinstance(name, Address):
        own = name.operand.type
        return Typed(name, pointee_of(own if own and source.is_reference(own) else type))
    return Typed(address_of(name) if type and source.is_reference(type) else name, pointee_of(type))


def _declared_type(builder: Builder, base: Symbol) -> SourceType | None:
    if base.kind is Kind.LOAD:
        place = builder.resolver.of_load(base)
        return place.type if place else None
    signature = builder.resolver.callees.signature(base.point) if base.kind is Kind.CALL and base.point else None
    return signature.types[0] if signature and signature.types else None


def held_by_variable(builder: Builder, pointer: Pointer, wanted: SourceType | None = None) -> Typed | None:
    """One that points to the wanted type comes first."""
    found = [
        _of_type(builder.variable(variable), variable.type)
        for _, binding, variable in builder.holders(pointer.base)
        if binding.value == pointer and binding.size is None and variable.type and fit.is_leaf(variable.type)
    ]
    if not found and builder.user_only:
        return _held_in_part(builder, pointer)
    fitting = (each for each in found if wanted and each.pointee and fit.same_type(each.pointee, wanted))
    return next(fitting, found[0]) if found else None


def _held_in_part(builder: Builder, pointer: Pointer) -> Typed | None:
    """An iterator, a slice or a smart pointer that lives in registers."""
    for _, binding, variable in builder.holders(pointer.base):
        is_part = binding.size is not None or (variable.type is not None and not fit.is_leaf(variable.type))
        part = builder.resolver.roots.fragment(binding, variable, PTR) if is_part and binding.value == pointer else None
        if (
            part
            and not part.ties
            and pointee_of(part.type)
            and builder.as_shown(name := builder.place(part)).is_users_own
        ):
            return _of_type(name, part.type)
    return None


def _address_of_place(builder: Builder, asked: tuple[Pointer, SourceType | None]) -> Typed | None:
    pointer, wanted = asked
    address = Pointer(pointer.base, pointer.offset)
    evidence = Evidence(used_as=wanted.bare) if wanted else evidence_of(builder.resolver.unit, pointer)
    place = builder.resolver.best(builder.near(pointer.base), address, evidence, builder.point)
    if place is None or place.misfit >= preferences.DOUBTFUL_ADDRESS or place.ties or not place.is_named:
        return None
    place.address = pointer  # with the steps that its subscripts came by
    name, array = builder.place(place), place.type.bare
    if isinstance(array, Array) and builder.conventions.has_addresses:
        return Typed(name, array.target)
    return Typed(address_of(name), place.type)

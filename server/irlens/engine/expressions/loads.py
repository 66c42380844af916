"""A value by the place that it was read from or is kept in."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.types import Character, SourceType
from irlens.engine.expressions.choices import either
from irlens.engine.expressions.conditions import as_select
from irlens.engine.expressions.designators import sole_name
from irlens.engine.expressions.scalars import Scalar, is_narrower, is_real
from irlens.engine.expressions.tree import (
    FOREIGN,
    GAP,
    OLD,
    UNKNOWN_PART,
    Cast,
    Constant,
    Expr,
    IrName,
    Old,
    Operation,
    Origin,
    address_of,
    dereferenced,
    is_nameless,
    says_nothing,
)
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import accesses, uses
from irlens.engine.places.descriptor_fields import field_of
from irlens.engine.places.evidence import Access, access_of
from irlens.engine.places.places import Place
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Poly, sole_symbol, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.types import VectorType
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder
    from irlens.engine.expressions.computations import Computation


def loaded(computation: Computation, load: Instruction) -> Scalar | None:
    builder, trace = computation.builder.afresh(), computation.trace
    point, spelled = trace.points[load], trace.operands.result(load)[1]
    if isinstance(spelled, Poly) and not isinstance(load.type, VectorType):
        symbol = sole_symbol(spelled)
        if symbol is None or symbol.kind is not Kind.LOAD:  # it is what was put in a temporary
            address = trace.value(load, 0)
            stored = stored_before(computation, address, point) if isinstance(address, Pointer) else None
            return computation.part(stored, 0) if stored and stored.types[0] is load.type else None
        named = builder.number(spelled, is_bare=True)
        place = builder.resolver.of_load(symbol) if is_narrower(named, load.type) else None
        expr: Expr | None = builder.symbol(symbol) if place and not place.is_descriptor else named  # an extent fits
        if isinstance(expr, IrName):
            arms = chosen(computation, point)
            expr = stride(builder, symbol) or (either(*arms) if arms else expr)
    else:
        expr = _wide(builder, point)
    if expr is None:
        return None
    position = computation.unit.info.position(load.dbg)
    order = (position.line, position.column << 20 | point.index) if position else (0, point.index)
    return computation.leaf(expr, load.result or "", load.type)._replace(position=order)


def stride(builder: Builder, load: Symbol) -> Expr | None:
    """Fortran has no inquiry for it, but the optimiser's tests read it."""
    place = builder.resolver.of_load(load)
    field = field_of(builder.resolver.unit, place) if place and place.is_descriptor else None
    if place is None or field is None or field.name != "stride" or field.dim is None:
        return None
    return Operation("stride", builder.place(place), Constant(field.dim + 1))


def chosen(computation: Computation, load: Point) -> tuple[Expr, Expr, Expr] | None:
    """The optimiser turns `c ? p->a : p->b` into one load or store, at an address that it chooses. Gives all three."""
    builder, trace = computation.builder, computation.trace
    resolver, (location, address) = builder.resolver, trace.operands.pair(load.instruction, -1)
    access = uses.access_by(resolver, load.instruction)
    if not (isinstance(location, Pointer) and isinstance(address, Pointer) and access and builder.point):
        return None
    for symbol in (address.base, *symbols_in(address.offset)):
        made = symbol.point.instruction if symbol.point and symbol.name == symbol.point.instruction.result else None
        select = as_select(computation, made) if made and made.opcode == "phi" else made
        if select is None or select.opcode != "select":
            continue
        arms: list[Expr] = []
        flaws = OLD | (UNKNOWN_PART if computation.DEFINES_IR_NAMES else GAP)
        for value, spelled in (trace.operands.pair(select, 1), trace.operands.pair(select, 2)):
            there, written = _with(location, symbol, value), _with(address, symbol, spelled)
            place = resolver.of_access(written, access, load) if written else None
            name = whole_access(builder, place, access) if place else None
            if (
                name
                and there
                and not name.marks & flaws
                and not resolver.changes.between(load, builder.point, there, load)
            ):
                arms.append(name)
        if len(arms) == 2 and not (test := computation.condition(select.operands[0])).marks & flaws:
            return test, arms[0], arms[1]
    return None


def _with(address: Pointer, choice: Symbol, arm: Abstract) -> Pointer | None:
    if isinstance(arm, Pointer):
        return Pointer(arm.base, arm.offset + address.offset) if address.base is choice else None
    if isinstance(arm, (int, Poly)) and choice in symbols_in(address.offset):
        return Pointer(address.base, substitute(address.offset, {choice: arm}.get))
    return None


def stored_before(computation: Computation, address: Pointer, point: Point) -> Instruction | None:
    """The store whose value a temporary holds."""
    trace, changes = computation.trace, computation.builder.resolver.changes
    stores = trace.stores_to(address)
    last = bisect_left(stores, point.index, key=lambda store: store.index)
    store = stores[last - 1] if last else None
    return (
        store.instruction
        if store and changes.reaches(store, point) and not changes.since_access(store, point)
        else None
    )


def _wide(builder: Builder, load: Point) -> Expr | None:
    """A vector or an aggregate, or a place whose value is known."""
    resolver, instruction = builder.resolver, load.instruction
    if instruction.opcode == "load":
        place, access = accesses.place_of_access(resolver, load)
    else:
        address, access = resolver.trace.spelled(instruction, 0), access_of(resolver.unit, instruction.type)
        place = resolver.of_access(address, access, load) if isinstance(address, Pointer) else None
    name = whole_access(builder, place, access) if place and access else None
    is_stale = builder.point and instruction.opcode == "load" and resolver.changes.since_access(load, builder.point)
    name = Old(name, name.type) if name and is_stale and not is_nameless(name) else name
    return name and name.remember(instruction.result)


def whole_access(builder: Builder, place: Place, access: Access) -> Expr | None:
    """All that one load or store touches: an object, a range of elements, or a list of members."""
    if (place.ties and access.lanes > 1) or not place.is_named or place.is_descriptor or accesses.is_bit_field(place):
        return None
    if covered := accesses.covered(builder.resolver, place, access, builder.point):
        return Operation("lanes", *map(builder.place, covered))
    place, lanes = accesses.with_lanes(place, access)
    if lanes != 1:
        return None if place.alternatives else builder.place(place, lanes)
    name = sole_name(builder, place)
    return name and as_read(builder, name, place.type, access)


def as_read(builder: Builder, name: Expr, type: SourceType, access: Access) -> Expr | None:
    """An access of another size than its object reads other bytes than the name does."""
    size = type.bare.size
    if size in (None, access.size) or isinstance(type.bare, Character) or (is_real(type) and access.kind == "float"):
        return name
    if not builder.conventions.has_addresses or access.kind not in ("integer", "float") or access.lanes > 1:
        return None
    info = builder.resolver.unit.info
    read = info.basic("float", access.size) if access.kind == "float" else word_type(info, access.size)
    return dereferenced(Cast(address_of(name), info.pointer_to(read), Origin.SIZE), read)


def word_type(info: DebugInfo, size: int) -> SourceType:
    """For bytes that are read as one integer, and are not declared as one."""
    return info.basic("signed" if size >= 4 else "unsigned", size)


def kept(builder: Builder, value: str) -> Expr | None:
    """The place that holds an IR value now."""
    keeper = builder.resolver.keepers.of(value, builder.point) if builder.point else None
    if keeper is None:
        return None
    own = sole_symbol(
        builder.resolver.trace.operands.spellings.get(value, builder.resolver.trace.operands.values.get(value))
    )
    if own and own in symbols_in(keeper.address.offset):  # after `a[i] = i`, `i` would be `a[a[…]]`
        return None
    access = uses.access_by(builder.resolver, keeper.access.instruction)
    place = builder.resolver.of_access(keeper.address, access, builder.point)
    name = builder.nested(lambda _, found: whole_access(builder, *found), (place, access)) if place and access else None
    return name if name and name.is_current and not says_nothing(name) else None


def accumulated(builder: Builder, value: str) -> Expr | None:
    """The variable or place that a register stands for while a loop runs."""
    resolver = builder.resolver
    found = resolver.accumulators.of(value) if builder.user_only and builder.point else None
    if found is None or builder.point is None or resolver.accumulators.is_outdated(value, builder.point):
        return None
    if not isinstance(found.owner, Point):
        name = builder.variable(found.owner) if builder.can_use(found.owner) else None
        return name if name and not name.marks & FOREIGN else None
    address, access = (
        resolver.trace.spelled(found.owner.instruction, 1),
        uses.access_by(resolver, found.owner.instruction),
    )
    place = resolver.of_access(address, access, builder.point) if isinstance(address, Pointer) else None
    object = whole_access(builder, place, access) if place and access else None
    return object if object and object.is_current else None

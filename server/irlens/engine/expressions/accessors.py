"""An element by the inlined method that reached it: `m(i, j)`. This needs no row, so it serves Eigen and its like."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irlens.debuginfo.scopes import Subprogram
from irlens.debuginfo.types import Pointer, Record, SourceType
from irlens.engine.expressions.tree import Call, Dereference, Expr, Field, Index, Origin, dereferenced, is_nameless
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import fit
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place
from irlens.engine.places.scopes import Frame
from irlens.engine.values import symbols
from irlens.engine.values.polynomial import Number, Poly, substitute

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

_OF_ELEMENTS = ("operator()", "operator[]", "at", "coeff", "coeffRef")
_DEEPEST_BASE = 16


class _Element(NamedTuple):
    """The call of an accessor that an address was inlined from."""

    frame: Frame
    method: Subprogram
    point: Point
    type: SourceType
    arguments: list[Number]
    is_in_loop: bool


def by_accessor(builder: Builder, access: Point, place: Place, name: Expr) -> Expr | None:
    """`name` is the place by its members. It stands where they are the user's own."""
    if not builder.user_only or place.type.language != "c++" or access.instruction.opcode not in ("load", "store"):
        return None
    step = place.path.steps[-1] if isinstance(name, Index) and place.path.steps else None
    found = _element(builder, access) if isinstance(step, Subscripts) and len(step.steps) == 1 else None
    owner = found.method.owner if found else None
    if found is None or owner is None or not isinstance(step, Subscripts) or (subscript := step.steps[0]) is None:
        return None
    if owner.is_library and len(found.arguments) == 1:
        return None  # it has a row
    if not found.frame.is_system and name.is_complete and "<" not in owner.name:
        return None
    receiver = _receiver(name, found.method)
    if receiver is None or not fit.same_type(found.type, place.type) or not _is_at(subscript, found):
        return None
    return Call(_stem(found.method), tuple(map(builder.number, found.arguments)), receiver, place.type)


def by_accessor_alone(builder: Builder, access: Point) -> Expr | None:
    """For a class that is only declared, and holds its elements or a pointer to them."""
    resolver, instruction = builder.resolver, access.instruction
    is_access = builder.user_only and instruction.opcode in ("load", "store")
    found = _element(builder, access) if is_access and resolver.unit.info.language == "c++" else None
    size = found.type.bare.size if found else None
    if found is None or not size:
        return None
    address = resolver.trace.spelled(instruction, -1)
    this = resolver.scopes.arguments(found.frame.call, found.point).get(1)
    if not isinstance(address, symbols.Pointer) or not isinstance(this, symbols.Pointer):
        return None
    holder, is_inside = address.base.address, address.base is this.base
    moved = resolver.unit.layout.store_size(instruction.type if instruction.result else instruction.types[0])
    if moved != size or not (is_inside or (holder and holder.base is this.base)):
        return None
    if not _is_at(address.offset - (this.offset if is_inside else 0), found, size):
        return None
    receiver = receiver_of(builder, found.frame, found.point)
    arguments = tuple(map(builder.number, found.arguments))
    return Call(_stem(found.method), arguments, receiver, found.type) if receiver else None


def receiver_of(builder: Builder, call: Frame, point: Point) -> Expr | None:
    """The object of an inlined method, if the user has a name for it."""
    owner = call.subprogram.owner if call.subprogram else None
    this = builder.resolver.scopes.arguments(call.call, point).get(1)
    if owner is None or not isinstance(this, symbols.Pointer):
        return None
    pointer, pointee = builder.typed_pointer(this, owner)
    object = dereferenced(pointer, pointee)
    while pointee and not _is_a(pointee, owner):  # it may be the first member of what the pointer is known by
        record = pointee.bare if isinstance(pointee.bare, Record) and not pointee.bare.is_library else None
        first = next((each for each in record.members if each.bits and not each.bit_offset), None) if record else None
        object, pointee = (Field(object, first, record, (), Origin.USE), first.type) if first else (object, None)
    return object if pointee and object.is_complete else None


def _element(builder: Builder, access: Point) -> _Element | None:
    trace = builder.resolver.trace
    made = trace.body.definitions.get(str(access.instruction.operands[-1]))
    point = trace.points.get(made) if made and made.opcode == "getelementptr" else None
    frame = called_frame(builder, point) if point else None
    method = frame.subprogram if frame else None
    if point is None or frame is None or method is None or _stem(method) not in _OF_ELEMENTS or not method.signature:
        return None
    types, values = method.signature.types, builder.resolver.scopes.arguments(frame.call, point)
    numbers = [value for at in range(2, len(types)) if isinstance(value := values.get(at), (int, Poly))]
    is_whole = numbers and len(numbers) == len(types) - 2
    is_in_loop = trace.body.flow.loop_of(point.block) is not None
    return _Element(frame, method, point, _referred(types[0]), numbers, is_in_loop) if is_whole else None


def _stem(method: Subprogram) -> str:
    return method.name.partition("<")[0]


def called_frame(builder: Builder, point: Point) -> Frame | None:
    """The call in the builder's frame that an instruction was inlined from."""
    frames = builder.resolver.scopes.frames(point)
    at = next((at for at, frame in enumerate(frames) if frame.call == builder.frame.call), 0)
    return frames[at - 1] if at else None


def _referred(type: SourceType) -> SourceType:
    return type.bare.target if isinstance(type.bare, Pointer) and type.bare.sigil != "*" else type


def _receiver(name: Expr, method: Subprogram) -> Expr | None:
    """The only object of the method's class on the way to a place."""
    found = []
    while isinstance(name, (Field, Index, Dereference)):
        name = name.parts()[0]
        if name.type and method.owner and _is_a(_referred(name.type), method.owner):
            found.append(name)
    return found[0] if len(found) == 1 and not is_nameless(found[0]) else None


def _is_a(type: SourceType, base: Record, depth: int = 0) -> bool:
    if not isinstance(record := type.bare, Record) or depth > _DEEPEST_BASE:
        return False
    if record.is_declaration and f"<{record.name}" in base.name:  # a base that is told its derived class
        return True
    return record is base or any(_is_a(each.type, base, depth + 1) for each in record.members if each.is_base)


def _is_at(subscript: Number, element: _Element, stride: int = 1) -> bool:
    """The optimiser also gives a call's location to parts of its address, and to its neighbours in unrolled code.
    The element itself depends on each argument, and is the first where they are all 0."""
    arguments, constants = element.arguments, []
    if sum(isinstance(each, Poly) for each in arguments) > (len(subscript.terms) if isinstance(subscript, Poly) else 0):
        return False
    while arguments:
        argument, *arguments = arguments
        if isinstance(argument, int):
            constants.append(argument)
            continue
        free = next((part[0] for part, factor in argument.terms.items() if len(part) == 1 and factor == 1), None)
        if free is None:
            return False
        at_zero = {free: free.number - argument}.get
        before, subscript = subscript, substitute(subscript, at_zero)
        arguments = [substitute(each, at_zero) for each in arguments]
        if subscript == before:
            return False
    return (
        subscript == 0 if not any(constants) else _is_made_of(subscript, [stride * each for each in constants if each])
    )


def _is_made_of(subscript: Number, constants: list[int]) -> bool:
    """Each constant is a subscript itself, or the factor of a stride that is not known."""
    parts = [subscript] if isinstance(subscript, int) else [*subscript.terms.values(), subscript.constant]
    return sorted(part for part in parts if part) == sorted(constants)

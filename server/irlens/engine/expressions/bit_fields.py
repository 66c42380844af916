"""A bit-field's value, from the shifts and masks that take it out of its word or put it in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.types import Basic
from irlens.engine.expressions.literals import as_type
from irlens.engine.expressions.scalars import INT_BITS, Scalar, converted
from irlens.engine.expressions.tree import Constant, Expr, Old, Operation, added
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import accesses, uses
from irlens.engine.places.evidence import Access
from irlens.engine.places.places import Place
from irlens.engine.values.reading import wrap
from irlens.ir.types import IntType
from irlens.ir.values import Instruction, Value

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_DEEPEST = 6


def taken(computation: Computation, instruction: Instruction) -> Scalar | None:
    """Of the last of the shifts and masks that take a bit-field out of the word that holds it."""
    amount = instruction.operands[-1] if instruction.opcode in ("and", "lshr", "ashr") else None
    if not isinstance(amount, int) or not isinstance(instruction.type, IntType):
        return None
    inner = computation.made_by(instruction.operands[0], "lshr", "shl")
    load = computation.made_by((inner or instruction).operands[0], "load")
    resolver = computation.builder.resolver
    place, access = accesses.place_of_access(resolver, computation.trace.points[load]) if load else (None, None)
    if load is None or place is None or access is None or not accesses.is_bit_field(place):
        return None
    bits, point = uses.bits_taken(instruction, inner), computation.trace.points[load]
    field = accesses.bit_field_at(resolver, point, access, bits[:2], instruction.type.bits) if bits else None
    if bits is None or field is None:
        return None
    (_, count, shift), is_signed = bits, instruction.opcode == "ashr"
    found = Scalar(_as_read(computation, field, point), width=INT_BITS if count <= INT_BITS else 64)
    if _is_signed(field) and not is_signed:
        found = found._replace(expr=Operation("&", found.expr, Constant((1 << count) - 1)))
    if shift:
        found = converted(computation.unit.info, found, 64, signed=False) if count + shift >= found.width else found
        found = found._replace(expr=Operation("<<", found.expr, Constant(shift)))
    span = count + shift
    return found._replace(as_signed=is_signed or span < instruction.type.bits, as_unsigned=not is_signed, span=span)


def stored(computation: Computation, store: Point, access: Access) -> Expr | None:
    """The new value of the one field that a store changes."""
    instruction, resolver = store.instruction, computation.builder.resolver
    type = instruction.types[0]
    bits = uses.bits_written(resolver, instruction, type.bits) if isinstance(type, IntType) else None
    if not bits or not isinstance(type, IntType):
        return None
    field = accesses.bit_field_at(resolver, store, access, bits, type.bits)
    if field is None:
        return None
    value = _Field(computation, store, field, bits).within(instruction.operands[0], _DEEPEST)
    if isinstance(value, Constant) and isinstance(value.value, int):
        number = wrap(value.value, bits[1]) if _is_signed(field) else value.value % (1 << bits[1])
        value = as_type(computation.builder, Constant(number), field.type)
    return value


class _Field:
    def __init__(self, computation: Computation, store: Point, place: Place, bits: tuple[int, int]) -> None:
        self._computation, self._store, self._place = computation, store, place
        self._lowest, self._mask = bits[0], (1 << bits[1]) - 1

    def within(self, word: Value, depth: int) -> Expr | None:
        """What a word has in the field's bits. The text may have more bits, which the assignment drops."""
        computation, lowest = self._computation, self._lowest
        if isinstance(word, int):
            return Constant(word >> lowest)
        made = computation.made_by(word, "load", "and", "or", "add", "sub", "shl") if depth else None
        if made is None or (made.opcode == "load" and made.operands[0] != self._store.instruction.operands[1]):
            return None if lowest else computation.scalar(word, self._store.instruction.types[0]).expr
        if made.opcode == "load":
            return _as_read(computation, self._place, computation.trace.points[made])
        last = made.operands[1]
        if made.opcode == "shl":
            masked = computation.made_by(made.operands[0], "and")
            value = masked if masked and masked.operands[1] == self._mask else made
            return computation.part(value, 0).expr if last == lowest else self.within(word, 0)
        if made.opcode == "and" and isinstance(last, int) and last >> lowest & self._mask in (0, self._mask):
            return self.within(made.operands[0], depth - 1) if last >> lowest & 1 else Constant(0)
        left, right = (self.within(each, depth - 1) for each in made.operands)
        if left is None or right is None:
            return None
        if made.opcode == "or" and Constant(0) in (left, right):
            return right if left == Constant(0) else left
        if made.opcode in ("and", "or"):
            return Operation("&" if made.opcode == "and" else "|", left, right)
        carries = uses.zeros_below(computation.trace, last) < lowest
        return None if carries else added((1, left), (1 if made.opcode == "add" else -1, right))


def _as_read(computation: Computation, field: Place, load: Point) -> Expr:
    builder = computation.builder.afresh()
    name = builder.place(field)
    is_stale = builder.point and builder.resolver.changes.since_access(load, builder.point)
    return Old(name, name.type) if is_stale else name


def _is_signed(field: Place) -> bool:
    return isinstance(field.type.bare, Basic) and field.type.bare.encoding == "signed"

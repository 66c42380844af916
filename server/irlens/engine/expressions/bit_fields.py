"""A bit-field's value, from the shifts and masks that take it out of its word or put it in."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irlens.debuginfo.types import Enumeration
from irlens.engine.expressions.literals import as_type
from irlens.engine.expressions.scalars import INT, INT_BITS, Scalar, converted, type_of_integer
from irlens.engine.expressions.tree import Constant, Expr, Old, Operation, added
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import accesses, uses
from irlens.engine.places.places import Place
from irlens.engine.values.reading import wrap
from irlens.ir.types import IntType
from irlens.ir.values import Instruction, Value

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_SLICING = frozenset(("and", "shl", "lshr", "ashr", "trunc", "zext"))
_DEEPEST = 6


class _Slice(NamedTuple):
    """The bits of a loaded word that `mask` has, moved up by `shift`."""

    load: Instruction
    mask: int
    shift: int = 0
    is_signed: bool = False

    def kept(self, mask: int) -> _Slice:
        return self._replace(mask=self.mask & (mask >> self.shift if self.shift > 0 else mask << -self.shift))


def taken(computation: Computation, instruction: Instruction) -> Scalar | None:
    """A value that has nothing but bits of one field."""
    part = _slice(computation, instruction, _DEEPEST) if _is_from_bit_fields(computation, instruction) else None
    if part is None or not part.mask or not isinstance(instruction.type, IntType):
        return None
    load, lowest = computation.trace.points[part.load], (part.mask & -part.mask).bit_length() - 1
    found = accesses.bit_field_with(computation.builder.resolver, load, (lowest, part.mask.bit_length() - lowest))
    if found is None:
        return None
    field, (start, count) = found
    down, up = max(-start - part.shift, 0), max(start + part.shift, 0)
    mask, whole = part.mask >> start + down, (1 << count - down) - 1
    if part.is_signed and (mask != whole or up or not _is_signed(field)):
        return None
    width, is_unsigned = INT if count < INT_BITS else (INT_BITS if count == INT_BITS else 64, not _is_signed(field))
    value = Scalar(_as_read(computation, field, load), width=width, is_unsigned=is_unsigned)
    expr = Operation(">>", value.expr, Constant(down)) if down else value.expr
    if mask != whole or (_is_signed(field) and not part.is_signed):
        expr = Operation("&", expr, Constant(mask))
    span, value = mask.bit_length() + up, value._replace(expr=expr)
    if up:
        value = converted(computation.unit.info, value, 64, signed=False) if span >= value.width else value
        value = value._replace(expr=Operation("<<", value.expr, Constant(up)))
    as_signed = part.is_signed or span < instruction.type.bits
    return value._replace(as_signed=as_signed, as_unsigned=not part.is_signed, span=span)


def _is_from_bit_fields(computation: Computation, instruction: Instruction) -> bool:
    trace, made = computation.trace, instruction
    for _ in range(_DEEPEST):
        if made.opcode == "load":
            place = accesses.place_of_access(computation.builder.resolver, trace.points[made])[0]
            return place is not None and accesses.is_bit_field(place)
        source = trace.body.definitions.get(str(made.operands[0])) if made.opcode in _SLICING else None
        if source is None or source not in trace.points:
            break
        made = source
    return False


def _slice(computation: Computation, made: Instruction | None, depth: int) -> _Slice | None:
    if made is None or not isinstance(made.type, IntType) or not depth:
        return None
    opcode, amount, every = made.opcode, made.operands[-1], (1 << made.type.bits) - 1
    if opcode == "load":
        return _Slice(made, every)
    part = _slice(computation, computation.made_by(made.operands[0], "load", *_SLICING), depth - 1)
    if part is None or part.is_signed:
        return None
    if opcode in ("trunc", "zext"):
        return part.kept(every)
    if not isinstance(amount, int) or (opcode != "and" and not 0 <= amount < made.type.bits):
        return None
    if opcode == "and":
        return part.kept(amount)
    is_signed = opcode == "ashr" and part.mask.bit_length() + part.shift == made.type.bits
    return part._replace(shift=part.shift + (amount if opcode == "shl" else -amount), is_signed=is_signed).kept(every)


def stored(computation: Computation, store: Point) -> Expr | None:
    """The new value of the one field that a store changes."""
    instruction, resolver = store.instruction, computation.builder.resolver
    type = instruction.types[0]
    if not isinstance(type, IntType):
        return None
    written = uses.bits_written(resolver, instruction, type.bits) or (0, type.bits)
    if (found := accesses.bit_field_with(resolver, store, written)) is None:
        return None
    field, bits = found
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
            return Constant(word >> lowest & self._mask)
        made = computation.made_by(word, "load", "and", "or", "add", "sub", "shl") if depth else None
        if made is None or (made.opcode == "load" and made.operands[0] != self._store.instruction.operands[1]):
            return self._moved_down(word)
        if made.opcode == "load":
            return _as_read(computation, self._place, computation.trace.points[made])
        last = made.operands[1]
        if made.opcode == "shl":
            masked = computation.made_by(made.operands[0], "and")
            value = masked if masked and masked.operands[1] == self._mask else made
            return computation.part(value, 0).expr if last == lowest else self._moved_down(word)
        if made.opcode == "and" and isinstance(last, int) and last >> lowest & self._mask in (0, self._mask):
            return self.within(made.operands[0], depth - 1) if last >> lowest & 1 else Constant(0)
        left, right = (self.within(each, depth - 1) for each in made.operands)
        if left is None or right is None:
            return None
        if made.opcode == "or" and Constant(0) in (left, right):
            return right if left == Constant(0) else left
        if made.opcode in ("and", "or"):
            return Operation("&" if made.opcode == "and" else "|", left, right)
        carries = uses.possible_bits(computation.trace, last) % (1 << lowest)
        return None if carries else added((1, left), (1 if made.opcode == "add" else -1, right))

    def _moved_down(self, word: Value) -> Expr | None:
        whole = self._computation.scalar(word, self._store.instruction.types[0])
        if not self._lowest:
            return whole.expr
        return Operation(">>", whole.expr, Constant(self._lowest)) if whole.width > self._lowest else None


def _as_read(computation: Computation, field: Place, load: Point) -> Expr:
    builder = computation.builder.afresh()
    name = builder.place(field)
    is_stale = builder.point and builder.resolver.changes.since_access(load, builder.point)
    return Old(name, name.type) if is_stale else name


def _is_signed(field: Place) -> bool:
    type = field.type.bare
    _, is_unsigned = (0, type.is_unsigned) if isinstance(type, Enumeration) else type_of_integer(type) or (0, True)
    return not is_unsigned

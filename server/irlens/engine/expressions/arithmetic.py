"""Binary operations, with the casts that make them true as source code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.expressions import casts, conditions, differences, reals, sums
from irlens.engine.expressions.scalars import (
    INT_BITS,
    Scalar,
    bits_of,
    both_read_as,
    constant_in,
    constant_integer,
    converted,
    first_position,
    loses_sign,
    mask_type,
    operated,
    read_as,
)
from irlens.engine.expressions.tree import LIBRARY, Constant, Expr, Operation, total
from irlens.engine.interpretation.conversions import LOW_WORD
from irlens.engine.values.polynomial import Poly, sole_symbol, symbols_in
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_DIVISIONS = {"sdiv": "/", "udiv": "/", "srem": "%", "urem": "%"}
_BIT_SIGNS = {"and": "&", "or": "|", "xor": "^"}
_WIDEST_LOOP = 256
_LONGEST_SCALING = 5  # a shift by more is about bits, and not about a multiple


def binary(computation: Computation, instruction: Instruction) -> Scalar | None:
    opcode, bits = instruction.opcode, bits_of(instruction.type)
    if opcode in reals.SIGNS:
        left, right = computation.part(instruction, 0), computation.part(instruction, 1)
        return reals.real_operation(computation, reals.SIGNS[opcode], left, right, instruction.type)
    if bits == 1:
        return conditions.truth(computation, instruction)
    if distance := _between_pointers(computation, instruction):
        is_size = instruction.opcode != "sub" or bool(distance.marks & LIBRARY)
        return Scalar(distance, as_unsigned=is_size, width=bits)
    if opcode == "sub" and (absolute := _absolute(computation, instruction)):
        return absolute
    if opcode == "ashr" and (extended := casts.extended_in_place(computation, instruction)):
        return extended
    left, right = computation.part(instruction, 0), computation.part(instruction, 1)
    amount = constant_in(right)
    if opcode == "or" and "disjoint" in instruction.flags and amount is not None and 0 < amount < 16:
        opcode = "add"  # as unrolling writes it
    if opcode == "shl" and amount is not None and 0 <= amount <= _LONGEST_SCALING:
        opcode, right = "mul", constant_integer(1 << amount)
    if opcode in ("add", "sub", "mul"):
        return sums.combined(computation, instruction, opcode, left, right)
    if opcode == "and" and amount and left.is_positive and (unit := _rounding_unit(computation, left, amount, bits)):
        return left._replace(expr=total([(unit, Operation("/", left.expr, Constant(unit)))]))
    if opcode == "and" and amount == LOW_WORD and (word := casts.low_word(computation, left)):
        return word
    if opcode in _BIT_SIGNS:
        return _bitwise(computation, _BIT_SIGNS[opcode], left, right, bits)
    return _shift_or_division(computation, instruction, left, right)


def _absolute(computation: Computation, difference: Instruction) -> Scalar | None:
    """flang writes `abs(n)` as `(n ^ sign) - sign`."""
    flipped, sign = computation.made_by(difference.operands[0], "xor"), difference.operands[1]
    shift, bits = computation.made_by(sign, "ashr") if flipped else None, bits_of(difference.type)
    if not (flipped and shift and shift.operands == (flipped.operands[0], bits - 1) and flipped.operands[1] == sign):
        return None
    operand = read_as(computation.builder, computation.part(shift, 0), bits, signed=True)
    return operand._replace(expr=Operation("abs", operand.expr), as_signed=operand.width <= bits, as_unsigned=False)


def _rounding_unit(computation: Computation, count: Scalar, mask: int, bits: int) -> int | None:
    """The vectoriser rounds a count down to a multiple of 4 with `and 0x7ffffffc`."""
    unit = mask & -mask
    fits_int = count.magnitude < INT_BITS or not computation.builder.conventions.has_unsigned
    keeps_the_rest = mask + unit == 1 << bits - 1 or (mask + unit == 1 << 31 and fits_int)
    return unit if 1 < unit <= _WIDEST_LOOP and keeps_the_rest else None


def _between_pointers(computation: Computation, instruction: Instruction) -> Expr | None:
    """The polynomial finds the two ends, and the element size that the source leaves unsaid."""
    value = computation.trace.operands.result(instruction)[1]
    if not isinstance(value, Poly) or not computation.builder.conventions.has_addresses:
        return None
    if instruction.opcode == "sub" and sum(symbol.is_pointer for symbol in symbols_in(value)) == 2:
        return computation.builder.afresh().number(value)
    division = sole_symbol(value)
    return differences.quotient(computation.builder.afresh(), division) if division and division.operator else None


def _bitwise(computation: Computation, sign: str, left: Scalar, right: Scalar, bits: int) -> Scalar:
    mask = constant_in(right)
    is_small = sign == "&" and (left.is_positive or right.is_positive)
    if mask is not None:
        if mask < 0 and left.as_unsigned and not (sign == "&" and ~mask < 1 << bits // 2) and mask != -1:
            mask, right = mask % (1 << bits), read_as(computation.builder, right, bits, signed=False)
        right = right._replace(width=mask_type(mask)[0], is_unsigned=mask_type(mask)[1])
    if not is_small and loses_sign(left, right, bits):
        left = converted(computation.unit.info, left, bits, signed=True)
    if sign == "^" and mask == -1:
        expr = Operation("~", left.expr)
    elif sign == "&" and mask is not None and 0 <= ~mask < 1 << bits // 2:
        expr = Operation(sign, left.expr, Operation("~", Constant(~mask)))
    else:
        expr = Operation(sign, left.expr, right.expr)
    type = max(left.type, right.type)
    as_signed = is_small or (left.as_signed and right.as_signed)
    if sign == "&":
        as_unsigned = left.as_unsigned or right.as_unsigned
        span = min((each.magnitude for each in (left, right) if each.as_unsigned), default=type[0])
    else:
        as_unsigned = left.as_unsigned and right.as_unsigned
        span = max(left.magnitude, right.magnitude) if as_unsigned or not type[1] else type[0]
    return operated(expr, bits, type, as_signed, as_unsigned, span + 1, first_position(left, right))


def _shift_or_division(
    computation: Computation, instruction: Instruction, left: Scalar, right: Scalar
) -> Scalar | None:
    opcode, bits, info = instruction.opcode, bits_of(instruction.type), computation.unit.info
    signed, amount = opcode in ("sdiv", "srem", "ashr"), constant_in(right)
    has_casts = computation.builder.conventions.has_unsigned
    position = first_position(left, right)
    if opcode in _DIVISIONS:
        if not (signed or has_casts or left.as_unsigned) and computation.keeps_guards:
            return None  # Fortran cannot say it
        left, right = both_read_as(computation.builder, left, right, bits, signed)
        sign, type = _DIVISIONS[opcode], max(left.type, right.type)
        span = right.magnitude if sign == "%" else max(left.magnitude - (abs(amount or 1).bit_length() - 1), 0)
        as_signed = signed or left.is_positive or (right.is_positive and sign == "%")
        as_signed = as_signed or (sign == "/" and (amount or 0) > 1)
        is_positive = not signed or (left.as_unsigned and right.as_unsigned)
        return operated(Operation(sign, left.expr, right.expr), bits, type, as_signed, is_positive, span, position)
    if (count := computation.made_by(instruction.operands[1], "zext")) and bits_of(count.types[0]) == INT_BITS:
        right = read_as(computation.builder, computation.part(count, 0), INT_BITS, signed=True)  # it is never negative
    elif not right.as_signed:
        right = read_as(computation.builder, right, bits, signed=False)
    if opcode == "shl":
        left = converted(info, left, bits, not left.is_unsigned) if left.width < bits else left
        as_signed = "nsw" in instruction.flags and left.as_signed
        as_unsigned = "nuw" in instruction.flags and left.as_unsigned
        expr, span = Operation("<<", left.expr, right.expr), left.magnitude + (bits if amount is None else amount)
        return operated(expr, bits, left.type, as_signed, as_unsigned, span, left.position)
    left = read_as(computation.builder, left, bits, signed)
    is_other_kind = not left.reads_as(signed) and (left.width < bits or bits < min(left.width, INT_BITS))
    if is_other_kind or (left.width < bits and (amount is None or amount >= left.width)):
        left = converted(info, left, bits, signed)
    expr = Operation("shifta" if signed and not has_casts else ">>", left.expr, right.expr)
    as_signed, span = signed or left.is_positive or bool(amount), max(left.magnitude - (amount or 0), 0)
    return operated(expr, bits, left.type, as_signed, not signed or left.is_positive, span, position)

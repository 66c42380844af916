"""Conversions. One is written where the language would not make it by itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.expressions import conditions
from irlens.engine.expressions.scalars import (
    INT,
    INT_BITS,
    Scalar,
    as_real,
    bits_of,
    converted,
    element_of,
    integer_type,
    is_truth,
    read_as,
    rounded,
    without_sign,
)
from irlens.engine.expressions.tree import Constant, Sum, added, total
from irlens.engine.values.reading import wrap
from irlens.ir.types import FloatType, IntType, Type
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation


def conversion(computation: Computation, instruction: Instruction) -> Scalar | None:
    opcode, info, conventions = instruction.opcode, computation.unit.info, computation.builder.conventions
    before, after = bits_of(instruction.types[0]), bits_of(instruction.type)
    if opcode == "trunc" and after == 1:
        return conditions.truth(computation, instruction)
    if opcode in ("bitcast", "inttoptr", "addrspacecast"):
        return None
    operand = computation.part(instruction, 0)
    if opcode in ("ptrtoint", "ptrtoaddr"):
        return converted(info, operand, after, signed=False) if conventions.has_addresses else None
    if opcode in ("fpext", "fptrunc"):
        if conventions.converts_silently and operand.is_real:
            return rounded(info, operand, before)
        is_integer_widened = opcode == "fpext" and not operand.is_real
        return as_real(info, operand._replace(is_real=False), before if is_integer_widened else after)
    if opcode in ("fptosi", "fptoui"):
        return converted(info, rounded(info, operand, before), after, signed=opcode == "fptosi")
    if opcode == "trunc":
        is_said = not conventions.converts_silently and operand.width > after
        return narrowed(computation, operand, instruction) if is_said else _truncated(operand, instruction, after)
    signed = opcode in ("sext", "sitofp")
    operand = _as_extended(computation, operand, instruction, signed)
    if opcode in ("sitofp", "uitofp"):
        return operand if conventions.converts_silently else as_real(info, operand, after)
    as_unsigned, span = not signed or (operand.is_positive and before > 1), min(operand.span, before)
    if not conventions.converts_silently and operand.width < after:
        operand = converted(info, operand, after, signed)
    return operand._replace(as_signed=True, as_unsigned=as_unsigned, span=span)


def _as_extended(computation: Computation, operand: Scalar, extension: Instruction, signed: bool) -> Scalar:
    """With the value that the extension reads in its bits."""
    bits, is_either = bits_of(extension.types[0]), "nneg" in extension.flags
    if bits == 1:
        return operand._replace(expr=added((-1, operand.expr)), as_unsigned=False) if signed else operand
    if is_either and (operand.as_signed or operand.as_unsigned):
        return operand
    if signed or is_either or operand.as_unsigned or computation.builder.conventions.has_unsigned:
        return read_as(computation.builder, operand, bits, signed)
    if bits >= INT_BITS and not computation.keeps_guards:  # flang's own counts are never negative
        return operand
    if bits >= INT_BITS and extension.opcode == "zext":
        operand = converted(computation.unit.info, operand, bits_of(extension.type), signed=True)
    return operand._replace(expr=without_sign(operand.expr, bits), width=max(operand.width, INT_BITS))


def _truncated(operand: Scalar, instruction: Instruction, bits: int) -> Scalar:
    """The cast is written only where a use needs it: an assignment narrows by itself."""
    flags, type = instruction.flags, operand.expr.type
    if is_truth(type) or operand.width <= bits:
        as_unsigned = operand.is_unsigned or operand.is_positive
        return operand._replace(as_signed=not operand.is_unsigned, as_unsigned=as_unsigned or "nuw" in flags)
    as_unsigned = "nuw" in flags and (operand.as_signed or operand.as_unsigned)
    return operand._replace(as_signed="nsw" in flags and operand.as_signed, as_unsigned=as_unsigned)


def extended_in_place(computation: Computation, shift: Instruction) -> Scalar | None:
    """`(int)(x + k)` in a wide register is `((x << 32) + (k << 32)) >> 32`, and with `>> 30` it is four times that."""
    back, addend, bits = shift.operands[1], 0, bits_of(shift.type)
    raised = computation.made_by(shift.operands[0], "shl", "add")
    if raised and raised.opcode == "add" and isinstance(constant := raised.operands[1], int):
        raised, addend = computation.made_by(raised.operands[0], "shl"), constant
    distance = raised.operands[1] if raised and raised.opcode == "shl" else None
    if not (raised and isinstance(distance, int) and isinstance(back, int) and 0 <= back <= distance):
        return None
    if (kept := bits - distance) not in (8, 16, 32) or (back < distance and addend % (1 << distance)):
        return None
    operand = computation.part(raised, 0)
    operand = operand._replace(expr=added((1, operand.expr), (addend >> distance, Constant(1)))) if addend else operand
    is_said = computation.builder.conventions.has_unsigned or kept < INT_BITS
    is_said = is_said or (integer_type(operand.expr) or INT)[0] > kept  # Fortran's `size` is an integer already
    narrow = converted(computation.unit.info, operand, kept, signed=True) if is_said else operand
    if back == distance:
        return narrow
    if is_said and bits - back > INT_BITS and not computation.is_argument:
        narrow = converted(computation.unit.info, narrow, bits, signed=True)
    return narrow._replace(expr=total([(1 << distance - back, narrow.expr)]), as_unsigned=False, span=bits - back)


def low_word(computation: Computation, masked: Scalar) -> Scalar | None:
    """An `int`'s `n - 1` in a wide register is `(n + 0xffffffff) & 0xffffffff`."""
    if not isinstance(sum := masked.expr, Sum) or sum.constant >> INT_BITS - 1 != 1:
        return None
    word = masked._replace(expr=total(sum.terms, wrap(sum.constant, INT_BITS)))
    if not computation.builder.conventions.has_unsigned:
        return word
    return converted(computation.unit.info, word, INT_BITS, signed=False)._replace(as_signed=True)


def with_own_type(computation: Computation, value: Scalar, type: Type) -> Scalar:
    """For a value that goes where no declaration converts it. A `float` is passed as a `double` by itself."""
    info, bits = computation.unit.info, bits_of(type)
    if isinstance(element_of(type), FloatType):
        return rounded(info, as_real(info, value, bits), bits)
    if isinstance(type, IntType) and value.width != bits >= INT_BITS:
        return converted(info, value, bits, signed=not value.is_unsigned)
    return value


def narrowed(computation: Computation, operand: Scalar, truncation: Instruction) -> Scalar:
    bits = bits_of(truncation.type)
    conventions = computation.builder.conventions
    is_unsigned = bits < INT_BITS and conventions.has_unsigned if conventions.converts_silently else operand.is_unsigned
    return converted(computation.unit.info, operand, bits, signed=not is_unsigned)

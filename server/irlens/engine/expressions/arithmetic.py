"""Arithmetic and conversions, with the casts that make them true as source code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.types import SourceType
from irlens.engine.expressions import conditions, differences, literals, sums
from irlens.engine.expressions.scalars import (
    INT,
    INT_BITS,
    LATE,
    Scalar,
    as_real,
    bits_of,
    both_read_as,
    constant_integer,
    converted,
    element_of,
    integer_type,
    is_truth,
    loses_sign,
    mask_type,
    operated,
    read_as,
    rounded,
    type_of_constants,
    without_sign,
)
from irlens.engine.expressions.tree import LIBRARY, Constant, Expr, Operation, Sum, added, total
from irlens.engine.expressions.upper_bounds import with_ubound
from irlens.engine.values.polynomial import Poly, sole_symbol, symbols_in
from irlens.engine.values.reading import wrap
from irlens.ir.types import FloatType, IntType, Type
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

REAL_SIGNS = {"fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/", "frem": "%"}
_DIVISIONS = {"sdiv": "/", "udiv": "/", "srem": "%", "urem": "%"}
_BIT_SIGNS = {"and": "&", "or": "|", "xor": "^"}
_LOW_WORD = 0xFFFFFFFF
_WIDEST_LOOP = 256
_LARGEST_STEP = 1 << 16  # a larger factor is no size, but such as a hash has
_LONGEST_SCALING = 5  # a shift by more is about bits, and not about a multiple


def constant_in(scalar: Scalar) -> int | None:
    expr = scalar.expr
    return expr.value if isinstance(expr, Constant) and isinstance(expr.value, int) else None


def real_type(computation: Computation, type: Type) -> SourceType:
    return computation.unit.info.basic("float", bits_of(type) // 8)


def binary(computation: Computation, instruction: Instruction) -> Scalar | None:
    opcode, bits = instruction.opcode, bits_of(instruction.type)
    if opcode in REAL_SIGNS:
        left, right = computation.part(instruction, 0), computation.part(instruction, 1)
        return real_operation(computation, REAL_SIGNS[opcode], left, right, instruction.type)
    if bits == 1:
        return conditions.truth(computation, instruction)
    if distance := _between_pointers(computation, instruction):
        is_size = instruction.opcode != "sub" or bool(distance.marks & LIBRARY)
        return Scalar(distance, as_unsigned=is_size, width=bits)
    if opcode == "sub" and (absolute := _absolute(computation, instruction)):
        return absolute
    if opcode == "ashr" and (extended := _extended_in_place(computation, instruction)):
        return extended
    left, right = computation.part(instruction, 0), computation.part(instruction, 1)
    amount = constant_in(right)
    if opcode == "or" and "disjoint" in instruction.flags and amount is not None and 0 < amount < 16:
        opcode = "add"  # as unrolling writes it
    if opcode == "shl" and amount is not None and 0 <= amount <= _LONGEST_SCALING:
        opcode, right = "mul", constant_integer(1 << amount)
    if opcode in ("add", "sub", "mul"):
        return _ring(computation, instruction, opcode, left, right)
    if opcode == "and" and amount and left.is_positive and (unit := _rounding_unit(computation, left, amount, bits)):
        return left._replace(expr=total([(unit, Operation("/", left.expr, Constant(unit)))]))
    if opcode == "and" and amount == _LOW_WORD and isinstance(left.expr, Sum) and left.expr.constant >> 31 == 1:
        word = left._replace(expr=total(left.expr.terms, wrap(left.expr.constant, INT_BITS)))  # `n - 1`, widened
        has_unsigned = computation.builder.conventions.has_unsigned
        return (
            converted(computation.unit.info, word, INT_BITS, signed=False)._replace(as_signed=True)
            if has_unsigned
            else word
        )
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


def _extended_in_place(computation: Computation, shift: Instruction) -> Scalar | None:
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


def in_source_order(computation: Computation, left: Scalar, right: Scalar) -> tuple[Scalar, Scalar]:
    """The optimiser swaps operands at will. The assigned place comes first, and then they go as they were read."""
    if computation.target is not None and computation.target in (left.expr, right.expr):
        return (left, right) if left.expr == computation.target else (right, left)
    return (right, left) if right.position < left.position else (left, right)


def first_position(*parts: Scalar) -> tuple[int, int]:
    return next((part.position for part in parts if 0 <= part.position[0] < LATE[0]), parts[0].position)


def real_operation(computation: Computation, sign: str, left: Scalar, right: Scalar, type: Type) -> Scalar:
    bits = bits_of(type)
    left, right = (rounded(computation.unit.info, each, bits) for each in (left, right))
    if sign in "+*":
        left, right = in_source_order(computation, left, right)
    if sign == "*" and isinstance(right.expr, Constant) and not isinstance(left.expr, Operation):
        left, right = right, left
    if sign in "+-" and (positive := _without_minus(right.expr)):
        sign, right = "-" if sign == "+" else "+", right._replace(expr=positive)
    elif sign == "+" and (positive := _without_minus(left.expr)):
        sign, left, right = "-", right, left._replace(expr=positive)
    if not any(each.is_real and each.width >= bits for each in (left, right)):  # two `float`s would give a `float`
        left = as_real(computation.unit.info, left._replace(is_real=False), bits)
    first, second = literals.beside_each_other(computation.builder, left, right)
    expr = Operation(sign, first, second, type=real_type(computation, type))
    return Scalar(expr, width=bits, is_real=True, position=first_position(left, right))


def _without_minus(expr: Expr) -> Expr | None:
    if isinstance(expr, Constant):
        return Constant(-expr.value, expr.type) if isinstance(expr.value, (int, float)) and expr.value < 0 else None
    if isinstance(expr, Operation) and expr.operator == "negative":
        return expr.operands[0]
    if isinstance(expr, Operation) and expr.operator in ("*", "/"):
        left, right = expr.operands
        if first := _without_minus(left):
            return Operation(expr.operator, first, right, type=expr.type)
        if second := _without_minus(right):
            return Operation(expr.operator, left, second, type=expr.type)
    return None


def negation(computation: Computation, instruction: Instruction) -> Scalar:
    operand = computation.part(instruction, 0)
    return operand._replace(expr=Operation("negative", operand.expr, type=operand.expr.type))


def _ring(computation: Computation, instruction: Instruction, opcode: str, left: Scalar, right: Scalar) -> Scalar:
    """Sums and products are right in their low bits however their operands are read."""
    bits, flags, info = bits_of(instruction.type), instruction.flags, computation.unit.info
    if opcode != "sub":
        left, right = in_source_order(computation, left, right)
    factor = constant_in(right)
    span = left.magnitude + right.magnitude if opcode == "mul" else max(left.magnitude, right.magnitude) + 1
    if opcode == "add" and left.is_positive and factor is not None and factor < 0:
        span -= 1
    if max(left.width, right.width) < bits and _may_outgrow(computation, instruction, left, right, span):
        signed = opcode != "mul" or "nsw" in flags or not (left.as_unsigned and right.as_unsigned)
        if constant_in(left) is None:
            left = converted(info, left, bits, signed)
        else:
            right = converted(info, right, bits, signed)
    is_unsigned_product = opcode == "mul" and "nuw" in flags and "nsw" not in flags and span >= bits
    if (
        is_unsigned_product
        and max(left.type, right.type) == (bits, False)
        and computation.builder.conventions.has_unsigned
    ):
        left = converted(info, left, bits, signed=False)
    if opcode == "mul" and left.type == (bits, True) and factor is not None and factor < -_LARGEST_STEP:
        right = read_as(computation.builder, right, bits, signed=False)
    type, expr = max(left.type, right.type), sums.regrouped(opcode, left.expr, right.expr)
    as_signed = "nsw" in flags and left.as_signed and right.as_signed
    as_unsigned = "nuw" in flags and left.as_unsigned and right.as_unsigned
    if not computation.builder.conventions.has_unsigned:
        expr = with_ubound(expr)
    elif not sums.keeps_types(expr, type, left, right):
        expr = sums.as_written(opcode, left.expr, right.expr)
    elif type_of_constants(expr)[0] > type[0]:
        type, as_signed, as_unsigned = type_of_constants(expr), type[0] < bits, False
    if type[1] and (opcode == "sub" or not (left.as_unsigned and right.as_unsigned)):
        span = type[0]  # below zero, it wraps
    is_exact = type[0] <= bits or as_unsigned or (as_signed and not type[1])
    if is_exact and computation.is_never_negative(instruction.result or ""):
        as_signed = as_unsigned = True
    return operated(expr, bits, type, as_signed, as_unsigned, span, first_position(left, right))


def _may_outgrow(computation: Computation, instruction: Instruction, left: Scalar, right: Scalar, span: int) -> bool:
    """Whether the text, which has narrower types, might wrap where the IR does not. A size reads best as it was
    written."""
    if not computation.builder.conventions.has_unsigned:  # Its sizes and offsets are all wide, and are not divided.
        users = computation.trace.users.get(instruction.result or "", ())
        return max(left.width, right.width) < INT_BITS or (
            instruction.opcode == "mul"
            and (computation.keeps_guards or any(each.opcode in ("srem", "sdiv", "sitofp") for each in users))
            and any(computation.made_by(each, "sext") for each in instruction.operands)
        )
    width, is_unsigned = max(left.type, right.type)
    if (is_unsigned and instruction.opcode == "sub") or loses_sign(left, right, bits_of(instruction.type)):
        return True
    is_product = instruction.opcode == "mul" and constant_in(right) is None
    return span >= width + is_unsigned and (is_product or not computation.is_argument)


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
    if not right.as_signed:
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


def conversion(computation: Computation, instruction: Instruction) -> Scalar | None:
    opcode, source, info = instruction.opcode, instruction.types[0], computation.unit.info
    before, after = bits_of(source), bits_of(instruction.type)
    conventions = computation.builder.conventions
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
        truncated = _truncated(operand, instruction, after)
        is_said = not conventions.converts_silently and operand.width > after
        return narrowed(computation, truncated, instruction) if is_said else truncated
    signed = opcode in ("sext", "sitofp")
    if before == 1:
        operand = operand._replace(expr=added((-1, operand.expr)), as_unsigned=False) if signed else operand
    elif not (signed or conventions.has_unsigned or operand.as_unsigned or "nneg" in instruction.flags):
        if before < INT_BITS or computation.keeps_guards:  # flang's own counts are never negative
            wide = converted(info, operand, after, True) if before >= INT_BITS and opcode == "zext" else operand
            operand = wide._replace(expr=without_sign(wide.expr, before), width=max(wide.width, INT_BITS))
    elif not ("nneg" in instruction.flags and (operand.as_signed or operand.as_unsigned)):
        operand = read_as(computation.builder, operand, before, signed)
    if opcode in ("sitofp", "uitofp"):
        return operand if conventions.converts_silently else as_real(info, operand, after)
    is_positive = not signed or operand.is_positive
    as_unsigned = is_positive and (before > 1 or not signed)
    span = min(operand.span, before)
    if not conventions.converts_silently and operand.width < after:
        operand = converted(info, operand, after, signed)
    return operand._replace(as_signed=True, as_unsigned=as_unsigned, span=span)


def _truncated(operand: Scalar, instruction: Instruction, bits: int) -> Scalar:
    """The cast is written only where a use needs it: an assignment narrows by itself."""
    flags, type = instruction.flags, operand.expr.type
    if is_truth(type) or operand.width <= bits:
        as_unsigned = operand.is_unsigned or operand.is_positive
        return operand._replace(as_signed=not operand.is_unsigned, as_unsigned=as_unsigned or "nuw" in flags)
    as_unsigned = "nuw" in flags and (operand.as_signed or operand.as_unsigned)
    return operand._replace(as_signed="nsw" in flags and operand.as_signed, as_unsigned=as_unsigned)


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
    signed = (
        bits >= INT_BITS or not conventions.has_unsigned if conventions.converts_silently else not operand.is_unsigned
    )
    return converted(computation.unit.info, operand, bits, signed)

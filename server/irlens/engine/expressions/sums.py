"""Sums and products of integers, regrouped only where that does not change the type in which a step is computed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.expressions.scalars import (
    INT_BITS,
    IntegerType,
    Scalar,
    bits_of,
    constant_in,
    converted,
    first_position,
    in_source_order,
    integer_type,
    loses_sign,
    operated,
    read_as,
    type_of_constants,
)
from irlens.engine.expressions.tree import Constant, Expr, Operation, Product, Sum, Term, added, total
from irlens.engine.expressions.upper_bounds import with_ubound
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_LARGEST_STEP = 1 << 16  # a larger factor is no size, but such as a hash has


def combined(computation: Computation, instruction: Instruction, opcode: str, left: Scalar, right: Scalar) -> Scalar:
    """Sums and products are right in their low bits however their operands are read."""
    bits, flags, info = bits_of(instruction.type), instruction.flags, computation.unit.info
    if opcode != "sub":
        left, right = in_source_order(computation.target, left, right)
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
    has_unsigned = computation.builder.conventions.has_unsigned
    is_unsigned_product = has_unsigned and opcode == "mul" and "nuw" in flags and "nsw" not in flags
    if is_unsigned_product and span >= bits and max(left.type, right.type) == (bits, False):
        left = converted(info, left, bits, signed=False)
    if opcode == "mul" and left.type == (bits, True) and factor is not None and factor < -_LARGEST_STEP:
        right = read_as(computation.builder, right, bits, signed=False)
    type, expr = max(left.type, right.type), _regrouped(opcode, left.expr, right.expr)
    as_signed = "nsw" in flags and left.as_signed and right.as_signed
    as_unsigned = "nuw" in flags and left.as_unsigned and right.as_unsigned
    if not has_unsigned:
        expr = with_ubound(expr)
    elif not _keeps_types(expr, type, left, right):
        expr = _as_written(opcode, left.expr, right.expr)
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


def _regrouped(opcode: str, left: Expr, right: Expr) -> Expr:
    """With like terms gathered, and the constant where people write it."""
    if opcode != "mul":
        return added((1, left), (1 if opcode == "add" else -1, right))
    if isinstance(right, Constant) and isinstance(factor := right.value, int):
        is_whole = isinstance(left, Sum) and (len(left.terms) > 1 or left.constant)
        return total([(factor, left)]) if is_whole and factor != -1 else added((factor, left))
    scale, factors = 1, list[Expr]()
    for each in (left, right):
        if isinstance(each, Sum) and len(each.terms) == 1 and not each.constant:
            scale, each = scale * each.terms[0][0], each.terms[0][1]
        factors += _factors(each)
    return total([(scale, Product(tuple(factors)))])


def _as_written(opcode: str, left: Expr, right: Expr) -> Expr:
    """With each operand in its own parentheses."""
    if opcode == "mul":
        return Operation("*", right, left) if isinstance(right, Constant) else Operation("*", left, right)
    terms, constant = [], 0
    for sign, each in ((1, left), (1 if opcode == "add" else -1, right)):
        if isinstance(each, Constant) and isinstance(each.value, int):
            constant += sign * each.value
        else:  # `-a*b` would negate `a` alone
            terms.append((sign, Sum(((1, each),)) if sign < 0 and isinstance(each, Product) else each))
    return Sum(tuple(terms), constant)


def _keeps_types(expr: Expr, type: IntegerType, left: Scalar, right: Scalar) -> bool:
    """Whether `expr`, which regroups an operation in `type`, wraps just where its operands and that operation do."""
    opened = [each for each in (left, right) if isinstance(each.expr, (Sum, Product))]
    if not opened:
        return True
    if any(each.width < type[0] and (each.is_unsigned or each.span >= each.width) for each in opened):
        return False
    if type[0] > INT_BITS and _has_narrow_step(expr, type[0], [*_terms(left.expr), *_terms(right.expr)]):
        return False
    is_known = all(integer_type(term) for _, term in _terms(expr))
    return not is_known or type[0] < (found := integer_type(expr) or type)[0] or max(found, (INT_BITS, False)) == type


def _has_narrow_step(expr: Expr, width: int, known: list[Term]) -> bool:
    """C computes from the left, so `b + c + a` adds two `int`s though `a` is a `long`. The `known` terms are meant."""

    def are_narrow(parts: list[Expr]) -> bool:
        return len(parts) > 1 and all(_width(each, width) < width for each in parts[:2])

    terms = [*_terms(expr), *([(expr.constant, Constant(1))] if isinstance(expr, Sum) and expr.constant else [])]
    terms.insert(0, terms.pop(next((at for at, (factor, _) in enumerate(terms) if factor > 0), 0)))  # as it is printed
    for at, (factor, term) in enumerate(terms):
        is_negated = at == 0 and factor < 0
        is_new = is_negated or not ((factor, term) in known or (-factor, term) in known or term == Constant(1))
        if is_new and are_narrow([Constant(factor)] * (is_negated or abs(factor) != 1) + _factors(term)):
            return True
    return are_narrow([total([each]) for each in terms[:2]])


def _width(expr: Expr, unknown: int) -> int:
    """A `bool` or an enumeration has no integer type here, but a size."""
    size = expr.type.bare.size if expr.type else None
    return (integer_type(expr) or (8 * size if size else unknown, False))[0]


def _terms(expr: Expr) -> tuple[Term, ...]:
    return expr.terms if isinstance(expr, Sum) else ((1, expr),)


def _factors(expr: Expr) -> list[Expr]:
    return list(expr.factors) if isinstance(expr, Product) else [expr]

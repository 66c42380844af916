"""Floating-point arithmetic, in the order and the precision that the IR has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.types import SourceType
from irlens.engine.expressions import literals
from irlens.engine.expressions.scalars import (
    Scalar,
    as_real,
    bits_of,
    first_position,
    in_source_order,
    rounded,
)
from irlens.engine.expressions.tree import Constant, Expr, Operation
from irlens.ir.types import Type
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

SIGNS = {"fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/", "frem": "%"}


def real_type(computation: Computation, type: Type) -> SourceType:
    return computation.unit.info.basic("float", bits_of(type) // 8)


def real_operation(computation: Computation, sign: str, left: Scalar, right: Scalar, type: Type) -> Scalar:
    bits = bits_of(type)
    left, right = (rounded(computation.unit.info, each, bits) for each in (left, right))
    if sign in "+*":
        left, right = in_source_order(computation.target, left, right)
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

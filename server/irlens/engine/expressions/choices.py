"""A `select`, or a `phi` that is one, as the choice between two values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.expressions import literals
from irlens.engine.expressions.conditions import as_address, as_select, condition, truth
from irlens.engine.expressions.scalars import (
    Scalar,
    as_real,
    constant_in,
    converted,
    is_truth,
    loses_sign,
    operated,
    read_as,
)
from irlens.engine.expressions.tree import (
    Constant,
    Expr,
    Operation,
)
from irlens.ir.types import I1, FloatType, IntType, PointerType, Type, VectorType
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_LONGEST_MERGE = 72


def merged(computation: Computation, phi: Instruction) -> Scalar | None:
    select = as_select(computation, phi)
    found = choice(computation, select) if select else None
    return found if found and found.expr.is_complete and found.expr.length <= _LONGEST_MERGE else None


def either(test: Expr, chosen: Expr, other: Expr) -> Operation:
    if isinstance(test, Operation) and test.operator == "!":
        test, chosen, other = test.operands[0], other, chosen
    is_mixed = chosen.type and other.type and is_truth(chosen.type) != is_truth(other.type)
    return Operation("?", test, chosen, other, type=None if is_mixed else chosen.type or other.type)


def choice(computation: Computation, select: Instruction) -> Scalar | None:
    type = select.type.element if isinstance(select.type, VectorType) else select.type
    if type is I1:
        return truth(computation, select)
    test = condition(computation, select.operands[0], True)
    if isinstance(test, Constant):
        return computation.part(select, 1 if test.value else 2)
    chosen, other = computation.part(select, 1), computation.part(select, 2)
    if isinstance(type, PointerType) and isinstance(test, Operation):
        ends = [each._replace(expr=as_address(computation, each.expr)) for each in (chosen, other)]
        chosen, other = ends if {each.expr for each in ends} == set(test.operands) else (chosen, other)
    chosen, other = _in_one_type(computation, chosen, other, type)
    first = literals.compared_with(computation.builder, chosen.expr, other.expr.type)
    second = literals.compared_with(computation.builder, other.expr, chosen.expr.type)
    expr = either(test, first, second)
    test, first, second = expr.operands
    is_extremum = isinstance(test, Operation) and test.operator[0] in "<>" and set(test.operands) == {first, second}
    if isinstance(test, Operation) and is_extremum and computation.builder.conventions.guards_extents:
        is_larger = (test.operator[0] == ">") == (test.operands[0] == first)  # flang writes `max` and `min` so
        expr = Operation("max" if is_larger else "min", *test.operands, type=expr.type)
    if isinstance(type, FloatType):
        return Scalar(
            expr,
            width=max(chosen.width, other.width),
            is_real=chosen.is_real or other.is_real,
            position=chosen.position,
        )
    as_signed, as_unsigned = chosen.as_signed and other.as_signed, chosen.as_unsigned and other.as_unsigned
    common = max(chosen.type, other.type)
    span = max(chosen.magnitude, other.magnitude) if as_unsigned or not common[1] else common[0]
    return operated(
        expr,
        type.bits if isinstance(type, IntType) else common[0],
        common,
        as_signed,
        as_unsigned,
        span,
        chosen.position,
    )


def _in_one_type(computation: Computation, chosen: Scalar, other: Scalar, type: Type) -> tuple[Scalar, Scalar]:
    builder, info = computation.builder, computation.unit.info
    if isinstance(type, FloatType) and not builder.conventions.has_unsigned:  # `merge` converts nothing
        return as_real(info, chosen, type.bits), as_real(info, other, type.bits)
    if not isinstance(type, IntType):
        return chosen, other
    if loses_sign(chosen, other, type.bits):
        return converted(info, chosen, type.bits, signed=True), other
    is_unsigned = max(chosen.type, other.type) == (type.bits, True)  # C converts a negative constant; a reader cannot
    first, second = (
        read_as(builder, each, type.bits, signed=False) if is_unsigned and (constant_in(each) or 0) < -1 else each
        for each in (chosen, other)
    )
    return first, second

"""Finds `ubound` again in what flang computes for it, which has a case for an empty dimension."""

from __future__ import annotations

from irlens.debuginfo.types import Array
from irlens.engine.expressions.tree import Constant, Expr, Operation, Sum, added


def with_ubound(expr: Expr) -> Expr:
    """Of `a(0:)`, it is `size(a) - (size(a) /= 0)`, or at -O0 `merge(1, 0, size(a) == 0) + size(a) - 1`."""
    for factor, size in expr.terms if isinstance(expr, Sum) else ():
        if not isinstance(size, Operation) or size.operator != "size" or (lower := _lower_bound(size)) is None:
            continue
        is_empty, is_filled = (Operation(sign, size, Constant(0)) for sign in ("==", "!="))
        forms = [added((1, Operation("?", is_empty, Constant(1), Constant(lower))), (-1, Constant(1)))]
        forms += [added((-1, is_filled)), added((1, is_empty), (-1, Constant(1)))] if lower == 0 else []
        for form in forms:
            rest = added((1, expr), (-factor, size), (-factor, form))
            if not any(part in (is_empty, is_filled) for part in rest.walk()) and rest.length < expr.length:
                return added((factor, Operation("ubound", *size.operands, type=size.type)), (1, rest))
    return expr


def _lower_bound(size: Operation) -> int | None:
    """As the dimension is declared."""
    match size.operands:
        case (array, Constant(value=int(dimension))) if array.type and isinstance(type := array.type.bare, Array):
            is_declared = type.attribute == "assumed-shape" and 0 < dimension <= len(type.subranges)
            lower = type.subranges[dimension - 1].lower if is_declared else None
            return lower if isinstance(lower, int) else None
    return None

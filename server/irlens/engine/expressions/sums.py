"""Sums and products of integers, regrouped only where that does not change the type in which a step is computed."""

from __future__ import annotations

from irlens.engine.expressions.scalars import INT_BITS, IntegerType, Scalar, integer_type
from irlens.engine.expressions.tree import Constant, Expr, Operation, Product, Sum, Term, added, total


def regrouped(opcode: str, left: Expr, right: Expr) -> Expr:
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


def as_written(opcode: str, left: Expr, right: Expr) -> Expr:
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


def keeps_types(expr: Expr, type: IntegerType, left: Scalar, right: Scalar) -> bool:
    """Whether `expr`, which regroups an operation in `type`, wraps just where its operands and that operation do."""
    opened = [each for each in (left, right) if isinstance(each.expr, (Sum, Product))]
    if not opened:
        return True
    if any(each.width < type[0] and (each.is_unsigned or each.span >= each.width) for each in opened):
        return False
    if type[0] > INT_BITS and has_narrow_step(expr, type[0], [*_terms(left.expr), *_terms(right.expr)]):
        return False
    is_known = all(integer_type(term) for _, term in _terms(expr))
    return not is_known or type[0] < (found := integer_type(expr) or type)[0] or max(found, (INT_BITS, False)) == type


def has_narrow_step(expr: Expr, width: int, known: list[Term]) -> bool:
    """C computes from the left, so `b + c + a` adds two `int`s though `a` is a `long`. The `known` terms are meant."""

    def are_narrow(parts: list[Expr]) -> bool:
        return len(parts) > 1 and all((integer_type(each) or (width, False))[0] < width for each in parts[:2])

    terms = [*_terms(expr), *([(expr.constant, Constant(1))] if isinstance(expr, Sum) and expr.constant else [])]
    terms.insert(0, terms.pop(next((at for at, (factor, _) in enumerate(terms) if factor > 0), 0)))  # as it is printed
    for at, (factor, term) in enumerate(terms):
        is_negated = at == 0 and factor < 0
        is_new = is_negated or not ((factor, term) in known or (-factor, term) in known or term == Constant(1))
        if is_new and are_narrow([Constant(factor)] * (is_negated or abs(factor) != 1) + _factors(term)):
            return True
    return are_narrow([total([each]) for each in terms[:2]])


def _terms(expr: Expr) -> tuple[Term, ...]:
    return expr.terms if isinstance(expr, Sum) else ((1, expr),)


def _factors(expr: Expr) -> list[Expr]:
    return list(expr.factors) if isinstance(expr, Product) else [expr]

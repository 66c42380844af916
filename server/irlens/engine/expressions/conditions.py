"""Comparisons and their conjunctions."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Pointer
from irlens.engine.expressions import literals
from irlens.engine.expressions.scalars import (
    INT_BITS,
    Scalar,
    bits_of,
    both_read_as,
    constant_integer,
    integer_type,
    is_test,
    is_truth,
    named_integer,
    read_as,
    rounded,
)
from irlens.engine.expressions.tree import (
    NULL_POINTER,
    Cast,
    Constant,
    Expr,
    Field,
    IrName,
    Operation,
    Sum,
    added,
    total,
)
from irlens.engine.values.arithmetic import COMPARISONS
from irlens.ir.blocks import Block
from irlens.ir.body import Body
from irlens.ir.types import I1, PointerType, VectorType
from irlens.ir.values import Instruction, Special, Splat, Value
from irlens.syntax.keywords import BINARY, CASTS

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_OPPOSITES = {"==": "!=", "!=": "==", ">": "<=", "<=": ">", "<": ">=", ">=": "<"}
_MIRRORED = {"==": "==", "!=": "!=", ">": "<", "<": ">", ">=": "<=", "<=": ">="}
_BITWISE_TESTS = {"<": "blt", "<=": "ble", ">": "bgt", ">=": "bge"}
_LOGICAL = ("icmp", "fcmp", "and", "or", "xor", "select", "trunc", "freeze", "phi")


def condition(computation: Computation, value: Value, holds: bool) -> Expr:
    made = computation.made_by(value, *_LOGICAL)
    found = _of(computation, made, holds) if made and computation.deeper() else None
    is_raw = found and not found.is_complete and all(isinstance(part, (IrName, Constant)) for part in found.parts())
    if found is None or (is_raw and not computation.DEFINES_IR_NAMES):
        found = IrName(value) if made and isinstance(value, str) else computation.scalar(value, I1).expr
        return found if holds else negated(found)
    if (
        isinstance(found, Operation)
        and found.operands[1:] == (NULL_POINTER,)
        and computation.builder.conventions.converts_silently
    ):
        return (
            found.operands[0]
            if found.operator == "!="
            else negated(found.operands[0])
            if found.operator == "=="
            else found
        )
    return found


def truth(computation: Computation, instruction: Instruction) -> Scalar | None:
    found = _of(computation, instruction, True)
    return Scalar(found, span=1) if found else None


def negated(test: Expr) -> Expr:
    if isinstance(test, Constant):
        return Constant(not test.value)
    return test.operands[0] if isinstance(test, Operation) and test.operator == "!" else Operation("!", test)


def _is(value: Value, truth: bool) -> bool:
    return (value.element if isinstance(value, Splat) else value) in ((1, -1) if truth else (0,))


def _of(computation: Computation, instruction: Instruction, holds: bool) -> Expr | None:
    opcode, operands = instruction.opcode, instruction.operands
    if opcode == "phi":
        select = as_select(computation, instruction)
        return _of(computation, select, holds) if select else None
    if opcode in ("icmp", "fcmp"):
        compare = _of_integers if opcode == "icmp" else _of_reals
        return compare(computation, instruction, holds) if instruction.flags else None
    if opcode == "freeze" or (opcode == "xor" and _is(operands[1], True)):
        return condition(computation, operands[0], holds == (opcode == "freeze"))
    if opcode == "trunc":
        operand = computation.part(instruction, 0).expr
        if is_truth(operand.type):
            return operand if holds else negated(operand)
        lowest = operand if "nuw" in instruction.flags else Operation("&", operand, Constant(1))
        return Operation("!=" if holds else "==", lowest, Constant(0))
    if opcode in ("xor", "add", "sub"):
        return Operation("!=" if holds else "==", *(computation.scalar(each, I1).expr for each in operands))
    if opcode == "select":  # `a && b` does not evaluate `b` where `a` fails
        known = next((at for at in (2, 1) if _is(operands[at], True) or _is(operands[at], False)), None)
        if known is None:
            arms = (condition(computation, each, holds) for each in operands[1:])
            return Operation("?", condition(computation, operands[0], True), *arms)
        is_and = _is(operands[known], False)
        parts = ((operands[0], holds == ((known == 2) == is_and)), (operands[3 - known], holds))
    elif opcode in ("and", "or"):
        is_and, parts = opcode == "and", ((operands[0], holds), (operands[1], holds))
    else:
        return None
    return Operation("&&" if is_and == holds else "||", *(condition(computation, *part) for part in parts))


def _of_reals(computation: Computation, instruction: Instruction, holds: bool) -> Expr | None:
    """With a NaN, the opposite of `a < b` is not `a >= b`."""
    predicate, bits = instruction.flags[-1], bits_of(instruction.types[0])
    left, right = literals.beside_each_other(
        computation.builder, *(rounded(computation.unit.info, computation.part(instruction, at), bits) for at in (0, 1))
    )
    if predicate in ("ord", "uno"):
        tests = [Operation("isnan", each) for each in dict.fromkeys((left, right)) if not isinstance(each, Constant)]
        either = Operation("||", *tests) if len(tests) == 2 else tests[0] if tests else Constant(False)
        return either if holds == (predicate == "uno") else negated(either)
    if (sign := COMPARISONS.get(predicate[1:])) is None:
        return None
    passes_nan = (predicate[0] == "u") == holds
    sign = sign if holds else _OPPOSITES[sign]
    has_no_nan = "nnan" in instruction.flags or "fast" in instruction.flags
    if sign in ("==", "!=") and passes_nan == (sign == "==") and not has_no_nan:  # C's `!=` would pass a NaN
        is_finite = right == Constant(math.inf) and isinstance(left, Operation) and left.operator == "abs"
        apart = Operation("||", Operation("<", left, right), Operation(">", left, right))
        apart = Operation("isfinite", *left.parts()) if is_finite else apart
        return apart if sign == "!=" else negated(apart)
    if passes_nan and sign not in ("==", "!=") and not has_no_nan:
        return Operation("!", Operation(_OPPOSITES[sign], left, right))
    return Operation(sign, left, right)


def _of_integers(computation: Computation, instruction: Instruction, holds: bool) -> Expr | None:
    predicate, type = instruction.flags[-1], instruction.types[0]
    if (sign := COMPARISONS.get(predicate[-2:])) is None:
        return None
    sign = sign if holds else _OPPOSITES[sign]
    type = type.element if isinstance(type, VectorType) else type
    if isinstance(type, PointerType):
        return _of_pointers(computation, instruction, sign)
    if (
        instruction.operands[1] == 0
        and sign in ("==", "!=")
        and (cast := computation.made_by(instruction.operands[0], "ptrtoint"))
    ):
        as_pointers = replace(instruction, operands=(cast.operands[0], Special.NULL), types=cast.types * 2)
        return _of_pointers(computation, as_pointers, sign)
    left, right = computation.part(instruction, 0), computation.part(instruction, 1)
    bits = bits_of(type)
    limit = right.expr.value if isinstance(right.expr, Constant) and isinstance(right.expr.value, int) else None
    has_unsigned = computation.builder.conventions.has_unsigned
    is_whole = predicate[0] != "s" and left.span <= bits
    if limit is not None and is_whole and (unshifted := _unshifted(sign, left, limit % (1 << bits))):
        return unshifted
    if sign in ("==", "!="):
        if limit == 0 and (either_of := _any_of(left.expr)):
            left = left._replace(expr=either_of)
        if limit in (0, 1) and (is_truth(left.expr.type) or is_test(left.expr)):
            return left.expr if (sign == "!=") == (limit == 0) else negated(left.expr)
        wraps_alike = bits >= 32 and max(left.width, right.width) == bits
        signed = not has_unsigned or (left.as_signed if limit is not None else left.as_signed and right.as_signed)
        if not wraps_alike:
            left, right = both_read_as(computation.builder, left, right, bits, signed and not left.is_unsigned)
        return _balanced(computation, sign, left, right)
    signed = predicate[0] == "s"
    if "samesign" in instruction.flags:
        signed = left.as_signed and right.as_signed and not (left.is_unsigned or right.is_unsigned)
    if not signed and limit is not None and (ranged := _range(computation, sign, left, limit, bits)):
        return ranged
    left, right = both_read_as(computation.builder, left, right, bits, signed)
    if not has_unsigned and not signed and not (left.as_unsigned and right.as_unsigned):
        return _without_unsigned(sign, left, right, bits)
    if (
        signed
        and limit is not None
        and isinstance(left.expr, Sum)
        and not computation.made_by(instruction.operands[0], *BINARY, *CASTS)
    ):
        limit -= left.expr.constant  # the constant is no part of the IR, but of how a variable relates to the value
        if bounded := _as_bound(sign, left.expr, limit):
            return bounded
        left, right = left._replace(expr=total(left.expr.terms)), constant_integer(limit)
    if not signed and limit is not None and limit < 0:
        right = right._replace(expr=Constant(limit % (1 << bits)))
    if signed and limit == -1 and sign in (">", "<="):
        return Operation(">=" if sign == ">" else "<", left.expr, Constant(0))
    return Operation(sign, left.expr, literals.compared_with(computation.builder, right.expr, left.expr.type))


def _as_bound(sign: str, difference: Sum, limit: int) -> Expr | None:
    """A count of the trips that are left is tested as `i <= n`, and not as `n - i > -1`."""
    counters = [term for factor, term in difference.terms if factor == -1]
    rest = [(factor, term) for factor, term in difference.terms if factor != -1]
    if len(counters) != 1 or not rest:
        return None
    if limit < 0 and sign in (">", "<="):
        sign, limit = ">=" if sign == ">" else "<", limit + 1
    return Operation(_MIRRORED[sign], counters[0], total(rest, -limit))


def _unshifted(sign: str, left: Scalar, limit: int) -> Expr | None:
    """A bit-field is compared where it lies in its word. `limit` is read without a sign."""
    match left.expr:
        case Operation(operator="<<", operands=(operand, Constant(value=int(shift)))) if left.as_unsigned:
            field = operand.operand if isinstance(operand, Cast) else operand
            is_exact = sign in (">", "<=") or not limit % (1 << shift)
            if isinstance(field, Field) and field.member.is_bit_field and is_exact:
                return Operation(sign, field, Constant(limit >> shift))
    return None


def _any_of(bits: Expr) -> Expr | None:
    """`a .or. b` of two logicals is tested as `(a | b) != 0`."""
    if not isinstance(bits, Operation) or bits.operator != "|":
        return None
    parts = [each if is_truth(each.type) or is_test(each) else _any_of(each) for each in bits.operands]
    return Operation("||", *filter(None, parts)) if all(parts) else None


def _balanced(computation: Computation, sign: str, left: Scalar, right: Scalar) -> Expr:
    """`n-i == 0` is `n == i`, and so is `n+1 == i+1`."""
    first, second = left.expr, right.expr
    if isinstance(first, Sum) and isinstance(second, Sum) and first.constant and second.constant:
        common = (-second.constant, Constant(1))
        first, second = added((1, first), common), added((1, second), common)
    if isinstance(first, Sum) and second == Constant(0) and sorted(factor for factor, _ in first.terms) == [-1, 1]:
        second = next(term for factor, term in first.terms if factor < 0)
        first = added((1, first), (1, second))
    if first is not left.expr and not _compare_alike(first, second, left, right):
        first, second = left.expr, right.expr
    return Operation(sign, first, literals.compared_with(computation.builder, second, first.type))


def _compare_alike(first: Expr, second: Expr, left: Scalar, right: Scalar) -> bool:
    """Whether moving terms across an `==` has left each sum in the type of the whole."""
    type = max(left.type, right.type)
    if any(isinstance(each.expr, Sum) and each.width < type[0] and each.span >= each.width for each in (left, right)):
        return False
    widths = [(integer_type(each) or type)[0] for each in (first, second)]
    is_small = max(each.span for each in (left, right) if each.width == min(left.width, right.width)) < INT_BITS
    return is_small or not isinstance(first, Sum) or widths[0] >= type[0]


def _of_pointers(computation: Computation, instruction: Instruction, sign: str) -> Expr:
    first = computation.operand(instruction, 0)
    wanted = first.type if first.type and isinstance(first.type.bare, Pointer) else None
    second = computation.operand(instruction, 1, wanted)
    if second == first and isinstance(other := instruction.operands[1], str):  # a call may have changed one of them
        second = IrName(other)
    if second == Constant(None) and sign in ("==", "!=") and not computation.builder.conventions.has_addresses:
        # Fortran asks whether an object is there, and never for its address.
        test = literals.presence(computation.builder, computation.trace.spelled(instruction, 0), first)
        return test if sign == "!=" else negated(test)
    return Operation(sign, as_address(computation, first), as_address(computation, second))


def as_address(computation: Computation, pointer: Expr) -> Expr:
    """In Fortran, `a(i)` alone would be the element."""
    is_object = not computation.builder.conventions.has_addresses and not isinstance(pointer, (IrName, Operation))
    return Operation("loc", pointer) if is_object else pointer


def _range(computation: Computation, sign: str, left: Scalar, limit: int, bits: int) -> Expr | None:
    """`x - 48 <u 10` is how the optimiser writes `x >= 48 && x <= 57`."""
    shift = left.expr.constant if isinstance(left.expr, Sum) else 0
    if (left.as_unsigned and shift >= 0 and (limit >= 0 or left.is_unsigned)) and not (shift and limit < 0):
        return None
    size = limit % (1 << bits) + (sign in ("<=", ">"))  # of the values from `-shift` on that pass `<`
    is_inside, first = sign in ("<", "<="), -shift
    if size > 1 << bits - 1:  # the rest is the shorter range
        is_inside, first, size = not is_inside, first + size - (1 << bits), (1 << bits) - size
    subject = named_integer(added((1, left.expr), (-shift, Constant(1))), bits, False) if shift else left
    if shift and subject.width > bits >= INT_BITS:
        subject = subject._replace(as_signed=False, as_unsigned=False)
    half = 1 << bits - 1
    signed = not subject.is_unsigned and subject.as_signed
    first = (first + half) % (2 * half) - half if signed else first % (2 * half)
    last = first + size - 1
    if size == 0 or last >= (half if signed else 2 * half):
        return None
    expr = read_as(computation.builder, subject, bits, signed).expr
    lower, upper = (literals.compared_with(computation.builder, Constant(end), expr.type) for end in (first, last))
    if not signed and first == 0:
        return Operation("<=" if is_inside else ">", expr, upper)
    if not signed and last == 2 * half - 1:
        return Operation(">=" if is_inside else "<", expr, lower)
    if is_inside:
        return Operation("&&", Operation(">=", expr, lower), Operation("<=", expr, upper))
    return Operation("||", Operation("<", expr, lower), Operation(">", expr, upper))


def _without_unsigned(sign: str, left: Scalar, right: Scalar, bits: int) -> Expr:
    """Read as unsigned, a negative number is larger than any bound. The compiler's own bounds are wide."""
    if bits <= INT_BITS and not (left.as_unsigned or right.as_unsigned):
        return Operation(_BITWISE_TESTS[sign], left.expr, right.expr)
    if left.as_unsigned:
        sign, left, right = _MIRRORED[sign], right, left
    test = Operation(sign, left.expr, right.expr)
    if sign in ("<", "<="):
        return Operation("&&", Operation(">=", left.expr, Constant(0)), test)
    return Operation("||", Operation("<", left.expr, Constant(0)), test)


def as_select(computation: Computation, phi: Instruction) -> Instruction | None:
    """A phi that joins the two sides of one branch is a choice by that branch's condition."""
    body, block = computation.trace.body, computation.trace.points[phi].block
    fork = body.flow.idom(block) if len(phi.operands) == 2 and block not in body.flow.loops else None
    branch = fork.terminator if fork else None
    if fork is None or branch is None or branch.opcode != "br" or len(set(branch.labels)) != 2:
        return None
    if body.flow.loop_of(fork) is not body.flow.loop_of(block):
        return None
    arms: list[Value] = []
    for side in map(body.by_label.get, branch.labels):
        sources = (body.by_label.get(label) for label in phi.labels)
        reached = [
            value
            for value, source in zip(phi.operands, sources, strict=False)
            if side and source and (source is fork if side is block else _leads_alone(body, side, source, fork))
        ]
        if len(reached) != 1:
            return None
        arms += reached
    return replace(phi, opcode="select", operands=(branch.operands[0], *arms), types=(I1, phi.type, phi.type))


def _leads_alone(body: Body, side: Block, source: Block, fork: Block) -> bool:
    is_same_loop = body.flow.loop_of(source) is body.flow.loop_of(fork)
    return side.predecessors == [fork] and is_same_loop and body.flow.dominates(side, source)

"""Whether the text of an integer, read as source code, has the value that the IR means by it.

The IR's integers have no sign: each operation says how it reads them. The source's have types. Where the two readings
may differ, a cast is written out.
"""

from __future__ import annotations

from typing import NamedTuple

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.types import Basic, Enumeration, Pointer, SourceType
from irlens.engine.expressions.tree import Cast, Constant, Expr, Old, Operation, Origin, Product, Sum
from irlens.engine.interpretation.trace import Point, Trace
from irlens.ir.types import IntType, Type
from irlens.ir.values import Value

INT_BITS = 32  # narrower integers are promoted to this before any arithmetic
_TYPED_BY_FIRST = frozenset(("<<", ">>", "&", "|", "^", "/", "%"))
_DEEPEST = 4
_MOST_USERS = 16
_LOWEST_LIMITS = {"sgt": -1, "slt": 0}  # of the tests that show a number not negative, by passing and by failing
LATE = (1 << 30, 0)
EARLY = (-1, 0)


class Scalar(NamedTuple):
    """A tree that equals an IR value, at least in the bits that the value has."""

    expr: Expr
    as_signed: bool = True  # its value is that of the bits, read as signed
    as_unsigned: bool = True
    width: int = INT_BITS  # of the text's own type
    is_unsigned: bool = False  # the text's own type is
    is_real: bool = False
    position: tuple[int, int] = EARLY  # of its first read in the source, by which operands regain their order

    def reads_as(self, signed: bool) -> bool:
        return self.as_signed if signed else self.as_unsigned


def is_real(type: SourceType | None) -> bool:
    return type is not None and isinstance(type.bare, Basic) and type.bare.encoding == "float"


def is_truth(type: SourceType | None) -> bool:
    return type is not None and isinstance(type.bare, Basic) and type.bare.encoding == "boolean"


def integer_type(expr: Expr) -> tuple[int, bool] | None:
    """The bits of a tree's type, and whether it is unsigned."""
    if isinstance(expr, Operation) and expr.operator in _TYPED_BY_FIRST:
        first = integer_type(expr.operands[0])
        return first if first is None or first[0] >= INT_BITS else (INT_BITS, False)
    if isinstance(expr, (Sum, Product, Old)):
        if isinstance(expr, Sum) and any(part.type and isinstance(part.type.bare, Pointer) for part in expr.parts()):
            return None
        found = [each for part in expr.parts() if (each := integer_type(part))]
        widest = max(found, default=None)
        return widest if widest is None or isinstance(expr, Old) or widest[0] >= INT_BITS else (INT_BITS, False)
    type = expr.type.bare if expr.type else None
    if not isinstance(type, Basic) or not type.size or type.encoding not in ("signed", "unsigned", "char"):
        return None
    is_unsigned = type.encoding == "unsigned" or (type.encoding == "char" and type.name not in ("char", "signed char"))
    return 8 * type.size, is_unsigned and type.language != "fortran"


def is_narrower(name: Expr, type: Type) -> bool:
    """A polynomial is the same once truncated, so the variable that holds it may have only its lowest bits."""
    own = integer_type(name) if name.type else None
    return own is not None and isinstance(type, IntType) and own[0] < type.bits


def named_integer(expr: Expr, bits: int, is_positive: bool) -> Scalar:
    """From the types of the names in it. An IR name has none, and is whatever its use needs."""
    found = integer_type(expr)
    if found is None:
        is_small = expr.type is not None and (is_truth(expr.type) or isinstance(expr.type.bare, Enumeration))
        return Scalar(expr, width=INT_BITS if is_small else max(bits, INT_BITS))
    width, is_unsigned = found
    if width > bits and bits < INT_BITS:
        return Scalar(expr, False, False, width, is_unsigned)
    as_signed = not is_unsigned or width < bits or is_positive
    return Scalar(expr, as_signed, is_unsigned or is_positive, max(width, INT_BITS), is_unsigned and width >= INT_BITS)


def constant_integer(value: int) -> Scalar:
    return Scalar(Constant(value), True, value >= 0, INT_BITS if -(1 << 31) <= value < 1 << 31 else 64, position=LATE)


def converted(info: DebugInfo, scalar: Scalar, bits: int, signed: bool) -> Scalar:
    type = info.basic("signed" if signed else "unsigned", max(bits // 8, 1))
    cast = Cast(scalar.expr, type, Origin.DEBUG_INFO)
    return Scalar(
        cast, signed, not signed, max(bits, INT_BITS), not signed and bits >= INT_BITS, False, scalar.position
    )


def without_sign(narrow: Expr, bits: int) -> Expr:
    """For a language that has no unsigned type."""
    mask = Constant((1 << bits) - 1)
    return narrow if isinstance(narrow, Operation) and narrow.operands[1:] == (mask,) else Operation("&", narrow, mask)


def read_as(info: DebugInfo, scalar: Scalar, bits: int, signed: bool) -> Scalar:
    if scalar.reads_as(signed):
        return scalar
    if isinstance(scalar.expr, Constant) and isinstance(scalar.expr.value, int):
        return Scalar(Constant(scalar.expr.value % (1 << bits)), False, True, max(bits, INT_BITS), position=LATE)
    return converted(info, scalar, bits, signed)


def both_read_as(info: DebugInfo, left: Scalar, right: Scalar, bits: int, signed: bool) -> tuple[Scalar, Scalar]:
    """An unsigned operand converts the other one by itself, which helps an unsigned operation and spoils a signed."""
    is_implied = [not signed and each.is_unsigned and each.width == bits and each.as_unsigned for each in (left, right)]
    first, second = (
        each if implied and each.width <= bits else read_as(info, each, bits, signed)
        for each, implied in ((left, is_implied[1]), (right, is_implied[0]))
    )
    if signed and first.is_unsigned and not second.as_unsigned and first.width >= second.width:
        first = converted(info, first, bits, True)
    elif signed and second.is_unsigned and not first.as_unsigned and second.width >= first.width:
        second = converted(info, second, bits, True)
    return first, second


def is_never_negative(
    trace: Trace, point: Point | None, value: Value, depth: int = 0, assumed: str | None = None
) -> bool:
    """By the tests on the way to `point`, the operations that make it, and the flags that the optimiser gave them."""
    if isinstance(value, int) or value == assumed:
        return value == assumed or (isinstance(value, int) and value >= 0)
    if isinstance(value, str) and point and _is_tested(trace, point, value):
        return True
    made = trace.body.definitions.get(value) if isinstance(value, str) and depth < _DEEPEST else None
    if made is None:
        return False
    opcode, flags = made.opcode, made.flags
    is_square = opcode == "mul" and "nsw" in flags and made.operands[0] == made.operands[1]
    if (
        is_square
        or opcode == "zext"
        or ("nuw" in flags and "nsw" in flags)
        or (opcode == "lshr" and made.operands[1] != 0)
    ):
        return True
    parts = (
        is_never_negative(trace, point, each, depth + 1, made.result if opcode == "phi" else assumed)
        for each in made.operands
    )
    if opcode == "and":
        return any(parts)
    if opcode == "select":
        return all(is_never_negative(trace, point, each, depth + 1, assumed) for each in made.operands[1:])
    if opcode in ("add", "mul"):  # a counter that climbs from 0 may have only `nuw`
        return ("nsw" in flags or "nuw" in flags) and all(parts)
    return opcode in ("phi", "or", "sext", "sdiv", "udiv", "urem", "srem", "ashr", "freeze") and all(parts)


def _is_tested(trace: Trace, point: Point, value: str) -> bool:
    flow = trace.body.flow
    for user in trace.users.get(value, ())[:_MOST_USERS]:
        if "nneg" in user.flags and flow.dominates(trace.points[user].block, point.block):
            return True
        limit = user.operands[1] if user.opcode == "icmp" and user.flags else None
        if isinstance(limit, int) and limit >= _LOWEST_LIMITS.get(user.flags[-1], limit + 1):
            for branch in trace.users.get(user.result or "", ())[:_MOST_USERS]:
                label = branch.labels[user.flags[-1] == "slt"] if branch.opcode == "br" and branch.labels[1:] else ""
                block = trace.body.by_label.get(label)
                entries = [each for each in block.predecessors if not flow.dominates(block, each)] if block else []
                if block and len(entries) == 1 and flow.dominates(block, point.block):
                    return True
    return False

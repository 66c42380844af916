"""Operations on abstract values. Each gives None where its result is not worth a symbol of its own."""

import math
import operator
import struct
from collections.abc import Callable

from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, sole_symbol, substitute
from irlens.engine.values.reading import Reader, wrap
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol, as_integer, as_pointer
from irlens.ir.types import FloatType, IntType, PointerType, Type

CLAMP = "clamp"  # max(0, x), which is how flang guards an extent
SIGNS = {
    **{"sdiv": "/", "udiv": "/", "srem": "%", "urem": "%", "shl": "<<", "lshr": ">>", "ashr": ">>"},
    **{"and": "&", "or": "|", "xor": "^"},
}
COMPARISONS = {"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}
_OPPOSITES = {"==": "!=", "!=": "==", ">": "<=", "<=": ">", "<": ">=", ">=": "<"}
_TESTS: dict[str, Callable[[int, int], bool]] = {name: getattr(operator, name) for name in COMPARISONS}
_FLOAT_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": operator.truediv,
}
_FEW_TERMS = 8
_INT_MAX = 2**31 - 1
_NARROWEST_KEPT = 32  # a truncation to fewer bits is meant to change the value


def binary(reader: Reader, opcode: str, left: Abstract, right: Abstract, bits: int, flags: tuple[str, ...]) -> Abstract:
    if not isinstance(left, (int, Poly)) or not isinstance(right, (int, Poly)):
        return None
    if isinstance(left, int) and isinstance(right, int):
        return _fold(opcode, left, right, bits)
    result: Number | None = None
    if opcode == "add" or (opcode == "or" and "disjoint" in flags):
        result = _as_extent(reader, left, right) if isinstance(right, int) and right > 1 else left + right
    elif opcode == "sub":
        result = left - right
    elif opcode == "mul":
        result = left * right
    elif isinstance(right, int) and isinstance(left, Poly):
        result = _with_constant(reader, opcode, left, right, bits)
    if result is None:
        return reader.operation(SIGNS[opcode], left, right) if opcode in SIGNS else None
    if isinstance(result, int):
        return wrap(result, bits)
    may_have_grown = opcode in ("mul", "shl") or len(result.terms) > _FEW_TERMS
    return None if may_have_grown and result.is_too_large else result


def _as_extent(reader: Reader, left: Number, right: int) -> Number:
    """`smax(n, -3) + 3` is how the optimiser writes the extent of `-2:n`."""
    bound = sole_symbol(left)
    if bound and bound.operator == "max" and bound.operands[1] == -right and isinstance(bound.operands[0], Poly):
        return clamp(reader, bound.operands[0] + right)
    return left + right


def _with_constant(reader: Reader, opcode: str, left: Poly, right: int, bits: int) -> Number | None:
    if opcode == "shl" and 0 <= right < min(bits, 64):
        return left * (1 << right)
    if opcode in ("ashr", "lshr") and 0 <= right < min(bits, 64):
        return divide_exactly(left, 1 << right)
    if opcode == "sdiv" and right == -1:
        return -left
    if opcode in ("sdiv", "udiv") and right > 0:
        return divide_exactly(left, right)
    if opcode == "xor" and bits == 1 and right:
        test = sole_symbol(left)
        negated = reader.operation(_OPPOSITES[test.operator], *test.operands) if _is_comparison(test) and test else None
        return negated if isinstance(negated, Poly) else 1 - left
    if opcode == "xor" and right == -1:
        return -left - 1
    if opcode == "and":
        return 0 if right == 0 else left if right in (-1, 0xFFFFFFFF) else None
    if opcode == "or" and right > 0 and left.constant == 0:  # as LLVM wrote a sum before `or disjoint`
        step = 1 << right.bit_length()
        return left + right if all(factor % step == 0 for factor in left.terms.values()) else None
    return left if opcode in ("or", "xor") and right == 0 else None


def _fold(opcode: str, left: int, right: int, bits: int) -> int | None:
    if bits > 1024:
        return None
    if opcode in ("udiv", "urem", "lshr"):
        left, right = left % (1 << bits), right % (1 << bits)
    elif bits == 1 and opcode in ("sdiv", "srem"):
        left, right = -left, -right
    if opcode in ("shl", "lshr", "ashr"):
        if not 0 <= right < bits:
            return None
        return wrap(left << right if opcode == "shl" else left >> right, bits)
    if opcode in ("sdiv", "udiv", "srem", "urem"):
        if right == 0 or (right == -1 and left == -(1 << bits - 1)):
            return None
        quotient = abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)
        return wrap(quotient if opcode.endswith("div") else left - quotient * right, bits)
    simple = {"add": left + right, "sub": left - right, "mul": left * right}
    result = simple.get(opcode, {"and": left & right, "or": left | right, "xor": left ^ right}.get(opcode))
    return None if result is None else wrap(result, bits)


def floating(opcode: str, left: Abstract, right: Abstract, type: Type) -> float | None:
    if isinstance(left, float) and isinstance(right, float) and (opcode != "fdiv" or right):
        return _rounded(_FLOAT_OPERATIONS[opcode](left, right), type)
    return None


def _rounded(value: float, type: Type) -> float | None:
    """Only `float` and `double` are computed."""
    if type.text == "double":
        return value
    return float(struct.unpack("f", struct.pack("f", value))[0]) if type.text == "float" and abs(value) < 3e38 else None


def cast(reader: Reader, opcode: str, value: Abstract, source: Type, target: Type) -> Abstract:
    if isinstance(value, Pointer):
        if opcode not in ("ptrtoint", "ptrtoaddr"):
            return value if isinstance(target, PointerType) else None
        value, opcode = as_integer(value), "trunc"
    if isinstance(value, float):
        if opcode in ("fptosi", "fptoui") and isinstance(target, IntType) and math.isfinite(value):
            low = -(1 << target.bits - 1) if opcode == "fptosi" else 0
            return wrap(int(value), target.bits) if low <= int(value) < low + (1 << target.bits) else None
        return _rounded(value, target) if opcode in ("fpext", "fptrunc") else None
    if not isinstance(value, (int, Poly)):
        return None
    bits = source.bits if isinstance(source, IntType) else 64
    if opcode == "inttoptr":
        return as_pointer(value)
    if isinstance(value, int):
        value = value % (1 << bits) if opcode in ("zext", "uitofp") else -value if bits == 1 else value
        if isinstance(target, FloatType):
            return _rounded(float(value), target) if opcode.endswith("itofp") and abs(value) <= 1 << 53 else None
        return wrap(value, target.bits) if isinstance(target, IntType) else None
    if opcode == "trunc" and isinstance(target, IntType):
        if target.bits >= _NARROWEST_KEPT:
            return Poly(value.terms, wrap(value.constant, target.bits))
        return reader.operation("&", value, (1 << target.bits) - 1)
    if opcode == "sext":
        return -value if bits == 1 else value
    if opcode == "zext":
        may_wrap = 1 < bits < _NARROWEST_KEPT and not sole_symbol(value)
        return reader.operation("&", value, (1 << bits) - 1) if may_wrap else value
    return None


def compare(
    reader: Reader, predicate: str, left: Abstract, right: Abstract, bits: int, nulls: dict[Symbol, bool]
) -> Abstract:
    name = predicate[-2:]
    left, right = (as_integer(side) if isinstance(side, Pointer) else side for side in (left, right))
    if name not in COMPARISONS or not isinstance(left, (int, Poly)) or not isinstance(right, (int, Poly)):
        return None
    if isinstance(left, int) and isinstance(right, int):
        if predicate[0] == "u":
            left, right = left % (1 << bits), right % (1 << bits)
        elif bits == 1:
            left, right = -left, -right
        return int(_TESTS[name](left, right))
    if name in ("eq", "ne") and right == 0 and (symbol := sole_symbol(left)):
        is_null = False if symbol.is_nonnull else nulls.get(symbol)
        if is_null is not None:
            return int(is_null == (name == "eq"))
    return reader.operation(COMPARISONS[name], left, right)


def null_test(condition: Abstract) -> tuple[Symbol, bool] | None:
    """The pointer that a condition tests, and whether the condition holds when it is null."""
    test = sole_symbol(condition)
    if test and test.operator in ("==", "!=") and test.operands[1] == 0:
        symbol = sole_symbol(test.operands[0])
        return (symbol, test.operator == "==") if symbol and symbol.is_pointer else None
    return None


def select(reader: Reader, condition: Abstract, chosen: Abstract, other: Abstract) -> Abstract:
    if isinstance(condition, int):
        return chosen if condition else other
    if chosen == other:
        return chosen
    if not isinstance(chosen, (int, Poly)) or not isinstance(other, (int, Poly)) or condition is None:
        return None
    test = sole_symbol(condition)
    if test and test.operator in (">", ">=", "<", "<=") and test.operands in ((chosen, other), (other, chosen)):
        takes_larger = (test.operator[0] == ">") == (test.operands[0] == chosen)
        return extremum(reader, "max" if takes_larger else "min", chosen, other)
    if test and isinstance(chosen, int) and isinstance(other, int) and is_empty_test(test):
        return test.number * (chosen - other) + other  # so that it stays in sight when constants are folded into it
    if test and test.operator == "<" and (chosen, test.operands) == (0, (other, 1)):
        return clamp(reader, other)
    if (
        test and test.operator == "<" and (other, test.operands) == (0, (chosen - 1, _INT_MAX))
    ):  # unsigned, `chosen > 0`
        return clamp(reader, chosen)
    return reader.operation("?", condition, chosen, other)


def extremum(reader: Reader, which: str, left: Number, right: Number) -> Abstract:
    """`smax(n, -1) + 1` is how the optimiser writes the extent `max(0, n+1)`."""
    if isinstance(left, int):
        left, right = right, left
    if which == "max" and isinstance(right, int) and right in (0, -1):
        return clamp(reader, left - right) + right
    return reader.operation(which, left, right)


def clamp(reader: Reader, value: Number) -> Number:
    if isinstance(value, int):
        return max(value, 0)
    inner = sole_symbol(value)
    result = value if inner and inner.operator == CLAMP else reader.operation(CLAMP, value)
    assert isinstance(result, Poly)
    return result


def unguarded(value: Number) -> Number:
    """Without the guards against empty arrays and overflow. For display only."""

    def inside(symbol: Symbol) -> Number | None:
        if symbol.kind is not Kind.OPERATION or symbol.depth > 32:
            return None
        kept = symbol.operands[0] if symbol.operator == CLAMP else None
        if symbol.operator == "?":
            kept = _ordinary_case(symbol)
        elif is_empty_test(symbol):
            kept = 0
        return unguarded(kept) if isinstance(kept, (int, Poly)) else None

    return substitute(value, inside)


def _ordinary_case(choice: Symbol) -> Abstract:
    """`new T[n]` asks for -1 bytes on overflow, and flang gives an empty dimension a lower bound of 1."""
    _, chosen, other = choice.operands
    if chosen == -1 and not isinstance(other, int):
        return other
    return other if is_lower_guard(choice) else None


def is_lower_guard(guard: Symbol) -> bool:
    """`extent == 0 ? 1 : lower`. For a constant it is `lower + (1-lower)*(extent == 0)` instead."""
    test = sole_symbol(guard.operands[0]) if guard.operator == "?" and guard.operands[1] == 1 else None
    return test is not None and is_empty_test(test)


def is_empty_test(test: Symbol) -> bool:
    extent = sole_symbol(test.operands[0]) if test.operator == "==" and test.operands[1] == 0 else None
    return extent is not None and extent.operator == CLAMP


def without_minimum(value: Number) -> Number:
    """flang never asks for 0 bytes."""
    guard = sole_symbol(value)
    if guard and guard.operator == "max" and guard.operands[1] == 1 and isinstance(guard.operands[0], (int, Poly)):
        return guard.operands[0]
    if guard and guard.operator == "?" and 1 in guard.operands[1:]:
        size = guard.operands[2 if guard.operands[1] == 1 else 1]
        return size if isinstance(size, (int, Poly)) else value
    return value


def unguarded_lower(value: Number) -> Number:
    """A descriptor's lower bound, which is 1 instead where the dimension is empty."""
    guard = sole_symbol(value)
    if _is_comparison(guard):
        return 0
    if guard and guard.operator == "?" and 1 in guard.operands[1:]:
        kept = guard.operands[2 if guard.operands[1] == 1 else 1]
        return unguarded(kept) if isinstance(kept, (int, Poly)) else value
    return unguarded(value)


def _is_comparison(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.operator in _OPPOSITES


def is_null(value: Abstract) -> bool:
    return isinstance(value, Pointer) and value.base is NOWHERE and value.offset == 0

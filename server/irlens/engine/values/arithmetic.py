"""Operations on abstract values. Each gives None where its result is not worth a symbol of its own."""

import math
import operator
import struct
from collections.abc import Callable

from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, linear, sole_symbol, substitute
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
_WRAPPING: dict[str, Callable[[int, int], int]] = {
    name: getattr(operator, f"__{name}__") for name in ("add", "sub", "mul", "and", "or", "xor")
}
_FLOAT_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": operator.truediv,
}
_FEW_TERMS = 8
_INT_MAX = 2**31 - 1
_WIDEST_SHORT = 16
_NARROWEST_KEPT = 32  # a truncation to fewer bits is meant to change the value


def binary(reader: Reader, opcode: str, left: Abstract, right: Abstract, bits: int, flags: tuple[str, ...]) -> Abstract:
    if not isinstance(left, (int, Poly)) or not isinstance(right, (int, Poly)):
        return None
    if isinstance(left, int) and isinstance(right, int):
        return _fold(opcode, left, right, bits)
    result: Number | None = None
    if opcode == "add" or (opcode == "or" and "disjoint" in flags):
        result = left + right
    elif opcode == "sub":
        result = left - right
    elif opcode == "mul":
        result = left * right
    elif opcode == "shl" and isinstance(right, Poly):
        result = _shifted_by_guard(left, right)
    elif isinstance(right, int) and isinstance(left, Poly):
        result = _with_constant(reader, opcode, left, right, bits)
    if result is None:
        is_unsigned = opcode == "lshr" and "exact" not in flags
        return reader.operation(SIGNS[opcode], left, right, is_unsigned=is_unsigned) if opcode in SIGNS else None
    if isinstance(result, int):
        return wrap(result, bits)
    may_have_grown = opcode in ("mul", "shl") or len(result.terms) > _FEW_TERMS
    return None if may_have_grown and result.is_too_large else result


def _shifted_by_guard(value: Number, bits: Poly) -> Number | None:
    """A stride times `subscript - (extent == 0 ? 1 : lower)` is a shift where both cases are powers of two."""
    test, more = linear(bits) or (None, 0)
    if test is None or not is_empty_test(test) or not all(0 <= bits.constant + each < 32 for each in (0, more)):
        return None
    usual = 1 << bits.constant
    return value * (test.number * ((1 << bits.constant + more) - usual) + usual)


def _with_constant(reader: Reader, opcode: str, left: Poly, right: int, bits: int) -> Number | None:
    if opcode == "shl" and 0 <= right < min(bits, 64):
        return left * (1 << right)
    if opcode in ("ashr", "lshr") and 0 <= right < min(bits, 64):
        if bits - right <= _WIDEST_SHORT < right + 1:  # after a shift to the left, this narrows to a `char` or `short`
            return None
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
        return 0 if right == 0 else left if right == -1 else truncated(left, 32) if right == 0xFFFFFFFF else None
    if opcode == "or" and right > 0 and left.constant == 0:  # as LLVM wrote a sum before `or disjoint`
        step = 1 << right.bit_length()
        return left + right if all(factor % step == 0 for factor in left.terms.values()) else None
    return left if opcode in ("or", "xor") and right == 0 else None


def truncated(value: Poly, bits: int) -> Poly:
    """The symbols are taken to fit, so `n + 4294967295` is `n - 1` in 32 bits."""
    return Poly(value.terms, wrap(value.constant, bits))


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
    return wrap(_WRAPPING[opcode](left, right), bits) if opcode in _WRAPPING else None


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
            return truncated(value, target.bits)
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
    left = as_integer(left) if isinstance(left, Pointer) else left
    right = as_integer(right) if isinstance(right, Pointer) else right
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
    if test and (larger := _at_least_zero(test, chosen, other)):
        return extremum(reader, "max", larger, 0)
    return reader.operation("?", condition, chosen, other)


def _at_least_zero(test: Symbol, chosen: Number, other: Number) -> Poly | None:
    """The `x` of a choice that is `max(x, 0)`, such as `last < first ? 0 : last - first + 1`."""
    value = other if chosen == 0 else chosen if other == 0 else None
    if not isinstance(value, Poly):
        return None
    if test.operator == "<" and other == 0 and test.operands == (value - 1, _INT_MAX):  # unsigned, `value > 0`
        return value
    margin = margin_of(test)
    if margin is not None and chosen == 0:
        margin = 1 - margin
    return value if margin is not None and margin - value in (0, 1) else None


def margin_of(test: Symbol) -> Number | None:
    """A number that is positive just where an inequality holds."""
    if test.operator not in ("<", "<=", ">", ">="):
        return None
    left, right = test.operands
    if not isinstance(left, (int, Poly)) or not isinstance(right, (int, Poly)):
        return None
    return (left - right if test.operator[0] == ">" else right - left) + test.operator.endswith("=")


def extremum(reader: Reader, which: str, left: Number, right: Number, is_unsigned: bool = False) -> Abstract:
    operands = (right, left) if isinstance(left, int) else (left, right)
    return reader.operation(which, *operands, is_unsigned=is_unsigned)


def floor_of(symbol: Symbol | None) -> tuple[Poly, int] | None:
    """The two sides of a maximum with a constant."""
    if symbol is None or symbol.operator not in ("max", CLAMP):
        return None
    value, floor = (*symbol.operands, 0)[:2]
    return (value, floor) if isinstance(value, Poly) and isinstance(floor, int) else None


def as_guard(reader: Reader, value: Abstract) -> Abstract:
    """One extent has many forms: `max(n+2, -2) + 2` is `max(0, n+4)`."""
    found = floor_of(sole_symbol(value))
    return clamp(reader, found[0] - found[1]) + found[1] if found else value


def clamp(reader: Reader, value: Number) -> Number:
    if isinstance(value, int):
        return max(value, 0)
    inner = sole_symbol(value)
    result = value if inner and inner.operator == CLAMP else reader.operation(CLAMP, value)
    assert isinstance(result, Poly)
    return result


def unguarded(value: Number, is_count: bool = True) -> Number:
    """Without the guards against empty arrays and overflow, for display only. A count is taken to be positive, so
    it also loses a `max(n, 0)` that the source may have written."""

    def inside(symbol: Symbol) -> Number | None:
        if symbol.kind is not Kind.OPERATION or symbol.depth > 32:
            return None
        kept: Abstract = None
        if found := floor_of(symbol):
            kept = found[0] if symbol.operator == CLAMP or (is_count and found[1] in (0, -1)) else None
        elif symbol.operator == "?":
            kept = _ordinary_case(symbol, is_count)
        elif is_empty_test(symbol):
            kept = int(symbol.operator == "!=")
        return unguarded(kept, is_count) if isinstance(kept, (int, Poly)) else None

    return substitute(value, inside)


def _ordinary_case(choice: Symbol, is_count: bool) -> Abstract:
    """`new T[n]` asks for -1 bytes on overflow, and flang gives an empty dimension a lower bound of 1."""
    condition, chosen, other = choice.operands
    if is_count and chosen == -1 and not isinstance(other, int):
        return other
    test = sole_symbol(condition)
    return (other if test.operator == "==" else chosen) if test and is_empty_test(test) else None


def is_empty_test(test: Symbol) -> bool:
    """`extent == 0`, or `extent != 0`."""
    left, right = test.operands if test.operator in ("==", "!=") else (None, None)
    extent = sole_symbol(left - right) if isinstance(left, Poly) and isinstance(right, int) else None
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

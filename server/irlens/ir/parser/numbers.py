"""The values of numbers that are not plain decimal integers."""

import math
import re
import struct

from irlens.ir.types import DOUBLE, Type
from irlens.syntax.limits import MAX_CONVERTED_DIGITS

LONGEST_CONVERTED = 3000  # hexadecimal digits, which make fewer than `MAX_CONVERTED_DIGITS` decimal ones

_DECIMAL = re.compile(r"[-+]?[0-9]+\.[0-9]*(?:[eE][-+]?[0-9]+)?")
_HEXADECIMAL = re.compile(rf"([usf]?)0x([KLMHR]?)([0-9a-fA-F]{{1,{LONGEST_CONVERTED}}})")
_LONG_INTEGER = re.compile(rf"-?[0-9]{{{MAX_CONVERTED_DIGITS},}}|[us]0x[0-9a-fA-F]{{{LONGEST_CONVERTED + 1},}}")
_BINARY_EXPONENT = re.compile(r"[-+]?0x[0-9a-fA-F]+\.[0-9a-fA-F]*[pP][-+]?[0-9]+")
_NOT_FINITE = re.compile(r"([-+])(?:(inf)|qnan|s?nan\(0x[0-9a-fA-F]+\))")
_FORMS = {"half": "H", "bfloat": "R", "float": "F", "x86_fp80": "K", "fp128": "Q", "ppc_fp128": "M"}
_WORD = (1 << 64) - 1


def is_long_integer(word: str) -> bool:
    return _LONG_INTEGER.fullmatch(word) is not None


def parse_number(word: str, t: Type = DOUBLE) -> int | float | None:
    """Wider floating-point formats are rounded to a double, and a NaN loses its payload."""
    if _DECIMAL.fullmatch(word):
        return _rounded(float(word), t)
    if match := _HEXADECIMAL.fullmatch(word):
        sign, form, bits = match[1], match[2], int(match[3], 16)
        if sign in ("u", "s"):
            # LLVM drops leading zeros before it extends the sign, so every `s0x` but zero is negative.
            return bits - (1 << bits.bit_length()) if sign == "s" and bits else bits
        return _from_bits(_FORMS.get(t.text, "") if sign else form, bits)  # `f0x` gives the bits of its own type
    if match := _NOT_FINITE.fullmatch(word):
        return float(match[1] + (match[2] or "nan"))
    try:
        return _rounded(float.fromhex(word), t) if _BINARY_EXPONENT.fullmatch(word) else None
    except OverflowError:
        return -math.inf if word[0] == "-" else math.inf


def _rounded(value: float, t: Type) -> float:
    """Since LLVM 23 a literal need not be exact in its type."""
    form = _FORMS.get(t.text)
    try:
        if form == "R":
            bits = int.from_bytes(struct.pack(">f", value), "big")
            return _from_bits(form, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)
        code = "f" if form == "F" else "e" if form == "H" else None
        return float(struct.unpack(code, struct.pack(code, value))[0]) if code else value
    except OverflowError:
        return math.copysign(math.inf, value)


def _from_bits(form: str, bits: int) -> float:
    match form:
        case "F":
            return _unpack("f", bits & 0xFFFFFFFF)
        case "H":
            return _unpack("e", bits & 0xFFFF)
        case "R":
            return _unpack("f", (bits & 0xFFFF) << 16)
        case "K":
            return _extended(bits >> 64, bits & _WORD, 63)
        case "L":  # the low half is written first
            return _from_bits("Q", (bits & _WORD) << 64 | bits >> 64 & _WORD)
        case "Q":
            exponent = bits >> 112
            return _extended(exponent, bits & ((1 << 112) - 1) | bool(exponent & 0x7FFF) << 112, 112)
        case "M":
            return _unpack("d", bits >> 64 & _WORD) + _unpack("d", bits & _WORD)
    return _unpack("d", bits & _WORD)


def _unpack(code: str, bits: int) -> float:
    return float(struct.unpack(f">{code}", bits.to_bytes(struct.calcsize(code), "big"))[0])


def _extended(sign_and_exponent: int, significand: int, fraction_bits: int) -> float:
    exponent = (sign_and_exponent & 0x7FFF) - 16383
    if exponent == 16384 and significand & ((1 << fraction_bits) - 1):
        return math.nan
    try:
        magnitude = math.ldexp(significand, exponent - fraction_bits)
    except OverflowError:
        magnitude = math.inf
    return -magnitude if sign_and_exponent & 0x8000 else magnitude

"""The values of numbers that are not plain decimal integers."""

import math
import re
import struct

_DECIMAL = re.compile(r"[-+]?[0-9]+\.[0-9]*(?:[eE][-+]?[0-9]+)?")
_HEXADECIMAL = re.compile(r"([us]?)0x([KLMHR]?)([0-9a-fA-F]{1,3000})")
_WORD = (1 << 64) - 1


def parse_number(word: str) -> int | float | None:
    """Wider floating-point formats are rounded to a double."""
    if _DECIMAL.fullmatch(word):
        return float(word)
    match = _HEXADECIMAL.fullmatch(word)
    if match is None:
        return None
    sign, form, bits = match[1], match[2], int(match[3], 16)
    if sign:
        # LLVM drops leading zeros before it extends the sign, so every `s0x` but zero is negative.
        return bits - (1 << bits.bit_length()) if sign == "s" and bits else bits
    match form:
        case "H":
            return _unpack("e", bits & 0xFFFF)
        case "R":
            return _unpack("f", (bits & 0xFFFF) << 16)
        case "K":
            return _extended(bits >> 64, bits & _WORD, 63)
        case "L":  # the low half is written first
            bits = (bits & _WORD) << 64 | bits >> 64 & _WORD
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

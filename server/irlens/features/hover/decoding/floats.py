"""A floating-point constant in decimal, with the formula that it may stand for."""

import math
import struct
from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from irlens.features.common.markup import Code, Section, Text
from irlens.ir.parser.numbers import parse_number


class _Format(NamedTuple):
    digits: int  # binary, with the leading one
    least_exponent: int  # of a normal number


_FORMATS = {
    "half": _Format(11, -14),
    "bfloat": _Format(8, -126),
    "float": _Format(24, -126),
    "double": _Format(53, -1022),
    "x86_fp80": _Format(64, -16382),
    "fp128": _Format(113, -16382),
    "ppc_fp128": _Format(106, -969),
}
_BY_LETTER = {"H": "half", "R": "bfloat", "K": "x86_fp80", "L": "fp128", "M": "ppc_fp128"}
_FORMULAS = {
    "π": math.pi,
    "2π": math.tau,
    "4π": 4 * math.pi,
    "π/2": math.pi / 2,
    "π/4": math.pi / 4,
    "1/π": 1 / math.pi,
    "2/π": 2 / math.pi,
    "π/180": math.pi / 180,
    "180/π": 180 / math.pi,
    "e": math.e,
    "√2": math.sqrt(2),
    "1/√2": math.sqrt(0.5),
    "√3": math.sqrt(3),
    "ln 2": math.log(2),
    "ln 10": math.log(10),
    "1/ln 2": math.log2(math.e),
    "1/ln 10": math.log10(math.e),
}
_LARGEST_TERM = 1000  # of a fraction that is worth naming
_SHORT = 6  # characters of a decimal that needs no formula
_WORD = (1 << 64) - 1


def float_sections(text: str, written_type: str, in_full: bool) -> Iterator[Section]:
    type_ = _BY_LETTER.get(text[2:3], written_type) if text.startswith("0x") else written_type
    rounded = parse_number(text)
    if not isinstance(rounded, float) or type_ not in _FORMATS:
        return
    form, value = _FORMATS[type_], _exact(text, rounded)
    if value is None:
        yield Code(f"{type_} {text} = {'NaN' if math.isnan(rounded) else '+∞' if rounded > 0 else '-∞'}")
        return
    sign, size = "-" if math.copysign(1, rounded) < 0 else "", abs(value)
    if size and _round(size, form) != size:
        if text.startswith("0x") and type_ != "ppc_fp128":
            yield Text(f"{text} is {rounded!r}, which a {type_} cannot hold exactly, so LLVM rejects it.")
            return
        size = _round(size, form)
    decimal = _shortest(size, form)
    formula = _formula(size, form, type_) if len(decimal) > _SHORT else None
    yield Code(f"{type_} {text} = {sign}{decimal}" + (f"  ({sign}{formula})" if formula else ""))
    if in_full and size and size < Fraction(2) ** form.least_exponent:
        yield Text("It is subnormal.")
    if in_full and type_ == "float" and text.startswith("0x") and abs(rounded) < 2.0**128:
        bits = struct.pack(">f", rounded).hex().upper()
        yield Text(f"LLVM writes a float as the double of the same value. Its own bits are 0x{bits}.")


def _exact(text: str, rounded: float) -> Fraction | None:
    """None for an infinity or a NaN. The parser's own value is rounded to a double."""
    letter = text[2:3] if text.startswith("0x") else ""
    if letter not in ("K", "L", "M"):
        return Fraction(rounded) if math.isfinite(rounded) else None
    bits = int(text[3:], 16)
    first, second = bits >> 64 & _WORD, bits & _WORD
    if letter == "M":
        halves = struct.unpack(">dd", struct.pack(">QQ", first, second))
        return Fraction(halves[0]) + Fraction(halves[1]) if math.isfinite(rounded) else None
    if letter == "K":
        head, significand, point = first, second, 63
    else:  # The low half is written first, and the leading one not at all.
        head, point = second >> 48, 112
        significand = bool(head & 0x7FFF) << point | (second & (1 << 48) - 1) << 64 | first
    exponent = head & 0x7FFF
    return None if exponent == 0x7FFF else significand * Fraction(2) ** (max(exponent, 1) - 16383 - point)


def _round(size: Fraction, form: _Format) -> Fraction:
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    step = Fraction(2) ** (max(exponent, form.least_exponent) - form.digits + 1)
    return round(size / step) * step


def _shortest(size: Fraction, form: _Format) -> str:
    """The fewest decimal digits that read back as this value."""
    if not size:
        return "0.0"
    for digits in range(1, 40):
        decimal = Context(digits).divide(Decimal(size.numerator), Decimal(size.denominator))
        if _round(Fraction(decimal), form) == size:
            break
    if not -5 < decimal.adjusted() < 16:
        return f"{decimal:e}"
    return f"{decimal:f}" if "." in f"{decimal:f}" else f"{decimal:f}.0"


def _formula(size: Fraction, form: _Format, type_: str) -> str | None:
    two = Fraction(2)
    limits = {
        (2 - two ** (1 - form.digits)) * two ** (1 - form.least_exponent): f"the largest {type_}",
        two**form.least_exponent: f"the smallest normal {type_}",
        two ** (1 - form.digits): f"2^{1 - form.digits}, the epsilon of {type_}",
    }
    if size in limits:
        return limits[size]
    if size.numerator.bit_count() == size.denominator.bit_count() == 1:
        return f"2^{size.numerator.bit_length() - size.denominator.bit_length()}"
    if form.digits < _FORMATS["float"].digits:  # With so few digits, almost any value is near some formula.
        return None
    coarse = min(form, _FORMATS["double"])
    for name, value in _FORMULAS.items():
        if _round(Fraction(value), coarse) == _round(size, coarse):
            return name
    # One float in fifty is the nearest to some fraction of three digits, so fewer are tried for those.
    ratio = size.limit_denominator(_LARGEST_TERM if coarse.digits > 24 else 100)
    is_plain = 0 < ratio.numerator <= _LARGEST_TERM and ratio.denominator > 1
    return str(ratio) if is_plain and _round(ratio, form) == size else None

"""Writes a difference of pointers. In the IR it counts bytes, and in the source, elements."""

from __future__ import annotations

from math import gcd
from typing import TYPE_CHECKING

from irlens.debuginfo.types import SourceType
from irlens.engine.expressions.text import Binds, Text
from irlens.engine.values.polynomial import Number, Poly, divide_exactly
from irlens.engine.values.symbols import Pointer, Symbol

if TYPE_CHECKING:
    from irlens.engine.expressions.naming import Namer

_START = "_M_impl._M_start"
_LENGTHS = {"_M_impl._M_finish": "size()", "_M_impl._M_end_of_storage": "capacity()"}


def in_elements(namer: Namer, value: Poly) -> Number:
    """With the bytes between two pointers as `8*(end-begin)`."""
    ends = [(part[0], factor) for part, factor in value.terms.items() if len(part) == 1 and part[0].is_pointer]
    if len(ends) != 2 or ends[0][1] != -ends[1][1] or namer.is_fortran:
        return value
    (end, factor), (begin, _) = ends if ends[0][1] > 0 else reversed(ends)
    text, size = between(namer, end, begin)
    return value - (end.number - begin.number) * factor + namer.named(text) * (factor * size)


def quotient(namer: Namer, division: Symbol) -> Text | None:
    """The division by the element's size, which the source leaves unsaid."""
    if division.operator not in ("/", ">>"):
        return None
    distance, by = division.operands
    if not isinstance(distance, Poly) or not isinstance(by, int) or by <= 0 or (division.operator == ">>" and by >= 64):
        return None
    counted = in_elements(namer, distance)
    by = by if division.operator == "/" else 1 << by
    common = gcd(by, counted.constant, *counted.terms.values()) if isinstance(counted, Poly) else 1
    if counted is distance or common == 1:
        return None
    count = namer.number(divide_exactly(counted, common))
    return count if common == by else Text(f"{count.at_least(Binds.PRODUCT)}/{by // common}", Binds.PRODUCT)


def between(namer: Namer, end: Symbol, begin: Symbol) -> tuple[Text, int]:
    """The difference, and how many bytes it counts as one."""
    (last, last_type), (first, first_type) = (namer.typed_pointer(Pointer(each)) for each in (end, begin))
    sizes = {type.bare.size if type else None for type in (last_type, first_type)}
    size = sizes.pop() if len(sizes) == 1 else None
    if size is None:
        return Text(f"{_as_bytes(last, last_type)}-{_as_bytes(first, first_type)}", Binds.SUM), 1
    vector = first.text.removesuffix(_START)  # with its `.` or `->`
    if first.text != vector and (length := _LENGTHS.get(last.text.removeprefix(vector))):
        return Text(vector + length), size or 1
    return Text(f"{last.at_least(Binds.PRODUCT)}-{first.at_least(Binds.PRODUCT)}", Binds.SUM), size or 1


def _as_bytes(pointer: Text, pointee: SourceType | None) -> str:
    if pointee is None or pointee.bare.size == 1:
        return pointer.at_least(Binds.PRODUCT)
    return f"(char *){pointer.at_least(Binds.PREFIX)}"

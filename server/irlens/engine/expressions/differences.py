"""A difference of pointers. In the IR it counts bytes, and in the source, elements."""

from __future__ import annotations

from math import gcd
from typing import TYPE_CHECKING

from irlens.engine.expressions.tree import Cast, Constant, Expr, Operation, Origin, Sum
from irlens.engine.values.polynomial import Number, Poly, divide_exactly
from irlens.engine.values.symbols import Pointer, Symbol

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder
    from irlens.engine.expressions.pointers import Typed


def in_elements(builder: Builder, value: Poly) -> Number:
    """With the bytes between two pointers as `8*(end-begin)`."""
    ends = [(part[0], factor) for part, factor in value.terms.items() if len(part) == 1 and part[0].is_pointer]
    if len(ends) != 2 or ends[0][1] != -ends[1][1] or not builder.conventions.has_addresses:
        return value
    (end, factor), (begin, _) = ends if ends[0][1] > 0 else reversed(ends)
    count, size = between(builder, Pointer(end), Pointer(begin))
    return value - (end.number - begin.number) * factor + builder.named(count) * (factor * size)


def quotient(builder: Builder, division: Symbol) -> Expr | None:
    """The division by the element's size, which the source leaves unsaid."""
    if division.operator not in ("/", ">>"):
        return None
    distance, by = division.operands
    if not isinstance(distance, Poly) or not isinstance(by, int) or by <= 0 or (division.operator == ">>" and by >= 64):
        return None
    counted = in_elements(builder, distance)
    by = by if division.operator == "/" else 1 << by
    common = gcd(by, counted.constant, *counted.terms.values()) if isinstance(counted, Poly) else 1
    if counted is distance or common == 1:
        return None
    count = builder.number(divide_exactly(counted, common))
    return count if common == by else Operation("/", count, Constant(by // common))


def between(builder: Builder, end: Pointer, begin: Pointer) -> tuple[Expr, int]:
    """The difference, and how many bytes it counts as one."""
    last, first = builder.typed_pointer(end), builder.typed_pointer(begin)
    sizes = {each.pointee.bare.size if each.pointee else None for each in (last, first)}
    size = sizes.pop() if len(sizes) == 1 else None
    if size is None:
        return Sum(((1, as_bytes(builder, last)), (-1, as_bytes(builder, first)))), 1
    return Sum(((1, last.expr), (-1, first.expr))), size or 1


def as_bytes(builder: Builder, pointer: Typed) -> Expr:
    if pointer.pointee is None or pointer.pointee.bare.size == 1:
        return pointer.expr
    info = builder.resolver.unit.info
    return Cast(pointer.expr, info.pointer_to(info.basic("char", 1)), Origin.SIZE)

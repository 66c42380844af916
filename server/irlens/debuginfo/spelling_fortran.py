"""Fortran declarations."""

from collections.abc import Sequence

from irlens.debuginfo.nodes import MAX_DEPTH
from irlens.debuginfo.types import (
    Alias,
    Array,
    Character,
    Derived,
    DescriptorBound,
    Pointer,
    Record,
    Signature,
    SourceType,
    Subrange,
)


def declare_fortran(type_: SourceType, name: str, bounds: Sequence[str]) -> str:
    """The debug info does not say whether a scalar with a descriptor is allocatable, a pointer or polymorphic."""
    shape, attribute = f"({', '.join(bounds)})" if bounds else "", None
    keyword = "type"
    for _ in range(MAX_DEPTH):
        if not isinstance(type_, Derived):
            break
        if isinstance(type_, Array):
            shape = shape or _shape(type_)
        if isinstance(type_, (Array, Pointer)) and type_.attribute in ("allocatable", "pointer"):
            attribute = type_.attribute
        elif isinstance(type_, Pointer) and isinstance(type_.target, Signature):
            attribute = "pointer"
        elif isinstance(type_, Alias) and type_.qualifier == "class":
            keyword = "class"
        type_ = type_.target
    specifier = _specifier(type_, keyword, is_deferred=attribute is not None) + (f", {attribute}" if attribute else "")
    return f"{specifier} :: {name}{shape}" if name or shape else specifier


def _specifier(type_: SourceType, keyword: str, is_deferred: bool) -> str:
    if isinstance(type_, Record):
        return f"{keyword}({type_.name.removeprefix('__builtin_')})" if type_.name else type_.typedef_name or "type(?)"
    if isinstance(type_, Character):
        is_deferred = isinstance(type_.length, DescriptorBound) or (is_deferred and type_.length is None)
        length = type_.length if isinstance(type_.length, int) else ":" if is_deferred else "*"
        return f"character(len={length})" if type_.kind == 1 else f"character(len={length}, kind={type_.kind})"
    return "procedure()" if isinstance(type_, Signature) else type_.name or "?"


def _shape(array: Array) -> str:
    if array.attribute == "assumed-rank":
        return "(..)"
    last = len(array.subranges) - 1
    return f"({','.join(_dimension(array, each, index == last) for index, each in enumerate(array.subranges))})"


def whole_section(type_: SourceType | None) -> str:
    """`(1:3)`, for an array whose declaration `ids(3)` would read as its last element. Otherwise empty."""
    array = type_.bare if type_ and type_.language == "fortran" else None
    if not isinstance(array, Array) or array.attribute:
        return ""
    last = len(array.subranges) - 1
    parts = ("1:" * (each.lower == 1) + _dimension(array, each, at == last) for at, each in enumerate(array.subranges))
    return f"({','.join(parts)})"


def _dimension(array: Array, subrange: Subrange, is_last: bool) -> str:
    lower, count = subrange.lower, subrange.count
    start = "" if lower == 1 else f"{lower}:" if isinstance(lower, int) else "?:"
    if array.attribute:
        return start if start and array.attribute == "assumed-shape" else ":"
    if isinstance(lower, int) and isinstance(count, int):
        return f"{start}{lower + count - 1}"
    return start + ("*" if count is None and is_last else "?")

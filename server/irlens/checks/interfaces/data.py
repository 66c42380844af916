"""Reduces source types and IR types to what two languages can agree on."""

from collections.abc import Iterator
from itertools import islice
from math import prod

from irlens.checks.interfaces.model import Category, Data, Member
from irlens.debuginfo import types as source
from irlens.debuginfo.spelling import spell
from irlens.ir.types import ArrayType, FloatType, IntType, PointerType, StructType, Type, VectorType

VOID = Data("void", 0, "nothing")
_MOST_MEMBERS = 512
_DEEPEST_MEMBER = 16
_C_POINTERS = ("__builtin_c_ptr", "__builtin_c_funptr", "c_ptr", "c_funptr")
_CATEGORIES: dict[str, Category] = {
    "signed": "integer",
    "unsigned": "integer",
    "boolean": "logical",
    "float": "real",
    "complex": "complex",
    "void": "void",
}


def element_of(declared: source.SourceType) -> source.SourceType:
    while isinstance(array := declared.bare, source.Array) and not array.is_vector:
        declared = array.target
    return declared


def constant_count(declared: source.SourceType) -> int | None:
    """The number of elements, which is 1 for a scalar."""
    count = 1
    while isinstance(array := declared.bare, source.Array) and not array.is_vector:
        extents = [subrange.count for subrange in array.subranges if isinstance(subrange.count, int)]
        if array.attribute or len(extents) < len(array.subranges):
            return None
        count, declared = count * prod(max(extent, 0) for extent in extents), array.target
    return count


def from_source(declared: source.SourceType, *, with_members: bool = True) -> Data:
    element = element_of(declared)
    bare, spelling = element.bare, spell(element)
    match bare:
        case source.Basic() if bare.size == 1 and bare.language != "fortran" and bare.encoding != "boolean":
            return Data("byte", 1, spelling)
        case source.Basic():
            return Data(_CATEGORIES.get(bare.encoding, "unknown"), bare.size, spelling)
        case source.Enumeration():
            return Data("integer", bare.size, spelling)
        case source.Character():
            return Data("character", bare.kind, "character" if bare.kind == 1 else f"character(kind={bare.kind})")
        case source.Signature():
            return Data("procedure", None, "a procedure")
        case source.Pointer() if bare.language != "fortran":
            return Data("address", bare.size, spelling)
        case source.Record() if bare.language == "fortran" and bare.name in _C_POINTERS:
            return Data("address", bare.size, spelling.replace("__builtin_", ""))
        case source.Record() if bare.keyword != "union" and not bare.is_declaration:
            return Data("record", bare.size, spelling, _flatten(bare) if with_members else None)
    return Data("unknown", bare.size, spelling)


def from_ir(t: Type, is_fortran: bool) -> Data:
    """For a value of which the debug info says nothing."""
    if isinstance(t, ArrayType) and t.count == 1:  # a `bind(C)` character
        t = t.element
    if isinstance(t, IntType):
        size = (t.bits + 7) // 8
        return Data("integer", size, f"integer({size})" if is_fortran else f"a {8 * size}-bit integer")
    if isinstance(t, FloatType):
        return Data("real", _float_size(t), f"real({t.bits // 8})" if is_fortran else str(t))
    if isinstance(t, PointerType):
        return Data("address", None, "an address")
    if is_fortran and str(t) == "{ ptr, i64 }":
        return Data("character", None, "character")
    if is_fortran and (part := _complex_part(t)):
        return Data("complex", 2 * _float_size(part), f"complex({part.bits // 8})")
    return VOID if str(t) == "void" else Data("unknown", None, str(t))


def _float_size(t: FloatType) -> int:
    return 16 if t.bits == 80 else t.bits // 8


def _complex_part(t: Type) -> FloatType | None:
    if isinstance(t, VectorType) and t.count == 2 and isinstance(t.element, FloatType):
        return t.element
    if isinstance(t, StructType) and len(t.fields) == 2 and t.fields[0] is t.fields[1]:
        return t.fields[0] if isinstance(t.fields[0], FloatType) else None
    return None


def _flatten(record: source.Record) -> tuple[Member, ...] | None:
    members = tuple(islice(_scalars(record, "", 0, 0), _MOST_MEMBERS + 1))
    return members if 0 < len(members) <= _MOST_MEMBERS else None


def _scalars(record: source.Record, prefix: str, base: int, depth: int) -> Iterator[Member]:
    """What has no counterpart in the other language (a union, a bit field, a descriptor) is of unknown category."""
    selector = "%" if record.language == "fortran" else "."
    for member in record.members:
        name, offset = prefix + member.name, base + member.bit_offset // 8
        data, count = from_source(member.type, with_members=False), constant_count(member.type)
        inner = element_of(member.type).bare
        if isinstance(inner, source.Character):
            count = count * inner.length if count is not None and isinstance(inner.length, int) else None
        if not count or not data.size or member.is_bit_field or member.is_virtual or depth > _DEEPEST_MEMBER:
            size = (member.bit_offset % 8 + member.bits + 7) // 8 if member.bits else None
            yield Member(name, offset, Data("unknown", size, data.spelling))
        elif data.category == "record" and isinstance(inner, source.Record) and inner.members:
            for index in range(count):
                yield from _scalars(
                    inner, name + selector if member.name else prefix, offset + index * data.size, depth + 1
                )
        else:
            yield Member(name, offset, data, count)

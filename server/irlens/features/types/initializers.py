"""A global's initialiser in the source's words: `{.name = "lua", .mode = MODE_FAST, .dims = {3, 4}}`."""

import math
import struct
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.types import (
    Array,
    Basic,
    Character,
    Enumeration,
    Member,
    MemberPointer,
    Pointer,
    Record,
    Signature,
    SourceType,
    innermost,
)
from irlens.features.types import initializer_scalars as scalars
from irlens.features.types.initializer_memory import FLOAT_CODES, ConstantMemory, Leaf
from irlens.features.types.layouts import record_for
from irlens.ir.module import GlobalVariable
from irlens.ir.types import FloatType, IntType, PointerType
from irlens.ir.values import Instruction, Opaque, Special

Pieces: TypeAlias = Iterator[str]

_MANY_ZEROS = 8  # at the end of a C array, so many are left out, as in the source
_DEEPEST = 32
_WIDEST_INTEGER = 128  # bytes


def initializer_text(global_: GlobalVariable, info: DebugInfo, limit: int = 400) -> str | None:
    """Cut short after about `limit` characters. A common block gives `x = 1.0, n = 2`."""
    if global_.initializer is None or not info.module.layout.size(global_.type):
        return None
    if global_.initializer is Special.ZERO and not global_.dbg:
        return None  # the line says as much
    writer = _Writer(ConstantMemory(global_.type, global_.initializer, info.module.layout), info, limit)
    text = ""
    for piece in _variables(global_, info, writer):
        if len(text) + len(piece) > limit:
            return text + (piece[: limit - len(text)] if piece[:1] in "\"'" else "") + "…"
        text += piece
    return text


def _variables(global_: GlobalVariable, info: DebugInfo, writer: "_Writer") -> Pieces:
    placed = []
    for variable, expression in info.global_variables(global_):
        match expression:
            case () if variable.type:
                placed.append((0, variable, variable.type))
            case ("DW_OP_plus_uconst", int(offset)) if variable.type:
                placed.append((offset, variable, variable.type))
    if placed and placed[0][1].common_block:
        by_offset = {offset: (variable.name, type_) for offset, variable, type_ in reversed(placed)}
        yield from _listed(writer.named(f"{name} = ", type_, at) for at, (name, type_) in sorted(by_offset.items()))
        return
    declared = next((type_ for offset, _, type_ in placed if offset == 0), None)
    if declared is None or (isinstance(element := innermost(declared), Basic) and element.is_doubtful):
        declared = record_for(global_.type, info) or info.from_ir_type(global_.type)
    yield from writer.value(declared, 0)


def _listed(items: Iterable[Iterable[str]]) -> Pieces:
    for index, item in enumerate(items):
        yield ", " if index else ""
        yield from item


def _enclosed(opening: str, items: Iterable[Iterable[str]], closing: str) -> Pieces:
    yield opening
    yield from _listed(items)
    yield closing


class _Writer:
    """Yields text piece by piece, so that no more of a large constant is read than is shown."""

    def __init__(self, memory: ConstantMemory, info: DebugInfo, limit: int) -> None:
        self._memory, self._info, self._limit = memory, info, limit
        self._opened = 0

    def named(self, prefix: str, type_: SourceType, offset: int, depth: int = 0) -> Pieces:
        yield prefix
        yield from self.value(type_, offset, depth)

    def value(self, type_: SourceType, offset: int, depth: int = 0) -> Pieces:
        type_, leaf = type_.bare, self._memory.first(offset)
        if leaf and leaf.is_undefined and leaf.offset + leaf.size >= offset + (type_.size or 0):
            yield "undef"
        elif depth > _DEEPEST:
            yield "…"
        elif isinstance(type_, Record):
            yield from self._record(type_, offset, depth + 1)
        elif isinstance(type_, Array) and not type_.attribute:
            yield from self._array(type_, offset, depth + 1)
        elif isinstance(type_, Character) and type_.size is not None:
            yield self._characters(type_.size, type_.kind, offset)
        elif isinstance(type_, (Pointer, Array, Character)) or type_.name == "std::nullptr_t":
            yield self._address(type_, offset, leaf)  # a descriptor starts with the address of its data
        elif isinstance(type_, Basic) and type_.encoding == "complex":
            size = (type_.size or 0) // 2
            real, imaginary = self._float(offset, size), self._float(offset + size, size)
            yield (
                f"({real}, {imaginary})"
                if type_.language == "fortran"
                else f"{real} + {imaginary}i".replace("+ -", "- ")
            )
        elif isinstance(type_, Basic) and type_.encoding == "float":
            yield self._float(offset, type_.size or 0)
        elif isinstance(type_, MemberPointer):
            yield self._member_pointer(type_, offset, leaf)
        elif leaf and isinstance(leaf.value, (Instruction, str)):
            yield scalars.address_text(leaf.value, None, self._info, self._limit)
        else:
            yield self._integer(type_, 8 * offset, 8 * (type_.size or 0))

    def _record(self, record: Record, offset: int, depth: int) -> Pieces:
        if record.language == "fortran":
            name = record.name.removeprefix("__builtin_")
            yield from _enclosed(f"{name}(", self._members(record, offset, depth), ")")
        elif record.size and self._memory.is_zero(offset, record.size):
            yield "{0}"
        elif record.is_declaration or (record.language == "rust" and record.keyword == "union"):
            yield "{…}"
        else:
            yield from _enclosed("{", self._members(record, offset, depth), "}")

    def _members(self, record: Record, offset: int, depth: int) -> Iterator[Iterable[str]]:
        """Those of bases and anonymous members are listed in their place."""
        for member in self._written_arm(record, offset) if record.keyword == "union" else record.members:
            inner, at = member.type.bare, offset + member.bit_offset // 8
            prefix = f"{member.name}=" if record.language == "fortran" else f".{member.name} = "
            if member.is_artificial or member.is_virtual or member.bits is None:
                continue
            if member.is_bit_field:
                yield (prefix, self._integer(inner, 8 * offset + member.bit_offset, member.bits))
            elif (member.is_base or not member.name) and isinstance(inner, Record) and self._may_open(depth):
                yield from self._members(inner, at, depth + 1) if member.bits else ()
            else:
                yield self.named("" if record.is_made_up else prefix, inner, at, depth)

    def _may_open(self, depth: int) -> bool:
        """An opened member may add no text, so the limit on text does not bound them."""
        self._opened += 1
        return depth < _DEEPEST and self._opened <= self._limit

    def _written_arm(self, union: Record, offset: int) -> list[Member]:
        """The first arm that starts with what the constant starts with, else the largest."""
        leaf = self._memory.first(offset)
        fitting = [member for member in union.members if leaf and _starts_with(member.type, leaf)]
        return fitting[:1] or sorted(union.members, key=lambda member: -(member.bits or 0))[:1]

    def _array(self, array: Array, offset: int, depth: int) -> Pieces:
        element = array.target.bare
        counts = [subrange.count for subrange in array.subranges if isinstance(subrange.count, int)]
        if not element.size or not counts or len(counts) < len(array.subranges):
            yield "{…}"
        elif array.language != "fortran":
            yield from self._rows(element, element.size, counts, offset, depth)
        else:
            values = (self.value(element, offset + i * element.size, depth) for i in range(math.prod(counts)))
            yield from (
                _enclosed("[", values, "]") if len(counts) == 1 else _enclosed("reshape([", values, f"], {counts})")
            )

    def _rows(self, element: SourceType, size: int, counts: list[int], offset: int, depth: int) -> Pieces:
        count, *inner = counts
        stride = size * math.prod(inner)
        if self._memory.is_zero(offset, count * stride) and (inner or element.name != "char"):
            yield "{0}"
        elif not inner and element.name == "char" and (text := self._string(offset, count)):
            yield text
        else:
            starts = self._starts(offset, count, stride)
            rows = (
                self._rows(element, size, inner, at, depth) if inner else self.value(element, at, depth)
                for at in starts
            )
            yield from _enclosed("{", rows, "}")

    def _starts(self, offset: int, count: int, stride: int) -> Iterator[int]:
        for index in range(count):
            at = offset + index * stride
            if count - index >= _MANY_ZEROS and self._memory.is_zero(at, (count - index) * stride):
                return
            yield at

    def _string(self, offset: int, count: int) -> str | None:
        shown = min(count, self._limit)
        data = self._memory.data(offset, shown)
        if data is None:
            return None
        is_whole = shown == count or self._memory.is_zero(offset + shown, count - shown)
        return scalars.string_text(data.rstrip(b"\0") if is_whole else data, "c")

    def _characters(self, size: int, kind: int, offset: int) -> str:
        """A Fortran string with no initial value is all zeros."""
        data = self._memory.data(offset, min(size, kind * self._limit))
        if data is None:
            return "?"
        encoding = "utf-8" if kind == 1 else f"utf-{8 * kind}-{self._memory.order[0]}e"
        return scalars.string_text(data if any(data) else b"", "fortran", encoding)

    def _address(self, type_: SourceType, offset: int, leaf: Leaf | None) -> str:
        size = self._info.module.layout.pointer_size()
        if self._memory.is_zero(offset, size):
            return scalars.null_text(type_.language)
        if leaf and isinstance(leaf.value, (Instruction, str, Opaque)):
            pointee = type_.target if isinstance(type_, Pointer) else None
            text = scalars.address_text(leaf.value, pointee, self._info, self._limit)
            return text.removeprefix("&") if isinstance(type_, Pointer) and type_.sigil != "*" else text
        data = self._memory.data(offset, size)
        return "?" if data is None else hex(int.from_bytes(data, self._memory.order))

    def _member_pointer(self, pointer: MemberPointer, offset: int, leaf: Leaf | None) -> str:
        """As the Itanium ABI has it: a member's offset or -1, and a method's address or 1 past its slot's offset."""
        if leaf and isinstance(leaf.value, (Instruction, str)):
            return "&" + scalars.address_text(leaf.value, None, self._info, self._limit)
        size, owner = self._info.module.layout.pointer_size(), pointer.owner.bare
        data = self._memory.data(offset, size)
        if data is None or not isinstance(owner, Record):
            return "?"
        number = int.from_bytes(data, self._memory.order, signed=True)
        if isinstance(pointer.target.bare, Signature):
            null, names = 0, [m.name for m in owner.methods if m.slot is not None and m.slot * size + 1 == number]
        else:
            null, names = -1, [m.name for m in owner.members if m.bit_offset == 8 * number and not m.is_base]
        return "nullptr" if number == null else f"&{owner.name}::{names[0]}" if len(names) == 1 else "?"

    def _float(self, offset: int, size: int) -> str:
        leaf = self._memory.first(offset)
        if leaf and leaf.offset == offset and isinstance(leaf.value, float) and leaf.size <= size:
            return scalars.float_text(leaf.value, leaf.size)
        data = self._memory.data(offset, size) if size in FLOAT_CODES else None
        if data is None:
            return "0.0" if self._memory.is_zero(offset, size) else "?"
        order = "<" if self._memory.order == "little" else ">"
        return scalars.float_text(struct.unpack(order + FLOAT_CODES[size], data)[0], size)

    def _integer(self, type_: SourceType, bit_offset: int, bits: int) -> str:
        start, skipped = divmod(bit_offset, 8)
        size = (skipped + bits + 7) // 8
        data = self._memory.data(start, size) if bits > 0 and size <= _WIDEST_INTEGER else None
        if data is None:
            return "?"
        shift = skipped if self._memory.order == "little" else 8 * size - skipped - bits
        return scalars.integer_text(type_, int.from_bytes(data, self._memory.order) >> shift & (1 << bits) - 1, bits)


def _starts_with(type_: SourceType, leaf: Leaf) -> bool:
    first = innermost(type_)
    if isinstance(leaf.value, bytes):
        return isinstance(type_.bare, Array) and first.size == 1
    while isinstance(first, Record) and first.members:
        first = innermost(first.members[0].type)
    if isinstance(first, Basic) and first.encoding == "float":
        return isinstance(leaf.type, FloatType) and leaf.size == first.size
    if isinstance(first, (Basic, Enumeration)):
        return isinstance(leaf.type, IntType) and leaf.size == first.size
    return isinstance(first, Pointer) and isinstance(leaf.type, PointerType)

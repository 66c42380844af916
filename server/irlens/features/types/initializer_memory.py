"""A constant read by byte offset. An initialiser's IR type often differs from its variable's source type."""

from __future__ import annotations

import struct
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from irlens.ir.layout import DataLayout
from irlens.ir.types import ArrayType, IntType, StructType, Type, VectorType, array_type
from irlens.ir.values import Aggregate, Instruction, Special, Splat, Value

FLOAT_CODES = {2: "e", 4: "f", 8: "d"}  # for `struct`, by size
_CASTS = ("bitcast", "addrspacecast", "ptrtoint", "inttoptr")


class Leaf(NamedTuple):
    """A scalar, a string, or a whole aggregate that is zero or undefined."""

    offset: int
    size: int
    type: Type
    value: Value

    @property
    def is_undefined(self) -> bool:
        return self.value is Special.UNDEF or self.value is Special.POISON


class ConstantMemory:
    def __init__(self, type_: Type, value: Value, layout: DataLayout) -> None:
        self.order: Literal["little", "big"] = "big" if layout.big_endian else "little"
        self._type, self._value, self._layout = type_, value, layout

    def first(self, offset: int) -> Leaf | None:
        """The leaf that holds this byte."""
        return next(self._leaves(self._type, self._value, 0, offset, offset + 1), None)

    def is_zero(self, offset: int, size: int) -> bool:
        """Padding, and `undef` beside zeros, do not count."""
        found = False
        for leaf in self._within(offset, size):
            if isinstance(leaf.value, bytes):
                if any(leaf.value[max(offset - leaf.offset, 0) : offset + size - leaf.offset]):
                    return False
            elif not leaf.is_undefined and repr(leaf.value) not in ("0", "0.0") and not _is_null(leaf.value):
                return False
            found = found or not leaf.is_undefined
        return found

    def data(self, offset: int, size: int) -> bytes | None:
        """None unless every byte is known."""
        parts = []
        for leaf in self._within(offset, size):
            start, end = max(offset - leaf.offset, 0), min(offset + size - leaf.offset, leaf.size)
            known = bytes(end - start) if _is_null(leaf.value) else (self._bytes_of(leaf) or b"")[start:end]
            parts.append(known)
        data = b"".join(parts)
        return data if len(data) == size else None

    def _within(self, offset: int, size: int) -> Iterator[Leaf]:
        return self._leaves(self._type, self._value, 0, offset, offset + size)

    def _leaves(self, type_: Type, value: Value, at: int, start: int, end: int) -> Iterator[Leaf]:
        body, size = self._layout.resolve(type_), self._layout.store_size(type_) or 0
        if at >= end or at + size <= start:
            return
        if isinstance(value, Aggregate) and isinstance(body, StructType):
            offsets = self._layout.offsets(body) or ()
            first = max(bisect_right(offsets, start - at) - 1, 0)
            for index in range(first, min(bisect_right(offsets, end - at), len(value.elements))):
                yield from self._leaves(body.fields[index], value.elements[index], at + offsets[index], start, end)
        elif isinstance(value, (Aggregate, Splat)) and isinstance(body, (ArrayType, VectorType)):
            stride = self._layout.size(body.element) or 1
            count = body.count if isinstance(value, Splat) else len(value.elements)
            for index in range(max(start - at, 0) // stride, min(-((at - end) // stride), count)):
                element = value.element if isinstance(value, Splat) else value.elements[index]
                yield from self._leaves(body.element, element, at + index * stride, start, end)
        else:
            yield Leaf(at, size, body, value)

    def _bytes_of(self, leaf: Leaf) -> bytes | None:
        value = leaf.value
        if isinstance(value, bytes):
            return value
        if isinstance(value, int) and isinstance(leaf.type, IntType):
            return (value % (1 << 8 * leaf.size)).to_bytes(leaf.size, self.order)
        if isinstance(value, float) and leaf.size in FLOAT_CODES and leaf.type.text != "bfloat":
            try:
                return struct.pack((">" if self.order == "big" else "<") + FLOAT_CODES[leaf.size], value)
            except OverflowError:
                return None
        return None


def address_of(value: Value, layout: DataLayout) -> tuple[str | None, int] | None:
    """A constant address as a global, or None for a plain number, and a byte offset."""
    if isinstance(value, str):
        return value, 0
    if isinstance(value, int) or value is Special.NULL:
        return None, value if isinstance(value, int) else 0
    base = address_of(value.operands[0], layout) if isinstance(value, Instruction) and value.operands else None
    if base is None or not isinstance(value, Instruction):
        return None
    if value.opcode == "getelementptr" and value.source_type:
        offset = _offset(value.source_type, value.operands[1:], layout)
        return None if offset is None else (base[0], base[1] + offset)
    return base if value.opcode in _CASTS else None


def _offset(type_: Type, indices: tuple[Value, ...], layout: DataLayout) -> int | None:
    offset, body = 0, layout.resolve(array_type(0, type_))
    for index in indices:
        offsets = layout.offsets(body) or ()
        if isinstance(index, int) and isinstance(body, StructType) and 0 <= index < len(offsets):
            offset, body = offset + offsets[index], layout.resolve(body.fields[index])
        elif isinstance(index, int) and isinstance(body, (ArrayType, VectorType)):
            offset, body = offset + index * (layout.size(body.element) or 0), layout.resolve(body.element)
        else:
            return None
    return offset


def _is_null(value: Value) -> bool:
    return value is Special.ZERO or value is Special.NULL

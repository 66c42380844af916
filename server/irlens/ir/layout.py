"""Sizes, alignments and offsets in bytes, by a module's `target datalayout`."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from irlens.ir import types
from irlens.ir.types import (
    ArrayType,
    FloatType,
    IntType,
    NamedType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)

_SPECIFICATION = re.compile(r"([ifvap])([0-9]{0,8}):([0-9]{1,8})(?::([0-9]{1,8}))?")
# What LLVM assumes where the string is silent, as alignment by width in bits.
_DEFAULTS = {"i": {1: 1, 8: 1, 16: 2, 32: 4, 64: 4}, "f": {16: 2, 32: 4, 64: 8, 128: 16}, "v": {64: 8, 128: 16}}


class _Measure(NamedTuple):
    store_size: int
    size: int
    alignment: int
    offsets: tuple[int, ...] | None = None


class DataLayout:
    """A type has no size if it is opaque, scalable, holds itself, or is not data."""

    def __init__(self, description: str = "", body_of: Callable[[str], Type | None] = lambda name: None) -> None:
        self.big_endian = False
        self._body_of = body_of
        self._alignments = {kind: dict(widths) for kind, widths in _DEFAULTS.items()}
        self._pointers = {0: (64, 8)}  # bits and alignment, by address space
        self._aggregate_alignment = 1
        self._measures: dict[Type, _Measure | None] = {}
        self._resolved: dict[Type, Type] = {}
        self.caches: dict[str, dict[Hashable, Any]] = defaultdict(dict)  # for what others derive from types alone
        for specification in description.split("-"):
            self._apply(specification)

    def resolve(self, t: Type) -> Type:
        """A named type's body. Any other type, and one that is opaque, is given back."""
        if not isinstance(t, NamedType):
            return t
        resolved = self._resolved.get(t)
        if resolved is None:
            resolved, seen = t, set()
            while isinstance(resolved, NamedType) and resolved not in seen:
                seen.add(resolved)
                resolved = self._body_of(resolved.text) or resolved
            self._resolved[t] = resolved
        return resolved

    def size(self, t: Type) -> int | None:
        """With the padding that it has as an element of an array."""
        measure = self._measures.get(t) or self._measure(t)
        return measure.size if measure else None

    def store_size(self, t: Type) -> int | None:
        measure = self._measures.get(t) or self._measure(t)
        return measure.store_size if measure else None

    def alignment(self, t: Type) -> int | None:
        measure = self._measures.get(t) or self._measure(t)
        return measure.alignment if measure else None

    def offsets(self, t: Type) -> tuple[int, ...] | None:
        """Of a struct's fields."""
        measure = self._measures.get(t) or self._measure(t)
        return measure.offsets if measure else None

    def pointer_size(self, address_space: int = 0) -> int:
        return _bytes(self._pointer(address_space)[0])

    def _pointer(self, address_space: int) -> tuple[int, int]:
        return self._pointers.get(address_space) or self._pointers[0]

    def _apply(self, specification: str) -> None:
        if specification in ("e", "E"):
            self.big_endian = specification == "E"
        match = _SPECIFICATION.match(re.sub(r"^p[ue]+", "p", specification))
        if match is None:
            return
        kind, number, first = match[1], int(match[2] or 0), int(match[3])
        if kind == "p":
            self._pointers[number] = (first or 64, _bytes(int(match[4] or first)) or 1)
        elif kind == "a":
            self._aggregate_alignment = _bytes(first) or 1
        else:
            self._alignments[kind][number] = _bytes(first) or 1

    def _measure(self, root: Type) -> _Measure | None:
        """Parts first, without recursion: named types may nest to any depth."""
        measures = self._measures
        pending: list[tuple[Type, tuple[Type, ...] | None]] = [(root, None)]
        while pending:
            t, parts = pending.pop()
            if parts is not None:
                known = [measure for part in parts if (measure := measures[part])]
                measures[t] = self._combine(t, known) if len(known) == len(parts) else None
            elif t not in measures:
                measures[t] = None  # which a type that holds itself then finds
                parts = self._parts(t)
                pending.append((t, parts))
                pending += [(part, None) for part in parts]
        return measures[root]

    def _parts(self, t: Type) -> tuple[Type, ...]:
        if isinstance(t, StructType):
            return t.fields
        if isinstance(t, ArrayType):
            return (t.element,)
        if isinstance(t, TargetType):
            return (_storage_of(t),)
        return (self.resolve(t),) if isinstance(t, NamedType) else ()

    def _combine(self, t: Type, parts: list[_Measure]) -> _Measure | None:
        if isinstance(t, StructType):
            return self._struct(t, parts)
        if isinstance(t, ArrayType):
            size = t.count * parts[0].size
            return _Measure(size, size, parts[0].alignment) if size < 1 << 128 else None
        if parts:
            return parts[0]
        bits = self._bits(t)
        if bits is None:
            return None
        alignment = self._scalar_alignment(t, bits)
        return _Measure(_bytes(bits), _aligned(_bytes(bits), alignment), alignment)

    def _struct(self, t: StructType, fields: list[_Measure]) -> _Measure:
        offsets, end, alignment = [], 0, 1
        for field in fields:
            if not t.packed:
                end, alignment = _aligned(end, field.alignment), max(alignment, field.alignment)
            offsets.append(end)
            end += field.size
        end = _aligned(end, alignment)
        if not t.packed:
            alignment = max(alignment, self._aggregate_alignment)
        return _Measure(end, _aligned(end, alignment), alignment, tuple(offsets))

    def _bits(self, t: Type) -> int | None:
        if isinstance(t, (IntType, FloatType)):
            return t.bits
        if isinstance(t, PointerType):
            return self._pointer(t.address_space)[0]
        if isinstance(t, VectorType) and not t.scalable and (element := self._bits(t.element)):
            return t.count * element
        return None

    def _scalar_alignment(self, t: Type, bits: int) -> int:
        if isinstance(t, PointerType):
            return self._pointer(t.address_space)[1]
        if isinstance(t, IntType):
            widths = self._alignments["i"]
            return widths[min((width for width in widths if width >= bits), default=max(widths))]
        stated = self._alignments["f" if isinstance(t, FloatType) else "v"].get(bits)
        return stated or 1 << max(_bytes(bits) - 1, 0).bit_length()


def _storage_of(t: TargetType) -> Type:
    """SPIR-V's and DirectX's handles are laid out as pointers."""
    return types.PTR if t.name.startswith(("spirv.", "dx.")) else types.VOID


def _bytes(bits: int) -> int:
    return (bits + 7) // 8


def _aligned(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment

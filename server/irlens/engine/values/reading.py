"""Reads a value and its spelling out of contents, and makes the symbols for what is not known."""

from __future__ import annotations

import struct
from collections.abc import Hashable, Iterator
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

from irlens.engine.values.contents import (
    FLOAT_FORMATS,
    Abstract,
    ByteOrder,
    Cell,
    Contents,
    Fill,
    Join,
    Slice,
    Version,
    to_bytes,
)
from irlens.engine.values.polynomial import Number, Poly, sole_symbol
from irlens.engine.values.symbols import NOWHERE, NULL, Kind, Pointer, Symbol, as_integer, as_pointer, depth_of
from irlens.ir.types import FloatType, IntType, PointerType, Type

if TYPE_CHECKING:
    from irlens.engine.values.points import Point

Pair: TypeAlias = tuple[Abstract, Abstract]  # a canonical value, and its spelling
Source: TypeAlias = tuple[Pointer, Pointer]  # an address as spelled, and canonical

_WIDEST_SCALAR = 64
_SCALARS = (IntType, PointerType, FloatType)


def is_scalar(type: Type) -> bool:
    return isinstance(type, _SCALARS)


def wrap(value: int, bits: int) -> int:
    """Signed, except that an `i1` is 0 or 1."""
    if bits <= 1:
        return value & 1
    half = 1 << bits - 1
    return value if -half <= value < half else (value + half) % (half << 1) - half


class Reader:
    def __init__(self, order: ByteOrder, point: Point | None = None, outer: Reader | None = None) -> None:
        self.order = order
        self.point = point
        self.result: str | None = None  # the IR's name for a symbol that is made now
        self._ids: Iterator[int] = outer._ids if outer else count(1)
        self._outer = outer
        self._known: dict[Hashable, Pair] = {}
        self.merges: dict[Symbol, list[tuple[Number, Symbol]]] = {}  # where a pointer at this offset went on to

    def scratch(self, point: Point | None) -> Reader:
        """A reader for one question. It leaves no trace, so that no answer depends on an earlier question."""
        return Reader(self.order, point, self)

    def _recall(self, key: Hashable) -> Pair | None:
        found = self._known.get(key)
        return self._outer._recall(key) if found is None and self._outer else found

    def symbol(self, kind: Kind, type: Type | None = None, name: str | None = None) -> Symbol:
        return Symbol(next(self._ids), kind, name or self.result, self.point, type)

    def question_symbol(self, kind: Kind) -> Symbol:
        """One that stands for nothing in the function."""
        return Symbol(next(self._ids), kind, None, None)

    def fresh(self, kind: Kind, type: Type, operands: tuple[Abstract, ...] = ()) -> Poly | Pointer:
        symbol = Symbol(next(self._ids), kind, self.result, self.point, type)
        if operands:
            symbol.operands = operands
            symbol.depth = 1 + max(map(depth_of, operands))
        return value_of(symbol, type)

    def operation(self, operator: str, *operands: Abstract, is_unsigned: bool = False) -> Abstract:
        """An unsigned one is written like the signed one, but is another value."""
        key = (operator, operands, True) if is_unsigned else (operator, operands)
        if (found := self._recall(key)) is None:
            symbol = self.symbol(Kind.OPERATION)
            symbol.operator, symbol.operands = operator, operands
            symbol.depth = 1 + max(map(depth_of, operands))
            found = self._known[key] = symbol.number, None
        return found[0]

    def read(
        self, contents: Contents, offset: int, type: Type, size: int, named: Source | None, at: Source | None = None
    ) -> Pair:
        """A load is spelled as the first named place that it passes: `named`, or where a copy came from."""
        if not isinstance(type, _SCALARS) or size > _WIDEST_SCALAR:
            whole = self.slice(contents, offset, size, named)
            return whole, whole
        pair = self._scalar(contents, offset, type, size, named, named or at)
        return (pair[0], self._load(named, pair[0], type)) if named else pair

    def slice(self, contents: Contents, offset: int, size: int, named: Source | None) -> Slice:
        found = contents.cell_around(offset)
        if found and isinstance(inner := found[1].value, Slice) and offset + size <= found[0] + found[1].size:
            inner = inner.from_offset(offset - found[0])
            return Slice(inner.contents, inner.start, *named) if named else inner
        return Slice(contents, offset, *named) if named else Slice(contents, offset)

    def part(self, whole: Slice, offset: int, type: Type, size: int) -> Pair:
        return self.read(whole.contents, whole.start + offset, type, size, _source(whole, offset))

    def _scalar(
        self, contents: Contents, offset: int, type: Type, size: int, named: Source | None, at: Source | None
    ) -> Pair:
        cells = contents.cells
        if not cells:
            return self._rest(contents, offset, type, size, at)
        found = (offset, cells[offset]) if offset in cells else contents.cell_around(offset)
        if found and offset + size <= found[0] + (cell := found[1]).size:
            if isinstance(inner := cell.value, Slice):
                distance = offset - found[0]
                source = named or _source(inner, distance)
                return self.read(inner.contents, inner.start + distance, type, size, source, at)
            if cell.size == size and (same := self._as_type(cell, type)):
                return same
        elif not found and cells.keys().isdisjoint(range(offset + 1, offset + size)):
            return self._rest(contents, offset, type, size, at)
        data = self._bytes(contents, offset, size)
        if data is not None and (value := self._from_bytes(data, type)) is not None:
            return value, value
        return self._unknown((contents, offset, type), type, at)

    def _rest(self, contents: Contents, offset: int, type: Type, size: int, at: Source | None) -> Pair:
        rest = contents.rest
        if isinstance(rest, Version):
            return self._unknown((rest, offset, type), type, at)
        if rest is Fill.UNDEFINED:
            return None, None
        if isinstance(rest, Join):
            return self._joined(rest, offset, type, size, at)
        data = bytes(size) if isinstance(rest, Fill) else rest[max(offset, 0) : max(offset + size, 0)]
        if len(data) == size and (value := self._from_bytes(data, type)) is not None:
            return value, value
        return self._unknown((rest, offset, type), type, at)

    def _joined(self, join: Join, offset: int, type: Type, size: int, at: Source | None) -> Pair:
        key = (join, offset, type)
        if (found := self._recall(key)) is None:
            pairs = [self._scalar(path, offset, type, size, None, at) for path in join.paths]
            found = self._known[key] = self.merge(pairs, type)
        return found

    def merge(self, pairs: list[Pair], type: Type) -> Pair:
        """One of several values. A path on which it is undefined keeps it from being called constant."""
        value, spelled = pairs[0]
        if all(other == value for other, _ in pairs):
            return value, spelled if all(other == spelled for _, other in pairs) else value
        merged = self.fresh(Kind.MERGE, type, tuple(dict.fromkeys(spelled for _, spelled in pairs)))
        symbol_of(merged).choices = tuple(value for value, _ in pairs)
        for value, _ in pairs:
            self.note_merge(value, symbol_of(merged))
        return merged, merged

    def note_merge(self, value: Abstract, merged: Symbol) -> None:
        if isinstance(value, Pointer) and value.base is not NOWHERE:
            self.merges.setdefault(value.base, []).append((value.offset, merged))

    def _unknown(self, key: Hashable, type: Type, at: Source | None) -> Pair:
        if (found := self._recall(key)) is None:
            value = self._new_load(at, type) if at else self.fresh(Kind.OPAQUE, type)
            found = self._known[key] = value, value
        return found

    def _load(self, source: Source, value: Abstract, type: Type) -> Abstract:
        symbol = value.base if isinstance(value, Pointer) and value.offset == 0 else sole_symbol(value)
        if symbol and symbol.address is not None and symbol.address == source[0]:
            return value
        key = (source[0], value, type)
        if (found := self._recall(key)) is None:
            found = self._known[key] = self._new_load(source, type), None
            symbol_of(found[0]).value = value
        return found[0]

    def _new_load(self, source: Source, type: Type) -> Abstract:
        symbol = Symbol(next(self._ids), Kind.LOAD, self.result, self.point, type)
        symbol.address, symbol.location = source
        symbol.depth = 1 + depth_of(source[0])
        symbol.value = loaded = value_of(symbol, type)
        return loaded

    def _as_type(self, cell: Cell, type: Type) -> Pair | None:
        value = _reinterpreted(cell.value, type)
        spelled = value if cell.spelled is cell.value else _reinterpreted(cell.spelled, type)
        return None if value is False else (value, value if spelled is False else spelled)

    def _bytes(self, contents: Contents, offset: int, size: int) -> bytes | None:
        data = b""
        while len(data) < size:
            at = offset + len(data)
            if found := contents.cell_around(at):
                start, cell = found
                taken = min(size - len(data), start + cell.size - at)
                if isinstance(cell.value, Slice):
                    piece = self._bytes(cell.value.contents, cell.value.start + at - start, taken)
                else:
                    whole = bytes(cell.size) if cell.value == NULL else to_bytes(cell.value, cell.size, self.order)
                    piece = whole and whole[at - start : at - start + taken]
            elif isinstance(contents.rest, bytes):
                piece = contents.rest[at : at + 1] if at >= 0 else None
            else:
                piece = b"\0" if contents.rest is Fill.ZERO else None
            if not piece:
                return None
            data += piece
        return data

    def _from_bytes(self, data: bytes, type: Type) -> Abstract:
        if isinstance(type, FloatType):
            if len(data) not in FLOAT_FORMATS:
                return None if any(data) else 0.0
            return float(struct.unpack(("<" if self.order == "little" else ">") + FLOAT_FORMATS[len(data)], data)[0])
        value = int.from_bytes(data, self.order)
        return wrap(value, type.bits) if isinstance(type, IntType) else Pointer(NOWHERE, value)


def value_of(symbol: Symbol, type: Type) -> Poly | Pointer:
    if isinstance(type, PointerType):
        symbol.is_pointer = True
        return Pointer(symbol)
    return symbol.number


def symbol_of(value: Abstract) -> Symbol:
    """The symbol behind a value that was just made."""
    symbol = value.base if isinstance(value, Pointer) else sole_symbol(value)
    assert symbol is not None
    return symbol


def _source(whole: Slice, distance: int) -> Source | None:
    return (whole.origin + distance, whole.location + distance) if whole.origin and whole.location else None


def _reinterpreted(value: Abstract, type: Type) -> Abstract:
    """The value as another type of its size, or False if only its bytes can tell."""
    if value is None:
        return None
    if isinstance(type, PointerType):
        return value if isinstance(value, Pointer) else isinstance(value, (int, Poly)) and (as_pointer(value) or False)
    if isinstance(type, IntType):
        if isinstance(value, int):
            return wrap(value, type.bits)
        return as_integer(value) if isinstance(value, Pointer) else isinstance(value, Poly) and value
    if isinstance(value, float):
        return value
    symbol = sole_symbol(value)
    return value if symbol and symbol.type is type else False

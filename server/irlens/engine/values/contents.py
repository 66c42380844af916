"""Bytes as cells by offset: the contents of an object in memory, and equally of an aggregate or vector value."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, TypeAlias

from irlens.engine.values.polynomial import Poly
from irlens.engine.values.symbols import Pointer

_MOST_CELLS = 160
_DEEPEST = 12
FLOAT_FORMATS = {4: "f", 8: "d"}

ByteOrder: TypeAlias = Literal["little", "big"]


class Fill(Enum):
    UNDEFINED = auto()
    ZERO = auto()


class Version:
    """Unknown bytes. Two reads of one version give the same symbol."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Join:
    """Bytes that came by several paths. They are compared only when read."""

    paths: tuple[Contents, ...]


@dataclass(slots=True, eq=False)
class Slice:
    """Part of some contents: an aggregate value, or what a copy moved."""

    contents: Contents
    start: int = 0
    origin: Pointer | None = None  # where it was read from, if that place has a name
    location: Pointer | None = None  # the same, canonical

    def from_offset(self, distance: int) -> Slice:
        if not distance:
            return self
        origin, location = self.origin, self.location
        return Slice(
            self.contents, self.start + distance, origin and origin + distance, location and location + distance
        )


# None is undef or poison.
Abstract: TypeAlias = int | float | Poly | Pointer | Slice | None


@dataclass(slots=True)
class Cell:
    size: int
    value: Abstract
    spelled: Abstract
    is_descriptor: bool = False  # no store to an array's data changes it


class Contents:
    """Never changed. Cells do not overlap, and `rest` is what lies between them."""

    __slots__ = ("cells", "depth", "rest")

    def __init__(self, cells: dict[int, Cell], rest: Fill | Version | Join | bytes, depth: int = 0) -> None:
        self.cells = cells
        self.rest = rest
        self.depth = depth  # of the slices and joins inside

    def cell_around(self, offset: int) -> tuple[int, Cell] | None:
        if cell := self.cells.get(offset):
            return offset, cell
        for at, cell in self.cells.items():
            if at < offset < at + cell.size:
                return at, cell
        return None

    def integer_at(self, offset: int, size: int) -> int | None:
        """A shortcut for the commonest read: of a constant that was stored with this size, and perhaps copied."""
        contents = self
        while (found := contents.cell_around(offset)) and offset + size <= found[0] + (cell := found[1]).size:
            if type(value := cell.value) is not Slice:
                return value if type(value) is int and cell.size == size else None
            contents, offset = value.contents, value.start + offset - found[0]
        return None

    def written(self, offset: int, cell: Cell, order: ByteOrder) -> Contents:
        if (inner := nesting(cell.value)) > _DEEPEST:
            cell, inner = unknown_cell(cell.size), 1
        depth = max(self.depth, inner)
        old = self.cells.get(offset)
        if old is not None and old.size == cell.size:
            if len(self.cells) == 1 and not isinstance(self.rest, Join):
                depth = inner
            cells = self.cells.copy()
        elif len(self.cells) >= _MOST_CELLS:
            return unknown().written(offset, cell, order)
        else:
            cells = self._cleared(offset, offset + cell.size, order)
        cells[offset] = cell
        return Contents(cells, self.rest, depth)

    def _cleared(self, start: int, end: int, order: ByteOrder) -> dict[int, Cell]:
        cells = self.cells.copy()
        for at, cell in self.cells.items():
            if at < end and start < at + cell.size:
                del cells[at]
                if at < start:
                    cells[at] = _part(cell, 0, start - at, order)
                if end < at + cell.size:
                    cells[end] = _part(cell, end - at, at + cell.size - end, order)
        return cells

    def only_descriptors(self) -> Contents:
        return Contents({at: cell for at, cell in self.cells.items() if cell.is_descriptor}, Version(), self.depth)


UNDEFINED = Contents({}, Fill.UNDEFINED)
ZEROS = Contents({}, Fill.ZERO)


def nesting(value: Abstract) -> int:
    """The depth of contents that hold this value."""
    return value.contents.depth + 1 if type(value) is Slice else 0


def unknown() -> Contents:
    return Contents({}, Version())


def unknown_cell(size: int) -> Cell:
    value = Slice(unknown())
    return Cell(size, value, value)


def join(paths: list[Contents]) -> Contents:
    first, *others = paths = list(dict.fromkeys(paths))
    if not others:
        return first
    if len(paths) == 2 and UNDEFINED in paths:  # as after each label of a ladder of `goto`s that clean up
        defined = paths[first is UNDEFINED]
        if not defined.cells and isinstance(defined.rest, Join) and UNDEFINED in defined.rest.paths:
            return defined
    cells = {at: cell for at, cell in first.cells.items() if all(other.cells.get(at) == cell for other in others)}
    depth = max(path.depth for path in paths)
    if all(path.rest is first.rest and len(path.cells) == len(cells) for path in paths):
        return first
    if depth >= _DEEPEST - 2 or len(paths) > _DEEPEST:
        return Contents(cells, Version(), max((nesting(cell.value) for cell in cells.values()), default=0))
    return Contents(cells, Join(tuple(paths)), depth + 1)


def to_bytes(value: Abstract, size: int, order: ByteOrder) -> bytes | None:
    if isinstance(value, int):
        return (value % (1 << 8 * size)).to_bytes(size, order)
    # Python's floats do not keep the payload of a NaN.
    if isinstance(value, float) and size in FLOAT_FORMATS and value == value:
        try:
            return struct.pack(("<" if order == "little" else ">") + FLOAT_FORMATS[size], value)
        except OverflowError:
            return None
    return None


def _part(cell: Cell, start: int, size: int, order: ByteOrder) -> Cell:
    if isinstance(cell.value, Slice):
        value = cell.value.from_offset(start)
    elif cell.value is None:
        value = Slice(UNDEFINED)
    elif (data := to_bytes(cell.value, cell.size, order)) is not None:
        value = Slice(Contents({}, data), start)
    else:
        return unknown_cell(size)
    return Cell(size, value, value, cell.is_descriptor)

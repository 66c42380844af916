"""A descriptor as a view of memory cells, however they were written."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.unit import Unit
from irlens.engine.values.contents import Abstract, Slice
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.reading import Pair, Reader, Source, wrap
from irlens.fortran.descriptor import MAX_RANK
from irlens.ir.types import I8, I32, PTR, Type, int_type

if TYPE_CHECKING:
    from irlens.engine.interpretation.operands import Operands
    from irlens.engine.values.memory import Memory

LOWER, EXTENT, STRIDE = range(3)


class DescriptorCells:
    """Each field is a canonical value and a spelling. What was written is spelled as it was then."""

    def __init__(self, unit: Unit, reader: Reader, whole: Slice, address: Source | None = None) -> None:
        self._reader = reader
        self._whole = whole
        self._address = address
        self.layout = unit.header
        self._index = int_type(8 * self.layout.index_size)

    @staticmethod
    def at(unit: Unit, operands: Operands, reader: Reader, memory: Memory, address: Source) -> DescriptorCells:
        return DescriptorCells(unit, reader, Slice(*operands.contents(memory, address[1])), address)

    def field(self, offset: int, type: Type, size: int) -> Pair:
        if self._address is None:
            return self._reader.part(self._whole, offset, type, size)
        at = self._address[0] + offset, self._address[1] + offset
        return self._reader.read(self._whole.contents, self._whole.start + offset, type, size, None, at)

    def byte(self, offset: int) -> int | None:
        if (known := self._whole.contents.integer_at(self._whole.start + offset, 1)) is not None:
            return wrap(known, 8)
        value = self.field(offset, I8, 1)[0]
        return value if isinstance(value, int) else None

    def dimension(self, dimension: int, part: int) -> Pair:
        return self.field(self.layout.dim(dimension, part), self._index, self.layout.index_size)

    def derived_type(self, rank: int) -> Pair:
        return self.field(self.layout.addendum_at(rank), PTR, self.layout.pointer_size)

    @property
    def base(self) -> Pair:
        return self.field(self.layout.base_addr, PTR, self.layout.pointer_size)

    @property
    def elem_len(self) -> Pair:
        return self.field(self.layout.elem_len, self._index, self.layout.index_size)

    @property
    def version(self) -> int | None:
        value = self.field(self.layout.version, I32, 4)[0]
        return value if isinstance(value, int) else None

    @property
    def rank(self) -> int | None:
        """None also if it is no valid rank."""
        rank = self.byte(self.layout.rank_at)
        return rank if rank is not None and 0 <= rank <= MAX_RANK else None

    @property
    def type_code(self) -> int | None:
        return self.byte(self.layout.type_at)

    @property
    def attribute(self) -> int | None:
        return self.byte(self.layout.attribute_at)

    @property
    def extra(self) -> int | None:
        return self.byte(self.layout.extra_at)

    @property
    def has_addendum(self) -> bool | None:
        return None if self.extra is None else bool(self.extra & 1)


def as_number(value: Abstract) -> Number | None:
    return value if isinstance(value, (int, Poly)) else None

"""Abstract values that are constants, as plain data."""

from __future__ import annotations

from irlens.engine.facts.model import Constant
from irlens.engine.interpretation.operands import element_at
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.contents import Abstract, Slice
from irlens.engine.values.reading import Reader
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.types import ArrayType, StructType, Type, VectorType

_MOST_ELEMENTS = 256


class _NotConstant(Exception):
    pass


def constant_of(unit: Unit, trace: Trace, point: Point | None, value: Abstract, type: Type) -> Constant | None:
    """None unless all of it is constant or undefined, and some of it is constant."""
    if isinstance(value, (int, float)):
        return value
    if not isinstance(value, Slice):
        return "null" if is_null(value) else None
    found = _Elements(unit, trace.reader.scratch(point))
    try:
        result = found.of(value, type)
    except _NotConstant:
        return None
    return result if found.has_value else None


class _Elements:
    def __init__(self, unit: Unit, reader: Reader) -> None:
        self._layout, self._reader = unit.layout, reader
        self._left = _MOST_ELEMENTS
        self.has_value = False

    def of(self, value: Abstract, type: Type) -> Constant | None:
        self._left -= 1
        if self._left < 0:
            raise _NotConstant
        if value is None:
            return None
        if isinstance(value, Slice):
            return self._list(value, self._layout.resolve(type))
        self.has_value = True
        if isinstance(value, (int, float)):
            return value
        if isinstance(value, Pointer) and value.offset == 0 and value.base.kind in (Kind.NULL, Kind.GLOBAL):
            return value.base.name
        raise _NotConstant

    def _list(self, whole: Slice, type: Type) -> Constant:
        if not isinstance(type, (StructType, ArrayType, VectorType)):
            raise _NotConstant
        elements = []
        for index in range(len(type.fields) if isinstance(type, StructType) else type.count):
            if (found := element_at(self._layout, type, (index,))) is None:
                raise _NotConstant
            elements.append(self.of(self._reader.part(whole, *found)[0], found[1]))
        return elements

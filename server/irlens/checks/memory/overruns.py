"""Finds, from the instructions alone, the accesses that a constant index may take outside an array."""

from collections.abc import Iterator
from typing import NamedTuple

from irlens.debuginfo.types import Array
from irlens.engine.unit import Unit
from irlens.ir.module import Function
from irlens.ir.types import ArrayType, StructType, Type, VectorType
from irlens.ir.values import Instruction, Value

_LONGEST_CHAIN = 8


class _Within(NamedTuple):
    """Where a pointer is in the array, or the object, that it was last known to point into."""

    offset: int = 0
    size: int | None = None
    has_left: bool = False  # some array on the way here

    @property
    def is_outside(self) -> bool:
        return self.has_left or bool(self.size and not 0 <= self.offset < self.size)


class Overruns:
    def __init__(self, unit: Unit, function: Function) -> None:
        self._unit = unit
        self._body = function.body
        self._known: dict[str, _Within] = {}
        for record in self._body.instructions if unit.is_fortran else ():  # A dummy array has no IR type.
            if record.opcode == "dbg_declare" and record.debug and isinstance(name := record.operands[0], str):
                variable = unit.info.variable(record.debug.variable)
                if variable and variable.type and isinstance(variable.type.bare, Array):
                    self._known[name] = _Within(0, variable.type.bare.size)

    def accesses(self) -> Iterator[Instruction]:
        """A vector access is left out: the vectoriser may write code that can never run."""
        for access in self._body.instructions:
            if access.opcode in ("load", "store") and self._within(access.operands[-1], 0).is_outside:
                type = access.type if access.opcode == "load" else access.types[0]
                if not isinstance(type, VectorType):
                    yield access

    def _within(self, pointer: Value, depth: int) -> _Within:
        if isinstance(pointer, Instruction):
            return self._made_by(pointer, depth)
        if not isinstance(pointer, str):
            return _Within()
        if (found := self._known.get(pointer)) is None:
            if pointer[0] == "@":
                variable = self._unit.module.global_variable(pointer)
                found = _Within(0, self._unit.layout.size(variable.type) if variable else None)
            else:
                maker = self._body.definitions.get(pointer)
                found = self._made_by(maker, depth) if maker else _Within()
            self._known[pointer] = found
        return found

    def _made_by(self, maker: Instruction, depth: int) -> _Within:
        type = maker.source_type
        if type is None or depth > _LONGEST_CHAIN:
            return _Within()
        if maker.opcode == "alloca":
            return _Within(0, self._unit.layout.size(type) if maker.operands in ((), (1,)) else None)
        start = self._within(maker.operands[0], depth + 1)
        first = maker.operands[1] if len(maker.operands) > 1 else 0
        if isinstance(first, int):
            start = start._replace(offset=start.offset + first * (self._unit.layout.size(type) or 0))
        else:
            start = _Within(has_left=start.has_left)
        return self._descend(start, type, maker.operands[2:]) if len(maker.operands) > 2 else start

    def _descend(self, start: _Within, type: Type, indices: tuple[Value, ...]) -> _Within:
        layout = self._unit.layout
        has_left = start.is_outside
        for index in indices:
            body = layout.resolve(type)
            if isinstance(body, ArrayType):
                has_left |= isinstance(index, int) and body.count > 0 and not 0 <= index < body.count
                type = body.element
            elif isinstance(body, StructType) and isinstance(index, int) and 0 <= index < len(body.fields):
                type = body.fields[index]
            else:
                return _Within(has_left=has_left)
        return _Within(0, layout.size(type) if isinstance(type, ArrayType) else None, has_left)

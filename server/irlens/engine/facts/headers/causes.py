"""Follows a field back through copies and `insertvalue` chains, to the instruction that wrote its value."""

from typing import NamedTuple, TypeAlias

from irlens.engine.facts.faults.study import Study
from irlens.engine.interpretation.operands import element_at
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.symbols import Pointer, Symbol
from irlens.fortran.runtime import Action
from irlens.ir.layout import DataLayout
from irlens.ir.types import Type
from irlens.ir.values import Aggregate, Instruction, Value

Route: TypeAlias = tuple[int, ...]  # an operand's position, then an element's in each aggregate around the constant

_MOST_STEPS = 128
# The argument that gives each field its value.
_ARGUMENTS = {
    Action.ESTABLISH: {"attribute": 2, "type": 3, "elem_len": 4, "rank": 5},
    Action.INIT_INTRINSIC: {"rank": 3},
    Action.INIT_CHARACTER: {"rank": 3},
    Action.INIT_DERIVED: {"rank": 2},
    Action.APPLY_MOLD: {"rank": 2},
}
HEADER_WRITERS = frozenset(_ARGUMENTS)


class Cause(NamedTuple):
    instruction: Instruction
    route: Route = ()  # to the operand or constant that is exactly this field


def route_in(layout: DataLayout, value: Value, type: Type, offset: int, size: int) -> Route | None:
    """To the part of a constant that lies exactly there."""
    if not isinstance(value, Aggregate):
        return () if offset == 0 and layout.store_size(type) == size else None
    for index, element in enumerate(value.elements):
        part = element_at(layout, type, (index,))
        if part and part[0] <= offset < part[0] + part[2]:
            rest = route_in(layout, element, part[1], offset - part[0], size)
            return None if rest is None else (index, *rest)
    return None


class Causes:
    """It is asked only about a value that is the same on every path, so any write that reaches it is a cause."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._trace = study.trace
        self._layout = study.unit.layout
        self._writes: dict[Symbol, list[tuple[Point, Pointer]]] | None = None

    def in_memory(self, after: Point, address: Pointer, size: int, steps: int = 0) -> Cause | None:
        """Of the bytes at a canonical address, once an instruction has run."""
        for point, target in reversed(self._writes_to(address.base)):
            offset = address.offset - target.offset
            if not isinstance(offset, int) or offset < 0 or not self._reaches(point, after):
                continue
            if cause := self._in_write(point, offset, size, steps + 1):
                return cause
        return None

    def in_operand(self, user: Instruction, position: int, offset: int, size: int, steps: int = 0) -> Cause:
        operand = user.operands[position]
        maker = self._trace.body.definitions.get(operand) if isinstance(operand, str) else None
        if maker and steps < _MOST_STEPS and (cause := self.in_result(maker, offset, size, steps + 1)):
            return cause
        route = route_in(self._layout, operand, user.types[position], offset, size)
        return Cause(user, () if route is None else (position, *route))

    def in_result(self, maker: Instruction, offset: int, size: int, steps: int = 0) -> Cause | None:
        if maker.opcode == "insertvalue":
            part = element_at(self._layout, maker.types[0], maker.indices)
            if part and part[0] <= offset < part[0] + part[2]:
                return self.in_operand(maker, 1, offset - part[0], size, steps)
            return self.in_operand(maker, 0, offset, size, steps)
        point = self._trace.points.get(maker)
        if maker.opcode == "load" and point:
            address = self._trace.value(maker, 0)
            return self.in_memory(point, address + offset, size, steps) if isinstance(address, Pointer) else None
        return None

    def _reaches(self, write: Point, later: Point) -> bool:
        return write.index <= later.index and self._trace.body.flow.dominates(write.block, later.block)

    def _in_write(self, point: Point, offset: int, size: int, steps: int) -> Cause | None:
        write = point.instruction
        if call := self._study.runtime_calls.get(point):
            field = self._study.unit.header.field_at(offset)
            if field is None or field.dim is not None or field.name == "version":
                return None
            position = _ARGUMENTS[call.action].get(field.name)
            return Cause(write, () if position is None else (position,))
        if write.opcode == "store":
            is_covered = offset < (self._layout.store_size(write.types[0]) or 0)
            return self.in_operand(write, 0, offset, size, steps) if is_covered else None
        source, length = self._trace.value(write, 1), self._trace.value(write, 2)
        if not isinstance(length, int) or offset >= length:
            return None
        if isinstance(source, Pointer) and steps < _MOST_STEPS:
            return self.in_memory(point, source + offset, size, steps) or Cause(write)
        return Cause(write)

    def _writes_to(self, base: Symbol) -> list[tuple[Point, Pointer]]:
        if self._writes is None:
            self._writes = {}
            study = self._study
            calls = (point for point, call in study.runtime_calls.items() if call.action in HEADER_WRITERS)
            for point in sorted((*study.points("store"), *study.copies, *calls), key=lambda each: each.index):
                target = self._trace.value(point.instruction, int(point.instruction.opcode == "store"))
                if isinstance(target, Pointer):
                    self._writes.setdefault(target.base, []).append((point, target))
        return self._writes.get(base, [])

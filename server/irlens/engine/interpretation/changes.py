"""Whether a place still holds a value that was read from it or stored in it. If not, its name would be false."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from irlens.debuginfo.alias_tags import AliasTag
from irlens.engine.interpretation.call_effects import effects_of, mathematical
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran import runtime
from irlens.ir.blocks import Block
from irlens.ir.types import IntType, PointerType
from irlens.ir.values import Instruction

_TAKES_A_PART = ("extractelement", "extractvalue")
_MOST_STORES = 8
_MOST_BLOCKS = 64  # between a read and its use; past that, anything may have happened
_MOST_WRITERS = 256


class Change(IntEnum):
    NONE = 0
    POSSIBLE = 1
    CERTAIN = 2


class _Cell(NamedTuple):
    location: Pointer
    size: int
    tag: AliasTag | None
    value: Abstract


class Changes:
    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._unit, self._trace = unit, trace
        self._across: dict[tuple[Point, Block, _Cell], bool] = {}

    def since(self, load: Symbol, point: Point | None) -> Change:
        start, location = load.point, load.location
        if start and point and location and start.instruction.opcode in _TAKES_A_PART:
            return self._since_whole(start, location, point)
        if location is None or point is None or start is None or start.memory is point.memory:
            return Change.NONE
        if self._is_still_there(load, point):
            return Change.NONE
        if self.replacement(load, point):
            return Change.CERTAIN
        if start.instruction.opcode != "load" or start.index >= point.index or location.base.is_temporary:
            return Change.NONE
        cell = self._cell(start)
        if cell is None or cell.location != location:  # it was read through a copy
            return Change.NONE
        return (
            Change.POSSIBLE if self._may_write(self._last_reading(load, point) or start, point, cell) else Change.NONE
        )

    def _since_whole(self, part: Point, location: Pointer, point: Point) -> Change:
        """A lane or a field was read when its vector or aggregate was, which may be long before it is taken out."""
        trace, made = self._trace, part.instruction
        while made.opcode in _TAKES_A_PART and (whole := trace.body.definitions.get(str(made.operands[0]))):
            made = whole
            if (start := trace.points.get(made)) is None or start.index >= part.index:
                break
            part = start
        if location.base.is_temporary or part.index >= point.index:
            return Change.NONE
        is_intact = part.instruction.opcode == "load" and not self.between(part, point, location, part)
        return Change.NONE if is_intact or part.instruction.opcode == "insertvalue" else Change.POSSIBLE

    def _last_reading(self, load: Symbol, point: Point) -> Point | None:
        """Loads that must give one value share a symbol, and the first of them may lie on another path."""
        readings = self._readings.get(load, [])
        last = bisect_left(readings, point.index, key=lambda each: each.index)
        latest = reversed(readings[max(last - _MOST_STORES, 0) : last])
        return next((each for each in latest if self.reaches(each, point)), None)

    @cached_property
    def _readings(self) -> dict[Symbol, list[Point]]:
        found: dict[Symbol, list[Point]] = {}
        for point in self._trace.sequence:
            if point.instruction.opcode == "load":
                spelled = self._trace.operands.result(point.instruction)[1]
                symbol = spelled.base if isinstance(spelled, Pointer) else sole_symbol(spelled)
                if symbol and symbol.location == self._trace.value(point.instruction, 0):
                    found.setdefault(symbol, []).append(point)
        return found

    def since_access(self, access: Point, point: Point) -> bool:
        """Whether what a load or store touched may have been written since."""
        cell = self._cell(access)
        return cell is None or (access.after is not point.memory and self._may_write(access, point, cell))

    def is_written_by(self, load: Point, writer: Point) -> bool:
        cell = self._cell(load)
        return cell is None or self._writes(writer, cell)

    def between(self, start: Point, end: Point, location: Pointer, like: Point) -> bool:
        """Whether a location may be written on the way, where a load or store gives its size and alias tag."""
        cell = self._cell(like)
        return cell is None or self._may_write(start, end, cell._replace(location=location, value=None))

    def replacement(self, load: Symbol, point: Point | None) -> tuple[Abstract] | None:
        """The value that a store has put in its place on every path here."""
        if load.location is None or point is None or load.point is None or load.point.memory is point.memory:
            return None
        if (store := self.last_store(load.location, point)) is None:
            return None
        value = self._trace.value(store.instruction, 0)
        is_later = store.index > load.point.index
        return (value,) if is_later and value != load.value and not self._is_still_there(load, point) else None

    def last_store(self, location: Pointer, point: Point) -> Point | None:
        """Of those that have run on every path here."""
        stores, dominates = self._trace.stores_to(location), self._trace.body.flow.dominates
        last = bisect_left(stores, point.index, key=lambda store: store.index)
        for store in reversed(stores[max(last - _MOST_STORES, 0) : last]):
            if dominates(store.block, point.block):
                return store
        return None

    def is_resized(self, field: Symbol, point: Point | None) -> bool:
        """A descriptor is mostly written as a whole, by a copy or by the runtime, so its contents have to tell."""
        if self.replacement(field, point):
            return True
        if not (point and field.point and field.address and field.location and isinstance(field.type, IntType)):
            return False
        if point.index <= field.point.index or field.location.base.is_temporary:
            return False
        trace, source = self._trace, (field.address, field.location)
        now = trace.operands.load(trace.reader.scratch(point), point.memory, source, field.type, field.type.bits // 8)[
            0
        ]
        is_unknown = now is None or ((symbol := sole_symbol(now)) is not None and symbol.kind is not Kind.OPERATION)
        return now != field.value and not is_unknown

    def reaches(self, earlier: Point, later: Point) -> bool:
        """Whether it has run, on every path to the later one."""
        return earlier.index < later.index and self._trace.body.flow.dominates(earlier.block, later.block)

    def _is_still_there(self, load: Symbol, point: Point) -> bool:
        assert load.location is not None and load.point is not None
        contents, offset = point.memory.contents(load.location)
        cell = contents.cells.get(offset)
        return (
            cell.value == load.value
            if cell
            else contents is load.point.memory.contents(load.location)[0] and (load.location.base.is_isolated)
        )

    def _cell(self, access: Point) -> _Cell | None:
        instruction = access.instruction
        location = self._trace.value(instruction, -1)
        size = self._unit.layout.store_size(instruction.type if instruction.result else instruction.types[0])
        value = self._trace.operands.result(instruction)[0] if instruction.result else self._trace.value(instruction, 0)
        return (
            _Cell(location, size, self._unit.tag(instruction), value)
            if isinstance(location, Pointer) and size
            else None
        )

    @cached_property
    def _writers(self) -> dict[Block, list[Point]]:
        found: dict[Block, list[Point]] = {}
        for point in self._trace.sequence:
            if point.after is not point.memory or point.instruction.call:
                found.setdefault(point.block, []).append(point)
        return found

    def _may_write(self, start: Point, end: Point, cell: _Cell) -> bool:
        if start.block is end.block and start.index <= end.index:
            return self._any_writes(self._in_block(end.block, start.index, end.index), cell)
        if (key := (start, end.block, cell)) not in self._across:
            self._across[key] = self._is_written_on_the_way(start, end.block, cell)
        return self._across[key] or self._any_writes(self._in_block(end.block, -1, end.index), cell)

    def _in_block(self, block: Block, after: int, before: int) -> list[Point]:
        writers = self._writers.get(block, [])
        first, last = (bisect_left(writers, index, key=lambda each: each.index) for index in (after + 1, before))
        return writers[first:last]

    def _is_written_on_the_way(self, start: Point, end: Block, cell: _Cell) -> bool:
        """In the blocks from which `end` is reached without passing `start` again."""
        if self._any_writes(self._in_block(start.block, start.index, len(self._trace.sequence)), cell):
            return True
        seen, pending = {start.block}, list(end.predecessors)
        while pending:
            last = self._trace.points.get(block.terminator) if (block := pending.pop()).terminator else None
            if block not in seen and last and last.index > start.index:
                seen.add(block)
                if len(seen) > _MOST_BLOCKS or self._any_writes(self._writers.get(block, []), cell):
                    return True
                pending += block.predecessors
        return False

    def _any_writes(self, writers: list[Point], cell: _Cell) -> bool:
        return len(writers) > _MOST_WRITERS or any(self._writes(point, cell) for point in writers)

    def _writes(self, point: Point, cell: _Cell) -> bool:
        """Two pointers are taken to differ unless their alias tags name the same member of a struct."""
        instruction, base = point.instruction, cell.location.base
        if instruction.call:
            effects = effects_of(self._unit, instruction)
            if effects.writes_other and not base.is_isolated and not self._is_out_of_reach(base, instruction):
                return True
            return any(self._may_reach(*written, cell) for written in self._written_by(instruction))
        other = self._cell(point) if instruction.opcode == "store" else None
        if other is None:
            return not base.is_isolated
        if other.value == cell.value and other.size == cell.size and other.value is not None:
            return False
        if other.location.base is base and isinstance(distance := other.location.offset - cell.location.offset, int):
            return -other.size < distance < cell.size
        is_same_object = _may_be_one(base, other.location.base)
        if not is_same_object and (
            base.is_isolated
            or other.location.base.is_isolated
            or (base.is_distinct and other.location.base.is_distinct)
        ):
            return False
        if cell.tag is None or other.tag is None:  # a load loses its tag when it is moved above a branch
            return is_same_object
        if cell.tag.base == cell.tag.access:
            return other.tag == cell.tag and is_same_object
        is_link = other.tag.base == cell.tag.access and isinstance(instruction.types[0], PointerType)  # `*link = next`
        return other.tag == cell.tag or is_link

    def _is_out_of_reach(self, base: Symbol, call: Instruction) -> bool:
        """Fortran lets no callee change a dummy argument that it is not given, and no runtime changes a variable."""
        callee = direct_callee(call) or ""
        is_dummy = self._unit.is_fortran and base.kind is Kind.PARAMETER
        return is_dummy or callee.startswith(runtime.PREFIX) or mathematical(callee) is not None

    def _written_by(self, call: Instruction) -> Iterator[tuple[Pointer, Abstract]]:
        effects = effects_of(self._unit, call)
        for position in effects.written_arguments(call):
            if isinstance(target := self._trace.value(call, position), Pointer):
                yield target, self._trace.value(call, 2) if effects.only_first and call.operands[2:] else None

    def _may_reach(self, target: Pointer, size: Abstract, cell: _Cell) -> bool:
        if target.base is not cell.location.base:
            return False
        distance = target.offset - cell.location.offset
        return not (isinstance(distance, int) and isinstance(size, int)) or -size < distance < cell.size


def _may_be_one(base: Symbol, other: Symbol) -> bool:
    """Also where one is a choice that the other goes into."""
    pairs = ((base, other), (other, base))
    return base is other or any(type(each) is Pointer and each.base is b for a, b in pairs for each in a.choices)

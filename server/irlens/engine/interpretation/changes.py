"""Whether a place still holds a value that was read from it or stored in it. If not, its name would be false."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from irlens.debuginfo.alias_tags import AliasTag
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.blocks import Block
from irlens.ir.types import IntType
from irlens.ir.values import Instruction, Value

_MOST_STORES = 8
_MOST_BLOCKS = 64  # between a read and its use; past that, anything may have happened
_MOST_WRITERS = 256
_DEEPEST_MERGE = 3


class Change(IntEnum):
    NONE = 0
    POSSIBLE = 1
    CERTAIN = 2


class _Cell(NamedTuple):
    location: Pointer
    size: int
    tag: AliasTag | None


class Changes:
    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._unit, self._trace = unit, trace
        self._across: dict[tuple[Point, Block, _Cell], bool] = {}
        self._merged: dict[Instruction, Point | None] = {}

    def since(self, load: Symbol, point: Point | None) -> Change:
        start, location = load.point, load.location
        if location is None or point is None or start is None or start.memory is point.memory:
            return Change.NONE
        if self._is_still_there(load, point):
            return Change.NONE
        if self.replacement(load, point):
            return Change.CERTAIN
        if start.instruction.opcode != "load" or not self.reaches(start, point) or location.base.is_temporary:
            return Change.NONE
        cell = self._cell(start)
        if cell is None or cell.location != location:  # it was read through a copy
            return Change.NONE
        return Change.POSSIBLE if self._may_write(start, point, cell) else Change.NONE

    def since_access(self, access: Point, point: Point) -> bool:
        """Whether what a load or store touched may have been written since."""
        cell = self._cell(access)
        return cell is None or (access.after is not point.memory and self._may_write(access, point, cell))

    def replacement(self, load: Symbol, point: Point | None) -> tuple[Abstract] | None:
        """The value that a store has put in its place on every path here."""
        if load.location is None or point is None or load.point is None or load.point.memory is point.memory:
            return None
        stores = self._trace.stores_to(load.location)
        last = bisect_left(stores, point.index, key=lambda store: store.index)
        for store in reversed(stores[max(last - _MOST_STORES, 0) : last]):
            if self._trace.body.flow.dominates(store.block, point.block):
                value = self._trace.value(store.instruction, 0)
                is_later = store.index > load.point.index
                return (value,) if is_later and value != load.value and not self._is_still_there(load, point) else None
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

    def keeper(self, value: Value, point: Point, depth: int = 0) -> Point | None:
        """A load or store of the place that holds an IR value at `point`: it was stored there, or on each path into
        its phi it was read from there or stored there."""
        trace = self._trace
        if not isinstance(value, str):
            return None
        for user in trace.users.get(value, ())[:_MOST_STORES]:
            if user.opcode == "store" and user.operands[0] == value:
                store = trace.points[user]
                cell = self._cell(store) if self.reaches(store, point) else None
                if cell and not cell.location.base.is_temporary and not self.since_access(store, point):
                    return store
        made = trace.body.definitions.get(value)
        start = trace.points.get(made) if made else None
        if made is None or start is None:
            return None
        if made.opcode == "load" and depth:
            return None if self.since_access(start, point) else start
        access = self._common_place(start, depth) if made.opcode == "phi" and depth < _DEEPEST_MERGE else None
        cell = self._cell(access) if access else None
        return access if cell and not self._may_write(start, point, cell) else None

    def _common_place(self, phi: Point, depth: int) -> Point | None:
        if depth == 0 and phi.instruction in self._merged:
            return self._merged[phi.instruction]
        trace, instruction = self._trace, phi.instruction
        found: Point | None = None
        for value, label in zip(instruction.operands, instruction.labels, strict=False):
            block = trace.body.by_label.get(label)
            end = trace.points.get(block.terminator) if block and block.terminator else None
            access = self.keeper(value, end, depth + 1) if end and len(instruction.operands) <= _MOST_STORES else None
            if access is None or (found and trace.value(found.instruction, -1) != trace.value(access.instruction, -1)):
                found = None
                break
            found = found or access
        if depth == 0:
            self._merged[instruction] = found
        return found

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
        return _Cell(location, size, self._unit.tag(instruction)) if isinstance(location, Pointer) and size else None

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
            if (block := pending.pop()) not in seen:
                seen.add(block)
                if len(seen) > _MOST_BLOCKS or self._any_writes(self._writers.get(block, []), cell):
                    return True
                pending += block.predecessors
        return False

    def _any_writes(self, writers: list[Point], cell: _Cell) -> bool:
        return len(writers) > _MOST_WRITERS or any(self._writes(point, cell) for point in writers)

    def _writes(self, point: Point, cell: _Cell) -> bool:
        """Two pointers are taken to differ unless their alias tags name the same member or array element."""
        instruction, base = point.instruction, cell.location.base
        if instruction.call:
            effects = effects_of(self._unit, instruction)
            if effects.writes_other and not base.is_isolated:
                return True
            return any(self._may_reach(*written, cell) for written in self._written_by(instruction))
        other = self._cell(point) if instruction.opcode == "store" else None
        if other is None:
            return not base.is_isolated
        if other.location.base is base and isinstance(distance := other.location.offset - cell.location.offset, int):
            return -other.size < distance < cell.size
        if other.location.base is not base and (
            base.is_isolated
            or other.location.base.is_isolated
            or (base.is_distinct and other.location.base.is_distinct)
        ):
            return False
        return other.tag == cell.tag and (cell.tag is not None or other.location.base is base)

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

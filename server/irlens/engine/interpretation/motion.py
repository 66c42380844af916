"""How far a value moves in one trip of a loop. It works on spellings, so a counter may be a phi or live in memory."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeAlias

from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.inductions import latch_positions, loop_of_phi, numeric
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number, Poly, sole_symbol, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop

_DEEPEST = 24
_TALLEST_NEST = 16


class Irregular(Enum):
    INDIRECT = auto()  # it depends on data that the loop reads
    UNKNOWN = auto()


Motion: TypeAlias = Number | Irregular


class Recurrence(NamedTuple):
    loop: Loop
    start: Number | None
    step: Motion


class _Write(NamedTuple):
    point: Point
    offset: Number
    size: int | None  # None for a call, which may write anywhere in the object


class Motions:
    """Pointers that are spelled differently are taken not to overlap, as the source's author would take them."""

    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._unit = unit
        self._trace = trace
        self._flow = trace.body.flow
        self._writes: dict[Loop, dict[object, list[_Write]]] = {}
        self._motions: dict[tuple[Symbol, Loop, int], Motion] = {}

    @cached_property
    def _heights(self) -> dict[Loop, int]:
        heights: dict[Loop, int] = {}
        for loop in reversed(self._flow.loops.values()):
            heights[loop] = 1 + max((heights[child] for child in loop.children), default=0)
        return heights

    def follows(self, loop: Loop) -> bool:
        """Each loop reads all the code inside it, which for the outer ones of a tall nest would cost too much."""
        return self._heights[loop] <= _TALLEST_NEST

    def outwards(self, loop: Loop | None) -> Iterator[Loop]:
        """A loop, and those around it."""
        while loop and self.follows(loop):
            yield loop
            loop = loop.parent

    def of(self, value: Number | None, loop: Loop, depth: int = 0) -> Motion:
        """With each loop inside this one held at the same trip."""
        if not isinstance(value, Poly):
            return Irregular.UNKNOWN if value is None else 0
        motions = {symbol: self._of_symbol(symbol, loop, depth + 1) for symbol in symbols_in(value)}
        moving = {symbol: motion for symbol, motion in motions.items() if motion != 0}
        steps = {symbol: motion for symbol, motion in moving.items() if not isinstance(motion, Irregular)}
        if len(steps) < len(moving):
            return Irregular.INDIRECT if Irregular.INDIRECT in moving.values() else Irregular.UNKNOWN
        if not steps:
            return 0
        after = substitute(value, lambda symbol: symbol.number + steps[symbol] if symbol in steps else None)
        distance = after - value
        return Irregular.UNKNOWN if after is value or steps.keys() & set(symbols_in(distance)) else distance

    def _of_symbol(self, symbol: Symbol, loop: Loop, depth: int) -> Motion:
        if self.is_before(symbol, loop):
            return 0
        if depth > _DEEPEST:
            return Irregular.UNKNOWN
        key = (symbol, loop, depth)
        if key not in self._motions:
            self._motions[key] = self._find(symbol, loop, depth)
        return self._motions[key]

    def is_before(self, symbol: Symbol, loop: Loop) -> bool:
        point = symbol.point
        return point is None or (point.block is not loop.header and self._flow.dominates(point.block, loop.header))

    def _find(self, symbol: Symbol, loop: Loop, depth: int) -> Motion:
        if symbol.kind is Kind.OPERATION:
            motions = [self.of(numeric(operand), loop, depth) for operand in symbol.operands]
            return 0 if all(motion == 0 for motion in motions) else _worst(motions)
        if symbol.kind is Kind.LOAD and symbol.address:
            if (moved := self.of(numeric(symbol.address), loop, depth)) != 0:
                return Irregular.INDIRECT if moved is not Irregular.UNKNOWN or not symbol.is_pointer else moved
            if not self._writes_to(symbol, loop):
                return 0
            if (stored := self._stored_before(symbol, loop)) is not None:
                return self.of(stored, loop, depth)
        found = self.recurrence(symbol, depth)
        if found is None or found.loop.header not in loop.blocks:
            return Irregular.UNKNOWN
        if found.loop is loop or isinstance(found.step, Irregular):
            return found.step
        return self._of_start(found.start, loop, depth) if self.of(found.step, loop, depth) == 0 else Irregular.UNKNOWN

    def _of_start(self, start: Number | None, loop: Loop, depth: int) -> Motion:
        """A remainder loop starts from one of several values, which all move alike."""
        merge = sole_symbol(start)
        if merge is None or merge.kind is not Kind.MERGE or self.is_before(merge, loop) or depth > _DEEPEST:
            return self.of(start, loop, depth)
        first, *others = (self._of_start(numeric(each), loop, depth + _DEEPEST // 4) for each in merge.operands)
        return first if all(other == first for other in others) else Irregular.UNKNOWN

    def recurrence(self, symbol: Symbol, depth: int = 0) -> Recurrence | None:
        """Of a loop's phi, or of a load that reads what the trip before left in memory."""
        point = symbol.point
        if point and (loop := loop_of_phi(self._trace, symbol)):
            values = {self._trace.spelled(point.instruction, at) for at in latch_positions(symbol, loop)}
            following = numeric(values.pop()) if len(values) == 1 else None
            start = numeric(symbol.operands[0]) if len(symbol.operands) == 1 else None
            return Recurrence(loop, start, self._step(symbol, following, loop, depth))
        innermost = self._flow.loop_of(point.block) if point and symbol.kind is Kind.LOAD else None
        loop = next((each for each in self.outwards(innermost) if self._writes_to(symbol, each)), None)
        if loop is None:
            return None
        write, *others = self._writes_to(symbol, loop)
        is_regular = (
            not others and self._flow.loop_of(write.point.block) is loop and self.always_runs(write.point.block, loop)
        )
        following = self._stored(write, symbol) if is_regular else None
        return Recurrence(loop, self._on_entry(symbol, loop), self._step(symbol, following, loop, depth))

    def _step(self, symbol: Symbol, following: Number | None, loop: Loop, depth: int) -> Motion:
        if following is None:
            return Irregular.UNKNOWN
        following = self.forwarded(following, loop)
        step = substitute(following, lambda other: symbol.number if _same_cell(other, symbol) else None) - symbol.number
        if symbol not in symbols_in(step):
            return step if self.of(step, loop, depth + _DEEPEST // 4) == 0 else Irregular.UNKNOWN
        link = sole_symbol(following)
        bases = symbols_in(numeric(link.address) or 0) if link and link.address else ()
        return Irregular.INDIRECT if any(_same_cell(base, symbol) for base in bases) else Irregular.UNKNOWN

    def forwarded(self, value: Number, loop: Loop) -> Number:
        """With each load replaced by what this trip stored there before it."""
        return substitute(value, lambda symbol: self._stored_before(symbol, loop))

    def always_runs(self, block: Block, loop: Loop) -> bool:
        return all(self._flow.dominates(block, latch) for latch in loop.latches)

    def _stored_before(self, load: Symbol, loop: Loop) -> Number | None:
        at = load.point
        if load.kind is not Kind.LOAD or at is None or at.block not in loop.blocks:
            return None
        writes = self._writes_to(load, loop)
        stores = [write for write in writes if write.size]
        earlier = [write for write in stores if write.point.index < at.index]
        if not earlier or not self._flow.dominates(earlier[-1].point.block, at.block):
            return None
        stored = self._stored(earlier[-1], load)
        counter = sole_symbol(stored)
        # No callee may change the variable of a Fortran `do` loop.
        is_do_variable = self._unit.is_fortran and counter is not None and counter.kind is Kind.LOOP
        is_known = load.value == self._trace.value(earlier[-1].point.instruction, 0)
        is_only = len(stores) == 1 and (len(writes) == 1 or is_do_variable)
        return stored if is_known or is_only or (is_do_variable and self._stays_in(earlier[-1], at)) else None

    def _stays_in(self, store: _Write, load: Point) -> bool:
        loop = self._flow.loop_of(store.point.block)
        return loop is not None and load.block in loop.blocks

    def _stored(self, write: _Write, load: Symbol) -> Number | None:
        is_whole = load.location and load.type and write.offset == load.location.offset
        if not is_whole or load.type is None or write.size != self._unit.layout.store_size(load.type):
            return None
        instruction = write.point.instruction
        return numeric(self._trace.spelled(instruction, 0)) if instruction.opcode == "store" else None

    def _on_entry(self, load: Symbol, loop: Loop) -> Number | None:
        entries = [block.terminator for block in loop.header.predecessors if block not in loop.blocks]
        point = self._trace.points.get(entries[0]) if len(entries) == 1 and entries[0] else None
        if point is None or load.location is None or load.address is None or load.type is None:
            return None
        size = self._unit.layout.store_size(load.type) or 0
        contents, offset = point.after.contents(load.location)
        reader = self._trace.reader.scratch(point)
        return numeric(reader.read(contents, offset, load.type, size, None, (load.address, load.location))[1])

    def _writes_to(self, load: Symbol, loop: Loop) -> list[_Write]:
        if load.location is None or load.type is None:
            return []
        size, found = self._unit.layout.store_size(load.type) or 0, []
        for write in self._writes_in(loop).get(_identity(load.location.base), ()):
            distance = write.offset - load.location.offset
            if write.size is None or (isinstance(distance, int) and -write.size < distance < size):
                found.append(write)
        return found

    def _writes_in(self, loop: Loop) -> dict[object, list[_Write]]:
        if loop not in self._writes:
            writes = self._writes[loop] = {}
            for point in points_in(self._trace, loop):
                for address, size in self._written_by(point):
                    writes.setdefault(_identity(address.base), []).append(_Write(point, address.offset, size))
        return self._writes[loop]

    def _written_by(self, point: Point) -> list[tuple[Pointer, int | None]]:
        """A call counts only where it is given a variable's own address."""
        instruction = point.instruction
        if instruction.opcode in ("store", "atomicrmw", "cmpxchg"):
            is_store = instruction.opcode == "store"
            address = self._trace.value(instruction, int(is_store))
            size = self._unit.layout.store_size(instruction.types[0 if is_store else -1])
            return [(address, size)] if isinstance(address, Pointer) else []
        if not instruction.call:
            return []
        positions = effects_of(self._unit, instruction).written_arguments(instruction)
        addresses = (self._trace.value(instruction, position) for position in positions)
        return [(address, None) for address in addresses if isinstance(address, Pointer) and self._is_variable(address)]

    def _is_variable(self, address: Pointer) -> bool:
        base = address.base
        return base.kind in (Kind.STACK, Kind.GLOBAL) or (self._unit.is_fortran and base.kind is Kind.PARAMETER)


def points_in(trace: Trace, loop: Loop) -> list[Point]:
    """In the order that they run."""
    points = (trace.points.get(instruction) for block in loop.blocks for instruction in block.instructions)
    return sorted(filter(None, points), key=lambda point: point.index)


def _identity(base: Symbol) -> object:
    """Two loads of one pointer variable or member stand for one object."""
    if base.kind is Kind.LOAD and base.location and base.depth <= _DEEPEST:
        return _identity(base.location.base), base.location.offset
    return base


def _same_cell(left: Symbol, right: Symbol) -> bool:
    return left is right or (left.kind is right.kind is Kind.LOAD and _identity(left) == _identity(right))


def _worst(motions: list[Motion]) -> Irregular:
    return Irregular.INDIRECT if Irregular.INDIRECT in motions else Irregular.UNKNOWN

"""Collects a function's steps, and knows whether an address that was read earlier is still its slot's."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict

from irlens.engine.facts.faults.atoms import Atoms
from irlens.engine.facts.faults.storage import Object
from irlens.engine.facts.faults.study import Study
from irlens.engine.facts.faults.terms import ANYWHERE, Name, Slot
from irlens.engine.facts.summaries.model import ELSEWHERE, Limit, Step, Verb
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.contents import Abstract
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.types import PTR

_READS_TRIED = 4


class Recorder:
    def __init__(self, study: Study) -> None:
        self.study, self.atoms, self._storage = study, Atoms(study), study.storage
        self.steps: dict[Point, list[Step]] = defaultdict(list)
        self.names: dict[Slot, Name] = {}
        self.shared: set[str] = set()
        self.has_descriptors = b"i8, i8, i8, i8" in study.trace.function.text or study.paths.is_optimised
        self._changes: list[int] = []  # the indexes of the instructions that change a slot
        self._reads: dict[Pointer, list[Point]] = defaultdict(list)  # by the address, as spelled
        self._registers: dict[tuple[Point, Slot], Slot] = {}
        self._uses: dict[tuple[Slot, Verb], Point] = {}

    def step(self, point: Point) -> Step:
        """A blank one at this instruction."""
        return Step("forget", point.instruction.line, self.study.unit.info.location(point.instruction.dbg))

    def change(self, point: Point, step: Step) -> None:
        self.steps[point].append(step)
        self._changes.append(point.index)

    def forget(self, point: Point, slot: Slot | None, size: int | None = None) -> None:
        size = None if slot is None or slot.path[-1] == ANYWHERE else size
        self.change(point, Step("forget", point.instruction.line, None, slot or ELSEWHERE, size=size))

    def use(self, point: Point, slot: Slot | None, verb: Verb, limits: tuple[Limit, ...] = ()) -> None:
        """Only the first of several can be at fault."""
        if slot is None or (not slot.path and slot.root[0] not in "pr"):
            return
        earlier = None if limits else self._uses.get((slot, verb))
        is_same = earlier and (not slot.path or not self.has_changed(earlier, point))
        if earlier and is_same and self.study.trace.body.flow.dominates(earlier.block, point.block):
            return
        self._uses[slot, verb] = point
        line, source = point.instruction.line, self.study.unit.info.location(point.instruction.dbg)
        self.steps[point].append(Step("use", line, source, slot, None, verb, limits))

    def note_read(self, address: Pointer, point: Point) -> None:
        self._reads[address].append(point)

    def has_changed(self, earlier: Point, later: Point) -> bool:
        return bisect_left(self._changes, earlier.index) != bisect_left(self._changes, later.index)

    def _read_of(self, load: Symbol, point: Point) -> Point | None:
        """Where the value that `point` uses left its slot."""
        assert load.address is not None and load.location is not None
        flow, is_exact = self.study.trace.body.flow, not self.study.paths.is_optimised
        for read in reversed(self._reads.get(load.address, [])[-_READS_TRIED:]):
            if is_exact and read.block is point.block and read.instruction.dbg == point.instruction.dbg:
                return read
            if (
                flow.dominates(read.block, point.block)
                and self.study.paths.held(read, load.location, PTR) == load.value
            ):
                return read
        return None

    def _is_current(self, load: Symbol, read: Point | None, point: Point) -> bool:
        if read and read.block is point.block and not self.has_changed(read, point):
            return True
        return load.location is not None and self.study.paths.held(point, load.location, PTR) == load.value

    def object(self, base: Symbol, point: Point) -> Object | None:
        """None also where the way to it has changed since it was taken."""
        found, link = self._storage.object(base), base
        while found and link.kind is Kind.LOAD and link.address:
            holder = self._storage.object(link.address.base)
            is_fixed = holder and holder.owner.root[0] == "p" and not holder.owner.path and holder.type is None
            if not is_fixed and not self._is_current(link, self._read_of(link, point), point):
                return None
            link = link.address.base
        return found

    def slot(self, address: Abstract, point: Point) -> Slot | None:
        """The one at an address, as spelled."""
        holder = self.object(address.base, point) if isinstance(address, Pointer) else None
        if holder is None or not isinstance(address, Pointer):
            return None
        slot = holder.at(address.offset)
        if slot not in self.names and (name := self._storage.name(holder, slot.path[-1])):
            self.names[slot] = name
        return slot

    def owner(self, address: Abstract, point: Point) -> Slot | None:
        """The slot that an address was read from. If that has changed since, it is a register that took the value."""
        found = self._storage.object(address.base) if isinstance(address, Pointer) else None
        if found is None or not isinstance(address, Pointer):
            return None
        load = address.base
        if load.address is None:
            if found.name:
                self.names.setdefault(found.owner, Name(found.name))
            return found.owner
        holder = self._storage.object(load.address.base)
        is_open = holder is not None and holder.type is None and holder.owner.root[0] == "p"
        if not is_open and self._storage.cell_at(load.address) is None:
            return None
        read = self._read_of(load, point)
        if self._is_current(load, read, point):
            return self.slot(load.address, point)
        slot = self.slot(load.address, read) if read else None
        return self._register(read, slot) if read and slot else None

    def _register(self, read: Point, slot: Slot) -> Slot:
        if (read, slot) not in self._registers:
            register = self._registers[read, slot] = Slot(f"r{len(self._registers)}", (0,), True)
            self.steps[read].insert(0, Step("copy", read.instruction.line, None, register, slot))
            if slot in self.names:
                self.names[register] = self.names[slot]
        return self._registers[read, slot]

    def share(self, address: Abstract) -> None:
        """Its address is kept where this analysis does not follow it."""
        is_root = isinstance(address, Pointer) and address.base.kind is not Kind.LOAD
        if is_root and isinstance(address, Pointer) and (found := self._storage.object(address.base)):
            self.shared.add(found.owner.root)

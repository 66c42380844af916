"""Facts about a loop, and about how an address moves in the loops around it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from irlens.debuginfo.locations import Location
from irlens.engine.facts.loops.guards import Guards
from irlens.engine.facts.loops.loop_accesses import LoopAccesses
from irlens.engine.facts.loops.overlap_checks import OverlapChecks
from irlens.engine.facts.loops.rivals import rivals_of
from irlens.engine.facts.loops.trip_counts import TripCount, exits_of
from irlens.engine.facts.loops.versions import Versions, depth_of, unroll_factor
from irlens.engine.facts.model import Fact, SourceLoop
from irlens.engine.facts.model import Loop as LoopFact
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.loop_shapes import LoopShape
from irlens.engine.interpretation.motion import Irregular, Motion
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.polynomial import symbols_in
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.flow import Loop
from irlens.ir.values import Instruction
from irlens.pausing import give_way

_DEEPEST_INLINING = 64


class Loops:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._unit, self._trace = subject.unit, subject.trace
        self._flow = self._trace.body.flow
        self._counters = subject.resolver.loop_counters
        self._motions = self._counters.motions
        self._accesses = LoopAccesses(subject, self._motions)
        self._overlaps = OverlapChecks(self._trace, self._counters.shapes, self._accesses)
        self.versions = Versions(self._trace, self._counters.shapes, self._accesses, self._location)
        self._guards = Guards(subject, self._accesses, self._overlaps)
        self._described: dict[Loop, LoopFact] = {}
        self._titles: dict[Loop, str] = {}

    def describe(self, fact: Fact, point: Point) -> None:
        if point.instruction.opcode == "icmp":
            fact.summary = self.overlap_summary(point)
        is_wanted = not fact.is_brief or point.block in self._flow.loops
        loop = self._flow.loop_of(point.block) if is_wanted else None
        if loop is None:
            return
        if point.block is loop.header and self._trace.sequence[point.index - 1].block is not point.block:
            fact.loop = self._loop(loop)
            if not fact.is_brief and self._motions.follows(loop) and not fact.loop.dead:
                fact.loop = replace(fact.loop, accesses=self._accesses.of(loop))
        is_named = fact.expr or fact.covers or fact.candidates
        if is_named and not fact.is_brief and fact.role in ("address", "read", "write"):
            self._describe_address(fact, point, loop)

    def overlap_summary(self, test: Point) -> str | None:
        return self._overlaps.summary(test)

    def rivals_of(self, load: Instruction) -> list[Instruction] | None:
        return rivals_of(self._unit, self._trace, self._motions, load)

    def source_loops(self) -> list[SourceLoop]:
        """Each before those inside it."""
        return [self._source_loop(versions) for versions in self.versions.all]

    def _source_loop(self, versions: list[Loop]) -> SourceLoop:
        give_way()
        described = {loop.header.label: self._loop(loop) for loop in versions}

        def share_of_work(label: str) -> tuple[bool, bool, int]:
            loop = described[label]
            return not loop.dead, loop.role != "remainder", (loop.width or 1) * (loop.interleave or loop.unroll or 1)

        is_innermost = not any(loop.children for loop in versions)
        return SourceLoop(described, max(described, key=share_of_work), depth_of(versions[0].parent), is_innermost)

    def _loop(self, loop: Loop) -> LoopFact:
        if loop not in self._described:
            shape, versions = self._counters.shapes.of(loop), self.versions.of(loop)
            shape = LoopShape("remainder") if self._only_looks_like_vector(loop, versions) else shape
            role = "scalar" if shape.role == "remainder" and self._stands_in(loop, versions) else shape.role
            found = LoopFact(role, self._location(loop), shape.width, shape.interleave)
            if self._motions.follows(loop) and (first := self._first_point(loop)):
                trips = TripCount(self._subject.namer(first), self._motions, loop).quantity()
                # A remainder's count depends on which of the loops before it ran.
                found.trips = None if shape.role == "remainder" and isinstance(trips, str) else trips
            found.unroll = None if shape.index or loop.children else unroll_factor(self._unit.info, self._trace, loop)
            found.is_epilogue = role == "vector" and loop is not versions[0] and self.versions.finishes(loop)
            found.guard = self._guards.impossible(loop)
            found.dead = found.guard is not None
            if not found.dead and shape.role != "remainder":
                # That an unrolled loop needs as many trips as it has copies goes without saying.
                rivals = [
                    each for each in versions if shape.index or self._counters.shapes.of(each).role != "remainder"
                ]
                found.guard = self._guards.selecting(loop, rivals)
            self._described[loop] = found
        return self._described[loop]

    def _only_looks_like_vector(self, loop: Loop, versions: list[Loop]) -> bool:
        """The remainder of a loop that steps by 2 may have pairs of its own. An epilogue is narrower than its body."""
        shapes = self._counters.shapes
        if loop is versions[0] or shapes.of(loop).role != "vector" or not self.versions.finishes(loop):
            return False
        lanes = [
            (each.width or 0) * (each.interleave or 1) for each in map(shapes.of, versions[: versions.index(loop) + 1])
        ]
        return 0 < max(lanes[:-1]) <= lanes[-1]

    def _stands_in(self, loop: Loop, versions: list[Loop]) -> bool:
        """The loop that was left to finish a vector loop's job does all of it, if that never runs."""
        built = [each for each in versions if self._counters.shapes.of(each).index]
        is_left_by_vectoriser = "llvm.loop.isvectorized" in self._counters.shapes.options(loop)
        return is_left_by_vectoriser and bool(built) and all(map(self._guards.impossible, built))

    def _first_point(self, loop: Loop) -> Point | None:
        return next(filter(None, map(self._trace.points.get, loop.header.instructions)), None)

    def _location(self, loop: Loop) -> Location | None:
        """Of its `for` or `do`, which is also where the branches that it is made of point."""
        stated = (node.number for node in self._counters.shapes.properties(loop) if node.kind == "DILocation")
        locations = map(self._in_users_code, chain(stated, self._branches(loop)))
        return next((location for location in locations if location and location.line), None)

    def _in_users_code(self, dbg: int | None) -> Location | None:
        """A loop that was inlined from a system header is where the user called it."""
        info = self._unit.info
        for _ in range(_DEEPEST_INLINING):
            position = info.position(dbg)
            if position is None or position.inlined_at is None or not position.scope.is_system:
                break
            dbg = position.inlined_at
        return info.location(dbg)

    def _branches(self, loop: Loop) -> Iterator[int | None]:
        exits = exits_of(loop) if self._motions.follows(loop) else []
        for block in (
            *(block for block in loop.latches if block in exits),
            *exits[:1],
            *loop.latches,
            *loop.header.predecessors,
        ):
            yield block.terminator.dbg if block.terminator else None

    def _describe_address(self, fact: Fact, point: Point, loop: Loop) -> None:
        instruction = point.instruction
        if fact.role == "address":
            address = self._trace.operands.result(instruction)[1]
        else:
            address = self._trace.spelled(instruction, int(instruction.opcode == "store"))
        if not isinstance(address, Pointer) or (address.base.kind is Kind.STACK and isinstance(address.offset, int)):
            return
        if self._counters.of_vector_body(loop) and self._counters.shapes.of(loop).index in set(
            symbols_in(address.offset)
        ):
            fact.basis = "inferred"
        motions = [(each, self._motions.of(numeric(address), each)) for each in self._motions.outwards(loop)]
        if any(motion != 0 and motion is not Irregular.UNKNOWN for _, motion in motions):
            fact.notes += (f"{self._title(each)}: {self._movement(motion, point)}" for each, motion in motions)

    def _title(self, loop: Loop) -> str:
        if loop not in self._titles:
            location = self._location(loop)
            self._titles[loop] = f"loop at line {location.line}" if location else f"loop {loop.header.label}"
        return self._titles[loop]

    def _movement(self, motion: Motion, point: Point) -> str:
        if isinstance(motion, Irregular):
            return "depends on data read in the loop" if motion is Irregular.INDIRECT else "moves by no known step"
        if motion == 0:
            return "does not move"
        distance = self._subject.namer(point).quantity(motion)
        if isinstance(distance, int) and distance < 0:
            return f"moves back {-distance} byte{'s' * (distance != -1)} each trip"
        return f"moves {distance} byte{'s' * (distance != 1)} each trip"

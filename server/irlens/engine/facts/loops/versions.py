"""Which loops of the IR the optimiser made from one loop of the source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from math import gcd

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.locations import Location
from irlens.engine.facts.loops.loop_accesses import LoopAccesses
from irlens.engine.interpretation.inductions import phis_of, step_of
from irlens.engine.interpretation.loop_shapes import LoopShapes
from irlens.engine.interpretation.trace import Trace
from irlens.engine.values.symbols import Pointer
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop

_MOST_VERSIONS = 32
_WORK = frozenset({"store", "fadd", "fsub", "fmul", "fdiv"})  # unlike a load, each is in every unrolled copy


class Versions:
    """Loops with one location are versions of each other if only one of them runs, or if one finishes the other's job.
    The location alone does not tell: `a = b*sum(b)` is two loops."""

    def __init__(
        self, trace: Trace, shapes: LoopShapes, accesses: LoopAccesses, location: Callable[[Loop], Location | None]
    ) -> None:
        self._trace = trace
        self._flow = trace.body.flow
        self._shapes = shapes
        self._accesses = accesses
        self._location = location

    def of(self, loop: Loop) -> list[Loop]:
        """With the loop itself, in the order that they run."""
        return self._groups[loop]

    @property
    def all(self) -> list[list[Loop]]:
        return [versions for loop, versions in self._groups.items() if versions[0] is loop]

    @cached_property
    def _order(self) -> dict[Block, int]:
        return {block: number for number, block in enumerate(self._flow.order)}

    @cached_property
    def _groups(self) -> dict[Loop, list[Loop]]:
        groups: dict[Loop, list[Loop]] = {}
        latest: dict[tuple[Loop | None, Location | None], list[list[Loop]]] = {}
        for loop in sorted(self._flow.loops.values(), key=lambda each: self._order[each.header]):
            location = self._location(loop)
            rivals = latest.setdefault((groups[loop.parent][0] if loop.parent else None, location), [])
            # Unswitching an outer loop copies all that is in it, so the first of its inner loops may match too.
            near = rivals[-1:] if location is None else rivals[-_MOST_VERSIONS:]
            group = next((each for each in reversed(near) if self._belongs(loop, each, location is not None)), None)
            if group is None:
                rivals.append(group := [])
            group.append(loop)
            groups[loop] = group
        return groups

    def _belongs(self, loop: Loop, group: list[Loop], is_located: bool) -> bool:
        if len(group) >= _MOST_VERSIONS:
            return False
        if not is_located and not (self.finishes(loop) or self.finishes(group[-1])):
            return False
        earlier = [each for each in group if self._leads_to(each, loop)]
        if not earlier:
            is_copy = any(each.parent is loop.parent or self._is_alike(each, loop) for each in group)
            return is_located and is_copy
        is_prologue = len(earlier) == 1 and self._shapes.of(earlier[0]).role == "remainder"
        return (is_prologue or self.finishes(loop)) and self._is_alike(earlier[-1], loop)

    def finishes(self, loop: Loop) -> bool:
        """A remainder, or a narrower vector loop that starts where a wider one stopped."""
        shape = self._shapes.of(loop)
        return shape.role == "remainder" or (shape.index is not None and shape.index.choices != (0,))

    def _leads_to(self, first: Loop, second: Loop) -> bool:
        """Within one trip of the loops around them."""
        order, seen, pending = self._order, {first.header}, [first.header]
        while pending:
            block = pending.pop()
            inner = self._flow.loops.get(block)
            is_passed = inner is not None and second.header not in inner.blocks
            for each in inner.blocks if inner and is_passed else (block,):
                for target in each.successors:
                    if target is second.header:
                        return True
                    if target not in seen and order[block] < order[target] < order[second.header]:
                        seen.add(target)
                        pending.append(target)
        return False

    def _is_alike(self, one: Loop, other: Loop) -> bool:
        """They write the same objects, or else they read some of the same."""
        (writes, reads), (their_writes, their_reads) = self._objects(one), self._objects(other)
        if writes or their_writes:
            return bool(writes & their_writes) or len(writes) == len(their_writes)
        return bool(reads & their_reads) or len(reads) == len(their_reads)

    def _objects(self, loop: Loop) -> tuple[set[object], set[object]]:
        objects: dict[str, set[object]] = {"write": set(), "read": set()}
        for touch in self._accesses.touches(loop):
            address = self._trace.value(touch.point.instruction, touch.position)
            objects[touch.mode].add(address.base if isinstance(address, Pointer) else touch.address.base)
        return objects["write"], objects["read"]


def depth_of(loop: Loop | None) -> int:
    """Of the code in a loop."""
    depth = 0
    while loop:
        loop, depth = loop.parent, depth + 1
    return depth


def unroll_factor(info: DebugInfo, trace: Trace, loop: Loop) -> int | None:
    """The counters step by a multiple of it, and each operation of the source is there that many times."""
    steps = (step_of(trace, phi) for phi in phis_of(trace, loop.header))
    factor = gcd(*(step for step in steps if isinstance(step, int)))
    if factor < 2:
        return None
    instructions = [each for block in loop.own_blocks for each in block.instructions]
    work = [each for each in instructions if each.opcode in _WORK or each.call]
    work = work or [each for each in instructions if each.opcode == "load"]
    copies = Counter((at.line, at.column, each.opcode) for each in work if (at := info.position(each.dbg)))
    factor = gcd(factor, *copies.values())
    return factor if copies and factor > 1 else None

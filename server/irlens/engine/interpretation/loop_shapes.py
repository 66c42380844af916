"""What the vectoriser and the unroller made of a loop, told from its metadata and its counters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from irlens.engine.interpretation.inductions import phis_of, step_of
from irlens.engine.interpretation.trace import Trace
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import linear, sole_symbol
from irlens.engine.values.symbols import Kind, Symbol
from irlens.ir.flow import Loop
from irlens.ir.types import VectorType
from irlens.ir.values import Node

_REARRANGES = frozenset({"shufflevector", "bitcast", "extractelement"})
_LEFTOVER_MASKS = (1, 3, 7, 15, 31)


@dataclass(frozen=True, slots=True)
class LoopShape:
    role: Literal["scalar", "vector", "remainder"]
    width: int | None = None
    interleave: int | None = None
    index: Symbol | None = None  # of a loop that the vectoriser built: the source loop's iterations so far


class LoopShapes:
    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._metadata = unit.module.metadata
        self._trace = trace
        self._shapes: dict[Loop, LoopShape] = {}

    def of(self, loop: Loop) -> LoopShape:
        if loop not in self._shapes:
            self._shapes[loop] = self._find(loop)
        return self._shapes[loop]

    @cached_property
    def bodies(self) -> list[Loop]:
        """The loops that the vectoriser built, in the order that they run."""
        return [loop for loop in self._trace.body.flow.loops.values() if not loop.children and self.of(loop).index]

    def properties(self, loop: Loop) -> Iterator[Node]:
        """The nodes of its `!llvm.loop`: where it starts and ends in the source, then its options."""
        for latch in loop.latches:
            attachments = latch.terminator.attachments if latch.terminator else None
            if attachments and (node := self._metadata.node(attachments.get("llvm.loop"))):
                yield from filter(None, map(self._metadata.node, node.items[1:]))

    def options(self, loop: Loop) -> set[str]:
        return {node.items[0] for node in self.properties(loop) if node.items and isinstance(node.items[0], str)}

    def _find(self, loop: Loop) -> LoopShape:
        options = self.options(loop)
        if "llvm.loop.isvectorized" in options:
            return self._vectorised(loop)
        is_rest = "llvm.loop.unroll.disable" in options and self._counts_leftovers(loop)
        return LoopShape("remainder" if is_rest else "scalar")

    def _vectorised(self, loop: Loop) -> LoopShape:
        """The vectoriser marks both the loop that it built and the original, which is left to finish the job."""
        phis = (phi for phi in phis_of(self._trace, loop.header) if not phi.is_pointer)
        steps = {phi: step for phi in phis if (step := step_of(self._trace, phi)) is not None}
        vector = min(self._vectors(loop), key=lambda type: type.count, default=None)
        if vector and vector.scalable:
            return LoopShape("vector", index=next(iter(steps), None))
        constant = {phi: step for phi, step in steps.items() if isinstance(step, int) and step > 1}
        index = max(constant, key=constant.__getitem__, default=None)
        if index and vector and constant[index] % vector.count == 0:
            return LoopShape("vector", vector.count, constant[index] // vector.count, index)
        if index and not vector and all(phi.choices == (0,) for phi in steps):
            return LoopShape("scalar", None, constant[index], index)
        return LoopShape("remainder")

    def _vectors(self, loop: Loop) -> Iterator[VectorType]:
        for block in loop.own_blocks:
            for instruction in block.instructions:
                type = instruction.types[0] if instruction.opcode == "store" else instruction.type
                if isinstance(type, VectorType) and type.count and instruction.opcode not in _REARRANGES:
                    yield type

    def _counts_leftovers(self, loop: Loop) -> bool:
        """The loop beside an unrolled one has a counter of its own, which runs to or from `n & 3`."""
        test = latch_test(self._trace, loop)
        counter = linear(test.operands[0]) if test else None
        if test is None or counter is None or counter[0].kind is not Kind.LOOP:
            return False
        ends = map(sole_symbol, (*counter[0].choices, test.operands[1]))
        return any(end and end.operator == "&" and end.operands[1] in _LEFTOVER_MASKS for end in ends)


def latch_test(trace: Trace, loop: Loop) -> Symbol | None:
    """The test for equality that ends a loop which the optimiser counts."""
    branch = loop.latches[0].terminator if len(loop.latches) == 1 else None
    test = sole_symbol(trace.value(branch, 0)) if branch and branch.operands else None
    return test if test and test.operator in ("==", "!=") else None

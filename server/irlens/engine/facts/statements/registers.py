"""Variables that live in registers. Their debug records are the assignments that the IR has no instruction for."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import chain

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Record
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding, is_nameable
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Poly
from irlens.ir.blocks import Block
from irlens.ir.values import Instruction

_ITERATORS = re.compile(r"(?:core|alloc|std)::[\w:]*(?:iter|range)::")


class Registers:
    """A key is the interpreter's: a variable, or a fragment of one, in one inlined call."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        bindings = [binding for each in trace.variables.by_number.values() for binding in each]
        passed_over = {binding.variable for binding in bindings if binding.is_home}  # their stores assign them
        passed_over |= {each.variable for each in bindings if each.size is not None and _is_iterator(each.variable)}
        values = [each for each in bindings if not each.is_home and is_nameable(each.variable)]
        self.shadows = {each.key for each in values if each.variable in passed_over}
        self.bindings = [each for each in values if each.variable not in passed_over]
        self.keys: dict[Variable | None, set[int]] = defaultdict(set)
        self.in_block: dict[Block, dict[int, list[Binding]]] = defaultdict(lambda: defaultdict(list))
        self.phis: dict[Binding, Instruction] = {}  # those at a block's head that say a variable is its phi
        self._blocks: dict[Binding, Block] = {}
        self._recorded: dict[Instruction, Binding] = {}
        for binding in self.bindings:
            if self._recorded.setdefault(binding.record, binding) is not binding:  # the interpreter found it for a phi
                phi = trace.sequence[binding.index - 1]
                self._add(binding, phi.block, phi.instruction)
        for block in trace.body.blocks:
            phis: dict[str | None, Instruction] = {}
            for instruction in block.instructions:
                if instruction.opcode == "phi":
                    phis[instruction.result] = instruction
                elif not instruction.debug:
                    phis = {}
                elif own := self._recorded.get(instruction):
                    name = str(instruction.operands[0])
                    self._add(own, block, phis.get(name) if own in trace.variables.by_operand.get(name, ()) else None)
            for records in self.in_block[block].values():
                records.sort(key=self.line_of)

    def _add(self, binding: Binding, block: Block, phi: Instruction | None) -> None:
        earlier = self.in_block[block][binding.key]
        while phi and earlier:
            self.phis.pop(earlier.pop(), None)
        if phi:
            self.phis[binding] = phi
        earlier.append(binding)
        self.keys[binding.variable].add(binding.key)
        self._blocks[binding] = block

    def line_of(self, binding: Binding) -> float:
        """Where it takes effect. A record that comes before its value's instruction does so just after that."""
        if binding in self.phis:
            return -1
        previous, line = self._trace.sequence[binding.index - 1] if binding.index else None, binding.record.line
        is_early = previous is not None and previous.block is self._blocks[binding] and previous.instruction.line > line
        return previous.instruction.line + 1 / (2 + previous.instruction.line - line) if previous and is_early else line

    def distance(self, head: Binding) -> int:
        """From its phi to a variable, which a rotated loop may have a step apart."""
        own, held = self._trace.operands.result(self.phis[head])[1], head.value
        distance = held - own if isinstance(held, Poly) and isinstance(own, Poly) else 0
        return distance if isinstance(distance, int) else 0

    def taken(self, head: Binding, source: Block) -> Abstract:
        """What a variable that follows a phi gets on the edge from a block."""
        phi = self.phis[head]
        value = self._trace.spelled(phi, phi.labels.index(source.label))
        return value + self.distance(head) if isinstance(value, (int, Poly)) else value

    def line_at(self, point: Point) -> float:
        binding = self._recorded.get(point.instruction)
        return self.line_of(binding) if binding else point.instruction.line

    def block_of(self, binding: Binding) -> Block | None:
        """None for a variable that also lives in memory, where its stores say what it gets."""
        return self._blocks.get(binding)

    def first(self, key: int) -> Binding | None:
        """In the entry block."""
        return next(iter(self.in_block[self._trace.body.blocks[0]].get(key, ())), None)

    def at_end(self, block: Block) -> Point | None:
        return self._trace.points.get(block.terminator) if block.terminator else None

    def before(self, binding: Binding) -> Point:
        """The state at a record, before it and those that follow it take effect."""
        block, following = self._blocks[binding], self._trace.point_at(binding.index)
        bindings, line = following.bindings, self.line_of(binding)
        for key, records in self._side_by_side[block, binding.index].items():
            if len(done := [each for each in records if self.line_of(each) < line]) < len(records):
                bindings = bindings.set(key, done[-1] if done else self._before_records(key, block, binding.index))
        return replace(following, instruction=binding.record, block=block, bindings=bindings)

    @cached_property
    def _side_by_side(self) -> dict[tuple[Block, int], dict[int, list[Binding]]]:
        """The records that stand before one instruction, by key."""
        found: dict[tuple[Block, int], dict[int, list[Binding]]] = defaultdict(dict)
        for block, by_key in self.in_block.items():
            for binding in chain.from_iterable(by_key.values()):
                found[block, binding.index].setdefault(binding.key, []).append(binding)
        return found

    def _before_records(self, key: int, block: Block, index: int) -> Binding | None:
        previous = self._trace.sequence[index - 1] if index else None
        heads = [each for each in self.in_block[block].get(key, [])[:1] if each in self.phis]
        if heads and previous and previous.instruction.opcode == "phi":
            return heads[0]
        points = [previous] if previous and previous.block is block else map(self.at_end, block.predecessors)
        found = [point.bindings.get(key) if point else None for point in points]
        return found[0] if found and all(each and found[0] and each.value == found[0].value for each in found) else None


def _is_iterator(variable: Variable | None) -> bool:
    """Rust's iterators come apart into registers, whose private names would say less than the loop itself."""
    type = variable.type.bare if variable and variable.type else None
    return isinstance(type, Record) and type.language == "rust" and _ITERATORS.match(spell(type)) is not None

"""Variables that live in registers. Their debug records are the assignments that the IR has no instruction for."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Record
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding, is_nameable
from irlens.engine.values.contents import Abstract
from irlens.ir.blocks import Block
from irlens.ir.values import Instruction

_ITERATORS = re.compile(r"(?:core|alloc|std)::[\w:]*(?:iter|range)::")


class Registers:
    """A key is the interpreter's: a variable, or a fragment of one, in one inlined call."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        bindings = [binding for each in trace.variables.by_number.values() for binding in each]
        passed_over = {binding.variable for binding in bindings if binding.is_home}  # their stores assign them
        self.bindings = {each.record: each for each in bindings if not each.is_home and is_nameable(each.variable)}
        passed_over |= {each.variable for each in bindings if each.size is not None and _is_iterator(each.variable)}
        self.shadows = {each.key for each in self.bindings.values() if each.variable in passed_over}
        self.keys: dict[Variable | None, set[int]] = defaultdict(set)
        self.in_block: dict[Block, dict[int, list[Binding]]] = defaultdict(lambda: defaultdict(list))
        self.phis: dict[Binding, Instruction] = {}  # the records at a block's head that say a variable is its phi
        self._blocks: dict[Instruction, Block] = {}
        for block in trace.body.blocks:
            phis: dict[object, Instruction] = {}
            for instruction in block.instructions:
                if instruction.opcode == "phi":
                    phis[instruction.result] = instruction
                elif not instruction.debug:
                    phis = {}
                elif (binding := self.bindings.get(instruction)) and binding.variable not in passed_over:
                    self.keys[binding.variable].add(binding.key)
                    self.in_block[block][binding.key].append(binding)
                    self._blocks[instruction] = block
                    phi = phis.get(instruction.operands[0]) if isinstance(instruction.operands[0], str) else None
                    if phi and binding in trace.variables.by_operand.get(phi.result or "", ()):
                        for superseded in self.in_block[block][binding.key][:-1]:
                            self.phis.pop(superseded, None)
                        self.phis[binding], self.in_block[block][binding.key] = phi, [binding]

    def block_of(self, binding: Binding) -> Block | None:
        """None for a variable that also lives in memory, where its stores say what it gets."""
        return self._blocks.get(binding.record)

    def first(self, key: int) -> Binding | None:
        """In the entry block."""
        return next(iter(self.in_block[self._trace.body.blocks[0]].get(key, ())), None)

    def at_end(self, block: Block) -> Point | None:
        return self._trace.points.get(block.terminator) if block.terminator else None

    def value_at_end(self, key: int, block: Block) -> Abstract:
        end = self.at_end(block)
        binding = end.bindings.get(key) if end else None
        return binding.value if binding else None

    def before(self, binding: Binding) -> Point:
        """The state at a record, before it and those that follow it take effect."""
        block, following = self._blocks[binding.record], self._trace.point_at(binding.index)
        bindings = following.bindings
        for key, records in self.in_block[block].items():
            group = [each for each in records if each.index == binding.index and each not in self.phis]
            if group and group[-1].record.line >= binding.record.line:
                done = [
                    each for each in records if each.index == binding.index and each.record.line < binding.record.line
                ]
                bindings = bindings.set(key, done[-1] if done else self._before_records(key, block, binding.index))
        return replace(following, instruction=binding.record, block=block, bindings=bindings)

    def _before_records(self, key: int, block: Block, index: int) -> Binding | None:
        previous = self._trace.sequence[index - 1] if index else None
        points = [previous] if previous and previous.block is block else map(self.at_end, block.predecessors)
        found = [point.bindings.get(key) if point else None for point in points]
        return found[0] if found and all(each and found[0] and each.value == found[0].value for each in found) else None


def _is_iterator(variable: Variable | None) -> bool:
    """Rust's iterators come apart into registers, whose private names would say less than the loop itself."""
    type = variable.type.bare if variable and variable.type else None
    return isinstance(type, Record) and type.language == "rust" and _ITERATORS.match(spell(type)) is not None

"""A function's instructions, in blocks."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter

from irlens.ir.blocks import Block
from irlens.ir.flow import ControlFlow
from irlens.ir.parser.entities import value_number
from irlens.ir.parser.statements import Label
from irlens.ir.types import VOID
from irlens.ir.values import Instruction
from irlens.pausing import give_way
from irlens.syntax.keywords import TERMINATORS

_line = attrgetter("line")


class Body:
    """Lines count from the function's `define`. Where a name is defined twice, the first counts."""

    def __init__(self, statements: Iterable[Instruction | Label], parameter_names: Iterable[str]) -> None:
        self.blocks: list[Block] = []
        self.instructions: list[Instruction] = []
        self.is_closed = False
        self._last_numbered = max((name for name in parameter_names if name[1].isdigit()), key=_rank, default="")
        self._fill(statements)
        self.by_label = {block.label: block for block in reversed(self.blocks)}
        self.definitions = {i.result: i for i in reversed(self.instructions) if i.result}
        self._link()

    @cached_property
    def flow(self) -> ControlFlow:
        return ControlFlow(self.blocks)

    @cached_property
    def errors(self) -> list[Instruction]:
        return [instruction for instruction in self.instructions if instruction.error]

    def at_line(self, line: int) -> Instruction | None:
        """The instruction that starts on a line or runs over it."""
        index = bisect_right(self.instructions, line, key=_line) - 1
        return self.instructions[index] if index >= 0 and line <= self.instructions[index].last_line else None

    def block_at(self, line: int) -> Block | None:
        index = bisect_right(self.blocks, line, key=_line) - 1
        return self.blocks[index] if index >= 0 else None

    def _fill(self, statements: Iterable[Instruction | Label]) -> None:
        block: Block | None = None
        for statement in statements:
            if isinstance(statement, Label):
                if statement.name == "}":
                    self.is_closed = True
                else:
                    block = self._add_block(statement.name, statement.line)
                continue
            if block is None:
                # A broken line after a terminator is not taken to start a block, which would use up a number.
                block = self.blocks[-1] if statement.error and self.blocks else self._add_block(None, statement.line)
            if result := statement.result:
                if result[1].isdigit():
                    self._last_numbered = result
            elif statement.type is not VOID:
                statement.result = self._next_number()
            block.instructions.append(statement)
            self.instructions.append(statement)
            if statement.opcode in TERMINATORS:
                block.terminator = statement
            if block.terminator:
                block = None

    def _add_block(self, label: str | None, line: int) -> Block:
        if label and label[1].isdigit():
            self._last_numbered = label
        give_way()
        block = Block(label or self._next_number(), len(self.blocks), line, is_labelled=label is not None)
        self.blocks.append(block)
        return block

    def _next_number(self) -> str:
        self._last_numbered = f"%{_rank(self._last_numbered) + 1}"
        return self._last_numbered

    def _link(self) -> None:
        for block in self.blocks:
            for label in dict.fromkeys(block.terminator.labels) if block.terminator else ():
                if successor := self.by_label.get(label):
                    block.successors.append(successor)
                    successor.predecessors.append(block)


def _rank(name: str) -> int:
    number = value_number(name)
    return -1 if number is None else number

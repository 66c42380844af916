"""One version of what is wanted, in the terms that versions are compared in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.lift.lifting import lift
from irlens.features.lift.steps import Step
from irlens.features.listings.show import bare_code
from irlens.ir.module import Function
from irlens.ir.values import Instruction

_LOOPS = ("loop", "do while")
_LOCAL = re.compile(r'%(?:[-\w.$]+|"[^"]*")')


class Placed(NamedTuple):
    step: Step
    loops: int  # around it


class Code(NamedTuple):
    text: str
    key: tuple[str, int]  # with no names, and with the number of loops around it


class View:
    """A function, or with `only` one source line's instructions in it. Nothing is worked out until it is asked for."""

    def __init__(self, analyzer: Analyzer, function: Function, only: list[Instruction] | None) -> None:
        self.analyzer = analyzer
        self.function = function
        self.only = only

    @property
    def instructions(self) -> list[Instruction]:
        return self.function.body.instructions if self.only is None else self.only

    @cached_property
    def code(self) -> list[Code]:
        body = self.function.body
        depths = {None: 0} | dict.fromkeys(body.flow.loops.values(), 0)
        for loop in body.flow.loops.values():
            depths[loop] = depths[loop.parent] + 1
        instructions = [each for each in self.instructions if not each.debug]
        blocks = (body.block_at(each.line) for each in instructions)
        return [
            Code(text, (_LOCAL.sub("%", text), depths[body.flow.loop_of(block)] if block else 0))
            for text, block in zip(bare_code(self.function, instructions), blocks, strict=True)
        ]

    def has_same_code(self, other: View) -> bool:
        return [each.key for each in self.code] == [each.key for each in other.code]

    @cached_property
    def statements(self) -> list[Placed]:
        """Of a line, without those of other lines that `lift` shows around it."""
        lifted = lift(self.analyzer, self.function, self.only, keeps_stores=True) if self.instructions else None
        found = list(_placed(lifted.function.body or [], 0)) if lifted else []
        if self.only is None:
            return found
        start = self.analyzer.module.line_of(self.function)
        lines = {start + each.line for each in self.only}
        own = [each for each in found if lines.intersection(each.step.ir_lines[:1])]
        return own or [each for each in found if lines.intersection(each.step.ir_lines)]


def _placed(steps: list[Step], loops: int) -> Iterator[Placed]:
    for step in steps:
        if step.key:
            yield Placed(step, loops)
        yield from _placed(step.body or [], loops + (step.kind in _LOOPS))

"""What the loops, parallel regions and devices around an instruction add to its fact."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.facts.loops.loops import Loops
from irlens.engine.facts.model import Fact
from irlens.engine.facts.parallel import devices
from irlens.engine.facts.parallel.offload import Maps
from irlens.engine.facts.parallel.parallel_regions import Region, describe_fork
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee

if TYPE_CHECKING:
    from irlens.engine.facts.questions import Questions


class Regions:
    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self.loops = Loops(questions) if questions.trace.body.flow.loops else None
        self._is_device = devices.is_device(questions.unit)
        self.parallel: Region | None = None  # set if the function is the body of a parallel region

    def describe(self, fact: Fact, point: Point) -> None:
        if self.loops:
            self.loops.describe(fact, point)
        if self.parallel and not fact.is_brief:
            self.parallel.describe(fact, point)
        if self._is_device and not fact.is_brief and fact.says_something:
            devices.describe_space(fact, self._questions.unit, self._questions.trace, point)
        if fact.role == "call" and (callee := direct_callee(point.instruction)):
            if callee.startswith("@__kmpc_"):
                describe_fork(fact, self._questions.namer(point), point)
            elif callee.startswith("@__tgt_target"):
                Maps(self._questions.namer(point), point).describe(fact)

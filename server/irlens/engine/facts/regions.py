"""What the loops, parallel regions and devices around an instruction add to its fact."""

from __future__ import annotations

from irlens.engine.facts.loops.loops import Loops
from irlens.engine.facts.model import Fact
from irlens.engine.facts.parallel import devices
from irlens.engine.facts.parallel.offload import Maps
from irlens.engine.facts.parallel.parallel_regions import Region, describe_fork
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee


class Regions:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.loops = Loops(subject) if subject.trace.body.flow.loops else None
        self._is_device = devices.is_device(subject.unit)
        self.parallel: Region | None = None  # set if the function is the body of a parallel region

    def describe(self, fact: Fact, point: Point) -> None:
        if self.loops:
            self.loops.describe(fact, point)
        if self.parallel and not fact.is_brief:
            self.parallel.describe(fact, point)
        if self._is_device and not fact.is_brief and fact.says_something:
            devices.describe_space(fact, self._subject.unit, self._subject.trace, point)
        if fact.role == "call" and (callee := direct_callee(point.instruction)):
            if callee.startswith("@__kmpc_"):
                describe_fork(fact, self._subject.namer(point), point)
            elif callee.startswith("@__tgt_target"):
                Maps(self._subject.namer(point), point).describe(fact)

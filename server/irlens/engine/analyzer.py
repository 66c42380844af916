"""The way in to the engine. A fault inside it costs one function, and is logged and counted."""

from __future__ import annotations

import logging
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import TypeVar

from irlens.debuginfo.info import DebugInfo
from irlens.engine.allocation_sites import AllocationSites
from irlens.engine.dump import dump_state
from irlens.engine.facts import Fact
from irlens.engine.function_facts import Questions
from irlens.engine.globals import global_fact
from irlens.engine.interpreter import interpret
from irlens.engine.trace import Trace
from irlens.engine.unit import Unit
from irlens.ir.module import Function, GlobalVariable, Module
from irlens.ir.values import Instruction
from irlens.settings import Settings

T = TypeVar("T")

_MOST_CACHED_INSTRUCTIONS = 12_000
_MOST_FAULTS_KEPT = 100
_log = logging.getLogger(__name__)


class FunctionFacts:
    def __init__(self, analyzer: Analyzer, function: Function, ask: Callable[[], Questions]) -> None:
        self._analyzer = analyzer
        self._name = function.name
        self.error: str | None = None
        self.questions: Questions | None = self.guarded(ask)
        self.truncated = self.questions.trace.truncated if self.questions else None

    def guarded(self, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except Exception as error:  # whatever it is, the other functions still get their answers
            self.error = self._analyzer.note_fault(self._name, error)
            return None

    def of(self, instruction: Instruction) -> Fact | None:
        questions = self.questions
        point = questions.trace.points.get(instruction) if questions else None
        return self.guarded(lambda: questions.fact(point)) if questions and point else None

    def of_parameter(self, name: str) -> Fact | None:
        questions = self.questions
        return self.guarded(lambda: questions.parameter_fact(name)) if questions else None

    def allocation_sites(self) -> Iterator[Instruction]:
        questions = self.questions
        return iter((self.guarded(lambda: list(questions.allocation_sites())) if questions else None) or ())

    def dump(self, instruction: Instruction) -> str:
        """The engine's state at an instruction, for developers."""
        return dump_state(self.questions, instruction) if self.questions else self.error or ""


class Analyzer:
    """It follows its module's edits: an edit in one body costs only that function's analysis."""

    def __init__(self, module: Module, settings: Settings | None = None) -> None:
        self.module = module
        self.settings = settings or Settings()
        self.faults: list[str] = []
        self._start()

    def _start(self) -> None:
        self._unit = Unit(self.module, self.settings)
        self._sites = AllocationSites(self._unit, self._trace)
        self._recent: OrderedDict[Function, FunctionFacts] = OrderedDict()
        self._cached_lines = 0

    @property
    def unit(self) -> Unit:
        if self._unit.generation != self.module.generation or self._unit.settings is not self.settings:
            self._start()
        return self._unit

    @property
    def info(self) -> DebugInfo:
        return self.unit.info

    def facts(self, function: Function) -> FunctionFacts:
        unit = self.unit
        if (found := self._recent.get(function)) is not None:
            self._recent.move_to_end(function)
            return found
        found = FunctionFacts(self, function, lambda: Questions(unit, interpret(unit, function), self._sites))
        self._recent[function] = found
        self._cached_lines += function.line_count
        while self._cached_lines > _MOST_CACHED_INSTRUCTIONS and len(self._recent) > 2:
            self._cached_lines -= self._recent.popitem(last=False)[0].line_count
        return found

    def _trace(self, function: Function) -> Trace:
        known = self._recent.get(function)
        return known.questions.trace if known and known.questions else interpret(self._unit, function)

    def global_fact(self, variable: GlobalVariable) -> Fact | None:
        try:
            return global_fact(self.unit, variable)
        except Exception as error:  # as in `FunctionFacts.guarded`
            self.note_fault(variable.name, error)
            return None

    def note_fault(self, name: str, error: Exception) -> str:
        message = f"internal fault in {name}: {type(error).__name__}: {error}"
        if message not in self.faults and len(self.faults) < _MOST_FAULTS_KEPT:
            _log.error("%s", message, exc_info=error)
            self.faults.append(message)
        return message

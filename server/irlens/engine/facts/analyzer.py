"""The way in to the engine. A fault inside it costs one function, and is logged and counted."""

from __future__ import annotations

import logging
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import TypeVar

from irlens import pausing
from irlens.debuginfo.info import DebugInfo
from irlens.engine.facts.allocations.allocation_sites import AllocationSites
from irlens.engine.facts.dump import dump_state
from irlens.engine.facts.globals import global_fact
from irlens.engine.facts.model import Fact, SourceLoop
from irlens.engine.facts.parallel import devices
from irlens.engine.facts.parallel.forks import forkers_of
from irlens.engine.facts.parallel.parallel_regions import Region, is_clang_region
from irlens.engine.facts.parallel.reductions import declare_private_copies
from irlens.engine.facts.parallel.seeds import seed_for
from irlens.engine.facts.questions import Questions
from irlens.engine.interpretation.interpreter import interpret
from irlens.engine.interpretation.narrowed import set_apart_narrowed
from irlens.engine.interpretation.trace import Trace
from irlens.engine.places.sharing import Sharing
from irlens.engine.unit import SourceLine, Unit, no_source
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
        self.forkers: list[Function] = []
        self.questions: Questions | None = self.guarded(ask)
        self.truncated = self.questions.trace.truncated if self.questions else None

    def guarded(self, work: Callable[[], T | None]) -> T | None:
        try:
            return work()
        except Exception as error:  # whatever it is, the other functions still get their answers
            self.error = self._analyzer.note_fault(self._name, error)
            return None

    def of(self, instruction: Instruction, brief: bool = False) -> Fact | None:
        """A brief fact is enough for a hint."""
        pausing.give_way()
        questions = self.questions
        point = questions.trace.points.get(instruction) if questions else None
        try:  # `guarded`, less two calls for each instruction
            return questions.fact(point, brief) if questions and point else None
        except Exception as error:
            self.error = self._analyzer.note_fault(self._name, error)
            return None

    def of_parameter(self, name: str) -> Fact | None:
        questions = self.questions
        return self.guarded(lambda: _parameter_fact(questions, name)) if questions else None

    def sharing(self, record: Instruction) -> Sharing | None:
        """Of a debug record's variable, inside a parallel region."""
        region = self.questions.regions.parallel if self.questions else None
        found: Sharing | None = self.guarded(lambda: region.of_record(record)) if region else None
        return found

    def allocation_sites(self, hidden_only: bool = False) -> Iterator[Instruction]:
        questions = self.questions
        return iter((self.guarded(lambda: list(questions.allocations.sites(hidden_only))) if questions else None) or ())

    def source_loops(self) -> list[SourceLoop]:
        loops = self.questions.regions.loops if self.questions else None
        return (self.guarded(loops.source_loops) if loops else None) or []

    def rivals_of(self, load: Instruction) -> list[Instruction] | None:
        """For a load of one address on each trip of a loop: the stores and calls that may change what it reads."""
        loops = self.questions.regions.loops if self.questions else None
        return self.guarded(lambda: loops.rivals_of(load)) if loops else None

    def dump(self, instruction: Instruction) -> str:
        """The engine's state at an instruction, for developers."""
        return dump_state(self.questions, instruction) if self.questions else self.error or ""


def _parameter_fact(questions: Questions, name: str) -> Fact | None:
    fact = questions.parameter_fact(name)
    if fact and devices.is_device(questions.unit):
        devices.describe_parameter(fact, questions.unit, questions.trace.function, name)
    return fact


class Analyzer:
    """It follows its module's edits: an edit in one body costs only its analysis, and that of the regions it forks."""

    def __init__(self, module: Module, settings: Settings | None = None, source_line: SourceLine = no_source) -> None:
        self._source_line = source_line
        self.module = module
        self.settings = settings or Settings()
        self.faults: list[str] = []
        self._start()

    def _start(self) -> None:
        self._unit = Unit(self.module, self.settings, self._source_line)
        self._sites = AllocationSites(self._unit, self._trace)
        self._recent: OrderedDict[Function, FunctionFacts] = OrderedDict()
        self._cached_lines = 0
        self._forkers: dict[str, list[Function]] = {}
        self._revision = self.module.revision

    @property
    def unit(self) -> Unit:
        if self._unit.generation != self.module.generation or self._unit.settings is not self.settings:
            self._start()
        return self._unit

    @property
    def info(self) -> DebugInfo:
        return self.unit.info

    def facts(self, function: Function) -> FunctionFacts:
        unit, forkers = self.unit, self.forkers(function)
        if (found := self._recent.get(function)) is not None:
            self._recent.move_to_end(function)
            if found.forkers == forkers:
                return found
        key = unit, function, *forkers
        found = pausing.shared(key, lambda: FunctionFacts(self, function, lambda: self._ask(unit, function, forkers)))
        self._cached_lines += 0 if function in self._recent else function.line_count
        found.forkers = forkers
        self._recent[function] = found
        while self._cached_lines > _MOST_CACHED_INSTRUCTIONS and len(self._recent) > 2:
            self._cached_lines -= self._recent.popitem(last=False)[0].line_count
        return found

    def drop_analyses(self) -> None:
        """With the bodies that they were made from. No answer changes."""
        self._recent.clear()
        self._cached_lines = 0
        self._unit.cache("last study").clear()
        self.module.drop_bodies()

    def forkers(self, function: Function) -> list[Function]:
        """The functions that fork this one from Fortran, innermost first, on whose bodies its facts depend too."""
        if ".omp_par" not in function.name:
            return []
        unit = self.unit
        if self._revision != self.module.revision:
            self._revision, self._forkers = self.module.revision, {}
        if function.name not in self._forkers:
            self._forkers[function.name] = forkers_of(unit, function)
        return self._forkers[function.name]

    def _ask(self, unit: Unit, function: Function, forkers: list[Function]) -> Questions:
        seed = seed_for(unit, function, forkers)
        trace = interpret(unit, function, seed)
        set_apart_narrowed(unit.layout, trace)
        if ".omp_par" in function.name:
            declare_private_copies(trace)
        questions = Questions(unit, trace, self._sites)
        if seed:
            seed.give_names(questions.resolver)
        if ".omp_par" in function.name or is_clang_region(function):
            questions.regions.parallel = Region(questions)
        return questions

    def _trace(self, function: Function) -> Trace:
        """With nothing from a fork, whatever was asked before."""
        known = self._recent.get(function)
        if known and known.questions and not known.forkers:
            return known.questions.trace
        with pausing.unbroken():  # Whoever asks may have marked the function as being looked at.
            return interpret(self._unit, function)

    def global_fact(self, variable: GlobalVariable) -> Fact | None:
        try:
            fact = global_fact(self.unit, variable)
            if fact and devices.is_device(self.unit):
                devices.note_space(fact, variable.address_space)
            return fact
        except Exception as error:  # as in `FunctionFacts.guarded`
            self.note_fault(variable.name, error)
            return None

    def note_fault(self, name: str, error: Exception) -> str:
        message = f"internal fault in {name}: {type(error).__name__}: {error}"
        if message not in self.faults and len(self.faults) < _MOST_FAULTS_KEPT:
            _log.error("%s", message, exc_info=error)
            self.faults.append(message)
        return message

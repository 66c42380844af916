"""Pairs each instruction and global with what the engine knows of it: the common start of every view."""

from collections.abc import Iterator
from dataclasses import dataclass

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.locations import Location
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Fact
from irlens.ir.module import Function, GlobalVariable, Module
from irlens.ir.values import Instruction
from irlens.syntax.entities import EntityKind

_MOST_FRAMES = 128  # beyond what compilers inline, and the end of a chain that is a cycle


@dataclass(slots=True)
class Subject:
    line: int
    name: str | None
    fact: Fact | None
    function: Function | None = None
    instruction: Instruction | None = None

    @property
    def dbg(self) -> int | None:
        return self.instruction.dbg if self.instruction else None


def symbols_between(module: Module, lines: range) -> Iterator[Function | GlobalVariable]:
    for entity in module.entities_between(lines.start, lines.stop - 1):
        is_global = entity.kind is EntityKind.GLOBAL
        if symbol := module.global_at(module.line_of(entity)) if is_global else module.function_of(entity):
            yield symbol


def global_subject(analyzer: Analyzer, variable: GlobalVariable) -> Subject:
    return Subject(analyzer.module.line_of(variable), variable.name, analyzer.global_fact(variable))


def subjects_of(analyzer: Analyzer, function: Function, instructions: list[Instruction]) -> Iterator[Subject]:
    start = analyzer.module.line_of(function)
    facts = analyzer.facts(function)
    for instruction in instructions:
        fact = None if instruction.debug or instruction.error else facts.of(instruction)
        yield Subject(start + instruction.line, instruction.result, fact, function, instruction)


def instruction_subject(analyzer: Analyzer, function: Function, instruction: Instruction) -> Subject:
    return next(subjects_of(analyzer, function, [instruction]))


def subject_at(analyzer: Analyzer, line: int) -> Subject | None:
    module = analyzer.module
    function = module.function_at(line)
    if function and function.is_definition:
        instruction = function.body.at_line(line - module.line_of(function))
        return instruction_subject(analyzer, function, instruction) if instruction else None
    variable = module.global_at(line)
    return global_subject(analyzer, variable) if variable else None


def source_of(info: DebugInfo, subject: Subject) -> Location | None:
    """Where an instruction came from. An `alloca` or a global has no place but its variable's declaration."""
    fact = subject.fact
    if fact and fact.role == "variable" and fact.declaration:
        return fact.declaration
    return info.location(subject.dbg)


def frames(info: DebugInfo, dbg: int | None) -> Iterator[tuple[int, bool]]:
    """A location's number and then each call's that it was inlined through, with whether it is in a system header."""
    for _ in range(_MOST_FRAMES):
        if dbg is None or not (position := info.position(dbg)):
            return
        yield dbg, position.scope.is_system
        dbg = position.inlined_at


def user_location(info: DebugInfo, dbg: int | None) -> Location | None:
    """The innermost frame outside system headers, or else the innermost frame."""
    return info.location(next((frame for frame, is_system in frames(info, dbg) if not is_system), dbg))


def statement_of(info: DebugInfo, instruction: Instruction) -> Location | None:
    """The line of the user's program that an instruction carries out. Debug records and `alloca`s carry out none."""
    if instruction.debug or (
        instruction.opcode == "alloca" and not isinstance(next(iter(instruction.operands), 1), str)
    ):
        return None
    location = user_location(info, instruction.dbg)
    return location if location and location.line else None

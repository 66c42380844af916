"""What the callees in one module have left in a descriptor, for a hover."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.terms import Slot
from irlens.engine.facts.summaries.model import Step
from irlens.engine.facts.summaries.outcomes import Body, Outcome
from irlens.engine.facts.summaries.program import Program
from irlens.engine.facts.summaries.states import Fact, State
from irlens.engine.facts.summaries.summarize import summary_of
from irlens.engine.unit import direct_callee
from irlens.fortran.runtime import PREFIX
from irlens.ir.module import Function
from irlens.ir.values import Instruction

_MOST_LINES = 3000  # of the function, and again of its callees: a hover must not wait


class Left(NamedTuple):
    name: str
    callee: str
    is_allocated: bool
    bounds: list[tuple[str | None, str | None]]


def left_by_callees(analyzer: Analyzer, function: Function, instruction: Instruction) -> list[Left]:
    """At a call, all that it leaves. Elsewhere, what an earlier one left in the array that the instruction uses."""
    if not analyzer.unit.is_fortran or function.line_count > _MOST_LINES or not _calls_definition(analyzer, function):
        return []
    return analyzer.facts(function).guarded(lambda: list(_left(analyzer, function, instruction))) or []


def _calls_definition(analyzer: Analyzer, function: Function) -> bool:
    names = {direct_callee(each) or "" for each in function.body.instructions if each.call}
    callees = (analyzer.module.function(name) for name in names if not name.startswith(("@llvm.", PREFIX)))
    return any(callee and callee.is_definition for callee in callees)


def _left(analyzer: Analyzer, function: Function, instruction: Instruction) -> Iterator[Left]:
    body = Body("", analyzer.module.line_of(function), summary_of(analyzer, function, instruction))
    if not any(step.line == instruction.line for node in body.summary.nodes for step in node.steps):
        return
    seen: dict[Slot, Fact] = {}

    def watch(step: Step, state: State) -> None:
        if step.line == instruction.line and step.action == "call":
            seen.update(each for each in state.facts.items() if _line_of_cause(each[1]) == body.line + step.line)
        elif step.line == instruction.line and step.action == "look" and step.slot:
            seen[step.slot] = state.get(step.slot)

    run = Program(_OneModule(analyzer)).run(body)
    run.watch, names, text = watch, dict(body.summary.names), Outcome(body).text
    for slot, fact in seen.items() if run.outcome() else ():
        cause = fact.story[-1] if fact.story else None
        if cause and cause.what == "called" and cause.name and slot in names and fact.status in ("allocated", "null"):
            bounds = [(text(each.lower), text(each.upper)) if each else (None, None) for each in fact.bounds]
            yield Left(names[slot].text, cause.name, fact.status == "allocated", bounds)


def _line_of_cause(fact: Fact) -> int | None:
    return fact.story[-1].line if fact.story else None


class _OneModule:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer, self._lines = analyzer, 0
        self._bodies: dict[str, Body | None] = {}

    def callee(self, caller: Body, symbol: str) -> Body | None:
        if symbol not in self._bodies:
            function, self._bodies[symbol] = self._analyzer.module.function(symbol), None
            if function and function.is_definition and self._lines + function.line_count <= _MOST_LINES:
                self._lines += function.line_count
                line = self._analyzer.module.line_of(function)
                self._bodies[symbol] = Body("", line, summary_of(self._analyzer, function))
        return self._bodies[symbol]

    def start(self, body: Body) -> dict[Slot, Fact]:
        return {}

    def always(self, body: Body) -> Callable[[Slot], Fact | None]:
        return lambda _: None

"""Rewrites of a whole function that leave its meaning as it is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from irlens.checks.ir.subject import Subject
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Fact
from irlens.features.editing.relabelling import Replacement, relabel
from irlens.ir.local_names import fresh_numbers, is_numbered, local_definitions
from irlens.ir.module import Function

_WORD = re.compile(r"[A-Za-z0-9_]+")
_IR_NAME = re.compile(r"(?<![\w)\]])%\d+")  # not Fortran's `a%b`
_LONGEST_NAME = 48


@dataclass(frozen=True, slots=True)
class Refactoring:
    title: str
    edits: Callable[[Analyzer, Function], list[Replacement]]


def _renumber(analyzer: Analyzer, function: Function) -> list[Replacement]:
    return relabel(analyzer.module, function, {})


def _name_from_source(analyzer: Analyzer, function: Function) -> list[Replacement]:
    taken = {name for name, _ in local_definitions(function)}
    parameters = {parameter.name for parameter in function.parameters}
    counts: dict[str, int] = {}
    names = {}
    for old, fact in _numbered_facts(analyzer, function):
        if stem := _stem(fact, is_parameter=old in parameters):
            new = stem
            while new in taken:
                counts[stem] = counts.get(stem, 0) + 1
                new = f"{stem}.{counts[stem]}"
            taken.add(new)
            names[old] = new
    return relabel(analyzer.module, function, names)


def _numbered_facts(analyzer: Analyzer, function: Function) -> Iterator[tuple[str, Fact | None]]:
    facts = analyzer.facts(function)
    yield from ((p.name, facts.of_parameter(p.name)) for p in function.parameters if is_numbered(p.name))
    yield from ((i.result, facts.of(i)) for i in function.body.instructions if i.result and is_numbered(i.result))


def _stem(fact: Fact | None, is_parameter: bool) -> str | None:
    """`%g.cells` for the value of `g->cells`, and `%g.cells.addr` for its address."""
    words = _WORD.findall(_IR_NAME.sub("", fact.expr)) if fact and fact.expr else []
    if not fact or not words or words[0][0].isdigit():
        return None
    is_address = fact.role in ("variable", "address") and not is_parameter
    return "%" + ".".join(words)[:_LONGEST_NAME].rstrip(".") + ".addr" * is_address


RENUMBER = Refactoring("Renumber the values", _renumber)
NAME_FROM_SOURCE = Refactoring("Give numbered values their source names", _name_from_source)
BY_TITLE = {refactoring.title: refactoring for refactoring in (RENUMBER, NAME_FROM_SOURCE)}


def refactorings(analyzer: Analyzer, function: Function) -> Iterator[Refactoring]:
    """Those that apply. None does while a number is undefined or a name repeated: uses would change their meaning."""
    subject = Subject(analyzer.module, function)
    defined = {name for name, _ in subject.definitions}
    used = {name for _, name in subject.uses}.union(*(i.labels for i in subject.body.instructions))
    if function.error or subject.repeated or any(map(is_numbered, used - defined)):
        return
    if fresh_numbers(function):
        yield RENUMBER
    has_source = analyzer.info.subprogram(function) is not None
    if has_source and any(_stem(fact, is_parameter=False) for _, fact in _numbered_facts(analyzer, function)):
        yield NAME_FROM_SOURCE

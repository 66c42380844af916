"""Every allocation of a module: where, what and how many."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.locations import Location
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Fact
from irlens.features.common.phrases import allocation_text
from irlens.features.common.subjects import Subject, global_subject, source_of, subjects_of, user_location
from irlens.features.listings.records import Json, record
from irlens.fortran.descriptor import layout_of
from irlens.ir.module import Function

_TYPE_INFO = re.compile(r'@"?_Q\w*E[X.]')


@dataclass(frozen=True, slots=True)
class Site:
    line: int
    function: str | None  # as the source names it
    name: str  # the object that it is for, or else its IR name
    what: str  # the whole phrase: `g->cells = cell_t[nx*ny]`
    storage: str
    source: Location | None  # in the user's own code
    record: Json

    @property
    def is_type_info(self) -> bool:
        """One of the tables that flang makes for each derived type, which would crowd a list."""
        return bool(_TYPE_INFO.match(str(self.record.get("value"))))


def allocations(
    analyzer: Analyzer, functions: Iterable[Function] | None = None, hidden_only: bool = False
) -> Iterator[Subject]:
    """Those of the globals and then of each function, or of `functions` alone."""
    module = analyzer.module
    if functions is None:
        yield from filter(_allocates, (global_subject(analyzer, variable) for variable in module.global_variables()))
    for function in module.functions() if functions is None else functions:
        if function.is_definition:
            instructions = list(analyzer.facts(function).allocation_sites(hidden_only))
            yield from filter(_allocates, subjects_of(analyzer, function, instructions))


def _allocates(subject: Subject) -> bool:
    return bool(subject.fact and subject.fact.allocation)


def users_view(subject: Subject) -> Fact | None:
    """Of an allocation, as its hint says it."""
    fact = subject.fact
    return fact.for_user if fact and fact.for_user and fact.for_user.allocation else fact


def location_of(info: DebugInfo, subject: Subject) -> Location | None:
    """In the user's own code."""
    fact = subject.fact
    if fact and fact.role == "variable":
        return source_of(info, subject)
    why = fact.allocation.temporary if fact and fact.allocation else None
    return user_location(info, why.statement if why and why.statement is not None else subject.dbg)


def sites(analyzer: Analyzer, functions: Iterable[Function] | None = None) -> Iterator[Site]:
    info = analyzer.info
    for subject in allocations(analyzer, functions):
        fact = users_view(subject)
        assert fact and fact.allocation
        named = fact.hint_name
        name = named or subject.name or ""
        what = allocation_text(fact, fact.allocation)
        slot = subject.instruction.source_type if subject.instruction and not named else None
        if slot and (layout := layout_of(slot, analyzer.module)):
            what = f"descriptor, {layout.size} bytes"
        yield Site(
            line=subject.line,
            function=source_name(subject.function.name) if subject.function else None,
            name=name,
            what=what if named or fact.allocation.temporary else ": ".join(filter(None, [name, what])),
            storage=fact.allocation.storage,
            source=location_of(info, subject),
            record=record(info, subject) or {},
        )

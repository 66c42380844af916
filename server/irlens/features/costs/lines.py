"""The costs of a module, by source line."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.locations import Location
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import SourceLoop
from irlens.features.common.phrases import hidden_text
from irlens.features.common.remarks import FunctionRemarks, Remark, loop_of
from irlens.features.common.sources import file_name
from irlens.features.common.subjects import Subject, frames, user_location
from irlens.features.common.temporaries import cure, explanation
from irlens.features.costs.loop_passes import why_loops_are_not_judged
from irlens.features.costs.selection import Selection, routine_name
from irlens.features.costs.verdicts import verdict
from irlens.features.listings.records import Json, allocation_json, loop_json
from irlens.features.listings.sites import allocations, location_of, users_view
from irlens.ir.blocks import Block
from irlens.ir.module import Function

Kind: TypeAlias = Literal[
    "heap-temporary", "dead-vector-loop", "repeated-load", "stack-temporary", "scalar-loop", "vector-loop"
]

# Of costs in equally deep loops, the first is the likeliest to matter.
KINDS: dict[Kind, str] = {
    "heap-temporary": "An allocation on the heap that the source does not show.",
    "dead-vector-loop": "A loop whose vector version can never run.",
    "repeated-load": "A value that is loaded again on each trip of a loop.",
    "stack-temporary": "An array or string of variable size on the stack.",
    "scalar-loop": "An innermost loop that was not vectorised.",
    "vector-loop": "A loop that was vectorised.",
}
_URGENCY = {kind: number for number, kind in enumerate(KINDS)}
_RELOAD_WHY = "The optimiser cannot prove that the loop leaves it alone."
_RELOAD_CURE = "Copy it to a local variable before the loop."


@dataclass(frozen=True, slots=True, eq=False)
class Cost:
    kind: Kind
    text: str
    why: str | None
    cure: str | None
    location: Location  # in the user's own code
    function: str  # the routine that the line is written in
    loops: tuple[Location | None, ...]  # those around it, the outermost first
    ir_line: int  # from 0
    details: Json = field(default_factory=dict)  # `allocation`, or `versions`
    twins: int = 0  # earlier temporaries of its statement that read the same, and are still in use

    @property
    def depth(self) -> int:
        return len(self.loops)

    @property
    def calls_for_action(self) -> bool:
        """The rest only tell what became of a line."""
        return self.kind == "heap-temporary" or self.cure is not None


@dataclass(slots=True)
class LineCosts:
    """The most urgent cost comes first."""

    costs: list[Cost]

    @property
    def location(self) -> Location:
        return self.costs[0].location

    @property
    def function(self) -> str:
        return self.costs[0].function

    @property
    def depth(self) -> int:
        return self.costs[0].depth


def costs(analyzer: Analyzer, remarks: Sequence[Remark] = (), wanted_file: str | None = None) -> list[LineCosts]:
    """The lines that call for action come first, and of those the ones in the deepest loops.

    A file is known by its last component."""
    selection = Selection((file_name(wanted_file),) if wanted_file else ())
    return by_line(module_costs(analyzer, remarks, selection.functions(analyzer), selection))


def urgency(cost: Cost) -> tuple[bool, int, int, str, int]:
    return not cost.calls_for_action, -cost.depth, _URGENCY[cost.kind], cost.location.file, cost.location.line


def by_line(found: Iterable[Cost]) -> list[LineCosts]:
    """Inlining and unrolling copy a line's code. Of the copies that cost the same, the deepest stands for all."""
    lines: dict[tuple[str, str, int], dict[tuple[str, int], Cost]] = {}
    for cost in sorted(found, key=urgency):
        line = lines.setdefault((cost.location.directory, cost.location.file, cost.location.line), {})
        line.setdefault((cost.text, cost.twins), cost)
    return [LineCosts(list(line.values())) for line in lines.values()]


def module_costs(
    analyzer: Analyzer, remarks: Sequence[Remark], functions: Iterable[Function], selection: Selection
) -> Iterator[Cost]:
    is_final = not why_loops_are_not_judged(analyzer, remarks)
    for function in functions:
        if subprogram := analyzer.info.subprogram(function):
            found = _Routine(analyzer, function, remarks).costs(subprogram.is_optimised and is_final)
            yield from (cost for cost in found if cost.location.line and selection.has(cost.location))


class _Routine:
    def __init__(self, analyzer: Analyzer, function: Function, remarks: Sequence[Remark]) -> None:
        self._analyzer, self._info, self._function = analyzer, analyzer.info, function
        self._body, self._start = function.body, analyzer.module.line_of(function)
        self._remarks = remarks

    def costs(self, judges_loops: bool) -> Iterator[Cost]:
        if not self._has_users_code():
            return
        loops = self._analyzer.facts(self._function).source_loops()
        self._locations = {label: each.location for loop in loops for label, each in loop.versions.items()}
        subjects = allocations(self._analyzer, [self._function], hidden_only=True)
        yield from self._with_twins(cost for subject in subjects for cost in self._allocation(subject))
        remarks = FunctionRemarks(self._analyzer, self._function, self._remarks)
        for loop in loops if judges_loops else ():
            yield from self._loop(loop, remarks)

    def _has_users_code(self) -> bool:
        """A function of the library may have the user's lambda inlined in it."""
        positions = (self._info.position(each.dbg) for each in self._body.instructions if not each.debug)
        return any(position and not position.scope.is_system for position in positions)

    def _allocation(self, subject: Subject) -> Iterator[Cost]:
        fact, location = users_view(subject), location_of(self._info, subject)
        block = self._body.block_at(subject.line - self._start)
        if fact and (allocation := fact.allocation) and allocation.temporary and location and block:
            yield Cost(
                "heap-temporary" if allocation.storage == "heap" else "stack-temporary",
                hidden_text(allocation, fact.language),
                explanation(allocation.temporary),
                cure(allocation),
                *self._where(location, block),
                subject.line,
                {"allocation": allocation_json(allocation)},
            )

    def _with_twins(self, found: Iterable[Cost]) -> Iterator[Cost]:
        last: dict[tuple[str, str, int], Cost] = {}
        for cost in found:
            earlier = last.get(key := (cost.text, cost.location.file, cost.location.line))
            last[key] = replace(cost, twins=earlier.twins + 1) if earlier and self._is_live_at(earlier, cost) else cost
            yield last[key]

    def _is_live_at(self, earlier: Cost, later: Cost) -> bool:
        """flang frees a statement's temporaries at its end, so before any copy that unrolling or inlining made."""
        if self._info.language != "fortran" or later.kind != "heap-temporary":
            return False
        start, end = earlier.ir_line - self._start, later.ir_line - self._start
        first, second = self._body.block_at(start), self._body.block_at(end)
        if first is None or second is None or not self._body.flow.dominates(first, second):
            return False
        return bisect(self._frees, start) == bisect(self._frees, end) < len(self._frees)

    @cached_property
    def _frees(self) -> list[int]:
        return [each.line for each in self._body.instructions if each.call and each.call.callee == "@free"]

    def _loop(self, whole: SourceLoop, remarks: FunctionRemarks) -> Iterator[Cost]:
        header = self._body.by_label[whole.working]
        location = whole.versions[whole.working].location
        for reload in remarks.reloads(header):
            at = user_location(self._info, reload.load.dbg)
            if at and reload.may_change:
                where = self._where(at, header, is_loop=whole.is_innermost)
                yield Cost(
                    "repeated-load", reload.text, _RELOAD_WHY, _RELOAD_CURE, *where, self._start + reload.load.line
                )
        working = loop_of(self._analyzer, self._function, header) if whole.is_innermost and location else None
        if (
            location
            and working
            and not working.dead
            and self._is_users(header, working.role == "vector" or bool(working.unroll))
        ):
            versions = [
                {"label": label, **loop_json(replace(each, accesses=[])), "working": label == whole.working}
                for label, each in whole.versions.items()
            ]
            for each in versions:
                del each["accesses"]
            found = verdict(whole, working, remarks.reason(header))
            yield Cost(
                *found, *self._where(location, header, is_loop=True), self._start + header.line, {"versions": versions}
            )

    def _is_users(self, header: Block, is_counted: bool) -> bool:
        """A library's loop is worth a verdict if it goes over an array, and not if it searches a tree."""
        branch = self._body.flow.loops[header].latches[0].terminator
        position = self._info.position(branch.dbg) if branch else None
        if position is None or not position.scope.is_system:
            return True
        return is_counted and any(not is_system for _, is_system in frames(self._info, branch.dbg if branch else None))

    def _where(
        self, location: Location, block: Block, is_loop: bool = False
    ) -> tuple[Location, str, tuple[Location | None, ...]]:
        """A loop is not around itself: once through it costs about as much as filling one temporary."""
        loop, around = self._body.flow.loop_of(block), []
        while loop:
            around.append(self._locations.get(loop.header.label))
            loop = loop.parent
        name = location.function or source_name(self._function.name)
        return location, routine_name(name, self._info.language), tuple(around[is_loop:][::-1])

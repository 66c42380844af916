"""The passes that changed a line or a routine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from irlens.features.passes.differences import Difference, differences
from irlens.features.passes.logs import Dump
from irlens.features.passes.versions import Follower
from irlens.features.passes.views import View
from irlens.syntax.names import name_text

GUESSED_LINES = (
    "some dumps have no debug info, so their lines were found by matching instructions with the dump before; "
    "-mllvm -print-module-scope makes them exact"
)
_MOST_NAMED = 4


@dataclass(frozen=True, slots=True)
class Change:
    """What a pass did to one function."""

    function: str
    symbol: str
    passes: tuple[str, ...]  # several where the log does not tell them apart
    line: int  # of the dump's title in the log, from 0
    differences: list[Difference] = field(default_factory=list)
    is_gone: bool = False  # the function is no longer defined
    faults: tuple[str, ...] = ()

    @property
    def author(self) -> str:
        return author_of(self.passes)

    def lines(self) -> list[str]:
        if self.is_gone:
            return [f"{self.function} is gone after {self.passes[-1]}: it was inlined, or nothing calls it"]
        return [f"{self.author} {each.text}" for each in self.differences]


def author_of(passes: tuple[str, ...]) -> str:
    if len(passes) > _MOST_NAMED:
        return f"{passes[0]} or one of the {len(passes) - 1} passes after it"
    return " or ".join(filter(None, [", ".join(passes[:-1]), passes[-1]]))


def history(follower: Follower, dumps: Iterable[Dump], in_ir: bool = False) -> Iterator[Change]:
    for step in follower.transitions(dumps):
        view = step.after or step.before
        if view is None or not step.passes:
            continue
        name, symbol = name_of(view), name_text(step.symbol)
        if step.after is None:
            if view.instructions:
                yield Change(name, symbol, step.passes, step.line, is_gone=True)
            continue
        found = differences(step.before, step.after, in_ir)
        faults = tuple(fault for each in (step.before, step.after) if each for fault in each.analyzer.faults)
        if found or faults:  # After a fault, all statements would seem removed.
            yield Change(name, symbol, step.passes, step.line, [] if faults else found, faults=faults)


def name_of(view: View) -> str:
    subprogram = view.analyzer.info.subprogram(view.function)
    return subprogram.qualified_name if subprogram else name_text(view.function.name)


def why_nothing(follower: Follower) -> str | None:
    """After a whole log, why it did not have what was wanted."""
    if follower.has_found:
        return None
    if not follower.has_dumps:
        return "not a log of passes, which -mllvm -print-changed writes to standard error; or give the source file"
    if not follower.has_functions:
        return "the log holds no function's IR; use -print-changed without =diff, or give the source file"
    if not follower.has_modules and follower.wanted.line is not None:
        return "the log holds no debug info to find a line by; add -mllvm -print-module-scope, or give the source file"
    return follower.wanted.why_absent

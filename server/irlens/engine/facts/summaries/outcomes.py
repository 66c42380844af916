"""What comes of running a summary: what the procedure needs, what it leaves, and the faults that are certain in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from irlens.debuginfo.locations import Location
from irlens.engine.facts.faults.terms import Linear, Name, Slot
from irlens.engine.facts.summaries.model import Bounds, Condition, Limit, Summary, Verb
from irlens.engine.facts.summaries.states import Event, State

Trouble: TypeAlias = Literal["unallocated", "allocated", "dangling", "outlives", "absent", "constant", "bounds"]


class Body(NamedTuple):
    """A summary, and where its function starts."""

    file: str
    line: int
    summary: Summary


class Need(NamedTuple):
    """A use that happens in every call that meets the conditions."""

    slot: Slot
    verb: Verb
    limits: tuple[Limit, ...]
    conditions: tuple[Condition, ...]
    name: Name | None
    story: tuple[Event, ...]  # the calls that lead to it, and the use


class Fault(NamedTuple):
    trouble: Trouble
    verb: Verb
    name: Name | None
    line: int  # in the IR
    source: Location | None
    causes: tuple[Event, ...] = ()
    callee: str | None = None  # if the use is in what this line calls
    need: Need | None = None
    limit: Limit | None = None
    bounds: Bounds | None = None
    rank: int = 0
    is_second_trip: bool = False


@dataclass(slots=True)
class Outcome:
    body: Body
    leaves: State | None = None  # None if it never returns
    needs: list[Need] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def text(self, value: Linear) -> str | None:
        """In the source's names, if they are known."""
        names = self.body.summary.atoms
        if any(atom not in names for atom, _ in value.terms):
            return None
        terms = sorted(value.terms, key=lambda term: term[1] < 0)
        parts = [f"{factor:+}*{names[atom]}".replace("+1*", "+").replace("-1*", "-") for atom, factor in terms]
        return "".join([*parts, f"{value.constant:+}" if value.constant or not parts else ""]).removeprefix("+")

"""What is certain of each slot at one step, and what a change makes uncertain."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Literal, NamedTuple, TypeAlias

from irlens.debuginfo.locations import Location
from irlens.engine.facts.faults.terms import ANYWHERE, Slot
from irlens.engine.facts.summaries.model import ELSEWHERE, Bounds

_MOST_CHANGES = 96
_LONGEST_STORY = 5

# "entry" is whatever the slot in `token` held when the function was called.
Status: TypeAlias = Literal["entry", "null", "allocated", "dangling", "unknown"]
Happening: TypeAlias = Literal[
    "allocated", "deallocated", "nullified", "associated", "moved", "returned",
    "found null", "found allocated", "declared", "never allocated", "called", "used",
]  # fmt: skip
Change: TypeAlias = tuple[Slot, int | None]  # and how many bytes from there; None for the whole object


class Event(NamedTuple):
    """A part of a story."""

    what: Happening
    name: str | None  # of the variable, or of the callee
    file: str | None
    line: int | None  # in the IR
    source: Location | None


class Fact(NamedTuple):
    status: Status = "unknown"
    token: Hashable = None  # slots with the same one hold the same address
    since: int = 0  # the position of the block that made it so
    is_direct: bool = False  # no flag that a callee set can stand for it
    is_reported: bool = False
    story: tuple[Event, ...] = ()
    bounds: tuple[Bounds | None, ...] = ()

    def told(self, *events: Event) -> Fact:
        story = (*self.story, *events)
        return self._replace(story=story if len(story) <= _LONGEST_STORY else (story[0], *story[1 - _LONGEST_STORY :]))


UNKNOWN = Fact()


class State:
    """`shared` are the roots that other code can reach. `given` says what a whole program's variables always are."""

    __slots__ = ("changes", "facts", "freed", "given", "is_wild", "shared")

    def __init__(self, shared: frozenset[str], given: Callable[[Slot], Fact | None]) -> None:
        self.shared, self.given = shared, given
        self.facts: dict[Slot, Fact] = {}
        self.changes: frozenset[Change] = frozenset()  # on some path
        self.is_wild = False  # unknown code has run
        self.freed: dict[Slot, Event | None] = {}  # what these held on entry is gone; None if it was null anyway

    def copy(self) -> State:
        new = State(self.shared, self.given)
        new.facts, new.changes, new.is_wild, new.freed = self.facts.copy(), self.changes, self.is_wild, self.freed
        return new

    def get(self, slot: Slot) -> Fact:
        if (fact := self.facts.get(slot)) is not None:
            return fact
        kind = slot.root[0]
        if not slot.path:
            return Fact("entry" if kind == "p" else "allocated", slot)
        if kind == "@" and (fact := self.given(slot)):
            return fact
        if kind not in "p@" or (self.is_wild and self._is_exposed(slot)):
            return UNKNOWN
        return UNKNOWN if any(self._hits(change, slot) for change in self.changes) else Fact("entry", slot)

    def is_changed(self, slot: Slot) -> bool:
        return any(_covers(change, slot) for change in self.changes)

    def forget(self, slot: Slot, size: int | None = 1) -> None:
        change = slot, size
        root, has_one_name = slot.root, _is_variable(slot) and slot != ELSEWHERE
        near = [each for each in self.facts if each.root == root] if has_one_name else self.facts
        self._drop([each for each in near if self._hits(change, each)])
        if change not in self.changes and (slot.root[0] != "r" or len(slot.path) > 1):
            is_private = slot.root[0] == "%" and len(slot.path) == 1 and slot.is_whole
            self.changes = self.changes if is_private else self.changes | {change}
            if len(self.changes) > _MOST_CHANGES:
                self._coarsen()

    def _coarsen(self) -> None:
        """Only the parameters' changes are kept, each as of the whole object."""
        roots = {slot._replace(path=(ANYWHERE,)) for slot, _ in self.changes if slot.root[0] == "p"}
        self.changes, self.is_wild = frozenset((root, None) for root in roots), True

    def set(self, slot: Slot, fact: Fact) -> None:
        self.forget(slot)
        if fact != UNKNOWN:
            self.facts[slot] = fact

    def run_unknown_code(self) -> None:
        self._drop([slot for slot in self.facts if self._is_exposed(slot)])
        self.is_wild = True

    def _drop(self, slots: list[Slot]) -> None:
        self.facts = self.facts.copy()  # A caller may be going through them.
        for slot in slots:
            del self.facts[slot]

    def holders(self, token: Hashable) -> list[Slot]:
        return [] if token is None else [slot for slot, fact in self.facts.items() if fact.token == token]

    def _is_exposed(self, slot: Slot) -> bool:
        if not slot.path:
            return False
        is_local_record = slot.root[0] == "%" and not slot.is_whole  # a callee may have kept a pointer to it
        return len(slot.path) > 1 or slot.root[0] == "@" or slot.root in self.shared or is_local_record

    def _hits(self, change: Change, slot: Slot) -> bool:
        """Only a component can be reached through a pointer, and so go by two names."""
        changed = change[0]
        if _covers(change, slot):
            return True
        if changed == ELSEWHERE:
            return self._is_exposed(slot) and (not _is_variable(slot) or slot.root in self.shared)
        if (len(changed.path) < 2 and len(slot.path) < 2) or _is_variable(changed) or _is_variable(slot):
            return False
        is_beside = changed.owner == slot.owner or _covers((slot, 1), changed)
        return not is_beside and self._is_exposed(changed) and self._is_exposed(slot)

    def joined(self, other: State) -> State:
        new = self.copy()
        new.changes, new.is_wild = self.changes | other.changes, self.is_wild or other.is_wild
        new.freed = {slot: event or other.freed[slot] for slot, event in self.freed.items() if slot in other.freed}
        if self.facts != other.facts:
            slots = {**self.facts, **other.facts}
            new.facts = {slot: _joined(self.get(slot), other.get(slot)) for slot in slots}
            new.facts = {slot: fact for slot, fact in new.facts.items() if fact != UNKNOWN or new._may_default(slot)}
        if len(new.changes) > _MOST_CHANGES:
            new._coarsen()
        return new

    def _may_default(self, slot: Slot) -> bool:
        """Without a fact of its own, it would be taken to be as it was on entry."""
        return slot.root[0] in "p@" and not self.is_changed(slot)

    def is_like(self, other: State) -> bool:
        same = self.is_wild == other.is_wild and self.changes == other.changes
        return same and self.facts == other.facts and self.freed.keys() == other.freed.keys()


def _is_variable(slot: Slot) -> bool:
    return slot.is_whole and len(slot.path) == 1


def _covers(change: Change, slot: Slot) -> bool:
    """The slot lies in what was changed, or behind it."""
    changed, size = change
    depth = len(changed.path) - 1
    if changed.root != slot.root or len(slot.path) <= depth or slot.path[:depth] != changed.path[:depth]:
        return False
    return size is None or 0 <= slot.path[depth] - changed.path[depth] < size


def _joined(one: Fact, other: Fact) -> Fact:
    if one == other:
        return one
    token = one.token if one.token == other.token else None
    if one.status != other.status or (one.status == "entry" and token is None):
        return Fact(token=token)
    bounds = one.bounds if one.bounds == other.bounds else ()
    story = other.story if one.story and one.story[-1].what in ("found null", "found allocated") else one.story
    flags = one.is_direct and other.is_direct, one.is_reported and other.is_reported
    return Fact(one.status, token, max(one.since, other.since), *flags, story, bounds)

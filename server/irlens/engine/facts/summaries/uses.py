"""Holds each use to the state. It is a fault, or a need that is passed on to the callers, or neither."""

from __future__ import annotations

from collections.abc import Hashable

from irlens.engine.facts.faults.conditions import RELATIONS
from irlens.engine.facts.faults.terms import Linear, Name, Slot
from irlens.engine.facts.summaries.calling import Calling
from irlens.engine.facts.summaries.frame import Frame
from irlens.engine.facts.summaries.model import Bounds, Condition, Limit, Step
from irlens.engine.facts.summaries.outcomes import Fault, Need, Trouble
from irlens.engine.facts.summaries.states import Event, Fact, State

_MOST_NEEDS = 64
_MOST_CONDITIONS = 4


class Uses:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self.is_reporting = self.is_second_trip = False
        self._needs: dict[Hashable, Need] = {}
        self._faults: list[Fault] = []
        self._sound_uses: set[Hashable] = set()

    @property
    def needs(self) -> list[Need]:
        return list(self._needs.values())

    @property
    def faults(self) -> list[Fault]:
        """The optimiser may have made several uses of one line, of which only some are at fault."""
        sound = self._sound_uses if self._frame.summary.is_optimised else ()
        return [
            each
            for each in self._faults
            if each.trouble == "bounds" or (each.source, each.name, each.trouble == "absent") not in sound
        ]

    def use(self, state: State, step: Step, slot: Slot, need: Need, callee: str | None = None) -> None:
        fact, node = state.get(slot), self._frame.node
        if fact.status == "entry" and isinstance(fact.token, Slot):
            self._pass_on(fact.token, need, self._frame.names.get(slot))
        trouble = None if need.conditions else _trouble(fact, slot, need)
        guard = node.last_guard if self._frame.summary.is_optimised else node.opaque_guard
        if fact.story and fact.story[0].what == "never allocated":  # An argument may say that it is not wanted.
            guard = max(guard, node.last_if)
        if trouble is None and self.is_reporting and not self.is_second_trip:
            self._sound_uses.add((step.source, self._frame.names.get(slot), not slot.path))
        if trouble and (fact.is_direct or guard < fact.since):
            if not fact.is_reported:
                self._report(trouble, step, slot, need, callee, fact.story)
            state.facts[slot] = fact._replace(is_reported=True)
        elif fact.bounds and not need.conditions and node.last_if < fact.since:
            self._compare(step, slot, need, callee, fact.bounds, fact.story)

    def meet(self, state: State, step: Step, calling: Calling, need: Need, called: Event) -> None:
        conditions = []
        # An optional dummy may have `value`, and then the caller's temporary is its own copy.
        is_optional = any(atom == f"?{need.slot.root[1:]}" for _, each in need.conditions for atom, _ in each.terms)
        for relation, difference in need.conditions:
            value = calling.value(difference)
            if value is None or (not value.terms and not RELATIONS[relation](value.constant, 0)):
                return
            conditions += [Condition(relation, value)] if value.terms else []
        values = ((limit, calling.value(limit.value)) for limit in need.limits)
        limits = tuple(limit._replace(value=value) for limit, value in values if value)
        need = need._replace(limits=limits, conditions=tuple(conditions), story=(called, *need.story[-3:]))
        given, slot, bounds = calling.given(need.slot), calling.slot(need.slot), calling.bounds(need.slot)
        if given == "absent" or (given == "constant" and need.verb == "write" and not is_optional):
            if not conditions:
                self._report("absent" if given == "absent" else "constant", step, None, need, called.name)
        elif calling.is_made_for_call(need.slot):
            is_there = slot is None or state.get(slot).status not in ("null", "dangling")
            if is_there and not conditions and self._frame.node.last_if < 0:
                self._compare(step, slot, need, called.name, bounds, ())
            if slot and need.verb in ("read", "write", "size"):
                self.use(state, step, slot, need._replace(limits=()), called.name)
        elif slot:
            self.use(state, step, slot, need, called.name)

    def _pass_on(self, slot: Slot, need: Need, name: Name | None) -> None:
        conditions = self._frame.node.conditions
        if not self.is_reporting or self.is_second_trip or conditions is None or len(self._needs) >= _MOST_NEEDS:
            return
        conditions = tuple(dict.fromkeys((*conditions, *need.conditions)))
        known = (limit._replace(value=self._frame.value(limit.value)) for limit in need.limits)
        limits = tuple(limit for limit in known if limit.value.is_of_arguments)
        if len(conditions) <= _MOST_CONDITIONS and all(each.difference.is_of_arguments for each in conditions):
            passed = Need(slot, need.verb, limits, conditions, name or need.name, need.story)
            self._needs.setdefault(passed[:4], passed)

    def _compare(
        self,
        step: Step,
        slot: Slot | None,
        need: Need,
        callee: str | None,
        bounds: tuple[Bounds | None, ...],
        story: tuple[Event, ...],
    ) -> None:
        for limit in need.limits:
            held = bounds[limit.dimension] if limit.dimension < len(bounds) else None
            limit = limit._replace(value=self._frame.value(limit.value))
            if held and _breaks(limit, held):
                return self._report("bounds", step, slot, need, callee, story, (limit, held, len(bounds)))
        return None

    def _report(
        self,
        trouble: Trouble,
        step: Step,
        slot: Slot | None,
        need: Need,
        callee: str | None,
        story: tuple[Event, ...] = (),
        bounds: tuple[Limit | None, Bounds | None, int] = (None, None, 0),
    ) -> None:
        if self.is_reporting and self._frame.summary.is_fortran:
            name = (self._frame.names.get(slot) if slot else None) or (
                need.name if slot and slot.root[0] == "@" else None
            )
            where, (limit, held, rank) = (self._frame.body.line + step.line, step.source), bounds
            fault = Fault(trouble, need.verb, name, *where, story, callee, need, limit, held, rank, self.is_second_trip)
            self._faults.append(fault)

    def on_return(self, state: State) -> None:
        """A pointer to a local variable outlives it. A result, or a dummy, that does so is of no use to any caller."""
        for slot, fact in list(state.facts.items()):
            if slot.root[0] not in "p@" or not self._frame.summary.is_fortran:
                continue
            token = fact.token
            if isinstance(token, Slot) and token.root[0] == "%" and not token.path:
                name = self._frame.names.get(token)
                end = Event("returned", name.text if name else None, None, None, None)
                fact = state.facts[slot] = Fact("dangling", story=fact.story).told(end)
            elif fact.status != "dangling" or fact.story[-1].name not in self._local_allocatables:
                continue
            made = next((event for event in reversed(fact.story) if event.what == "associated"), None)
            is_own = (
                made
                and made.file == self._frame.body.file
                and made.line is not None
                and made.line >= self._frame.body.line
            )
            if slot.root[0] == "p" and slot.is_whole and len(slot.path) == 1 and made and made.line and is_own:
                causes = tuple(event for event in fact.story if event is not made)
                self._faults.append(
                    Fault("outlives", "read", self._frame.names.get(slot), made.line, made.source, causes)
                )
                state.facts[slot] = fact._replace(is_reported=True)

    @property
    def _local_allocatables(self) -> set[str]:
        return {name.text for slot, name in self._frame.names.items() if slot.root[0] == "%" and not name.is_pointer}


def _trouble(fact: Fact, slot: Slot, need: Need) -> Trouble | None:
    if need.verb == "allocate":
        return "allocated" if fact.status == "allocated" else None
    if fact.status == "null":
        return "unallocated" if slot.path else "absent"
    return "dangling" if fact.status == "dangling" and need.verb != "size" else None


def _breaks(limit: Limit, bounds: Bounds) -> bool:
    if limit.kind != "subscript":
        bounds = Bounds(Linear(1), bounds.upper.plus(bounds.lower, -1).plus(Linear(1)))
    above, below = limit.value.beyond(bounds.upper) or 0, limit.value.beyond(bounds.lower) or 0
    return above != 0 if limit.kind == "extent" else above > 0 or below < 0

"""What a step, or a callee, does to the state."""

from __future__ import annotations

from collections.abc import Hashable

from irlens.engine.facts.faults.terms import Slot
from irlens.engine.facts.summaries.calling import Calling
from irlens.engine.facts.summaries.frame import Frame
from irlens.engine.facts.summaries.model import Bounds, Step
from irlens.engine.facts.summaries.states import UNKNOWN, Event, Fact, State, Status


class Changes:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def apply(self, state: State, step: Step, slot: Slot) -> None:
        old, is_doubtful = state.get(slot), False
        if step.action == "allocate":
            bounds = tuple(each and self._known(each) for each in step.bounds)
            is_tried = step.verb is not None and old.status != "null"  # With `stat=`, an old allocation stays.
            token, event = self._token(state, step.line), self._frame.event("allocated", slot, step)
            new = Fact("allocated", token, story=(event,), bounds=() if is_tried else bounds)
            is_doubtful = step.verb is not None  # The status says whether it failed.
        elif step.action == "free":
            event = self._frame.event("deallocated", slot, step)
            self._release(state, old, event)
            new = Fact("null", story=old.story[:1] if old.status == "allocated" else ()).told(event)
            # Optimised code may leave the address in the descriptor, and read it for a pointer that had it.
            status: Status = "dangling" if step.verb and old.status != "null" else "null"
            new = new._replace(status=status, is_reported=old.is_reported)
        elif step.action == "nullify":
            is_explained = old.status == "null" or (old.status == "dangling" and self._is_freed_at(old, step))
            new = (
                old._replace(status="null", token=None)
                if is_explained
                else Fact("null").told(self._frame.event("nullified", slot, step))
            )
        else:
            assert step.other is not None
            new = self._shared_with(state, step.other, step.line)
            is_doubtful = not new.is_direct
            if step.action == "move":
                self._release(state, old, self._frame.event("deallocated", slot, step))
                event = self._frame.event("moved", step.other, step)
                state.set(step.other, self._fresh(Fact("null", story=(event,)), step.other))
                new = new.told(event)
            elif slot.root[0] == "r":
                return state.set(slot, new)
            else:
                new = new._replace(bounds=()).told(self._frame.event("associated", slot, step))
            if new.status != "allocated":  # It is as sure as what it was taken from.
                return state.set(slot, new)
        new = self._fresh(new, slot)
        return state.set(slot, new._replace(is_direct=False) if is_doubtful else new)

    def _fresh(self, fact: Fact, slot: Slot) -> Fact:
        is_direct = slot.is_whole and len(slot.path) == 1 and not self._frame.summary.is_optimised
        return fact._replace(since=self._frame.node.position, is_direct=is_direct)

    def _is_freed_at(self, fact: Fact, step: Step) -> bool:
        freed = fact.story[-1].source
        return not freed or not step.source or freed.line == step.source.line

    def _token(self, state: State, key: Hashable) -> Hashable:
        """Those that hold what this step made on an earlier trip do not hold what it makes now."""
        for holder in state.holders(key):
            state.facts[holder] = state.facts[holder]._replace(token=None)
        return key

    def _shared_with(self, state: State, slot: Slot, line: int) -> Fact:
        fact = state.get(slot)
        if fact.token is None and fact.status in ("allocated", "unknown"):
            fact = state.facts[slot] = fact._replace(token=self._token(state, (line, slot)))
        return fact

    def _release(self, state: State, freed: Fact, event: Event) -> None:
        if freed.status == "null":
            return
        if isinstance(freed.token, Slot):
            state.freed = {**state.freed, freed.token: event}
            if freed.token not in state.facts and state.get(freed.token).status == "entry":
                state.facts[freed.token] = Fact("entry", freed.token)
        for holder in state.holders(freed.token):
            gone = Fact("dangling", story=state.facts[holder].story).told(event)
            state.facts[holder] = self._fresh(gone, holder)

    def _known(self, bounds: Bounds) -> Bounds:
        return Bounds(self._frame.value(bounds.lower), self._frame.value(bounds.upper))

    def take_over(self, state: State, step: Step, calling: Calling, left: State, called: Event) -> None:
        def before(token: Slot) -> Fact:
            slot = calling.slot(token)
            return self._shared_with(state, slot, step.line) if slot else UNKNOWN

        results = [
            (slot, fact)
            for theirs, fact in left.facts.items()
            if theirs.path and left.is_changed(theirs) and not calling.is_made_for_call(theirs)
            if (slot := calling.slot(theirs))
        ]
        sources = {fact.token: before(fact.token) for _, fact in results if isinstance(fact.token, Slot)}
        for freed, event in [(before(token), event) for token, event in left.freed.items() if event]:
            self._release(state, freed, event)
        if left.is_wild:
            state.run_unknown_code()
        for change in left.changes:
            state.forget(*calling.change(change))
        tokens = {fact.token: (step.line, fact.token) for _, fact in results if fact.token is not None}
        for token in tokens.values():
            self._token(state, token)
        for slot, fact in results:
            source = sources.get(fact.token) if isinstance(fact.token, Slot) else None
            if source and fact.status == "entry":
                is_moved = bool(fact.story) and fact.story[-1].what == "moved"
                new = source._replace(bounds=source.bounds if is_moved else ()).told(*fact.story)
            else:
                bounds = tuple(each and calling.own(each) for each in fact.bounds)
                new = fact._replace(token=source.token if source else tokens.get(fact.token), bounds=bounds)
            if new != UNKNOWN:
                state.facts[slot] = new._replace(since=self._frame.node.position, is_direct=False).told(called)

"""Runs one summary, with the outcomes of its callees, until nothing more changes. It then runs it once to report."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from heapq import heappop, heappush

from irlens.engine.facts.faults.conditions import RELATIONS
from irlens.engine.facts.summaries.calling import Calling
from irlens.engine.facts.summaries.model import Bounds, Condition, Edge, Limit, Linear, Name, Node, Slot, Step
from irlens.engine.facts.summaries.outcomes import Body, Fault, Need, Outcome, Trouble
from irlens.engine.facts.summaries.states import UNKNOWN, Event, Fact, Happening, State, Status

_MOST_VISITS = 12  # of a node, on average
_MOST_NEEDS = 64
_MOST_CONDITIONS = 4

# A callee's outcome; True for a library that touches no descriptor; None if it is unknown.
Callees = Callable[[str], Outcome | bool | None]


class Run:
    def __init__(
        self, body: Body, callees: Callees, given: Callable[[Slot], Fact | None], start: Mapping[Slot, Fact]
    ) -> None:
        self._body, self._callees, self._summary = body, callees, body.summary
        self._names = dict(self._summary.names)
        self._start = State(frozenset(self._summary.shared), given)
        self._start.facts = dict(start)
        self._values: dict[str, Linear] = {}  # of the integers that a callee left as they were
        self._outcome = Outcome(body)
        self._needs: dict[Hashable, Need] = {}
        self._sound_uses: set[Hashable] = set()
        self._is_reporting = self._is_second_trip = False
        self._node = self._summary.nodes[0]
        self.watch: Callable[[Step, State], None] | None = None  # is shown the state after each step

    def outcome(self) -> Outcome | None:
        """None if it does not settle."""
        nodes, outcome = self._summary.nodes, self._outcome
        states = self._settled()
        if states is None:
            return None
        self._is_reporting, again = True, dict[int, State]()
        for at, before in sorted(states.items()):
            after = self._run(nodes[at], before)
            if after and nodes[at].returns:
                self._return(after)
                outcome.leaves = outcome.leaves.joined(after) if outcome.leaves else after
            for edge in nodes[at].edges if after else ():
                if after and edge.target <= at and nodes[edge.target].repeats and (state := self._along(edge, after)):
                    again[edge.target] = again[edge.target].joined(state) if edge.target in again else state
        self._is_second_trip, self.watch = True, None
        for header, state in again.items():
            self._second_trip(header, state)
        outcome.needs = list(self._needs.values())
        if self._summary.is_optimised:  # One line may have become several, of which only some are at fault.
            outcome.faults = [
                each
                for each in outcome.faults
                if each.trouble == "bounds"
                or (each.source, each.name, each.trouble == "absent") not in self._sound_uses
            ]
        return outcome

    def _settled(self) -> dict[int, State] | None:
        nodes, states, pending, queued = self._summary.nodes, {0: self._start}, [0], {0}
        for _ in range(_MOST_VISITS * len(nodes) + 1):
            if not pending:
                return states
            queued.discard(at := heappop(pending))
            after = self._run(nodes[at], states[at])
            for edge in nodes[at].edges:
                if after and (state := self._along(edge, after)):
                    old = states.get(edge.target)
                    states[edge.target] = new = old.joined(state) if old else state
                    if not (old and old.is_like(new)) and edge.target not in queued:
                        queued.add(edge.target)
                        heappush(pending, edge.target)
        return None

    def _second_trip(self, header: int, state: State) -> None:
        nodes, states = self._summary.nodes, {header: state}
        for at in nodes[header].repeats:
            self._is_reporting = nodes[at].last_guard < nodes[header].position
            after = self._run(nodes[at], states[at]) if at in states else None
            for edge in nodes[at].edges:
                if after and (following := self._along(edge, after)):
                    if edge.target <= at and edge.target != header:  # an inner loop, which is not run to its end here
                        if edge.target not in states or not states[edge.target].is_like(
                            states[edge.target].joined(following)
                        ):
                            return
                    else:
                        states[edge.target] = (
                            states[edge.target].joined(following) if edge.target in states else following
                        )

    def _along(self, edge: Edge, state: State) -> State | None:
        """None if the edge cannot be taken."""
        state = state.copy() if edge.tests else state
        for slot, is_null in edge.tests:
            fact = state.get(slot)
            if fact.status == ("allocated" if is_null else "null"):
                return None
            since = self._summary.nodes[edge.target].position
            if fact.status in ("entry", "unknown") and self._node.test:
                event = self._event("found null" if is_null else "found allocated", slot, Step("use", *self._node.test))
                found = Fact("null" if is_null else "allocated", fact.token, since, True, story=(event,))
                state.facts.update(dict.fromkeys([slot, *state.holders(fact.token)], found))
                if is_null and isinstance(fact.token, Slot):
                    state.freed = {fact.token: None, **state.freed}
            elif fact.status != "dangling":
                state.facts[slot] = fact._replace(since=since)
        return state

    def _run(self, node: Node, before: State) -> State | None:
        """None if a callee never returns."""
        self._node, state = node, before.copy() if node.steps else before
        for step in node.steps:
            slot = step.slot
            if slot is None:
                if not self._call(state, step):
                    return None
            elif step.action == "use":
                assert step.verb is not None
                story = (self._event("used", slot, step),)
                self._use(state, step, slot, Need(slot, step.verb, step.limits, (), self._names.get(slot), story))
            elif step.action == "forget":
                state.forget(slot, step.size)
            elif step.action != "look":
                self._change(state, step, slot)
            if self.watch and self._is_reporting:
                self.watch(step, state)
        return state

    def _event(self, what: Happening, slot: Slot | None, step: Step) -> Event:
        name = self._names.get(slot) if slot else None
        return Event(what, name.text if name else None, self._body.file, self._body.line + step.line, step.source)

    def _fresh(self, fact: Fact, slot: Slot) -> Fact:
        is_direct = slot.is_whole and len(slot.path) == 1 and not self._summary.is_optimised
        return fact._replace(since=self._node.position, is_direct=is_direct)

    def _change(self, state: State, step: Step, slot: Slot) -> None:
        old, is_doubtful = state.get(slot), False
        if step.action == "allocate":
            bounds = tuple(each and self._known(each) for each in step.bounds)
            is_tried = step.verb is not None and old.status != "null"  # With `stat=`, an old allocation stays.
            token, event = self._token(state, step.line), self._event("allocated", slot, step)
            new = Fact("allocated", token, story=(event,), bounds=() if is_tried else bounds)
            is_doubtful = step.verb is not None  # The status says whether it failed.
        elif step.action == "free":
            event = self._event("deallocated", slot, step)
            self.release(state, old, event)
            new = Fact("null", story=old.story[:1] if old.status == "allocated" else ()).told(event)
            # Optimised code may leave the address in the descriptor, and read it for a pointer that had it.
            status: Status = "dangling" if step.verb and old.status != "null" else "null"
            new = new._replace(status=status, is_reported=old.is_reported)
        elif step.action == "nullify":
            is_explained = old.status == "null" or (old.status == "dangling" and self._is_freed_at(old, step))
            new = (
                old._replace(status="null", token=None)
                if is_explained
                else Fact("null").told(self._event("nullified", slot, step))
            )
        else:
            assert step.other is not None
            new = self._shared_with(state, step.other, step.line)
            is_doubtful = not new.is_direct
            if step.action == "move":
                self.release(state, old, self._event("deallocated", slot, step))
                event = self._event("moved", step.other, step)
                state.set(step.other, self._fresh(Fact("null", story=(event,)), step.other))
                new = new.told(event)
            elif slot.root[0] == "r":
                return state.set(slot, new)
            else:
                new = new._replace(bounds=()).told(self._event("associated", slot, step))
            if new.status != "allocated":  # It is as sure as what it was taken from.
                return state.set(slot, new)
        new = self._fresh(new, slot)
        return state.set(slot, new._replace(is_direct=False) if is_doubtful else new)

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

    def release(self, state: State, freed: Fact, event: Event) -> None:
        if freed.status == "null":
            return
        if isinstance(freed.token, Slot):
            state.freed = {**state.freed, freed.token: event}
            if freed.token not in state.facts and state.get(freed.token).status == "entry":
                state.facts[freed.token] = Fact("entry", freed.token)
        for holder in state.holders(freed.token):
            gone = Fact("dangling", story=state.facts[holder].story).told(event)
            state.facts[holder] = self._fresh(gone, holder)

    def _return(self, state: State) -> None:
        """A pointer to a local variable outlives it. A result, or a dummy, that does so is of no use to any caller."""
        for slot, fact in list(state.facts.items()):
            if slot.root[0] not in "p@" or not self._summary.is_fortran:
                continue
            token = fact.token
            if isinstance(token, Slot) and token.root[0] == "%" and not token.path:
                name = self._names.get(token)
                end = Event("returned", name.text if name else None, None, None, None)
                fact = state.facts[slot] = Fact("dangling", story=fact.story).told(end)
            elif fact.status != "dangling" or fact.story[-1].name not in self._local_allocatables:
                continue
            made = next((event for event in reversed(fact.story) if event.what == "associated"), None)
            is_own = made and made.file == self._body.file and made.line is not None and made.line >= self._body.line
            if slot.root[0] == "p" and slot.is_whole and len(slot.path) == 1 and made and made.line and is_own:
                causes = tuple(event for event in fact.story if event is not made)
                self._outcome.faults.append(
                    Fault("outlives", "read", self._names.get(slot), made.line, made.source, causes)
                )
                state.facts[slot] = fact._replace(is_reported=True)

    @property
    def _local_allocatables(self) -> set[str]:
        return {name.text for slot, name in self._names.items() if slot.root[0] == "%" and not name.is_pointer}

    def _known(self, bounds: Bounds) -> Bounds:
        return Bounds(self.value(bounds.lower), self.value(bounds.upper))

    def value(self, value: Linear) -> Linear:
        return value.replaced(self._values, keep_others=True) or value

    def _use(self, state: State, step: Step, slot: Slot, need: Need, callee: str | None = None) -> None:
        fact, node = state.get(slot), self._node
        if fact.status == "entry" and isinstance(fact.token, Slot):
            self._pass_on(fact.token, need, self._names.get(slot))
        trouble = None if need.conditions else _trouble(fact, slot, need)
        guard = node.last_guard if self._summary.is_optimised else node.opaque_guard
        if trouble is None and self._is_reporting and not self._is_second_trip:
            self._sound_uses.add((step.source, self._names.get(slot), not slot.path))
        if trouble and (fact.is_direct or guard < fact.since):
            if not fact.is_reported:
                self.report(trouble, step, slot, need, callee, fact.story)
            state.facts[slot] = fact._replace(is_reported=True)
        elif fact.bounds and not need.conditions and node.opaque_if < fact.since:
            self.compare(step, slot, need, callee, fact.bounds, fact.story)

    def _pass_on(self, slot: Slot, need: Need, name: Name | None) -> None:
        conditions = self._node.conditions
        if not self._is_reporting or self._is_second_trip or conditions is None or len(self._needs) >= _MOST_NEEDS:
            return
        conditions = tuple(dict.fromkeys((*conditions, *need.conditions)))
        known = (limit._replace(value=self.value(limit.value)) for limit in need.limits)
        limits = tuple(limit for limit in known if limit.value.is_of_arguments)
        if len(conditions) <= _MOST_CONDITIONS and all(each.difference.is_of_arguments for each in conditions):
            passed = Need(slot, need.verb, limits, conditions, name or need.name, need.story)
            self._needs.setdefault(passed[:4], passed)

    def compare(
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
            limit = limit._replace(value=self.value(limit.value))
            if held and _breaks(limit, held):
                return self.report("bounds", step, slot, need, callee, story, (limit, held, len(bounds)))
        return None

    def report(
        self,
        trouble: Trouble,
        step: Step,
        slot: Slot | None,
        need: Need,
        callee: str | None,
        story: tuple[Event, ...] = (),
        bounds: tuple[Limit | None, Bounds | None, int] = (None, None, 0),
    ) -> None:
        if self._is_reporting and self._summary.is_fortran:
            name = (self._names.get(slot) if slot else None) or (need.name if slot and slot.root[0] == "@" else None)
            where, (limit, held, rank) = (self._body.line + step.line, step.source), bounds
            fault = Fault(
                trouble, need.verb, name, *where, story, callee, need, limit, held, rank, self._is_second_trip
            )
            self._outcome.faults.append(fault)

    def _call(self, state: State, step: Step) -> bool:
        """Whether it can return."""
        callee = self._callees(step.callee) if step.callee else None
        passed = [
            each for argument in step.arguments for each in (argument.address, *(it.address for it in argument.held))
        ]
        roots = {slot.root for slot in passed if slot}
        for slot, fact in state.facts.items():
            if fact.is_direct and (slot.root in roots or slot.root[0] == "@"):
                state.facts[slot] = fact._replace(is_direct=False)
        if not isinstance(callee, Outcome):
            if callee is None:
                state.run_unknown_code()
            for slot in filter(None, passed if callee is None else ()):
                state.forget(slot, None)
            return True
        calling = Calling(step.arguments, self.value)
        called = self._event("called", None, step)._replace(name=callee.body.summary.name)
        for need in callee.needs:
            self._meet(state, step, calling, need, called)
        for position in callee.body.summary.unwritten:
            argument = step.arguments[position] if position < len(step.arguments) else None
            if argument and argument.afterwards and argument.value and argument.afterwards[0] == "s":
                self._values[argument.afterwards] = self.value(argument.value)
        if callee.leaves is None:
            return False
        self._take_over(state, step, calling, callee.leaves, called)
        return True

    def _meet(self, state: State, step: Step, calling: Calling, need: Need, called: Event) -> None:
        conditions = []
        for relation, difference in need.conditions:
            value = calling.value(difference)
            if value is None or (not value.terms and not RELATIONS[relation](value.constant, 0)):
                return
            conditions += [Condition(relation, value)] if value.terms else []
        values = ((limit, calling.value(limit.value)) for limit in need.limits)
        limits = tuple(limit._replace(value=value) for limit, value in values if value)
        need = need._replace(limits=limits, conditions=tuple(conditions), story=(called, *need.story[-3:]))
        given, slot, bounds = calling.given(need.slot), calling.slot(need.slot), calling.bounds(need.slot)
        if given == "absent" or (given == "constant" and need.verb == "write"):
            if not conditions:
                self.report("absent" if given == "absent" else "constant", step, None, need, called.name)
        elif calling.is_made_for_call(need.slot):
            is_there = slot is None or state.get(slot).status not in ("null", "dangling")
            if is_there and not conditions and self._node.opaque_if < 0:
                self.compare(step, slot, need, called.name, bounds, ())
            if slot and need.verb in ("read", "write", "size"):
                self._use(state, step, slot, need._replace(limits=()), called.name)
        elif slot:
            self._use(state, step, slot, need, called.name)

    def _take_over(self, state: State, step: Step, calling: Calling, left: State, called: Event) -> None:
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
            self.release(state, freed, event)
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
                state.facts[slot] = new._replace(since=self._node.position, is_direct=False).told(called)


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

"""Runs one summary, with the outcomes of its callees, until nothing more changes. It then runs it once to report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from heapq import heappop, heappush

from irlens.engine.facts.faults.terms import Slot
from irlens.engine.facts.summaries.calling import Calling
from irlens.engine.facts.summaries.changes import Changes
from irlens.engine.facts.summaries.frame import Frame
from irlens.engine.facts.summaries.model import ELSEWHERE, Argument, Edge, Node, Step
from irlens.engine.facts.summaries.outcomes import Body, Need, Outcome
from irlens.engine.facts.summaries.states import Fact, State
from irlens.engine.facts.summaries.uses import Uses

_MOST_VISITS = 12  # of a node, on average

# A callee's outcome; True for a library that touches no descriptor; None if it is unknown.
Callees = Callable[[str], Outcome | bool | None]


class Run:
    def __init__(
        self, body: Body, callees: Callees, given: Callable[[Slot], Fact | None], start: Mapping[Slot, Fact]
    ) -> None:
        self._frame, self._callees = Frame(body), callees
        self._uses, self._changes = Uses(self._frame), Changes(self._frame)
        self._start = State(frozenset(body.summary.shared), given)
        self._start.facts = dict(start)
        self.watch: Callable[[Step, State], None] | None = None  # is shown the state after each step

    def outcome(self) -> Outcome | None:
        """None if it does not settle."""
        nodes, outcome = self._frame.summary.nodes, Outcome(self._frame.body)
        states = self._settled()
        if states is None:
            return None
        self._uses.is_reporting, again = True, dict[int, State]()
        for at, before in sorted(states.items()):
            after = self._run(nodes[at], before)
            if after and nodes[at].returns:
                self._uses.on_return(after)
                outcome.leaves = outcome.leaves.joined(after) if outcome.leaves else after
            for edge in nodes[at].edges if after else ():
                if after and edge.target <= at and nodes[edge.target].repeats and (state := self._along(edge, after)):
                    again[edge.target] = again[edge.target].joined(state) if edge.target in again else state
        self._uses.is_second_trip, self.watch = True, None
        for header, state in again.items():
            self._second_trip(header, state)
        outcome.needs, outcome.faults = self._uses.needs, self._uses.faults
        return outcome

    def _settled(self) -> dict[int, State] | None:
        nodes, states, pending, queued = self._frame.summary.nodes, {0: self._start}, [0], {0}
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
        nodes, states = self._frame.summary.nodes, {header: state}
        for at in nodes[header].repeats:
            self._uses.is_reporting = nodes[at].last_guard < nodes[header].position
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
            since = self._frame.summary.nodes[edge.target].position
            if fact.status in ("entry", "unknown") and self._frame.node.test:
                event = self._frame.event(
                    "found null" if is_null else "found allocated", slot, Step("use", *self._frame.node.test)
                )
                found = Fact("null" if is_null else "allocated", fact.token, since, True, story=(event,))
                state.facts.update(dict.fromkeys([slot, *state.holders(fact.token)], found))
                if is_null and isinstance(fact.token, Slot):
                    state.freed = {fact.token: None, **state.freed}
            elif fact.status != "dangling":
                state.facts[slot] = fact._replace(since=since)
        return state

    def _run(self, node: Node, before: State) -> State | None:
        """None if a callee never returns."""
        self._frame.node, state = node, before.copy() if node.steps else before
        for step in node.steps:
            slot = step.slot
            if slot is None:
                if not self._call(state, step):
                    return None
            elif step.action == "use":
                assert step.verb is not None
                story = (self._frame.event("used", slot, step),)
                self._uses.use(
                    state, step, slot, Need(slot, step.verb, step.limits, (), self._frame.names.get(slot), story)
                )
            elif step.action == "forget":
                state.forget(slot, step.size)
            elif step.action != "look":
                self._changes.apply(state, step, slot)
            if self.watch and self._uses.is_reporting:
                self.watch(step, state)
        return state

    def _call(self, state: State, step: Step) -> bool:
        """Whether it can return."""
        callee = self._callees(step.callee) if step.callee else None
        roots = {slot.root for slot in _addresses(step.arguments)}
        for slot, fact in state.facts.items():
            if fact.is_direct and (slot.root in roots or slot.root[0] == "@"):
                state.facts[slot] = fact._replace(is_direct=False)
        if not isinstance(callee, Outcome):
            if callee is None:
                _lose(state, step.arguments)
            return True
        calling = Calling(step.arguments, self._frame.value)
        called = self._frame.event("called", None, step)._replace(name=callee.body.summary.name)
        for need in callee.needs:
            self._uses.meet(state, step, calling, need, called)
        for position in callee.body.summary.unwritten:
            argument = step.arguments[position] if position < len(step.arguments) else None
            if argument and argument.afterwards and argument.value and argument.afterwards[0] == "s":
                self._frame.values[argument.afterwards] = self._frame.value(argument.value)
        if callee.leaves is None:
            return False
        summary, left = callee.body.summary, callee.leaves
        if not summary.is_fortran:  # Its summary has only what it needs.
            _lose(state, step.arguments)
            return True
        if left.is_wild or (ELSEWHERE, None) in left.changes:  # The callee has let others reach these.
            shared = [each for at, each in enumerate(step.arguments) if f"p{at}" in summary.shared]
            for slot in _addresses(shared):
                state.forget(slot, None)
        self._changes.take_over(state, step, calling, left, called)
        return True


def _addresses(arguments: Iterable[Argument]) -> list[Slot]:
    return [slot for each in arguments for slot in (each.address, *(held.address for held in each.held)) if slot]


def _lose(state: State, arguments: Iterable[Argument]) -> None:
    state.run_unknown_code()
    for slot in _addresses(arguments):
        state.forget(slot, None)

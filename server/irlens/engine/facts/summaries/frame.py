"""Where a run of one summary stands."""

from __future__ import annotations

from irlens.engine.facts.faults.terms import Linear, Slot
from irlens.engine.facts.summaries.model import Step
from irlens.engine.facts.summaries.outcomes import Body
from irlens.engine.facts.summaries.states import Event, Happening


class Frame:
    def __init__(self, body: Body) -> None:
        self.body, self.summary, self.names = body, body.summary, dict(body.summary.names)
        self.node = body.summary.nodes[0]
        self.values: dict[str, Linear] = {}  # of the integers that a callee left as they were

    def event(self, what: Happening, slot: Slot | None, step: Step) -> Event:
        name = self.names.get(slot) if slot else None
        return Event(what, name.text if name else None, self.body.file, self.body.line + step.line, step.source)

    def value(self, value: Linear) -> Linear:
        return value.replaced(self.values, keep_others=True) or value

"""Works out each procedure's outcome after those of its callees. A recursive call is an unknown one."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from typing import Protocol

from irlens.engine.facts.faults.terms import Slot
from irlens.engine.facts.summaries.outcomes import Body, Outcome
from irlens.engine.facts.summaries.running import Run
from irlens.engine.facts.summaries.states import Fact

_log = logging.getLogger(__name__)

Key = tuple[str, int]  # a function's file and line


class Links(Protocol):
    """What a build, or one module, says of the names in a function."""

    def callee(self, caller: Body, symbol: str) -> Body | bool | None:
        """True for a library that touches no descriptor, and None if it is unknown."""

    def start(self, body: Body) -> dict[Slot, Fact]:
        """What holds when it is called: something only for a main program."""

    def always(self, body: Body) -> Callable[[Slot], Fact | None]:
        """What holds of a variable throughout."""


class Program:
    def __init__(self, links: Links) -> None:
        self._links = links
        self.faults: list[str] = []
        self._outcomes: dict[Key, Outcome | None] = {}

    def outcome(self, body: Body) -> Outcome | None:
        for cycle in self._cycles(body):
            self._outcomes.update({each[:2]: self._guarded(each) for each in cycle})
        return self._outcomes[body[:2]]

    def _guarded(self, body: Body) -> Outcome | None:
        try:
            return self._run(body).outcome() if body.summary.nodes else None
        except Exception as error:  # It costs this function, which its callers then take to be unknown.
            self.faults.append(f"{body.summary.name}: following its summary: {error!r}")
            _log.error("internal fault in %s", self.faults[-1], exc_info=error)
            return None

    def run(self, body: Body) -> Run:
        """One that has yet to be made, for a caller who wants to watch it."""
        self.outcome(body)
        return self._run(body)

    def _run(self, body: Body) -> Run:
        def callee(symbol: str) -> Outcome | bool | None:
            found = self._links.callee(body, symbol)
            return self._outcomes.get(found[:2]) if isinstance(found, Body) else found

        return Run(body, callee, self._links.always(body), self._links.start(body))

    def _callees(self, body: Body) -> Iterator[Body]:
        found = (self._links.callee(body, symbol) for symbol in body.summary.callees)
        return (each for each in found if isinstance(each, Body))

    def _cycles(self, root: Body) -> Iterator[list[Body]]:
        """Tarjan's strongly connected components, of the functions that have no outcome yet, callees first."""
        if root[:2] in self._outcomes:
            return
        number, low, waiting, path = {root[:2]: 0}, {root[:2]: 0}, [root], [(root, self._callees(root))]
        while path:
            body, callees = path[-1]
            key = body[:2]
            for callee in callees:
                if callee[:2] in self._outcomes:
                    continue
                if callee[:2] not in number:
                    number[callee[:2]] = low[callee[:2]] = len(number)
                    waiting.append(callee)
                    path.append((callee, self._callees(callee)))
                    break
                low[key] = min(low[key], number[callee[:2]])
            else:
                path.pop()
                if path:
                    low[path[-1][0][:2]] = min(low[path[-1][0][:2]], low[key])
                if low[key] == number[key]:
                    cycle = [waiting.pop()]
                    while cycle[-1] is not body:
                        cycle.append(waiting.pop())
                    yield cycle

"""Says a callee's slots and numbers in its caller's terms."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from irlens.engine.facts.faults.terms import ANYWHERE, Linear, Slot
from irlens.engine.facts.summaries.model import ELSEWHERE, Argument, Bounds, Held
from irlens.engine.facts.summaries.states import Change

_LONGEST_PATH = 6
_PRESENCE = {"absent": Linear(0), "constant": Linear(1), "present": Linear(1)}


class Calling:
    def __init__(self, arguments: tuple[Argument, ...], known: Callable[[Linear], Linear]) -> None:
        self._arguments, self._known = arguments, known

    @cached_property
    def _values(self) -> dict[str, Linear]:
        values = {}
        for position, argument in enumerate(self._arguments):
            if argument.value:
                values[f"p{position}"] = self._known(argument.value)
            if argument.given in _PRESENCE:
                values[f"?{position}"] = _PRESENCE[argument.given]
            elif argument.address and argument.address.root[0] == "p" and len(argument.address.path) == 1:
                values[f"?{position}"] = Linear(0, ((f"?{argument.address.root[1:]}", 1),))
        return values

    def value(self, value: Linear) -> Linear | None:
        return value.replaced(self._values)

    def own(self, bounds: Bounds) -> Bounds | None:
        lower, upper = self.value(bounds.lower), self.value(bounds.upper)
        return Bounds(lower, upper) if lower and upper else None

    def _argument(self, slot: Slot) -> Argument:
        is_given = slot.root[0] == "p" and int(slot.root[1:]) < len(self._arguments)
        return self._arguments[int(slot.root[1:])] if is_given else Argument()

    def _held(self, slot: Slot) -> Held | None:
        return next((each for each in self._argument(slot).held if slot.path[:1] == (each.offset,)), None)

    def is_made_for_call(self, slot: Slot) -> bool:
        """It is part of a temporary, which stands for the variable whose address it holds."""
        return len(slot.path) == 1 and self._held(slot) is not None

    def given(self, slot: Slot) -> str:
        held = self._held(slot) if len(slot.path) == 1 else None
        return "constant" if held and held.is_constant else "unknown" if slot.path else self._argument(slot).given

    def bounds(self, slot: Slot) -> tuple[Bounds | None, ...]:
        return tuple(extent and Bounds(Linear(1), self._known(extent)) for extent in self._argument(slot).extents)

    def slot(self, slot: Slot) -> Slot | None:
        found = self._mapped(slot)
        return None if found is None or ANYWHERE in found.path else found

    def _mapped(self, slot: Slot) -> Slot | None:
        if slot.root[0] == "@":
            return slot
        held = self._held(slot)
        address, path = (held.address, slot.path[1:]) if held else (self._argument(slot).address, slot.path)
        if address is None or len(address.path) + len(path) > _LONGEST_PATH:
            return None
        if not path:
            return address.owner
        if ANYWHERE in (address.path[-1], path[0]):
            return address._replace(path=(*address.path[:-1], ANYWHERE))
        return address._replace(path=(*address.path[:-1], address.path[-1] + path[0], *path[1:]))

    def change(self, change: Change) -> Change:
        slot, size = change
        argument = self._argument(slot)
        if len(slot.path) == 1 and argument.held and (size is None or self._held(slot)):
            if len(argument.held) > 1 or (address := argument.held[0].address) is None:
                return ELSEWHERE, None
            return address, None
        found = self._mapped(slot)
        if found is None or not found.path:
            return ELSEWHERE, None
        return found, None if found.path[-1] == ANYWHERE else size

"""The place that holds an IR value. The optimiser keeps in a register what the source reads from memory again."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from irlens.engine.interpretation.changes import Changes
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Poly, divide_exactly, linear, sole_symbol, substitute
from irlens.engine.values.symbols import Pointer
from irlens.ir.values import Instruction, Value

_MOST_STORES = 8
_MOST_PATHS = 8
_DEEPEST_MERGE = 3
_MOST_SIBLINGS = 12


class Keeper(NamedTuple):
    address: Pointer  # as spelled
    location: Pointer
    access: Point  # a load or store of it, on some path


_Assumed = tuple[Point, Keeper] | None  # a loop's phi, and the place that is taken to hold it


class Keepers:
    def __init__(self, trace: Trace, changes: Changes) -> None:
        self._trace, self._changes = trace, changes
        self._merged: dict[tuple[Instruction, int, _Assumed], Keeper | None] = {}

    def of(self, value: Value, point: Point, depth: int = 0, assumed: _Assumed = None) -> Keeper | None:
        """At `point`: it was stored there, or on each path into its phi it was read from there or stored there."""
        trace, changes = self._trace, self._changes
        if not isinstance(value, str):
            return None
        for user in trace.users.get(value, ())[:_MOST_STORES]:
            store = trace.points[user] if user.opcode == "store" and user.operands[0] == value else None
            found = self._accessed_by(store) if store and changes.reaches(store, point) else None
            if found and not found.location.base.is_temporary and not changes.since_access(found.access, point):
                return found
        made = trace.body.definitions.get(value)
        start = trace.points.get(made) if made else None
        if made is None or start is None:
            return None
        if made.opcode == "load" and depth:
            return None if changes.since_access(start, point) else self._accessed_by(start)
        found = self._of_phi(start, depth, assumed) if made.opcode == "phi" else None
        return found if found and not changes.between(start, point, found.location, found.access) else None

    def _accessed_by(self, access: Point) -> Keeper | None:
        location, address = self._trace.operands.pair(access.instruction, -1)
        if isinstance(address, Pointer) and isinstance(location, Pointer):
            return Keeper(address, location, access)
        return None

    def _of_phi(self, phi: Point, depth: int, assumed: _Assumed) -> Keeper | None:
        if assumed and assumed[0] is phi:
            return assumed[1]
        if depth >= _DEEPEST_MERGE:
            return None
        if (key := (phi.instruction, depth, assumed)) not in self._merged:
            self._merged[key] = self._on_each_path(phi, depth + 1, assumed)
        return self._merged[key]

    def _on_each_path(self, phi: Point, depth: int, assumed: _Assumed) -> Keeper | None:
        trace, instruction = self._trace, phi.instruction
        if not 0 < len(instruction.operands) <= _MOST_PATHS:
            return None
        blocks = [trace.body.by_label.get(label) for label in instruction.labels]
        ends = [end for each in blocks if each and each.terminator and (end := trace.points.get(each.terminator))]
        if len(ends) != len(instruction.operands):
            return None
        found: dict[int, Keeper] = {}
        for at, end in sorted(enumerate(ends), key=lambda each: each[1].index):
            value = instruction.operands[at]
            if not isinstance(value, str):  # a constant may be in many places, so another path has to say which
                continue
            keeper = self.of(value, end, depth, assumed)
            if keeper is None and end.index > phi.index and (known := [*found.values()] or self._stores_of(value)):
                # By induction: a trip that finds it where it was on entry leaves it there.
                keeper = self.of(value, end, depth, (phi, known[0]))
                keeper = keeper if keeper and all(each.location == keeper.location for each in known) else None
            if keeper is None:
                return None
            found[at] = keeper
        for joined, locations in self._guesses(phi, found) if found else ():
            if all(
                found[at].location == location if at in found else self._holds_constant(location, phi, at, ends[at])
                for at, location in enumerate(locations)
            ):
                return joined
        return None

    def _stores_of(self, merged: str) -> list[Keeper]:
        """Where the values that go into a phi are stored."""
        trace, phi = self._trace, self._trace.body.definitions.get(merged)
        values = (each for each in phi.operands if isinstance(each, str)) if phi and phi.opcode == "phi" else ()
        stores = (user for value in values for user in trace.users.get(value, ()) if user.opcode == "store")
        return [found for each in islice(stores, _MOST_STORES) if (found := self._accessed_by(trace.points[each]))]

    def _guesses(self, phi: Point, found: dict[int, Keeper]) -> Iterator[tuple[Keeper, list[Pointer | None]]]:
        """A place, and where it is on each path. It is one for all, or moves with another phi: `s[0]` and `s[i+1]`
        join as `s[i]`."""
        trace, paths, first = self._trace, range(len(phi.instruction.operands)), found[min(found)]
        yield first, [first.location for _ in paths]
        for sibling in phi.block.instructions[:_MOST_SIBLINGS]:
            if sibling.opcode == "phi" and sibling is not phi.instruction and sibling.labels == phi.instruction.labels:
                own = trace.operands.result(sibling)[0]
                if location := _moved([(each.location, trace.value(sibling, at)) for at, each in found.items()], own):
                    address = _moved([(each.address, trace.spelled(sibling, at)) for at, each in found.items()], own)
                    on_paths = [_on_path(location, own, trace.value(sibling, at)) for at in paths]
                    yield Keeper(address or location, location, first.access), on_paths

    def _holds_constant(self, location: Pointer | None, phi: Point, path: int, end: Point) -> bool:
        changes = self._changes
        store = changes.last_store(location, end) if location else None
        if store is None or store.instruction.types[0] is not phi.instruction.type:
            return False
        is_same = store.instruction.operands[0] == phi.instruction.operands[path]
        return is_same and not changes.since_access(store, end)


def _moved(paths: list[tuple[Pointer, Abstract]], phi: Abstract) -> Pointer | None:
    """An address in terms of a phi, if on each path it is the same function of what the phi takes there."""
    (address, taken), moved = paths[0], None
    if isinstance(phi, Pointer) and isinstance(taken, Pointer):
        moved = phi + distance if isinstance(distance := address.offset - taken.offset, int) else None
    elif isinstance(phi, Poly) and isinstance(taken, (int, Poly)):
        stride = None
        if paths[1:] and isinstance(other := paths[1][1], (int, Poly)) and other != taken:
            stride = divide_exactly(paths[1][0].offset - address.offset, other - taken)
        elif (moving := linear(taken)) and isinstance(address.offset, Poly):
            stride = divide_exactly(address.offset.terms.get((moving[0],), 0), moving[1])
        moved = address + (phi - taken) * stride if stride else None
    return moved if moved and all(_on_path(moved, phi, each) == at for at, each in paths) else None


def _on_path(location: Pointer, phi: Abstract, taken: Abstract) -> Pointer | None:
    if isinstance(phi, Pointer):
        return taken + (location.offset - phi.offset) if isinstance(taken, Pointer) else None
    symbol = sole_symbol(phi)
    if symbol is None or not isinstance(taken, (int, Poly)):
        return None
    return Pointer(location.base, substitute(location.offset, {symbol: taken}.get))

"""The state of memory at one instruction, and what a write makes it forget."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from irlens.engine.values.contents import ByteOrder, Cell, Contents, join, unknown, unknown_cell
from irlens.engine.values.persistent import Merger, PersistentMap
from irlens.engine.values.polynomial import Number, variable_part
from irlens.engine.values.symbols import Pointer, Symbol

Region: TypeAlias = tuple[Symbol, Number]  # a base, and the variable part of an offset
Epoch: TypeAlias = dict[object, Contents]  # the unknown contents of regions that nothing has written

_MOST_SHARED = 24


class Memory:
    """Never changed. An isolated object changes only by its own stores; the shared ones may overlap."""

    __slots__ = ("epoch", "isolated", "shared")

    def __init__(self, isolated: PersistentMap[Contents], shared: dict[Region, Contents], epoch: Epoch) -> None:
        self.isolated = isolated
        self.shared = shared
        self.epoch = epoch

    def contents(self, at: Pointer) -> tuple[Contents, int]:
        base, offset = at.base, at.offset
        if base.is_isolated and isinstance(offset, int) and (found := self.isolated.get(base.id)):
            return found, offset
        region, offset = (
            ((base, 0), offset) if isinstance(offset, int) else ((base, variable_part(offset)), offset.constant)
        )
        if (found := self.shared.get(region)) is None:
            key = (region, self.isolated.get(base.id)) if base.is_isolated else region
            if (found := self.epoch.get(key)) is None:
                found = self.epoch[key] = unknown()
        return found, offset

    def with_object(self, base: Symbol, contents: Contents) -> Memory:
        """A new object, which nothing else overlaps yet."""
        if base.is_isolated:
            return Memory(self.isolated.set(base.id, contents), self._without(base), self.epoch)
        return Memory(self.isolated, _bounded({**self._without(base), (base, 0): contents}), self.epoch)

    def written(self, at: Pointer, cell: Cell, order: ByteOrder) -> Memory:
        old, offset = self.contents(at)
        new = old.written(offset, cell, order)
        base = at.base
        if base.is_isolated and isinstance(at.offset, int):
            return Memory(self.isolated.set(base.id, new), self._without(base), self.epoch)
        region = (base, variable_part(at.offset))
        memory = self.forgotten(base, keep_descriptors=not cell.is_descriptor)
        shared = memory.shared.copy()
        shared.pop(region, None)
        shared[region] = new
        return Memory(memory.isolated, _bounded(shared), memory.epoch)

    def forgotten(self, base: Symbol, keep_descriptors: bool = False) -> Memory:
        """After a write somewhere in the object at `base`."""
        if base.is_isolated:
            old = self.isolated.get(base.id)
            new = old.only_descriptors() if old and keep_descriptors else unknown()
            return Memory(self.isolated.set(base.id, new), self._without(base), self.epoch)
        shared = {}
        for region, contents in self.shared.items():
            other = region[0]
            if other is not base and (other.is_isolated or (other.is_distinct and base.is_distinct)):
                shared[region] = contents
            elif keep_descriptors and (kept := contents.only_descriptors()).cells:
                shared[region] = kept
        return Memory(self.isolated, shared, {})

    def forgotten_range(self, at: Pointer, size: int, order: ByteOrder) -> Memory:
        return self.written(at, unknown_cell(size), order)

    def forgotten_shared(self, keep_descriptors: bool = False) -> Memory:
        """After a write through a pointer that could be anything."""
        shared = {}
        for region, contents in self.shared.items():
            if region[0].is_isolated:
                shared[region] = contents
            elif keep_descriptors and (kept := contents.only_descriptors()).cells:
                shared[region] = kept
        return Memory(self.isolated, shared, {})

    def _without(self, base: Symbol) -> dict[Region, Contents]:
        for region in self.shared:
            if region[0] is base:
                return {region: contents for region, contents in self.shared.items() if region[0] is not base}
        return self.shared

    @staticmethod
    def merge(states: Sequence[Memory], merger: Merger[Contents]) -> Memory:
        first, *others = states = list(dict.fromkeys(states))
        if not others:
            return first
        shared = {
            region: join([state.shared[region] for state in states])
            for region in first.shared
            if all(region in other.shared for other in others)
        }
        same = all(state.epoch is first.epoch and len(state.shared) == len(shared) for state in states)
        isolated = merger.merge([state.isolated for state in states])
        return Memory(isolated, shared, first.epoch if same else {})


def _bounded(shared: dict[Region, Contents]) -> dict[Region, Contents]:
    """Drops the oldest region. Its writes began a new epoch, so what is read from it next is unknown."""
    if len(shared) > _MOST_SHARED:
        del shared[next(iter(shared))]
    return shared

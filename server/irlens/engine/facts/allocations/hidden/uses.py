"""All that a function does with one of the arrays that flang makes for itself."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irlens.engine.facts.allocations.hidden.statements import Statements
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.descriptor_cells import DescriptorCells
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.resolver import Resolver
from irlens.engine.values.symbols import Pointer, Symbol
from irlens.ir.types import I1, VectorType

_MOST_USES = 256
_MOST_CALLS = 64  # of one statement


class Passed(NamedTuple):
    call: Point
    position: int
    descriptor: Found | None = None  # if it is passed in one


class Uses:
    """Each list is in the order that they run."""

    def __init__(self, resolver: Resolver, statements: Statements, base: Symbol) -> None:
        assert base.point is not None
        self._resolver, self._unit, self._trace = resolver, resolver.unit, resolver.trace
        self.base, self.made_at = base, base.point
        accesses = [self._trace.points[each] for each in self._trace.accesses.get(base, ())[:_MOST_USES]]
        self.stores = [each for each in accesses if each.instruction.opcode == "store"]
        self.loads = [each for each in accesses if each.instruction.opcode != "store"]
        self._statement = statements.calls_after(base.point)[:_MOST_CALLS]

    @cached_property
    def calls(self) -> list[Passed]:
        flows = self._trace.flows.get(self.base, ())[:_MOST_USES]
        direct = [
            Passed(flow.point, flow.position) for flow in flows if flow.point.instruction.call and not flow.target
        ]
        return sorted([*direct, *self.blocks, *self._in_descriptors()], key=lambda each: each.call.index)

    @cached_property
    def blocks(self) -> list[Passed]:
        """The `memcpy` and `memset` calls of its statement that write or read it."""
        found = []
        for call in self._statement:
            effects = effects_of(self._unit, call.instruction)
            ends = range(2 if effects.is_copy else int(effects.is_fill))[: len(call.instruction.operands)]
            addresses = ((at, self._trace.value(call.instruction, at)) for at in ends)
            found += [Passed(call, at) for at, end in addresses if isinstance(end, Pointer) and end.base is self.base]
        return found

    def _in_descriptors(self) -> Iterator[Passed]:
        for call in self._statement:
            instruction = call.instruction
            for position in () if effects_of(self._unit, instruction).is_copy else range(len(instruction.operands)):
                if self._is_described(call, position):
                    found = find_in_memory(self._resolver, call, position, call.memory)
                    yield from [Passed(call, position, found)] if found and found.offset == 0 else []

    def _is_described(self, call: Point, position: int) -> bool:
        """Told without naming the descriptor, whose name may rest on what this temporary holds."""
        trace, slot = self._trace, self._trace.value(call.instruction, position)
        if not isinstance(slot, Pointer) or not slot.base.is_temporary or slot.base is self.base:
            return False
        cells = DescriptorCells.at(self._unit, trace.operands, trace.reader.scratch(call), call.memory, (slot, slot))
        return cells.base[0] == Pointer(self.base)

    @property
    def descriptor(self) -> Passed | None:
        return next((each for each in self.calls if each.descriptor), None)

    @property
    def is_filled_at_once(self) -> bool:
        """By the statement that allocates it, which an inline `allocate` never does."""
        position = self._unit.info.position
        own = position(self.made_at.instruction.dbg)
        fillers = [each.call for each in self.blocks if each.position == 0][:1] + self.stores[:1]
        return own is not None and own.line > 0 and any(position(each.instruction.dbg) == own for each in fillers)

    @property
    def holds_truths(self) -> bool:
        """Its elements are the results of comparisons."""
        made = self._trace.body.definitions.get(str(self.stores[0].instruction.operands[0])) if self.stores else None
        source = made.types[0] if made and made.opcode == "zext" else None
        return (source.element if isinstance(source, VectorType) else source) is I1

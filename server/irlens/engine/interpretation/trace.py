"""What one interpretation of a function leaves behind. Every fact is read from this."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from irlens.engine.interpretation.variables import Variables
from irlens.engine.values.contents import Abstract
from irlens.engine.values.points import Point as Point
from irlens.engine.values.reading import Reader
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.body import Body
from irlens.ir.module import Function
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.interpretation.operands import Operands


@dataclass(slots=True, eq=False)
class Flow:
    """A pointer leaves by the instruction at `point`, as its operand number `position`."""

    pointer: Pointer
    point: Point
    position: int
    target: Pointer | None = None  # where a store or copy put it, as spelled


@dataclass(eq=False)
class Trace:
    function: Function
    body: Body
    operands: Operands
    reader: Reader
    variables: Variables
    points: dict[Instruction, Point] = field(default_factory=dict)
    sequence: list[Point] = field(default_factory=list)  # blocks in reverse postorder
    flows: dict[Symbol, list[Flow]] = field(default_factory=lambda: defaultdict(list))  # by canonical base
    allocated: dict[Instruction, Symbol] = field(default_factory=dict)  # what a runtime call allocated
    accesses: dict[Symbol, list[Instruction]] = field(default_factory=lambda: defaultdict(list))  # by canonical base
    narrowed: set[str] = field(default_factory=set)  # the IR values that only a narrower variable has a record of
    truncated: str | None = None
    last_symbol: int = 0  # later ones were made for a question, and have no name in the IR
    _stores: dict[Symbol, dict[Abstract, list[Point]]] = field(default_factory=dict)
    _counters: dict[Symbol, Symbol] = field(default_factory=dict)

    def value(self, instruction: Instruction, position: int) -> Abstract:
        """An operand's canonical value."""
        return self.operands.value(instruction.operands[position], instruction.types[position])

    def spelled(self, instruction: Instruction, position: int) -> Abstract:
        return self.operands.spelled(instruction.operands[position], instruction.types[position])

    @cached_property
    def users(self) -> dict[str, list[Instruction]]:
        users: dict[str, list[Instruction]] = {}
        for instruction in self.points:
            for operand in instruction.operands:
                if isinstance(operand, str):
                    users.setdefault(operand, []).append(instruction)
        return users

    @cached_property
    def loaded_pointers(self) -> set[Pointer]:
        """The addresses, as spelled, that pointers are loaded from."""
        loads = (self.operands.result(each)[1] for each in self.points if each.opcode == "load")
        return {each.base.address for each in loads if isinstance(each, Pointer) and each.base.address}

    def point_at(self, index: int) -> Point:
        """A debug record at the very end of a half-written function has no instruction after it."""
        return self.sequence[min(index, len(self.sequence) - 1)]

    def counter(self, phi: Symbol) -> Symbol:
        """How many times the loop of this phi has gone round."""
        if phi not in self._counters:
            self._counters[phi] = Symbol(-phi.id, Kind.COUNTER, None, phi.point)
        return self._counters[phi]

    def stores_to(self, location: Pointer) -> list[Point]:
        """In the order of `sequence`."""
        if (stores := self._stores.get(location.base)) is None:
            stores = self._stores[location.base] = {}
            for access in self.accesses.get(location.base, ()):
                if access.opcode == "store":
                    stores.setdefault(self.value(access, 1), []).append(self.points[access])
        return stores.get(location, [])

    @cached_property
    def names(self) -> dict[Abstract, str]:
        """The first IR value that each pointer is spelled as."""
        spelled = self.operands.values | self.operands.spellings
        return {value: name for name, value in reversed(spelled.items()) if isinstance(value, Pointer)}

    def name_of(self, subject: Symbol | Pointer, point: Point | None) -> str:
        """In the IR. Several instructions may give one value, and only some of them come before `point`."""
        first = subject.name if isinstance(subject, Symbol) else self.names.get(subject)
        if first is None and isinstance(subject, Symbol) and subject.kind is Kind.CAPTURED:
            loads = self._instructions_by_value.get(Pointer(subject) if subject.is_pointer else subject.number)
            first = loads[0].result if loads else None
        made = self.body.definitions.get(first) if first and point else None
        if made is None or point is None or self._reaches(made, point):
            return first or "?"
        value = subject if isinstance(subject, Pointer) else Pointer(subject) if subject.is_pointer else subject.number
        later = (
            each for each in reversed(self._instructions_by_value.get(value, ())[-32:]) if self._reaches(each, point)
        )
        return next(later, made).result or "?"

    def _reaches(self, instruction: Instruction, point: Point) -> bool:
        made = self.points.get(instruction)
        return made is not None and made.index <= point.index and self.body.flow.dominates(made.block, point.block)

    @cached_property
    def _instructions_by_value(self) -> dict[Abstract, list[Instruction]]:
        found: dict[Abstract, list[Instruction]] = {}
        for instruction in self.points:
            if instruction.result:
                found.setdefault(self.operands.result(instruction)[1], []).append(instruction)
        return found

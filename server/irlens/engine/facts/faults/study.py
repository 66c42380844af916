"""What the searches for faults in one function share. Each part is worked out when first needed."""

from __future__ import annotations

from functools import cached_property

from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.paths import Paths
from irlens.engine.facts.faults.storage import Storage
from irlens.engine.facts.faults.subscripts import Subscripts
from irlens.engine.facts.faults.trips import Trips
from irlens.engine.facts.model import Argument
from irlens.engine.facts.questions import Questions
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.descriptor_cells import DescriptorCells
from irlens.engine.interpretation.descriptor_storage import storage_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Pointer, Symbol
from irlens.fortran.descriptor import DescriptorLayout
from irlens.fortran.runtime import RuntimeCall, runtime_call
from irlens.ir.module import Function, GlobalVariable
from irlens.ir.types import StructType
from irlens.ir.values import Instruction


class Study:
    def __init__(self, questions: Questions) -> None:
        self.unit, self.trace, self.resolver = questions.unit, questions.trace, questions.resolver
        self.namer = questions.namer
        self.paths = Paths(self.unit, self.trace)
        self.trips = Trips(self.unit, self.trace, self.paths)
        self.subscripts = Subscripts(self.unit, self.trace, self.paths)
        self.storage = Storage(self.unit, self.trace, self.paths)
        self.whole_arguments: dict[Symbol, Argument] = {}  # kept by `plain_calls`

    def points(self, *opcodes: str) -> list[Point]:
        """In the order that they run."""
        found = [point for opcode in opcodes for point in self._by_opcode.get(opcode, ())]
        return sorted(found, key=lambda point: point.index) if len(opcodes) > 1 else found

    @cached_property
    def _by_opcode(self) -> dict[str, list[Point]]:
        found: dict[str, list[Point]] = {}
        for point in self.trace.sequence:
            found.setdefault(point.instruction.opcode, []).append(point)
        return found

    @cached_property
    def runtime_calls(self) -> dict[Point, RuntimeCall]:
        calls = ((point, point.instruction) for point in self.points("call", "invoke"))
        return {point: call for point, each in calls if (call := runtime_call(direct_callee(each), each.types))}

    @cached_property
    def copies(self) -> list[Point]:
        calls = (point for point in self.points("call") if len(point.instruction.operands) >= 3)
        return [point for point in calls if effects_of(self.unit, point.instruction).is_copy]

    def stored(self, instruction: Instruction, position: int) -> tuple[DescriptorLayout, Number] | None:
        """The descriptor that the IR's types put behind a pointer operand, and the offset in it."""
        value, spelled = self.trace.operands.pair(instruction, position)
        if isinstance(value, Pointer) and isinstance(spelled, Pointer):
            return storage_of(self.unit, spelled, value)
        return None

    def is_inlined(self, point: Point) -> bool:
        """A fault in such code is reported in the callee itself, or at the call by its summary."""
        position = self.unit.info.position(point.instruction.dbg)
        return position is not None and position.inlined_at is not None

    def definition(self, address: Abstract) -> Instruction | GlobalVariable | None:
        """The `alloca` or global that an address lies in."""
        if not isinstance(address, Pointer):
            return None
        if address.base.point and address.base.point.instruction.opcode == "alloca":
            return address.base.point.instruction
        return self.unit.module.global_variable(address.base.name or "")

    def descriptor(self, point: Point, position: int, then: Point | None = None) -> DescriptorCells | None:
        """The one that an operand points to: before the instruction, or else after the one at `then`."""
        value, spelled = self.trace.operands.pair(point.instruction, position)
        if not isinstance(value, Pointer) or not isinstance(spelled, Pointer):
            return None
        memory, reader = then.after if then else point.memory, self.trace.reader.scratch(point)
        if value.base.is_temporary and then is None and (made := self._made_once(value, point)):
            first = DescriptorCells.at(self.unit, self.trace.operands, reader, made.after, (spelled, value))
            if first.attribute == 0:
                return first
        return DescriptorCells.at(self.unit, self.trace.operands, reader, memory, (spelled, value))

    def _made_once(self, temporary: Pointer, use: Point) -> Point | None:
        """flang may pass one descriptor to several calls. A callee changes only an allocatable's or a pointer's."""
        if len(self.trace.flows.get(temporary.base, ())) < 2:
            return None
        stores = self.trace.stores_to(temporary)
        is_whole = len(stores) == 1 and isinstance(stores[0].instruction.types[0], StructType)
        return stores[0] if is_whole and self.trace.body.flow.dominates(stores[0].block, use.block) else None

    def rank(self, point: Point, position: int) -> int | None:
        """Of the descriptor that an operand points to, by its field, its IR type or its declaration."""
        cells = self.descriptor(point, position)
        if cells is None or cells.rank is not None:
            return cells.rank if cells else None
        if (stored := self.stored(point.instruction, position)) and stored[1] == 0:
            return stored[0].rank
        spelled = self.trace.spelled(point.instruction, position)
        cell = self.storage.cell_at(spelled) if isinstance(spelled, Pointer) else None
        return cell.rank if cell else None


def study_of(analyzer: Analyzer, function: Function) -> Study | None:
    """Rules take one function at a time, so only the last is kept. None after a fault in the engine."""
    questions, last = analyzer.facts(function).questions, analyzer.unit.cache("last study")
    if questions and questions not in last:
        last.clear()
        last[questions] = Study(questions)
    return last.get(questions)

"""What the rules on one function's descriptors share."""

from functools import cached_property

from irlens.checks.finding import Finding, Fix, Related, Rule, Span
from irlens.checks.literals import Route, operand_span
from irlens.debuginfo.locations import Location
from irlens.engine.facts.questions import Questions
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.descriptor_storage import storage_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Pointer
from irlens.fortran.descriptor import DescriptorLayout
from irlens.fortran.runtime import RuntimeCall, runtime_call
from irlens.ir.values import Instruction


class Subject:
    def __init__(self, questions: Questions) -> None:
        self.unit, self.trace, self.resolver = questions.unit, questions.trace, questions.resolver
        self.namer = questions.namer
        self.first = self.unit.module.line_of(self.trace.function)
        self._by_opcode: dict[str, list[Point]] = {}
        for point in self.trace.sequence:
            self._by_opcode.setdefault(point.instruction.opcode, []).append(point)

    def points(self, *opcodes: str) -> list[Point]:
        found = [point for opcode in opcodes for point in self._by_opcode.get(opcode, ())]
        return sorted(found, key=lambda point: point.index) if len(opcodes) > 1 else found

    @cached_property
    def copies(self) -> list[Point]:
        calls = (point for point in self.points("call") if len(point.instruction.operands) >= 3)
        return [point for point in calls if effects_of(self.unit, point.instruction).is_copy]

    @cached_property
    def runtime_calls(self) -> dict[Point, RuntimeCall]:
        calls = ((point, point.instruction) for point in self.points("call", "invoke"))
        return {point: call for point, each in calls if (call := runtime_call(direct_callee(each), each.types))}

    @cached_property
    def is_unoptimised(self) -> bool:
        """flang writes no `optnone`, but from -O1 on it tags accesses, and LLVM marks functions and calls."""
        function = self.trace.function
        if not self.unit.is_fortran and "optnone" in self.unit.module.attributes(function.attributes):
            return True
        signs = (b"!tbaa", b"unnamed_addr", b"tail call", b".sroa.", b"captures(", b"nocapture")
        return not any(sign in function.text for sign in signs)

    def storage(self, instruction: Instruction, position: int) -> tuple[DescriptorLayout, Number] | None:
        """The descriptor that the IR's types put behind a pointer operand, and the offset in it."""
        value, spelled = self.trace.operands.pair(instruction, position)
        if isinstance(value, Pointer) and isinstance(spelled, Pointer):
            return storage_of(self.unit, spelled, value)
        return None

    def span(self, instruction: Instruction, route: Route = ()) -> Span:
        if not route:
            return Span(self.first + instruction.line)
        return operand_span(self.unit.module, self.first, instruction, route)

    def source(self, instruction: Instruction) -> Location | None:
        return self.unit.info.location(instruction.dbg)

    def related(self, message: str, instruction: Instruction) -> Related:
        return Related(message, self.span(instruction), self.source(instruction))

    def defined(self, message: str, pointer: Pointer) -> tuple[Related, ...]:
        """The `alloca` or global that a pointer lies in."""
        if pointer.base.point and pointer.base.point.instruction.opcode == "alloca":
            return (self.related(message, pointer.base.point.instruction),)
        variable = self.unit.module.global_variable(pointer.base.name or "")
        return (Related(message, Span(self.unit.module.line_of(variable))),) if variable else ()

    def report(
        self,
        rule: Rule,
        message: str,
        instruction: Instruction,
        span: Span | None = None,
        related: tuple[Related, ...] = (),
        fixes: tuple[Fix, ...] = (),
    ) -> Finding:
        span = span or self.span(instruction)
        return Finding(rule.code, rule.severity, message, span, self.source(instruction), related, fixes)

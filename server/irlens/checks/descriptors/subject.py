"""Places the findings of the rules on one function's descriptors."""

from irlens.checks.finding import Finding, Fix, Related, Rule, Span
from irlens.checks.literals import operand_span
from irlens.debuginfo.locations import Location
from irlens.engine.facts.faults.study import Study
from irlens.engine.facts.headers.causes import Route
from irlens.ir.module import GlobalVariable
from irlens.ir.values import Instruction


class Subject:
    def __init__(self, study: Study) -> None:
        self.study, self._module = study, study.unit.module
        self.first = self._module.line_of(study.trace.function)

    def span(self, instruction: Instruction, route: Route = ()) -> Span:
        if not route:
            return Span(self.first + instruction.line)
        return operand_span(self._module, self.first, instruction, route)

    def source(self, instruction: Instruction) -> Location | None:
        return self.study.unit.info.location(instruction.dbg)

    def related(self, message: str, instruction: Instruction) -> Related:
        return Related(message, self.span(instruction), self.source(instruction))

    def defined(self, message: str, definition: Instruction | GlobalVariable | None) -> tuple[Related, ...]:
        if isinstance(definition, Instruction):
            return (self.related(message, definition),)
        return (Related(message, Span(self._module.line_of(definition))),) if definition else ()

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

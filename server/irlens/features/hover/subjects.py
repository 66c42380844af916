"""The hover of an instruction, a parameter or a global, put together from its parts."""

from collections.abc import Iterator, Sequence

from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Fact
from irlens.engine.facts.summaries.left import Left, left_by_callees
from irlens.features.common.advice import debug_flag
from irlens.features.common.markup import Code, Section, Text
from irlens.features.common.phrases import callee_symbol, written_descriptor
from irlens.features.common.remarks import FunctionRemarks, Remark
from irlens.features.common.sources import Sources
from irlens.features.common.subjects import Subject
from irlens.features.hover.entities import variable_sections
from irlens.features.hover.loops import loop_sections
from irlens.features.hover.places import call_chain, declared_at
from irlens.features.hover.values import answer, code, evidence
from irlens.features.types.initializers import initializer_text
from irlens.ir.module import Function
from irlens.ir.values import Instruction


def subject_sections(
    analyzer: Analyzer, subject: Subject, sources: Sources, remarks: Sequence[Remark]
) -> Iterator[Section]:
    fact, function, instruction = subject.fact, subject.function, subject.instruction
    if instruction and instruction.error:
        yield Text(f"irlens cannot read this line: {instruction.error}")
        return
    if instruction and instruction.debug:
        if variable := analyzer.info.variable(instruction.debug.variable):
            yield from variable_sections(variable, analyzer.info.language, sources)
        if function and (sharing := analyzer.facts(function).sharing(instruction)):
            yield Text(f"{sharing} in this parallel region")
        return

    if fact and function and instruction:
        fact = _as_write(analyzer, function, instruction, fact)
    yield from (fact and list(answer(fact, instruction))) or _in_ir_terms(analyzer, subject)
    if function and instruction and fact and (fact.role != "value" or fact.descriptors):
        yield from map(_left_by_callee, left_by_callees(analyzer, function, instruction))
    if not function:
        yield from _initializer(analyzer, subject)
    elif instruction and fact and fact.loop and (block := function.body.block_at(instruction.line)):
        yield from loop_sections(analyzer, function, block, sources, remarks)
    if (
        function
        and instruction
        and remarks
        and (reload := FunctionRemarks(analyzer, function, remarks).on_load(instruction))
    ):
        yield Text(reload.text)
    if fact and fact.declaration and (fact.role == "variable" or subject.dbg is None):
        yield from declared_at(fact.declaration, sources, quoted=True)
    else:
        yield from call_chain(analyzer.info, subject.dbg, sources)
    if fact:
        yield from evidence(fact)
    if function:
        yield from _limits(analyzer, subject, function)


def _left_by_callee(left: Left) -> Text:
    if not left.is_allocated:
        return Text(f"{left.callee} leaves {left.name} unallocated")
    bounds = ", ".join(f"{lower or '?'}:{upper or '?'}" for lower, upper in left.bounds)
    return Text(f"{left.callee} leaves {left.name} allocated" + (f", with the bounds ({bounds})" if bounds else ""))


def _as_write(analyzer: Analyzer, function: Function, instruction: Instruction, fact: Fact) -> Fact:
    """The `memcpy` of a descriptor is about the descriptor that it writes, and not about its four arguments."""
    written = written_descriptor(fact, instruction)
    if not written or fact.role != "call":
        return fact
    address = function.body.definitions.get(written.operand)
    target = (analyzer.facts(function).of(address) if address else None) or fact
    container = None if target.descriptor_field else target.container
    return Fact(
        "write",
        fact.language,
        written.expr,
        written.declared,
        target.basis,
        target.evidence,
        descriptors=[written],
        container=container,
    )


def _in_ir_terms(analyzer: Analyzer, subject: Subject) -> Iterator[Section]:
    """For a value that the source has no name for."""
    instruction, function = subject.instruction, subject.function
    if instruction:
        yield Code(f"{instruction.type} {subject.name}" if subject.name else _operation(instruction), "llvm")
    elif function:
        yield from (Code(f"{p.type} {p.name}", "llvm") for p in function.parameters if p.name == subject.name)
    elif variable := analyzer.module.global_at(subject.line):
        yield Code(f"{variable.type} {variable.name}", "llvm")


def _operation(instruction: Instruction) -> str:
    return f"{instruction.opcode} {callee_symbol(instruction)}".rstrip()


def _initializer(analyzer: Analyzer, subject: Subject) -> Iterator[Section]:
    variable = analyzer.module.global_at(subject.line)
    if (
        variable
        and not (subject.fact and subject.fact.descriptors)
        and (text := initializer_text(variable, analyzer.info))
    ):
        yield code(f"= {text}", analyzer.info.language)


def _limits(analyzer: Analyzer, subject: Subject, function: Function) -> Iterator[Section]:
    """Why there is no better answer."""
    facts = analyzer.facts(function)
    if facts.error:
        yield Text(f"irlens failed in this function: {facts.error}")
    elif subject.fact and (subject.fact.expr or subject.fact.unknown or subject.fact.constant is not None):
        return
    elif facts.truncated:
        yield Text(facts.truncated)
    elif (function.dbg is None or not analyzer.info.present) and (cure := debug_flag(analyzer)):
        yield Text(f"This function has no debug info on its variables: compile with {cure} to see their names.")

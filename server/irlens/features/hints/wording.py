"""What a hint says. It is short, starts with the name, and leaves out what its line says already."""

import re

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.spelling_fortran import whole_section
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Allocation, Fact
from irlens.features.common.abbreviations import alternatives, short_function, short_type
from irlens.features.common.phrases import (
    allocation_text,
    call_text,
    callee_symbol,
    descriptor_text,
    result_text,
    statement_text,
    typed,
    written_descriptor,
)
from irlens.fortran import descriptor
from irlens.ir.module import Function
from irlens.ir.types import PointerType, StructType
from irlens.ir.values import Instruction
from irlens.settings import Hints
from irlens.syntax.names import name_text

_IR_NAME = re.compile(r"\*?%(\d+|[-a-zA-Z_.$][-\w.$]*)")
_GUARDS = ("@llvm.smax.", "@llvm.smin.", "@llvm.umax.", "@llvm.umin.")
_MARKS_LIFETIME = "@llvm.lifetime."


def fact_hint(
    fact: Fact | None, instruction: Instruction | None, name: str | None, switches: Hints
) -> tuple[str, str] | None:
    """The kind and the text of the hint for an instruction, or for the global of that name."""
    if not fact:
        return None
    kind, text = _hint(fact, instruction)
    statement = statement_text(fact, instruction)
    if statement and instruction and not fact.summary and not (fact.stored and kind not in ("accesses", "calls")):
        switch = (
            "calls"
            if instruction.call
            else "arithmetic"
            if fact.computes and instruction.opcode != "select"
            else "statements"
        )
        if getattr(switches, switch):
            kind, text = kind if fact.stored else switch, statement
    if fact.constant is not None and instruction and instruction.result and not fact.descriptors:
        value = result_text(fact, instruction)
        named = fact.hint_name
        kind, text = (kind, f"{named} = {value}") if named else ("constants", f"= {value}")
    return (kind, text) if text and text != (name or "")[1:] else None


def _hint(fact: Fact, instruction: Instruction | None) -> tuple[str, str | None]:
    if fact.summary:
        return "calls" if fact.role == "call" else "loops", fact.summary
    if fact.allocation and fact.allocation.temporary and fact.role == "call" and instruction:
        return "allocations", _allocating_call(fact, fact.allocation, instruction)
    if fact.allocation and fact.role != "call":
        return _allocation(fact, fact.allocation)
    if fact.descriptor_field:
        return "descriptors", _field(fact, fact.descriptor_field, instruction)
    if written := written_descriptor(fact, instruction):
        text = descriptor_text(written)
        return "descriptors", None if text == written.operand else text
    if fact.role == "call" and instruction:
        return "calls", _call(fact, instruction)
    if fact.descriptors and instruction and isinstance(instruction.type, StructType):
        return "descriptors", descriptor_text(fact.descriptors[0])
    kind = {"address": "addresses", "read": "accesses", "write": "accesses"}.get(fact.role, "variables")
    return kind, _object(fact, instruction)


def _field(fact: Fact, field: str, instruction: Instruction | None) -> str:
    """`m%rho: extent of dim 2`, and for an `insertvalue` into a dimension, the value that it gets."""
    if fact.role in ("read", "value") and fact.expr and instruction and instruction.opcode != "insertvalue":
        return fact.expr
    if not (instruction and instruction.opcode == "insertvalue"):
        return field
    field = field.removeprefix(f"{instruction.result}: ")
    dims = fact.descriptors[0].dims if fact.descriptors else []
    match instruction.indices:
        case (descriptor.HEADER_FIELDS, dim, part) if dim < len(dims) and part < len(descriptor.DIMENSION_PARTS):
            value = getattr(dims[dim], descriptor.DIMENSION_PARTS[part])
            return field if value in (None, instruction.operands[1]) else f"{field} = {value}"
    return field


def _allocation(fact: Fact, allocation: Allocation) -> tuple[str, str | None]:
    """Of a temporary on the stack, the line already says all that is known."""
    text, is_named = allocation_text(fact, allocation), fact.hint_name
    if allocation.temporary and allocation.temporary.reason != "automatic":
        return "allocations", text
    if allocation.storage != "heap":
        return "variables", text if is_named else None
    return "allocations", text if is_named or not text else f"allocates {text}"


def _allocating_call(fact: Fact, allocation: Allocation, instruction: Instruction) -> str:
    """A call that the user wrote comes first. One of the runtime's, or from inside the library, is left out."""
    why, text = allocation.temporary, allocation_text(fact, allocation)
    is_written = why is not None and why.statement is not None and why.statement == instruction.dbg
    return f"{call}; {text}" if is_written and (call := _call(fact, instruction)) else text


def _object(fact: Fact, instruction: Instruction | None) -> str | None:
    ampersand = "&" if fact.role == "address" and fact.language != "fortran" and not fact.label else ""
    name = fact.hint_name
    if name and not _IR_NAME.fullmatch(name):
        # `load double` needs no `: double`, but `ptr` says nothing.
        says_type = instruction and fact.role != "address" and not isinstance(instruction.type, PointerType)
        return ampersand + (name if says_type else typed(name + whole_section(fact.type), fact.type))
    if fact.covers:
        return ampersand + alternatives([each.expr for each in fact.covers], ", ")
    if fact.candidates:
        return ampersand + alternatives([each.expr for each in fact.candidates], " or ")
    if fact.container and fact.role != "value":
        return f"{fact.container.expr or short_type(fact.container.type)}, at byte {fact.container.offset}"
    if fact.type and instruction and isinstance(instruction.type, PointerType):
        return f"points to {short_type(fact.type)}" if fact.role == "address" else f"?: {short_type(fact.type)}"
    return None


def _call(fact: Fact, instruction: Instruction) -> str | None:
    symbol = callee_symbol(instruction)
    if symbol.startswith(_GUARDS):  # as a statement it has its hint already
        return _object(fact, instruction)
    arguments = fact.arguments or []
    if symbol.startswith(_MARKS_LIFETIME):
        return arguments[-1].expr.removeprefix("&") if arguments and arguments[-1].expr else None
    is_renamed = fact.callee and fact.callee != symbol[1:]
    if not (is_renamed or any(argument.expr or argument.descriptor for argument in arguments)):
        return _object(fact, instruction)
    name, texts = call_text(fact, instruction)
    for at, argument in enumerate(arguments[: len(texts)]):
        texts[at] = f"copy of {texts[at]}" if argument.copy_in else texts[at]
    call = f"{short_function(name)}({', '.join(texts)})"
    return f"{result} = {call}" if (result := fact.hint_name) and instruction.result else call


def header_hint(analyzer: Analyzer, function: Function) -> str | None:
    """`init(m=%0, nx=%1)`."""
    symbol = name_text(function.name)
    subprogram = analyzer.info.subprogram(function)
    name = subprogram.qualified_name if subprogram else source_name(symbol)
    facts = analyzer.facts(function)
    parameters = []
    is_news = name != symbol
    for parameter in function.parameters:
        fact = facts.of_parameter(parameter.name)
        if fact and fact.expr and fact.expr not in (parameter.name, parameter.name[1:]):
            is_news = True
            parameters.append(f"{fact.expr}={parameter.name}")
        else:
            parameters.append(parameter.name)
    return f"{short_function(name)}({', '.join(parameters)})" if is_news else None

"""What a hint says. It is short, starts with the name, and leaves out what its line says already."""

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.spelling import spell
from irlens.engine.analyzer import Analyzer
from irlens.engine.facts import Argument, Fact
from irlens.features.phrases import allocation_text, argument_text, constant_text, descriptor_text, typed
from irlens.ir.module import Function
from irlens.ir.types import PointerType
from irlens.ir.values import Instruction, Special, Value
from irlens.syntax.names import name_text

_MARKS_LIFETIME = "@llvm.lifetime."


def fact_hint(fact: Fact | None, instruction: Instruction | None, name: str | None) -> tuple[str, str] | None:
    """The kind and the text of the hint for an instruction, or for the global of that name."""
    if not fact:
        return None
    kind, text = _hint(fact, instruction)
    if fact.constant is not None and instruction and instruction.result and not fact.descriptors:
        value = constant_text(fact.constant)
        named = fact.user_expr or fact.expr
        kind, text = (kind, f"{named} = {value}") if named else ("constants", f"= {value}")
    return (kind, text) if text and text != (name or "")[1:] else None


def _hint(fact: Fact, instruction: Instruction | None) -> tuple[str, str | None]:
    if fact.summary:
        return "calls" if fact.role == "call" else "loops", fact.summary
    if fact.allocation and fact.role != "call":
        kind = "allocations" if fact.allocation.storage == "heap" else "variables"
        return kind, _variable(fact) if kind == "variables" else allocation_text(fact, fact.allocation)
    if fact.descriptor_field:
        return "descriptors", fact.expr if fact.role in ("read", "value") and fact.expr else fact.descriptor_field
    if fact.role == "call" and instruction:
        return "calls", _call(fact, instruction)
    if fact.descriptors and (fact.role == "value" or (instruction and _moves_descriptor(instruction))):
        return "descriptors", descriptor_text(fact.descriptors[0])
    kind = {"address": "addresses", "read": "accesses", "write": "accesses"}.get(fact.role, "variables")
    return kind, _object(fact, instruction)


def _moves_descriptor(instruction: Instruction) -> bool:
    moved = instruction.types[0] if instruction.opcode == "store" else instruction.type
    return moved.text.startswith("{")


def _variable(fact: Fact) -> str | None:
    """Of a temporary, the line already says all that is known."""
    return allocation_text(fact, fact.allocation) if fact.allocation and fact.expr else None


def _object(fact: Fact, instruction: Instruction | None) -> str | None:
    ampersand = "&" if fact.role == "address" and fact.language != "fortran" else ""
    if name := fact.user_expr or fact.expr:
        # `load double` needs no `: double`, but `ptr` says nothing.
        says_type = instruction and fact.role != "address" and not isinstance(instruction.type, PointerType)
        return ampersand + (name if says_type else typed(name, fact.type))
    if fact.covers:
        return ", ".join(each.expr for each in fact.covers)
    if fact.candidates:
        return " or ".join(ampersand + each.expr for each in fact.candidates)
    if fact.container and fact.role != "value":
        return f"{fact.container.expr or spell(fact.container.type)}, at byte {fact.container.offset}"
    if fact.type and instruction and isinstance(instruction.type, PointerType):
        return f"{ampersand}?: {spell(fact.type)}"
    return None


def _call(fact: Fact, instruction: Instruction) -> str | None:
    callee = instruction.call.callee if instruction.call else None
    symbol = callee if isinstance(callee, str) else ""
    arguments = fact.arguments or []
    if symbol.startswith(_MARKS_LIFETIME):
        return arguments[-1].expr.removeprefix("&") if arguments and arguments[-1].expr else None
    name = fact.callee or symbol.removeprefix("@")
    if symbol.startswith("@llvm."):
        name = name.removeprefix("llvm.").partition(".")[0]
    is_renamed = fact.callee and not symbol.startswith("@llvm.") and fact.callee != symbol[1:]
    if not (is_renamed or any(argument.expr or argument.descriptor for argument in arguments)):
        return _object(fact, instruction)
    texts = [_argument(*pair) for pair in zip(arguments, instruction.operands, strict=False)]
    call = f"{name}({', '.join(texts)})"
    return f"{result} = {call}" if (result := fact.user_expr or fact.expr) and instruction.result else call


def _argument(argument: Argument, operand: Value) -> str:
    text = argument_text(argument) or operand_text(operand)
    return f"copy of {text}" if argument.copy_in else text


def operand_text(operand: Value) -> str:
    if isinstance(operand, Special):
        return operand.value
    return str(operand) if isinstance(operand, str | int | float) else "…"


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
    return f"{name}({', '.join(parameters)})" if is_news else None

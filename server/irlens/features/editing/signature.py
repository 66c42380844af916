"""The signature of the call that the cursor is in."""

from dataclasses import dataclass

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.glossary.intrinsics import intrinsic
from irlens.features.navigation.outline import display_name
from irlens.features.navigation.symbols import function_named
from irlens.ir.function import Parameter
from irlens.ir.local_names import is_numbered
from irlens.ir.module import Function, Module
from irlens.syntax.mentions import statement_start
from irlens.syntax.names import name_text
from irlens.syntax.tokens import TokenKind, tokenize


@dataclass(frozen=True, slots=True)
class Signature:
    prefix: str  # up to the first parameter: `i32 @f(`
    parameters: list[str]
    active: int
    documentation: str


def signature_at(analyzer: Analyzer, line: int, column: int) -> Signature | None:
    module = analyzer.module
    name, argument = _open_call(module, line, column)
    callee = function_named(module, module.alias_target(name) or name, line) if name else None
    if callee is None or module.line_of(callee) == statement_start(module.buffer, line):
        return None
    parameters = [_parameter(analyzer, callee, parameter) for parameter in callee.parameters]
    if callee.variadic:
        argument = min(argument, len(parameters))
        parameters.append("...")
    entry, source_name = intrinsic(name), display_name(name)
    documentation = entry.text if entry else "" if source_name == name_text(name) else source_name
    return Signature(f"{callee.result} {name}(", parameters, argument, documentation)


def _open_call(module: Module, line: int, column: int) -> tuple[str, int]:
    """The callee whose arguments are open at the cursor, and how many of them are complete."""
    buffer = module.buffer
    start, end = buffer.offset_of(statement_start(buffer, line)), buffer.offset_of(line) + column
    brackets: list[tuple[str, int]] = []
    callee = ""
    for token in tokenize(buffer.data, start, end):
        if token.text in ("(", "[", "{", "<"):
            brackets.append((callee if token.text == "(" else "", 0))
        elif token.text in (")", "]", "}", ">") and brackets:
            brackets.pop()
        elif token.text == "," and brackets:
            brackets[-1] = (brackets[-1][0], brackets[-1][1] + 1)
        callee = token.name if token.kind is TokenKind.GLOBAL else ""
    return next((bracket for bracket in reversed(brackets) if bracket[0]), ("", 0))


def _parameter(analyzer: Analyzer, callee: Function, parameter: Parameter) -> str:
    if not is_numbered(parameter.name):
        return f"{parameter.type} {parameter.name}"
    fact = analyzer.facts(callee).of_parameter(parameter.name) if callee.is_definition else None
    return f"{parameter.type} {fact.expr}" if fact and fact.expr else str(parameter.type)

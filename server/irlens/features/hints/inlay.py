"""The hints that an editor draws among the text: which are worth their room, and where in its line each stands."""

import re
from collections.abc import Iterator, Sequence

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.remarks import Remark
from irlens.features.common.sources import NO_SOURCES, Sources
from irlens.features.hints.placement import Hint, hints
from irlens.ir.module import Function
from irlens.ir.values import Instruction
from irlens.syntax.names import NAME

_START = re.compile(rf"\s*(?P<name>[%@]{NAME}(?=\s*=)|{NAME}:)?".encode())
_LAST_COLUMN = 24  # After a longer name, such as a mangled one, a narrow window would have no room for the hint.


def inlay_hints(
    analyzer: Analyzer, lines: range, sources: Sources = NO_SOURCES, remarks: Sequence[Remark] = ()
) -> Iterator[Hint]:
    """Without those that only repeat a neighbour. The line before the first is looked at, so scrolling changes none."""
    before = None
    for hint in hints(analyzer, max(lines.start - 1, 0), lines[-1], sources, remarks):
        if hint.line in lines and not _repeats(analyzer, hint, before):
            yield hint
        before = hint


def start_column(line: bytes) -> int:
    """After the name that the line defines, or else before its first word."""
    found = _START.match(line)
    assert found
    return found.start("name") if found["name"] and found.end() > _LAST_COLUMN else found.end()


def _repeats(analyzer: Analyzer, hint: Hint, before: Hint | None) -> bool:
    is_echo = before is not None and (before.line + 1, before.text) == (hint.line, hint.text)
    if not is_echo and not hint.text.isidentifier():
        return False
    function = analyzer.module.function_at(hint.line)
    if not (function and function.is_definition):
        return False
    line = hint.line - analyzer.module.line_of(function)
    instruction, previous = function.body.at_line(line), function.body.at_line(line - 1)
    if instruction and instruction.debug:
        return is_echo or _name_of_operand(analyzer, function, instruction) == hint.text
    if instruction and instruction.opcode == "store":  # A parameter is put in its own variable.
        is_parameter = any(parameter.name == instruction.operands[0] for parameter in function.parameters)
        return is_parameter and _name_of_operand(analyzer, function, instruction) == hint.text
    # Two loads of one variable, or two calls, are two things that the program does.
    return bool(is_echo and instruction and previous and instruction.result and previous.result in instruction.operands)


def _name_of_operand(analyzer: Analyzer, function: Function, user: Instruction) -> str | None:
    """As the hint on its own line, or on the function's header, gives it."""
    operand, facts = next(iter(user.operands), None), analyzer.facts(function)
    if not isinstance(operand, str):
        return None
    definition = function.body.definitions.get(operand)
    is_parameter = any(parameter.name == operand for parameter in function.parameters)
    fact = facts.of(definition, brief=True) if definition else facts.of_parameter(operand) if is_parameter else None
    return fact.hint_name if fact else None

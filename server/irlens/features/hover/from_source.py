"""The hover for a position in a source file: that of the one instruction which says most about it."""

import re
from collections.abc import Sequence

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.remarks import Remark
from irlens.features.common.sources import Sources
from irlens.features.common.subjects import frames
from irlens.features.hover import Hover, hover
from irlens.features.navigation.lookup import instructions_for_source
from irlens.ir.module import Function
from irlens.ir.values import Instruction

# Of the instructions at one place, the later opcode here is the better.
_TELLING = ("getelementptr", "load", "ret", "store", "invoke", "call")


def source_hover(
    analyzer: Analyzer, file: str, line: int, column: int | None, sources: Sources, remarks: Sequence[Remark]
) -> Hover | None:
    """`line` counts from 1, as debug info does, and `column` from 0."""
    found = [
        (function, instruction)
        for function, instructions in instructions_for_source(analyzer, file, line, sources)
        for instruction in instructions
        if not instruction.debug
    ]
    if not found:
        return None
    if column is not None:
        found = [each for each in found if _is_written_at(analyzer, *each, line, column, sources)] or found
    function, instruction = max(found, key=lambda each: _fitness(analyzer, each[1], line, column))
    if column is None and (header := _loop_starting(analyzer, function, line)):
        instruction = header
    return hover(analyzer, analyzer.module.line_of(function) + instruction.line, None, sources, remarks)


def _is_written_at(
    analyzer: Analyzer, function: Function, instruction: Instruction, line: int, column: int, sources: Sources
) -> bool:
    """Whether it reads or writes what the source spells at the column. Locations cannot tell: flang has one for a
    whole statement, and clang puts that of `s += x` on the operator."""
    fact = analyzer.facts(function).of(instruction) if instruction.opcode in ("load", "store") else None
    location = analyzer.info.location(instruction.dbg) if fact else None
    source = sources.line(location) if location and location.line == line else None
    if not (fact and fact.expr and source):
        return False
    spelled = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", fact.user_expr or fact.expr)))
    case = re.IGNORECASE if fact.language == "fortran" else re.NOFLAG
    for found in re.finditer(rf"(?<![\w.%])(?<!->){spelled}(?!\w)", source.text, case):
        if found.start() <= column < found.end():
            # It is the last name outside brackets: `val` in `A->val[k]`, as `A` and `k` are read by others.
            before, after = source.text[found.start() : column], source.text[column : found.end()]
            return not _depth(before) and not any(c in ".%>" and not _depth(after[:at]) for at, c in enumerate(after))
    return False


def _depth(text: str) -> int:
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def _fitness(analyzer: Analyzer, instruction: Instruction, line: int, column: int | None) -> tuple[int, ...]:
    """A location marks where a name or an operator starts, so the best is the last that is not past the column."""
    positions = (analyzer.info.position(frame) for frame, _ in frames(analyzer.info, instruction.dbg))
    depth, own = next(((at, each.column) for at, each in enumerate(positions) if each and each.line == line), (0, 0))
    distance = 0 if column is None else column + 1 - own
    callee = instruction.call.callee if instruction.call else None
    is_marker = isinstance(callee, str) and callee.startswith("@llvm.lifetime.")
    rank = _TELLING.index(instruction.opcode) if instruction.opcode in _TELLING and not is_marker else -1
    return distance >= 0, -abs(distance), -depth, rank


def _loop_starting(analyzer: Analyzer, function: Function, line: int) -> Instruction | None:
    """The first instruction of a loop whose `for` or `do` is on that line."""
    for header in function.body.flow.loops:
        first = next((instruction for instruction in header.instructions if not instruction.debug), None)
        fact = analyzer.facts(function).of(first) if first else None
        if fact and fact.loop and fact.loop.location and fact.loop.location.line == line:
            return first
    return None

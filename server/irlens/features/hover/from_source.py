"""The hover for a position in a source file: that of the one instruction which says most about it."""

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
    function, instruction = max(found, key=lambda each: _fitness(analyzer, each[1], line, column))
    if column is None and (header := _loop_starting(analyzer, function, line)):
        instruction = header
    return hover(analyzer, analyzer.module.line_of(function) + instruction.line, None, sources, remarks)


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

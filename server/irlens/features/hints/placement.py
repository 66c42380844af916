"""Which hint goes on which line. What each one says is in `hint_text`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from irlens.debuginfo.demangle import demangle
from irlens.debuginfo.scopes import Variable
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.markup import shorten, visible
from irlens.features.common.phrases import loop_text
from irlens.features.common.remarks import FunctionRemarks, Remark, loop_of
from irlens.features.common.sources import NO_SOURCES, Sources, place, quotation
from irlens.features.common.subjects import statement_of, symbols_between
from irlens.features.hints.wording import fact_hint, header_hint
from irlens.ir.module import Function, GlobalVariable
from irlens.ir.values import Instruction
from irlens.syntax.names import name_text

MARKER = b";> "  # starts the comments that `irlens annotate` writes, and tells them from the user's
_LINE = attrgetter("line")


class Hint(NamedTuple):
    line: int
    text: str
    kind: str  # the name of its switch in `settings.Hints`


def hints(
    analyzer: Analyzer, first: int, last: int, sources: Sources = NO_SOURCES, remarks: Sequence[Remark] = ()
) -> Iterator[Hint]:
    """For an editor, in order of lines. A line that `irlens annotate` wrote has its hint already."""
    buffer = analyzer.module.buffer
    lines = range(first, last + 1)
    for symbol in symbols_between(analyzer.module, lines):
        for hint in symbol_hints(analyzer, symbol, sources, remarks, lines):
            if MARKER + hint.text.removesuffix("…").encode() not in buffer.line(hint.line):
                yield hint


def symbol_hints(
    analyzer: Analyzer,
    symbol: Function | GlobalVariable,
    sources: Sources,
    remarks: Sequence[Remark],
    lines: range | None = None,
) -> list[Hint]:
    """At most one for each line of a function or global, or for each of those that are in `lines`."""
    start = analyzer.module.line_of(symbol)
    found: dict[int, Hint] = {}
    if isinstance(symbol, Function):
        wanted = range(lines.start - start, lines.stop - start) if lines else range(symbol.line_count)
        offered = _function_hints(analyzer, symbol, wanted, sources, remarks)
    else:
        fact = analyzer.global_fact(symbol) if not lines or start in lines else None
        hint = fact_hint(fact, None, symbol.name, analyzer.settings.hints)
        offered = iter([(0, *hint)] if hint else [])

    switches = analyzer.settings.hints
    for line, kind, text in offered:
        if getattr(switches, kind):
            if earlier := found.get(line):
                kind, text = earlier.kind, f"{earlier.text}  |  {text}"
            found[line] = Hint(start + line, shorten(visible(text), switches.max_length), kind)
    return sorted(found.values())


def _function_hints(
    analyzer: Analyzer, function: Function, wanted: range, sources: Sources, remarks: Sequence[Remark]
) -> Iterator[tuple[int, str, str]]:
    """Line within the function, kind and text."""
    if not function.is_definition:
        symbol = name_text(function.name)
        if 0 in wanted and (name := demangle(symbol)) != symbol:
            yield 0, "calls", name
        return
    if 0 in wanted and (header := header_hint(analyzer, function)):
        yield 0, "variables", header

    instructions = function.body.instructions
    first = bisect_left(instructions, wanted.start, key=_LINE)
    shown = instructions[first : bisect_right(instructions, wanted.stop - 1, key=_LINE)]
    facts = analyzer.facts(function)
    said = FunctionRemarks(analyzer, function, remarks)
    for instruction in shown:
        if remarks and analyzer.settings.hints.loops and (reload := said.on_load(instruction)):
            yield instruction.line, "loops", reload.text
        elif instruction.debug:
            variable = analyzer.info.variable(instruction.debug.variable)
            if variable and (sharing := facts.sharing(instruction)):
                yield instruction.line, "variables", f"{variable.name}: {sharing}"
            elif variable and variable.name and _is_users(variable):
                yield instruction.line, "variables", variable.name
        elif not instruction.error and (
            hint := fact_hint(
                facts.of(instruction, brief=True), instruction, instruction.result, analyzer.settings.hints
            )
        ):
            yield instruction.line, *hint
    if analyzer.settings.hints.loops:
        yield from _loop_hints(analyzer, function, wanted, said)
    if analyzer.settings.hints.source_lines:
        yield from _source_hints(analyzer, instructions[:first], shown, sources)


def _is_users(variable: Variable) -> bool:
    is_system = variable.scope is not None and variable.scope.is_system
    return not is_system and (not variable.is_artificial or variable.name == "this")


def _loop_hints(
    analyzer: Analyzer, function: Function, wanted: range, remarks: FunctionRemarks
) -> Iterator[tuple[int, str, str]]:
    """On the header's label, which leaves its first instruction room for a hint of its own."""
    for header in function.body.flow.loops:
        if header.line in wanted and (loop := loop_of(analyzer, function, header, brief=True)):
            text = f"{place(loop.location)}: {loop_text(loop)}" if loop.location else loop_text(loop)
            reason = remarks.reason(header)
            yield header.line, "loops", f"{text}; {reason}" if reason else text


def _source_hints(
    analyzer: Analyzer, before: list[Instruction], shown: list[Instruction], sources: Sources
) -> Iterator[tuple[int, str, str]]:
    """On each instruction that comes from another source line than the one before it."""
    earlier = (statement_of(analyzer.info, instruction) for instruction in reversed(before))
    current = next((place(location) for location in earlier if location), None)
    for instruction in shown:
        location = statement_of(analyzer.info, instruction)
        if location and place(location) != current:
            current = place(location)
            source = quotation(sources, location)
            yield instruction.line, "source_lines", f"{current}: {source}" if source else current

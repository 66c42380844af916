"""A routine or a statement, laid out for reading and for `diff`. The result is no longer valid IR."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.remarks import Remark
from irlens.features.common.sources import Sources, place, quotation
from irlens.features.common.subjects import statement_of
from irlens.features.hints.annotate import before_comment
from irlens.features.hints.placement import symbol_hints
from irlens.ir.module import Function
from irlens.ir.values import Instruction

DETAILS = ("records", "metadata", "attributes", "numbers")  # what is left out unless it is kept
_COLUMN = 56

# Each pattern first matches what must stay whole, and its group is what may go.
_KEPT = r'"[^"]*"|[%@!][-\w.$]+'
_ATTACHMENTS = re.compile(rf"(,? ![A-Za-z_][-\w.]* !.*?(?=(?: \{{)?$))|{_KEPT}")
_PARENTHESES = r"\((?:[^()]|\([^()]*\))*\)"
_ATTRIBUTE = re.compile(rf"(, align \d+| align \d+| #\d+| [a-z_]+\b(?:{_PARENTHESES})?)|{_KEPT}")
_ALWAYS_NOISE = {"align", "dso_local", "local_unnamed_addr", "unnamed_addr", "comdat"}
_MADE_UP = re.compile(r"%(?:\d+|\.[-\w.$]*\w)(?![\w$])")  # `%12`, or the optimiser's `%.sroa.3.0.copyload`
_RENAMED = re.compile(rf'"[^"]*"|(?<![\w)]){_MADE_UP.pattern}')


def show(
    analyzer: Analyzer,
    function: Function,
    instructions: list[Instruction],
    keep: Collection[str],
    sources: Sources,
    remarks: Sequence[Remark] = (),
) -> str:
    """These instructions of a function, under their labels."""
    printer = _Printer(analyzer, function, keep, sources, remarks)
    return "\n".join(printer.lines(instructions))


def bare_code(function: Function, instructions: list[Instruction]) -> list[str]:
    """Each instruction on one line, with no metadata or attributes."""
    code = _code(function)
    lines = (" ".join(code[each.line : each.last_line + 1]) for each in instructions)
    return [_stripped(line, _attributes(each), ()) for line, each in zip(lines, instructions, strict=True)]


def _code(function: Function) -> list[str]:
    return [before_comment(line).decode(errors="surrogateescape").strip() for line in function.text.split(b"\n")]


def _attributes(instruction: Instruction) -> set[str]:
    call = instruction.call
    groups = (call.result_attributes, call.attributes, *call.argument_attributes) if call else ()
    return {name for names in groups for name in names}


def _stripped(code: str, attributes: set[str], keep: Collection[str]) -> str:
    def without_attribute(found: re.Match[str]) -> str:
        word = re.split(r"[ (]", found[0].lstrip(", "))[0]
        return "" if found[1] and (word in attributes or word in _ALWAYS_NOISE or word[0] == "#") else found[0]

    if "metadata" not in keep and not code.startswith("#dbg"):
        code = _ATTACHMENTS.sub(lambda found: "" if found[1] else found[0], code)
    return code if "attributes" in keep else _ATTRIBUTE.sub(without_attribute, code)


class _Printer:
    def __init__(
        self, analyzer: Analyzer, function: Function, keep: Collection[str], sources: Sources, remarks: Sequence[Remark]
    ) -> None:
        self._info = analyzer.info
        self._function = function
        self._keep = keep
        self._sources = sources
        self._code = _code(function)
        start = analyzer.module.line_of(function)
        self._hints = {hint.line - start: hint.text for hint in symbol_hints(analyzer, function, sources, remarks)}
        self._names = {} if "numbers" in keep else _stable_names(analyzer, function)

    def lines(self, instructions: list[Instruction]) -> Iterator[str]:
        function = self._function
        attributes = [function.result_attributes, function.attributes, *(p.attributes for p in function.parameters)]
        yield self._line(_stripped(self._code[0], {name for names in attributes for name in names}, self._keep), 0)
        chosen = {i for i in instructions if "records" in self._keep or not i.debug}
        statement = None
        for block in function.body.blocks:
            own = [instruction for instruction in block.instructions if instruction in chosen]
            if own and block.index:
                label = self._names.get(block.label, block.label)[1:]
                yield self._line(f"{label}:", block.line if block.is_labelled else None)
            for instruction in own:
                location = statement_of(self._info, instruction)
                if location and place(location) != statement:
                    statement = place(location)
                    yield f"  ; {statement}  {quotation(self._sources, location)}".rstrip()
                yield from self._instruction(instruction)
        yield "}"

    def _instruction(self, instruction: Instruction) -> Iterator[str]:
        attributes = _attributes(instruction)
        first, *rest = self._code[instruction.line : instruction.last_line + 1]
        yield self._line("  " + _stripped(first, attributes, self._keep), instruction.line)
        for code in rest:
            yield self._line("      " + _stripped(code, attributes, self._keep), None)

    def _line(self, code: str, line: int | None) -> str:
        hint = None if line is None else self._hints.get(line)
        return f"{self._renamed(code):<{_COLUMN - 2}}  ; {self._renamed(hint)}" if hint else self._renamed(code)

    def _renamed(self, text: str) -> str:
        return _RENAMED.sub(lambda found: self._names.get(found[0], found[0]), text)


def _stable_names(analyzer: Analyzer, function: Function) -> dict[str, str]:
    """Numbers values and blocks within their source line, so that one more instruction renames few others."""
    counts: Counter[str] = Counter()
    names = {}

    def number(name: str | None, prefix: str) -> None:
        if name and _MADE_UP.fullmatch(name):
            counts[prefix] += 1
            names[name] = f"%{prefix}.{counts[prefix]}"

    line = 0
    for block in function.body.blocks:
        statements = [statement_of(analyzer.info, instruction) for instruction in block.instructions]
        line = next((location.line for location in statements if location), line)
        number(block.label, f"b{line}")
        for instruction, location in zip(block.instructions, statements, strict=True):
            line = location.line if location else line
            number(instruction.result, "slot" if instruction.opcode == "alloca" else f"v{line}")
    return names if analyzer.info.subprogram(function) else {}

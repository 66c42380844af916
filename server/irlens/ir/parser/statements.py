"""Splits a body into statements, so that one may span lines and a broken one costs only its own."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.instructions import InstructionParser
from irlens.ir.parser.shapes import parse_common, parse_common_lines
from irlens.ir.parser.slips import LABEL_WITH_SIGIL, is_slip, labels_without_colon, misdefined_result
from irlens.ir.parser.values import Context
from irlens.ir.types import UNKNOWN, VOID
from irlens.ir.values import Instruction
from irlens.pausing import give_way
from irlens.syntax.keywords import OPCODES, ORDERINGS, TAIL_MARKERS
from irlens.syntax.names import NAME, canonical_name, strip_comment
from irlens.syntax.tokens import label_name

_RESULT = re.compile(rf"(%{NAME})\s*=", re.ASCII)
_LABEL = re.compile(rf"{NAME}:", re.ASCII)
# An opcode before a parenthesis is a constant expression, which continues a line.
_START = re.compile(
    rf"%{NAME}\s*=|{NAME}:|#dbg_|\}}$|uselistorder\b"
    rf"|(?:{'|'.join(sorted(OPCODES | TAIL_MARKERS))})\b(?!(?:\s+(?:inbounds|nuw|nusw|nsw|exact|inrange))*+\s*\()",
    re.ASCII,
)
# What may follow an instruction that is already whole.
_SEQUEL_WORDS = {"cleanup", "catch", "filter", "nounwind", "noreturn", "readnone", "readonly", "syncscope", *ORDERINGS}
_SEQUEL = re.compile(rf'[,\["(]|#\d|(?:{"|".join(_SEQUEL_WORDS)})\b')
_BEFORE_OPCODE = ("=", "tail")
_WHITE_SPACE = " \t\r"
_BATCH = 256  # lines


class Label(NamedTuple):
    name: str  # or the closing `}`
    line: int


def starts_statement(code: str) -> bool:
    return _START.match(code) is not None


def code_of(line: str) -> str:
    return (strip_comment(line) if ";" in line else line).strip(_WHITE_SPACE)


def read_statements(text: str, first_line: int, context: Context) -> list[Instruction | Label]:
    return _Reader(text, first_line, context).read()


class _Reader:
    def __init__(self, text: str, first_line: int, context: Context) -> None:
        if "/*" in text:
            text = _without_block_comments(text)
        self._lines = [""] * first_line + text.split("\n")
        self._context = context
        self._found: list[Instruction | Label] = []

    def read(self) -> list[Instruction | Label]:
        add, resume = self._found.append, 0
        for first in range(0, len(self._lines), _BATCH):
            give_way()
            for number, instruction in enumerate(parse_common_lines(self._lines[first : first + _BATCH], first), first):
                if number < resume:
                    continue
                if instruction:
                    add(instruction)
                elif not (code := code_of(self._lines[number])):
                    continue
                elif code[-1] == ":" and _LABEL.fullmatch(code):
                    add(Label(label_name(code), number))
                else:
                    resume = self._read_uncommon(code, number) + 1
        return self._found

    def _read_uncommon(self, code: str, first: int) -> int:
        """Returns the last line that it took."""
        if self._try(first, first) is None:
            return first
        last = self._last_continuation(first)
        if not starts_statement(code):
            return self._read_stray(code, first, last)
        if code.endswith(_BEFORE_OPCODE) and last == first:
            wrapped = self._last_continuation(first, starts=1)
            if self._try(first, wrapped) is None:
                return wrapped
        if (error := self._try(first, last)) is not None:
            if (before := self._before_slip(first, last)) < last:
                last, error = before, self._try(first, before)
            if error is not None:
                self._add_error(error, first, last)
        return last

    def _before_slip(self, first: int, last: int) -> int:
        """The last line of code before a new statement that a slip has disguised as a continuation."""
        before = first
        for line in range(first + 1, last + 1):
            if code := code_of(self._lines[line]):
                if code in self._bare_labels or is_slip(code):
                    break
                before = line
        return before

    @cached_property
    def _bare_labels(self) -> frozenset[str]:
        return labels_without_colon("\n".join(self._lines))

    def _read_stray(self, code: str, first: int, last: int) -> int:
        """Lines that start no statement belong to the instruction before, or else are each an error."""
        previous = self._found[-1] if self._found else None
        if isinstance(previous, Instruction) and not previous.error and _SEQUEL.match(code):
            start = len(self._found)
            while start and self._found[start - 1].line == previous.line:
                start -= 1
            replaced = self._found[start:]
            del self._found[start:]
            if self._try(previous.line, last) is None:
                return last
            self._found += replaced
        if code[0] == "%" and self._try(first, last) is None:  # a result, with its `=` on the next line
            return last
        for line in range(first, last + 1):
            if (error := self._try(line, line)) is not None:
                self._add_error(error, line, line)
        return last

    def _last_continuation(self, first: int, starts: int = 0) -> int:
        """The last line of code before one that starts a statement, passing over `starts` of those."""
        last = first
        for line in range(first + 1, len(self._lines)):
            code = code_of(self._lines[line])
            starts -= starts_statement(code)
            if starts < 0:
                break
            if code:
                last = line
        return last

    def _try(self, first: int, last: int) -> str | None:
        """Adds the statements on these lines, or returns why they cannot be read."""
        lines = self._lines[first : last + 1]
        if last > first and (instruction := parse_common(" ".join(map(code_of, lines)), first)):
            instruction.last_line = last
            self._found.append(instruction)
            return None
        try:
            statements = InstructionParser("\n".join(lines), self._context).statements()
        except ParseError as error:
            return str(error)
        for statement in statements:
            if isinstance(statement, str):
                self._found.append(Label(statement, last if statement == "}" else first))
            else:
                statement.line, statement.last_line = first, last
                self._found.append(statement)
        return None

    def _add_error(self, message: str, first: int, last: int) -> None:
        code = code_of(self._lines[first])
        if label := _LABEL.match(code):
            self._found.append(Label(label_name(label[0]), first))
            code = code[label.end() :].lstrip()
        elif code in self._bare_labels:  # The block still counts, or each branch to it would be an error too.
            self._found.append(Label(label_name(code + ":"), first))
        elif match := LABEL_WITH_SIGIL.fullmatch(code):
            self._found.append(Label(canonical_name(match[1]), first))
        result = canonical_name(match[1]) if (match := _RESULT.match(code)) else misdefined_result(code)
        t = UNKNOWN if result else VOID
        self._found.append(Instruction("error", result, t, (), (), first, error=message, last_line=last))


def _without_block_comments(text: str) -> str:
    def pieces() -> Iterator[str]:
        for match in re.finditer(r'(/\*.*?(?:\*/|\Z))|"[^"\n]*"|;[^\n]*|[^/";]+|.', text, re.DOTALL):
            yield " " + "\n" * match[1].count("\n") if match[1] else match[0]

    return "".join(pieces())

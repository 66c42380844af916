"""A lifted function as plain data, and that as lines of text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from irlens.debuginfo.locations import Location
from irlens.features.lift.syntax import syntax_of

_INDENT = "  "
_COMMENT_COLUMN = 48
_LONGEST_SHORT_IF = 80
_JUMPS = ("break", "continue", "goto", "return")
_ALTERNATIVES = ("else if", "else")


@dataclass(slots=True)
class Step:
    """A statement. An `else` and an `else if` come after their `if`, and a switch's body is its cases."""

    kind: str
    text: str  # without the punctuation that ends it or opens its body
    key: str  # to compare it by: with no name from the IR, and empty where it says nothing of its own
    ir_lines: list[int] = field(default_factory=list)  # from 0
    source: Location | None = None
    comment: str | None = None
    body: list[Step] | None = None


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    ir_lines: list[int]  # from 0
    source: Location | None = None


@dataclass(slots=True)
class Lifted:
    symbol: str
    name: str
    language: str
    function: Step  # its body is the statements
    regions: list[str] = field(default_factory=list)  # the functions that its parallel regions were moved to

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines())

    def lines(self) -> list[Line]:
        return list(_Layout(self.language).lines([self.function], 0))


class _Layout:
    def __init__(self, language: str) -> None:
        self._syntax = syntax_of(language)

    def lines(self, steps: list[Step], depth: int) -> Iterator[Line]:
        syntax = self._syntax
        for at, step in enumerate(steps):
            has_else = at + 1 < len(steps) and steps[at + 1].kind in _ALTERNATIVES
            if step.kind == "label":
                yield self._line(step, depth - 1, f"{step.text}:")
            elif step.body is None:
                yield self._line(step, depth, step.text + syntax.end)
            elif step.kind == "if" and not has_else and (line := self._short_if(step, step.body, depth)):
                yield line
            elif step.kind == "case" and not syntax.has_braced_cases:
                yield self._line(step, depth, step.text)
                yield from self.lines(step.body, depth + 1)
            elif step.kind == "do while":
                yield self._line(step, depth, "do" + syntax.opening)
                yield from self.lines(step.body, depth + 1)
                yield Line(f"{_INDENT * depth}{syntax.closing} {step.text}{syntax.end}", step.ir_lines, step.source)
            else:
                before = f"{syntax.closing} ".lstrip() if step.kind in _ALTERNATIVES else ""
                then = syntax.then if step.kind in ("if", "else if") else ""
                yield self._line(step, depth, before + step.text + then + syntax.opening)
                yield from self.lines(step.body, depth + 1)
                if syntax.closing and not has_else:
                    yield Line(_INDENT * depth + syntax.closing, [])

    def _short_if(self, step: Step, body: list[Step], depth: int) -> Line | None:
        """`if (done) break;`."""
        if len(body) != 1 or body[0].comment or body[0].body is not None:
            return None
        if body[0].kind not in _JUMPS and self._syntax.closing:
            return None
        jump = body[0].text + self._syntax.end
        text = f"{step.text} {{ {jump} }}" if self._syntax.has_braced_cases else f"{step.text} {jump}"
        if len(text) > _LONGEST_SHORT_IF:
            return None
        return Line(
            self._line(step, depth, text).text, list(dict.fromkeys(step.ir_lines + body[0].ir_lines)), step.source
        )

    def _line(self, step: Step, depth: int, code: str) -> Line:
        text = _INDENT * depth + code
        if step.comment:
            text = f"{text:<{_COMMENT_COLUMN - 2}}  {self._syntax.comment} {step.comment}"
        return Line(text, step.ir_lines, step.source)

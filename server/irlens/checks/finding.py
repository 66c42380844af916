"""What a rule is, and what it reports."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from irlens.debuginfo.locations import Location

Severity: TypeAlias = Literal["error", "warning", "information", "hint"]


@dataclass(frozen=True, slots=True)
class Rule:
    code: str
    severity: Severity
    summary: str  # one line
    documentation: str  # Markdown, with an example: its page in the docs is generated from this


@dataclass(frozen=True, slots=True)
class Span:
    """Part of a line of IR. Both count from 0, and columns count bytes. With no columns it is the line's code."""

    line: int
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True, slots=True)
class Related:
    message: str
    span: Span | None = None
    source: Location | None = None
    file: str | None = None  # of the IR, if it is not the finding's own


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    replacements: tuple[tuple[Span, str], ...]


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    severity: Severity
    message: str
    span: Span
    source: Location | None = None
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()
    faded: bool = False  # unreachable or unused code
    last_line: int | None = None  # if it runs on from `span.line` to this line
    subject: str = ""  # what it is about, in words that outlast the message: baselines store them

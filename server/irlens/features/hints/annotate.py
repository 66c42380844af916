"""Writes hints into the text as trailing comments, which leaves it the same module to LLVM."""

import re
from collections.abc import Iterable, Sequence

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.remarks import Remark
from irlens.features.common.sources import NO_SOURCES, Sources
from irlens.features.hints.placement import MARKER, Hint, symbol_hints
from irlens.ir.module import Function

_COLUMN = 70
_SEPARATOR = b"  " + MARKER
_is_unusual = re.compile(rb'[";/\r]').search

# All that precedes a line's comment. It stops short where a string or a block comment goes on to the next line.
_CODE = re.compile(rb'(?:[^";/]+|"[^"]*"|/\*.*?\*/|/(?!\*))*+')


def annotated_function(
    analyzer: Analyzer, function: Function, sources: Sources = NO_SOURCES, remarks: Sequence[Remark] = ()
) -> str:
    hints = symbol_hints(analyzer, function, sources, remarks)
    return with_hints(function.text, analyzer.module.line_of(function), hints).decode(errors="replace")


def with_hints(text: bytes, first_line: int, hints: Iterable[Hint]) -> bytes:
    """`text` holds whole lines of a module, from `first_line` on."""
    lines = text.split(b"\n")
    if MARKER in text:
        lines = [_commented(line, None) if MARKER in line else line for line in lines]
    for number, hint, _ in hints:
        line = lines[number - first_line]
        if _is_unusual(line):
            lines[number - first_line] = _commented(line, hint)
        else:
            lines[number - first_line] = line.rstrip().ljust(_COLUMN) + _SEPARATOR + hint.encode()
    return b"\n".join(lines)


def before_comment(line: bytes) -> bytes:
    code = _CODE.match(line)
    assert code
    return code[0]


def _commented(line: bytes, hint: str | None) -> bytes:
    """The line with this hint in place of an earlier one."""
    code = before_comment(line)
    comment = line[len(code) :]
    if comment[:1] not in (b"", b";"):
        return line
    kept, marker, _ = comment.partition(MARKER)
    if hint is None and not marker:
        return line
    bare = (code + kept).rstrip()
    ending = b"\r" if line.endswith(b"\r") else b""
    return (bare if hint is None else bare.ljust(_COLUMN) + _SEPARATOR + hint.encode()) + ending

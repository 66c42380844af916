"""The parts of a hover. They hold raw text, which is escaped only here, as Markdown or for a terminal."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

WIDTH = 76  # a bordered float in an 80-column terminal

# Controls but for the tab, line and paragraph separators, bidirectional overrides, and undecodable bytes.
_INVISIBLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# An underscore inside a word starts no emphasis, and Neovim would show a needless backslash.
_MARKDOWN = re.compile(r"[\\`*\[\]<~|]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+=-]|(?<=\$)\(|(?<=\w):(?=//)")


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    language: str = "text"


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Link:
    """A line that names a place, such as `inlined into` `mesh.f90:31`. Without a URI it is plain text."""

    prefix: str
    label: str
    uri: str | None


Section: TypeAlias = Code | Text | Link


def visible(line: str) -> str:
    """One line, with each character that would control a terminal or reorder the text written as an escape."""
    return _INVISIBLE.sub(_escape, line)


def _escape(found: re.Match[str]) -> str:
    code = ord(found[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: max(limit - 1, 0)] + "…"


def table(rows: list[list[str]], alignments: str, indent: str = "  ") -> list[str]:
    """Lines of columns, each aligned by its `<` or `>`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        indent + "  ".join(f"{c:{a}{w}}" for c, a, w in zip(row, alignments, widths, strict=True)).rstrip()
        for row in rows
    ]


def markdown(sections: Iterable[Section]) -> str:
    return "\n\n".join(map(_markdown, sections))


def _markdown(section: Section) -> str:
    if isinstance(section, Text):
        return _escaped(section.text)
    if isinstance(section, Link):
        label = _escaped(section.label)
        return _escaped(section.prefix) + (f"[{label}]({section.uri})" if section.uri else label)
    text = _visible_lines(section.text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{section.language}\n{text}\n{fence}"


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", visible(text).lstrip())


def _visible_lines(text: str) -> str:
    return "\n".join(map(visible, text.split("\n")))


def plain(sections: Iterable[Section]) -> str:
    """A blank line parts the sections, but a place stays with the source line that follows it."""
    parts = []
    for section in sections:
        if isinstance(section, Link):
            parts.append(visible(section.prefix + section.label) + "\n")
        elif isinstance(section, Text):
            parts.append(textwrap.fill(visible(section.text), WIDTH, break_on_hyphens=False) + "\n\n")
        else:
            parts.append(_visible_lines(section.text) + "\n\n")
    return "".join(parts).rstrip()

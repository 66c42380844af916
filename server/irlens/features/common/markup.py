"""The parts of a hover. They hold raw text, which is escaped only here, as Markdown or for a terminal."""

import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

WIDTH = 76  # a bordered float in an 80-column terminal

# Controls but for the tab, line and paragraph separators, bidirectional overrides, and undecodable bytes.
_INVISIBLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# What Markdown might act on, or an editor turn into a link or an icon. An underscore inside a word is inert.
_ACTIVE = re.compile(r"[\\`*\[\]<~|@$]|&#?\w+;|(?<![^\W_])_|_(?![^\W_])|://|\bwww\.")
_STARTS_BLOCK = re.compile(r"[#>+=-]|\d+[.)]$")


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    language: str = "text"


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Link:
    """A line that names a place, such as `declared at ` `mesh.f90:31`, and may quote the code there."""

    prefix: str
    label: str
    uri: str | None
    quote: str = ""


Section: TypeAlias = Code | Text | Link


def visible(line: str) -> str:
    """One line, with each character that would control a terminal or reorder the text written as an escape."""
    return line if line.isprintable() else _INVISIBLE.sub(_escape, line)


def visible_lines(text: str) -> str:
    return "\n".join(map(visible, text.split("\n")))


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
    return _joined(sections, _markdown, "  \n")


def plain(sections: Iterable[Section]) -> str:
    return _joined(sections, _plain, "\n")


def _joined(sections: Iterable[Section], render: Callable[[Section], str], line_break: str) -> str:
    """A blank line parts the sections, but what follows a place stays with it."""
    parts: list[str] = []
    previous = None
    for section in sections:
        if previous:
            parts.append(line_break if isinstance(previous, Link) and not isinstance(section, Code) else "\n\n")
        parts.append(render(section))
        previous = section
    return "".join(parts)


def _markdown(section: Section) -> str:
    if isinstance(section, Text):
        return _inert(section.text)
    if isinstance(section, Link):
        escaped = _ACTIVE.sub(lambda found: re.sub(r"[\W_]", r"\\\g<0>", found[0]), visible(section.label))
        label = f"[{escaped}]({section.uri})" if section.uri else _inert(section.label)
        return " ".join(filter(None, [_inert(section.prefix), label, section.quote and _span(visible(section.quote))]))
    text = visible_lines(section.text)
    fence = _backticks(text, 3)
    return f"{fence}{section.language}\n{text}\n{fence}"


def _inert(text: str) -> str:
    """Words that Markdown would act on become code spans: Neovim shows the backslash of an escape."""
    words = visible(text).split()
    return " ".join(
        _word_span(word) if _ACTIVE.search(word) or (at == 0 and _STARTS_BLOCK.match(word)) else word
        for at, word in enumerate(words)
    )


def _word_span(word: str) -> str:
    bare = word.rstrip(",.;:")
    return _span(bare) + word[len(bare) :]


def _span(text: str) -> str:
    ticks = _backticks(text, 1)
    return f"`{text}`" if ticks == "`" else f"{ticks} {text} {ticks}"


def _backticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _plain(section: Section) -> str:
    if isinstance(section, Text):
        return textwrap.fill(visible(section.text), WIDTH, break_on_hyphens=False, break_long_words=False)
    if isinstance(section, Link):
        return visible(f"{section.prefix}{section.label}   {section.quote}".rstrip())
    return visible_lines(section.text)

"""Cuts a log from `-print-changed` or `-print-after-all` into its dumps, holding one at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

_TITLE = re.compile(rb"\n(?:[;#] )?\*\*\* (IR (?:Dump|Pass|Deleted) [^\n]*?) \*\*\*:?\r?(?=\n)")
_PASS = re.compile(r"IR Dump (After|Before) (?:\d+-)?(.*?)(?: on (.*))?")
_DEFINE = re.compile(rb'\ndefine [^@\n]*(@(?:"[^"\n]*"|[-\w.$]+))\(')
_IN_FUNCTION = re.compile(r"loop .* in function (.*)")
_LONGEST_TITLE = 65_536  # a C++ symbol can be long
_NEAR_START = 4096


@dataclass(frozen=True, slots=True)
class Dump:
    pass_name: str  # empty at the start
    text: bytes  # from the end of its title
    when: Literal["after", "before"] = "after"
    unit: str = ""  # what the pass ran on: `main`, `(f, g)`, `[module]`, `loop %for.body in function main`
    line: int = 0  # of its title, from 0

    @property
    def is_module(self) -> bool:
        """Otherwise it has no metadata, declarations or types."""
        head = self.text[:_NEAR_START]
        return b"; ModuleID = " in head or b"\nsource_filename = " in head

    @property
    def is_loop(self) -> bool:
        """It has only the blocks in and next to a loop."""
        return self.text[:_NEAR_START].lstrip().startswith((b"; Preheader:", b"; Loop:")) or (
            self.unit.lower().startswith("loop ") and not _DEFINE.search(self.text)
        )

    @property
    def loops_function(self) -> str | None:
        """Without its `@`. Before LLVM 19, a title does not say."""
        found = _IN_FUNCTION.fullmatch(self.unit)
        return found[1] if found else None

    def functions(self) -> Iterator[tuple[bytes, bytes]]:
        """Each definition's symbol and text. One that the log's end cuts short is left out."""
        for found in _DEFINE.finditer(self.text):
            if (end := self.text.find(b"\n}", found.end())) >= 0:
                yield found[1], self.text[found.start() + 1 : end + 2]


def read_dumps(chunks: Iterable[bytes]) -> Iterator[Dump]:
    """Only those that hold IR."""
    line = -1
    for title, text in _parts(chunks):
        found = _PASS.fullmatch(title)
        if found and text.strip() and not title.endswith(("omitted because no change", "filtered out")):
            when: Literal["after", "before"] = "after" if found[1] == "After" else "before"
            yield Dump(found[2], text, when, found[3] or "", line)
        elif title == "IR Dump At Start":
            yield Dump("", text, line=line)
        line += text.count(b"\n") + 1


def _parts(chunks: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    """Each title with what follows it, after what precedes the first."""
    title, held, searched = "", bytearray(b"\n"), 0
    for chunk in chunks:
        held += chunk
        start = 0
        for first, last, following in [(*each.span(), each[1]) for each in _TITLE.finditer(held, searched)]:
            yield title, bytes(held[start:first])
            title, start = following.decode(errors="replace"), last
        del held[:start]
        searched = max(len(held) - _LONGEST_TITLE, 0)
    yield title, bytes(held)

"""Searches for lines by how they start."""

import re
from collections.abc import Iterator

Match = re.Match[bytes]


class LinePattern:
    """A pattern that follows a line's indentation. Group 1 of a match is empty, and lies where the pattern starts.

    Searching for a newline first is eight times faster than `(?m)^`, but misses the file's first line.
    """

    def __init__(self, pattern: str) -> None:
        self._first = re.compile(rf"(?:\xef\xbb\xbf)?[ \t]*+()(?:{pattern})".encode())
        self._later = re.compile(rf"\n[ \t]*+()(?:{pattern})".encode())

    def search(self, data: bytes | bytearray, start: int, end: int) -> Match | None:
        """The first match on a line that starts at `start` or later."""
        first = self._first.match(data, 0, end) if start == 0 else None
        return first or self._later.search(data, max(start - 1, 0), end)

    def scan(self, data: bytes | bytearray, start: int, end: int) -> Iterator[Match]:
        """A `bytearray` cannot be resized until this is exhausted or dropped."""
        if start == 0 and (first := self._first.match(data, 0, end)):
            yield first
        yield from self._later.finditer(data, max(start - 1, 0), end)

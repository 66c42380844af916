"""Converts between the client's columns and irlens's, which count bytes. No other code knows of UTF-16."""

import re
from collections.abc import Iterable

from lsprotocol import types

from irlens.checks.finding import Span
from irlens.pausing import give_way
from irlens.syntax.buffer import Buffer
from irlens.syntax.names import strip_comment

_FOLLOWING_BYTES = bytes(range(0x80, 0xC0))  # all of a character's bytes but the first
_ALL_BUT_ASTRAL_STARTS = bytes(range(0xF0))  # a character of four bytes takes two units of UTF-16
_WIDE_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]*")


class Mapper:
    """The buffer holds valid UTF-8."""

    def __init__(self, buffer: Buffer, encoding: str) -> None:
        self._buffer = buffer
        self._counts_bytes = encoding == types.PositionEncodingKind.Utf8
        self._has_surrogates = encoding == types.PositionEncodingKind.Utf16

    def width(self, text: bytes) -> int:
        """In the client's units."""
        if self._counts_bytes or text.isascii():
            return len(text)
        characters = len(text.translate(None, _FOLLOWING_BYTES))
        return characters + len(text.translate(None, _ALL_BUT_ASTRAL_STARTS)) if self._has_surrogates else characters

    def from_position(self, position: types.Position) -> tuple[int, int]:
        """The line and the column in bytes. Past the end of a line or of the text, it is that end."""
        line = min(position.line, self._buffer.line_count - 1)
        text = self._buffer.line(line)
        return line, self._column(text, position.character) if line == position.line else len(text)

    def offset(self, position: types.Position) -> int:
        line, column = self.from_position(position)
        return self._buffer.offset_of(line) + column

    def position(self, line: int, column: int) -> types.Position:
        return types.Position(line, self.width(self._buffer.line(line)[:column]))

    def end_of(self, line: int) -> types.Position:
        return types.Position(line, self.width(self._buffer.line(line)))

    def range(self, span: Span) -> types.Range:
        give_way()  # Some replies have thousands.
        text = self._buffer.line(span.line)
        start, end = span.start, span.end
        if end is None:
            code = strip_comment(text.decode(errors="surrogateescape")).rstrip().encode(errors="surrogateescape")
            end = len(code or text)
        if start is None:
            start = end - len(text[:end].lstrip())
        return types.Range(*(types.Position(span.line, self.width(text[:column])) for column in (start, end)))

    def lines(self, first: int, last: int) -> types.Range:
        return types.Range(types.Position(first, 0), self.end_of(last))

    def edits(self, replacements: Iterable[tuple[Span, str]]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(span), text) for span, text in replacements]

    def _column(self, text: bytes, units: int) -> int:
        """A position inside a character is taken for its start."""
        column = units
        for character in () if text.isascii() else _WIDE_CHARACTER.finditer(text):
            width = self.width(character[0])
            if column < character.start() + width:
                return min(column, character.start())
            column += len(character[0]) - width
        return min(column, len(text))

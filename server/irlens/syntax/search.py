"""Finds where a name is written, at the speed of a byte search."""

from collections.abc import Iterator

from irlens.syntax.buffer import Buffer
from irlens.syntax.names import unescape
from irlens.syntax.tokens import Token, TokenKind, tokenize

_NAME_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._")


def occurrences(buffer: Buffer, name: str, start: int, end: int) -> Iterator[Token]:
    """Each token that spells `name`, quoted or not, in the order of the text. A label's definition is one."""
    if not name:  # as a function with a broken header has
        return
    lines = {line for spelling in _spellings(name) for line in _lines_with(buffer, spelling, start, end)}
    for line in sorted(lines):
        for token in tokenize(buffer.data, line, buffer.end_of_line_at(line)):
            if start <= token.start < end and token.kind is not TokenKind.STRING and token.name == name:
                yield token


def _spellings(name: str) -> set[bytes]:
    sigil, written = name[:1].encode(), name[1:].strip('"')
    raw = unescape(written)
    forms = {raw, b'"%s"' % raw, b'"%s"' % written.encode(errors="replace")} if sigil in b"%@$" else {raw}
    return {sigil + form for form in forms} | ({form + b":" for form in forms} if sigil == b"%" else set())


def _lines_with(buffer: Buffer, spelling: bytes, start: int, end: int) -> Iterator[int]:
    data, may_go_on = buffer.data, spelling[-1:] not in b'":'
    while (at := data.find(spelling, start, end)) >= 0:
        start = at + len(spelling)
        if not (may_go_on and start < len(data) and data[start] in _NAME_BYTES):
            yield buffer.start_of_line_at(at)
            start = buffer.end_of_line_at(start)

"""Reads a message that holds a whole file, piece by piece as it arrives.

In one piece, the file would be copied three times on its way to UTF-8, which takes twice the time and memory.
"""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

_TEXT = re.compile(rb'[{,]\s*"text"\s*:\s*"')
_LINE_END = rb"\n"  # No escape and no character goes on after these two bytes.
_MARK = "\0text"


class EncodedText(str):
    """Stands in a message for a text that is UTF-8 already."""

    data: bytes

    def __str__(self) -> str:
        return self  # It is to outlast the message's conversion to the protocol's types.


def encoded(text: str) -> bytes:
    """A stray byte or half of a surrogate pair becomes `?`, which is as wide: one unit."""
    return text.data if isinstance(text, EncodedText) else text.encode(errors="replace")


def decoded(data: bytes | bytearray) -> str:
    """Neovim sends a buffer's bytes as they are, UTF-8 or not."""
    return data.decode(errors="surrogateescape")


def read_in_pieces(pieces: Iterator[bytes]) -> Any:
    """The JSON value, whose first `text` is an `EncodedText`. Raises what `json.loads` does."""
    first = next(pieces, b"")
    if not (found := _TEXT.search(first)):
        return json.loads(decoded(b"".join([first, *pieces])))
    text = EncodedText()
    text.data, rest = _read_string(bytearray(first[found.end() :]), pieces)

    def with_text(members: dict[str, Any]) -> dict[str, Any]:
        return members | {"text": text} if members.get("text") == _MARK else members

    return json.loads(decoded(first[: found.end() - 1]) + json.dumps(_MARK) + rest, object_hook=with_text)


def _read_string(pending: bytearray, pieces: Iterator[bytes]) -> tuple[bytes, str]:
    """The string that starts with `pending`, and all that follows its closing quote."""
    data, decoder = io.BytesIO(), json.JSONDecoder()
    while True:
        pending += (piece := next(pieces, b""))
        cut = pending.rfind(_LINE_END, -len(piece)) + len(_LINE_END) if piece else len(pending)
        if piece and cut < len(_LINE_END):
            continue
        quoted = f'"{decoded(pending[:cut])}"'
        del pending[:cut]
        lines, end = decoder.raw_decode(quoted)
        data.write(encoded(lines))
        if end < len(quoted):
            return data.getvalue(), quoted[end:-1] + decoded(b"".join([pending, *pieces]))
        if not piece:
            raise ValueError("a string is not closed")

"""Splits the client's stream into messages. pygls's own reader has no limit, and keeps three copies of each."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from irlens.lsp.long_messages import decoded, read_in_pieces

MESSAGE_LIMIT = 1 << 30

_HEADER_LIMIT = 4096
_PIECE = 1 << 18  # bytes
# Not anchored, so that the stream is found again after a body that was longer than its header said.
_CONTENT_LENGTH = re.compile(rb"content-length: *(\d+)\s*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Unreadable:
    reason: str


def messages(stream: BinaryIO) -> Iterator[dict[str, Any] | Unreadable]:
    """Each message as it arrives, until the stream ends."""
    while (length := _next_length(stream)) is not None:
        if length <= MESSAGE_LIMIT:
            yield _read(stream, length)
        else:
            yield Unreadable(f"a message of {length:,} bytes is over the limit of {MESSAGE_LIMIT:,} bytes")
            _skip(_pieces(stream, length))


def _next_length(stream: BinaryIO) -> int | None:
    length = None
    while line := stream.readline(_HEADER_LIMIT):
        if match := _CONTENT_LENGTH.search(line):
            length = int(match[1])
        elif line.isspace() and length is not None:
            return length
    return None


def _read(stream: BinaryIO, length: int) -> dict[str, Any] | Unreadable:
    pieces = _pieces(stream, length)
    try:
        message = read_in_pieces(pieces) if length > _PIECE else json.loads(decoded(b"".join(pieces)))
    except ValueError as error:
        return Unreadable(f"a message is not JSON: {error}")
    except RecursionError:
        return Unreadable("a message is nested too deeply")
    finally:
        _skip(pieces)
    return message if isinstance(message, dict) else Unreadable("a message is not a JSON object")


def _pieces(stream: BinaryIO, length: int) -> Iterator[bytes]:
    while length and (piece := stream.read(min(length, _PIECE))):
        length -= len(piece)
        yield piece


def _skip(pieces: Iterator[bytes]) -> None:
    for _ in pieces:
        pass

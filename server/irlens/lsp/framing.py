"""Splits the client's stream into messages. pygls's own reader has no limit, and keeps three copies of each."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

MESSAGE_LIMIT = 1 << 30

_HEADER_LIMIT = 4096
_SKIP_STEP = 1 << 20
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
            while length and (skipped := len(stream.read(min(length, _SKIP_STEP)))):
                length -= skipped


def _next_length(stream: BinaryIO) -> int | None:
    length = None
    while line := stream.readline(_HEADER_LIMIT):
        if match := _CONTENT_LENGTH.search(line):
            length = int(match[1])
        elif line.isspace() and length is not None:
            return length
    return None


def _read(stream: BinaryIO, length: int) -> dict[str, Any] | Unreadable:
    try:
        # Neovim sends a buffer's bytes as they are, UTF-8 or not.
        message = json.loads(stream.read(length).decode(errors="surrogateescape"))
    except ValueError as error:
        return Unreadable(f"a message is not JSON: {error}")
    except RecursionError:
        return Unreadable("a message is nested too deeply")
    return message if isinstance(message, dict) else Unreadable("a message is not a JSON object")

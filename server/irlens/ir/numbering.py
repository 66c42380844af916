"""Keeps apart the metadata and attribute groups of the dumps in a `-print-after-all` log.

Each dump numbers them afresh. Its numbers are raised by a multiple of 2**32 before its text is parsed, so that every
number is unique in the file, and the layers that use them need not know of logs.
"""

import re

from irlens.syntax.entities import Entity
from irlens.syntax.names import decode

_SHIFT = 32
_NUMBER = re.compile(r'"[^"\n]*"|([!#])([0-9]{1,10})\b')


def unique_number(written: int, dump: int) -> int:
    return written + (dump << _SHIFT)


def written_number(number: int) -> int:
    """A node's number as the text has it."""
    return number & ((1 << _SHIFT) - 1)


def dump_of(number: int) -> int:
    return number >> _SHIFT


def renumbered(data: bytes | bytearray, dump: int) -> str:
    """The text to parse."""
    text = decode(data)
    if not dump:
        return text
    return _NUMBER.sub(lambda match: f"{match[1]}{unique_number(int(match[2]), dump)}" if match[1] else match[0], text)


def source_of(entity: Entity) -> str:
    """An entity's text to parse, with whatever precedes the next entity."""
    return renumbered(entity.section.buffer.data[entity.start : entity.limit], entity.section.dump)

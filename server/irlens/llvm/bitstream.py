"""The outermost level of bitcode, which every release of LLVM writes alike: its modules, and who produced them."""

import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

_MAGIC = b"BC\xc0\xde"
_WRAPPER = b"\xde\xc0\x17\x0b"  # Darwin's
_MODULE, _IDENTIFICATION, _STRINGS = 8, 13, 23
_CHAR6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"


@dataclass(frozen=True, slots=True)
class Extent:
    offset: int
    size: int


def is_bitcode(start: bytes) -> bool:
    return start.startswith((_MAGIC, _WRAPPER))


def files_in(file: BinaryIO, extent: Extent) -> list[tuple[Extent, int]]:
    """Each bitcode file in this stretch, with its number of modules. `ld -r` puts several end to end."""
    found: list[tuple[Extent, int]] = []
    at, end = extent.offset, extent.offset + extent.size
    while at < end:
        file.seek(at)
        start = file.read(4)
        if not start:
            break
        if found and start[0] == 0:  # the linker's padding
            at += 1
            continue
        blocks = list(_blocks(file, at, end)) if start == _MAGIC else []
        if not blocks:  # LLVM is to say what is wrong with it, or to unwrap it.
            return [*found, (Extent(at, end - at), 1)] if is_bitcode(start) or not found else found
        stop = min(blocks[-1][1].offset + blocks[-1][1].size, end)
        found.append((Extent(at, stop - at), max(sum(kind == _MODULE for kind, _ in blocks), 1)))
        at = stop
    return found or [(extent, 1)]


def module_of(file: BinaryIO, index: int) -> bytes:
    """One module of a bitcode file that holds several, as a file of its own."""
    pieces, modules = [_MAGIC], 0
    for kind, block in list(_blocks(file, 0, file.seek(0, os.SEEK_END))):
        if (modules == index and kind in (_IDENTIFICATION, _MODULE)) or (modules > index and kind == _STRINGS):
            file.seek(block.offset)
            pieces.append(file.read(block.size))
            if kind == _STRINGS:
                break
        modules += kind == _MODULE
    return b"".join(pieces)


def _blocks(file: BinaryIO, start: int, end: int) -> Iterator[tuple[int, Extent]]:
    """After the magic number, each is a word with its kind, a word with its length, and its contents."""
    at = start + len(_MAGIC)
    while at + 8 <= end:
        file.seek(at)
        header, words = struct.unpack("<II", file.read(8).ljust(8, b"\0"))
        if header & 3 != 1 or header >> 14:
            return
        yield header >> 2 & 0xFF, Extent(at, 8 + 4 * words)
        at += 8 + 4 * words


def producer(data: bytes) -> str:
    """Such as `LLVM23.0.0git`; empty if it cannot be read."""
    start = int.from_bytes(data[8:12], "little") if data.startswith(_WRAPPER) else 0
    bits = int.from_bytes(data[start + 4 : start + 512], "little")

    def fixed(width: int) -> int:
        nonlocal bits
        value, bits = bits & (1 << width) - 1, bits >> width
        return value

    def varying(width: int) -> int:
        chunk = fixed(width)
        rest = varying(width) if chunk >> width - 1 else 0
        return chunk & (1 << width - 1) - 1 | rest << width - 1

    if (fixed(2), fixed(8)) != (1, _IDENTIFICATION):
        return ""
    width = fixed(4)
    fixed(18 + 32)
    # The block starts by defining a record of a literal code and an array of 6-bit characters.
    if (fixed(width), fixed(5)) != (2, 3):
        return ""
    fixed(9 + 4 + 4)
    is_abbreviated = fixed(width) == 4  # not if the name has other characters, as rustc's does
    if not is_abbreviated:
        varying(6)
    count = min(varying(6), 100)
    return "".join(_CHAR6[fixed(6)] if is_abbreviated else chr(varying(6) & 0x7F) for _ in range(count))

"""Finds the bitcode in object files and archives."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import arpy

from irlens.llvm.bitstream import Extent, files_in, is_bitcode

_ELF = b"\x7fELF"
_ARCHIVE, _THIN_ARCHIVE = b"!<arch>\n", b"!<thin>\n"
_HEADER_LENGTH = 60
_DEEPEST = 8  # archives in archives; a thin one can name itself
_MOST_SYMBOLS = 2**22  # that are read of a table, whose count may be damaged
MAGIC_LENGTH = 8


class DamagedObject(Exception):
    """An archive or ELF file that cannot be taken apart."""


@dataclass(frozen=True, slots=True)
class Object:
    member: str | None  # its name in an archive
    path: Path  # where its bytes are, which for a thin archive is another file
    bitcode: Extent | None  # None for a native object
    part: int | None = None  # which module of that bitcode, if it holds several
    number: int = 1  # among the modules of its object


def holds_objects(start: bytes) -> bool:
    return is_bitcode(start) or start.startswith((_ELF, _ARCHIVE, _THIN_ARCHIVE))


def is_unwritten(start: bytes) -> bool:
    """As a killed compiler or a full disk leaves an object. No format starts with so many zeros."""
    return not start[:MAGIC_LENGTH].strip(b"\0")


def objects_in(file: BinaryIO, path: Path, depth: int = 0) -> Iterator[Object]:
    """The members of an archive, or else the file itself. Raises `DamagedObject` and `OSError`."""
    file.seek(0)
    start = file.read(MAGIC_LENGTH)
    if start not in (_ARCHIVE, _THIN_ARCHIVE):
        yield from _modules(file, path, start)
        return
    if depth > _DEEPEST:
        raise DamagedObject("damaged archive: it holds itself")
    try:
        yield from (_members if start == _ARCHIVE else _thin_members)(file, path, depth + 1)
    except (arpy.ArchiveFormatError, arpy.ArchiveAccessError, OSError, ValueError) as error:
        raise DamagedObject(f"damaged archive: {error}") from None


def _members(file: BinaryIO, path: Path, depth: int) -> Iterator[Object]:
    if _last_listed_member(file) >= file.seek(0, os.SEEK_END):
        raise ValueError("it ends before members that its symbol table lists")
    file.seek(0)
    for member in arpy.Archive(fileobj=file):
        name, base = os.fsdecode(member.header.name).rstrip("\0"), member.header.file_offset
        if not name.startswith("__.SYMDEF"):  # BSD's symbol table
            for item in _member(name, io.BytesIO(member.read()), path, depth):
                is_here = item.bitcode and item.path == path
                extent = replace(item.bitcode, offset=base + item.bitcode.offset) if item.bitcode and is_here else None
                yield _within(name, replace(item, bitcode=extent or item.bitcode))


def _thin_members(file: BinaryIO, path: Path, depth: int) -> Iterator[Object]:
    """arpy cannot read the `/NAME:OFFSET` by which GNU ar lists each member of an archive that this one holds."""
    table, names = b"", {}
    while header := file.read(_HEADER_LENGTH):
        name, size = header[:16].rstrip(), int(header[48:58])
        if name in (b"/", b"//", b"/SYM64/"):  # Only the symbols and the long names are stored here.
            contents = file.read(size + size % 2)
            table = contents if name == b"//" else table
        elif name.startswith(b"/"):
            start = int(name[1:].rstrip(b"/ ").partition(b":")[0])
            names[table[start : table.index(b"/\n", start)]] = True
        else:
            names[name.removesuffix(b"/")] = True
    for member in map(os.fsdecode, names):
        with (path.parent / member).open("rb") as elsewhere:
            yield from (_within(member, item) for item in _member(member, elsewhere, path.parent / member, depth))


def _last_listed_member(file: BinaryIO) -> int:
    """Its offset, by GNU's symbol table. Nothing else shows that an archive was cut between two members."""
    file.seek(MAGIC_LENGTH)
    if not file.read(_HEADER_LENGTH).startswith(b"/ "):
        return 0
    count = int.from_bytes(file.read(4))
    offsets = file.read(4 * min(count, _MOST_SYMBOLS))
    return max((int.from_bytes(offsets[at : at + 4]) for at in range(0, len(offsets), 4)), default=0)


def _member(name: str, file: BinaryIO, path: Path, depth: int) -> Iterator[Object]:
    if name.endswith((".o", ".obj")) and is_unwritten(file.read(MAGIC_LENGTH)):
        raise ValueError(f"{name} is empty, or starts with zeros")
    return objects_in(file, path, depth)


def _within(name: str, item: Object) -> Object:
    return replace(item, member=name if item.member is None else f"{name}({item.member})")


def _modules(file: BinaryIO, path: Path, start: bytes) -> list[Object]:
    if is_bitcode(start):
        whole: Extent | None = Extent(0, file.seek(0, os.SEEK_END))
    else:
        whole = _fat_section(file) if start.startswith(_ELF) else None
    if whole is None:
        return [Object(None, path, None)]
    parts = [(extent, at if count > 1 else None) for extent, count in files_in(file, whole) for at in range(count)]
    return [Object(None, path, extent, part, number) for number, (extent, part) in enumerate(parts, 1)]


def _fat_section(file: BinaryIO) -> Extent | None:
    # Importing this takes longer than reading a small text file, and most runs meet no ELF.
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    try:
        section = ELFFile(file).get_section_by_name(".llvm.lto")
    except (ELFError, OverflowError, ValueError) as error:
        raise DamagedObject(f"damaged ELF file: {error}") from None
    return None if section is None else Extent(section["sh_offset"], section["sh_size"])

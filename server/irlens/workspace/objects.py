"""Finds the bitcode in object files and archives."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import arpy

from irlens.llvm.bitcode import is_bitcode

_ELF = b"\x7fELF"
_ARCHIVES = (b"!<arch>\n", b"!<thin>\n")
MAGIC_LENGTH = 8


class DamagedObject(Exception):
    """An archive or ELF file that cannot be taken apart."""


@dataclass(frozen=True, slots=True)
class Extent:
    offset: int
    size: int


@dataclass(frozen=True, slots=True)
class Object:
    member: str | None  # its name in an archive
    path: Path  # where its bytes are, which for a thin archive is another file
    bitcode: Extent | None  # None for a native object


def holds_objects(start: bytes) -> bool:
    return is_bitcode(start) or start.startswith((_ELF, *_ARCHIVES))


def objects_in(file: BinaryIO, path: Path) -> Iterator[Object]:
    """The members of an archive, or else the file itself. Raises `DamagedObject` and `OSError`."""
    file.seek(0)
    if file.read(MAGIC_LENGTH) in _ARCHIVES:
        yield from _members(file, path)
    else:
        yield Object(None, path, _bitcode_in(file))


def _members(file: BinaryIO, path: Path) -> Iterator[Object]:
    file.seek(0)
    try:
        archive = arpy.Archive(fileobj=file)
        for member in archive:
            name = os.fsdecode(member.header.name).rstrip("\0")
            if isinstance(member, arpy.ArchiveFileDataThin):
                archive.next_header_offset = member.header.file_offset  # arpy would skip contents that are not there
                with member.file_path.open("rb") as elsewhere:
                    yield Object(name, member.file_path, _bitcode_in(elsewhere))
            elif not name.startswith("__.SYMDEF"):  # BSD's symbol table
                yield Object(name, path, _bitcode_in(io.BytesIO(member.read()), member.header.file_offset))
    except (arpy.ArchiveFormatError, OSError, ValueError) as error:
        raise DamagedObject(f"damaged archive: {error}") from None


def _bitcode_in(file: BinaryIO, base: int = 0) -> Extent | None:
    file.seek(0)
    start = file.read(MAGIC_LENGTH)
    if is_bitcode(start):
        return Extent(base, file.seek(0, os.SEEK_END))
    return _fat_section(file, base) if start.startswith(_ELF) else None


def _fat_section(file: BinaryIO, base: int) -> Extent | None:
    # Importing this takes longer than reading a small text file, and most runs meet no ELF.
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    try:
        section = ELFFile(file).get_section_by_name(".llvm.lto")
    except (ELFError, OverflowError, ValueError) as error:
        raise DamagedObject(f"damaged ELF file: {error}") from None
    return None if section is None else Extent(base + section["sh_offset"], section["sh_size"])

"""Turns the paths that a user names into modules: text, standard input, folders, objects and archives."""

import hashlib
import io
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import webencodings

from irlens.ir.module import Module
from irlens.llvm.bitcode import Listing, disassemble
from irlens.llvm.bitstream import module_of
from irlens.llvm.child import LLVMError
from irlens.syntax.limits import MAX_FILE_BYTES
from irlens.syntax.sniff import looks_like, why_not_ir
from irlens.workspace.compiling.languages import DATABASE
from irlens.workspace.objects import MAGIC_LENGTH, DamagedObject, holds_objects, is_unwritten, objects_in

STANDARD_INPUT = "<stdin>"
SUFFIXES = (".ll", ".bc", ".o", ".obj", ".a", ".lib")  # what is opened in a folder; the content decides what it is
_HEAD_BYTES = 8192
_HOW_TO_BUILD = "build with clang or flang and the flags -g -flto"


class InputError(Exception):
    """The message is one line, and names the file and the cause."""


@dataclass(frozen=True, slots=True)
class Input:
    """One module, not yet read: `size` bytes from `offset` of a file, or of `piped`."""

    name: str  # "a.ll", "<stdin>", "build/libmesh.a(mesh.o)"
    path: Path | None
    is_bitcode: bool
    size: int
    offset: int = 0
    piped: bytes | None = field(default=None, repr=False)  # what came from a pipe, which can be read only once
    part: int | None = None  # which module of those bytes, if they hold several
    object_file: str | None = None  # for a source file, what its project compiles it to

    def module(self) -> Module:
        return Module(self.read())

    def read(self) -> bytes:
        """IR text in UTF-8."""
        return self.listing().text

    def listing(self) -> Listing:
        try:
            data = self.raw()
            return disassemble(data) if self.is_bitcode else Listing(self._as_ir(decode(data)), verified=False)
        except LLVMError as error:
            raise InputError(f"{self.name}: {error}") from None
        except UnicodeError:
            raise InputError(f"{self.name}: damaged UTF-16 text") from None

    def raw(self) -> bytes:
        if self.size > MAX_FILE_BYTES:
            raise InputError(f"{self.name}: larger than {MAX_FILE_BYTES >> 30} GiB, the most that irlens reads")
        try:
            with open(self.path or "", "rb") if self.piped is None else io.BytesIO(self.piped) as file:
                file.seek(self.offset)
                data = file.read(self.size if self.is_bitcode else -1)
            return data if self.part is None else module_of(io.BytesIO(data), self.part)
        except OSError as error:
            raise InputError(f"{self.name}: {_cause(error)}") from None

    def _as_ir(self, text: bytes) -> bytes:
        kind = looks_like(text)
        if kind == "empty":
            raise InputError(f"{self.name}: the file is empty")
        if kind:
            advice = "; clang and flang write IR with -g -S -emit-llvm" if kind.endswith("source") else ""
            raise InputError(f"{self.name}: not LLVM IR: {why_not_ir(kind)}{advice}")
        return text


@dataclass(slots=True)
class Found:
    inputs: list[Input] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    native: int = 0  # objects without bitcode

    @property
    def notes(self) -> list[str]:
        plural = "" if self.native == 1 else "s"
        return [f"passed over {self.native} native object{plural}, built without LLVM's -flto"] if self.native else []


def decode(data: bytes) -> bytes:
    """UTF-8 without a byte-order mark. Stray bytes stay as they are."""
    text: str = webencodings.decode(data, "utf-8", errors="surrogateescape")[0]
    return text.encode(errors="surrogateescape")


def find_inputs(paths: Iterable[str]) -> Found:
    """Every module that the paths hold, once. What cannot be opened is in `errors`."""
    found = Found()
    for path in dict.fromkeys(paths):
        before = len(found.inputs), len(found.errors)
        is_folder = path != "-" and os.path.isdir(path)
        for file in files_under(path, found.errors) if is_folder else [path]:
            _add(file, found)
        if before == (len(found.inputs), len(found.errors)):
            what = "no LLVM IR in this folder" if is_folder else "holds no LLVM bitcode"
            databases = (os.path.join(path, *below, DATABASE) for below in ((), ("build",)))
            database = next(filter(os.path.isfile, databases), None)
            advice = f"name {database} to have its sources compiled" if database else _HOW_TO_BUILD
            found.errors.append(f"{path}: {what}; {advice}")
    found.inputs = _distinct(found.inputs)
    return found


def one_input(path: str) -> Input:
    """The module of a path that holds exactly one."""
    found = find_inputs([path])
    if found.errors:
        raise InputError(found.errors[0])
    # For control-flow integrity and devirtualising, clang moves the vtables to a second module.
    if len(found.inputs) > 1 and [each.part for each in found.inputs] != [0, 1]:
        raise InputError(f"{path}: holds {len(found.inputs)} modules, and this command reads one")
    return found.inputs[0]


def files_under(folder: str, errors: list[str]) -> Iterator[str]:
    """The files that may hold IR, unopened. A folder that cannot be listed is added to `errors`."""

    def report(error: OSError) -> None:
        errors.append(f"{error.filename}: {_cause(error)}")

    seen, top = set(), Path(os.path.realpath(folder))
    for parent, folders, files in os.walk(folder, onerror=report, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        # Beside the `TARGET.dir` folders, CMake keeps the programs with which it probed the compilers.
        in_cmake = os.path.basename(parent) == "CMakeFiles"
        folders[:] = sorted(name for name in folders if name != ".git" and (name.endswith(".dir") or not in_cmake))
        # A folder goes by its own name rather than a link's. One above the build is no part of it.
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        above = [name for name in links if top.is_relative_to(os.path.realpath(os.path.join(parent, name)))]
        folders[:] = sorted((name for name in folders if name not in above), key=lambda name: name in links)
        # `.#a.ll` is the dangling link by which Emacs locks a file.
        for path in (str(Path(parent, name)) for name in sorted(files) if name.endswith(SUFFIXES) and name[:2] != ".#"):
            if os.path.isfile(path):
                yield path
            elif not os.path.exists(path):
                errors.append(f"{path}: a link to a file that does not exist")


def _add(path: str, found: Found) -> None:
    name = STANDARD_INPUT if path == "-" else path
    try:
        if path != "-" and os.path.isfile(path):
            with open(path, "rb") as file:
                _add_contents(name, file, None, found)
        else:
            piped = _drain(path)
            _add_contents(name, io.BytesIO(piped), piped, found)
    except OSError as error:
        found.errors.append(f"{name}: {_cause(error)}")
    except DamagedObject as error:
        found.errors.append(f"{name}: {error}")


def _drain(path: str) -> bytes:
    """Stops just past the limit, as a device may never end."""
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def _add_contents(name: str, file: BinaryIO, piped: bytes | None, found: Found) -> None:
    path = Path(name) if piped is None else None
    head = file.read(_HEAD_BYTES)
    if holds_objects(head[:MAGIC_LENGTH]):
        for item in objects_in(file, Path(name)):
            if item.bitcode is None:
                found.native += 1
            else:
                label = name if item.member is None else f"{name}({item.member})"
                label += f"(module {item.number})" if item.number > 1 else ""
                size, offset = item.bitcode.size, item.bitcode.offset
                found.inputs.append(Input(label, path and item.path, True, size, offset, piped, item.part))
    elif _is_native(name, head):
        found.native += 1
    else:
        found.inputs.append(Input(name, path, False, file.seek(0, os.SEEK_END), piped=piped))


def _is_native(name: str, head: bytes) -> bool:
    """Mach-O, COFF and the like. `clang -S -emit-llvm -o a.o` writes text, and a failed build may leave nothing."""
    if not name.endswith((".o", ".obj", ".lib")) or is_unwritten(head):
        return False
    kind = looks_like(head)
    # Other programs name their own text files `.obj` and `.lib`.
    return kind == "binary data" if name.endswith(".o") else kind not in (None, "empty")


def _distinct(inputs: list[Input]) -> list[Input]:
    """Drops a file that is named twice, and the copy of an object in an archive."""
    sizes = Counter(each.size for each in inputs if each.is_bitcode)
    kept: dict[object, Input] = {}
    for each in sorted(inputs, key=lambda each: each.name.endswith(")")):
        if each.is_bitcode and sizes[each.size] > 1:
            kept.setdefault(_digest(each), each)
        else:
            kept.setdefault((each.path.resolve() if each.path else each.name, each.offset, each.part), each)
    chosen = set(map(id, kept.values()))
    return [each for each in inputs if id(each) in chosen]


def _digest(bitcode: Input) -> object:
    try:
        return hashlib.sha256(bitcode.raw()).digest()
    except InputError:
        return bitcode  # Reading it will report this.


def _cause(error: OSError) -> str:
    cause = error.strerror or str(error)
    return cause[:1].lower() + cause[1:]

"""What a module tells of its source files as they were when it was built."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from irlens.debuginfo import languages, nodes
from irlens.ir.module import Module
from irlens.ir.values import Node
from irlens.syntax.entities import EntityKind

_VARIABLE = re.compile(
    rb'Variable\(name: "([A-Za-z]\w*)", [^\n]*?\bscope: !(\d{1,9}), file: !(\d{1,9}), line: (\d{1,9})\b'
    rb"(?![^\n]*isDefinition: false)"  # a module's variable that is used here, with the line that it has there
)
_RETURN = re.compile(rb"\n  ret [^\n]*!dbg !(\d{1,9})")
# The source's name of an external or a module procedure.
_CALL = re.compile(rb"call void @(?:_Q\w*P)?([a-z]\w*?)_?\([^\n]*!dbg !(\d{1,9})")
_OUTLINED = re.compile(r"\.|^@__")  # a region that ends at its directive, and not at an `end` statement


class Landmark(NamedTuple):
    line: int
    kind: Literal["routine", "variable", "call", "return"]
    name: str = ""


@dataclass(frozen=True, slots=True)
class Stamp:
    """A checksum, or else what stood on some of the file's lines: flang writes no checksums, nor does DWARF 4."""

    algorithm: str = ""  # as hashlib names it
    checksum: str = ""
    landmarks: tuple[Landmark, ...] = ()
    is_fortran: bool = False


Stamps: TypeAlias = Mapping[str, Stamp]  # by `whole_path`

_KNOWN: WeakKeyDictionary[Module, tuple[int, Stamps]] = WeakKeyDictionary()


def whole_path(file: str, directory: str) -> str:
    return posixpath.normpath(posixpath.join(directory, file))


def stamps_of(module: Module) -> Stamps:
    known = _KNOWN.get(module)
    if not known or known[0] != module.generation:
        known = _KNOWN[module] = module.generation, _read(module)
    return known[1]


def _read(module: Module) -> Stamps:
    stamps: dict[str, Stamp] = {}
    for file in module.metadata.search(b"checksumkind: CSK_"):
        algorithm = nodes.text(file, "checksumkind").removeprefix("CSK_").lower()
        if algorithm in ("md5", "sha1", "sha256"):
            stamps[_path(module, file)] = Stamp(algorithm, nodes.text(file, "checksum").lower())
    units = filter(None, map(module.metadata.node, module.metadata.named("llvm.dbg.cu")))
    has_fortran = any(languages.language_of_unit(unit) == "fortran" for unit in units)
    if has_fortran or not stamps:
        landmarks: defaultdict[str, set[Landmark]] = defaultdict(set)
        for path, landmark in _landmarks(module, has_fortran):
            landmarks[path].add(landmark)
        for path in landmarks.keys() - stamps.keys():
            is_fortran = has_fortran and languages.language_of_file(path) in ("fortran", None)
            stamps[path] = Stamp(landmarks=tuple(sorted(landmarks[path])), is_fortran=is_fortran)
    return stamps


def _path(module: Module, node: Node) -> str:
    return whole_path(*nodes.file_of(module.metadata, node))


def _landmarks(module: Module, has_fortran: bool) -> Iterator[tuple[str, Landmark]]:
    metadata = module.metadata
    starts = set()
    for routine in metadata.search(b"distinct !DISubprogram("):
        name, line = nodes.text(routine, "name").partition("<")[0], nodes.integer(routine, "line")
        starts.add((_path(module, routine), line))
        is_made_up = nodes.has_flag(routine, "DIFlagArtificial") or (has_fortran and name == "main")
        if line and name[:1].isalpha() and name.isidentifier() and not is_made_up:
            yield _path(module, routine), Landmark(line, "routine", name)
    if module.is_log:  # Its dumps number their nodes afresh.
        return
    # flang gives the members of a common block or an equivalence the line of their block or their routine.
    blocks = {block.number for block in metadata.search(b"!DICommonBlock(")} if has_fortran else ()
    paths: dict[bytes, str] = {}
    for variable, scope, file, at in _VARIABLE.findall(module.buffer.data):
        if file not in paths:
            node = metadata.node(int(file))
            paths[file] = _path(module, node) if node else ""
        if int(at) and (paths[file], int(at)) not in starts and int(scope) not in blocks:
            yield paths[file], Landmark(int(at), "variable", variable.decode())
    if has_fortran:
        # Where flang rewrites a complex result, its `ret` gets the routine's first line.
        yield from ((path, mark) for path, mark in _statements(module) if (path, mark.line) not in starts)


def _statements(module: Module) -> Iterator[tuple[str, Landmark]]:
    """An edit among the statements of a file's last routine moves no declaration."""
    metadata, data = module.metadata, module.buffer.data
    for entity in module.entities(EntityKind.DEFINE):
        marks = [(dbg, Landmark(0, "return")) for dbg in _RETURN.findall(data, entity.start, entity.end)]
        calls = _CALL.findall(data, entity.start, entity.end)
        for dbg, mark in marks + [(dbg, Landmark(0, "call", name.decode())) for name, dbg in calls]:
            line, _, within, inlined_at = metadata.location(int(dbg)) or (0, 0, 0, None)
            scope = metadata.node(within) if line and inlined_at is None else None
            if scope and (mark.kind == "call" or not _OUTLINED.search(entity.name)):
                yield _path(module, scope), mark._replace(line=line)

"""Turns a project's flags into those with which clang or flang writes the same code as IR, and writes nothing else."""

import os
import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from irlens.workspace.compiling.compilers import Choice, ask
from irlens.workspace.compiling.database import Entry

Flag: TypeAlias = tuple[str, ...]  # an option, with its value if that is a word apart

_WITH_VALUE = re.compile(
    r"-(?:[oxDUIJLlBFTuz]|M[FTQJ]|X[\w-]+|mllvm|mmlir|target|arch|module(?:-dir)?|fintrinsic-modules-path|gencode|ccbin"
    r"|i(?:nclude(?:-pch)?|macros|system(?:-after)?|quote|dirafter|sysroot|(?:with)?prefix|framework|vfsoverlay)"
    r"|-?serialize-diagnostics|dump(?:dir|base(?:-ext)?)|aux-info|gen-cdb-fragment-path|index-store-path"
    r"|dependency-(?:file|dot)|-(?:param|sysroot|config|output|include|generate-code|compiler-options))"
)
_WRITES = re.compile(
    r"-(?:o(?!bj|penmp).*|-output.*|[cSE]|M(?:M?D?|[PGV]|[FTQJ].*)|Wp,-M.*|-(?:write-)?(?:user-)?dependencies"
    r"|dependency-(?:file|dot)|fsyntax-only|emit-.*|-?save-(?:temps|stats).*|-?serialize-diagnostics|dump.*|aux-info"
    r"|-?coverage|gen-cdb-fragment-path|index-store-path|J.*|module(?:-dir.*)?"
    r"|f(?:time-trace|test-coverage|profile-arcs|stack-usage|callgraph-info|proc-stat-report|crash-diagnostics|dump-"
    r"|opt-info|save-optimization-record|optimization-record-|module-output|modules-cache-path|deps-|thin-link).*)"
)
# With -flto the optimiser stops half way. A prefix map hides the sources, and a precompiled header may not be built.
_IN_THE_WAY = re.compile(
    r"-(?:g(?:\d|gdb\d?|dwarf.*|line-.*|mlt|split-dwarf.*|z.*|no-.*|modules)?|f(?:no-)?lto.*|f(?:no-)?fat-lto-objects"
    r"|fwhole-program-vtables|f(?:debug|file)-(?:prefix-map|compilation-dir).*|include-pch|fpch-.*|W(?!p,).*|w|v|pipe"
    r"|pedantic.*|R.*|f(?:no-)?(?:color-diagnostics|diagnostics-.*)|[lL].*|Xlinker|-)"
)
_RESPELLED = {
    # gfortran
    r"-ffixed-line-length-(?:none|0)": "-ffixed-line-length=none",
    r"-ffree-line-length-.*|-fallow-.*|-fbacktrace|-fmax-errors=.*|-f(?:no-)?range-check|-fpreprocessed": "",
    r"-std=(?:f\d+|gnu|legacy)": "",
    r"-finteger-4-integer-8": "-fdefault-integer-8",
    # Intel's and NVIDIA's Fortran
    r"-r8": "-fdefault-real-8",
    r"-i8": "-fdefault-integer-8",
    r"-fpp|-Mpreprocess": "-cpp",
    r"-free|-Mfree": "-ffree-form",
    r"-fixed|-Mfixed": "-ffixed-form",
    r"-qopenmp|-fiopenmp|-openmp|-mp": "-fopenmp",
    # nvcc
    r"-x cu": "-x cuda",
    r"(?:-gencode|--generate-code|-arch|--gpu-architecture)[ =].*?(?:compute|sm)_(\d+).*": r"--offload-arch=sm_\1",
    r"-rdc=true": "-fgpu-rdc",
    r"--?use_fast_math": "-ffast-math",
    r"-forward-unknown-to-host-compiler|--?expt-.*|--?extended-lambda|-lineinfo|-G|-ccbin.*": "",
    r"(?:-Xcompiler|--compiler-options|-Xptxas|-Xcudafe)[ =].*": "",
}
# gcc before 14 only warns of these.
_LENIENT = ("implicit-function-declaration", "implicit-int", "int-conversion", "incompatible-pointer-types")
_REFUSED = re.compile(
    r"error: (?:(?:unknown argument:?|unsupported option) '(?P<flag>[^']+)'"
    r"|unsupported argument '(?P<value>[^']*)' to option '(?P<option>[^']+)')"
)
_CROSS_COMPILER = re.compile(r"(?P<target>(?P<processor>\w+)(?:-\w+){1,3})-(?:gcc|[gc]\+\+|cc|gfortran)(?:-[\w.]+)?")
_FOLDER = re.compile(r"(-I|-isystem(?!-)=?|-iquote|-J|-module-dir|-module|-fintrinsic-modules-path=?) ?(.+)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Flags:
    words: tuple[str, ...]
    refused: tuple[str, ...] = ()  # the project's flags that this compiler does not know


def project_flags(entry: Entry, choice: Choice) -> Flags:
    flags = [flag for flag in _grouped(choice.flags) if _is_kept(flag)]
    if choice.replaced:
        flags = [respelled for flag in flags if (respelled := _respelled(flag))]
    flags = [_with_whole_path(flag, entry.directory) for flag in flags]  # flang runs in the scratch folder
    if entry.language == "fortran":
        flags = [("-I", *flag[1:]) if flag[0] == "-isystem" else flag for flag in flags]
        if entry.command and os.path.isfile(entry.directory / "CMakeFiles" / "rules.ninja"):
            flags.insert(0, ("-cpp",))  # For Ninja, CMake preprocesses every file, in a step that it does not list.
    else:
        # Given to the driver, `-include` would look for a precompiled header, which may be gcc's or out of date.
        flags = [("-Xclang", f[0], "-Xclang", f[1]) if f[0] == "-include" and f[1:] else f for f in flags]
    refused: list[Flag] = []
    if choice.replaced:
        doubtful = tuple(flag for flag in flags if not flag[0].startswith(("-D", "-U", "-I", "-isystem", "-Xclang")))
        refused = _refused(choice.program, doubtful)
        flags += [(f"-Wno-{name}",) for name in _LENIENT if entry.language == "c"]
        flags[:0] = _implied(choice.replaced, entry)
    return Flags(tuple(chain(*(flag for flag in flags if flag not in refused))), tuple(map(" ".join, refused)))


def folders(entry: Entry, *options: str) -> list[Path]:
    """The folders that the entry gives to these options."""
    found = (_FOLDER.fullmatch(" ".join(flag)) for flag in _grouped(entry.arguments))
    return [Path(os.path.normpath(entry.directory / each[2])) for each in found if each and each[1] in options]


def object_file(entry: Entry) -> str | None:
    given = [flag[1] for flag in _grouped(entry.arguments) if flag[0] == "-o" and flag[1:]]
    return str(entry.directory / given[-1]) if given else None


def user_flags(words: Sequence[str]) -> list[str]:
    """They are often pasted from a build's log, and their folders are meant from where the user stands."""
    flags = (flag for flag in _grouped(words) if not _WRITES.fullmatch(_option(flag)))
    return [word for flag in flags for word in _with_whole_path(flag, Path.cwd())]


def _implied(compiler: str, entry: Entry) -> Iterator[Flag]:
    """What a compiler's name says: `aarch64-linux-gnu-g++` has another target, and takes C for C++."""
    cross = _CROSS_COMPILER.fullmatch(compiler)
    if cross and cross["processor"] != platform.machine():
        yield (f"--target={cross['target']}",)
    if "++" in compiler and entry.language == "c":
        yield "-x", "c++"


def _grouped(words: Sequence[str]) -> Iterator[Flag]:
    at = 0
    while at < len(words):
        length = 2 if _WITH_VALUE.fullmatch(words[at]) else 1
        if words[at] in ("-Xclang", "-Xpreprocessor") and _WITH_VALUE.fullmatch("".join(words[at + 1 : at + 2])):
            length = 4
        yield tuple(words[at : at + length])
        at += length


def _option(flag: Flag) -> str:
    return flag[1] if flag[0] in ("-Xclang", "-Xpreprocessor") and flag[1:] else flag[0]


def _is_kept(flag: Flag) -> bool:
    """What is no option is a file: the source, or one that the same command compiles or links."""
    option = _option(flag)
    is_leniency = option.startswith("-Wno-")
    is_dropped = _WRITES.fullmatch(option) or (_IN_THE_WAY.fullmatch(option) and not is_leniency)
    return flag[0].startswith("-") and not is_dropped


def _respelled(flag: Flag) -> Flag:
    text = " ".join(flag)
    for pattern, replacement in _RESPELLED.items():
        if found := re.fullmatch(pattern, text):
            return tuple(found.expand(replacement).split())
    return flag


def _with_whole_path(flag: Flag, directory: Path) -> Flag:
    found = _FOLDER.fullmatch(" ".join(flag))
    if not found:
        return flag
    return found[1].rstrip("="), str(directory / found[2])


@cache
def _refused(program: str, flags: tuple[Flag, ...]) -> list[Flag]:
    """The driver knows best which flags it takes. With `-###` it only reads them."""
    if not flags:
        return []
    said = ask(program, "-###", "-S", *chain(*flags), "-x", "f95" if "flang" in Path(program).name else "c", os.devnull)
    names = {each["flag"] or each["option"] + each["value"] for each in _REFUSED.finditer(said)}
    prefixes = tuple(name for name in names if name.endswith("="))
    return [flag for flag in flags if flag[0] in names or " ".join(flag) in names or flag[0].startswith(prefixes)]

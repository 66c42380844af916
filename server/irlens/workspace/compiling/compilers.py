"""Chooses the program that compiles a file."""

import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from irlens.workspace.compiling.database import Entry
from irlens.workspace.compiling.languages import Language
from irlens.workspace.inputs import InputError

_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc", "buildcache")
_ON_PATH = {"clang": r"clang(?:-(\d+))?", "flang": r"flang(?:-new)?(?:-(\d+))?", "rustc": "rustc()"}
_VERSION = re.compile(r"(?:version|rustc) (\d+)\.")
_PROBE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Choice:
    program: str
    flags: tuple[str, ...]  # the project's own, with the file's name among them
    replaced: str | None = None  # the project's compiler, where that cannot write LLVM IR or is not installed


def choose(entry: Entry) -> Choice:
    """The project's own compiler if it is LLVM's, and otherwise the newest on PATH."""
    family = _family(entry.language)
    words = list(entry.arguments)
    while words and Path(words[0]).stem in _LAUNCHERS:
        del words[0]
    if not words:
        return Choice(_newest(family, os.environ.get("PATH", "")), ())
    own = _installed(words[0], entry.directory)
    if own and Path(own).name.startswith("mpi") and (wrapped := _unwrapped(own)):
        words[:1] = wrapped
        own = _installed(words[0], entry.directory)
    # `cc` may be a link to clang. The name still matters, as `clang++` and `clang` are one file.
    if own and family in Path(own).name + Path(own).resolve().name:
        return Choice(own, tuple(words[1:]))
    return Choice(_newest(family, os.environ.get("PATH", "")), tuple(words[1:]), Path(words[0]).name)


def ask(*command: str) -> str:
    """What a program prints about itself, or nothing if it does not run."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PROBE_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(done.stdout + done.stderr)


def _family(language: Language) -> str:
    return {"fortran": "flang", "rust": "rustc"}.get(language, "clang")


def _installed(program: str, directory: Path) -> str | None:
    found = shutil.which(directory / program if os.path.dirname(program) else program)
    return os.path.abspath(found) if found else None


@cache
def _unwrapped(wrapper: str) -> tuple[str, ...]:
    """The compiler behind an MPI wrapper, and the flags that find MPI's headers."""
    words = shlex.split(ask(wrapper, "-show").partition("\n")[0].replace("'", ""))
    return tuple(words) if words and shutil.which(words[0]) else ()


@cache
def _newest(family: str, search_path: str) -> str:
    pattern = re.compile(_ON_PATH[family] + r"(?:\.exe)?")
    versions: dict[str, str | None] = {}
    for folder in filter(os.path.isabs, search_path.split(os.pathsep)):
        for name in sorted(os.listdir(folder)) if os.path.isdir(folder) and os.access(folder, os.R_OK) else ():
            if (found := pattern.fullmatch(name)) and (program := shutil.which(os.path.join(folder, name))):
                versions[program] = found[1]
    if not versions:
        raise InputError(f"no {family} is on PATH to compile it; install one, or give irlens the IR")
    if len(versions) == 1:
        return next(iter(versions))
    return max(versions, key=lambda program: int(versions[program] or _version(program)))


def _version(program: str) -> int:
    found = _VERSION.search(ask(program, "--version"))
    return int(found[1]) if found else 0

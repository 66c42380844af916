"""Chooses the program that compiles a file."""

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from irlens.llvm import tools
from irlens.workspace.compiling.database import Entry
from irlens.workspace.compiling.languages import Language
from irlens.workspace.inputs import InputError

_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc", "buildcache")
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
        return Choice(_newest(family), ())
    own = _installed(words[0], entry.directory)
    if own and Path(own).name.startswith("mpi") and (wrapped := _unwrapped(own)):
        words[:1] = wrapped
        own = _installed(words[0], entry.directory)
    # `cc` may be a link to clang. The name still matters, as `clang++` and `clang` are one file.
    if own and family in Path(own).name + Path(own).resolve().name:
        return Choice(own, tuple(words[1:]))
    return Choice(_newest(family), tuple(words[1:]), Path(words[0]).name)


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


def _newest(family: str) -> str:
    for _, program in tools.installed("flang(?:-new)?" if family == "flang" else family):
        return program
    raise InputError(f"no {family} is on PATH to compile it; install one, or give irlens the IR")

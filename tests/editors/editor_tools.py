"""What the drivers of all the editors share."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from support import ROOT
from support.compiling import LLVM

EDITORS = Path(os.environ.get("IRLENS_EDITORS", ROOT / ".tools" / "editors")).resolve()
SERVER = Path(sys.executable).with_name("irlens")
TIMEOUT = int(os.environ.get("IRLENS_EDITOR_TIMEOUT", 180))  # seconds; only a failing test waits this long

# In examples/mesh.O0.ll, the start of the descriptor that `allocate` builds for a rank-2 array.
RIGHT_RANK = "{ ptr undef, i64 8, i32 20240719, i8 2"
WRONG_RANK = "{ ptr undef, i64 8, i32 20240719, i8 3"

# The files whose hints must be in sight, and how many screens of each are looked at.
IN_SIGHT = ("grid.O2.ll", "mesh.O0.ll")
SCREENS = 8


def wait_for(read, accept=bool, timeout=TIMEOUT):
    """Calls `read` until `accept` holds for its result, and returns that result."""
    deadline = time.monotonic() + timeout
    while not accept(value := read()):
        assert time.monotonic() < deadline, f"gave up waiting; the last value was:\n{value}"
        time.sleep(0.05)
    return value


def retry(attempt):
    """Calls `attempt` until its assertions hold."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            return attempt()
        except AssertionError:
            if time.monotonic() > deadline:
                raise


def build(workspace, source, level="-O0"):
    """Compiles a file of the workspace as a build with `-flto` would."""
    compiler = f"flang-{LLVM}" if source.endswith(".f90") else f"clang-{LLVM}"
    command = [compiler, level, "-g", "-flto", "-c", workspace / source, "-o", f"{source}.o"]
    subprocess.run(command, cwd=workspace / "build", check=True)


def write_pass_log(project, log):
    """Of the CMake project's secret.c at -O2."""
    flags = ["-O2", "-g", "-DKEY_BYTES=32", "-Imy headers", "-mllvm", "-print-changed", "-mllvm", "-print-module-scope"]
    with log.open("w") as output:
        command = [f"clang-{LLVM}", *flags, "-S", "-o", os.devnull, "secret.c"]
        subprocess.run(command, cwd=project, stderr=output, check=True)


def linked_to(workspace):
    link = workspace.with_name("link")
    link.symlink_to(workspace)
    return link


def position_of(text, needle):
    """Where `needle` first starts: its line and column, from 1."""
    before = text[: text.index(needle)]
    return before.count("\n") + 1, len(before) - before.rfind("\n")


def environment(home, with_server=True):
    """An environment that keeps an editor's files in `home`, with or without irlens on PATH."""
    path = [folder for folder in os.get_exec_path() if not shutil.which("irlens", path=folder)]
    if with_server:
        path.insert(0, str(SERVER.parent))
    folders = {f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")}
    return {**os.environ, **folders, "PATH": os.pathsep.join(path), "LANG": "C.UTF-8"}


def write_spy(path, program=SERVER):
    """Writes a program that runs the real one, and returns the file to which each run adds its first argument."""
    starts = path.with_name(f"{path.name}.starts")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "$1" >> "{starts}"\nexec "{program}" "$@"\n')
    path.chmod(0o755)
    return starts


def write_project_with_a_spy_for_a_compiler(workspace):
    """Adds alone.c, which no build has, and a command for it. Returns the record of the compiler's runs."""
    (workspace / "alone.c").write_text("int twice(int x) {\n  return 2 * x;\n}\n")
    compiler = workspace / "tools" / "clang"
    entry = {"directory": str(workspace), "file": "alone.c", "arguments": [str(compiler), "-c", "alone.c"]}
    (workspace / "compile_commands.json").write_text(json.dumps([entry]))
    return write_spy(compiler, f"clang-{LLVM}")


def documented(heading):
    """The code blocks under a heading of docs/editors.md."""
    section = (ROOT / "docs" / "editors.md").read_text().split(f"# {heading}\n")[1].split("\n##")[0]
    return re.findall(r"```\w*\n(.*?)```", section, re.DOTALL)


def screenshot(target, name):
    """Saves a picture for the docs, when `make screenshots` names a folder for them."""
    if folder := os.environ.get("IRLENS_SCREENSHOTS"):
        target.screenshot(path=Path(folder) / f"{name}.png")

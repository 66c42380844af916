"""Finds the small programs under a folder, and compiles them to IR that does not depend on where they lie.

A program is compiled with `-g` at -O0 and -O2, unless it has comments such as `// build O0-bare: clang-22 -O0`.
Each of those makes one variant, here `NAME.O0-bare.ll`.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

LLVM = 22
COMPILERS = {
    ".c": f"clang-{LLVM} -w -I/usr/lib/llvm-{LLVM}/include/flang",
    ".cpp": f"clang++-{LLVM} -w -fstandalone-debug",
    ".f": f"flang-{LLVM}",
    ".f90": f"flang-{LLVM} -fopenmp",
    ".F90": f"flang-{LLVM} -fopenmp",
}
SUFFIXES = {*COMPILERS, ".cu", ".hip", ".cl", ".rs"}  # the others need a `build` comment

_BUILD = re.compile(r"^(?://|!) build ([\w-]+): (.+)", re.MULTILINE)
# LLVM takes the working folder's name from $PWD, and flang writes it even into string constants.
_HERE = "/proc/self/cwd"


def sources_under(path):
    return sorted(p for p in (path.rglob("*") if path.is_dir() else [path]) if p.suffix in SUFFIXES)


def variants(source):
    """The command for each variant of a program."""
    if stated := _BUILD.findall(source.read_text(errors="replace")):
        return dict(stated)
    return {level: f"{COMPILERS[source.suffix]} -{level} -g" for level in ("O0", "O2")}


def ir_path(source, variant):
    return source.with_name(f"{source.stem}.{variant}.ll")


def compile_all(sources, destination=None, only=None):
    """Compile in the order given, so that a Fortran module may use an earlier one from the same folder."""
    with tempfile.TemporaryDirectory() as scratch:
        for source in sources:
            folder = Path(scratch, source.parent.name)
            shutil.copytree(source.parent, folder, ignore=shutil.ignore_patterns("*.ll"), dirs_exist_ok=True)
            for variant, command in variants(source).items():
                if only in (None, variant):
                    output = (destination or source.parent) / ir_path(source, variant).name
                    _compile(command, folder / source.name, output)


def _compile(command, source, output):
    emit = ["--emit=llvm-ir"] if source.suffix == ".rs" else ["-S", "-emit-llvm"]
    built = source.with_name(output.name)
    arguments = [*shlex.split(command), *emit, source.name, "-o", built.name]
    subprocess.run(arguments, cwd=source.parent, env={**os.environ, "PWD": _HERE}, check=True)
    text = built.read_bytes()
    for folder in (_HERE, source.parent):
        text = text.replace(f'directory: "{folder}"'.encode(), b'directory: "."')
        text = text.replace(f'filename: "{folder}/'.encode(), b'filename: "')
    output.write_bytes(text)
    if (remarks := built.with_suffix(".opt.yaml")).exists():
        shutil.copyfile(remarks, output.with_suffix(".opt.yaml"))

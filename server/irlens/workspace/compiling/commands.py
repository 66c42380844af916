"""The command line that makes each compiler write IR with all that irlens reads."""

import re
import tomllib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from irlens.workspace.compiling.database import Entry
from irlens.workspace.compiling.flags import folders
from irlens.workspace.compiling.languages import Language
from irlens.workspace.remarks import PASSES

HOST_ONLY = ("--cuda-host-only", "--offload-host-only")
DEVICE_ONLY = ("--cuda-device-only", "--offload-device-only")
_ARCHITECTURE = ("--offload-arch=", "--cuda-gpu-arch=")
_MAIN = re.compile(rb"^(?:pub\s+)?fn\s+main\s*\(", re.MULTILINE)


def clang_arguments(entry: Entry, project: Sequence[str], user: Sequence[str], output: Path) -> list[str]:
    words = [*project, "-g", "-fstandalone-debug", *user]
    if is_for_gpu(entry.language, words):
        # One file of IR is for one processor.
        surplus = [word for word in words if word.startswith(_ARCHITECTURE)][:-1]
        for word in surplus:
            words.remove(word)
        if not any(word in HOST_ONLY for word in words):
            words += ["--cuda-device-only", "--cuda-noopt-device-debug"]
    words += ["-w", "-fno-crash-diagnostics", f"-fmodules-cache-path={output.parent}"]
    return [*words, *_emitting(output), str(entry.file)]


def is_for_gpu(language: Language, words: Sequence[str]) -> bool:
    stated = [second if first == "-x" else first[2:] for first, second in pairwise([*words, ""]) if first[:2] == "-x"]
    return [language, *stated][-1] in ("cuda", "hip")


def remark_arguments(output: Path) -> list[str]:
    file = output.with_suffix(".opt.yaml")
    return [
        "-fsave-optimization-record",
        f"-foptimization-record-file={file}",
        f"-foptimization-record-passes={PASSES}",
    ]


def flang_arguments(
    entry: Entry, project: Sequence[str], user: Sequence[str], output: Path, modules: Sequence[Path]
) -> list[str]:
    """`modules` are searched first, since the build's own module files may be stale, or another compiler's."""
    built = [entry.directory, *folders(entry, "-J", "-module-dir", "-module")]
    words = [*(f"-I{folder}" for folder in modules), *project, "-g", *user, *(f"-I{folder}" for folder in built)]
    return [*words, "-module-dir", str(output.parent), *_emitting(output), str(entry.file)]


def for_modules_only(command: Sequence[str]) -> tuple[str, ...]:
    """Of flang's command for IR, one that stops when it has written the module files."""
    return *(word for word in command if word not in ("-S", "-emit-llvm")), "-fsyntax-only"


def rustc_arguments(entry: Entry, user: Sequence[str], output: Path) -> list[str]:
    defaults = {
        "--edition": _stated(entry.file, "edition") or "2021",
        "--crate-name": _crate_name(entry.file),
        "--crate-type": "bin" if _MAIN.search(entry.file.read_bytes()) else "lib",
    }
    given = {word.partition("=")[0] for word in user}
    words = [f"{option}={value}" for option, value in defaults.items() if option not in given]
    # Without link-dead-code, a library has no code for a small function: each caller would compile its own.
    words += ["-Cdebuginfo=2", "-Ccodegen-units=1", "-Clink-dead-code", "-Awarnings"]
    words += [re.sub(r"^-O([0-3sz])$", r"-Copt-level=\1", word) for word in user if word != "-g"]
    return [*words, "--emit=llvm-ir", "-o", str(output), str(entry.file)]


def _emitting(output: Path) -> list[str]:
    return ["-S", "-emit-llvm", "-o", str(output)]


def _crate_name(root: Path) -> str:
    name = _stated(root, "name") if root.stem in ("lib", "main") else None
    return re.sub(r"\W", "_", name or root.stem)


def _stated(source: Path, key: str) -> str | None:
    """By the nearest package or workspace which states it."""
    for folder in source.parents:
        try:
            manifest = tomllib.loads((folder / "Cargo.toml").read_text("utf-8"))
        except (OSError, ValueError):
            continue
        for table in (manifest, manifest.get("workspace", {})):
            if isinstance(value := table.get("package", {}).get(key), str):
                return value
    return None

"""The system's own LLVM, for what the bundled one is too old for, or where there is none."""

import os
import re
from contextlib import suppress
from functools import lru_cache

from irlens.llvm import child

_VERSION = re.compile(rb"(?:LLVM|clang|flang|flang-new) version (\d+)")


def installed(tool: str, at_least: int = 0) -> list[tuple[int, str]]:
    """The release and path of each `llvm-dis`, `llvm-dis-23` and so on in `PATH`, newest first. `tool` is a pattern."""
    found = [each for each in _installed(tool, os.environ.get("PATH", "")) if each[0] >= at_least]
    return sorted(found, key=lambda each: -each[0])


@lru_cache
def _installed(tool: str, search_path: str) -> list[tuple[int, str]]:
    pattern, paths = re.compile(rf"{tool}(?:-?(\d\d))?(?:\.exe)?"), dict[str, str]()
    # A relative folder would lead into the working one, which may be an untrusted workspace.
    for folder in filter(os.path.isabs, search_path.split(os.pathsep)):
        with suppress(OSError):
            for name in filter(pattern.fullmatch, os.listdir(folder)):
                if os.access(path := os.path.join(folder, name), os.X_OK):
                    paths.setdefault(name, path)
    return [(int(re.sub(r"\D", "", name) or _release(path)), path) for name, path in paths.items()]


def _release(path: str) -> int:
    try:
        found = _VERSION.search(child.run([path, "--version"], b"", timeout=10).stdout)
    except child.LLVMError:
        return 0
    return int(found[1]) if found else 0

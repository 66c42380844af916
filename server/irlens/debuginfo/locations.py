"""Places in the source program."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache

_SYSTEM_PATH = re.compile(
    r"^/usr/(local/)?(include|lib\d*)/|/include/c\+\+/|/lib\d*/clang/|/sysroot/usr/include/|\.sdk/usr/include/"
    r"|^/rustc/|^/rust/deps/|^/usr/src/rustc-|/lib/rustlib/|/Microsoft Visual Studio/|/Windows Kits/"
)


@dataclass(frozen=True, slots=True)
class Location:
    file: str  # as the debug info has it: untrusted, and perhaps relative to `directory`
    directory: str
    line: int
    column: int = 0
    function: str | None = None
    inlined_at: Location | None = None


@lru_cache(maxsize=1024)
def is_system_file(file: str, directory: str) -> bool:
    path = posixpath.normpath(posixpath.join(directory.replace("\\", "/"), file.replace("\\", "/")))
    return _SYSTEM_PATH.search(path) is not None

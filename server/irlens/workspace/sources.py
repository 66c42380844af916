"""Reads source lines. A file name in debug info is untrusted: it may name a device, a huge file or a secret."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath

from irlens.debuginfo.locations import Location
from irlens.features.common.sources import SourceLine
from irlens.workspace.inputs import decode

LARGEST_SOURCE = 16 * 2**20  # the SQLite amalgamation is 9 MB


class SourceFiles:
    """Finds the sources of the IR in `ir_folder`. With `roots`, only under those or a folder of `source_map`."""

    def __init__(self, ir_folder: Path, source_map: Mapping[str, str] = {}, roots: Sequence[Path] | None = None):
        self._ir_folder = ir_folder
        self._mapped = sorted(
            ((_normal(prefix), Path(local).expanduser()) for prefix, local in source_map.items()),
            key=lambda pair: -len(pair[0]),
        )
        folders = [*(roots or ()), *(local for _, local in self._mapped)]
        self._roots = None if roots is None else [folder.resolve() for folder in folders]

    def path(self, location: Location) -> Path | None:
        return next((path for candidate in self._candidates(location) if (path := self._allowed(candidate))), None)

    def line(self, location: Location) -> SourceLine | None:
        path = self.path(location)
        if not path:
            return None
        try:
            status = path.stat()
            lines = _lines(path, status.st_size, status.st_mtime_ns)
        except OSError:
            return None
        if not 0 < location.line <= len(lines):
            return None
        return SourceLine(str(path), lines[location.line - 1].rstrip("\r"), path.as_uri())

    def _candidates(self, location: Location) -> Iterator[Path]:
        file = _normal(location.file)
        whole = file if file[1:3] == ":/" else _normal(posixpath.join(_normal(location.directory), file))
        for prefix, local in self._mapped:
            if PurePosixPath(whole).is_relative_to(prefix):
                yield local / PurePosixPath(whole).relative_to(prefix)
        if not whole.startswith("//"):  # on Windows, merely looking would contact that host
            yield self._ir_folder / whole
            yield self._ir_folder / file  # IR that was moved together with its source

    def _allowed(self, candidate: Path) -> Path | None:
        try:
            path = candidate.resolve()
            if self._roots is not None and not any(path.is_relative_to(root) for root in self._roots):
                return None
            return path if path.is_file() and path.stat().st_size <= LARGEST_SOURCE else None
        except (OSError, ValueError, RuntimeError):  # a name too long, a NUL in it, a loop of links
            return None


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


@lru_cache(maxsize=32)
def _lines(path: Path, size: int, _modified: int) -> list[str]:
    """Reads no more than the stated size, as a file under /proc claims to be empty and may never end."""
    with path.open("rb") as file:
        data = decode(file.read(size))
    return [] if not data or b"\0" in data else data.decode(errors="replace").split("\n")

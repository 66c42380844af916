"""Reads source lines. A file name in debug info is untrusted: it may name a device, a huge file or a secret."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from irlens.debuginfo.locations import Location
from irlens.debuginfo.stamps import Stamp, Stamps, whole_path
from irlens.features.common.sources import SourceLine
from irlens.workspace.inputs import decode
from irlens.workspace.source_changes import has_changed

LARGEST_SOURCE = 16 * 2**20  # the SQLite amalgamation is 9 MB


class SourceFiles:
    """Finds the sources of the IR in `ir_folder`. With `roots`, only under those or a folder of `source_map`."""

    def __init__(
        self,
        ir_folder: Path,
        source_map: Mapping[str, str] = {},
        roots: Sequence[Path] | None = None,
        stamps: Callable[[], Stamps] = dict,
    ) -> None:
        self._stamps = stamps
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
        text = self._text(location)
        if not text or not 0 < location.line <= len(text.lines) or self._differs(text, location):
            return None
        return SourceLine(str(text.path), text.lines[location.line - 1].rstrip("\r"), text.path.as_uri())

    def code(self, location: Location) -> str | None:
        line = self.line(location)
        return line.text if line else None

    def is_changed(self, location: Location) -> bool:
        text = self._text(location)
        return text is not None and self._differs(text, location)

    def _text(self, location: Location) -> "_Text | None":
        path = self.path(location)
        if not path:
            return None
        try:
            status = path.stat()
            return _read(path, status.st_size, status.st_mtime_ns)
        except OSError:
            return None

    def _differs(self, text: "_Text", location: Location) -> bool:
        stamp = self._stamps().get(whole_path(location.file, location.directory))
        if stamp and stamp is not text.judged:
            text.judged, text.differs = stamp, has_changed(text.data, text.lines, stamp)
        return stamp is not None and text.differs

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


@dataclass(slots=True)
class _Text:
    path: Path
    data: bytes
    lines: list[str]
    judged: Stamp | None = None  # the last one that it was held to
    differs: bool = False


@lru_cache(maxsize=32)
def _read(path: Path, size: int, _modified: int) -> _Text | None:
    """Reads no more than the stated size, as a file under /proc claims to be empty and may never end."""
    with path.open("rb") as file:
        data = file.read(size)
    text = decode(data)
    return None if not text or b"\0" in text else _Text(path, data, text.decode(errors="replace").split("\n"))

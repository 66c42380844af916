"""The cache's folder. An entry is one file that appears whole or not at all, so runs need no lock to share it."""

import os
import re
import tempfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MOST_BYTES = 512 * 2**20
_SHELVES = 32  # Each is a folder with its share of the room, so that a writer need look through only one.
_BLOCK = 4096  # bytes that even the smallest file takes
_OURS = re.compile(r"[0-9a-f]{64}(?:\.\w+)?")  # an entry, or the draft of one


@dataclass(frozen=True, slots=True)
class Store:
    """A folder that cannot be read or written is a cache that holds nothing."""

    folder: Path
    most_bytes: int = MOST_BYTES

    def read(self, key: bytes) -> bytes | None:
        path = self._path(key)
        try:
            data = zlib.decompress(path.read_bytes())  # Its checksum tells a damaged file.
        except (OSError, zlib.error):
            return None
        with suppress(OSError):
            os.utime(path)
        return data.removeprefix(key) if data.startswith(key) else None

    def write(self, key: bytes, data: bytes) -> None:
        path, packed = self._path(key), zlib.compress(key + data, 1)
        room = self.most_bytes // _SHELVES - _occupied(len(packed))
        if room < 0:
            return
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)  # Entries hold names from the user's code.
            path.parent.mkdir(0o700, exist_ok=True)
            _evict(path.parent, room)
            handle, draft = tempfile.mkstemp(prefix=f"{path.name}.", dir=path.parent)
            with open(handle, "wb") as file:
                file.write(packed)
            os.replace(draft, path)

    def _path(self, key: bytes) -> Path:
        return self.folder / f"{key[0] % _SHELVES:02}" / key.hex()


def default_store() -> Store | None:
    """None if the user has switched the cache off."""
    chosen = os.environ.get("IRLENS_CACHE")
    if chosen:
        return None if chosen == "off" else Store(Path(os.path.abspath(os.path.expanduser(chosen))))
    from platformdirs import user_cache_path

    return Store(user_cache_path("irlens", appauthor=False))


def _evict(shelf: Path, room: int) -> None:
    """The longest unused go first, and in time the drafts that killed runs have left."""
    entries = []
    for entry in os.scandir(shelf):
        with suppress(FileNotFoundError):  # Another run has just evicted it.
            if _OURS.fullmatch(entry.name):
                entries.append((entry.stat().st_mtime_ns, _occupied(entry.stat().st_size), entry.path))
    surplus = sum(size for _, size, _ in entries) - room
    for _, size, path in sorted(entries) if surplus > 0 else ():
        Path(path).unlink(missing_ok=True)
        if (surplus := surplus - size) <= 0:
            break


def _occupied(size: int) -> int:
    return (size // _BLOCK + 1) * _BLOCK

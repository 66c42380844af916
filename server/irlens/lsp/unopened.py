"""Files that are too large for the editor to send. The client shows one function, and asks about the file on disk."""

import asyncio
import gc

from irlens.lsp.uris import path_of
from irlens.settings import Settings
from irlens.workspace.background.scan import Stamp, stamp_of
from irlens.workspace.documents import Document
from irlens.workspace.inputs import Input

_KEPT = 120  # seconds after the last request


class Unopened:
    """Holds one file at a time, and only while it is in use."""

    def __init__(self) -> None:
        self.uris: set[str] = set()  # those that a function was shown of
        self._held: tuple[Document, Stamp | None, Settings] | None = None
        self._release: asyncio.TimerHandle | None = None

    def document(self, uri: str, settings: Settings) -> Document | None:
        """Raises `InputError` if the file cannot be read."""
        path = path_of(uri) if uri in self.uris else None
        if not (path and path.is_file()):
            return None
        stamp = stamp_of(path)
        if not self._held or (self._held[0].uri, *self._held[1:]) != (uri, stamp, settings):
            self._drop()
            data = Input(str(path), path, is_bitcode=False, size=stamp[0] if stamp else 0).read()
            self._held = Document(uri, path, data, settings), stamp, settings
        if self._release:
            self._release.cancel()
        self._release = asyncio.get_running_loop().call_later(_KEPT, self._drop)
        return self._held[0]

    def _drop(self) -> None:
        if self._held:
            self._held = None
            gc.collect()  # A module is full of cycles.

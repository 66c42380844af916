"""Keeps the listings that the editor was given in step with the build."""

import asyncio
import contextlib
import tempfile
from functools import cached_property, partial
from pathlib import Path

from irlens.lsp.uris import real
from irlens.workspace.background.jobs import run_apart
from irlens.workspace.background.scan import Stamp, stamp_of
from irlens.workspace.inputs import InputError
from irlens.workspace.listings import Origin, rewrite_listing


class Listings:
    def __init__(self) -> None:
        self.origins: dict[Path, Origin] = {}
        self._followed: dict[Path, Stamp | None] = {}  # of bitcode, with its stamp when it was written out
        self.writing = asyncio.Lock()
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    @cached_property
    def scratch(self) -> Path:
        self._folder = tempfile.TemporaryDirectory(prefix="irlens-", ignore_cleanup_errors=True)
        return real(self._folder.name)

    def remove_all(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def follow(self, path: Path, origin: Origin) -> None:
        """With no stamp yet, as the bitcode may have changed while it was read."""
        self.origins[path] = origin
        self._followed[path] = None

    async def refresh(self) -> None:
        async with self.writing:
            for path, known in list(self._followed.items()):
                origin = self.origins[path]
                self._followed[path] = stamp = stamp_of(origin.path)
                if stamp and stamp != known:
                    with contextlib.suppress(InputError):  # It is still being written, and will change again.
                        await run_apart(partial(rewrite_listing, path, origin))

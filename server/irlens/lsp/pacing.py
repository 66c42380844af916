"""Lets a request that goes over a whole file give way to the others."""

import asyncio
import time
from collections.abc import Iterable
from typing import TypeVar

from irlens.lsp.server import Server, TextChanged
from irlens.workspace.documents import Document

T = TypeVar("T")

_FIRST_SLICE = 0.05  # seconds; one screen of an editor is done within it, and so without a pause
_SLICE = 0.004  # seconds of work
_PAUSE = 0.001  # A request takes several turns of the event loop, so yielding for one turn would not let it through.


async def paced(server: Server, document: Document, items: Iterable[T]) -> list[T]:
    """Works through a lazy sequence, and gives up if the document changes meanwhile."""
    revision, due = server.documents.revision(document.uri), time.monotonic() + _FIRST_SLICE
    found = []
    for item in items:
        found.append(item)
        if time.monotonic() > due:
            await asyncio.sleep(_PAUSE)
            if server.documents.revision(document.uri) != revision:
                raise TextChanged()
            due = time.monotonic() + _SLICE
    return found

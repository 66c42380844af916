"""The server's side: the open documents, and the checker that is told of every change to them."""

import asyncio
import gc
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from irlens.settings import Hints, Settings
from irlens.workspace.background import messages
from irlens.workspace.background.checker import check_documents
from irlens.workspace.background.process import Child, Ended
from irlens.workspace.documents import Document
from irlens.workspace.listings import Origin

_RESTARTS = 3


class Session:
    """Lives on the event loop. `listener` gets the checker's current reports, its progress and its log."""

    def __init__(self, listener: Callable[[object], None]) -> None:
        self.settings = Settings()
        self.roots: tuple[Path, ...] = ()
        self._listener = listener
        self._loop = asyncio.get_running_loop()
        self._documents: dict[str, Document] = {}
        self._revisions: dict[str, int] = {}
        self._numbers = itertools.count()
        self._questions: dict[int, asyncio.Future[list[messages.WorkspaceSymbol]]] = {}
        self._restarts = 0
        self._checker: Child | None = self._start_checker()

    def __iter__(self) -> Iterator[Document]:
        return iter(self._documents.values())

    def get(self, uri: str) -> Document | None:
        return self._documents.get(uri)

    def revision(self, uri: str) -> int | None:
        """Changes with the text, and is never used again."""
        return self._revisions.get(uri)

    def configure(self, settings: Settings, roots: tuple[Path, ...]) -> None:
        before, self.settings, self.roots = self._checker_configuration(), settings, roots
        for document in self:
            document.configure(settings, roots)
        if self._checker_configuration() != before:
            self.tell(self._checker_configuration())

    def open(self, uri: str, path: Path | None, data: bytes, version: int, origin: Origin | None) -> None:
        self.tell(messages.Open(uri, self._revise(uri), path, data, origin))  # first, so that both index it at once
        self._documents[uri] = Document(uri, path, data, self.settings, version, origin, self.roots)

    def edit(self, document: Document, start: int, end: int, new: bytes) -> None:
        self.tell(messages.Edit(document.uri, self._revise(document.uri), start, end, new))
        document.module.edit(start, end, new)

    def focus(self, uri: str, first: int, last: int) -> None:
        if uri in self._documents:
            self.tell(messages.Focus(uri, first, last))

    def close(self, uri: str) -> None:
        del self._documents[uri], self._revisions[uri]
        self.tell(messages.Close(uri))
        self._loop.call_soon(gc.collect)  # A module is full of cycles.

    async def symbols(self, query: str, exact: bool) -> list[messages.WorkspaceSymbol]:
        if not self._checker:
            return []
        id = next(self._numbers)
        self._questions[id] = self._loop.create_future()
        self.tell(messages.FindSymbols(id, query, exact))
        try:
            return await self._questions[id]
        finally:
            del self._questions[id]

    def tell(self, message: object) -> None:
        if self._checker:
            self._checker.send(message)

    def _revise(self, uri: str) -> int:
        self._revisions[uri] = next(self._numbers)
        return self._revisions[uri]

    def _checker_configuration(self) -> messages.Configure:
        """Without the settings that the checker has no use for."""
        return messages.Configure(replace(self.settings, hints=Hints()), self.roots)

    def _start_checker(self) -> Child:
        return Child(check_documents, lambda message: self._loop.call_soon_threadsafe(self._receive, message))

    def _receive(self, message: object) -> None:
        match message:
            case messages.Symbols(id, found):
                self._answer(id, found)
            case messages.Report(uri, revision) if revision != self.revision(uri):
                pass
            case Ended(status):
                self._restart_checker(status)
            case _:
                self._listener(message)

    def _answer(self, id: int, found: list[messages.WorkspaceSymbol]) -> None:
        if (question := self._questions.get(id)) and not question.done():
            question.set_result(found)

    def _restart_checker(self, status: int) -> None:
        for id in self._questions:
            self._answer(id, [])
        self._restarts += 1
        self._checker = self._start_checker() if self._restarts <= _RESTARTS else None
        self._listener(messages.CheckerLost(status, restarted=self._checker is not None))
        self.tell(self._checker_configuration())
        for uri, document in self._documents.items():
            data = bytes(document.module.buffer.data)
            self.tell(messages.Open(uri, self._revisions[uri], document.path, data, document.origin))

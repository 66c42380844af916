"""The language server: what its handlers share, and how they are registered."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError, JsonRpcInvalidParams

from irlens.lsp.listings import Listings
from irlens.lsp.progress import ProgressBars
from irlens.lsp.protocol import Protocol
from irlens.lsp.reports import Reports
from irlens.lsp.translator import Translator
from irlens.lsp.unopened import Unopened
from irlens.workspace.background import messages
from irlens.workspace.background.session import Session
from irlens.workspace.documents import Document
from irlens.workspace.inputs import InputError

F = TypeVar("F", bound=Callable[..., Any])


class RequestFailed(JsonRpcException):
    """The request was sound, but cannot be met. The message is for the user."""

    CODE = types.LSPErrorCodes.RequestFailed.value


class TextChanged(JsonRpcException):
    """An edit came while the answer was being made. The client asks again if it still wants one."""

    CODE = types.LSPErrorCodes.ContentModified.value
    MESSAGE = "the text has changed"


@dataclass(frozen=True, slots=True)
class _Handler:
    method: str
    function: Callable[..., Any]
    options: object
    params: type | None


_HANDLERS: list[_Handler] = []


def handles(method: str, options: object = None, params: type | None = None) -> Callable[[F], F]:
    """Marks a function of the server and the parameters. A request of irlens's own names the type of its `params`."""

    def register(function: F) -> F:
        _HANDLERS.append(_Handler(method, function, options, params))
        return function

    return register


@dataclass(slots=True)
class View:
    """Where the user is in a document."""

    line: int = 0
    hinted: range | None = None  # the lines that got hints, when the client asked for more
    is_noted: bool = False


class Server(Translator):
    protocol: Protocol

    def __init__(self) -> None:
        """Needs a running event loop."""
        super().__init__("irlens", version("irlens"), protocol_cls=Protocol)
        self.documents = Session(self._hear)
        self.reports = Reports(self)
        self.views: dict[str, View] = {}
        self.listings = Listings()
        self.unopened = Unopened()
        self.client_name: str | None = None
        self.setting_faults: list[str] = []
        self._progress = ProgressBars(self)
        self._tasks: set[asyncio.Task[None]] = set()
        for handler in _HANDLERS:
            self.feature(handler.method, handler.options)(handler.function)
            if handler.params:
                self.protocol.add_request_type(handler.method, handler.params)

    def document(self, uri: str) -> Document:
        try:
            if document := self.documents.get(uri) or self.unopened.document(uri, self.settings):
                return document
        except InputError as error:
            raise RequestFailed(str(error)) from None
        raise JsonRpcInvalidParams(f"{uri} is not open")

    async def workspace_symbols(self, query: str, exact: bool) -> list[messages.WorkspaceSymbol]:
        return await self.documents.symbols(query, exact)

    def visit(self, document: Document, line: int) -> None:
        """The user is at this line: it is checked first, and gets hints."""
        view = self.views.get(document.uri, View())
        view.line = line
        self.documents.focus(document.uri, line, line)
        if view.hinted and line not in view.hinted:
            view.hinted = None
            self.refresh_hints()

    def refresh_hints(self) -> None:
        if self.supports("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)

    def announce_build(self) -> None:
        if isinstance(experimental := self.capability("experimental"), dict) and experimental.get("irlensBuildChanged"):
            self.protocol.notify("irlens/buildChanged", {})

    def show(self, type: types.MessageType, text: str) -> None:
        self.window_show_message(types.ShowMessageParams(type, f"irlens: {text}"))

    def log_faults(self, document: Document) -> None:
        for fault in document.take_faults():
            self._log(messages.Log(fault, is_fault=True))

    def report_server_error(self, error: Exception, source: object) -> None:
        """A refused request has had its answer. Anything else is a fault of irlens."""
        if isinstance(error, JsonRpcInternalError):
            trace = "".join((error.data or {}).get("traceback", ()))
            self._log(messages.Log(f"{trace}{error}", is_fault=True))
        elif not isinstance(error, JsonRpcException):
            self._log(messages.Log(repr(error), is_fault=True))

    def _log(self, log: messages.Log) -> None:
        type = types.MessageType.Error if log.is_fault else types.MessageType.Warning
        self.window_log_message(
            types.LogMessageParams(type, f"internal fault: {log.text}" if log.is_fault else log.text)
        )

    async def _follow_build(self) -> None:
        await self.listings.refresh()
        self.announce_build()

    def _hear(self, message: object) -> None:
        match message:
            case messages.Report():
                self.reports.receive(message)
            case messages.Progress():
                self._progress.update(message)
            case messages.Rebuilt():
                task = asyncio.create_task(self._follow_build())
                self._tasks.add(task)  # The loop itself holds a task only weakly.
                task.add_done_callback(self._tasks.discard)
            case messages.Log():
                self._log(message)
            case messages.CheckerLost(status, restarted):
                self._progress.end_all()
                text = f"the process that finds diagnostics ended with status {status}"
                if restarted:
                    self._log(messages.Log(f"{text}, and was started again"))
                else:
                    self.show(types.MessageType.Error, f"{text} once too often; restart the server to get them back")

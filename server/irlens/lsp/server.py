"""The language server: what its handlers share, and how they are registered."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types, validators
from pygls.exceptions import JsonRpcException, JsonRpcInternalError, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from irlens.debuginfo.locations import Location
from irlens.lsp.positions import Mapper
from irlens.lsp.progress import ProgressBars
from irlens.lsp.protocol import Protocol
from irlens.lsp.reports import Reports
from irlens.settings import Settings
from irlens.workspace.background import messages
from irlens.workspace.background.session import Session
from irlens.workspace.documents import Document, sources_for
from irlens.workspace.sources import SourceFiles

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


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        """Needs a running event loop."""
        super().__init__("irlens", version("irlens"), protocol_cls=Protocol)
        self.documents = Session(self._hear)
        self.reports = Reports(self)
        self.views: dict[str, View] = {}
        self.client_name: str | None = None
        self.setting_faults: list[str] = []
        self._progress = ProgressBars(self)
        for handler in _HANDLERS:
            self.feature(handler.method, handler.options)(handler.function)
            if handler.params:
                self.protocol.add_request_type(handler.method, handler.params)

    @property
    def settings(self) -> Settings:
        return self.documents.settings

    @property
    def roots(self) -> list[Path]:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]
        return [path for uri in uris if uri and (path := path_of(uri))]

    @cached_property
    def scratch(self) -> tempfile.TemporaryDirectory[str]:
        """For files that the editor must be able to open. It is removed at exit."""
        return tempfile.TemporaryDirectory(prefix="irlens-", ignore_cleanup_errors=True)

    def capability(self, path: str) -> Any:
        """The client's, by a path such as `workspace.configuration`; None if it states none."""
        return reduce(lambda value, name: value and getattr(value, name), path.split("."), self.client_capabilities)

    def supports(self, path: str) -> bool:
        return bool(self.capability(path))

    def document(self, uri: str) -> Document:
        if document := self.documents.get(uri):
            return document
        raise JsonRpcInvalidParams(f"{uri} is not open")

    def mapper(self, document: Document) -> Mapper:
        return Mapper(document.module.buffer, self.workspace.position_encoding or types.PositionEncodingKind.Utf16)

    def sources(self, document: Document) -> SourceFiles:
        return sources_for(document.path, self.documents.roots, self.settings)

    def source_location(self, document: Document, location: Location) -> types.Location | None:
        """None unless the file exists and may be shown."""
        path = self.sources(document).path(location)
        if not path or location.line > validators.UINTEGER_MAX_VALUE:
            return None
        line = self.sources(document).line(location)
        before = line.text.encode()[: max(location.column - 1, 0)] if line else b""
        position = types.Position(max(location.line - 1, 0), self.mapper(document).width(before))
        return types.Location(path.as_uri(), types.Range(position, position))

    async def workspace_symbols(self, query: str, exact: bool) -> list[messages.WorkspaceSymbol]:
        return await self.documents.symbols(query, exact)

    def visit(self, document: Document, line: int) -> None:
        """The user is at this line: it is checked first, and gets hints."""
        view = self.views[document.uri]
        view.line = line
        self.documents.tell(messages.Focus(document.uri, line, line))
        if view.hinted and line not in view.hinted:
            view.hinted = None
            self.refresh_hints()

    def refresh_hints(self) -> None:
        if self.supports("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)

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

    def _hear(self, message: object) -> None:
        match message:
            case messages.Report():
                self.reports.receive(message)
            case messages.Progress():
                self._progress.update(message)
            case messages.Log():
                self._log(message)
            case messages.CheckerLost(status, restarted):
                self._progress.end_all()
                text = f"the process that finds diagnostics ended with status {status}"
                if restarted:
                    self._log(messages.Log(f"{text}, and was started again"))
                else:
                    self.show(types.MessageType.Error, f"{text} once too often; restart the server to get them back")


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path and "\0" not in path else None

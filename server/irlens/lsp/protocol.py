"""pygls's protocol, with an answer for every request and without its copy of each document."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any, BinaryIO

import attrs
import cattrs
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from irlens.lsp.enumerations import ignore_unknown_values
from irlens.lsp.framing import Unreadable, messages
from irlens.workspace.background.process import widen_pipe

# pygls would keep each text, and split it into lines again at every keystroke.
_OWN_SYNC = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)
_FIRST_MESSAGES = (*_OWN_SYNC, types.TEXT_DOCUMENT_HOVER, types.TEXT_DOCUMENT_INLAY_HINT)


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: cattrs.Converter) -> None:
        super().__init__(server, converter)
        ignore_unknown_values(converter)
        self._custom_requests: dict[str, type] = {}
        self._queued: set[int | str] = set()  # requests that are read, and neither started nor cancelled
        self._inbox: asyncio.Queue[dict[str, Any] | Unreadable | None] = asyncio.Queue()
        self._when_idle: Mapping[float, Callable[[], None]] = {}
        self._timers: list[asyncio.TimerHandle] = []
        for method in _OWN_SYNC:
            del self.fm.builtin_features[method]
        for method in _FIRST_MESSAGES:  # cattrs compiles a reader at first use, which the user would wait for.
            converter.get_structure_hook(types.METHOD_TO_TYPES[method][0])

    def add_request_type(self, method: str, params: type) -> None:
        fields: dict[str, Any] = {"id": int | str, "method": str, "jsonrpc": str, "params": params}
        typed = {name: attrs.field(type=type) for name, type in fields.items()}
        self._custom_requests[method] = attrs.make_class("CustomRequest", typed)

    def get_message_type(self, method: str) -> type[Any] | None:
        return self._custom_requests.get(method) or super().get_message_type(method)

    async def run(self, when_idle: Mapping[float, Callable[[], None]]) -> int:
        """Serves standard input and output, and returns the exit status. `when_idle` has work for pauses so long."""
        loop = asyncio.get_running_loop()
        self._when_idle = when_idle
        self.set_writer(StdoutWriter(sys.stdout.buffer))
        # A stream of its own: Python cannot shut down while a thread is reading `sys.stdin`.
        stream = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        widen_pipe(stream)
        threading.Thread(target=self._read, args=(stream, loop), daemon=True).start()
        while (message := await self._inbox.get()) is not None:
            self._receive(message)
            del message  # It may hold a whole file.
            self._start_pause()
            await asyncio.sleep(0)  # An `async` handler starts now, on the text that the client meant.
        return 0 if self._shutdown else 1

    def _send_response(self, *arguments: Any, **named: Any) -> None:
        super()._send_response(*arguments, **named)
        self._start_pause()

    def _start_pause(self) -> None:
        for timer in self._timers:
            timer.cancel()
        self._timers = [asyncio.get_running_loop().call_later(*each) for each in self._when_idle.items()]

    def stop(self) -> None:
        self._inbox.put_nowait(None)

    def _read(self, stream: BinaryIO, loop: asyncio.AbstractEventLoop) -> None:
        """Runs ahead of the handlers, so that it sees a cancellation while its request still waits."""
        try:
            for message in messages(stream):
                match message:
                    case {"method": types.CANCEL_REQUEST, "params": {"id": int(id) | str(id)}}:
                        self._queued.discard(id)
                    case {"method": _, "id": int(id) | str(id)}:
                        self._queued.add(id)
                loop.call_soon_threadsafe(self._inbox.put_nowait, message)
                del message
        finally:
            loop.call_soon_threadsafe(self.stop)

    def _receive(self, message: dict[str, Any] | Unreadable) -> None:
        match message:
            case Unreadable(reason):
                self._refuse(None, types.ErrorCodes.ParseError, reason)
            case {"method": types.EXIT}:
                self.stop()
            case {"jsonrpc": self.VERSION, "method": str(method), "id": int(id) | str(id)}:
                self._start_request(id, method, message)
            case {"jsonrpc": self.VERSION, "method": str()} if "id" not in message:
                if self._workspace is not None:
                    self._dispatch(None, message)
            case {"jsonrpc": self.VERSION, "id": int() | str()} if "method" not in message:
                self._dispatch(None, message)
            case {"id": int(id) | str(id)}:
                self._queued.discard(id)
                self._refuse(id, types.ErrorCodes.InvalidRequest, "not a JSON-RPC 2.0 request")
            case _:
                self._refuse(None, types.ErrorCodes.InvalidRequest, "a message is not JSON-RPC 2.0")

    def _start_request(self, id: int | str, method: str, message: dict[str, Any]) -> None:
        wanted = id in self._queued
        self._queued.discard(id)
        if not wanted:
            self._refuse(id, types.LSPErrorCodes.RequestCancelled, "cancelled")
        elif self._shutdown:
            self._refuse(id, types.ErrorCodes.InvalidRequest, "the server is shutting down")
        elif self._workspace is None and method != types.INITIALIZE:
            self._refuse(id, types.ErrorCodes.ServerNotInitialized, "the first request must be initialize")
        elif method not in self.fm.features and method not in self.fm.builtin_features:
            self._refuse(id, types.ErrorCodes.MethodNotFound, f"unknown method {method}")
        else:
            self._dispatch(id, message)

    def _dispatch(self, id: int | str | None, message: dict[str, Any]) -> None:
        method = message.get("method")
        if method and not self.get_message_type(method):
            return  # A notification that is no part of the protocol may be passed over.
        try:
            structured = self.structure_message(message)
        except JsonRpcException as error:
            faults = "; ".join(cattrs.transform_error(error.__cause__ or error))
            self._refuse(id, types.ErrorCodes.InvalidParams, f"malformed {method or 'response'}: {faults}")
        else:
            self.handle_message(structured)

    def _refuse(self, id: int | str | None, code: int, reason: str) -> None:
        if id is None:
            shown = types.ShowMessageParams(types.MessageType.Error, f"irlens: {reason}")
            self.notify(types.WINDOW_SHOW_MESSAGE, shown)
        else:
            self._send_response(id, error=types.ResponseError(code, reason))

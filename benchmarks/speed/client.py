"""The least LSP client that can time a server on stdio."""

import copy
import itertools
import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import IO, Any, cast

import psutil

IRLENS = [sys.executable, "-c", "from irlens.cli import main; main()"]
_PATIENCE = 600  # seconds


def frame(**message: Any) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def at(line: int, character: int = 0) -> dict[str, int]:
    return {"line": line, "character": character}


class Client:
    """A server with one document. It is a context manager."""

    def __init__(self, uri: str) -> None:
        self._document = {"uri": uri}
        self._server = subprocess.Popen([*IRLENS, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.process = psutil.Process(self._server.pid)
        self._replies: queue.Queue[dict[str, Any]] = queue.Queue()
        self._reports: queue.Queue[dict[str, Any]] = queue.Queue()
        self._ids = itertools.count(1)
        self._version = 0
        threading.Thread(target=self._read, daemon=True).start()
        self._request("initialize", {"processId": os.getpid(), "rootUri": None, "capabilities": {}})
        self.send(frame(method="initialized", params={}))

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self._request("shutdown", None)
        self.send(frame(method="exit"))
        self._server.wait(_PATIENCE)

    def for_document(self, uri: str) -> "Client":
        """The same server, asked about another document."""
        other = copy.copy(self)
        other._document, other._version = {"uri": uri}, 0
        return other

    def send(self, message: bytes) -> None:
        pipe = cast(IO[bytes], self._server.stdin)
        pipe.write(message)
        pipe.flush()

    def opening(self, text: str) -> bytes:
        """The message, so that writing it need not be timed."""
        item = {**self._document, "languageId": "llvm", "version": self._version, "text": text}
        return frame(method="textDocument/didOpen", params={"textDocument": item})

    def change(self, **change: Any) -> bytes:
        self._version += 1
        params = {"textDocument": {**self._document, "version": self._version}, "contentChanges": [change]}
        return frame(method="textDocument/didChange", params=params)

    def replace_lines(self, first: int, after: int, text: str) -> None:
        self.send(self.change(range={"start": at(first), "end": at(after)}, text=text))

    def close(self) -> None:
        self.send(frame(method="textDocument/didClose", params={"textDocument": self._document}))

    def hover(self, line: int) -> Any:
        found = self._request("textDocument/hover", {"textDocument": self._document, "position": at(line, 3)})
        return found or sys.exit(f"no hover on line {line + 1}")

    def hints(self, first: int, after: int) -> Any:
        return [(hint["position"], hint["label"]) for hint in self._reply(self.ask_for_hints(first, after))]

    def ask_for_hints(self, first: int, after: int) -> int:
        lines = {"start": at(first), "end": at(after)}
        return self._ask("textDocument/inlayHint", {"textDocument": self._document, "range": lines})

    def ask_to_lift(self, line: int) -> int:
        return self._ask("irlens/lift", {"textDocument": self._document, "position": at(line)})

    def cancel(self, request: int) -> None:
        self.send(frame(method="$/cancelRequest", params={"id": request}))

    def wait_for_diagnostic(self, wanted: Callable[[dict[str, Any]], bool]) -> None:
        while True:
            report = self._reports.get(timeout=_PATIENCE)
            if report.get("version") == self._version and any(map(wanted, report["diagnostics"])):
                return

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:4]) for each in (self.process, *self.process.children()))

    def wait_until_idle(self, quiet: float) -> None:
        """Until it has used no processor time for `quiet` seconds."""
        used = -1.0
        while used != (used := self.cpu_seconds()):
            time.sleep(quiet)

    def _request(self, method: str, params: Any) -> Any:
        return self._reply(self._ask(method, params))

    def _ask(self, method: str, params: Any) -> int:
        self.send(frame(id=(request := next(self._ids)), method=method, params=params))
        return request

    def _reply(self, request: int) -> Any:
        """Replies to requests that nobody waits for are passed over."""
        while (reply := self._replies.get(timeout=_PATIENCE)).get("id", request) != request:
            pass
        if "error" in reply:
            sys.exit(f"request {request}: {reply['error']}")
        return reply.get("result")

    def _read(self) -> None:
        output = cast(IO[bytes], self._server.stdout)
        length = 0
        while header := output.readline():
            if header.lower().startswith(b"content-length:"):
                length = int(header.split(b":")[1])
            elif header == b"\r\n":
                message = json.loads(output.read(length))
                if "method" not in message:
                    self._replies.put(message)
                elif message["method"] == "textDocument/publishDiagnostics":
                    self._reports.put(message["params"])
                elif message["method"] == "window/logMessage":
                    print(message["params"]["message"], file=sys.stderr)
        self._replies.put({"error": "the server ended"})

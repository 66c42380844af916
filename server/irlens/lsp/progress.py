"""Shows the checker's progress, in a client that can."""

import uuid
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from irlens.workspace.background.messages import Progress


@dataclass(frozen=True, slots=True)
class _Bar:
    token: str
    created: Future[Any]  # Nothing may be sent until the client has accepted the token.


class ProgressBars:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._bars: dict[str, _Bar] = {}

    def update(self, progress: Progress) -> None:
        if progress.percentage is None:
            self._end(progress.task)
        elif bar := self._bars.get(progress.task):
            self._send(bar, types.WorkDoneProgressReport(percentage=progress.percentage))
        elif (window := self._server.client_capabilities.window) and window.work_done_progress:
            token = str(uuid.uuid4())
            created = self._server.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
            bar = self._bars[progress.task] = _Bar(token, created)
            self._send(bar, types.WorkDoneProgressBegin(progress.title, percentage=progress.percentage))

    def end_all(self) -> None:
        for task in list(self._bars):
            self._end(task)

    def _end(self, task: str) -> None:
        if bar := self._bars.pop(task, None):
            self._send(bar, types.WorkDoneProgressEnd())

    def _send(self, bar: _Bar, value: object) -> None:
        def send(created: Future[Any]) -> None:
            if not created.cancelled() and not created.exception():
                self._server.progress(types.ProgressParams(bar.token, value))

        bar.created.add_done_callback(send)

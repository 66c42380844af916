"""Tells how far a long task has come, and keeps quiet about a short one."""

import time

from irlens.workspace.background.messages import Progress
from irlens.workspace.background.process import Send

_INTERVAL = 0.5


class Meter:
    def __init__(self, task: str, title: str, send: Send) -> None:
        self._task, self._title, self._send = task, title, send
        self._next: float | None = None
        self._shown = False

    def advance(self, done: int, total: int) -> None:
        now = time.monotonic()
        if self._next is None:
            self._next = now + _INTERVAL
        elif now >= self._next:
            self._next, self._shown = now + _INTERVAL, True
            self._send(Progress(self._task, self._title, 100 * done // max(total, 1)))

    def end(self) -> None:
        if self._shown:
            self._send(Progress(self._task, self._title, None))
        self._next, self._shown = None, False

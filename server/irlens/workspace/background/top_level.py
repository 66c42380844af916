"""Checks what lies outside a document's functions. That reads the whole text, so it pauses for other steps."""

import time
from typing import cast

from greenlet import getcurrent, greenlet

from irlens import pausing
from irlens.checks.finding import Finding
from irlens.checks.run import check_globals
from irlens.workspace.background.shifting import Shift
from irlens.workspace.documents import Document

_SMALL = 1_000_000  # bytes, which take a tenth of a second
_STEP = 0.02  # seconds


class TopLevel:
    def __init__(self, document: Document) -> None:
        self.findings: list[Finding] = []
        self.is_stale = True
        self._document = document
        self._work: greenlet | None = None

    def edit(self, shift: Shift, is_in_body: bool) -> None:
        """All that a body can change here is whether the text is a snippet: not worth reading a large file for."""
        self.is_stale |= not is_in_body or bool(self.findings) or len(self._document.module.buffer) <= _SMALL
        self.findings = shift.findings(self.findings)

    def advance(self) -> bool:
        """Takes one step, and tells whether that was the last."""
        work, self._work, self.is_stale = self._work or greenlet(self._check), None, False
        with pausing.scheduled_by(_OneStep()):
            work.switch()
        if not work.dead:
            self._work, self.is_stale = work, True
        return not self.is_stale

    def cancel(self) -> None:
        """Before the text changes."""
        work, self._work = self._work, None
        if work:
            with pausing.unbroken():
                work.throw()

    def _check(self) -> None:
        self.findings = check_globals(self._document.analyzer)


class _OneStep(pausing.Scheduler):
    def __init__(self) -> None:
        self._due = time.monotonic() + _STEP

    def give_way(self) -> None:
        if time.monotonic() >= self._due:
            cast(greenlet, getcurrent().parent).switch()

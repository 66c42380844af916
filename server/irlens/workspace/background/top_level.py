"""Checks what lies outside a document's functions. That reads the whole text, so a large one goes to a child."""

from functools import partial

from irlens.checks.finding import Finding
from irlens.checks.run import check_globals
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.background.jobs import start_job
from irlens.workspace.background.process import Child, Send
from irlens.workspace.background.shifting import Shift
from irlens.workspace.documents import Document

CHECKED_IN_PLACE = 1_000_000  # bytes, which take a tenth of a second


class TopLevel:
    def __init__(self, document: Document, wake: Send) -> None:
        self.findings: list[Finding] = []
        self.is_stale = True
        self._document, self._wake = document, wake
        self._child: Child | None = None
        self._answers: list[object] = []

    def edit(self, shift: Shift, is_in_body: bool) -> None:
        """All that a body can change here is whether the text is a snippet: not worth reading a large file for."""
        self.is_stale |= not is_in_body or bool(self.findings) or self._is_small()
        self.findings = shift.findings(self.findings)

    def check(self) -> None:
        self.is_stale, analyzer = False, self._document.analyzer
        if self._is_small():
            self.findings = check_globals(analyzer)
            return
        answers = self._answers = []

        def receive(answer: object) -> None:
            answers.append(answer)
            self._wake(None)

        self._child = start_job(partial(_check, bytes(analyzer.module.buffer.data), analyzer.settings), receive)

    def take_news(self) -> bool:
        """True once, when the child has answered."""
        if not self._child or not self._answers:
            return False
        self._child.stop()
        self._child = None
        match self._answers[0]:
            case (list(findings), list(faults)):
                self.findings = findings
                self._document.analyzer.faults.extend(faults)
            case failure:
                self._document.analyzer.faults.append(f"checking the top level: {failure}")
        return True

    def cancel(self) -> None:
        if self._child:
            self._child.stop()
            self._child, self.is_stale = None, True

    def _is_small(self) -> bool:
        return len(self._document.module.buffer) <= CHECKED_IN_PLACE


def _check(data: bytes, settings: Settings) -> tuple[list[Finding], list[str]]:
    analyzer = Analyzer(Module(data), settings)
    return check_globals(analyzer), analyzer.faults

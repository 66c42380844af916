"""Keeps one document's diagnostics current, in steps so short that an edit or a scroll can change the plan."""

import math
import time
from collections import deque
from collections.abc import Callable
from heapq import nsmallest
from itertools import chain
from pathlib import Path
from typing import get_args

from irlens.checks.finding import Finding, Severity
from irlens.checks.interfaces import Unit
from irlens.checks.run import select
from irlens.llvm import verifier
from irlens.workspace.background.catalogue import Catalogue
from irlens.workspace.background.functions import Functions
from irlens.workspace.background.messages import Configure, Edit, Focus, Log, Open, Report
from irlens.workspace.background.process import Send
from irlens.workspace.background.progress import Meter
from irlens.workspace.background.shifting import Shift
from irlens.workspace.background.top_level import TopLevel
from irlens.workspace.background.verification import Verification
from irlens.workspace.checking import silenced_in_source
from irlens.workspace.documents import Document

VERIFIED_AS_TYPED = 4_000_000  # bytes; LLVM reads a larger file only on save or on request
MOST_FINDINGS = 1000
MOST_HINTS = 200

_TYPING_PAUSE = 0.1  # seconds
_BYTES_PER_SECOND_OF_PAUSE = 10_000_000  # Work on the whole file waits for a pause in proportion.
_REPORT_INTERVAL = 0.3
_SEVERITIES = get_args(Severity)


class Checkup:
    def __init__(self, opened: Open, configuration: Configure, catalogue: Catalogue, send: Send, wake: Send) -> None:
        self.document = Document(opened.uri, opened.path, opened.data, configuration.settings, origin=opened.origin)
        self._revision, self._roots = opened.revision, configuration.roots
        self._catalogue, self._send, self._wake = catalogue, send, wake
        self._functions, self._top_level = Functions(self.document), TopLevel(self.document)
        self._meter = Meter(opened.uri, f"Checking {Path(self.document.file).name}", send)
        self._in_view: deque[range] = deque([range(0, 1)], maxlen=4)  # the latest first
        self._view_moved = False
        self._typed_at = time.monotonic() - _TYPING_PAUSE
        self._verification: Verification | None = None
        self._verification_requested = False
        self._from_llvm: list[Finding] = []
        self._from_other_files: list[Finding] = []
        self._is_catalogued = False
        self._listed: Unit | None = None  # if the document is a listing
        self._compared_with: int | None = None  # a version of the catalogue
        self._last_report: Report | None = None
        self._has_news = False
        self._report_at = time.monotonic() + _REPORT_INTERVAL
        self._is_capped = False

    def edit(self, edit: Edit) -> None:
        self.drop_work()
        module = self.document.module
        shift, generation = Shift.of(module.buffer, edit.start, edit.end, edit.new), module.generation
        module.edit(edit.start, edit.end, edit.new)
        self._functions.edit(shift, is_in_body=generation == module.generation)
        self._top_level.edit(shift, is_in_body=generation == module.generation)
        self._from_llvm = shift.findings(self._from_llvm)
        self._from_other_files = shift.findings(self._from_other_files)
        self._revision, self._typed_at = edit.revision, time.monotonic()
        self._look_at(range(shift.first, shift.first + 1))

    def configure(self, configuration: Configure) -> None:
        self._roots = configuration.roots
        self.document.configure(configuration.settings)
        self._functions.mark_all()
        self._top_level.is_stale = True
        self.drop_work()

    def focus(self, focus: Focus) -> None:
        self._look_at(range(focus.first, focus.last + 1))
        self._has_news |= self._is_capped

    def request_verification(self) -> None:
        self._verification_requested = True

    def drop_work(self) -> None:
        self._top_level.cancel()
        if self._verification:
            self._verification.cancel()
        self._verification, self._verification_requested = None, False
        self._is_catalogued, self._has_news, self._report_at = False, False, 0
        self._meter.end()

    def next_step(self) -> tuple[float, Callable[[], None] | None]:
        """What is to be done next, and the time before which it is not."""
        now, after_typing = time.monotonic(), self._typed_at + _TYPING_PAUSE
        size = len(self.document.module.buffer)
        if now < after_typing:
            return after_typing, None
        if not self._verification and (self._verification_requested or size <= VERIFIED_AS_TYPED):
            return now, self._start_verifier
        self._has_news |= bool(self._verification and self._verification.take_news())
        if self._has_news and now >= self._report_at:
            return now, self._report
        if self._functions.are_stale:
            return now, self._check_function
        whole_file_at = after_typing + size / _BYTES_PER_SECOND_OF_PAUSE
        step = self._whole_file_step()
        if self._has_news and (not step or now < whole_file_at):
            return now, self._report
        self._meter.end()
        return whole_file_at if step else math.inf, step

    def _whole_file_step(self) -> Callable[[], None] | None:
        if self._top_level.is_stale:
            return self._check_top_level
        if not self._is_catalogued:
            return self._enter_in_catalogue
        return self._compare_with_other_files if self._compared_with != self._catalogue.version else None

    def _look_at(self, lines: range) -> None:
        self._in_view.appendleft(lines)
        self._view_moved = True

    def _start_verifier(self) -> None:
        data = bytes(self.document.module.buffer.data)
        self._verification = Verification(data, self.document.analyzer.settings.llvm_as, self._wake)

    def _check_function(self) -> None:
        if self._view_moved:
            module, self._view_moved = self.document.module, False
            views = (module.entities_between(lines[0], lines[-1]) for lines in self._in_view)
            self._functions.prefer(chain.from_iterable(views))
        changed = self._functions.check_next()
        self._has_news |= changed or not self._last_report or self._last_report.revision != self._revision
        self._meter.advance(*self._functions.progress)

    def _check_top_level(self) -> None:
        self._has_news |= self._top_level.advance()

    def _enter_in_catalogue(self) -> None:
        self._is_catalogued, self._compared_with = True, None
        if self.document.origin:
            self._listed = self._functions.unit()
        else:
            self._catalogue.update_open(self.document.file, self._functions.unit())

    def _compare_with_other_files(self) -> None:
        self._compared_with, self._has_news = self._catalogue.version, True
        catalogue, listed = self._catalogue, self._listed
        self._from_other_files = catalogue.check_listing(listed) if listed else catalogue.check(self.document.file)

    def _report(self) -> None:
        document, settings = self.document, self.document.analyzer.settings
        self._has_news, self._report_at = False, time.monotonic() + _REPORT_INTERVAL
        own = [*self._top_level.findings, *self._functions.findings()]
        if self._verification and self._verification.verdict:
            self._from_llvm = verifier.findings(self._verification.verdict, document.module, own)
            own = verifier.overruled(self._verification.verdict, own)
        sources = document.sources(self._roots)
        selected = select([*own, *self._from_llvm, *self._from_other_files], document.module, settings)
        found = [finding for finding in selected if finding.faded or not silenced_in_source(finding, sources)]
        shown, omitted = _most_useful(found, self._in_view[0])
        self._is_capped = len(shown) < len(found)
        report = Report(document.uri, self._revision, shown, omitted)
        if report != self._last_report:
            self._send(report)
        self._last_report = report
        for fault in document.take_faults():
            self._send(Log(fault, is_fault=True))


def _most_useful(findings: list[Finding], in_view: range) -> tuple[tuple[Finding, ...], int]:
    """The gravest and nearest, in the order of the text; and how many were left out that are more than hints."""
    middle = in_view[len(in_view) // 2]

    def rank(finding: Finding) -> tuple[int, int]:
        return _SEVERITIES.index(finding.severity), abs(finding.span.line - middle)

    hints = [finding for finding in findings if finding.severity == "hint"]
    others = [finding for finding in findings if finding.severity != "hint"]
    shown = [*nsmallest(MOST_FINDINGS, others, key=rank), *nsmallest(MOST_HINTS, hints, key=rank)]
    shown.sort(key=lambda finding: (finding.span.line, finding.span.start or 0, finding.code, finding.message))
    return tuple(shown), max(len(others) - MOST_FINDINGS, 0)

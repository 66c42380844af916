"""The checker's latest report on each document, pushed to the client or kept until it pulls."""

import asyncio

from lsprotocol import types

from irlens.lsp.diagnostics import diagnostics_of
from irlens.lsp.translator import Translator
from irlens.workspace.background.messages import Report


class Reports:
    def __init__(self, server: Translator) -> None:
        self._server = server
        self._latest: dict[str, Report] = {}
        self._pulled: dict[str, Report] = {}
        self._arrival = asyncio.Event()

    @property
    def are_pulled(self) -> bool:
        """Findings go on changing after an edit, so a client that cannot be told to pull again gets them pushed."""
        return all(map(self._server.supports, ["text_document.diagnostic", "workspace.diagnostics.refresh_support"]))

    def current(self, uri: str) -> Report | None:
        """None if the text has changed since the last one."""
        report = self._latest.get(uri)
        return report if report and report.revision == self._server.documents.revision(uri) else None

    def receive(self, report: Report) -> None:
        self._latest[report.uri] = report
        self._wake_pulls()
        if not self.are_pulled and (document := self._server.documents.get(report.uri)):
            self._publish(report.uri, diagnostics_of(self._server, document, report), document.version)
        elif (pulled := self._pulled.get(report.uri)) and pulled.revision == report.revision:
            del self._pulled[report.uri]
            self._server.workspace_diagnostic_refresh(None)

    async def pull(self, uri: str) -> list[types.Diagnostic]:
        """Waits for the first report on the present text."""
        while document := self._server.documents.get(uri):
            if report := self.current(uri):
                self._pulled[uri] = report
                return diagnostics_of(self._server, document, report)
            await self._arrival.wait()
        return []

    def forget(self, uri: str) -> None:
        self._latest.pop(uri, None)
        self._pulled.pop(uri, None)
        self._wake_pulls()
        if not self.are_pulled:
            self._publish(uri, [], None)

    def _wake_pulls(self) -> None:
        self._arrival.set()
        self._arrival.clear()

    def _publish(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

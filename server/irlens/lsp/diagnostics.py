"""Findings as the protocol's diagnostics and quick fixes."""

from pathlib import Path

from lsprotocol import types

from irlens.checks.finding import Finding, Related, Span
from irlens.features.common.markup import visible
from irlens.features.common.sources import place
from irlens.lsp.translator import Translator
from irlens.workspace.background.checkup import MOST_FINDINGS
from irlens.workspace.background.messages import Report
from irlens.workspace.documents import Document

_SOURCE = "irlens"


def diagnostics_of(server: Translator, document: Document, report: Report) -> list[types.Diagnostic]:
    writer = _Writer(server, document)
    diagnostics = [writer.diagnostic(finding) for finding in report.findings]
    if report.omitted:
        message = f"{report.omitted:,} more are over the limit of {MOST_FINDINGS:,}; `irlens check` lists them all"
        first_line = server.mapper(document).range(Span(0))
        diagnostics.append(types.Diagnostic(first_line, message, types.DiagnosticSeverity.Information, source=_SOURCE))
    return diagnostics


def quick_fixes(
    server: Translator, document: Document, report: Report | None, range: types.Range
) -> list[types.CodeAction]:
    """For the findings on the lines of `range`. There are none between an edit and the report on it."""
    writer = _Writer(server, document)
    return [
        types.CodeAction(
            title=visible(fix.title),
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[writer.diagnostic(finding)],
            is_preferred=len(finding.fixes) == 1,
            edit=server.workspace_edit(document, fix.replacements),
        )
        for finding in (report.findings if report else ())
        if range.start.line <= finding.span.line <= range.end.line
        for fix in finding.fixes
    ]


class _Writer:
    def __init__(self, server: Translator, document: Document) -> None:
        self._server, self._document, self._mapper = server, document, server.mapper(document)
        self._shows_related = server.supports("text_document.publish_diagnostics.related_information")
        tags = server.capability("text_document.publish_diagnostics.tag_support.value_set") or ()
        self._shows_tags = types.DiagnosticTag.Unnecessary in tags

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        """A place that the client cannot lead to is named in the message."""
        lines, related = [visible(finding.message)], []
        in_source = [Related("in the source", source=finding.source)] if finding.source and not finding.faded else []
        for other in (*finding.related, *in_source):
            location = self._location(other) if self._shows_related else None
            if location:
                source = f" ({place(other.source)})" if other.source and other.span else ""
                related.append(types.DiagnosticRelatedInformation(location, visible(other.message + source)))
            else:
                lines.append(visible(": ".join(filter(None, [other.message, self._place(other)]))))
        range = self._mapper.range(finding.span)
        if finding.last_line is not None:
            range.end = self._mapper.end_of(finding.last_line)
        return types.Diagnostic(
            range=range,
            message="\n".join(lines),
            severity=types.DiagnosticSeverity[finding.severity.capitalize()],
            code=finding.code,
            source=_SOURCE,
            tags=[types.DiagnosticTag.Unnecessary] if finding.faded and self._shows_tags else None,
            related_information=related or None,
        )

    def _location(self, other: Related) -> types.Location | None:
        file = other.file or self._document.file
        if other.span and (document := next((each for each in self._server.documents if each.file == file), None)):
            return types.Location(document.uri, self._server.mapper(document).range(other.span))
        if other.span and file.endswith(".ll") and Path(file).is_absolute():
            start = types.Position(other.span.line, 0)
            return types.Location(self._server.uri_of(Path(file)), types.Range(start, start))
        return self._server.source_location(self._document, other.source) if other.source else None

    def _place(self, other: Related) -> str | None:
        if other.source:
            return place(other.source)
        name = Path(other.file or self._document.file).name
        return f"{name}:{other.span.line + 1}" if other.span else None

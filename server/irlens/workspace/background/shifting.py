"""Moves findings along with the text, so that an edit need not have the whole file checked again."""

from dataclasses import dataclass, replace

from irlens.checks.finding import Finding, Fix, Span
from irlens.syntax.buffer import Buffer


@dataclass(frozen=True, slots=True)
class Shift:
    """An edit changes the lines from `first` up to `after`, and moves all later ones by `added`."""

    first: int
    after: int
    added: int

    @classmethod
    def of(cls, buffer: Buffer, start: int, end: int, new: bytes) -> "Shift":
        """`buffer` holds the text before the edit."""
        first, last = buffer.line_of(start), buffer.line_of(end)
        ends_a_line = new.endswith(b"\n") if new else start == buffer.offset_of(first)
        spares_last = ends_a_line and end == buffer.offset_of(last)
        return cls(first, last if spares_last else last + 1, new.count(b"\n") - (last - first))

    def findings(self, findings: list[Finding]) -> list[Finding]:
        """Without those that speak of a changed line."""
        return [self._finding(finding) for finding in findings if not self._touches(finding)]

    def _touches(self, finding: Finding) -> bool:
        related = (each.span for each in finding.related if each.span and each.file is None)
        fixed = (span for fix in finding.fixes for span, _ in fix.replacements)
        if finding.span.line < self.after and self.first <= (finding.last_line or finding.span.line):
            return True
        return any(self.first <= span.line < self.after for span in (*related, *fixed))

    def _finding(self, finding: Finding) -> Finding:
        if not self.added:
            return finding
        related = [
            replace(each, span=self._span(each.span)) if each.span and each.file is None else each
            for each in finding.related
        ]
        fixes = [
            Fix(fix.title, tuple((self._span(span), text) for span, text in fix.replacements)) for fix in finding.fixes
        ]
        span, last_line = self._span(finding.span), finding.last_line and self._line(finding.last_line)
        return replace(finding, span=span, last_line=last_line, related=tuple(related), fixes=tuple(fixes))

    def _span(self, span: Span) -> Span:
        return Span(self._line(span.line), span.start, span.end)

    def _line(self, line: int) -> int:
        return line if line < self.after else line + self.added

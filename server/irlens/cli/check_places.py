"""Where a report points, in the terms that all output formats share: lines from 1, columns in characters from 1."""

from dataclasses import dataclass
from pathlib import Path

from irlens.checks.finding import Related
from irlens.debuginfo.locations import Location
from irlens.features.common.sources import Sources
from irlens.syntax.names import strip_comment
from irlens.workspace.checking import Report


@dataclass(frozen=True, slots=True)
class FileSpot:
    path: str
    line: int | None = None
    column: int | None = None
    end: int | None = None  # the column after the last
    text: str | None = None  # of the line
    is_changed: bool = False  # the file was edited after the build, so the line may have moved


def ir_place(report: Report) -> FileSpot:
    """For bitcode, the place in its disassembly."""
    span, line = report.finding.span, report.code_line
    if line is None:
        return FileSpot(report.input.name, span.line + 1, (span.start or 0) + 1)
    text = _text(line)
    start = len(text) - len(text.lstrip()) if span.start is None else len(_text(line[: span.start]))
    end = len(strip_comment(text).rstrip()) if span.end is None else len(_text(line[: span.end]))
    return FileSpot(report.input.name, span.line + 1, start + 1, max(start, end) + 1, text)


def source_place(sources: Sources, location: Location) -> FileSpot:
    line = sources.line(location)
    if not line:
        path, is_changed = sources.path(location), sources.is_changed(location)
        name = shortest(Path(path)) if path and is_changed else location.file
        return FileSpot(name, location.line or None, location.column or None, is_changed=is_changed)
    column = len(_text(line.text.encode()[: location.column - 1])) + 1 if location.column else None
    if column and not _starts_token(line.text, column - 1):  # the column of a preprocessed copy, as under Ninja
        column = len(line.text) - len(line.text.lstrip()) + 1
    return FileSpot(shortest(Path(line.path)), location.line, column, text=line.text)


def _starts_token(text: str, at: int) -> bool:
    return bool(text[at : at + 1].strip()) and not (at and text[at - 1 : at + 1].replace("_", "a").isalnum())


def main_place(report: Report) -> FileSpot:
    """Whoever checks bitcode has no IR text to open."""
    source = report.finding.source
    if not report.input.is_bitcode:
        return ir_place(report)
    return source_place(report.sources, source) if source else FileSpot(report.input.name)


def notes(report: Report) -> list[tuple[FileSpot, str]]:
    """The other places of a finding, each with its message."""
    source = report.finding.source
    origin = [(source_place(report.sources, source), "in the source")] if source and not report.input.is_bitcode else []
    return origin + [(_related_place(report, related), related.message) for related in report.finding.related]


def _related_place(report: Report, related: Related) -> FileSpot:
    if related.source:
        return source_place(report.sources_of.get(related.file or "", report.sources), related.source)
    file = related.file or report.input.name
    is_text = file.endswith(".ll") or (related.file is None and not report.input.is_bitcode)
    return FileSpot(file, related.span.line + 1 if related.span and is_text else None)


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def shortest(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

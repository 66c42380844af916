"""Findings for a person, as a compiler prints them, and as JSON Lines."""

from collections.abc import Iterator

import click
from rich.cells import cell_len

from irlens.checks.finding import Related
from irlens.cli.check_places import FileSpot, ir_place, main_place, notes
from irlens.features.common.markup import visible
from irlens.features.listings.records import source_json
from irlens.workspace.checking import Report

_COLOURS = {"error": "red", "warning": "yellow"}
_WIDTH = 140  # of a quoted line, in characters; one line of IR can run to megabytes
_LEAD = 60  # what is kept before the caret in a line that is cut


def text_lines(report: Report) -> Iterator[str]:
    """They are safe for a terminal, and styled."""
    finding = report.finding
    severity = click.style(f"{finding.severity}:", fg=_COLOURS.get(finding.severity, "cyan"), bold=True)
    place = main_place(report)
    yield f"{click.style(_label(place), bold=True)} {severity} {visible(finding.message)} [{finding.code}]"
    yield from _quote(place)
    for other, message in notes(report):
        yield f"{_label(other)} note: {visible(message)}"
        if other != place and not message.startswith("also, "):
            yield from _quote(other)


def _label(place: FileSpot) -> str:
    return "".join(f"{part}:" for part in (visible(place.path), place.line, place.line and place.column) if part)


def _quote(place: FileSpot) -> Iterator[str]:
    if place.text is None:
        return
    start = (place.column or 1) - 1
    end = place.end - 1 if place.end else start
    first = max(start - _LEAD, 0) if len(place.text) > _WIDTH else 0
    last = first + _WIDTH

    def shown(stop: int) -> str:
        return ("…" * (first > 0) + visible((place.text or "")[first : min(stop, last)])).expandtabs()

    yield f"{place.line:>6} | {shown(last)}{'…' * (len(place.text) > last)}"
    if place.column:
        indent = cell_len(shown(start))
        yield f"{'':>6} | {' ' * indent}" + click.style("^".ljust(cell_len(shown(end)) - indent, "~"), fg="green")


def json_record(report: Report) -> dict[str, object]:
    finding, place = report.finding, ir_place(report)
    return {
        "file": place.path,
        "line": place.line,
        "column": place.column,
        "severity": finding.severity,
        "code": finding.code,
        "message": finding.message,
        **({"source": source_json(finding.source)} if finding.source else {}),
        "related": [_related_record(related, place.path) for related in finding.related],
    }


def _related_record(related: Related, own_file: str) -> dict[str, object]:
    return {
        "file": related.file or own_file,
        **({"line": related.span.line + 1} if related.span else {}),
        **({"source": source_json(related.source)} if related.source else {}),
        "message": related.message,
    }

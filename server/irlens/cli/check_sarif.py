"""Findings as a SARIF log."""

from collections.abc import Sequence

from irlens.checks.finding import Rule
from irlens.checks.run import RULES
from irlens.cli import sarif
from irlens.cli.check_baseline import entry_of
from irlens.cli.check_places import main_place, notes
from irlens.cli.sarif import Json
from irlens.workspace.checking import Report

_LEVELS = {"error": "error", "warning": "warning", "information": "note", "hint": "note"}


def sarif_log(reports: Sequence[Report], errors: Sequence[str], gaps: Sequence[str]) -> Json:
    codes = sorted({report.finding.code for report in reports})
    marks = sarif.fingerprints((it.file, it.function, it.code, it.subject) for it in map(entry_of, reports))
    results = [_result(report, codes.index(report.finding.code)) | next(marks) for report in reports]
    return sarif.log([_rule(RULES[code]) for code in codes], results, errors, gaps)


def _rule(rule: Rule) -> Json:
    return {
        "id": rule.code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": sarif.message(" ".join(rule.documentation.partition("\n\n")[0].split())),
        "help": {"text": rule.documentation, "markdown": rule.documentation},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(report: Report, rule_index: int) -> Json:
    return {
        "ruleId": report.finding.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[report.finding.severity],
        "message": sarif.message(report.finding.message),
        "locations": [sarif.location(main_place(report))],
        "relatedLocations": [
            {"id": number, **sarif.location(place), "message": sarif.message(message)}
            for number, (place, message) in enumerate(notes(report))
        ],
    }

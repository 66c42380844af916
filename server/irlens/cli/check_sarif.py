"""Findings as a SARIF 2.1.0 log, which code-scanning services and editors read."""

import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from irlens.checks.finding import Rule
from irlens.checks.run import RULES
from irlens.cli.check_places import Place, main_place, notes
from irlens.workspace.checking import Report

Json = dict[str, object]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "information": "note", "hint": "note"}
_ROOT = "SRCROOT"


def sarif_log(reports: Sequence[Report], errors: Sequence[str]) -> Json:
    codes = sorted({report.finding.code for report in reports})
    run = {
        "tool": {"driver": {"name": "irlens", "version": version("irlens"), "rules": [_rule(RULES[c]) for c in codes]}},
        "invocations": [
            {
                "executionSuccessful": not errors,
                "toolExecutionNotifications": [{"level": "error", "message": _message(error)} for error in errors],
            }
        ],
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().rstrip("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(report, codes.index(report.finding.code)) for report in reports],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> Json:
    return {
        "id": rule.code,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.documentation, "markdown": rule.documentation},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(report: Report, rule_index: int) -> Json:
    return {
        "ruleId": report.finding.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[report.finding.severity],
        "message": _message(report.finding.message),
        "locations": [_location(main_place(report))],
        "relatedLocations": [
            {"id": number, **_location(place), "message": _message(message)}
            for number, (place, message) in enumerate(notes(report))
        ],
    }


def _message(text: str) -> Json:
    """In a SARIF message, braces mark a placeholder and `[a](b)` is a link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _location(place: Place) -> Json:
    path = Path(place.path)
    if path.is_absolute() and path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    relative = {"uri": quote(os.fsencode(path.as_posix())), "uriBaseId": _ROOT}
    physical: Json = {"artifactLocation": {"uri": path.as_uri()} if path.is_absolute() else relative}
    if place.line:
        region = {"startLine": place.line, "startColumn": place.column, "endColumn": place.end}
        physical["region"] = {key: value for key, value in region.items() if value}
    return {"physicalLocation": physical}

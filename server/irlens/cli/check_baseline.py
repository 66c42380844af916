"""A file of accepted findings. An entry has no line number and no folder, so it survives edits and other machines."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from irlens.cli.common import Failure
from irlens.features.common.sources import file_name
from irlens.workspace.checking import Report
from irlens.workspace.inputs import decode

VERSION = 1


class Entry(NamedTuple):
    file: str
    function: str
    code: str
    message: str


def _entry(report: Report) -> Entry:
    source = report.finding.source
    file, function = (source.file, source.function or "") if source else (report.input.name, "")
    return Entry(file_name(file), function, report.finding.code, report.finding.message)


def write(path: Path, reports: Iterable[Report]) -> None:
    counts = Counter(map(_entry, reports))
    findings = [{**entry._asdict(), "count": counts[entry]} for entry in sorted(counts)]
    try:
        path.write_text(json.dumps({"version": VERSION, "findings": findings}, indent=2) + "\n")
    except OSError as error:
        raise Failure(f"{path}: cannot write the baseline: {error.strerror}") from None


def read(path: Path) -> Counter[Entry]:
    try:
        document = json.loads(decode(path.read_bytes()))
        if document["version"] != VERSION:
            raise Failure(
                f"{path}: a baseline of version {document['version']}, and this irlens reads version {VERSION}"
            )
        accepted = Counter[Entry]()
        for finding in document["findings"]:  # A merge may leave an entry twice.
            accepted[Entry(*(finding[key] for key in Entry._fields))] += finding["count"]
        return accepted
    except OSError as error:
        raise Failure(f"{path}: cannot read the baseline: {error.strerror}") from None
    except KeyError as error:
        raise Failure(f"{path}: not a baseline: the key {error} is missing") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise Failure(f"{path}: not a baseline: {error}") from None


def without(accepted: Counter[Entry], reports: Iterable[Report]) -> list[Report]:
    """The reports beyond those that are accepted."""
    left = accepted.copy()
    new = []
    for report in reports:
        left[entry := _entry(report)] -= 1
        if left[entry] < 0:
            new.append(report)
    return new

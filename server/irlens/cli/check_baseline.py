"""A file of accepted findings. An entry has no line and no folder, and is not tied to the wording of its message."""

import json
import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from irlens.cli.common import Failure
from irlens.features.common.sources import file_name
from irlens.workspace.checking import Report
from irlens.workspace.inputs import decode

VERSION = 1

# Release 0.1.0 stored no subject. These are the forms of its messages, and the subject that each of them tells.
_SUBJECTS_IN_MESSAGES = (
    (r"argument (\d+)(?: \(\S*\))? of (\S+) ", r"argument \1 of \2"),
    (r"(?:the result of (\S+)|(\S+) returns) ", r"the result of \1\2"),
    (r"(\S+) takes (?:at least )?\d+ .*, but this call passes", r"the arguments of \1"),
    (r"common block (/.*?/) has", r"\1"),
    (r"this (?:reads|writes) .*, but (subscript -?\d+) is outside", r"\1"),
    (r"this allocates (\d+) bytes?, but it is used as", r"\1 bytes"),
    (r"(\w+) is not (?:allocated|associated) here", r"\1"),
)
_IR_NAME = re.compile(r'[%@!#$](?:[-\w.$]+|"[^"]*")')
_MOST_COMPARED = 50  # findings that one entry's message is compared with


class Entry(NamedTuple):
    file: str
    function: str
    code: str
    subject: str  # "" if it is not known
    message: str


def entry_of(report: Report) -> Entry:
    finding, source = report.finding, report.finding.source
    file, function = (source.file, source.function or "") if source else (report.input.name, "")
    return _completed(Entry(file_name(file), function, finding.code, finding.subject, finding.message))


def _completed(entry: Entry) -> Entry:
    if entry.subject:
        return entry
    if entry.code.startswith("llvm-"):  # LLVM's own words are all that is known of the fault.
        return entry._replace(subject=entry.message)
    for pattern, subject in _SUBJECTS_IN_MESSAGES:
        if found := re.match(pattern, entry.message):
            return entry._replace(subject=found.expand(subject))
    name = None if entry.function else _IR_NAME.search(entry.message)  # a fault in the IR itself
    return entry._replace(subject=name[0] if name else "")


def require_replaceable(path: Path) -> None:
    """With the baseline's name forgotten, `--write-baseline *.ll` names an input."""
    try:
        if path.is_dir() or (path.is_file() and path.stat().st_size):
            read(path)
    except Failure as failure:
        raise Failure(f"{failure.message}; --write-baseline takes a new name, or that of a baseline") from None
    except OSError as error:
        raise Failure(f"{path}: cannot write the baseline: {error.strerror}") from None


def write(path: Path, reports: Iterable[Report]) -> None:
    counts = Counter(map(entry_of, reports))
    findings = [{**entry._asdict(), "count": counts[entry]} for entry in sorted(counts)]
    try:
        _replace(path, json.dumps({"version": VERSION, "findings": findings}, indent=2) + "\n")
    except OSError as error:
        raise Failure(f"{path}: cannot write the baseline: {error.strerror}") from None


def _replace(path: Path, text: str) -> None:
    """A write that fails leaves the old file whole."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        path.write_text(text)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".irlens-{os.getpid()}.tmp")
    try:
        with draft.open("w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def read(path: Path) -> Counter[Entry]:
    try:
        document = json.loads(decode(path.read_bytes()).decode(errors="surrogateescape"))
        if document["version"] != VERSION:
            raise Failure(
                f"{path}: a baseline of version {document['version']!r}, and this irlens reads version {VERSION}"
            )
        accepted = Counter[Entry]()
        for finding in document["findings"]:  # A merge may leave an entry twice.
            entry = Entry(*({"subject": "", **finding}[key] for key in Entry._fields))
            if type(finding["count"]) is not int:
                raise Failure(f"{path}: not a baseline: the count {finding['count']!r} is not a whole number")
            accepted[_completed(Entry(*map(str, entry)))] += finding["count"]
        return accepted
    except OSError as error:
        raise Failure(f"{path}: cannot read the baseline: {error.strerror}") from None
    except KeyError as error:
        raise Failure(f"{path}: not a baseline: the key {error} is missing") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise Failure(f"{path}: not a baseline: {error}") from None


def without(accepted: Counter[Entry], reports: Sequence[Report]) -> list[Report]:
    """The reports beyond those that are accepted. An entry goes first to a finding that is worded as it is."""
    entries = list(map(entry_of, reports))
    worded = Counter[Entry]()
    for entry, count in accepted.items():
        worded[entry._replace(subject="")] += count
    used = Counter[Entry]()
    new: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, entry in enumerate(entries):
        if used[key := entry._replace(subject="")] < worded[key]:
            used[key] += 1
        else:
            new[entry[:3]].append(at)
    for entry in sorted(accepted, key=lambda entry: not entry.subject):
        spent = min(accepted[entry], used[key := entry._replace(subject="")])
        used[key] -= spent
        peers = new[entry[:3]]
        if accepted[entry] > spent and peers:
            alike = [at for at in peers if _may_be_same(entry.subject, entries[at].subject)]
            if len(alike) <= _MOST_COMPARED:
                alike.sort(key=lambda at: -SequenceMatcher(None, entry.message, entries[at].message).ratio())
            hidden = set(alike[: accepted[entry] - spent])
            peers[:] = [at for at in peers if at not in hidden]
    return [reports[at] for at in sorted(at for peers in new.values() for at in peers)]


def _may_be_same(stored: str, found: str) -> bool:
    """A message tells only the start of some subjects: `subscript 4` of `subscript 4 of cells`."""
    return not stored or not found or f"{found} ".startswith(f"{stored} ")

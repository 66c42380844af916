"""The parts of a SARIF 2.1.0 log, which code-scanning services and editors read."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from irlens.cli.check_places import FileSpot

Json = dict[str, object]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"


def log(rules: list[Json], results: list[Json], errors: Sequence[str], warnings: Sequence[str] = ()) -> Json:
    from importlib.metadata import version  # slow to import

    notices = [("error", text) for text in errors] + [("warning", text) for text in warnings]
    run = {
        "tool": {"driver": {"name": "irlens", "version": version("irlens"), "rules": rules}},
        "invocations": [
            {
                "executionSuccessful": not errors,
                "toolExecutionNotifications": [{"level": level, "message": message(text)} for level, text in notices],
            }
        ],
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().rstrip("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def message(text: str) -> Json:
    """In a SARIF message, braces mark a placeholder and `[a](b)` is a link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def location(place: FileSpot) -> Json:
    path = Path(place.path)
    if path.is_absolute() and path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    relative = {"uri": quote(os.fsencode(path.as_posix())), "uriBaseId": _ROOT}
    physical: Json = {"artifactLocation": {"uri": path.as_uri()} if path.is_absolute() else relative}
    # GitHub requires a whole region, also of an object that has no lines.
    line, start = place.line or 1, (place.line and place.column) or 1
    end = max(place.end or len((place.text or "").rstrip()) + 1, start + 1)
    physical["region"] = {"startLine": line, "startColumn": start, "endLine": line, "endColumn": end}
    return {"physicalLocation": physical}


def fingerprints(identities: Iterable[tuple[object, ...]]) -> Iterator[Json]:
    """By these GitHub follows a result from one commit to the next, so an identity has no line in it."""
    seen = Counter[str]()
    for identity in identities:
        digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
        seen[digest] += 1
        yield {"partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"}}

"""Checks the answers that comments in a fixture's source state, at their line or at the code above them.

- `expect: {…}`: some record of an instruction from that line, or of an `alloca` or global, holds these values.
- `hint: TEXT`: some hint of that line holds this text, spaces aside. Code that was inlined there counts.
- `never: TEXT`: no hint of that line does.
- `warn: CODE`: that diagnostic is raised there. No other warning or error may be raised.
- `warn anywhere: CODE`: that diagnostic may be raised there or on a global, and must be raised somewhere.
- With a level, as in `hint O2:`, a marker is required at that level only. The warning is allowed at the other.
"""

import json
import re
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from support import FIXTURES, run_irlens
from support.compiling import SUFFIXES, ir_path, sources_under, variants
from support.spelling import same_expression, same_value, type_key

_MARKER = re.compile(r"(?://|!|;) (expect|hint|never|warn anywhere|warn)(?: (O\d))?: (.*)")
_LOCATION = re.compile(r"^!(\d+) = (?:distinct )?!DILocation\(line: (\d+)", re.MULTILINE)
_INLINED = re.compile(r"^!(\d+) = (?:distinct )?!DILocation\(.*inlinedAt: !(\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    """One file, or a folder of files that are checked together, in one variant such as `O2`."""

    path: Path
    variant: str

    def __str__(self):
        return f"{self.path.relative_to(FIXTURES)}-{self.variant}"

    @property
    def sources(self):
        return [self.path] if self.path.suffix == ".ll" else sources_under(self.path)


def cases():
    """Every fixture with a marker, in each variant that has debug info to tie instructions to lines."""
    found = []
    for path in sorted(FIXTURES.glob("*/*")):
        if path.suffix == ".ll" and path.suffixes == [".ll"] and _has_marker(path):
            found.append(Case(path, "text"))
        elif (path.is_dir() or path.suffix in SUFFIXES) and any(map(_has_marker, sources := sources_under(path))):
            shared = set.intersection(*(_debug_variants(source) for source in sources))
            found += [Case(path, variant) for variant in sorted(shared)]
    return found


def _has_marker(source):
    return bool(_MARKER.search(source.read_text(errors="replace")))


def _debug_variants(source):
    return {variant for variant, command in variants(source).items() if "-g" in command.split()}


def failures(case, folder=None):
    """What the case states and irlens does not say. The IR is in `folder`, or else beside its source."""
    built = {source: source if source.suffix == ".ll" else ir_path(source, case.variant) for source in case.sources}
    if folder:
        built = {source: folder / ir.name for source, ir in built.items()}
    alarms = [found for found in _json("check", *built.values()) if found["severity"] in ("warning", "error")]
    failed = []
    for source, ir in built.items():
        origins = _origins(source, ir)
        records = _json("annotate", ir)
        hints = cache(partial(_hints, source, ir))
        failed += [f"{ir.name}:{record['line']}: {record['error']}" for record in records if "error" in record]
        raised = [(origins.get(a["line"]), a["code"]) for a in alarms if Path(a["file"]).name == ir.name]
        for line, kind, text in markers(source.read_text(), case.variant[:2]):
            if kind == "expect":
                here = [record for record in records if origins.get(record["line"], -1) in (line, None)]
                missing = not any(matches(record, json.loads(text)) for record in here)
            elif kind in ("hint", "never"):
                is_said = any(text.replace(" ", "") in hint for hint in hints().get(line, ()))
                missing = kind == "hint" and not is_said
                if kind == "never" and is_said:
                    failed.append(f"{source.name}:{line} says {text}")
            else:
                places = [line, None] if kind == "warn anywhere" else [line]
                answer = next(((at, text) for at in places if (at, text) in raised), None)
                if answer:
                    raised.remove(answer)
                nowhere = all(alarm["code"] != text for alarm in alarms)
                missing = (kind == "warn" and not answer) or (kind == "warn anywhere" and nowhere)
            if missing:
                failed.append(f"{source.name}:{line} lacks {text}")
        failed += [f"{source.name}:{line} has an unexpected {code}" for line, code in raised]
    return failed


def _json(command, *files):
    result = run_irlens(command, "--format", "json", *files)
    assert result.exit_code in (0, 1), result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def markers(text, level):
    code_line = 0
    for number, line in enumerate(text.split("\n"), 1):
        found = _MARKER.search(line)
        if not found or line[: found.start()].strip():
            code_line = number
        if found and found[2] in (None, level):
            yield code_line, found[1], found[3]
        elif found and found[1].startswith("warn"):
            yield code_line, "allow", found[3]


def _origins(source, ir):
    """Each IR line's source line, read without irlens. None for allocas and globals, which may answer any marker."""
    text = ir.read_text()
    lines = text.split("\n")
    if source.suffix == ".ll":
        return {number: number for number in range(1, len(lines) + 1)}
    source_lines = dict(_LOCATION.findall(text))
    origins = {}
    for number, line in enumerate(lines, 1):
        if line.startswith("@") or " = alloca " in line:
            origins[number] = None
        elif line.startswith("  ") and (found := re.search(r", !dbg !(\d+)", line)):
            is_continued = line.lstrip().startswith("to label")
            origins[number - is_continued] = int(source_lines[found[1]])
    return origins


def _hints(source, ir):
    """Without their spaces, by source line. Inlined code counts for its own line and for its outermost call's."""
    text, hints = ir.read_text(), {}
    origins, lines, calls = _origins(source, ir), dict(_LOCATION.findall(text)), dict(_INLINED.findall(text))
    for number, line in enumerate(run_irlens("annotate", ir).stdout.split("\n"), 1):
        code, _, hint = line.partition(";> ")
        location = found[1] if (found := re.search(r", !dbg !(\d+)", code)) else None
        is_inlined = location in calls
        while location in calls:
            location = calls[location]
        is_own = not is_inlined or not _has_includes(source)
        for at in (origins.get(number) if is_own else None, is_inlined and int(lines[location])):
            hints.setdefault(at, []).append(hint.replace(" ", ""))
    return hints


@cache
def _has_includes(source):
    """Then an inlined line's number may be a header's."""
    return source.suffix == ".rs" or "#include" in source.read_text()


def matches(got, want, key=""):
    """Whether `got` holds all that `want` states."""
    if isinstance(want, dict):
        return isinstance(got, dict) and all(k in got and matches(got[k], v, k) for k, v in want.items())
    if key in ("descriptors", "accesses"):
        return all(any(matches(entry, wanted) for entry in got) for wanted in want)
    if isinstance(want, list):
        return isinstance(got, list) and len(got) == len(want) and all(map(matches, got, want))
    if key == "expr":
        return same_expression(got, want)
    if key in ("type", "canonical", "dynamic_type"):
        return type_key(got) == type_key(want)
    return same_value(got, want)

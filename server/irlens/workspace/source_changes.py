"""Tells whether a source file was edited after the build. File times cannot: a fresh clone has new ones."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence

from irlens.debuginfo.stamps import Landmark, Stamp

_INCLUDE = re.compile(r"^[ \t]*#?[ \t]*include[ \t]*['\"<]", re.M)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.M)
_COMMENT = re.compile(r"""('[^']*'|"[^"]*"|^\s*!\$)|!.*""")  # `!$` starts code or a directive
_ROUTINE = re.compile(r"subroutine|function|program|procedure|entry")
_LEAVES = re.compile(r"(?:^|;)\d*end(?:$|[;&]|subroutine|function|program|procedure)|return|contains|stop")
_CALLED = re.compile(r"(?:^\d*|[);])call(\w+)(?:\(|$)")
_ENTRY = re.compile(r"entry(\w+)")
_CONTINUED = re.compile(r" {5}[^\s0]|\t[1-9]")  # in fixed form
_LONGEST_STATEMENT = 20  # lines that are searched for a routine's name
_FARTHEST_SHIFT = 200


def has_changed(data: bytes, lines: Sequence[str], stamp: Stamp) -> bool:
    if stamp.checksum:
        # git gives each platform its own line ends, which move no line.
        unix = data.replace(b"\r\n", b"\n")
        forms = (data, unix, unix.replace(b"\n", b"\r\n"))
        return all(
            hashlib.new(stamp.algorithm, it, usedforsecurity=False).hexdigest() != stamp.checksum for it in forms
        )
    return _fortran_has_changed(lines, stamp.landmarks) if stamp.is_fortran else _has_shifted(lines, stamp.landmarks)


def _fortran_has_changed(lines: Sequence[str], landmarks: Sequence[Landmark]) -> bool:
    text = "\n".join(lines).lower()
    # flang gives what comes from an included file the including file's name, with the other's line.
    has_includes = _INCLUDE.search(text) is not None
    macros = set(_DEFINE.findall(text))
    code = ["".join(_COMMENT.sub(r"\1", line).split()) for line in text.split("\n")]

    def statement(line: int) -> str:
        last = line
        while last < min(len(lines), line + _LONGEST_STATEMENT) and (
            code[last - 1].endswith("&") or not code[last - 1] or not code[last] or _CONTINUED.match(lines[last])
        ):
            last += 1
        return "".join(code[line - 1 : last]).replace("&", "")

    entries = {found[1] for found in map(_ENTRY.match, code) if found}
    calls = {(mark.line, mark.name) for mark in landmarks if mark.kind == "call"}
    # The lines whose `call` the module does not have: a generic name, a call that was removed, or one that moved.
    unmatched = {name for at, line in enumerate(code, 1) for name in _CALLED.findall(line) if (at, name) not in calls}

    def stands(mark: Landmark) -> bool:
        here, name = "".join(code[mark.line - 1 : mark.line]), mark.name.lower()
        if not macros.isdisjoint(re.findall(r"\w+", "".join(lines[mark.line - 1 : mark.line]).lower())):
            return True
        if mark.kind == "routine":
            is_entry = name in entries and _ROUTINE.search(here)  # It has its routine's line.
            return bool(here and (name in statement(mark.line) or is_entry))
        if mark.kind == "variable":
            return has_includes or name in statement(mark.line)[: len(here) + len(name)]
        if mark.kind == "return":
            return _LEAVES.search(here) is not None
        return has_includes or name not in unmatched or name in statement(mark.line)

    moved = [mark for mark in landmarks if not stands(mark)]
    # A few variables have a line of another file: the dummies in an imported function's specification expressions.
    declarations = {mark.line for mark in landmarks if mark.kind == "variable"}
    return any(mark.kind != "variable" for mark in moved) or len({it.line for it in moved}) > len(declarations) // 10


def _has_shifted(lines: Sequence[str], landmarks: Sequence[Landmark]) -> bool:
    """In C a macro can declare any name on any line, so it takes most of the names, or the last ones moved alike."""
    names: defaultdict[int, list[str]] = defaultdict(list)
    for mark in landmarks:
        names[mark.line].append(mark.name)

    def stands(line: int, shift: int = 0) -> bool:
        return 0 < line + shift <= len(lines) and any(name in lines[line + shift - 1] for name in names[line])

    kept = [line for line in names if stands(line)]
    if max(names, default=0) > len(lines) or (len(names) > 2 and len(kept) < len(names) / 2):
        return True
    last = max(kept, default=0)
    tail = [line for line in names if line > last]
    shifts = range(-_FARTHEST_SHIFT, _FARTHEST_SHIFT + 1)
    return len(tail) > 1 and any(all(stands(line, shift) for line in tail) for shift in shifts)

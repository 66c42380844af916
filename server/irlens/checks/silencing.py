"""Comments that silence findings on their line: `irlens: ignore`, or `irlens: ignore[code, code]`."""

import re
from collections.abc import Container

_COMMENT = re.compile(r"(?:;|!|//|/\*)[^\n]*?\birlens:\s*ignore(?:\s*\[([^\]\n]*)\]|(?!\s*\[|[-\w]))")
_WORD = re.compile(r"[^,\s]+")
_LOOSE_LIST = re.compile(r"[\s(:={<]*((?:[-\w]+[,\s]*)*)")  # as other tools have it: `ignore(code)`, `ignore code`


def silences(line: str, code: str, rules: Container[str]) -> bool:
    """Whether a line of IR, Fortran, C or C++ has such a comment for this rule. Words that are no rules are prose."""
    if "irlens:" not in (line := line.lower()):
        return False
    for found in _COMMENT.finditer(line):
        if found[1] is None:
            loose = _LOOSE_LIST.match(line, found.end())
            words = _WORD.findall(loose[1] if loose else "")
            if not words or words[0] not in rules or code in words:
                return True
        elif code in _WORD.findall(found[1]):
            return True
    return False


def listed_codes(line: str) -> list[str]:
    """All that stands in the brackets of the line's comments."""
    lists = (found[1] or "" for found in _COMMENT.finditer(line.lower())) if "irlens:" in line.lower() else ()
    return [code for listed in lists for code in _WORD.findall(listed)]

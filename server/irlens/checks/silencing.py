"""Comments that silence findings on their line: `irlens: ignore`, or `irlens: ignore[code, code]`."""

import re
from collections.abc import Container, Iterable

_COMMENT = re.compile(r"(?:;|!|//|/\*)[^\n]*?\birlens:\s*ignore(?:\s*\[([^\]\n]*)\]|(?!\s*\[|[-\w]))")
# An apostrophe in a word of a comment, or in a lifetime of Rust's, starts no string.
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|(?<![\w&<])'(?:''|[^'])*'(?!\w)""")
_WORD = re.compile(r"[^,\s]+")
_LOOSE_LIST = re.compile(r"[\s(:={<]*((?:[-\w]+[,\s]*)*)")  # as other tools have it: `ignore(code)`, `ignore code`


def silences(line: str, code: str, rules: Container[str]) -> bool:
    """Whether a line of IR, Fortran, C or C++ has such a comment for this rule. Words that are no rules are prose."""
    for found in _comments(line):
        if found[1] is None:
            loose = _LOOSE_LIST.match(found.string, found.end())
            words = _WORD.findall(loose[1] if loose else "")
            if not words or words[0] not in rules or code in words:
                return True
        elif code in _WORD.findall(found[1]):
            return True
    return False


def listed_codes(line: str) -> list[str]:
    """All that stands in the brackets of the line's comments."""
    return [code for found in _comments(line) for code in _WORD.findall(found[1] or "")]


def _comments(line: str) -> Iterable[re.Match[str]]:
    return _COMMENT.finditer(_STRING.sub(_emptied_of_directives, line)) if "irlens:" in (line := line.lower()) else ()


def _emptied_of_directives(string: re.Match[str]) -> str:
    return '""' if "irlens:" in string[0] else string[0]

"""Comments that silence findings on their line: `irlens: ignore`, or `irlens: ignore[code, code]`."""

import re

_COMMENT = re.compile(r"(?:;|!|//|/\*)[^\n]*?\birlens:\s*ignore(?:\s*\[([^\]\n]*)\]|(?!\s*\[|[-\w]))")


def silences(line: str, code: str) -> bool:
    """Whether a line of IR, Fortran, C or C++ has such a comment for this rule."""
    if "irlens:" not in line:
        return False
    return any(found[1] is None or code in re.split(r"[,\s]+", found[1]) for found in _COMMENT.finditer(line))

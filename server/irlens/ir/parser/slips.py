"""Recognises the slips that make a line look like the rest of the one before it."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from irlens.syntax.keywords import CONSTANT_WORDS, FLAGS, OPCODES, ORDERINGS, PRIMITIVE_TYPES, TAIL_MARKERS
from irlens.syntax.names import NAME, canonical_name

_OPCODE_PLACE = re.compile(rf"\s*+(?:{NAME}:\s*+)?+(?:%{NAME}\s*+=\s*+)?+([A-Za-z_]\w{{1,30}})(?![-\w$.:])", re.ASCII)
_STARTS = sorted(OPCODES | TAIL_MARKERS)
_START = rf"(?:{'|'.join(_STARTS)})\s"
LABEL_WITH_SIGIL = re.compile(rf"\s*+(%{NAME}):\s*+", re.ASCII)
RESULT_WITHOUT_SIGIL = re.compile(rf"\s*+({NAME})\s*+=\s*+{_START}", re.ASCII)
RESULT_WITHOUT_EQUALS = re.compile(rf"\s*+(%{NAME})\s++{_START}", re.ASCII)
_KEYWORDS = frozenset(_STARTS).union(
    CONSTANT_WORDS, FLAGS, ORDERINGS, PRIMITIVE_TYPES, ("to", "unwind", "cleanup", "catch", "filter", "align")
)
# Words of other languages, which are not spelled like the opcode that is meant.
_FOREIGN = {
    "return": "ret",
    "gep": "getelementptr",
    "branch": "br",
    "jmp": "br",
    "goto": "br",
    "cmp": "icmp",
    "div": "sdiv",
    "rem": "srem",
    "mod": "srem",
    "shr": "lshr",
}


class Misspelling(NamedTuple):
    written: str
    meant: str
    column: int


def is_slip(code: str) -> bool:
    return bool(LABEL_WITH_SIGIL.fullmatch(code) or misdefined_result(code) or misspelt_opcode(code))


def misdefined_result(code: str) -> str | None:
    match = RESULT_WITHOUT_SIGIL.match(code) or RESULT_WITHOUT_EQUALS.match(code)
    return canonical_name("%" + match[1].removeprefix("%")) if match else None


def misspelt_opcode(line: str) -> Misspelling | None:
    match = _OPCODE_PLACE.match(line)
    meant = _nearest(match[1].lower()) if match and match[1] not in _KEYWORDS else None
    return Misspelling(match[1], meant, match.start(1)) if match and meant else None


@lru_cache(maxsize=256)
def _nearest(word: str) -> str | None:
    swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    known = _FOREIGN.get(word) or next((each for each in (word, *swapped) if each in _STARTS), None)
    return known or next(iter(get_close_matches(word, _STARTS, n=1, cutoff=0.75)), None)


def labels_without_colon(text: str) -> frozenset[str]:
    """The names that a function's text uses as blocks and never defines, without their `%`."""
    used = re.findall(rf"\blabel\s++%({NAME})|,\s*+%({NAME})\s*+\]", text)
    defined = re.findall(rf"^[ \t]*+({NAME}):", text, re.MULTILINE)
    return frozenset(branch or phi for branch, phi in used).difference(defined)

"""Reads the array expressions of a statement that optimised IR forgets: the intrinsics that flang inlines."""

import re
from typing import NamedTuple

from irlens.fortran.statements import group, split

_SHIFT = re.compile(r"(?<![\w%])(?:cshift|eoshift)\(")
_MOVES_ELEMENTS = re.compile(r"(?<![\w%])(?:cshift|eoshift|reshape|transpose)\(")
_INLINED = re.compile(r"(?<![\w%])(?:cshift|eoshift|reshape|sum|product|count|any|all|m(?:ax|in)(?:val|loc))\(")
_DESIGNATOR = re.compile(r"[a-z][\w$]*(?:\(\)|%[a-z][\w$]*)*")
_NEEDS_NO_ARRAY = re.compile(r"[\w$%.]+|size\([\w$%,=]*\)")
_KEYWORD = re.compile(r"^\w+=(?!=)")


class Assignment(NamedTuple):
    left: str
    right: str

    @property
    def may_overlap(self) -> bool:
        """The right side reads a section of the left, or reads the left and moves some array's elements about."""
        own = rf"(?<![\w%]){re.escape(self.left)}"
        subscripts = (group(self.right, each.end()) for each in re.finditer(rf"{own}\(", self.right))
        is_section = any(":" in each and each.strip(":,") for each in subscripts)
        return is_section or bool(re.search(rf"{own}(?![\w%])", self.right) and _MOVES_ELEMENTS.search(self.right))


def assignment(statement: str) -> Assignment | None:
    left, *right = split(statement, "=")
    outline = "()".join(part[: part.find("(")] if "(" in part else part for part in _after_groups(left))
    return Assignment(left, "=".join(right)) if right and _DESIGNATOR.fullmatch(outline) else None


def shifts_along_columns(statement: str) -> list[str]:
    """Each `cshift` and `eoshift` along the first dimension, in the order that they are worked out."""
    found = []
    for each in _SHIFT.finditer(statement):
        arguments = split(inside := group(statement, each.end()), ",")
        by_position = arguments[2 if each[0] == "cshift(" else 3 :][:1]
        dims = [item[4:] for item in arguments if item.startswith("dim=")]
        if (dims or [item for item in by_position if not _KEYWORD.match(item)]) in ([], ["1"]):
            found.append((each.end() + len(inside), f"{each[0]}{inside})"))
    return [text for _, text in sorted(found)]


def has_inlined_intrinsic(expression: str) -> bool:
    return bool(_INLINED.search(expression))


def array_argument(statement: str, routine: str) -> str | None:
    """The one argument that may be an array expression, other than a shift along the first dimension."""
    calls = list(re.finditer(rf"(?:^call|(?<![\w%])){re.escape(routine)}\(", statement))
    given = split(group(statement, calls[0].end()), ",") if len(calls) == 1 else []
    arguments, shifts = (_KEYWORD.sub("", each) for each in given), shifts_along_columns(statement)
    others = [each for each in arguments if each not in shifts and not _NEEDS_NO_ARRAY.fullmatch(each)]
    return others[0] if len(others) == 1 else None


def _after_groups(text: str) -> list[str]:
    """The text, cut after each outermost bracket's end."""
    parts = []
    while (start := text.find("(")) >= 0:
        end = start + len(group(text, start + 1)) + 2
        parts.append(text[:end])
        text = text[end:]
    return [*parts, text]

"""Source expressions as text that knows when it needs parentheses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum


class Binds(IntEnum):
    CHOICE = 0
    LOOSE = 1  # comparisons and bit operations, which always get parentheses inside another
    SUM = 2
    PRODUCT = 3
    PREFIX = 4
    ATOM = 5


@dataclass(slots=True)
class Text:
    text: str
    binds: Binds = Binds.ATOM

    def at_least(self, binds: Binds) -> str:
        return self.text if self.binds >= binds else f"({self.text})"


UNKNOWN = Text("?")
_LIBRARY_POINTER = re.compile(r"\.(?:_M_impl\._M_start|_M_dataplus\._M_p|_M_t\._M_t\._M_head_impl|_M_ptr|_M_current)$")


def number_text(value: int) -> Text:
    return Text(str(value), Binds.ATOM if value >= 0 else Binds.SUM)


def product(factor: int, parts: Sequence[Text]) -> Text:
    """The factor is positive."""
    if factor == 1 and len(parts) == 1:
        return parts[0]
    factors = [part.at_least(Binds.ATOM if part.text[0] == "*" else Binds.PREFIX) for part in parts]
    return Text("*".join([str(factor)] * (factor != 1) + factors), Binds.PRODUCT)


def total(terms: Sequence[tuple[bool, Text]]) -> Text:
    """Each term says whether it is negative. One that is not comes first, if there is one."""
    lead = next((at for at, (is_negative, _) in enumerate(terms) if not is_negative), 0)
    ordered = [terms[lead], *terms[:lead], *terms[lead + 1 :]]
    if len(ordered) == 1 and not ordered[0][0]:
        return ordered[0][1]
    text = "".join(("-" if negative else "+") + term.at_least(Binds.PRODUCT) for negative, term in ordered)
    return Text(text.removeprefix("+"), Binds.SUM)


def address_of(text: Text) -> Text:
    if text.binds is Binds.PREFIX and text.text.startswith("*"):
        inner = text.text[1:]
        return Text(inner, Binds.PREFIX if inner[0] in "*&" or _is_cast(inner) else Binds.ATOM)
    return Text("&" + text.at_least(Binds.PREFIX), Binds.PREFIX)


def dereferenced(text: Text) -> Text:
    if text.binds is Binds.PREFIX and text.text.startswith("&"):
        inner = text.text[1:]
        return Text(inner, Binds.PREFIX if inner[0] == "*" or ".*" in inner else Binds.ATOM)
    return Text("*" + text.at_least(Binds.PREFIX), Binds.PREFIX)


def _is_cast(text: str) -> bool:
    """`(T *)p` starts with a parenthesis as `(*p).x` does, but that one closes on a type."""
    return re.match(r"\([^()]*\*\)", text) is not None


def is_users_own(text: str) -> bool:
    """Whether it is free of IR names, gaps and the standard library's reserved names."""
    return re.search(r"%\w|\b__|\?", text) is None


def owner_of(pointer: str) -> str:
    """`v` for `v._M_impl._M_start`: the container or smart pointer that the user writes in place of its pointer."""
    return _LIBRARY_POINTER.sub("", pointer)

"""Reads the few statements whose names and bounds optimised IR forgets: `do`, `allocate` and declarations.

A statement is text in lower case, without blanks, comments or the contents of strings.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

Lines: TypeAlias = Callable[[int], str | None]  # counted from 1
Linear: TypeAlias = dict[str, int]  # a factor for each name, and the constant under ""

_MOST_LINES = 64  # of one statement
_FIXED_FORM = (".f", ".for", ".ftn", ".f77")
_DIRECTIVES = ("!$omp", "c$omp", "*$omp")
_NAME = r"[a-z][\w$]*"
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
_TERM = re.compile(rf"([+-]?)(?:(?:(\d{{1,18}})\*)?({_NAME})|(\d{{1,18}})(?:_\w+)?)(?=[+-]|$)")
_PREFIX = rf"\d*(?:{_NAME}:)?"  # a label, and a construct's name
_DO = re.compile(rf"{_PREFIX}do\d*,?({_NAME})=(.*)")
_CONCURRENT = re.compile(rf"{_PREFIX}(?:do\d*,?concurrent|forall)\(")
_ENTITY = re.compile(rf"({_NAME})\((.*)\)")


class Control(NamedTuple):
    """Of one loop. The step is None unless it is linear in plain variables."""

    variable: str
    start: Linear
    step: Linear | None


class Bounds(NamedTuple):
    lower: Linear | None
    upper: Linear | None


class Shaped(NamedTuple):
    name: str
    bounds: tuple[Bounds, ...]


class PointerFromC(NamedTuple):
    """`call c_f_pointer(address, pointer, shape)`."""

    address: str
    pointer: Shaped


class Statements:
    def __init__(self, lines: Lines, file: str) -> None:
        self._lines = lines
        self._is_fixed = file.lower().endswith(_FIXED_FORM)

    def at(self, line: int, column: int = 1) -> str:
        """From that place to the end of its statement."""
        text = self._code(line, column)
        for following in range(line + 1, line + _MOST_LINES):
            if ";" in text or self._lines(following) is None:
                break
            code = self._code(following)
            if code and not (self._is_marked(following) if self._is_fixed else text.endswith("&")):
                break
            text = text.removesuffix("&") + code.removeprefix("&") if code else text
        return text.partition(";")[0]

    def around(self, line: int) -> str:
        """The statement that a line is part of."""
        start = line
        for earlier in range(line - 1, max(line - _MOST_LINES, 0), -1):
            if code := self._code(earlier):
                if not (self._is_marked(start) if self._is_fixed else code.endswith("&")):
                    break
                start = earlier
        return self.at(start)

    def entity(self, line: int, column: int) -> Shaped | None:
        """The array that a type declaration names at that place."""
        rest, whole = self.at(line, column), self.around(line)
        name = re.match(_NAME, rest)
        return declared(whole, name[0]) if name and whole.partition("::")[2].endswith(rest) else None

    def shared_nest(self, line: int) -> list[Control]:
        """The loops that an OpenMP directive shares out: the next one, and those that it collapses with it."""
        directive, nest = "", list[Control]()
        for following in range(line, line + _MOST_LINES):
            text = "".join((self._lines(following) or "").split()).lower()
            if text.startswith(_DIRECTIVES) and not nest:
                directive += text[len(_DIRECTIVES[0]) :].partition("!")[0].strip("&")
            elif not directive:
                break
            elif self._code(following) and self.around(following) == (statement := self.at(following)):
                if len(own := controls(statement)) != 1:
                    break
                nest += own
                collapse = re.search(r"collapse\((\w+)\)", directive)
                if str(len(nest)) == (collapse[1] if collapse else "1"):
                    return nest
        return []

    def _code(self, line: int, column: int = 1) -> str:
        text = self._lines(line) or ""
        if self._is_fixed:
            text = "" if text[:1] in "cC*" else (" " * 6 + text[6:] if self._is_marked(line) else text)[:72]
        code = "" if text.startswith("#") else _STRING.sub("''", text[max(column, 1) - 1 :]).partition("!")[0]
        return "".join(code.split()).lower()

    def _is_marked(self, line: int) -> bool:
        text = self._lines(line) or ""
        return text.startswith(" " * 5) and text[5:6] not in " 0"


def controls(statement: str) -> list[Control]:
    """Of a `do`, or of the nest that `do concurrent` or `forall` stands for, from the outside in."""
    if found := _CONCURRENT.match(statement):
        items = split(group(statement, found.end()).rpartition("::")[2], ",")
        ranges = [(name, split(limits, ":")) for name, _, limits in (item.partition("=") for item in items)]
    elif found := _DO.fullmatch(statement):
        ranges = [(found[1], split(found[2], ","))]
    else:
        return []
    return [
        Control(name, linear(limits[0]) or _with_opaque_part(limits[0]), linear(limits[2] if limits[2:] else "1"))
        for name, limits in ranges
        if len(limits) in (2, 3) and re.fullmatch(_NAME, name)
    ]


def allocated(statement: str) -> list[Shaped | None]:
    """The objects of an `allocate`, with None for a component or a scalar."""
    found = re.search(r"(?:^\d*|\))allocate\(", statement)
    items = split(group(statement, found.end()).rpartition("::")[2], ",") if found else []
    return [_shaped(item) for item in items if not re.match(rf"{_NAME}=", item)]


def declared(statement: str, name: str) -> Shaped | None:
    """An array of a type declaration, whose bounds follow its name or `dimension`."""
    attributes, colons, entities = statement.partition("::")
    items = split(entities if colons else statement, ",")
    for at, item in enumerate(items):
        start = 0 if colons or at else item.rfind(f"{name}(", 0, item.rfind("(") + 1)  # the type comes before it
        if start >= 0 and (found := _shaped(split(item[start:], "=")[0])) and found.name == name:
            return found
    shared = re.search(r",dimension\(", attributes) if colons and name in items else None
    return _shaped(f"{name}({group(attributes, shared.end())})") if shared else None


def pointer_from_c(statement: str) -> PointerFromC | None:
    found = re.search(r"callc_f_pointer\(", statement)
    arguments = split(group(statement, found.end()), ",") if found else []
    if len(arguments) != 3:
        return None
    address, pointer, shape = (re.sub(r"^(cptr|fptr|shape)=", "", each) for each in arguments)
    extents = re.fullmatch(r"\[(.*)\]|\(/(.*)/\)", shape)
    shaped = _shaped(f"{pointer}({extents[1] or extents[2]})") if extents else None
    return PointerFromC(address, shaped) if shaped else None


def linear(text: str) -> Linear | None:
    form: Linear = {}
    at = 0
    while at < len(text):
        if (term := _TERM.match(text, at)) is None:
            return None
        sign, factor, name, constant = term.groups()
        form[name or ""] = form.get(name or "", 0) + int(sign + (constant or factor or "1"))
        at = term.end()
    return form or None


def _with_opaque_part(text: str) -> Linear:
    """`first(k)+1` is 1 more than something that is no variable."""
    added = re.search(r"[+-]\d{1,18}$", text)
    return {text: 1, "": int(added[0]) if added else 0}


def _shaped(item: str) -> Shaped | None:
    found = _ENTITY.fullmatch(item)
    if found is None or group(item, found.start(2)) != found[2]:
        return None
    limits = (["1", *split(dimension, ":")][-2:] for dimension in split(found[2], ","))
    return Shaped(found[1], tuple(Bounds(linear(lower or "1"), linear(upper)) for lower, upper in limits))


def _outside(text: str) -> Iterator[tuple[int, str]]:
    """The characters that lie in no brackets, and any bracket that closes none."""
    depth = 0
    for at, character in enumerate(text):
        if not depth:
            yield at, character
        depth = max(depth + (character in "([") - (character in ")]"), 0)


def group(text: str, start: int) -> str:
    """From just inside a bracket to its end."""
    rest = text[start:]
    return rest[: next((at for at, character in _outside(rest) if character == ")"), len(rest))]


def split(text: str, separator: str) -> list[str]:
    cuts = [-1, *(at for at, character in _outside(text) if character == separator), len(text)]
    return [text[start + 1 : end] for start, end in pairwise(cuts)]

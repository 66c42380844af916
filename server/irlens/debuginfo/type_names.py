"""Compares the names that IR types, mangled symbols and the debug info give to one C++ type."""

import re
from functools import lru_cache

_NOISE = re.compile(r"\(anonymous namespace\)::|\b(?:__cxx11|__1|__ndk1)::")
_TOKEN = re.compile(r"(\d+)[uUlL]*|(\w+|::|\S)")
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
_RUST_PATH = re.compile(
    r"\b(?:(?:alloc|core|hashbrown)::|std::(?=collections|hash::|io::|sync::))(?:[a-z_]+::)*(?=[A-Z])"
)
_IMPL = re.compile(r"\{impl#\d+\}::")
_DEFAULT = re.compile(r", std::(?:allocator|char_traits|default_delete|less|hash|equal_to)<")
_STRING = re.compile(r"std::basic_(string|string_view)<char>")
_DEPTH = {"<": 1, ">": -1}


@lru_cache(maxsize=4096)
def without_template_arguments(name: str, mark: str = "") -> str:
    """Each outermost list gives way to `mark`. A bracket that has no partner, as in `operator<`, stays."""
    while (shorter := _TEMPLATE_ARGUMENTS.sub("\0", name)) != name:
        name = shorter
    return name.replace("\0", mark)


def stem_of(name: str) -> str:
    """`std::vector<ns::T>::iterator<int>` gives `iterator`."""
    return (without_template_arguments(name) if "<" in name else name).rpartition("::")[2]


def abbreviates(short: str, full: str) -> bool:
    """Whether `short` is `full`, perhaps without default template arguments, or without the last list of them."""
    if short == full:
        return True
    tokens = _tokens(full)
    at = 0
    for token in _tokens(short):
        if token == ">" and (tokens[at : at + 1] == [","] or tokens[at - 1 : at] == ["<"]):
            at = _end_of_arguments(tokens, at)
        if tokens[at : at + 1] != [token]:
            return False
        at += 1
    return at == len(tokens) or (tokens[at] == "<" and _end_of_arguments(tokens, at + 1) == len(tokens) - 1)


def _tokens(name: str) -> list[str]:
    return [number or other for number, other in _TOKEN.findall(_NOISE.sub("", name))]


def _end_of_arguments(tokens: list[str], start: int) -> int:
    depth = 1
    for index in range(start, len(tokens)):
        depth += _DEPTH.get(tokens[index], 0)
        if depth == 0:
            return index
    return len(tokens)


@lru_cache(maxsize=4096)
def template_arguments(name: str) -> tuple[str, ...]:
    """Of the list that the name ends with."""
    arguments, depth, end = [], 0, len(name) - 1
    for at in range(end if name.endswith(">") else -1, -1, -1):
        depth += (name[at] in ">)]" and name[at - 1] != "-") - (name[at] in "<([")
        if depth == 0 or (depth == 1 and name[at] == ","):
            arguments.append(name[at + 1 : end].strip())
            end = at
        if depth == 0:
            return tuple(reversed(arguments))
    return ()


@lru_cache(maxsize=4096)
def public_name(name: str) -> str:
    """As a program writes a standard type: `std::vector<std::string>`, `Vec<Point>`."""
    name = _RUST_PATH.sub("", _IMPL.sub("", _NOISE.sub("", name))).replace(", Global>", ">")
    while (shorter := _without_default(name)) != name:
        name = shorter
    return _STRING.sub(r"std::\1", name.replace(" >", ">"))


def _without_default(name: str) -> str:
    for found in _DEFAULT.finditer(name):
        depth, end = 1, found.end()
        while depth and end < len(name):
            depth, end = depth + _DEPTH.get(name[end], 0), end + 1
        if name[end:].lstrip().startswith(">"):
            return name[: found.start()] + name[end:]
    return name

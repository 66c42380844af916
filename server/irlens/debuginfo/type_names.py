"""Compares the names that IR types, mangled symbols and the debug info give to one C++ type."""

import re
from functools import lru_cache

_NOISE = re.compile(r"\(anonymous namespace\)::|\b(?:__cxx11|__1|__ndk1)::")
_TOKEN = re.compile(r"(\d+)[uUlL]*|(\w+|::|\S)")
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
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

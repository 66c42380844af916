"""Compares the names that IR types, mangled symbols and the debug info give to one C++ type."""

import re

_NOISE = re.compile(r"\(anonymous namespace\)::|\b(?:__cxx11|__1|__ndk1)::")
_TOKEN = re.compile(r"(\d+)[uUlL]*|(\w+|::|\S)")
_DEPTH = {"<": 1, ">": -1}


def stem_of(name: str) -> str:
    """`std::vector<ns::T>::iterator<int>` gives `iterator`."""
    if "<" not in name:
        return name.rpartition("::")[2]
    outer, depth = [], 0
    for character in name:
        depth += _DEPTH.get(character, 0)
        if depth == 0 and character != ">":
            outer.append(character)
    return "".join(outer).rpartition("::")[2]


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

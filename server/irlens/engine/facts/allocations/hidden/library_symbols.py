"""Which functions of libstdc++ and libc++ allocate, and why, as their symbols tell."""

from __future__ import annotations

import re
from typing import NamedTuple

from irlens.debuginfo.demangle import source_name
from irlens.engine.facts.model import Reason

STRING = "basic_string"
_IN_ONE_BLOCK = ("vector", STRING, "valarray")  # and so they allocate only when they are full
_KEYED = ("map", "set", "unordered_map", "unordered_set")
_IN_CHUNKS = ("deque", "stack", "queue", "priority_queue")
_LINKED = ("list", "forward_list", "multimap", "multiset", "unordered_multimap", "unordered_multiset")
_CONTAINERS = (*_IN_ONE_BLOCK, *_KEYED, *_IN_CHUNKS, *_LINKED)
_GROWS = re.compile(
    r"(push|emplace|try_emplace|insert|append|assign|replace|resize|reserve|rehash)(_\w+)?|operator(\+=|\[\]|=)"
)
MAKES_STRING = ("operator+", "to_string", "substr", "str")
# The library has `std::string` compiled already, so no body tells which of its members allocate.
_STRING_INTERNALS = re.compile(
    r"_M_(create|mutate|append|assign|construct|replace|replace_aux)|__(grow_by|init|assign_)\w*"
)
ALLOCATOR = re.compile(r"@(_Zn[wa]|malloc$|calloc$|realloc$)")
LIBRARY = re.compile(r"@_ZZ?N?K?(St|9__gnu_cxx)")
# In a mangled name: a constructor or an assignment that takes a const reference to its own class.
COPIES = re.compile(r"(C[1-4]|aS)(B\w+?)?ERKS\w{0,2}_$")
_TAKES_NOTHING = re.compile(r"(C[1-4]|aS)(B\w+?)?E(v|OS\w{0,2}_)$")
NOT_A_RECEIVER = re.compile(rf"^{LIBRARY.pattern}|D[0-2]Ev$")  # the library's own calls, and destructors
_STRING_MARK = re.compile(r"basic_(o?string)|to_string")


class Entry(NamedTuple):
    """The library's function that the user's own code calls."""

    symbol: str
    frame: int | None  # where it was inlined, if it was
    owner: str
    name: str
    is_in_copy: bool  # the allocation is made by the copy of an element


def owner_and_name(symbol: str) -> tuple[str, str]:
    """`vector` and `push_back` for the symbol of `std::vector<int>::push_back`."""
    path, operator, sign = source_name(symbol).partition("operator")
    while (bare := re.sub(r"<[^<>]*>", "", path)) != path:
        path = bare
    *_, owner, name = "", *path.split("::")
    return owner, name + operator + sign.partition("<")[0].strip()


def reason_of(entry: Entry) -> Reason | None:
    is_constructor = entry.name == entry.owner
    is_library = bool(LIBRARY.match(f"@{entry.symbol}"))
    if COPIES.search(entry.symbol) and (entry.owner in _CONTAINERS or not is_library):
        return "copy" if is_constructor else "assignment"
    if is_library and _STRING_MARK.search(entry.symbol) and entry.name in MAKES_STRING:
        return "string"
    if entry.owner not in _CONTAINERS or not is_library:
        return None
    if entry.is_in_copy and entry.owner != STRING:
        return "copy"
    if is_constructor:
        return "string" if entry.owner == STRING else "container"
    if entry.name in ("reserve", "rehash"):
        return "container"
    return ("growth" if entry.owner in _IN_ONE_BLOCK else "node") if _GROWS.fullmatch(entry.name) else None


def condition_of(entry: Entry, reason: Reason) -> str | None:
    if reason == "string" or (reason == "copy" and entry.owner == STRING):
        return "it is too long for a string's own buffer"
    if reason in ("assignment", "growth"):
        return "it has too little room"
    if reason == "node" and entry.owner in _IN_CHUNKS:
        return "it is full"
    return "the key is new" if reason == "node" and entry.owner in _KEYED else None


def is_string_allocator(symbol: str) -> bool:
    if not LIBRARY.match(symbol) or not _STRING_MARK.search(symbol) or _TAKES_NOTHING.search(symbol):
        return False
    owner, name = owner_and_name(symbol)
    is_public = name in (STRING, *MAKES_STRING) or (name != "operator[]" and _GROWS.fullmatch(name))
    return (owner == STRING or name in MAKES_STRING) and bool(is_public or _STRING_INTERNALS.fullmatch(name))

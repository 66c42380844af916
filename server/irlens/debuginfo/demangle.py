"""Symbols as the source names them. A symbol may be given with or without its sigil."""

import re
from functools import lru_cache

from irlens.debuginfo.flang_names import parse_symbol
from irlens.syntax.names import name_text

try:
    from pycxxfilt import demangle as _demangle
except ImportError:  # It has no wheel for some platforms. The debug info still names most things.

    def _demangle(mangled_name: str) -> str | None:  # type: ignore[misc]
        return None


_RUST_HASH = re.compile(r"::h[0-9a-f]{16}(?: \(\..*\))?$")
_RUST_ESCAPE = re.compile(r"\$(?:u([0-9a-f]{2})|([A-Z]{1,2}))\$")
_RUST_PUNCTUATION = {"SP": "@", "BP": "*", "RF": "&", "LT": "<", "GT": ">", "LP": "(", "RP": ")", "C": ","}
_CLONE_SUFFIX = re.compile(r"(.*?[^E.])(\.[a-z0-9_.]+)")
_AFTER_PARAMETERS = re.compile(r"\)(?: ?(?:const|volatile|restrict|&&?|\[[^\]]*\]|\(\.[^)]*\)))*$")
_OPERATOR = re.compile(r"(?<!\w)operator(?!\w)")
_ABI_TAG = re.compile(r"\[abi:\w+\]")
_BRACKETS = {")": 1, ">": 1, "}": 1, "'": 1, "(": -1, "<": -1, "{": -1, "`": -1}


@lru_cache(maxsize=4096)
def demangle(symbol: str) -> str:
    """`geo::Circle::area() const`, or `geo::run` for flang's. A name that is not mangled comes back as it is."""
    name = plain_symbol(symbol)
    if name.startswith("_Q"):
        entity, suffix = _split_clone(name)
        parsed = parse_symbol(entity)
        return name if parsed is None else f"{parsed} ({suffix})" if suffix else str(parsed)
    if not name.startswith(("_Z", "__Z", "_R", "?")):
        return name
    try:
        readable = _demangle(name) or name
    except ValueError:
        return name
    return _legacy_rust(readable) if _RUST_HASH.search(readable) else readable


@lru_cache(maxsize=4096)
def source_name(symbol: str) -> str:
    """`geo::Circle::area`, without result or parameters; for flang's, the entity alone."""
    name, readable = plain_symbol(symbol), demangle(symbol)
    if name.startswith("_Q"):
        parsed = parse_symbol(_split_clone(name)[0])
        return name if parsed is None else f"{parsed.table} {parsed.entity}".lstrip()
    if readable == name or name.startswith("_R"):
        return readable
    readable = _ABI_TAG.sub("", readable)
    closing = _AFTER_PARAMETERS.search(readable)
    if closing:
        readable = readable[: _outside_brackets(readable, closing.start() + 1, "(")]
    if name.startswith(("_ZT", "_ZG")) or not (closing or name.startswith("?")):
        return readable  # "vtable for geo::Shape", or a variable
    operator = _OPERATOR.search(readable)
    return readable[_outside_brackets(readable, operator.start() if operator else len(readable), " ") + 1 :].lstrip(
        "*&"
    )


def plain_symbol(symbol: str) -> str:
    """Without the sigil, the quotes, and the byte that tells LLVM to add no prefix."""
    name = name_text(symbol) if symbol.startswith(("@", "%")) else symbol
    return name.removeprefix("\x01")


def _split_clone(name: str) -> tuple[str, str]:
    """A flang symbol, and what LLVM or OpenMP appended to it, such as `..omp_par`."""
    found = None if "E." in name else _CLONE_SUFFIX.fullmatch(name)
    return (found[1], found[2]) if found else (name, "")


def _outside_brackets(name: str, end: int, wanted: str) -> int:
    """The last place before `end` at which this character stands outside all brackets, or -1."""
    depth = 0
    for index in range(end - 1, -1, -1):
        depth += _BRACKETS.get(name[index], 0)
        if depth == 0 and name[index] == wanted and not name.startswith(" const::", index):
            return index
    return -1


def _legacy_rust(name: str) -> str:
    def punctuation(found: re.Match[str]) -> str:
        return chr(int(found[1], 16)) if found[1] else _RUST_PUNCTUATION.get(found[2], found[0])

    path = re.sub(r"(^|::)_\$", r"\1$", _RUST_HASH.sub("", name))
    return _RUST_ESCAPE.sub(punctuation, path).replace("..", "::")

"""Which paths are compiled, and as what."""

import os
from typing import Literal, TypeAlias

Language: TypeAlias = Literal["c", "c++", "cuda", "hip", "fortran", "rust"]

DATABASE = "compile_commands.json"
_FORTRAN = (".f", ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95", ".f03", ".f08", ".f18")
_SUFFIXES: dict[Language, tuple[str, ...]] = {
    "c": (".c", ".i"),
    "c++": (".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CC", ".CPP", ".CXX", ".ii"),
    "cuda": (".cu",),
    "hip": (".hip",),
    "fortran": (*_FORTRAN, *map(str.upper, _FORTRAN)),
    "rust": (".rs",),
}
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".cuh", ".inl", ".ipp", ".tcc", ".tpp")
_LANGUAGES = {suffix: language for language, suffixes in _SUFFIXES.items() for suffix in suffixes}


def language_of(path: str | os.PathLike[str]) -> Language | None:
    return _LANGUAGES.get(os.path.splitext(path)[1])


def is_header(path: str) -> bool:
    return path.endswith(_HEADERS)


def is_source(path: str) -> bool:
    return (language_of(path) is not None or is_header(path)) and not os.path.isdir(path)


def is_database(path: str) -> bool:
    return path.endswith(".json") and "compile_commands" in os.path.basename(path)

"""Prints a tree, and rewrites library types in their public words. It resolves nothing, and never sees the trace."""

from functools import cache

from irlens.debuginfo.types import Language as LanguageName
from irlens.engine.languages.c import C
from irlens.engine.languages.cpp import Cpp
from irlens.engine.languages.fortran import Fortran
from irlens.engine.languages.language import Language
from irlens.engine.languages.rust import Rust

_LANGUAGES: dict[LanguageName, type[Language]] = {"c": C, "c++": Cpp, "fortran": Fortran, "rust": Rust, "other": C}


@cache
def language_named(name: LanguageName) -> Language:
    return _LANGUAGES[name](name)

"""Which language a unit, a file or a module without debug info was written in."""

import posixpath
import re

from irlens.debuginfo.nodes import text
from irlens.debuginfo.types import Language
from irlens.ir.module import Module
from irlens.ir.values import Node

_UNIT_LANGUAGES: tuple[tuple[re.Pattern[str], Language], ...] = (
    (re.compile("_plus_plus|_CPP|_HIP|_SYCL|_HLSL"), "c++"),
    (re.compile("Fortran"), "fortran"),
    (re.compile("Rust"), "rust"),
    (re.compile(r"_(C\d*|ObjC|OpenCL|OpenCL_C)$"), "c"),
)
_SYMBOL_LANGUAGES: tuple[tuple[bytes, Language], ...] = (
    (b'"FIRModule"', "fortran"),
    (b"rustc version", "rust"),
    (b"@_FortranA", "fortran"),
    (b"@_QM", "fortran"),
    (b"@_QQ", "fortran"),
    (b"flang version", "fortran"),
    (b"@_Z", "c++"),
    (b'@"?', "c++"),
    (b"%class.", "c++"),
    (b"clang version", "c"),
    (b"%struct.", "c"),
)
_FILE_LANGUAGES: dict[str, Language] = {
    **dict.fromkeys((".f", ".for", ".f77", ".f90", ".f95", ".f03", ".f08", ".cuf"), "fortran"),
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cu", ".hip"), "c++"),
    ".c": "c",
    ".rs": "rust",
}
_FLANG_VERSION = re.compile(r"flang(?:-new)? version (\d+)")
_FIRST_FLANG_WITH_DERIVED_TYPES = 20


def language_of_unit(unit: Node) -> Language:
    stated = text(unit, "language") or text(unit, "sourceLanguageName")
    return next((language for pattern, language in _UNIT_LANGUAGES if pattern.search(stated)), "other")


def language_of_file(name: str) -> Language | None:
    return _FILE_LANGUAGES.get(posixpath.splitext(name)[1].lower())


def guess_language(module: Module) -> Language:
    data = module.buffer.data
    return next((language for sign, language in _SYMBOL_LANGUAGES if sign in data), "other")


def is_old_flang(unit: Node) -> bool:
    found = _FLANG_VERSION.search(text(unit, "producer"))
    return found is not None and int(found[1]) < _FIRST_FLANG_WITH_DERIVED_TYPES

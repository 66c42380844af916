"""The built-in types of each language."""

import re

from irlens.debuginfo.nodes import size_in_bytes, text
from irlens.debuginfo.types import Basic, Encoding, Language
from irlens.ir.values import Node

_ENCODINGS: dict[str, Encoding] = {
    "DW_ATE_signed": "signed",
    "DW_ATE_unsigned": "unsigned",
    "DW_ATE_signed_char": "char",
    "DW_ATE_unsigned_char": "char",
    "DW_ATE_UTF": "char",
    "DW_ATE_boolean": "boolean",
    "DW_ATE_float": "float",
    "DW_ATE_complex_float": "complex",
}
_FORTRAN_CATEGORIES: dict[Encoding, str] = {
    "signed": "integer",
    "char": "integer",
    "unsigned": "unsigned",
    "boolean": "logical",
    "float": "real",
    "complex": "complex",
}
_C_INTEGERS = {1: "char", 2: "short", 4: "int", 8: "long", 16: "__int128"}
_C_FLOATS = {2: "_Float16", 4: "float", 8: "double", 12: "long double", 16: "long double"}
_STATED_KIND = re.compile(r"\(kind=(\d+)\)")
_KIND_SIZES = {3: 2, 10: 16}  # bfloat16 and x87: every other kind is its size


def void(language: Language) -> Basic:
    names: dict[Language, str] = {"fortran": "class(*)", "rust": "()"}
    return Basic(language, names.get(language, "void"), None, "void")


def fortran_basic(encoding: Encoding, kind: int) -> Basic:
    size = _KIND_SIZES.get(kind, kind) * (2 if encoding == "complex" else 1)
    return Basic("fortran", f"{_FORTRAN_CATEGORIES[encoding]}({kind})", size, encoding)


def fortran_kind(basic: Basic) -> int | None:
    """The kind of a Fortran type, or of the one that a C type interoperates with."""
    if basic.language == "fortran":
        digits = basic.name.partition("(")[2].rstrip(")")
        return int(digits) if digits.isdecimal() else None
    if basic.size is None:
        return None
    return basic.size // 2 if basic.encoding == "complex" else basic.size


def usual_basic(language: Language, encoding: Encoding, size: int, long_size: int) -> Basic:
    """The type that a programmer would most likely write for this encoding and size."""
    if encoding == "void":
        return void(language)
    if language == "fortran" and encoding in _FORTRAN_CATEGORIES:
        return fortran_basic(encoding, size // 2 if encoding == "complex" else size)
    if encoding == "boolean":
        name = "_Bool" if language == "c" else "bool"
    elif language == "rust":
        name = {"signed": "i", "float": "f"}.get(encoding, "u") + str(8 * size)
    elif encoding in ("float", "complex"):
        name = _c_complex(size) if encoding == "complex" else _C_FLOATS.get(size, f"_Float{8 * size}")
    elif language == "other":
        name = f"i{8 * size}"
    else:
        name = "long long" if size == 8 and long_size < 8 else _C_INTEGERS.get(size, f"_BitInt({8 * size})")
        name = f"unsigned {name}" if encoding == "unsigned" else name
    return Basic(language, name, size, encoding)


def read_basic(node: Node, language: Language, pointer_size: int) -> Basic:
    name, size = text(node, "name"), size_in_bytes(node)
    encoding = _ENCODINGS.get(text(node, "encoding"), "other")
    if language == "fortran" and encoding in _FORTRAN_CATEGORIES and size:
        stated = _STATED_KIND.search(name)
        return fortran_basic(encoding, int(stated[1]) if stated else size // 2 if encoding == "complex" else size)
    if name == "complex" and size:  # clang's name for them all
        name = _c_complex(size) if encoding == "complex" else f"_Complex {_C_INTEGERS.get(size // 2, 'int')}"
    elif name == "decltype(nullptr)":
        name, size = "std::nullptr_t", pointer_size
    elif name == "nullptr_t":
        size = pointer_size
    return Basic(language, name or "?", size, encoding)


def _c_complex(size: int) -> str:
    return f"_Complex {_C_FLOATS.get(size // 2, f'_Float{4 * size}')}"

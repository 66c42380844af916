"""The type field of a descriptor."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from irlens.debuginfo.basics import fortran_basic, fortran_kind
from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.types import Basic, Character, Derived, Encoding, Enumeration, Record, SourceType
from irlens.fortran.descriptor import VERSION_OF_FLANG_19

Category: TypeAlias = Literal["integer", "unsigned", "real", "complex", "character", "logical", "derived", "other"]

STRUCT = 42
OTHER = -1

_ENCODINGS: dict[Category, Encoding] = {
    "integer": "signed",
    "unsigned": "unsigned",
    "real": "float",
    "complex": "complex",
    "logical": "boolean",
}
_CODES_BY_KIND: dict[Category, dict[int, int]] = {
    "integer": {1: 7, 2: 8, 4: 9, 8: 10, 16: 11},
    "unsigned": {1: 45, 2: 46, 4: 47, 8: 48, 16: 49},
    "real": {2: 25, 3: 26, 4: 27, 8: 28, 10: 29, 16: 31},
    "complex": {2: 32, 3: 33, 4: 34, 8: 35, 10: 36, 16: 38},
    "logical": {1: 39, 2: 13, 4: 14, 8: 15},
    "character": {1: 40, 2: 43, 4: 44},
}
CHARACTER_CODES = _CODES_BY_KIND["character"]
# Only C writes these. A size of None depends on the platform.
_C_CODES: dict[int, tuple[Category, int | None, str]] = {
    1: ("integer", 1, "signed char"),
    2: ("integer", 2, "short"),
    3: ("integer", 4, "int"),
    4: ("integer", None, "long"),
    5: ("integer", 8, "long long"),
    6: ("integer", None, "size_t"),
    12: ("integer", 1, "int_least8_t"),
    16: ("integer", 16, "int_least128_t"),
    17: ("integer", 1, "int_fast8_t"),
    18: ("integer", None, "int_fast16_t"),
    19: ("integer", None, "int_fast32_t"),
    20: ("integer", 8, "int_fast64_t"),
    21: ("integer", 16, "int_fast128_t"),
    22: ("integer", 8, "intmax_t"),
    23: ("integer", None, "intptr_t"),
    24: ("integer", None, "ptrdiff_t"),
    30: ("real", None, "long double"),
    37: ("complex", None, "long double _Complex"),
    41: ("derived", None, "void *"),
}
_CATEGORIES: tuple[Category, ...] = ("integer", "unsigned", "real", "complex", "character", "logical", "derived")
_CATEGORIES_OF_FLANG_19 = tuple(category for category in _CATEGORIES if category != "unsigned")


@dataclass(frozen=True, slots=True)
class TypeCode:
    category: Category
    kind: int | None  # None for a derived type, and where it depends on the platform
    elem_len: int | None  # None where the code does not fix it
    spelling: str


def _all_codes() -> dict[int, TypeCode]:
    codes = {code: TypeCode(category, size, size, name) for code, (category, size, name) in _C_CODES.items()}
    codes[STRUCT] = TypeCode("derived", None, None, "derived type")
    codes[OTHER] = TypeCode("other", None, None, "class(*)")
    for category, by_kind in _CODES_BY_KIND.items():
        for kind, code in by_kind.items():
            if category == "character":
                codes[code] = TypeCode(category, kind, None, "character" if kind == 1 else f"character(kind={kind})")
            else:
                basic = fortran_basic(_ENCODINGS[category], kind)
                codes[code] = TypeCode(category, kind, basic.size, basic.name)
    return codes


_CODES = _all_codes()
HIGHEST = max(_CODES)


def describe(code: int) -> TypeCode | None:
    """The field is a signed byte, but 255 is taken for -1. Logical's 13 to 15 are also C's `int_leastN_t`."""
    return _CODES.get(OTHER if code == 255 else code)


def is_character(code: int | None) -> bool:
    return code in CHARACTER_CODES.values()


def code_of(type_: SourceType) -> int | None:
    """The code that Fortran writes for this type, or for its element if it is an array or has a descriptor."""
    type_ = type_.bare
    if isinstance(type_, Derived) and type_.language == "fortran":
        type_ = type_.target.bare
    if isinstance(type_, Record):
        return STRUCT
    if isinstance(type_, Character):
        return _CODES_BY_KIND["character"].get(type_.kind)
    if isinstance(type_, Enumeration):
        return _CODES_BY_KIND["integer"].get(type_.size or 0)
    if not isinstance(type_, Basic):
        return None
    if type_.encoding == "char":
        return _CODES_BY_KIND["character" if type_.name == "char" else "integer"].get(type_.size or 0)
    category = next((category for category, encoding in _ENCODINGS.items() if encoding == type_.encoding), None)
    return _CODES_BY_KIND[category].get(fortran_kind(type_) or 0) if category else None


def code_for(category_number: int, kind: int, version: int | None) -> int | None:
    """For a category as the runtime calls and type-info tables number it, which changed after flang 19."""
    categories = _CATEGORIES_OF_FLANG_19 if version == VERSION_OF_FLANG_19 else _CATEGORIES
    if not 0 <= category_number < len(categories):
        return None
    category = categories[category_number]
    return STRUCT if category == "derived" else _CODES_BY_KIND[category].get(kind)


def type_of(code: int, info: DebugInfo) -> SourceType | None:
    """In the module's language. A string's length, and a derived type, take more than the code."""
    described = describe(code)
    if described is None or described.kind is None:
        return None
    is_fortran = info.language == "fortran"
    if described.category == "character":
        return (
            Character("fortran", "", None, described.kind, None) if is_fortran else info.basic("char", described.kind)
        )
    encoding = _ENCODINGS[described.category]
    if is_fortran and described.kind in (3, 10):  # not told by their size
        return fortran_basic(encoding, described.kind)
    return info.basic(encoding, described.elem_len or 0)

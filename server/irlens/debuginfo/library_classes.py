"""The members of libstdc++'s `vector` and `string`, which its ABI fixes.

clang only declares a class whose constructors this file does not emit, and for these two that is the usual case.
"""

import re
from collections.abc import Callable
from functools import cache, partial

from irlens.debuginfo.made_up import TypeMaker
from irlens.debuginfo.types import Alias, Basic, Encoding, Member, Record, SourceType, Subrange

_VECTOR = re.compile(r"std::vector<(?!bool,)(.+), std::allocator<\1 ?> ?>")
_STRING = re.compile(r"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> ?>")
_LOCAL_BUFFER = 16  # bytes of a short string that lie in the object
_BASICS: dict[str, tuple[Encoding, int | None]] = {  # None for the target's `long`
    "bool": ("boolean", 1),
    **dict.fromkeys(("char", "signed char", "unsigned char"), ("char", 1)),
    **{name: ("signed", size) for name, size in (("short", 2), ("int", 4), ("long", None), ("long long", 8))},
    **{f"unsigned {name}": ("unsigned", size) for name, size in (("short", 2), ("int", 4), ("long", None))},
    "unsigned long long": ("unsigned", 8),
    "float": ("float", 4),
    "double": ("float", 8),
}
_DEEPEST = 16  # of pointers and template arguments


class LibraryClasses:
    """Every record that it makes is marked as a declaration, so that what is found in one counts as inferred."""

    def __init__(self, maker: TypeMaker, word: int, defined: Callable[[str], SourceType | None]) -> None:
        self._maker, self._word, self._defined = maker, word, defined
        self._named = cache(self._find)

    def members(self, name: str, size: int | None) -> tuple[Member, ...]:
        """Of a class that is only declared. Most have none."""
        if size is None or size != self._size(name):
            return ()
        if vector := _VECTOR.fullmatch(name):
            return self._vector(self._named(vector[1]))
        return self._string()

    def _size(self, name: str) -> int | None:
        if _VECTOR.fullmatch(name):
            return 3 * self._word
        return 2 * self._word + _LOCAL_BUFFER if _STRING.fullmatch(name) else None

    def _vector(self, element: SourceType) -> tuple[Member, ...]:
        pointer = self._maker.pointer_to(element)
        data = _struct(
            "_Vector_impl_data", *((name, pointer) for name in ("_M_start", "_M_finish", "_M_end_of_storage"))
        )
        return _placed(("", _struct("_Vector_base", ("_M_impl", _struct("_Vector_impl", ("", data))))))

    def _string(self) -> tuple[Member, ...]:
        char, count = self._named("char"), self._maker.basic("unsigned", self._word)
        buffer = self._maker.array_of(char, (Subrange(0, _LOCAL_BUFFER),), None)
        arms = (*_placed(("_M_local_buf", buffer)), *_placed(("_M_allocated_capacity", count)))
        union = Record("c++", "", _LOCAL_BUFFER, "union", lambda: arms, is_declaration=True)
        hider = _struct("_Alloc_hider", ("_M_p", self._maker.pointer_to(char)))
        front = _placed(("_M_dataplus", hider), ("_M_string_length", count))
        return (*front, Member("", union, 16 * self._word, 8 * _LOCAL_BUFFER))

    def _find(self, name: str) -> SourceType:
        """The type that a template argument spells."""
        is_shallow = name.count("*") + name.count("const ") < _DEEPEST
        if is_shallow and name.endswith("*"):
            return self._maker.pointer_to(self._named(name[:-1].rstrip()))
        if is_shallow and name.startswith("const "):
            plain = self._named(name.removeprefix("const "))
            return Alias("c++", "", plain.size, lambda: plain, "const")
        if name in _BASICS:
            encoding, size = _BASICS[name]
            return Basic("c++", name, size or self._maker.long_size, encoding)
        if name == "void":
            return self._maker.basic("void", 0)
        size = self._size(name)
        members = partial(self.members, name, size)
        return self._defined(name) or Record("c++", name, size, "class", members, is_declaration=True)


def _struct(name: str, *parts: tuple[str, SourceType]) -> Record:
    size = sum(type.size or 0 for _, type in parts)
    return Record("c++", name, size, "struct", partial(_placed, *parts), is_declaration=True)


def _placed(*parts: tuple[str, SourceType]) -> tuple[Member, ...]:
    """One after another. A part with no name is a base class."""
    members, offset = [], 0
    for name, type in parts:
        bits = 8 * (type.size or 0)
        members.append(Member(name or type.name, type, offset, bits, is_base=not name))
        offset += bits
    return tuple(members)

"""What the debug info leaves unsaid of the standard library's types.

clang only declares a class whose constructors this file does not emit, which for containers is the usual case. And a
library keeps its elements behind pointers to bytes or to a base class, or in raw buffers.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from irlens.debuginfo import library_layouts as layouts
from irlens.debuginfo.made_up import TypeMaker
from irlens.debuginfo.type_names import stem_of, template_arguments
from irlens.debuginfo.types import (
    Alias,
    Array,
    Basic,
    Encoding,
    Member,
    Pointer,
    Record,
    SourceType,
    Subrange,
    innermost,
)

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
_LIBCXX = re.compile(r"std::__(ndk)?\d::")
_ARRAY = re.compile(r"(\w+)\[(\d+)\]")
_BUFFERS = ("__aligned_membuf", "__aligned_buffer")
_BITS = re.compile(r"std::(\w+::)?vector<bool,")

Parts = list[tuple[str, SourceType]]


class LibraryClasses:
    """Every record that it makes is marked as a declaration, so that what is found in one counts as inferred."""

    def __init__(self, maker: TypeMaker, word: int, defined: Callable[[str], SourceType | None]) -> None:
        self._maker, self._word, self._defined = maker, word, defined
        self._named = cache(self._find)
        self._node = cache(self._make_node)
        self._laid_out = cache(self._lay_out)
        self.true_member = cache(self._true_member)

    def members(self, name: str, size: int | None) -> tuple[Member, ...]:
        """Of a class that is only declared. Most have none."""
        members = self._laid_out(name)
        return members if members and _size(members) == size else ()

    def completed(self, record: Record, stated: tuple[Member, ...]) -> tuple[Member, ...]:
        """A class may be defined, and the base or member that holds all its data only declared."""
        if record.is_library and self._layout(record.name) and _has_hidden_part(stated):
            return self.members(record.name, record.size) or stated
        return stated

    def _true_member(self, member: Member, around: tuple[Record, ...]) -> Member:
        """With the type of what really lies in it or behind it. The innermost record comes last."""
        type = (self._in_rust if around[-1].language == "rust" else self._in_cpp)(member.type.bare, around)
        return replace(member, type=type) if type else member

    def _in_rust(self, type: SourceType, around: tuple[Record, ...]) -> SourceType | None:
        """A `Vec` keeps a pointer to bytes."""
        vector = next((each for each in reversed(around) if each.name.startswith("alloc::raw_vec::RawVec<")), None)
        is_elements = vector is not None and vector.type_arguments and isinstance(type, Pointer)
        return self._maker.pointer_to(vector.type_arguments[0]) if vector and is_elements else None

    def _in_cpp(self, type: SourceType, around: tuple[Record, ...]) -> SourceType | None:
        record = around[-1]
        if stem_of(record.name) in _BUFFERS and record.type_arguments:
            return record.type_arguments[0]
        if isinstance(type, Basic) and type.encoding == "complex" and type.size:
            half = self._maker.basic("float", type.size // 2)
            return _record(type.name, _placed([("__real__", half), ("__imag__", half)]))
        if not isinstance(type, Pointer) or type.true_target:
            return None
        inner = type.target.bare
        base = inner.target.bare if isinstance(inner, Pointer) else inner
        for owner in reversed(around if isinstance(base, Record) and base.is_library else ()):
            kind = _nodes_of(owner.name)
            if kind and stem_of(base.name) in (kind.name, *kind.bases.split()) and (node := self._node_of(owner.name)):
                return replace(
                    type, true_target=replace(inner, true_target=node) if isinstance(inner, Pointer) else node
                )
        return None

    def _layout(self, name: str) -> str | None:
        if not name.startswith(("std::", "__gnu_cxx::")) or _BITS.match(name) or not name.endswith(">"):
            return None
        if stem_of(name) == "tuple":
            return "tuple"
        return (layouts.LIBCXX if _LIBCXX.match(name) else layouts.LIBSTDCXX).get(stem_of(name))

    def _lay_out(self, name: str) -> tuple[Member, ...]:
        layout = self._layout(name)
        arguments = template_arguments(name) if layout and name.count("<") < _DEEPEST * 4 else ()
        if not layout or not arguments:
            return ()
        if layout == "tuple":
            return self._tuple(name, arguments)
        given = {key: partial(self._named, each.removesuffix("[]")) for key, each in zip("TU", arguments, strict=False)}
        return _placed(self._parts(iter(layout.split()), {**given, "Node": partial(self._node_of, name)}))

    def _tuple(self, name: str, arguments: Sequence[str]) -> tuple[Member, ...]:
        """Each element lies in a base class of its own. libstdc++ has the last one first."""
        is_libcxx = bool(_LIBCXX.match(name))
        leaf, value = ("std::__tuple_leaf", "__value_") if is_libcxx else ("std::_Head_base", "_M_head_impl")
        held = [_placed([(value, self._named(each))]) for each in arguments]
        leaves = [_record(f"{leaf}<{at}UL, {each}>", held[at]) for at, each in enumerate(arguments)]
        placed = _placed([(each.name, each) for each in (leaves if is_libcxx else reversed(leaves))])
        bases = tuple(replace(each, is_base=True) for each in placed)
        return _placed([("__base_", _record("std::__tuple_impl", bases))]) if is_libcxx else bases

    def _parts(self, words: Iterator[str], given: dict[str, Callable[[], SourceType | None]]) -> Parts:
        parts: Parts = []
        for word in words:
            name, _, spelled = word.partition(":")
            if word in ("}", ">"):
                break
            if spelled == "<":
                arms = tuple(arm for part in self._parts(words, given) for arm in _placed([part]))
                parts.append((name, replace(_record("", arms), keyword="union")))
            elif spelled.endswith("{"):
                parts.append((name, _record(f"std::{spelled[:-1]}", _placed(self._parts(words, given)))))
            else:
                parts.append((name, self._spelled(spelled, given)))
        return parts

    def _spelled(self, spelled: str, given: dict[str, Callable[[], SourceType | None]]) -> SourceType:
        if spelled.endswith("*"):
            return self._pointer(partial(self._spelled, spelled[:-1], given))
        if array := _ARRAY.fullmatch(spelled):
            return self._maker.array_of(self._named(array[1]), (Subrange(0, int(array[2])),), None)
        if spelled in given:
            return given[spelled]() or self._named("void")
        return self._maker.basic("unsigned", self._word) if spelled == "size" else self._named(spelled)

    def _pointer(self, target: Callable[[], SourceType]) -> Pointer:
        """Its target waits, since a container's element may hold that container."""
        return Pointer("c++", "", self._word, target, "*")

    def _node_of(self, owner: str) -> Record | None:
        """The node of a container or an iterator."""
        kind, value = _nodes_of(owner), owner
        while arguments := template_arguments(value.rstrip(" *")):
            stem = stem_of(value.rstrip(" *"))
            if stem in layouts.KEYED and len(arguments) > 1:
                key = f"{arguments[0]}const" if arguments[0].endswith("*") else f"const {arguments[0]}"
                scope = found[0] if (found := _LIBCXX.match(owner)) else "std::"
                value = f"{scope}pair<{key}, {arguments[1]}{' ' * arguments[1].endswith('>')}>"
                break
            if value is not owner and not (kind and stem == kind.name):
                break
            value = arguments[0]
        return self._node(kind, value) if kind and value is not owner else None

    def _make_node(self, kind: layouts.Nodes, value: str) -> Record | None:
        def members() -> tuple[Member, ...]:
            return _placed(self._parts(iter(kind.layout.split()), {"T": lambda: type, "Node": lambda: node}))

        type = self._named(value)
        node = Record("c++", f"std::{kind.name}<{value}>", None, "struct", members, is_declaration=True)
        return node

    def _find(self, name: str) -> SourceType:
        """The type that a template argument spells."""
        is_shallow = name.count("*") + name.count("const ") < _DEEPEST
        if is_shallow and name.endswith(("*", "*const")):
            return self._pointer(partial(self._named, name.removesuffix("const")[:-1].rstrip()))
        if is_shallow and name.startswith("const "):
            plain = self._named(name.removeprefix("const "))
            return Alias("c++", "", plain.size, lambda: plain, "const")
        if name in _BASICS:
            encoding, size = _BASICS[name]
            return Basic("c++", name, size or self._maker.long_size, encoding)
        if name == "void":
            return self._maker.basic("void", 0)
        return self._defined(name) or _record(name, self._laid_out(name))


def _nodes_of(owner: str) -> layouts.Nodes | None:
    kinds = layouts.LIBCXX_NODES if _LIBCXX.match(owner) else layouts.LIBSTDCXX_NODES
    return next((kind for kind in kinds if stem_of(owner) in (kind.name, *kind.owners.split())), None)


def _has_hidden_part(members: Sequence[Member], depth: int = 0) -> bool:
    parts = [part for each in members if isinstance(part := each.type.bare, Record) and part.is_library]
    return depth < _DEEPEST and any(
        (part.size or 0) > 1 and not part.members if part.is_declaration else _has_hidden_part(part.members, depth + 1)
        for part in parts
    )


def _record(name: str, members: tuple[Member, ...]) -> Record:
    return Record("c++", name, _size(members), "class", lambda: members, is_declaration=True)


def _size(members: Sequence[Member]) -> int | None:
    if not members or any(each.bits is None for each in members):
        return None
    end = max(each.bit_offset + (each.bits or 0) for each in members) // 8
    return end + -end % max(_alignment(each.type) for each in members)


def _alignment(type: SourceType, depth: int = 0) -> int:
    """The natural one. A wrong guess gives a wrong size, and then the layout is not used."""
    element = innermost(type)
    if isinstance(element, Record) and element.members and depth < _DEEPEST:
        return max(_alignment(each.type, depth + 1) for each in element.members)
    size = element.size or 1
    return min(size & -size, 8 if isinstance(element, (Record, Array)) else 16)


def _placed(parts: Parts) -> tuple[Member, ...]:
    """One after another, as far as their sizes are known."""
    members, offset = [], 0
    for name, type in parts:
        offset += -offset % _alignment(type)
        members.append(Member(name, type, 8 * offset, 8 * type.size if type.size else None))
        if not type.size:
            break
        offset += type.size
    return tuple(members)

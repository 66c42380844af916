"""Source types. Whatever may be cyclic or large is a thunk that is run when first asked for."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from irlens.debuginfo.locations import Location, is_system_file
from irlens.debuginfo.type_names import stem_of

Language: TypeAlias = Literal["c", "c++", "fortran", "rust", "other"]
Encoding: TypeAlias = Literal["signed", "unsigned", "char", "boolean", "float", "complex", "void", "other"]
Attribute: TypeAlias = Literal["allocatable", "pointer", "assumed-shape", "assumed-rank"]

DISCRIMINANT = "discriminant"  # the member that tells which variant a Rust enum is

_COROUTINE_FRAME = ".coro_frame_ty"  # LLVM makes up its members' names
_DEEPEST_POINTER = 3
_PRIVATE_CLASS = re.compile("^_|^$|Inner$|coro_frame_ty$")
_LIBRARY_SCOPES = {"c++": ("std::", "__gnu_cxx::"), "rust": ("core::", "alloc::", "std::", "hashbrown::", "&", "*")}


@dataclass(eq=False)
class SourceType:
    """Types compare by identity: one node gives one object."""

    language: Language
    name: str  # qualified, with template arguments; "" if it has none
    size: int | None  # bytes that one takes in an array; None if that is not constant or not known
    declaration: Location | None = field(default=None, kw_only=True)

    @cached_property
    def bare(self) -> SourceType:
        """Without typedefs and qualifiers, and the definition in place of a forward declaration."""
        return self


@dataclass(eq=False)
class Basic(SourceType):
    encoding: Encoding
    is_doubtful: bool = (
        False  # flang 19's 32-bit `integer`, which also stands in for every type that it cannot describe
    )


@dataclass(eq=False)
class Derived(SourceType):
    load_target: Callable[[], SourceType]

    @cached_property
    def target(self) -> SourceType:
        """`void` is a `Basic` with that encoding."""
        return self.load_target()


@dataclass(eq=False)
class Alias(Derived):
    """A typedef, or with a `qualifier` such as `const`, a qualified type."""

    qualifier: str | None

    @cached_property
    def bare(self) -> SourceType:
        return self.target.bare


@dataclass(eq=False)
class Pointer(Derived):
    """In Fortran, a scalar allocatable, pointer or `class(t)`, whose storage is a descriptor."""

    sigil: Literal["*", "&", "&&"]
    attribute: Attribute | None = None  # only flang's type-info tables tell an allocatable from a pointer
    is_this: bool = False
    true_target: SourceType | None = None  # the node of a container, where `target` is only its base

    @property
    def is_to_one(self) -> bool:
        """Whether it can never be indexed, as a reference or a `Box` in Rust."""
        return self.name.startswith(("&", "alloc::boxed::Box<"))


@dataclass(eq=False)
class MemberPointer(Derived):
    owner: SourceType


@dataclass(eq=False)
class Tagged(SourceType):
    """A type that may have no name of its own."""

    load_typedef_name: Callable[[], str] = field(default=str, kw_only=True)

    @cached_property
    def typedef_name(self) -> str:
        """For a type without a tag, the typedef that names it, if any."""
        return "" if self.name else self.load_typedef_name()


@dataclass(eq=False)
class Enumeration(Tagged):
    enumerators: dict[int, str]
    is_unsigned: bool


@dataclass(frozen=True, slots=True)
class VariableBound:
    """A bound that the variable with this node number holds."""

    number: int


@dataclass(frozen=True, slots=True)
class DescriptorBound:
    """A bound that is read from the array's descriptor."""

    offset: int


Bound: TypeAlias = int | VariableBound | DescriptorBound | None


@dataclass(frozen=True, slots=True)
class Subrange:
    lower: Bound  # the language's default where the debug info leaves it out
    count: Bound
    stride: Bound = None


@dataclass(eq=False)
class Array(Derived):
    """`target` is the element. C's `int [7][7]` is one array with two subranges."""

    subranges: tuple[Subrange, ...]  # in source order; none for an assumed rank
    attribute: Attribute | None = None  # set if its storage is a descriptor
    is_vector: bool = False


@dataclass(eq=False)
class Character(SourceType):
    """A Fortran string."""

    kind: int
    length: Bound  # in characters; a `DescriptorBound` if its storage is a descriptor


@dataclass(frozen=True, slots=True, eq=False)
class Member:
    name: str  # "" if anonymous; a base or Fortran parent has its type's name
    type: SourceType
    bit_offset: int
    bits: int | None  # the room that it takes, so a descriptor's size for an allocatable; None if flexible
    is_bit_field: bool = False
    is_base: bool = False
    is_virtual: bool = False  # a virtual base, whose offset is not fixed
    is_artificial: bool = False  # such as `_vptr$Shape`
    is_private: bool = False  # or protected
    vtable_offset: int | None = None  # where a virtual base's offset is kept, from the vtable pointer


@dataclass(frozen=True, slots=True, eq=False)
class Method:
    name: str
    linkage_name: str
    signature: Signature | None
    slot: int | None  # in the vtable or binding table


@dataclass(eq=False)
class Record(Tagged):
    keyword: Literal["struct", "class", "union", "type"]
    load_members: Callable[[], tuple[Member, ...]]
    load_methods: Callable[[], tuple[Method, ...]] = tuple
    is_declaration: bool = False  # true only if the module has no definition of it
    identifier: str | None = None  # `_ZTS4Cell`, or flang's `_QMgeoTcell`
    is_made_up: bool = False  # from an IR type alone, so its members' names are not the source's
    load_type_arguments: Callable[[], tuple[SourceType, ...]] = tuple

    @cached_property
    def type_arguments(self) -> tuple[SourceType, ...]:
        """Of a template or a generic type. A declaration states none."""
        return self.load_type_arguments()

    @cached_property
    def members(self) -> tuple[Member, ...]:
        """Data members and bases by offset, then virtual bases. No record lies inside itself."""
        return self.load_members()

    @cached_property
    def is_library(self) -> bool:
        """Whether it belongs to the standard library of C++ or Rust. A slice is a struct named `&[T]`."""
        if self.name.startswith(_LIBRARY_SCOPES.get(self.language, ())) or _COROUTINE_FRAME in self.name:
            return True
        # A closure or a class inside a function has no scope in its name.
        return self.language == "c++" and self.declaration is not None and "include/c++/" in self.declaration.file

    @cached_property
    def is_installed(self) -> bool:
        """Whether it comes from the header of some library that the system has."""
        return self.declaration is not None and is_system_file(self.declaration.file, self.declaration.directory)

    @cached_property
    def methods(self) -> tuple[Method, ...]:
        return self.load_methods()


@dataclass(eq=False)
class Signature(SourceType):
    load_types: Callable[[], tuple[SourceType, ...]]
    variadic: bool = False

    @cached_property
    def types(self) -> tuple[SourceType, ...]:
        """The result, then each parameter."""
        return self.load_types()


def array_size(element: SourceType, subranges: tuple[Subrange, ...]) -> int | None:
    size = element.size
    for subrange in subranges:
        if size is None or not isinstance(subrange.count, int):
            return None
        size *= subrange.count
    return size


def innermost(type_: SourceType) -> SourceType:
    """What a value of this type is made of in place: the bare element, through arrays without a descriptor."""
    type_ = type_.bare
    while isinstance(type_, Array) and not type_.attribute:
        type_ = type_.target.bare
    return type_


def is_empty(type_: SourceType) -> bool:
    """Whether it is a class without data, which takes no room as a base."""
    record = type_.bare
    return (
        isinstance(record, Record)
        and record.size in (0, 1)
        and all(member.is_base and member.bits == 0 for member in record.members)
    )


def is_reference(type_: SourceType) -> bool:
    return isinstance(type_.bare, Pointer) and type_.bare.sigil != "*"


def is_method_pointer(type_: SourceType) -> bool:
    return isinstance(type_.bare, MemberPointer) and isinstance(type_.bare.target.bare, Signature)


def is_librarys_own(type_: SourceType) -> bool:
    """Whether it is, or points to, a class that the standard library keeps to itself."""
    for _ in range(_DEEPEST_POINTER):
        type_ = type_.bare.target if isinstance(type_.bare, Derived) else type_
    record = type_.bare
    return isinstance(record, Record) and record.is_library and bool(_PRIVATE_CLASS.search(stem_of(record.name)))

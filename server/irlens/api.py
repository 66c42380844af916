"""The Python API: open a module, list its allocations and calls, and ask about a line. Lines count from 1.

>>> module = irlens.api.open("grid.ll")
>>> [(site.expr, site.allocation.count) for site in module.sites() if site.allocation.storage == "heap"]
[('g', 1), ('g->cells', 'nx*ny')]
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from irlens.debuginfo import types as _types
from irlens.debuginfo.locations import Location
from irlens.debuginfo.spelling import canonical, spell
from irlens.engine.facts import model as _facts
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Constant, Quantity
from irlens.features.common.subjects import Subject, source_of, subject_at, subjects_of
from irlens.features.hover import hover
from irlens.features.listings.records import record
from irlens.features.listings.sites import allocations
from irlens.features.navigation.lookup import is_named
from irlens.ir import module as _ir
from irlens.settings import Allocator, Settings
from irlens.syntax.names import name_text
from irlens.workspace.inputs import InputError, one_input
from irlens.workspace.surroundings import analyzer_at

__all__ = [
    "Allocation",
    "Allocator",
    "Argument",
    "Constant",
    "Fact",
    "InputError",
    "Location",
    "Member",
    "Module",
    "Quantity",
    "Type",
    "open",
    "parse",
]

Kind = Literal[
    "integer",
    "float",
    "complex",
    "boolean",
    "character",
    "enum",
    "pointer",
    "array",
    "record",
    "function",
    "void",
    "other",
]

_ENCODINGS: dict[str, Kind] = {
    "signed": "integer",
    "unsigned": "integer",
    "char": "character",
    "boolean": "boolean",
    "float": "float",
    "complex": "complex",
    "void": "void",
}
_KINDS: dict[type, Kind] = {
    _types.Pointer: "pointer",
    _types.Array: "array",
    _types.Record: "record",
    _types.Enumeration: "enum",
    _types.Character: "character",
    _types.Signature: "function",
}


def open(path: str | os.PathLike[str], *, allocators: Iterable[Allocator] = ()) -> Module:
    """Reads a file of IR text or bitcode. Raises `InputError` if it cannot."""
    file = one_input(os.fspath(path))
    return Module(file.read(), allocators, file.path)


def parse(text: str, *, allocators: Iterable[Allocator] = ()) -> Module:
    """Takes IR text, such as `str()` of an llvmlite module. A line that cannot be read costs only that line."""
    return Module(text.encode(errors="surrogateescape"), allocators)


class Module:
    """Made by `open` or `parse`. A function is analysed when it is first asked about."""

    def __init__(self, data: bytes, allocators: Iterable[Allocator], path: Path | None = None) -> None:
        module, settings = _ir.Module(data), Settings(allocators=tuple(allocators))
        self._analyzer = analyzer_at(path, module, settings) if path else Analyzer(module, settings)

    def sites(self) -> Iterator[Fact]:
        """Every allocation: globals, then each function's stack and heap objects."""
        return (fact for subject in allocations(self._analyzer) if (fact := self._fact(subject)))

    def calls(self, name: str) -> Iterator[Fact]:
        """Every direct call of the functions with this symbol or source name."""
        functions = list(self._analyzer.module.functions())
        callees = {function.name for function in functions if is_named(self._analyzer, function, name)}
        for function in functions:
            if function.is_definition and any(callee.encode() in function.text for callee in callees):
                calls = [
                    i
                    for i in function.body.instructions
                    if i.call and isinstance(i.call.callee, str) and i.call.callee in callees
                ]
                yield from filter(None, map(self._fact, subjects_of(self._analyzer, function, calls)))

    def at(self, line: int) -> Fact | None:
        """What is known of the instruction or global on a line."""
        subject = subject_at(self._analyzer, line - 1)
        return self._fact(subject) if subject else None

    def hover(self, line: int) -> str | None:
        """The hover of a line, as plain text for people to read."""
        found = hover(self._analyzer, line - 1, None)
        return found.plain if found else None

    def _fact(self, subject: Subject) -> Fact | None:
        fact, info = subject.fact, self._analyzer.info
        if not fact or not (json := record(info, subject)):
            return None
        return Fact(
            line=subject.line + 1,
            function=name_text(subject.function.name) if subject.function else None,
            value=subject.name,
            expr=fact.expr,
            user_expr=fact.user_expr,
            stored=fact.stored,
            condition=fact.condition,
            computes=fact.computes,
            returned=fact.returned,
            type=_type(fact.type),
            basis=fact.basis,
            allocation=_allocation(fact.allocation),
            callee=fact.callee,
            arguments=tuple(map(_argument, fact.arguments or ())),
            constant=fact.constant,
            source=source_of(info, subject),
            record=json,
        )


@dataclass(frozen=True, repr=False)
class Type:
    """A type of the source program. All but `name` look through typedefs and qualifiers."""

    _source: _types.SourceType

    @property
    def name(self) -> str:
        """As declared: `const cell_t *`."""
        return spell(self._source)

    @property
    def canonical(self) -> str:
        """`struct cell *`."""
        return canonical(self._source)

    @property
    def kind(self) -> Kind:
        bare = self._source.bare
        if isinstance(bare, _types.Basic):
            return _ENCODINGS.get(bare.encoding, "other")
        return _KINDS.get(type(bare), "other")

    @property
    def size(self) -> int | None:
        """In bytes; None if it is not constant or not known."""
        return self._source.bare.size

    @property
    def target(self) -> Type | None:
        """What a pointer points to, or an array's element."""
        bare = self._source.bare
        return Type(bare.target) if isinstance(bare, (_types.Pointer, _types.Array)) else None

    @property
    def extents(self) -> tuple[int | None, ...]:
        """An array's, in source order; None where one is not constant."""
        bare = self._source.bare
        subranges = bare.subranges if isinstance(bare, _types.Array) else ()
        return tuple(each.count if isinstance(each.count, int) else None for each in subranges)

    @property
    def members(self) -> tuple[Member, ...]:
        """A record's data members and bases, by offset."""
        bare = self._source.bare
        return tuple(map(_member, bare.members)) if isinstance(bare, _types.Record) else ()

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Type({self.name!r})"


@dataclass(frozen=True, slots=True)
class Member:
    name: str  # "" if it is anonymous; a base has its type's name
    type: Type
    offset: int | None  # in bytes; None for a virtual base
    bit_offset: int  # of a bit-field, from `offset`
    bits: int | None  # a bit-field's width
    is_base: bool


@dataclass(frozen=True, slots=True)
class Allocation:
    storage: Literal["stack", "global", "heap"]
    allocator: str | None
    type: Type | None  # of one element
    count: Quantity | None
    bytes: Quantity | None
    shape: tuple[tuple[Quantity, Quantity], ...]  # inclusive bounds in source order
    temporary: str | None = None  # why it is made, if the source does not ask for it
    loop_depth: int | None = None


@dataclass(frozen=True, slots=True)
class Argument:
    parameter: str | None  # the callee's name for it
    expr: str | None
    type: Type | None
    constant: Constant | None
    pointee: Type | None  # what really lies at an address, also behind a `void *`
    allocation: Allocation | None  # of the object that it points into
    offset: Quantity | None  # in bytes, within that object


@dataclass(frozen=True, slots=True)
class Fact:
    """What is known of one instruction or global. The fields mean what the JSON keys of the same names do."""

    line: int
    function: str | None
    value: str | None
    expr: str | None
    type: Type | None
    basis: Literal["declared", "inferred"] | None
    allocation: Allocation | None
    callee: str | None
    arguments: tuple[Argument, ...]
    constant: Constant | None
    source: Location | None
    record: dict[str, Any] = field(repr=False)  # all of it as JSON, with descriptors and loops
    user_expr: str | None = None
    stored: str | None = None
    condition: str | None = None
    computes: str | None = None
    returned: str | None = None


def _type(source_type: _types.SourceType | None) -> Type | None:
    return Type(source_type) if source_type else None


def _member(member: _types.Member) -> Member:
    offset, bit_offset = divmod(member.bit_offset, 8)
    bits = member.bits if member.is_bit_field else None
    return Member(
        member.name, Type(member.type), None if member.is_virtual else offset, bit_offset, bits, member.is_base
    )


def _allocation(found: _facts.Allocation | None) -> Allocation | None:
    if not found:
        return None
    shape = tuple(found.shape or ())
    hidden = found.temporary.cause if found.temporary else None, found.loop_depth
    return Allocation(found.storage, found.allocator, _type(found.element), found.count, found.bytes, shape, *hidden)


def _argument(found: _facts.Argument) -> Argument:
    into = found.points_into or _facts.PointsInto(None, None, None)
    return Argument(
        parameter=found.parameter,
        expr=found.expr,
        type=_type(found.type),
        constant=found.constant,
        pointee=_type(found.pointee),
        allocation=_allocation(into.allocation),
        offset=into.offset,
    )

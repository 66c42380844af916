"""Scopes, functions and variables of the source program. They compare by identity."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from irlens.debuginfo.locations import Location
from irlens.debuginfo.types import Language, Record, Signature, SourceType

_RUST_SUGAR = ("iter", "residual")  # rustc declares them for `for` and `?`, and does not mark them


@dataclass(slots=True, eq=False)
class Scope:
    number: int
    parent: Scope | None
    subprogram: Subprogram | None  # the innermost one at or around this scope
    file: str
    directory: str
    is_system: bool  # in a header of the compiler or its standard library


@dataclass(eq=False)
class Subprogram:
    name: str
    qualified_name: str
    linkage_name: str  # the name, if the debug info gives no other
    language: Language
    scope: Scope
    declaration: Location | None
    is_constructor: bool
    is_implicit: bool  # the compiler wrote it
    is_optimised: bool
    load_signature: Callable[[], Signature | None]
    load_owner: Callable[[], Record | None]

    @cached_property
    def signature(self) -> Signature | None:
        return self.load_signature()

    @cached_property
    def owner(self) -> Record | None:
        """A method's class."""
        return self.load_owner()


@dataclass(slots=True, eq=False)
class Variable:
    number: int
    name: str  # "" for a string literal or an unnamed parameter
    qualified_name: str
    type: SourceType | None
    scope: Scope | None
    argument: int | None  # from 1
    is_artificial: bool
    is_global: bool
    declaration: Location | None
    common_block: str | None = None

    @property
    def is_users(self) -> bool:
        """Neither a system header's local, nor one that the compiler made up, such as a range-`for`'s `__begin1`."""
        if self.is_artificial and self.name.startswith("__"):
            return False
        if self.name in _RUST_SUGAR and not self.argument and self.type and self.type.language == "rust":
            return False
        return self.is_global or self.scope is None or not self.scope.is_system


@dataclass(slots=True)
class Position:
    line: int
    column: int
    scope: Scope
    inlined_at: int | None  # the number of the call's location

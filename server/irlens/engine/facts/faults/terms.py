"""Numbers, addresses and names as plain data, which means something without the function's trace."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

ANYWHERE = -1  # as the last offset of a path: somewhere in the object


class Linear(NamedTuple):
    """A sum of atoms. `p2` is the first value of parameter 2, `?2` whether it is present, and `s2` any other value."""

    constant: int
    terms: tuple[tuple[str, int], ...] = ()

    def replaced(self, values: Mapping[str, Linear], keep_others: bool = False) -> Linear | None:
        constant, terms = self.constant, dict[str, int]()
        for atom, factor in self.terms:
            value = values.get(atom) or (Linear(0, ((atom, 1),)) if keep_others else None)
            if value is None:
                return None
            constant += factor * value.constant
            for inner, scale in value.terms:
                terms[inner] = terms.get(inner, 0) + factor * scale
        return Linear(constant, tuple(sorted(term for term in terms.items() if term[1])))

    def beyond(self, other: Linear) -> int | None:
        """By how much it exceeds the other, if that is constant."""
        return self.constant - other.constant if self.terms == other.terms else None

    def plus(self, other: Linear, factor: int = 1) -> Linear:
        total = Linear(0, (("a", 1), ("b", factor))).replaced({"a": self, "b": other})
        assert total is not None
        return total

    @property
    def is_of_arguments(self) -> bool:
        return all(atom[0] != "s" for atom, _ in self.terms)


class Slot(NamedTuple):
    """Where an address is kept: in a descriptor's base, or with an empty path, in the root itself.

    The root is `p2` for a parameter, `@name` for a global, `%name` for a local, or `r2` for an address that was read
    earlier. Each offset but the last leads to an address that is followed.
    """

    root: str
    path: tuple[int, ...] = ()
    is_whole: bool = False  # the root is itself a descriptor, and no derived type

    @property
    def owner(self) -> Slot:
        """What keeps the address of the object that this lies in."""
        return Slot(self.root, self.path[:-1], self.is_whole)


class Name(NamedTuple):
    text: str
    is_pointer: bool = False

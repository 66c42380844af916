"""Rewrites a library type's private members in its public words, from a table with one row for each."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from irlens.debuginfo.type_names import stem_of
from irlens.debuginfo.types import Record
from irlens.engine.expressions.tree import (
    LIBRARY,
    Address,
    Constant,
    Dereference,
    Expr,
    Field,
    Gives,
    Index,
    Origin,
    Private,
    Sum,
    Word,
    dereferenced,
)
from irlens.engine.languages.getters import getter_of

# From the object, and the members that were passed. None if the word does not hold for this object.
Rewrite: TypeAlias = Callable[[Expr, Sequence[Field]], Expr | None]

ANY_TYPE = "*"


class Row(NamedTuple):
    types: str  # their names without scopes or template arguments, with spaces between
    members: str  # a pattern for the path, less bases and anonymous members; with `&` first, for its address
    word: Rewrite


class Library:
    """`simplified` is given each node once its parts are in public words."""

    def __init__(self, rows: Iterable[Row], simplified: Callable[[Expr], Expr], marks: int | None = LIBRARY) -> None:
        self._rows: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            for type in row.types.split():
                self._rows[type].append(row)
        self._simplified, self._marks = simplified, marks
        self._word = lru_cache(maxsize=4096)(self._find_word)

    def rewritten(self, expr: Expr) -> Expr:
        if isinstance(expr, Private) or (self._marks is not None and not expr.marks & self._marks):
            return expr
        public = self._public(expr) if isinstance(expr, Field) else None
        public = public and self._simplified(public)
        public = public or (self._address(expr) if type(expr) is Address else None)
        public = public or self._simplified(_through_word(expr.changed(self.rewritten)))
        return public.remember(expr.read_as) if expr.read_as else public

    def _find_word(self, type: str, path: str) -> Rewrite | None:
        rows = (*self._rows.get(stem_of(type), ()), *self._rows.get(ANY_TYPE, ()))
        return next((row.word for row in rows if re.fullmatch(row.members.replace(".", r"\."), path)), None)

    def _public(self, last: Field, prefix: str = "") -> Expr | None:
        """By the outermost object that has a row for this member."""
        passed, paths = [last], [last.member.name]
        while True:
            owner = passed[0].owner
            outer = owner.operand if type(owner) is Dereference else owner
            if not isinstance(outer, Field) or not outer.marks & LIBRARY:
                break
            passed.insert(0, outer)
            paths.insert(0, outer.member.name + ("." if outer is owner else "->") + paths[0])
        for start, field in enumerate(passed):
            for record in (field.record, *(base.type.bare for base in field.through)):
                is_librarys = isinstance(record, Record) and record.is_library
                word = self._word(record.name, prefix + paths[start]) if record and is_librarys else None
                if word and (found := word(self.rewritten(field.owner), passed[start:])):
                    return found
        return None if prefix or passed[0].record is None else self._by_name(passed)

    def _by_name(self, passed: list[Field]) -> Expr | None:
        for start, field in enumerate(passed):
            if field.is_librarys and not (field.record and field.record.is_library):
                name = getter_of(passed[start:])
                return Word(self.rewritten(field.owner), name, passed[-1].type) if name else None
        return None

    def _address(self, address: Address) -> Expr | None:
        """A word is a value, and has no address. Nor is a buffer that may be out of use where the elements are."""
        object = address.operand
        if isinstance(object, Field) and (public := self._public(object, "&")):
            return public
        held = self.rewritten(object.array if isinstance(object, Index) else object)
        held = held.parts()[0] if isinstance(held, Sum) and not isinstance(object, Index) else held
        if isinstance(held, Word) and (
            not held.is_sure if isinstance(object, Index) else held.gives is not Gives.OBJECT
        ):
            return Private(held.owner)
        return None


def _through_word(expr: Expr) -> Expr:
    """`v.begin()[i]` is `v[i]`, and `*p.get()` is `*p`."""
    pointer = expr.array if isinstance(expr, Index) else expr.operand if isinstance(expr, Dereference) else None
    if not isinstance(pointer, Word) or pointer.gives not in (Gives.ELEMENTS, Gives.TARGET):
        return expr
    if isinstance(expr, Index):
        return Index(pointer.owner, expr.subscripts, expr.type, expr.origin)
    if pointer.gives is Gives.ELEMENTS:
        return Index(pointer.owner, (Constant(0),), expr.type, Origin.DEBUG_INFO)
    return dereferenced(pointer.owner, expr.type)


def method(name: str, gives: Gives = Gives.VALUE, is_sure: bool = True) -> Rewrite:
    return lambda owner, passed: Word(owner, name, passed[-1].type, gives, is_sure)


def itself(owner: Expr, passed: Sequence[Field]) -> Expr:
    """The object is written in place of its member, as an array is for its elements and an iterator for its pointer."""
    return owner


def target(owner: Expr, passed: Sequence[Field]) -> Expr:
    """The member is what `*` gives for the object."""
    return Dereference(owner, passed[-1].type)


def public(owner: Expr, passed: Sequence[Field]) -> Expr:
    return Field(owner, passed[-1].member, None, (), passed[-1].origin)

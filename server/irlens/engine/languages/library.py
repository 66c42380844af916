"""Rewrites a library type's private members in its public words, from a table with one row for each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from irlens.debuginfo.type_names import stem_of
from irlens.debuginfo.types import Record
from irlens.engine.expressions.tree import (
    LIBRARY,
    Constant,
    Dereference,
    Expr,
    Field,
    Index,
    Origin,
    Sum,
    Word,
    added,
    dereferenced,
)

Rewrite: TypeAlias = Callable[[Expr, Sequence[Field]], Expr]  # from the object, and the members that were passed


class Row(NamedTuple):
    types: str  # their names without scopes or template arguments, with spaces between
    members: str  # the path to the private member, less bases and anonymous members
    word: Rewrite


class Library:
    """`elements` and `targets` are the methods that give a pointer which the object itself can stand for."""

    def __init__(self, rows: Iterable[Row], elements: Iterable[str], targets: Iterable[str]) -> None:
        self._words = {(type, row.members): row.word for row in rows for type in row.types.split()}
        self._elements, self._targets = frozenset(elements), frozenset(targets)

    def rewritten(self, expr: Expr) -> Expr:
        if not expr.marks & LIBRARY:
            return expr
        if isinstance(expr, Field) and (public := self._public(expr)):
            return public
        return self._simplified(expr.changed(self.rewritten))

    def _public(self, last: Field) -> Expr | None:
        """The outermost object whose row reaches this member."""
        passed = [last]
        while isinstance(outer := passed[0].owner, Field) and outer.marks & LIBRARY:
            passed.insert(0, outer)
        for start, field in enumerate(passed):
            path = ".".join(each.member.name for each in passed[start:])
            for type in (field.record, *(base.type.bare for base in field.through)):
                if (
                    isinstance(type, Record)
                    and type.is_library
                    and (word := self._words.get((stem_of(type.name), path)))
                ):
                    return word(self.rewritten(field.owner), passed[start:])
        return None

    def _simplified(self, expr: Expr) -> Expr:
        """`v.begin()[i]` is `v[i]`, `*p.get()` is `*p`, and `v.end()-v.begin()` is `v.size()`."""
        if isinstance(expr, Index) and (owner := _owner(expr.array, self._elements | self._targets)):
            return Index(owner, expr.subscripts, expr.type, expr.origin)
        if isinstance(expr, Dereference):
            if owner := _owner(expr.operand, self._elements):
                return Index(owner, (Constant(0),), expr.type, Origin.DEBUG_INFO)
            if owner := _owner(expr.operand, self._targets):
                return dereferenced(owner, expr.type)
        if isinstance(expr, Sum):
            return _with_sizes(added(*expr.terms, (expr.constant, Constant(1))))
        return expr


def _owner(pointer: Expr, methods: frozenset[str]) -> Expr | None:
    return pointer.receiver if isinstance(pointer, Word) and pointer.name in methods else None


def _with_sizes(sum: Expr) -> Expr:
    for factor, term in sum.terms if isinstance(sum, Sum) else ():
        if isinstance(sum, Sum) and (owner := _owner(term, frozenset(("end",)))):
            begin = Word(owner, "begin")
            if (-factor, begin) in sum.terms:
                return added((1, sum), (-factor, term), (factor, begin), (factor, Word(owner, "size")))
    return sum


def method(name: str) -> Rewrite:
    return lambda owner, passed: Word(owner, name, passed[-1].type)


def itself(owner: Expr, passed: Sequence[Field]) -> Expr:
    """The object is written in place of its member, as an array is for its elements and an iterator for its pointer."""
    return owner

"""A piece of a statement: words and expression trees, printed only when asked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from irlens.engine.expressions.conditions import negated
from irlens.engine.expressions.tree import (
    Address,
    Call,
    Dereference,
    Expr,
    Field,
    IrName,
    Name,
    Operation,
    Product,
    Sum,
    Word,
)
from irlens.engine.languages.language import Language
from irlens.pausing import give_way

Part: TypeAlias = str | Expr

_COMMUTATIVE = ("+", "*", "&", "|", "^", "==", "!=", "min", "max")
_MIRRORED = {">": "<", ">=": "<="}
_ANY_VALUE = IrName("%")


@dataclass(frozen=True)
class Code:
    parts: tuple[Part, ...]
    language: Language
    is_for_user: bool = True  # so a library's members are in its public words
    opposite: Expr | None = None  # of a condition; with a NaN, that of `a < b` is not `a >= b`

    @cached_property
    def text(self) -> str:
        give_way()
        assigned = self.parts[0] if self.parts[1:2] == (" = ",) else None
        return "".join(part if isinstance(part, str) else self._printed(part, part is assigned) for part in self.parts)

    @cached_property
    def key(self) -> str:
        """The text with no name that depends on how the IR numbers its values, and with operands in one order."""
        return self.rewritten(_canonical).text

    @property
    def trees(self) -> Iterator[Expr]:
        return (part for part in self.parts if not isinstance(part, str))

    def walk(self) -> Iterator[Expr]:
        give_way()  # Each pass over a function's statements comes through here or prints them.
        return (node for tree in self.trees for node in tree.walk())

    @property
    def has_effect(self) -> bool:
        return any(isinstance(node, Call) and not isinstance(node, Word) for node in self.walk())

    @property
    def is_negation(self) -> bool:
        return isinstance(test := self.parts[0], Operation) and test.operator == "!"

    def mentions(self, other: Code) -> bool:
        wanted = list(other.trees)
        return any(node in wanted for node in self.walk())

    def with_parts(self, *parts: Part) -> Code:
        return Code(parts, self.language, self.is_for_user)

    def rewritten(self, change: Callable[[Expr], Expr | None]) -> Code:
        """With each outermost node for which `change` gives another."""

        def deeply(node: Expr) -> Expr:
            return change(node) or node.changed(deeply)

        parts = tuple(part if isinstance(part, str) else deeply(part) for part in self.parts)
        return Code(parts, self.language, self.is_for_user, self.opposite and deeply(self.opposite))

    def after(self, assignment: Code) -> Code:
        """With the value that an assignment gives in place of its target. A first member's address is its struct's."""
        target, *_, value = assignment.trees
        first = value.operand if isinstance(value, Address) else None

        def replaced(node: Expr) -> Expr | None:
            is_member = isinstance(node, Field) and node.owner == Dereference(target)
            if is_member and isinstance(node, Field) and isinstance(first, Field) and first.record is node.record:
                return node.changed(lambda _: first.owner) if first.member.bit_offset == 0 else None
            return value if node == target else None

        return self.rewritten(replaced)

    def negated(self) -> Code:
        test = next(self.trees)
        return Code((self.opposite or negated(test),), self.language, self.is_for_user, test)

    def joined(self, operator: Literal["&&", "||"], other: Code) -> Code:
        opposite = Operation("||" if operator == "&&" else "&&", *self.negated().trees, *other.negated().trees)
        return Code((Operation(operator, *self.trees, *other.trees),), self.language, self.is_for_user, opposite)

    def _printed(self, tree: Expr, is_assigned: bool) -> str:
        """A member whose public words are a sum, such as `begin() + capacity()`, cannot be assigned by those."""
        public = self.language.in_public_words(tree) if self.is_for_user else tree
        return self.language.text(tree if is_assigned and isinstance(public, Sum) else public, wide=True)


def listed(items: Iterable[Part | tuple[Part, ...]]) -> list[Part]:
    """With commas between them."""
    parts: list[Part] = []
    for item in items:
        parts += (*([", "] if parts else []), *(item if isinstance(item, tuple) else (item,)))
    return parts


def _canonical(node: Expr) -> Expr:
    if isinstance(node, Name) and node.variable and node.text != node.variable.name:
        return Name(node.variable.name, node.origin, node.type, node.variable)
    if isinstance(node, IrName):
        return node if node.text.startswith("@") else _ANY_VALUE
    node = node.changed(_canonical)
    if isinstance(node, Sum):
        return Sum(tuple(sorted(node.terms, key=repr)), node.constant)
    if isinstance(node, Product):
        return Product(tuple(sorted(node.factors, key=repr)))
    if isinstance(node, Operation) and node.operator in _COMMUTATIVE:
        return Operation(node.operator, *sorted(node.operands, key=repr), type=node.type)
    if isinstance(node, Operation) and node.operator in _MIRRORED:
        return Operation(_MIRRORED[node.operator], *reversed(node.operands), type=node.type)
    return node

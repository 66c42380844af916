"""Where trees become text: the names that hold at one instruction, in its function's language."""

from __future__ import annotations

from typing import Self

from irlens.engine.expressions.builder import Builder
from irlens.engine.expressions.tree import Constant, Expr
from irlens.engine.facts.model import Quantity
from irlens.engine.interpretation.trace import Point
from irlens.engine.languages.language import Language
from irlens.engine.places.places import Place
from irlens.engine.places.resolver import Resolver
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Poly


class Namer(Builder):
    __slots__ = ("language",)

    def __init__(self, resolver: Resolver, point: Point | None, language: Language, user_only: bool = False) -> None:
        super().__init__(resolver, point, language.conventions, user_only)
        self.language = language

    def at(self, point: Point | None) -> Self:
        return type(self)(self.resolver, point, self.language, self.user_only)

    def as_shown(self, expr: Expr) -> Expr:
        """For the user, a library's private members are in its public words."""
        return self.language.in_public_words(expr) if self.user_only else expr

    def text(self, expr: Expr, wide: bool = False) -> str:
        return self.language.text(self.as_shown(expr), wide)

    def expression(self, place: Place, lanes: int = 1) -> str:
        return self.text(self.afresh().place(place, lanes))

    def amount(self, value: Abstract) -> Expr | None:
        """The tree of a `quantity`."""
        return self.afresh().size(value) if isinstance(value, (int, Poly)) else None

    def as_quantity(self, expr: Expr | None) -> Quantity | None:
        if isinstance(expr, Constant) and isinstance(expr.value, int):
            return expr.value
        return self.text(self.language.in_public_words(expr)) if expr else None

    def quantity(self, value: Abstract) -> Quantity | None:
        return value if isinstance(value, int) else self.as_quantity(self.amount(value))

    def current_quantity(self, value: Abstract) -> Quantity | None:
        """None if a part of it is unknown, out of date, or has only an IR name."""
        amount = self.amount(value)
        return self.as_quantity(amount) if amount and amount.is_current else None

"""Makes trees for numbers, pointers and places, from the names that hold at one instruction."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self, TypeVar

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import SourceType
from irlens.engine.conventions import Conventions
from irlens.engine.expressions import designators, numbers, pointers
from irlens.engine.expressions.tree import UNKNOWN, Constant, Expr, IrName
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places.places import Place, Root
from irlens.engine.places.resolver import Resolver
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import Kind, Pointer, Symbol

S = TypeVar("S")
T = TypeVar("T")

_MOST_STEPS = 60  # symbols that one expression may spell out before the rest get their IR names
_DEEPEST = 9


class Builder:
    """With `user_only`, it has no use for the variables of code that was inlined from a system header."""

    __slots__ = ("_depth", "_steps", "conventions", "point", "ranks", "resolver", "stand_ins", "user_only")

    def __init__(self, resolver: Resolver, point: Point | None, conventions: Conventions, user_only: bool) -> None:
        self.resolver = resolver
        self.point = point
        self.conventions = conventions
        self.user_only = user_only
        self.ranks = resolver.scopes.ranks(point, user_only)
        self.stand_ins: dict[Symbol, Expr] = {}
        self._depth = self._steps = 0

    def at(self, point: Point | None) -> Self:
        return type(self)(self.resolver, point, self.conventions, self.user_only)

    def in_frame_of(self, binding: Binding) -> Self:
        """Without the variables of the calls that were inlined into this variable's function."""
        builder, own = self.at(self.point), self.resolver.scopes.rank_of(binding, self.ranks) or 0
        builder.ranks = {place: rank for place, rank in self.ranks.items() if rank >= own}
        return builder

    def number(self, value: Number | None) -> Expr:
        return numbers.number(self, value)

    def size(self, value: Number) -> Expr:
        """A count, size or bound: without its guards, and with its common factors taken out."""
        return numbers.size(self, value)

    def place(self, place: Place, lanes: int = 1) -> Expr:
        """With several lanes, the last subscript is a range."""
        return designators.place(self, place, lanes)

    def value_at(self, place: Place, fallback: Expr = UNKNOWN) -> Expr:
        """What a load from the place gives, which for a descriptor's field is an inquiry."""
        return designators.value_at(self, place, fallback)

    def pointer(self, pointer: Pointer, pointee: SourceType | None = None) -> Expr:
        """As a value: `p`, `g->cells`, `&a[i]`. With `pointee`, it is cast to that if its type is another."""
        return pointers.cast(self, pointer, pointee)

    def typed_pointer(self, pointer: Pointer, wanted: SourceType | None = None) -> pointers.Typed:
        """As `pointer`, where a conversion goes without saying."""
        return pointers.typed(self, pointer, wanted)

    def value(self, value: Abstract) -> Expr:
        if isinstance(value, Pointer):
            return self.pointer(value)
        if isinstance(value, float):
            return Constant(value)
        return self.number(value) if isinstance(value, (int, Poly)) else UNKNOWN

    def symbol(self, symbol: Symbol) -> Expr:
        return self.pointer(Pointer(symbol)) if symbol.is_pointer else numbers.of_symbol(self, symbol)

    def ir_name(self, subject: Symbol | Pointer) -> Expr:
        """A value that a parallel region takes over is called what it was called at the fork."""
        if isinstance(subject, Symbol) and isinstance(given := self.resolver.given_names.get(subject), Expr):
            return given
        name = self.resolver.trace.name_of(subject, self.point)
        return UNKNOWN if name == "?" else IrName(name)

    def near(self, base: Symbol) -> list[Root]:
        return self.resolver.roots.near(base, self.point, self.ranks)

    def holders(self, subject: Symbol | Poly) -> list[tuple[int, Binding, Variable]]:
        found = self.resolver.scopes.holders(subject, self.point, self.ranks) if self.point else []
        if found and found[-1][0] and self.point and not (isinstance(subject, Symbol) and subject.is_pointer):
            is_hidden = self.resolver.scopes.is_hidden
            found = [entry for entry in found if not is_hidden(entry[1], entry[2], self.point, self.ranks)]
        stale = self.resolver.loop_counters.stale_variable(self.point) if found else None
        return [entry for entry in found if entry[2] is not stale] if stale else found

    def named(self, expr: Expr) -> Poly:
        """A number that is written as this tree."""
        symbol = next((symbol for symbol, known in self.stand_ins.items() if known == expr), None)
        if symbol is None:
            symbol = self.resolver.trace.reader.question_symbol(Kind.OPAQUE)
            self.stand_ins[symbol] = expr
        return symbol.number

    def afresh(self) -> Self:
        """The next expression may be as long as the first."""
        self._steps = 0
        return self

    def nested(self, build: Callable[[Builder, S], T | None], subject: S) -> T | None:
        """Spells out a part, unless the expression is already too deep or too long."""
        if self._depth >= _DEEPEST or self._steps >= _MOST_STEPS:
            return None
        self._depth += 1
        self._steps += 1
        try:
            return build(self, subject)
        finally:
            self._depth -= 1

"""Writes numbers, pointers and places with the names that hold at one instruction."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Language, SourceType
from irlens.engine.expressions import number_names, place_names, pointer_names
from irlens.engine.expressions.text import UNKNOWN, Text
from irlens.engine.facts.model import Quantity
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


class Namer:
    """With `user_only`, it has no use for the variables of code that was inlined from a system header."""

    __slots__ = ("_depth", "_steps", "is_fortran", "language", "point", "ranks", "resolver", "stand_ins", "user_only")

    def __init__(self, resolver: Resolver, point: Point | None, language: Language, user_only: bool = False) -> None:
        self.resolver = resolver
        self.point = point
        self.language = language
        self.is_fortran = language == "fortran"
        self.user_only = user_only
        self.ranks = resolver.scopes.ranks(point, user_only)
        self.stand_ins: dict[Symbol, Text] = {}
        self._depth = self._steps = 0

    def at(self, point: Point | None) -> Namer:
        return Namer(self.resolver, point, self.language, self.user_only)

    def in_frame_of(self, binding: Binding) -> Namer:
        """Without the variables of the calls that were inlined into this variable's function."""
        namer, own = self.at(self.point), self.resolver.scopes.rank_of(binding, self.ranks) or 0
        namer.ranks = {place: rank for place, rank in self.ranks.items() if rank >= own}
        return namer

    def expression(self, place: Place, lanes: int = 1) -> str:
        """With several lanes, the last subscript is a range."""
        self._steps = 0
        return place_names.place(self, place, lanes).text

    def quantity(self, value: Abstract) -> Quantity | None:
        """A count, size or bound: without its guards, and with its common factors taken out."""
        self._steps = 0
        return number_names.quantity(self, value)

    def number(self, value: Number | None) -> Text:
        return number_names.number(self, value)

    def place(self, place: Place, lanes: int = 1) -> Text:
        return place_names.place(self, place, lanes)

    def value_at(self, place: Place, fallback: str | None = None) -> Text:
        """What a load from the place gives, which for a descriptor's field is an inquiry."""
        return place_names.value_at(self, place, fallback)

    def pointer(self, pointer: Pointer, pointee: SourceType | None = None) -> Text:
        """As a value: `p`, `g->cells`, `&a[i]`. With `pointee`, it is cast to that if its type is another."""
        return pointer_names.cast(self, pointer, pointee)

    def typed_pointer(self, pointer: Pointer) -> pointer_names.Written:
        return pointer_names.written(self, pointer)

    def uncast(self, pointer: Pointer, pointee: SourceType) -> Text:
        """As `pointer`, where the conversion goes without saying."""
        return pointer_names.written(self, pointer, pointee).text

    def value(self, value: Abstract) -> Text:
        if isinstance(value, Pointer):
            return self.pointer(value)
        if isinstance(value, float):
            return Text(repr(value))
        return self.number(value) if isinstance(value, (int, Poly)) else UNKNOWN

    def symbol(self, symbol: Symbol) -> Text:
        return self.pointer(Pointer(symbol)) if symbol.is_pointer else number_names.symbol_text(self, symbol)

    def is_named(self, place: Place) -> bool:
        """Whether more can be said of it than the name of a compiler's temporary."""
        name = place.root.name
        return not (name and name[0] in "%@" and not place.path.steps and not place.is_descriptor)

    def near(self, base: Symbol) -> list[Root]:
        return self.resolver.roots.near(base, self.point, self.ranks)

    def holders(self, subject: Symbol | Poly) -> list[tuple[int, Binding, Variable]]:
        found = self.resolver.scopes.holders(subject, self.point, self.ranks) if self.point else []
        if found and found[-1][0] and self.point and not (isinstance(subject, Symbol) and subject.is_pointer):
            is_hidden = self.resolver.scopes.is_hidden
            found = [entry for entry in found if not is_hidden(entry[1], entry[2], self.point, self.ranks)]
        stale = self.resolver.loop_counters.stale_variable(self.point) if found else None
        return [entry for entry in found if entry[2] is not stale] if stale else found

    def named(self, text: Text) -> Poly:
        """A number that is written as this text."""
        symbol = next((symbol for symbol, known in self.stand_ins.items() if known == text), None)
        if symbol is None:
            symbol = self.resolver.trace.reader.question_symbol(Kind.OPAQUE)
            self.stand_ins[symbol] = text
        return symbol.number

    def nested(self, write: Callable[[Namer, S], T | None], subject: S) -> T | None:
        """Spells out a part, unless the expression is already too deep or too long."""
        if self._depth >= _DEEPEST or self._steps >= _MOST_STEPS:
            return None
        self._depth += 1
        self._steps += 1
        try:
            return write(self, subject)
        finally:
            self._depth -= 1

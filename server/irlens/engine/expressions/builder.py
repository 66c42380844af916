"""Makes trees for numbers, pointers and places, from the names that hold at one instruction."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self, TypeVar

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import SourceType
from irlens.engine.conventions import Conventions
from irlens.engine.expressions import designators, numbers, pointers, subscripts
from irlens.engine.expressions.computations import Computation
from irlens.engine.expressions.constructed import constructed
from irlens.engine.expressions.tree import (
    UNKNOWN,
    Constant,
    Expr,
    IrName,
    Name,
    Old,
    Origin,
    address_of,
    says_nothing,
)
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.places import Place, Root
from irlens.engine.places.resolver import Resolver
from irlens.engine.places.scopes import Frame, Held
from irlens.engine.unit import direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import Kind, Pointer, Symbol

S = TypeVar("S")
T = TypeVar("T")

_MOST_STEPS = 60  # symbols that one expression may spell out before the rest get their IR names
_DEEPEST = 9


class Builder:
    """It uses the variables of one frame. With `user_only`, it has no use for those of a library or a compiler."""

    __slots__ = (
        "_depth",
        "_holders",
        "_parts",
        "_steps",
        "_usable",
        "computing",
        "conventions",
        "distances",
        "frame",
        "point",
        "reading",
        "resolver",
        "stand_ins",
        "user_only",
    )

    def __init__(
        self, resolver: Resolver, point: Point | None, conventions: Conventions, user_only: bool, frame: Frame
    ) -> None:
        self.resolver = resolver
        self.point = point
        self.reading: Point | None = None  # the load whose place is being named, if it is not `point`
        self.conventions = conventions
        self.user_only = user_only
        self.frame, self.distances = frame, frame.distances
        self.stand_ins: dict[Symbol, Expr] = {}
        self._holders: dict[Symbol | Poly, list[Held]] = {}
        self._usable = frame.distances.usable[user_only]
        self._parts: Computation | None = None  # spells out what polynomials leave opaque, within one limit
        self.computing = self._depth = self._steps = 0  # how many instructions are being spelled out, one in the other

    def can_use(self, variable: Variable) -> bool:
        if (found := self._usable.get(variable)) is None:
            found = self._usable[variable] = self.resolver.scopes.can_use(variable, self.frame, self.user_only)
        return found

    def as_shown(self, expr: Expr) -> Expr:
        """In the words that it will be printed in."""
        return expr

    def variable(self, variable: Variable) -> Name:
        own = variable.scope.subprogram if variable.scope else None
        is_foreign = own is not self.frame.subprogram and not variable.is_global
        return Name(variable.name, Origin.DEBUG_INFO, variable.type, variable, is_foreign)

    def as_root(self, name: Expr, root: Root) -> Expr:
        """A variable's name, where it stands for this home of the variable."""
        return name

    def number(self, value: Number | None, is_bare: bool = False) -> Expr:
        return numbers.number(self, value, is_bare)

    def subscript(self, value: Number | None, address: Pointer) -> Expr:
        return subscripts.subscript(self, value, address)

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

    def as_value(self, pointer: Pointer, wanted: SourceType | None = None) -> Expr:
        """As an operand, which may go to a variable of the `wanted` type."""
        return pointers.as_value(self, pointer, wanted)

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

    def computation(self, target: Expr | None = None, keeps_guards: bool = False) -> Computation:
        return Computation(self, None, target, keeps_guards)

    def computed(self, symbol: Symbol) -> Expr | None:
        """By the instruction whose result it is."""
        made = symbol.point.instruction if symbol.point and symbol.point is not self.point else None
        own = Pointer(symbol) if symbol.is_pointer else symbol.number
        if made is None or made.opcode == "load" or direct_callee(made) in ALLOCATORS:  # no one writes `malloc(8)->x`
            return None
        if self.resolver.trace.operands.result(made)[1] != own:
            return None
        if self._parts is None or self._parts.point is not self.point:
            self._parts = self.computation()
        found = self._parts.result(made)
        return None if found is None or says_nothing(found) else found

    def ir_name(self, subject: Symbol | Pointer) -> Expr:
        """A value that a parallel region takes over is called what it was called at the fork."""
        if isinstance(subject, Symbol) and isinstance(given := self.resolver.given_names.get(subject), Expr):
            return given
        if isinstance(subject, Symbol) and (made := constructed(self, subject)):
            return address_of(made)
        name = self.resolver.trace.name_of(subject, self.point)
        return UNKNOWN if name == "?" else IrName(name)

    def earlier(self, place: Expr, pointer: Pointer) -> Expr:
        """A pointer that was read from a place which has changed since."""
        return Old(place, place.type)

    def near(self, base: Symbol) -> list[Root]:
        roots = self.resolver.roots.near(base, self.point, self.distances)
        usable, is_named = [], False
        for root in roots:
            variable = root.binding.variable if root.binding else root.variable
            if variable is None or self.can_use(variable):
                usable.append(root)
                is_named = is_named or bool(root.name or root.holder)
        return usable if is_named or not self.point else usable + self.resolver.roots.kept(base, self.point)

    def holders(self, subject: Symbol | Poly) -> list[Held]:
        if (found := self._holders.get(subject)) is None:
            found = self.resolver.scopes.holders(subject, self.point, self.distances) if self.point else []
            if found:
                stale = self.resolver.loop_counters.stale_variable(self.point)
                found = [entry for entry in found if entry[2] is not stale and self.can_use(entry[2])]
            self._holders[subject] = found
        return found

    def named(self, expr: Expr) -> Poly:
        """A number that is written as this tree."""
        symbol = next((symbol for symbol, known in self.stand_ins.items() if known == expr), None)
        if symbol is None:
            symbol = self.resolver.trace.reader.question_symbol(Kind.OPAQUE)
            self.stand_ins[symbol] = expr
        return symbol.number

    def afresh(self) -> Self:
        """The next expression may be as long as the first, unless it is a part of one."""
        if not self._depth:
            self._steps = 0
            if not self.computing:
                self._parts = None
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

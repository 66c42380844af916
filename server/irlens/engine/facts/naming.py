"""Where trees become text: the names that hold at one instruction, in its function's language."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from irlens.engine.expressions.builder import Builder
from irlens.engine.expressions.tree import (
    CAST,
    FOREIGN,
    GAP,
    LIBRARY,
    OLD,
    UNKNOWN,
    Address,
    Constant,
    Expr,
    Name,
    Private,
)
from irlens.engine.facts.frames import few_of, for_user
from irlens.engine.facts.model import Quantity
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.languages.language import Language
from irlens.engine.languages.private import part_of, without_private_names
from irlens.engine.places.places import Place, Root
from irlens.engine.places.resolver import Resolver
from irlens.engine.places.scopes import Frame
from irlens.engine.places.sharing import is_original
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Poly

T = TypeVar("T")

# What a reader loses by each, against about one for each character.
_FLAWS = ((GAP, 1000), (LIBRARY, 400), (FOREIGN, 300), (OLD, 200), (CAST, 40))
_ANY_FLAW = GAP | LIBRARY | FOREIGN | OLD | CAST
_SHORT_ENOUGH = 72


def in_best_frame(
    resolver: Resolver, point: Point | None, language: Language, user_only: bool, describe: Callable[[Namer], T]
) -> T:
    """The names of one frame. For the user it is the outermost that can say it, since that is the code that they
    wrote; otherwise the innermost, as a debugger would have it."""
    frames = resolver.scopes.frames(point)
    if len(frames) == 1 or point is None:
        return describe(Namer(resolver, point, language, user_only, frames[0]))
    best: tuple[int, int, T] | None = None
    for rank, frame in for_user(resolver, point, frames) if user_only else enumerate(few_of(frames)):
        namer = Namer(resolver, point, language, user_only, frame)
        found = describe(namer)
        if namer.flaws == 0 and namer.written <= _SHORT_ENOUGH:
            return found
        if best is None or (namer.flaws + namer.written, rank) < best[:2]:
            best = namer.flaws + namer.written, rank, found
    assert best is not None
    return best[2]


class Namer(Builder):
    """Without a `frame` it has the innermost, or with `user_only` the innermost that the user wrote."""

    __slots__ = ("_shown", "flaws", "language", "written")

    def __init__(
        self,
        resolver: Resolver,
        point: Point | None,
        language: Language,
        user_only: bool = False,
        frame: Frame | None = None,
    ) -> None:
        if frame is None:
            frames = resolver.scopes.frames(point)
            frame = next((each for each in frames if not (user_only and each.is_system)), frames[-1])
        super().__init__(resolver, point, language.conventions, user_only, frame)
        self.language = language
        self._shown: tuple[Expr, Expr] = UNKNOWN, UNKNOWN
        self.flaws = self.written = 0  # of all that it has printed

    def at(self, point: Point | None) -> Namer:
        """In the same frame, if that instruction is in it too."""
        return self._in_call(point, self.frame.call)

    def in_frame_of(self, binding: Binding) -> Namer:
        return self._in_call(self.point, binding.frame)

    def _in_call(self, point: Point | None, call: int | None) -> Namer:
        frame = next((each for each in self.resolver.scopes.frames(point) if each.call == call), None)
        return Namer(self.resolver, point, self.language, self.user_only, frame)

    def as_shown(self, expr: Expr) -> Expr:
        """For the user, a library's private members are in its public words."""
        if not self.user_only:
            return expr
        if self._shown[0] is not expr:  # a tree is mostly looked at, and then printed
            public = self.language.in_public_words(expr)
            self._shown = expr, public if self.frame.is_system else without_private_names(public)
        return self._shown[1]

    def as_root(self, name: Expr, root: Root) -> Expr:
        """A reduction ends in `s = s + s`, unless the original is told from the thread's copy."""
        home = root.binding if self.user_only and self.resolver.unit.is_fortran else None
        if home and isinstance(name, Name) and is_original(self.resolver.trace, home):
            return Name(f"shared({name.text})", name.origin, name.type, name.variable)
        return name

    def as_addressed(self, object: Expr) -> Expr:
        """An object whose address is being taken, which a word does not have."""
        address = self.as_shown(Address(object)) if self.user_only and object.marks & LIBRARY else None
        if address is None or isinstance(address, Address):
            return address.operand if address else object
        return address if isinstance(address, Private) else part_of(object)

    def text(self, expr: Expr, wide: bool = False) -> str:
        shown = self.as_shown(expr)
        self.written += shown.length
        if shown.marks & _ANY_FLAW:
            marks = shown.marks & ~LIBRARY if self.frame.is_system or not self.user_only else shown.marks
            self.flaws += sum(weight for mark, weight in _FLAWS if marks & mark)
        return self.language.text(shown, wide)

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

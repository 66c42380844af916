"""Integers as polynomials over symbols. A constant is a plain `int`, which keeps the common case fast."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from irlens.engine.values.symbols import Symbol

Monomial: TypeAlias = "tuple[Symbol, ...]"  # in order of creation
Terms: TypeAlias = "dict[Monomial, int]"

_MOST_TERMS = 48
_HIGHEST_DEGREE = 16
_LARGEST_FACTOR = 1 << 80
_by_age = attrgetter("id")


class Poly:
    """Never constant, and never changed: `terms` is shared between polynomials."""

    __slots__ = ("_hash", "constant", "terms")

    def __init__(self, terms: Terms, constant: int = 0) -> None:
        self.terms = terms
        self.constant = constant
        self._hash = 0

    def __add__(self, other: Number) -> Number:
        if isinstance(other, int):
            return Poly(self.terms, self.constant + other) if other else self
        terms = self.terms.copy()
        for monomial, factor in other.terms.items():
            _accumulate(terms, monomial, factor)
        return number(terms, self.constant + other.constant)

    __radd__ = __add__

    def __neg__(self) -> Number:
        return self * -1

    def __sub__(self, other: Number) -> Number:
        if isinstance(other, int):
            return Poly(self.terms, self.constant - other) if other else self
        if other.terms is self.terms:
            return self.constant - other.constant
        terms = self.terms.copy()
        for monomial, factor in other.terms.items():
            _accumulate(terms, monomial, -factor)
        return number(terms, self.constant - other.constant)

    def __rsub__(self, other: int) -> Number:
        return Poly({monomial: -factor for monomial, factor in self.terms.items()}, other - self.constant)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, int):
            if other in (0, 1):
                return self if other else 0
            return Poly({monomial: factor * other for monomial, factor in self.terms.items()}, self.constant * other)
        terms: Terms = {}
        for left, left_factor in self.terms.items():
            for right, right_factor in other.terms.items():
                _accumulate(terms, tuple(sorted(left + right, key=_by_age)), left_factor * right_factor)
        for poly, scale in ((self, other.constant), (other, self.constant)):
            if scale:
                for monomial, factor in poly.terms.items():
                    _accumulate(terms, monomial, factor * scale)
        return number(terms, self.constant * other.constant)

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return type(other) is Poly and self.constant == other.constant and self.terms == other.terms

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash((frozenset(self.terms.items()), self.constant))
        return self._hash

    def __repr__(self) -> str:
        parts = ["*".join([str(factor)] * (factor != 1) + [*map(repr, part)]) for part, factor in self.terms.items()]
        return " + ".join(parts + [str(self.constant)] * bool(self.constant))

    @property
    def is_too_large(self) -> bool:
        if len(self.terms) > _MOST_TERMS or abs(self.constant) > _LARGEST_FACTOR:
            return True
        return any(len(part) > _HIGHEST_DEGREE or abs(factor) > _LARGEST_FACTOR for part, factor in self.terms.items())


Number: TypeAlias = int | Poly


def _accumulate(terms: Terms, monomial: Monomial, factor: int) -> None:
    if total := terms.get(monomial, 0) + factor:
        terms[monomial] = total
    else:
        del terms[monomial]


def number(terms: Terms, constant: int = 0) -> Number:
    return Poly(terms, constant) if terms else constant


def constant_part(value: Number) -> int:
    return value if isinstance(value, int) else value.constant


def variable_part(value: Number) -> Number:
    return 0 if isinstance(value, int) else Poly(value.terms) if value.constant else value


def symbols_in(value: Number) -> Iterator[Symbol]:
    if isinstance(value, Poly):
        for monomial in value.terms:
            yield from monomial


def linear(value: object) -> tuple[Symbol, int] | None:
    """The symbol and factor of `factor*symbol + constant`."""
    if isinstance(value, Poly) and len(value.terms) == 1:
        ((monomial, factor),) = value.terms.items()
        if len(monomial) == 1:
            return monomial[0], factor
    return None


def sole_symbol(value: object) -> Symbol | None:
    """The symbol that the value is, with nothing added or multiplied."""
    if type(value) is Poly and not value.constant and len(terms := value.terms) == 1:
        (monomial,) = terms
        if len(monomial) == 1 and terms[monomial] == 1:
            return monomial[0]
    return None


def substitute(value: Number, replacement: Callable[[Symbol], Number | None]) -> Number:
    """Replaces each symbol for which `replacement` has an answer. The value stays if it would grow too large."""
    if isinstance(value, int):
        return value
    found: dict[Symbol, Number | None] = {}
    is_changed = False
    for monomial in value.terms:
        for symbol in monomial:
            if symbol not in found:
                new = found[symbol] = replacement(symbol)
                is_changed |= new is not None
    if not is_changed:
        return value
    total: Number = value.constant
    for monomial, factor in value.terms.items():
        product: Number = factor
        for symbol in monomial:
            product = product * (symbol.number if (new := found[symbol]) is None else new)
            if isinstance(product, Poly) and product.is_too_large:
                return value
        total = total + product
    return total


def divide(value: Number, divisor: Number) -> tuple[Number, Number]:
    """Quotient and remainder. With a constant divisor, the value's own constant stays in the remainder."""
    if isinstance(value, int) or divisor == 0:
        return 0, value
    if isinstance(divisor, int):
        whole = {part: factor // divisor for part, factor in value.terms.items() if factor % divisor == 0}
        rest = {part: factor for part, factor in value.terms.items() if part not in whole}
        return number(whole), number(rest, value.constant)
    lead = max(divisor.terms, key=_weight)
    quotient: Number = 0
    remainder: Number = value
    for _ in range(_MOST_TERMS):
        if (step := _next_quotient_term(remainder, lead, divisor.terms[lead])) is None:
            break
        quotient, remainder = quotient + step, remainder - step * divisor
    return quotient, remainder


def divide_exactly(value: Number, divisor: Number) -> Number | None:
    quotient, remainder = divide(value, divisor)
    if isinstance(remainder, int) and isinstance(divisor, int) and divisor and remainder % divisor == 0:
        return quotient + remainder // divisor
    return quotient if remainder == 0 and divisor != 0 else None


def _weight(monomial: Monomial) -> tuple[int, list[int]]:
    return len(monomial), [symbol.id for symbol in reversed(monomial)]


def _next_quotient_term(value: Number, lead: Monomial, lead_factor: int) -> Number | None:
    if isinstance(value, int):
        return None
    for monomial in sorted(value.terms, key=_weight, reverse=True):
        if value.terms[monomial] % lead_factor == 0 and (rest := _without(monomial, lead)) is not None:
            factor = value.terms[monomial] // lead_factor
            return Poly({rest: factor}) if rest else factor
    return None


def _without(monomial: Monomial, part: Monomial) -> Monomial | None:
    rest = list(monomial)
    for symbol in part:
        if symbol not in rest:
            return None
        rest.remove(symbol)
    return tuple(rest)

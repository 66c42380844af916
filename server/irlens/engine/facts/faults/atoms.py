"""Turns the interpreter's numbers into sums that mean something without it."""

from __future__ import annotations

from irlens.engine.facts.faults.study import Study
from irlens.engine.facts.faults.terms import Linear
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.values.contents import Abstract
from irlens.engine.values.symbols import Kind, Symbol

_MOST_TERMS = 3


class Atoms:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._atoms: dict[Symbol, str] = {}
        self.names: dict[str, str] = {}

    def linear(self, value: Abstract, only_known: bool = False) -> Linear | None:
        """With `only_known`, None if it rests on a value that no callee was given, and so cannot be compared."""
        number = numeric(value)
        number = None if number is None else self._study.trips.plain(number)
        if number is None or isinstance(number, int):
            return None if number is None else Linear(number)
        if len(number.terms) > _MOST_TERMS or any(len(part) > 1 for part in number.terms):
            return None
        terms = []
        for (symbol,), factor in number.terms.items():
            if only_known and symbol not in self._atoms and self._study.paths.argument_in(symbol) is None:
                return None
            terms.append((self.atom(symbol), factor))
        return Linear(number.constant, tuple(sorted(terms)))

    def atom(self, symbol: Symbol) -> str:
        if symbol not in self._atoms:
            position = self._study.paths.argument_in(symbol)
            atom = f"s{len(self._atoms)}" if position is None else f"{'?' if symbol.is_pointer else 'p'}{position}"
            self._atoms[symbol] = atom
            at = symbol.location if symbol.kind is Kind.LOAD else None
            variable = self._study.storage.object(at.base) if at and at.offset == 0 else None
            size = self._study.unit.layout.size(symbol.type) if symbol.type else None
            if variable and variable.name and variable.type and variable.type.bare.size == size:
                self.names[atom] = variable.name
        return self._atoms[symbol]

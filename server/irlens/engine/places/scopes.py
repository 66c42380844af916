"""Which variables a question at one instruction may use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from irlens.debuginfo.scopes import Scope, Variable
from irlens.debuginfo.types import Character, VariableBound
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding, is_nameable
from irlens.engine.places.written import Written
from irlens.engine.unit import Unit
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import Pointer, Symbol
from irlens.ir.types import int_type

Place = tuple[int | None, Scope | None]  # a frame, which is the call that it was inlined at, and a scope in it
Ranks = dict[Place, int]  # how many frames out each scope around an instruction is

_DEEPEST_INLINING = 64
_MOST_HOMES = 8
_MOST_HOLDERS = 32  # of one value in one scope


class Scopes:
    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._unit = unit
        self._trace = trace
        self._variables = trace.variables
        self._ranks: dict[tuple[Place, bool], Ranks] = {}
        self._by_location: tuple[dict[int | None, Ranks], ...] = ({}, {})  # for all frames, and for the user's
        self._keys: dict[object, dict[Place, dict[int, Variable]]] = {}
        self._homes: dict[Symbol, dict[int | None, list[Binding]]] = {}
        self._own = unit.info.scope(trace.function.dbg)
        self.written = Written(unit, trace)

    def ranks(self, point: Point | None, user_only: bool = False) -> Ranks:
        """With `user_only`, frames in system headers are left out."""
        dbg = point.instruction.dbg if point else None
        if (found := self._by_location[user_only].get(dbg)) is None:
            position = self._unit.info.position(dbg)
            start = (position.inlined_at, position.scope) if position else (None, self._own)
            if (found := self._ranks.get((start, user_only))) is None:
                found = self._ranks[start, user_only] = self._collect(start, user_only)
            self._by_location[user_only][dbg] = found
        return found

    def _collect(self, start: Place, user_only: bool) -> Ranks:
        ranks: Ranks = {}
        frame, scope = start
        for rank in range(_DEEPEST_INLINING):
            if not (user_only and scope and scope.is_system):
                while scope is not None and (frame, scope) not in ranks:
                    ranks[frame, scope] = rank
                    scope = scope.parent
                ranks[frame, None] = rank
            if (caller := self._unit.info.position(frame)) is None:
                break
            frame, scope = caller.inlined_at, caller.scope
        return ranks

    def holders(self, subject: Symbol | Poly, point: Point, ranks: Ranks) -> list[tuple[int, Binding, Variable]]:
        """The variables in scope whose value rests on a symbol or is a polynomial, best first."""
        variables = self._variables
        bindings = (
            variables.holders.get(subject) if isinstance(subject, Symbol) else variables.of_polynomial.get(subject)
        )
        if not bindings:
            return []
        if (keys := self._keys.get(subject)) is None:
            keys = self._keys[subject] = self._by_scope(bindings)
        found = []
        for place in keys if len(keys) < len(ranks) else ranks:
            if place in keys and place in ranks:
                for key, variable in keys[place].items():
                    binding = point.bindings.get(key)
                    if binding and not binding.is_home and _rests_on(binding.value, subject):
                        found.append((ranks[place], binding, variable))
        if len(found) > 1:
            found.sort(key=lambda entry: (entry[0], -entry[1].index, -entry[1].key))
        return found

    def is_hidden(self, binding: Binding, variable: Variable, point: Point, ranks: Ranks) -> bool:
        """An inlined function's `n` hides its caller's, unless both hold the same."""
        own = self.rank_of(binding, ranks) or 0
        for frame, key in self._namesakes.get(variable.name, ()) if own else ():
            inner = point.bindings.get(key) if ranks.get((frame, None), own) < own else None
            if inner and not inner.is_home and inner.value != binding.value:
                return True
        return False

    @cached_property
    def _namesakes(self) -> dict[str, dict[tuple[int | None, int], None]]:
        """The frame and key of each inlined variable, by name."""
        found: dict[str, dict[tuple[int | None, int], None]] = {}
        for bindings in self._variables.by_number.values():
            for binding, variable in self.named(bindings):
                if (frame := binding.frame) is not None:
                    found.setdefault(variable.name, {})[frame, binding.key] = None
        return found

    def homes(self, base: Symbol, ranks: Ranks) -> list[Binding]:
        """The variables that live in an object: those of other calls only if the instruction's own have none."""
        if (by_frame := self._homes.get(base)) is None:
            by_frame = self._homes[base] = {}
            for binding in self._variables.homes.get(base, ()):
                by_frame.setdefault(binding.frame, []).append(binding)
        near = [binding for frame, scope in ranks if scope is None for binding in by_frame.get(frame, ())]
        return near or self._variables.homes.get(base, [])[:_MOST_HOMES]

    def _by_scope(self, bindings: Iterable[Binding]) -> dict[Place, dict[int, Variable]]:
        keys: dict[Place, dict[int, Variable]] = {}
        for binding, variable in self.named(bindings):
            in_scope = keys.setdefault((binding.frame, variable.scope), {})
            if len(in_scope) < _MOST_HOLDERS:
                in_scope[binding.key] = variable
        return keys

    def named(self, bindings: Iterable[Binding]) -> Iterator[tuple[Binding, Variable]]:
        for binding in bindings:
            variable = binding.variable
            if variable and is_nameable(variable):
                yield binding, variable

    def rank_of(self, binding: Binding, ranks: Ranks) -> int | None:
        """None if the variable belongs to a call that the instruction is not in."""
        return ranks.get((binding.frame, None))

    def is_users(self, binding: Binding) -> bool:
        variable = binding.variable
        return bool(variable and variable.scope and not variable.scope.is_system)

    def string_of_length(self, value: Abstract, symbol: Symbol, ranks: Ranks) -> Variable | None:
        """flang keeps the length of a `character(len=*)` dummy in a variable of its own making."""
        for binding in self._variables.holders.get(symbol, ())[:_MOST_HOLDERS]:
            string = self._strings.get(binding.variable.number) if binding.variable else None
            if string and binding.value == value and self.rank_of(binding, ranks) is not None:
                return string
        return None

    @cached_property
    def _strings(self) -> dict[int, Variable]:
        """By the number of the variable that holds the length."""
        found = {}
        for _, variable in self.named(home for homes in self._variables.homes.values() for home in homes):
            type = variable.type.bare if variable.type else None
            if isinstance(type, Character) and isinstance(type.length, VariableBound):
                found[type.length.number] = variable
        return found

    def bound(self, number: int, point: Point | None) -> Number | None:
        """The value of the variable that holds an array's bound."""
        bindings = self._variables.by_number.get(number)
        if not bindings:
            return None
        ranks = self.ranks(point)
        near = [binding for binding in bindings if self.rank_of(binding, ranks) is not None] or bindings
        binding = next((each for each in reversed(near) if point is None or each.index <= point.index), near[0])
        value = binding.value
        if binding.is_home and isinstance(value, Pointer):
            variable = binding.variable
            size = (variable.type.bare.size if variable and variable.type else None) or 8
            at = self._trace.point_at(binding.index)
            reader = self._trace.reader.scratch(at)
            value = self._trace.operands.load(reader, at.memory, (value, value), int_type(8 * size), size)[1]
        return value if isinstance(value, (int, Poly)) else None


def _rests_on(value: Abstract, subject: Symbol | Poly) -> bool:
    if type(value) is Pointer:
        return value.base is subject
    if isinstance(subject, Poly):
        return value == subject
    return isinstance(value, Poly) and len(value.terms) == 1 and (subject,) in value.terms

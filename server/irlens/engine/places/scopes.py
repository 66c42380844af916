"""Which variables a question at one instruction may use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from irlens.debuginfo.scopes import Scope, Subprogram, Variable
from irlens.debuginfo.types import Character, VariableBound
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding, is_nameable
from irlens.engine.places.written import Written
from irlens.engine.unit import Unit
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import Pointer, Symbol
from irlens.ir.types import int_type
from irlens.ir.values import Ref

Site = tuple[int | None, Scope | None]  # the call that a function was inlined at, and a scope in that function

Held = tuple[int, Binding, Variable]  # how many frames out a variable is, and what it holds


class Distances(dict[Site, int]):
    """How many frames out each scope around an instruction is. It also keeps what is the same wherever that holds."""

    __slots__ = ("candidates", "usable")

    def __init__(self, distances: Iterable[tuple[Site, int]] = ()) -> None:
        super().__init__(distances)
        self.candidates: dict[Symbol | Poly, list[tuple[int, int, Variable]]] = {}  # that hold it somewhere, by key
        self.usable: tuple[dict[Variable, bool], dict[Variable, bool]] = {}, {}  # in any name, and in the user's


class Frame(NamedTuple):
    """One of the functions that an instruction is in, once calls have been inlined."""

    call: int | None
    subprogram: Subprogram | None
    distances: Distances  # of its own scopes alone, innermost first
    is_system: bool


_DEEPEST_INLINING = 64
_MOST_HOMES = 8
_MOST_HOLDERS = 32  # of one value in one scope


class Scopes:
    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._unit = unit
        self._trace = trace
        self._variables = trace.variables
        self._around: dict[Site, tuple[Distances, list[Frame]]] = {}
        self._by_location: dict[int | None, tuple[Distances, list[Frame]]] = {}
        self._keys: dict[object, dict[Site, dict[int, Variable]]] = {}
        self._homes: dict[Symbol, dict[int | None, list[Binding]]] = {}
        self._own = unit.info.scope(trace.function.dbg)
        self.written = Written(unit, trace)

    def distances(self, point: Point | None) -> Distances:
        return self._at(point)[0]

    def frames(self, point: Point | None) -> list[Frame]:
        """Innermost first."""
        return self._at(point)[1]

    def _at(self, point: Point | None) -> tuple[Distances, list[Frame]]:
        dbg = point.instruction.dbg if point else None
        if (found := self._by_location.get(dbg)) is None:
            position = self._unit.info.position(dbg)
            found = self._by_location[dbg] = self._from(
                (position.inlined_at, position.scope) if position else (None, self._own)
            )
        return found

    def _from(self, site: Site, depth: int = 0) -> tuple[Distances, list[Frame]]:
        if (found := self._around.get(site)) is None:
            call, scope = site
            own = Distances()
            while scope is not None and (call, scope) not in own:
                own[call, scope] = 0
                scope = scope.parent
            own[call, None] = 0
            caller = self._unit.info.position(call) if depth < _DEEPEST_INLINING else None
            distances, frames = self._from((caller.inlined_at, caller.scope), depth + 1) if caller else (None, [])
            frame = Frame(call, site[1].subprogram if site[1] else None, own, bool(site[1] and site[1].is_system))
            outer = (
                [(each, distance + 1) for each, distance in distances.items() if each not in own] if distances else []
            )
            found = self._around[site] = Distances([*own.items(), *outer]) if outer else own, [frame, *frames]
        return found

    def holders(self, subject: Symbol | Poly, point: Point, distances: Distances) -> list[Held]:
        """The variables in scope whose value rests on a symbol or is a polynomial, best first."""
        if type(subject) is Symbol and subject not in self._variables.holders:
            return []
        if (candidates := distances.candidates.get(subject)) is None:
            candidates = self._candidates(subject, distances)
        found = []
        for distance, key, variable in candidates:
            binding = point.bindings.get(key)
            if binding is not None and not binding.is_home:
                value = binding.value
                if value.base is subject if type(value) is Pointer else _rests_on(value, subject):
                    found.append((distance, binding, variable))
        if len(found) > 1:
            found.sort(key=_nearest_first)
        return found

    def _candidates(self, subject: Symbol | Poly, distances: Distances) -> list[tuple[int, int, Variable]]:
        variables = self._variables
        bindings = (
            variables.holders.get(subject) if isinstance(subject, Symbol) else variables.of_polynomial.get(subject)
        )
        if not bindings:
            return []
        if (keys := self._keys.get(subject)) is None:
            keys = self._keys[subject] = self._by_scope(bindings)
        found = distances.candidates[subject] = [
            (distances[place], key, variable)
            for place in (keys if len(keys) < len(distances) else distances)
            if place in keys and place in distances
            for key, variable in keys[place].items()
        ]
        return found

    def can_use(self, variable: Variable, frame: Frame, user_only: bool) -> bool:
        """Not if a variable of the same name, in a scope further in, hides it."""
        if user_only and not variable.is_users and not frame.is_system:
            return False
        scopes = self._namesakes.get(variable.name, ())
        if len(scopes) < 2:
            return True
        inner = next((scope for _, scope in frame.distances if scope in scopes), None)
        return inner is None or inner is variable.scope or (frame.call, variable.scope) not in frame.distances

    @cached_property
    def _namesakes(self) -> dict[str, set[Scope]]:
        """The scopes that declare each name."""
        found: dict[str, set[Scope]] = {}
        for _, variable in self.named(bindings[0] for bindings in self._variables.by_number.values()):
            if variable.scope:
                found.setdefault(variable.name, set()).add(variable.scope)
        return found

    def arguments(self, call: int | None, point: Point) -> dict[int, Abstract]:
        """What the parameters of an inlined call hold, by their position from 1."""
        held = ((position, point.bindings.get(key)) for key, position in self._parameters.get(call, {}).items())
        return {position: each.value for position, each in held if each and each.size is None and not each.is_home}

    @cached_property
    def _parameters(self) -> dict[int | None, dict[int, int]]:
        """For each inlined call, the position of the parameter that each key binds."""
        found: dict[int | None, dict[int, int]] = {}
        for bindings in self._variables.by_number.values():
            if bindings and (variable := bindings[0].variable) and variable.argument:
                for binding in bindings:
                    found.setdefault(binding.frame, {})[binding.key] = variable.argument
        return found

    def homes(self, base: Symbol, distances: Distances) -> list[Binding]:
        """The variables that live in an object: those of other calls only if the instruction's own have none."""
        if (by_frame := self._homes.get(base)) is None:
            by_frame = self._homes[base] = {}
            for binding in self._variables.homes.get(base, ()):
                by_frame.setdefault(binding.frame, []).append(binding)
        near = [binding for frame, scope in distances if scope is None for binding in by_frame.get(frame, ())]
        return near or self._variables.homes.get(base, [])[:_MOST_HOMES]

    def _by_scope(self, bindings: Iterable[Binding]) -> dict[Site, dict[int, Variable]]:
        keys: dict[Site, dict[int, Variable]] = {}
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

    def distance_of(self, binding: Binding, distances: Distances) -> int | None:
        """None if the variable belongs to a call that the instruction is not in."""
        return distances.get((binding.frame, None))

    def is_users(self, binding: Binding) -> bool:
        variable = binding.variable
        return bool(variable and variable.scope and not variable.scope.is_system)

    def string_of_length(self, value: Abstract, symbol: Symbol, distances: Distances) -> Variable | None:
        """flang keeps the length of a `character(len=*)` dummy in a variable of its own making."""
        for binding in self._variables.holders.get(symbol, ())[:_MOST_HOLDERS]:
            string = self._strings.get(binding.variable.number) if binding.variable else None
            if string and binding.value == value and self.distance_of(binding, distances) is not None:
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
        variable = self._unit.info.variable(Ref(number)) if self._unit.is_fortran else None
        if variable and variable.name.startswith("._Q"):
            return self.bound_named(variable.name, point)
        return self._value_of(self._variables.by_number.get(number), point)

    def bound_named(self, name: str, point: Point | None) -> Number | None:
        """A `target` region computes its bounds anew, in variables of the same names that no type refers to."""
        value = self._value_of(self._variables.bounds.get(name), point)
        return self._variables.inherited.get(name) if value is None else value

    def _value_of(self, bindings: list[Binding] | None, point: Point | None) -> Number | None:
        if not bindings:
            return None
        distances = self.distances(point)
        near = [binding for binding in bindings if self.distance_of(binding, distances) is not None] or bindings
        binding = next((each for each in reversed(near) if point is None or each.index <= point.index), near[0])
        value = binding.value
        if binding.is_home and isinstance(value, Pointer):
            variable = binding.variable
            size = (variable.type.bare.size if variable and variable.type else None) or 8
            at = self._trace.point_at(binding.index)
            reader = self._trace.reader.scratch(at)
            value = self._trace.operands.load(reader, at.memory, (value, value), int_type(8 * size), size)[1]
        return value if isinstance(value, (int, Poly)) else None


def _nearest_first(held: Held) -> tuple[int, int, int]:
    return held[0], -held[1].index, -held[1].key


def _rests_on(value: Abstract, subject: Symbol | Poly) -> bool:
    if isinstance(subject, Poly):
        return value == subject
    return isinstance(value, Poly) and len(value.terms) == 1 and (subject,) in value.terms

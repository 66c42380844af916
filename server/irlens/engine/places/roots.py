"""The roots that an address may be seen from: variables, globals, loaded pointers and results."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from irlens.debuginfo import types as source
from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Record, SourceType
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding, is_nameable
from irlens.engine.places import fit, preferences
from irlens.engine.places.c_pointers import targets_from_c
from irlens.engine.places.captured import captured_as, captured_roots
from irlens.engine.places.evidence import Evidence, access_of
from irlens.engine.places.ir_types import type_of
from irlens.engine.places.places import Place, Root, Via, root_behind, root_held_in
from irlens.engine.places.scopes import Distances
from irlens.engine.places.signatures import parameter_types
from irlens.engine.places.stated_bounds import with_stated_bounds
from irlens.engine.places.undeclared import name_by_tags, undeclared_roots
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.declared import has_descriptor
from irlens.fortran.descriptor import layout_of
from irlens.ir.types import PTR, StructType, Type

if TYPE_CHECKING:
    from irlens.engine.places.resolver import Resolver

DEEPEST = 40  # of loads and merges that a type is carried through


class Roots:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._unit, self._trace, self._scopes = resolver.unit, resolver.trace, resolver.scopes
        self._info = self._unit.info
        self._structural: dict[Symbol, list[Root]] = {}
        self._undeclared: dict[Symbol, list[Root]] = {}
        self._of_binding: dict[Binding, list[Root]] = {}
        self._last_asked: dict[Symbol, tuple[object, Distances, list[Root]]] = {}
        self._costlier: dict[tuple[Root, float], Root] = {}

    def near(self, base: Symbol, point: Point | None, distances: Distances | None = None) -> list[Root]:
        """The variables in scope that hold the pointer or live there, and the way that it was reached."""
        roots = self.structural(base)
        variables = self._trace.variables
        if point and self._unit.is_fortran and base.address and len(variables.homes.get(base.address.base, ())) > 1:
            roots = self._as_selected(base, point) or roots
        if point is None or (base not in variables.holders and base not in variables.homes):
            return roots
        if self._unit.is_fortran and roots and captured_as(self._unit, self._trace, base):
            return roots
        distances = self._scopes.distances(point) if distances is None else distances
        last = self._last_asked.get(base)  # neighbouring instructions mostly ask the same
        if last and last[0] is point.bindings and last[1] is distances:
            return last[2]
        held: list[Root] = []
        for distance, binding, variable in self._scopes.holders(base, point, distances):
            cost = (
                preferences.BY_A_RANGE_FOR
                if variable.name.startswith("__range")
                else distance and _frames_out(distance)
            )
            held += [self._at_cost(it, cost) for it in self.of_binding(binding)] if cost else self.of_binding(binding)
        roots = held + self._homes(base, distances, point) + roots if base in variables.homes else held + roots
        self._last_asked[base] = point.bindings, distances, roots
        return roots

    def _as_selected(self, load: Symbol, point: Point) -> list[Root]:
        """`select type` declares its variable anew in each branch, and they all share one load of the object."""
        assert load.address is not None
        homes = self._trace.variables.homes[load.address.base]
        current = [home for home in homes if home.value == load.address and point.bindings.get(home.key) is home]
        if not current or len({variable.name for _, variable in self._scopes.named(current)}) > 1:
            return []
        evidence = Evidence(access=self._resolver.pointer_access())
        holder = self._resolver.best(self.of_binding(current[-1]), load.address, evidence, point)
        root = root_held_in(holder, Pointer(load)) if holder else None
        return [root.at_cost(preferences.BY_ITS_PLACE)] if root else []

    def _homes(self, base: Symbol, distances: Distances, point: Point) -> list[Root]:
        variables = self._trace.variables
        homes = variables.homes.get(base, ())
        is_alias = self._unit.is_fortran and base.kind is Kind.GLOBAL
        if (
            self._unit.is_fortran
            and base.kind is Kind.STACK
            and isinstance(base.type, StructType)
            and self._is_selector(base, point)
        ):
            stored = type_of(self._unit, base.type) if base.type else None
            return [Root(Via.OBJECT, Pointer(base), stored, base.name, is_inferred=True)] if stored else []
        if len(homes) == 1 and not is_alias and (base.kind is Kind.STACK or homes[0].frame is None):
            return self.of_binding(homes[0])
        roots, seen = [], set()
        near = self._scopes.homes(base, distances)
        current = [binding for binding in near if binding.key < 0 or point.bindings.get(binding.key) is binding]
        for binding in reversed(near):
            is_current = binding in current
            if self._unit.is_fortran and not is_current and self._has_other_name(binding, current):
                continue  # the name of an `associate` or `select type` further on, or in another branch
            distance = self._scopes.distance_of(binding, distances)
            cost = (0.0 if is_current else preferences.NO_LONGER_CURRENT) + (
                preferences.IN_ANOTHER_CALL if distance is None else _frames_out(distance)
            )
            for root in self.of_binding(binding):
                if (key := (root.origin, root.type, cost)) not in seen:
                    seen.add(key)
                    is_dummy = distance is None and self._unit.is_fortran and root.variable and root.variable.argument
                    roots.append(self._as_actual(root, cost) if is_dummy else self._at_cost(root, cost))
        return roots

    def _is_selector(self, slot: Symbol, point: Point) -> bool:
        """Each branch of a `select type` declares its variable in one descriptor, which has no name or type yet."""
        trace = self._trace
        for home in trace.variables.homes[slot]:
            block, type = trace.point_at(home.index).block, home.variable.type if home.variable else None
            is_branch = len(block.predecessors) == 1 and len(block.predecessors[0].successors) > 1
            is_reached = home.index <= point.index and trace.body.flow.dominates(block, point.block)
            if is_reached or not is_branch or (isinstance(type, source.Array) and type.attribute != "assumed-shape"):
                return False
        return slot.type is not None and layout_of(slot.type, self._unit.module) is not None

    def _has_other_name(self, home: Binding, current: list[Binding]) -> bool:
        assert isinstance(home.value, Pointer)
        is_global = any(root.variable and root.origin == home.value for root in self.structural(home.value.base))
        return is_global or any(each.value == home.value for each in current)

    def _as_actual(self, dummy: Root, cost: float) -> Root:
        """Outside an inlined routine, its dummy argument tells the type of the actual, but not the name."""
        base = dummy.origin.base
        name = name_by_tags(self._unit, self._trace, base) if dummy.origin.offset == 0 else None
        return Root(
            Via.OBJECT,
            dummy.origin,
            dummy.type,
            name,
            cost=cost + (0 if name else preferences.IN_ANOTHER_CALL),
            is_inferred=True,
        )

    def _at_cost(self, root: Root, cost: float) -> Root:
        if not cost:
            return root
        if (found := self._costlier.get((root, cost))) is None:
            found = self._costlier[root, cost] = root.at_cost(cost)
        return found

    def of_binding(self, binding: Binding) -> list[Root]:
        if (roots := self._of_binding.get(binding)) is None:
            variable = binding.variable if is_nameable(binding.variable) else None
            roots = self._of_binding[binding] = list(self._from_variable(binding, variable)) if variable else []
        return roots

    def _from_variable(self, binding: Binding, variable: Variable) -> Iterator[Root]:
        value, type = binding.value, variable.type
        if type is None or not isinstance(value, Pointer):
            return
        if type.language == "fortran":
            type = with_stated_bounds(self._unit, self._scopes.written, variable, type)
        root: Root | None
        if binding.is_home:
            if binding.is_indirect:
                type = self._info.pointer_to(type) if type.language != "fortran" else type
            root = Root(Via.OBJECT, value + -binding.offset, type)
        elif binding.size is None and not isinstance(type.bare, Record) and not _is_plain_array(type):
            root = root_behind(type, value)
        elif type.language == "fortran" and binding.size is None:
            root = Root(Via.OBJECT, value, type)
        else:
            part = self.fragment(binding, variable, PTR)
            root = root_held_in(part, value) if part else None
        if root:
            root.binding, root.is_receiver = binding, variable.name == "this" and root.via is Via.POINTER
            if root.holder is None:
                root.name, root.variable = variable.name, variable
            yield root

    def fragment(self, binding: Binding, variable: Variable, type: Type) -> Place | None:
        """The member of a variable that a fragment of it is."""
        if variable.type is None:
            return None
        origin = Pointer(self._trace.reader.question_symbol(Kind.OPAQUE))
        whole = Root(Via.OBJECT, origin, variable.type, variable.name, variable)
        return self._resolver.best([whole], origin + binding.offset, Evidence(access=access_of(self._unit, type)), None)

    def structural(self, base: Symbol) -> list[Root]:
        if (roots := self._structural.get(base)) is None:
            roots = self._structural[base] = list(self._by_kind(base)) if base.depth <= DEEPEST else []
        return roots

    def _by_kind(self, base: Symbol) -> Iterator[Root]:
        origin = Pointer(base)
        if self._unit.is_fortran and base.kind in (Kind.LOAD, Kind.PARAMETER):
            yield from targets_from_c(self._unit, self._trace, self._scopes, base)
        if base.kind is Kind.LOAD:
            yield from self._loaded(base)
        elif base.kind is Kind.GLOBAL:
            yield from self.of_global(origin)
        elif base.kind is Kind.CALL and base.point:
            signature = self._resolver.callees.signature(base.point)
            if signature and signature.types and (root := root_behind(signature.types[0], origin)):
                root.cost = preferences.BY_ITS_PLACE
                yield root
        elif base.kind in (Kind.MERGE, Kind.LOOP) and base.point and base.point.instruction.opcode == "phi":
            yield from self.kept(base, base.point)
        elif base.kind is Kind.PARAMETER:
            yield from self._parameter(origin)
        elif base.kind is Kind.STACK and base.is_temporary and base.type is not None:
            if self._unit.is_fortran and (tagged := self.undeclared(base)):
                yield from tagged
            elif type := type_of(self._unit, base.type):
                yield Root(Via.OBJECT, origin, type, base.name, cost=preferences.BY_ITS_PLACE, is_inferred=True)

    def kept(self, base: Symbol, point: Point) -> list[Root]:
        """The place that it was stored in and still is; for a phi, on each path, as in "grow, then append"."""
        operands, name = self._trace.operands, base.name or ""
        is_own = operands.spellings.get(name, operands.values.get(name)) == Pointer(base)
        keeper = self._resolver.keepers.of(name, point) if is_own else None
        if keeper is None or (point is base.point and keeper.address.base.id >= base.id):
            return []
        place = self._resolver.of_access(keeper.address, self._resolver.access(keeper.access.instruction, PTR), point)
        root = root_held_in(place, Pointer(base)) if place and not place.ties else None
        if root is None:
            return []
        root.cost, root.stored_at = preferences.BY_ITS_PLACE, point if point is base.point else keeper.access
        return [root]

    def undeclared(self, base: Symbol) -> list[Root]:
        """The last resort in Fortran."""
        if (roots := self._undeclared.get(base)) is None:
            roots = self._undeclared[base] = list(undeclared_roots(self._unit, self._trace, self._scopes.written, base))
        return roots

    def _loaded(self, base: Symbol) -> Iterator[Root]:
        place = self._resolver.of_load(base)
        if place is None:
            return
        if place.root.binding and place.root.binding.is_indirect and not place.path.steps and place.root.variable:
            variable = place.root.variable
            assert variable.type is not None
            yield Root(Via.OBJECT, Pointer(base), variable.type, variable.name, variable)
            return
        if place.root.is_lookalike or not all(fit.same_type(other.type, place.type) for other in place.alternatives):
            return
        for each in [place.with_path(path) for path in place.ties] or [place]:
            if root := root_held_in(each, Pointer(base)):
                root.cost = preferences.BY_ITS_PLACE + (
                    preferences.FROM_AN_UNSURE_PLACE if place.ties or not place.is_type_certain else 0
                )
                root.is_inferred = bool(place.ties)
                yield root

    def _parameter(self, origin: Pointer) -> Iterator[Root]:
        function, variables = self._trace.function, self._trace.variables
        if origin.base in variables.homes:
            return
        if self._unit.is_fortran and (captured := list(captured_roots(self._unit, self._trace, origin.base))):
            yield from captured
            return
        subprogram = self._info.subprogram(function)
        attributes = [parameter.attributes for parameter in function.parameters]
        types = parameter_types(subprogram.signature, attributes) if subprogram and subprogram.signature else []
        for parameter, type in zip(function.parameters, types, strict=False):
            if parameter.name == origin.base.name and type is not None:
                is_object = type.language == "fortran" or isinstance(type.bare, Record)
                tagged = name_by_tags(self._unit, self._trace, origin.base) if type.language == "fortran" else None
                name = tagged or parameter.name
                root = Root(Via.OBJECT, origin, type, name) if is_object else root_behind(type, origin)
                if root:
                    root.cost = preferences.BY_SIGNATURE
                    yield root

    def of_global(self, origin: Pointer) -> Iterator[Root]:
        declared = self._unit.module.global_variable(origin.base.name or "")
        if declared is None:
            return
        variables = self._info.global_variables(declared)
        for variable, expression in variables:
            if variable.type is not None and (offset := _offset_in_global(expression)) is not None:
                name = variable.name or declared.name
                type = with_stated_bounds(self._unit, self._scopes.written, variable, variable.type)
                yield Root(Via.OBJECT, origin + offset, type, name, variable)
        if not variables and (stored := type_of(self._unit, declared.type)):
            is_made_up = declared.name.startswith(("@.", "@_QQ", "@__const", '@"')) or declared.name[1].isdigit()
            name = declared.name if is_made_up else source_name(declared.name)
            yield Root(Via.OBJECT, origin, stored, name, is_inferred=True)


def _frames_out(count: int) -> float:
    return min(preferences.EACH_FRAME_OUT * count, preferences.ANY_FRAME_OUT)


def _is_plain_array(type: SourceType) -> bool:
    return isinstance(type.bare, (source.Array, source.Character)) and not has_descriptor(type)


def _offset_in_global(expression: tuple[str | int, ...]) -> int | None:
    """A member of a common block lies further on. A fragment is the part of a variable that was split off."""
    match expression:
        case () | ("DW_OP_constu", _, "DW_OP_swap", "DW_OP_xderef"):
            return 0
        case ("DW_OP_plus_uconst", int(offset)):
            return offset
        case ("DW_OP_LLVM_fragment", int(bits), _):
            return -(bits // 8)
    return None

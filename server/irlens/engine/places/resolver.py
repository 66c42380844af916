"""Finds the place that an address is, by trying each root against the evidence."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from irlens.debuginfo import types as source
from irlens.debuginfo.types import Array, Character, Member, MemberPointer, SourceType
from irlens.engine.interpretation.changes import Changes
from irlens.engine.interpretation.keepers import Keepers
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places import fit, preferences
from irlens.engine.places.accumulators import Accumulators
from irlens.engine.places.callees import Callees
from irlens.engine.places.described_shapes import described_shape
from irlens.engine.places.destinations import Destinations
from irlens.engine.places.detours import detour
from irlens.engine.places.downcasts import reconsidered
from irlens.engine.places.evidence import Access, Evidence, access_of, evidence_of
from irlens.engine.places.inferred_roots import InferredRoots
from irlens.engine.places.loop_counters import LoopCounters
from irlens.engine.places.merges import chosen_place, merged_place
from irlens.engine.places.paths import Path, Walker
from irlens.engine.places.places import Place, Root, Via, is_void
from irlens.engine.places.roots import DEEPEST, Roots
from irlens.engine.places.scopes import Scopes
from irlens.engine.places.stretches import MANY, Stretches, reach
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number, Poly, constant_part, sole_symbol, variable_part
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol, as_integer, as_pointer
from irlens.ir.types import PTR, Type
from irlens.ir.values import Instruction

Fits = tuple[float, tuple[Path, ...]]


class Resolver:
    """Types flow forward. A resolver that looks ahead also asks where a pointer goes, and it asks one that looks
    less far, so that no answer rests on itself."""

    def __init__(self, unit: Unit, trace: Trace, scopes: Scopes | None = None, looks_ahead: int = 2) -> None:
        self.unit = unit
        self.trace = trace
        self.scopes = scopes or Scopes(unit, trace)
        self.looks_ahead = looks_ahead
        self.roots = Roots(self)
        self.inferred = InferredRoots(self)
        self.callees = Callees(self)
        self.loop_counters = LoopCounters(trace, self.scopes, unit)
        self.given_names: dict[Symbol, object] = {}  # trees from the function that forks this one
        self.temporary_root: Callable[[Symbol, Root | None], Root | None] | None = None  # named by what it holds
        self.changes = Changes(unit, trace)
        self.keepers = Keepers(trace, self.changes)
        self.accumulators = Accumulators(unit, trace)
        self.accessed: dict[Point, tuple[Place | None, Access | None]] = {}  # kept by `accesses`
        self._loads: dict[Symbol, Place | None] = {}
        self._own_fits: dict[Hashable, Fits] = {}
        self._accesses: dict[Instruction, Access | None] = {}
        self._many_roots: dict[Symbol, Stretches[Root]] = {}
        self._fits = unit.cache("fits")

    @cached_property
    def destinations(self) -> Destinations:
        return Destinations(Resolver(self.unit, self.trace, self.scopes, self.looks_ahead - 1))

    def resolve(
        self, address: Pointer, evidence: Evidence, point: Point | None, is_result: bool = False
    ) -> Place | None:
        """With `is_result`, the address is being computed here, so a variable that holds it says little."""
        if address.base is NOWHERE:
            return None
        if type(address.offset) is Poly and address.offset.terms.get((address.base,)) == -1:
            address = as_pointer(as_integer(address)) or address  # `begin + (end - begin)`
        roots = self.roots.near(address.base, point)
        nearest = roots if len(roots) < MANY else self._nearest(roots, address)
        best = self.best(nearest, address, evidence, point, is_result)
        if len(roots) >= MANY and (best is None or best.misfit >= preferences.WRONG):
            best = self.best(roots, address, evidence, point, is_result)
        if best is None or best.misfit >= preferences.GOOD:
            for found in self._further(address, evidence, point, is_result, bool(roots)):
                if found and (best is None or found.misfit < best.misfit):
                    best = found
                if best and best.misfit < preferences.GOOD:
                    break
        if best and best.path.cost >= preferences.PAST_THE_POINTEE and not self.unit.is_fortran:
            best = reconsidered(self, best, evidence, point)
        best = best if best and best.misfit < preferences.WRONG else None
        if self.temporary_root and not (best and best.root.has_source_name):
            root = self.temporary_root(address.base, best.root if best else None)
            best = (self.best([root], address, evidence, point, is_result) if root else None) or best
        return best if best and best.misfit < preferences.WRONG else None

    def _nearest(self, roots: list[Root], address: Pointer) -> list[Root]:
        """Each member of a common block is a root of its own."""
        known = self._many_roots.get(address.base)
        if known is None or known.items is not roots:
            known = self._many_roots[address.base] = Stretches(roots, _stretch)
        operand = address.trail.start if address.trail else address.offset
        return known.around(constant_part(address.offset), constant_part(operand))

    def _further(
        self, address: Pointer, evidence: Evidence, point: Point | None, is_result: bool, is_typed: bool
    ) -> Iterator[Place | None]:
        """The costlier ways to find a place, for when the variables in scope do not fit well."""
        base = address.base
        if isinstance(address.offset, Poly):
            yield chosen_place(self, address, evidence, point) or self._through_member_pointer(address, point)
        inferred = [*self.inferred.elsewhere(address, point, is_typed), *self.inferred.casts(address, evidence)]
        yield self.best(inferred, address, evidence, point, is_result)
        if base.kind in (Kind.MERGE, Kind.LOOP) and base.depth <= DEEPEST:
            yield merged_place(self, address, evidence, point)
        roots = self.last_resorts(base, is_typed)
        # A cast that another branch makes says nothing about this one.
        if point and roots and (is_typed or self.is_void_pointer(base)):
            roots = [root for root in roots if root.seen_at is None or self.is_on_a_path(root.seen_at, point)]
        yield self.best(roots, address, evidence, point, is_result)

    def is_void_pointer(self, base: Symbol) -> bool:
        type = self.type_of_symbol(base, None) if base.kind is not Kind.CALL else None
        return type is not None and isinstance(type.bare, source.Pointer) and is_void(type.bare.target)

    def is_on_a_path(self, one: Point, other: Point) -> bool:
        dominates = self.trace.body.flow.dominates
        return dominates(one.block, other.block) or dominates(other.block, one.block)

    def last_resorts(self, base: Symbol, is_typed: bool) -> list[Root]:
        """What the places that the pointer goes to say, and in Fortran its alias tags."""
        roots = self.destinations.roots(base) if self.looks_ahead else []
        if self.unit.is_fortran and not is_typed and not any(root.has_source_name for root in roots):
            return self.roots.undeclared(base) or roots
        return roots

    def resolve_plainly(self, address: Pointer, evidence: Evidence, point: Point | None) -> Place | None:
        """Without looking through merges."""
        near = self.roots.near(address.base, point)
        roots = near + self.inferred.elsewhere(address, point, bool(near))
        if not roots and address.base.kind is Kind.CALL:
            roots = self.last_resorts(address.base, is_typed=False)
        best = self.best(roots, address, evidence, point)
        return best if best and best.misfit < preferences.WRONG else None

    def of_access(self, address: Pointer, access: Access | None, point: Point | None) -> Place | None:
        if point and point.instruction.opcode != "store":
            address = self.seen_through(address, point)
        return self.resolve(address, evidence_of(self.unit, address, access), point)

    def of_load(self, symbol: Symbol) -> Place | None:
        if symbol not in self._loads:
            place = None
            if symbol.address and symbol.type and symbol.depth <= DEEPEST:
                load = symbol.point.instruction if symbol.point else None
                access = self.access(load, symbol.type) if load and load.opcode == "load" else None
                access = access or access_of(self.unit, symbol.type)
                place = self.resolve(symbol.address, evidence_of(self.unit, symbol.address, access), symbol.point)
            self._loads[symbol] = place
        return self._loads[symbol]

    def access(self, instruction: Instruction, type: Type) -> Access | None:
        """Of a load or store, with the type of the variable that its value is."""
        own = instruction.type if instruction.opcode == "load" else instruction.types[0]
        if own is not type:
            return None
        if instruction not in self._accesses:
            self._accesses[instruction] = self._access(instruction, type)
        return self._accesses[instruction]

    def _access(self, instruction: Instruction, type: Type) -> Access | None:
        access = access_of(self.unit, type, instruction)
        name = instruction.result or instruction.operands[0]
        if access and isinstance(name, str) and (bindings := self.trace.variables.by_operand.get(name)):
            variable = bindings[0].variable
            if variable and variable.type and bindings[0].size is None:
                return access._replace(receiver=variable.type.bare)
        return access

    def seen_through(self, address: Pointer, point: Point | None) -> Pointer:
        """An address in a temporary copy stands for the same address in the original."""
        if address.base.is_temporary and point and isinstance(address.offset, int):
            contents, offset = point.memory.contents(address)
            origin = self.trace.reader.slice(contents, offset, 1, None).origin
            if origin is not None:
                return origin
        return address

    def type_of_symbol(self, symbol: Symbol, point: Point | None) -> SourceType | None:
        """As the variable or place that it came from declares it."""
        for binding, variable in self.scopes.named(self.trace.variables.holders.get(symbol, ())[:8]):
            if binding.size is None and binding.value in (symbol.number, Pointer(symbol)):
                return variable.type
        if symbol.kind is Kind.CALL and symbol.point and symbol.point is not point:
            signature = self.callees.signature(symbol.point) if self.unit.callee(symbol.point.instruction) else None
            return signature.types[0] if signature and signature.types else None
        place = self.of_load(symbol)
        return place.type if place and not place.ties and place.path.rest == 0 else None

    def best(
        self, roots: Iterable[Root], address: Pointer, evidence: Evidence, point: Point | None, is_result: bool = False
    ) -> Place | None:
        best: Place | None = None
        operand = address.trail.start if address.trail else address.offset
        for root in roots:
            if best is not None and root.cost > best.misfit + preferences.TIE:
                continue
            offset = address.offset - root.origin.offset
            score, paths = self._paths(root, offset, evidence, point)
            further = (detour(root, address, offset, paths[0]) if offset else 0.0) if paths else None
            if further is None:
                continue
            score += root.cost + further + (preferences.NOT_THE_OPERAND if root.origin.offset != operand else 0)
            if is_result and offset == 0 and operand != address.offset:
                score += preferences.ITS_OWN_VARIABLE
            if best is None or score < best.misfit - preferences.TIE:
                best = Place(root, paths[0], address, score, paths if len(paths) > 1 else ())
            elif score < best.misfit + preferences.TIE and root.name is None and root.holder is None:
                _note_rival(best, Place(root, paths[0], address, score))
            elif score < best.misfit + preferences.TIE and _is_other_reading(root, best.root):
                best.alternatives = (*(best.alternatives or (replace(best),)), Place(root, paths[0], address, score))
        return best

    def _paths(self, root: Root, offset: Number, evidence: Evidence, point: Point | None) -> Fits:
        """The best paths from one root. Most depend on no symbol, and hold for the whole module."""
        is_described = root.via is Via.DESCRIPTOR or root.shape is not None
        is_plain = type(offset) is int and not is_described and not evidence.indices
        is_plain = is_plain and (not evidence.anchors or all(type(each.distance) is int for each in evidence.anchors))
        cache = self._fits if is_plain else self._own_fits
        key = (root if is_described else root.via, root.type, offset, evidence)
        found: Fits | None = cache.get(key)
        if found is None:
            walker = Walker(self.unit, evidence, lambda number: self.scopes.bound(number, point))
            found = self._fittest(self._walk(walker, root, offset, evidence), evidence)
            if not walker.read_bounds:
                cache[key] = found
        return found

    def _walk(self, walker: Walker, root: Root, offset: Number, evidence: Evidence) -> list[Path]:
        type = root.type.bare
        if root.shape and isinstance(type, Array):
            return walker.in_array(type, root.shape, offset)
        if root.via is Via.OBJECT or (root.via is Via.POINTER and type.language == "fortran"):
            return walker.in_object(root.type, offset)
        if root.via is Via.POINTER:
            return walker.behind_pointer(root.type, offset)
        if isinstance(type, Array) and type.attribute:
            array, shape = described_shape(self, walker, root, type, offset, evidence)
            return walker.in_array(array, shape, offset) if shape.axes else walker.in_object(array.target, offset)
        if isinstance(type, Character):
            return walker.in_object(Character("fortran", "", None, type.kind, None), offset)
        return walker.in_object(root.type, offset)

    def _fittest(self, paths: list[Path], evidence: Evidence) -> Fits:
        scored = [(fit.misfit(self.unit, path, evidence), path) for path in paths]
        lowest = min((score for score, _ in scored), default=0.0)
        tied = {_route(path): path for score, path in reversed(scored) if score < lowest + preferences.TIE}
        return lowest, tuple(reversed(tied.values()))

    def _through_member_pointer(self, address: Pointer, point: Point | None) -> Place | None:
        symbol = sole_symbol(variable_part(address.offset))
        type = self.type_of_symbol(symbol, point) if symbol and not self.unit.is_fortran else None
        if symbol is None or type is None or not isinstance(pointer := type.bare, MemberPointer):
            return None
        if source.is_method_pointer(pointer):  # the offset then leads to the object's vtable
            return None
        owner = self.resolve_plainly(address + -symbol.number, Evidence(used_as=pointer.owner), point)
        if owner is None:
            return None
        path = replace(owner.path, type=pointer.target)
        return Place(owner.root, path, address, owner.misfit, member_pointer=symbol.number)

    def pointer_access(self) -> Access | None:
        return access_of(self.unit, PTR)


def pointee_of(type: SourceType | None) -> SourceType | None:
    """None for `void`."""
    if type is None or not isinstance(type.bare, source.Pointer):
        return None
    return None if is_void(type.bare.target) else type.bare.target


def _stretch(root: Root) -> range | None:
    start, size = root.origin.offset, root.type.size
    return reach(start, size) if root.via is Via.OBJECT and isinstance(start, int) and size else None


def _route(path: Path) -> tuple[Member, ...]:
    """Paths that differ only in their subscripts are one answer."""
    return tuple(step for step in path.steps if isinstance(step, Member))


def _is_other_reading(root: Root, other: Root) -> bool:
    """The pointer was loaded from one of two arrays. A union's arms, by contrast, are the same object."""
    if not (root.is_inferred and root.holder and other.holder and root.holder.address is other.holder.address):
        return False
    return root.holder is not other.holder and all(
        each.record.keyword != "union" for each in root.holder.path.enclosing
    )


def _note_rival(best: Place, rival: Place) -> None:
    """Two casts fit equally well. They may be instances of one template, which differ only in their types."""
    names = [place.path.member.name if place.path.member else None for place in (best, rival)]
    if names[0] != names[1]:
        best.alternatives = (*(best.alternatives or (replace(best),)), rival)
    elif not fit.same_type(rival.type, best.type):
        best.is_type_certain = False

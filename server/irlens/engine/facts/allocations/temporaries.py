"""The arrays that flang makes for itself with `malloc` or `alloca`: what fills each, and what then takes it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array, Character, SourceType, innermost
from irlens.engine.expressions.tree import Call, Expr, Index, Operation, Origin
from irlens.engine.facts.allocations import runtime_calls
from irlens.engine.facts.allocations.elementals import Elemental
from irlens.engine.facts.allocations.runtime_calls import ELLIPSIS
from irlens.engine.facts.allocations.statements import Statements
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.facts.descriptors.sections import target_of
from irlens.engine.facts.model import Fact, Reason, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.evidence import Evidence, evidence_of
from irlens.engine.places.ir_types import type_of
from irlens.engine.places.places import Place
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import is_null, without_minimum
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, divide_exactly
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.descriptor import layout_of
from irlens.fortran.runtime import PREFIX, Action, runtime_call
from irlens.ir.types import I8, FloatType, IntType, NamedType, PointerType, StructType, VectorType

if TYPE_CHECKING:
    from irlens.engine.facts.questions import Questions

_MOST_USES = 256
_MOST_CALLS = 64  # of one statement
_UNNAMED_TAG = "allocated data/"


@dataclass(slots=True)
class Uses:
    """Of one temporary, in the order that they run."""

    stores: list[Point] = field(default_factory=list)
    loads: list[Point] = field(default_factory=list)
    calls: list[tuple[Point, int, Found | None]] = field(default_factory=list)  # the argument, and its descriptor


class Temporaries:
    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self._unit, self._trace, self._resolver = questions.unit, questions.trace, questions.resolver
        self.statements = Statements(self._resolver)
        self._held: dict[Symbol, tuple[Reason | None, Expr | None]] = {}
        self._uses: dict[Symbol, Uses] = {}

    @cached_property
    def is_optimised(self) -> bool:
        subprogram = self._unit.info.subprogram(self._trace.function)
        return subprogram is None or subprogram.is_optimised

    def is_temporary(self, address: Abstract) -> bool:
        """Whether it points into an array that the compiler made."""
        base = address.base if isinstance(address, Pointer) else None
        if base is None or base.point is None or base.kind not in (Kind.CALL, Kind.STACK):
            return False
        made = base.point.instruction
        if base.kind is Kind.STACK:
            return base.is_temporary and any(isinstance(count, str) for count in made.operands)
        if row := runtime_call(direct_callee(made), made.types):
            return row.action in (Action.RESULT, Action.COPY_IN)
        if direct_callee(made) not in ("@malloc", "@calloc"):
            return False
        tags = (self._unit.tag(each) for each in self._trace.accesses.get(base, ())[:4])
        if self.statements.releases_memory(base.point) or self._is_filled_at_once(base):
            return True
        return any(tag and tag.access == _UNNAMED_TAG for tag in tags)

    def _is_filled_at_once(self, base: Symbol) -> bool:
        """By the statement that allocates it, which an inline `allocate` never does."""
        assert base.point is not None
        info, own = self._unit.info, self._unit.info.position(base.point.instruction.dbg)
        copies = [call.instruction for call, position, _ in self._in_blocks(base) if position == 0]
        fillers = (*copies[:1], *self._trace.accesses.get(base, ())[:1])
        return own is not None and own.line > 0 and any(info.position(each.dbg) == own for each in fillers)

    def _in_blocks(self, base: Symbol) -> Iterator[tuple[Point, int, None]]:
        """The statement's `memcpy` and `memset` calls that write or read it."""
        assert base.point is not None
        for call in self.statements.calls_after(base.point)[:_MOST_CALLS]:
            effects = effects_of(self._unit, call.instruction)
            for position in range(min(2 if effects.is_copy else int(effects.is_fill), len(call.instruction.operands))):
                if (
                    isinstance(address := self._trace.value(call.instruction, position), Pointer)
                    and address.base is base
                ):
                    yield call, position, None

    def _is_constant(self, address: Abstract) -> bool:
        name = address.base.name if isinstance(address, Pointer) and address.base.kind is Kind.GLOBAL else None
        return bool(name and name.startswith("@_QQro"))

    def name_of(self, namer: Namer, found: Found) -> Expr | None:
        """The variable or section that a descriptor describes, or else what its temporary holds."""
        data = found.cells.base[0]
        if isinstance(data, Pointer) and not found.declared:
            if self.is_temporary(data):
                return self.holds(data.base)
            if data.base.location and (call := self._function_filling(data.base.location.base)):
                return self.reference(call)
        name = descriptors.tree_of(namer, found)
        if name is None and found.rank == 0 and isinstance(spelled := found.cells.base[1], Pointer):
            record = found.dynamic_record(self._unit)
            place = self._resolver.resolve(spelled, Evidence(used_as=record), namer.point) if record else None
            name = namer.place(place) if place else None
        return name if name and name.is_complete else self._some_of(namer, found)

    def _some_of(self, namer: Namer, found: Found) -> Expr | None:
        """`a(…)`, where only the array is known that a section is taken from."""
        data = found.cells.base[1]
        is_loaded = found.rank and isinstance(data, Pointer) and data.base.kind is Kind.LOAD
        place = self._resolver.of_load(data.base) if is_loaded and isinstance(data, Pointer) else None
        array = namer.place(place) if place and place.is_descriptor and isinstance(place.type.bare, Array) else None
        return Index(array, (ELLIPSIS,), None, Origin.USE) if array and array.is_complete else None

    def _function_filling(self, slot: Symbol) -> Point | None:
        flows = self._trace.flows.get(slot, ())[:1] if slot.is_temporary else ()
        return next((flow.point for flow in flows if flow.point.instruction.call and self.is_result(flow.point)), None)

    def is_result(self, call: Point) -> bool:
        """An allocatable result arrives in a descriptor that the caller never fills, and frees within the statement."""
        trace, instruction = self._trace, call.instruction
        slot = trace.value(instruction, 0) if instruction.operands and not instruction.result else None
        if not isinstance(slot, Pointer) or slot.offset != 0 or not slot.base.is_temporary:
            return False
        if slot.base.type is None or not layout_of(slot.base.type, self._unit.module):
            return False
        if any(each.opcode == "store" for each in trace.accesses.get(slot.base, ())):
            return False
        is_filled = any(flow.position == 0 and flow.point.index < call.index for flow in trace.flows.get(slot.base, ()))
        return not is_filled and bool(self.statements.routine_called(call)) and self.statements.releases_memory(call)

    def is_computed(self, allocation: Point) -> bool:
        """Whether its own statement works out its elements."""
        result = self._trace.operands.result(allocation.instruction)[0]
        return isinstance(result, Pointer) and isinstance(self.holds(result.base), (Operation, Call))

    def holds(self, base: Symbol) -> Expr | None:
        assert base.point is not None
        if not runtime_calls.may_allocate(base.point.instruction):
            return self._contents(base)[1]
        return runtime_calls.RuntimeCall(self, self._questions.namer(base.point), base.point).holds()

    def reference(self, call: Point) -> Expr:
        """To a function, without the arguments that only the compiler passes."""
        namer, types = self._questions.namer(call), call.instruction.types
        given = (at for at in range(1, len(types)) if not is_null(self._trace.value(call.instruction, at)))
        positions = (at for at in given if isinstance(types[at], PointerType))
        arguments = tuple(self._argument(namer, call, position) or ELLIPSIS for position in positions)
        return Call(self.statements.routine_called(call) or "?", arguments)

    def _argument(self, namer: Namer, call: Point, position: int) -> Expr | None:
        address, spelled = self._trace.operands.pair(call.instruction, position)
        if not isinstance(address, Pointer) or not isinstance(spelled, Pointer):
            return None
        if self.is_temporary(address):
            return self.holds(address.base)
        if (found := find_in_memory(self._resolver, call, position, call.memory)) and found.offset == 0:
            return self.name_of(namer, found)
        if address.base.is_temporary:  # a scalar expression
            stores = [each for each in self._trace.stores_to(address) if each.index < call.index]
            name = namer.value(self._trace.spelled(stores[-1].instruction, 0)) if stores else None
        else:
            place = self._resolver.resolve(spelled, evidence_of(self._unit, spelled, None), call)
            name = namer.place(place) if place and not place.ties else None
        return name if name and name.is_complete else None

    def describe(self, fact: Fact, namer: Namer, base: Symbol) -> None:
        allocation = fact.allocation
        assert allocation is not None
        uses, (made, holds) = self._uses_of(base), self._contents(base)
        taken, target = self._taken(base, uses)
        if made == "constant" and taken not in ("argument", "operand"):
            made = "constructor"
        allocation.count = allocation.shape = None
        allocation.temporary = Temporary(made or taken, holds and namer.text(holds), target)
        allocation.element, count = self._elements(base)
        described = next((found for _, _, found in uses.calls if found and found.rank), None)
        if described:
            runtime_calls.measure(allocation, namer, runtime_calls.extents_of(described), None)
        if allocation.count is None and count is not None:
            runtime_calls.measure(allocation, namer, self._extents(count, uses) or [count], None)
            allocation.shape = allocation.shape if self._extents(count, uses) else None
        if allocation.element is None:
            allocation.count = allocation.shape = None
        elif allocation.count is None:
            allocation.shape = allocation.shape or [(1, "?")]

    def _elements(self, base: Symbol) -> tuple[SourceType | None, Number | None]:
        """Their type, and how many there are."""
        assert base.point is not None
        uses, size = self._uses_of(base), self._questions.bytes_allocated(base.point.instruction)
        described = next(((call, found) for call, _, found in uses.calls if found), None)
        element = descriptors.element_type(self._questions.namer(described[0]), described[1]) if described else None
        element = element or self._element_copied(uses) or self._element(uses)
        length = element.bare.size if element else None
        return element, divide_exactly(without_minimum(size), length) if size is not None and length else None

    def _element_copied(self, uses: Uses) -> SourceType | None:
        """That of the array which it is copied to or from, in one piece."""
        for call, position, _ in uses.calls:
            is_copy = effects_of(self._unit, call.instruction).is_copy and position < 2
            place = self._other_end(call, 1 - position) if is_copy else None
            if place and not place.is_descriptor and (element := innermost(place.type)).size:
                return None if isinstance(element, (Array, Character)) else element
        return None

    def _element(self, uses: Uses) -> SourceType | None:
        for point in (*uses.stores, *uses.loads):
            access = point.instruction
            address = self._trace.spelled(access, len(access.operands) - 1)
            step = address.trail.type if isinstance(address, Pointer) and address.trail else None
            type = (
                step if isinstance(step, (NamedType, StructType)) else access.type if access.result else access.types[0]
            )
            lane = type.element if isinstance(type, VectorType) else type
            if self._is_logical(point):
                return self._unit.info.basic("boolean", self._unit.layout.size(lane) or 4)
            if isinstance(lane, StructType) and len(lane.fields) == 2 and isinstance(lane.fields[0], FloatType):
                return self._unit.info.basic("complex", self._unit.layout.size(lane) or 8)
            is_moved = isinstance(lane, IntType) and any(
                effects_of(self._unit, call.instruction).is_copy and position == 0 for call, position, _ in uses.calls
            )  # as plain bytes
            if not is_moved and lane is not I8 and not isinstance(lane, PointerType):
                return type_of(self._unit, lane)
        return None

    def _is_logical(self, store: Point) -> bool:
        made = self._trace.body.definitions.get(str(store.instruction.operands[0]))
        source = made.types[0] if made and made.opcode == "zext" and store.instruction.opcode == "store" else None
        return getattr(source.element if isinstance(source, VectorType) else source, "bits", None) == 1

    def _extents(self, count: Number, uses: Uses) -> list[Number | None]:
        """An extent is in the stride of each later dimension, so the more strides have it, the earlier it comes."""
        if not isinstance(count, Poly) or len(count.terms) > 1 or count.constant:
            return []
        ((factors, constant),) = count.terms.items()
        addresses = (self._trace.spelled(store.instruction, 1) for store in uses.stores[:1] if constant == 1)
        offset = next((each.offset for each in addresses if isinstance(each, Pointer)), 0)
        strides = (
            [part for part in offset.terms if any(each.kind is Kind.LOOP for each in part)]
            if isinstance(offset, Poly)
            else []
        )
        ranks = {factor: sum(factor in part for part in strides) for factor in factors}
        is_ordered = constant == 1 and len(set(ranks.values())) == len(ranks)
        return [factor.number for factor in sorted(factors, key=lambda each: -ranks[each])] if is_ordered else []

    def _uses_of(self, base: Symbol) -> Uses:
        if base not in self._uses:
            trace, uses = self._trace, Uses()
            for access in trace.accesses.get(base, ())[:_MOST_USES]:
                (uses.stores if access.opcode == "store" else uses.loads).append(trace.points[access])
            passed = (flow for flow in trace.flows.get(base, ())[:_MOST_USES] if flow.point.instruction.call)
            uses.calls = [(flow.point, flow.position, None) for flow in passed if flow.target is None]
            uses.calls = sorted(
                [*uses.calls, *self._in_blocks(base), *self._in_descriptors(base)], key=lambda call: call[0].index
            )
            self._uses[base] = uses
        return self._uses[base]

    def _in_descriptors(self, base: Symbol) -> Iterator[tuple[Point, int, Found]]:
        assert base.point is not None
        for call in self.statements.calls_after(base.point)[:_MOST_CALLS]:
            instruction = call.instruction
            for position in () if effects_of(self._unit, instruction).is_copy else range(len(instruction.operands)):
                slot = self._trace.value(instruction, position)
                if isinstance(slot, Pointer) and slot.base.is_temporary and slot.base is not base:
                    found = find_in_memory(self._resolver, call, position, call.memory)
                    if found and found.offset == 0 and found.cells.base[0] == Pointer(base):
                        yield call, position, found

    def _contents(self, base: Symbol) -> tuple[Reason | None, Expr | None]:
        if base not in self._held:
            self._held[base] = None, None  # in case that it is filled from itself
            self._held[base] = self._filled(base, self._uses_of(base))
        return self._held[base]

    def _filled(self, base: Symbol, uses: Uses) -> tuple[Reason | None, Expr | None]:
        """A reason, if what fills it needs a temporary wherever it stands; and what that is."""
        assert base.point is not None
        first_access = min((point.index for point in (*uses.stores, *uses.loads)), default=len(self._trace.sequence))
        for call, position, _ in uses.calls:
            callee = direct_callee(call.instruction) or ""
            if callee == runtime_calls.START_CONSTRUCTOR:
                return "constructor", None
            if call.index > first_access:
                break
            if position == 0 and self.statements.routine_called(call):
                return "function", self.reference(call)
            if position == 0 and callee.startswith(f"{PREFIX}Assign"):
                source = find_in_memory(self._resolver, call, 1, call.memory, is_known=True)
                if source and self._is_constant(source.cells.base[0]):
                    return "constant", None
                return None, self.name_of(self._questions.namer(call), source) if source else None
            if position == 0 and effects_of(self._unit, call.instruction).only_first:
                if self._is_constant(self._trace.value(call.instruction, 1)):
                    return "constant", None
                break
        if base.point.instruction.source_type is I8:
            return "concatenation", None
        literals = [
            each.block is base.point.block and not isinstance(each.instruction.operands[0], str) for each in uses.stores
        ]
        if self.is_optimised and literals and all(literals):
            return "constant", None
        inlined = [self.statements.routine_inlined(store, base.point) for store in uses.stores]
        if inlined and all(inlined):
            return "function", Call(inlined[0] or "?", (ELLIPSIS,))
        return Elemental(self._questions, self, base, self._elements(base)[1]).contents(uses.stores, uses.loads)

    def _taken(self, base: Symbol, uses: Uses) -> tuple[Reason, str | None]:
        assert base.point is not None
        filled = uses.stores[0].index if uses.stores else uses.calls[0][0].index if uses.calls else 0
        for call, position, _ in uses.calls:
            instruction = call.instruction
            name = direct_callee(instruction) or ""
            row = runtime_call(name, instruction.types)
            if call.index <= filled:
                continue
            if routine := self.statements.routine_called(call):
                return "argument", routine
            if name.startswith(f"{PREFIX}io"):
                return "output", None
            if row and row.action is Action.ASSIGN and position == 1:
                return self._assigned(call)
            if position == 1 and effects_of(self._unit, instruction).is_copy and (place := self._other_end(call, 0)):
                return self._in_place_of(base, place, call)
        for load in uses.loads:
            if routine := self.statements.routine_inlined(load, base.point):
                return "argument", routine
            if store := self._store_of(load, base):
                place = place_of_access(self._resolver, store)[0]
                return self._in_place_of(base, place, store) if place else ("overlap", None)
        return "mask" if uses.loads and uses.stores and self._is_logical(uses.stores[0]) else "operand", None

    def _other_end(self, call: Point, position: int) -> Place | None:
        """Of a copy to or from a temporary."""
        address = self._trace.spelled(call.instruction, position)
        is_variable = isinstance(address, Pointer) and not self.is_temporary(address) and not address.base.is_temporary
        return (
            self._resolver.resolve(address, Evidence(), call) if is_variable and isinstance(address, Pointer) else None
        )

    def _store_of(self, load: Point, base: Symbol) -> Point | None:
        """The store that puts an element, unchanged, in a variable."""
        for user in self._trace.users.get(load.instruction.result or "", ()):
            address = self._trace.value(user, 1) if user.opcode == "store" else None
            if isinstance(address, Pointer) and not self.is_temporary(address) and not address.base.is_temporary:
                return self._trace.points[user]
        return None

    def _in_place_of(self, base: Symbol, place: Place, point: Point) -> tuple[Reason, str | None]:
        name = Elemental(self._questions, self, base, self._elements(base)[1]).section(place, point)
        if point.instruction.call:  # a block copy's address is only that of its first element
            name = Index(name.array, (ELLIPSIS,), None, Origin.USE) if isinstance(name, Index) else name
        text = self._questions.namer(point).text(name) if name and name.is_complete else None
        return "pointer" if _attribute(place.root.type) == "pointer" else "overlap", text

    def _assigned(self, call: Point) -> tuple[Reason, str | None]:
        namer = self._questions.namer(call)
        to = find_in_memory(self._resolver, call, 0, call.memory, is_known=True)
        if to is None:
            return "operand", None
        tree, place = self.name_of(namer, to), to.place or target_of(namer, to.cells)
        name = tree and namer.text(tree)
        declared = place and (place.type if to.place else place.root.type)
        if runtime_calls.is_allocatable(to):
            return "assigned", name
        if declared and _attribute(declared) == "pointer":
            return "pointer", name
        return "overlap" if self.is_optimised else "unoptimised", name


def _attribute(type: SourceType) -> str | None:
    return type.bare.attribute if isinstance(type.bare, Array) else None

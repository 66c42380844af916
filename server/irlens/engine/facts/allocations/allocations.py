"""Which instructions of a function allocate, and the facts about each, whether the source asks for it or not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array
from irlens.engine.conventions import conventions_of
from irlens.engine.expressions.tree import Call, Operation
from irlens.engine.facts.allocations import allocate, heap
from irlens.engine.facts.allocations.hidden import runtime_calls
from irlens.engine.facts.allocations.hidden.library_calls import LibraryCalls
from irlens.engine.facts.allocations.hidden.temporaries import Temporaries
from irlens.engine.facts.allocations.sizes import Sizes
from irlens.engine.facts.descriptors.descriptor_search import Found
from irlens.engine.facts.loops.versions import depth_of
from irlens.engine.facts.model import Allocation, Fact, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.regions import Regions
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import without_minimum
from irlens.engine.values.symbols import Pointer, Symbol
from irlens.fortran.runtime import Action, runtime_call
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.allocation_sites import Site


class Allocations:
    def __init__(
        self, subject: Subject, sizes: Sizes, regions: Regions, brief_fact: Callable[[Point], Fact | None]
    ) -> None:
        self._subject, self._sizes, self._regions = subject, sizes, regions
        self._unit, self._trace = subject.unit, subject.trace
        self._is_flangs = conventions_of(subject.language).makes_temporaries
        if self._is_flangs:
            subject.resolver.temporary_root = self.temporaries.root_of
        self._library = LibraryCalls(subject, sizes, brief_fact) if subject.language == "c++" else None

    @cached_property
    def temporaries(self) -> Temporaries:
        return Temporaries(self._subject, self._sizes, self._regions.loops)

    def sites(self, hidden_only: bool) -> Iterator[Instruction]:
        """Some turn out not to allocate, or not to be hidden."""
        if hidden_only and not (self._is_flangs or self._library):
            return
        for each in self._trace.body.instructions:
            is_slot = _is_variable_slot(each) if hidden_only else each.opcode == "alloca"
            if is_slot or (each.call and self._may_allocate(each)):
                yield each

    def _may_allocate(self, call: Instruction) -> bool:
        if _is_allocate(call) or self._sizes.site(call):
            return True
        point = self._trace.points.get(call)
        if point and self._is_flangs:
            return runtime_calls.may_allocate(call) or self.temporaries.names.is_result(point)
        return bool(point and self._library and self._library.reason(point))

    def describe_call(self, fact: Fact, namer: Namer, point: Point, first: Found | None) -> None:
        """`first` is the descriptor that is its first argument."""
        instruction = point.instruction
        if first and _is_allocate(instruction):
            fact.role, fact.allocation = "allocation", Allocation("heap", (direct_callee(instruction) or "")[1:])
            others = fact.descriptors[1:]
            allocate.describe_allocated(fact, namer, first, None)
            fact.descriptors += others
        elif site := self._sizes.site(instruction):
            if self._is_flangs and site.result is None:
                self._describe_malloc(fact, namer, point, site)
            else:
                found = heap.heap_object(self._subject.resolver, point, site)
                heap.describe_heap(fact, namer, site, found)
                is_in_library = namer.resolver.scopes.frames(point)[0].is_system and not namer.frame.is_system
                if namer.user_only and is_in_library:
                    heap.describe_for_user(fact, namer, found)
        elif self._is_flangs and runtime_calls.may_allocate(instruction):
            runtime_calls.describe(self.temporaries, fact, namer, point)
        elif self._is_flangs and self.temporaries.names.is_result(point):
            fact.allocation = self._result(namer, point)
        if self._library:
            self._library.describe(fact, point)
        if fact.allocation:
            fact.allocation.loop_depth = self._depth(point)

    def _result(self, namer: Namer, call: Point) -> Allocation:
        """An allocatable one, whose shape only the function knows."""
        why = Temporary("function", namer.text(self.temporaries.names.reference(call), wide=True))
        allocation = Allocation("heap", self.temporaries.statements.routine_called(call), temporary=why)
        signature = namer.resolver.callees.signature(call)
        if signature and len(signature.types) > 1 and isinstance(array := signature.types[1].bare, Array):
            allocation.element, allocation.shape = array.target, [("?", "?")] * len(array.subranges)
        return allocation

    def _describe_malloc(self, fact: Fact, namer: Namer, point: Point, site: Site) -> None:
        allocate.describe_inline(fact, namer, site)
        result = self._trace.operands.result(point.instruction)[0]
        if not isinstance(result, Pointer) or fact.allocation is None:
            return
        if self._is_private_copy(point, result.base):
            element = fact.allocation.element
            fact.expr = next((root.name for root in namer.resolver.roots.structural(result.base)), fact.expr)
            is_named = namer.current_quantity(site.bytes and without_minimum(site.bytes)) is not None
            fact.allocation.bytes = fact.allocation.bytes if is_named else None
            if not is_named or fact.allocation.shape is None:
                self.temporaries.describe(fact.allocation, namer, result.base)
            fact.allocation.element = fact.allocation.element or element
            fact.allocation.temporary, fact.unknown = Temporary("private", target=fact.expr), None
        elif fact.type is None and self.temporaries.is_temporary(result):
            fact.unknown = None
            self.temporaries.describe(fact.allocation, namer, result.base)

    def _is_private_copy(self, point: Point, base: Symbol) -> bool:
        """flang allocates a thread's copy at the variable's declaration, and frees it there."""
        if any(
            root.name for root in self._subject.resolver.roots.structural(base)
        ):  # its region named it after the original
            return True
        position = self._unit.info.position(point.instruction.dbg)
        if position is None or position.inlined_at is not None or not self._has_openmp:
            return False
        if not self.temporaries.statements.releases_memory(point):
            return False
        temporaries = self.temporaries
        is_declaration = position.line in self._declaration_lines or temporaries.is_used_elsewhere(base)
        # What an `associate` names is declared too, but is worked out there.
        is_computed = isinstance(temporaries.holds(base), (Operation, Call))
        return is_declaration and not is_computed

    @cached_property
    def _has_openmp(self) -> bool:
        calls = (direct_callee(each) or "" for each in self._trace.body.instructions if each.call)
        return self._regions.parallel is not None or any(name.startswith("@__kmpc_") for name in calls)

    @cached_property
    def _declaration_lines(self) -> set[int]:
        records = (each.debug.variable for each in self._trace.body.instructions if each.debug)
        variables = filter(None, map(self._unit.info.variable, records))
        declared = (each.declaration for each in variables)
        return {each.line for each in declared if each}

    def describe_slot(self, fact: Fact, namer: Namer, base: Symbol) -> None:
        """What a stack slot costs, if its size is not fixed."""
        if fact.allocation is None or base.point is None or not _is_variable_slot(base.point.instruction):
            return
        fact.allocation.loop_depth = self._depth(base.point)
        if self._is_flangs and fact.expr:
            fact.allocation.temporary = Temporary("automatic", target=fact.expr)
        elif self._is_flangs and self._unit.info.present and self.temporaries.is_temporary(Pointer(base)):
            self.temporaries.describe(fact.allocation, namer, base)

    def _depth(self, point: Point) -> int:
        return depth_of(self._trace.body.flow.loop_of(point.block))


def _is_variable_slot(instruction: Instruction) -> bool:
    return instruction.opcode == "alloca" and any(isinstance(count, str) for count in instruction.operands)


def _is_allocate(call: Instruction) -> bool:
    row = runtime_call(direct_callee(call), call.types)
    return row is not None and row.action in (Action.ALLOCATE, Action.CFI_ALLOCATE)

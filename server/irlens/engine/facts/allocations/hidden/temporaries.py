"""The arrays that flang makes for itself with `malloc` or `alloca`, and what fills each."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from irlens.debuginfo.types import Array
from irlens.engine.expressions.tree import Call, Expr
from irlens.engine.facts.allocations.hidden import intrinsics, shapes
from irlens.engine.facts.allocations.hidden.elementals import Elemental
from irlens.engine.facts.allocations.hidden.operand_names import OperandNames
from irlens.engine.facts.allocations.hidden.purposes import purpose_of
from irlens.engine.facts.allocations.hidden.runtime_calls import START_CONSTRUCTOR
from irlens.engine.facts.allocations.hidden.stated_contents import stated_contents
from irlens.engine.facts.allocations.hidden.statements import Statements
from irlens.engine.facts.allocations.hidden.sweeps import ELLIPSIS
from irlens.engine.facts.allocations.hidden.uses import Uses
from irlens.engine.facts.allocations.sizes import Sizes
from irlens.engine.facts.descriptors.descriptor_search import find_in_memory
from irlens.engine.facts.descriptors.descriptor_terms import plain_extent
from irlens.engine.facts.loops.loops import Loops
from irlens.engine.facts.model import Allocation, Reason, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.evidence import Evidence
from irlens.engine.places.places import Place, Root
from irlens.engine.places.undeclared import array_by_use
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import without_minimum
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, divide_exactly
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.array_statements import assignment
from irlens.fortran.runtime import Action, runtime_call
from irlens.ir.flow import Loop
from irlens.ir.types import I8

_UNNAMED_TAG = "allocated data/"
_CONSTANT_ARRAY = "@_QQro"


class Temporaries:
    def __init__(self, subject: Subject, sizes: Sizes, loops: Loops | None) -> None:
        self._sizes, self._loops = sizes, loops
        self.resolver, self.namer = subject.resolver, subject.namer
        self._unit, self._trace = subject.unit, subject.trace
        self.statements = Statements(self.resolver)
        self.names = OperandNames(self)
        self._contents: dict[Symbol, tuple[Reason | None, Expr | None]] = {}
        self._uses: dict[Symbol, Uses] = {}
        self._roots: dict[tuple[Symbol, Root | None], Root | None] = {}

    @cached_property
    def is_optimised(self) -> bool:
        subprogram = self._unit.info.subprogram(self._trace.function)
        return subprogram is None or subprogram.is_optimised

    def is_temporary(self, address: Abstract) -> bool:
        """Whether it points into an array that the compiler or its runtime made."""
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
        tags = (self._unit.tag(each) for each in self._trace.accesses.get(base, ())[:1])
        is_unnamed = any(tag and tag.access == _UNNAMED_TAG for tag in tags)
        return is_unnamed or self.statements.releases_memory(base.point) or self._uses_of(base).is_filled_at_once

    def versions_of(self, loop: Loop) -> list[Loop]:
        loops = self._loops
        return loops.versions.of(loop) if loops else []

    def is_variable(self, address: Abstract) -> bool:
        return isinstance(address, Pointer) and not address.base.is_temporary and not self.is_temporary(address)

    def other_end(self, call: Point, position: int) -> Place | None:
        """The variable that a temporary, which is the argument at this position, is copied to or from."""
        address = self._trace.spelled(call.instruction, 1 - position) if len(call.instruction.operands) > 1 else None
        is_variable = isinstance(address, Pointer) and self.is_variable(
            self._trace.value(call.instruction, 1 - position)
        )
        return (
            self.resolver.resolve(address, Evidence(), call) if isinstance(address, Pointer) and is_variable else None
        )

    def holds(self, base: Symbol) -> Expr | None:
        return self._contents_of(base)[1]

    def root_of(self, base: Symbol, nameless: Root | None) -> Root | None:
        """A temporary goes by what it holds, in braces, since `{b}(i)` is a copy of `b(i)` and lies elsewhere."""
        data = base.value if base.kind is Kind.LOAD else Pointer(self._result_in(base) or base)
        if not isinstance(data, Pointer) or not self.is_temporary(data):
            return None
        if (base, nameless) not in self._roots:
            reason, holds = self._contents_of(data.base)
            if (holds is None and (nameless or not base.name)) or reason == "copy-in" or data.base.point is None:
                return None
            name = f"{{{self.namer(data.base.point).text(holds, wide=True)}}}" if holds else base.name or ""
            root = replace(nameless, name=name, is_inferred=True) if nameless else None
            root = root or next(array_by_use(self._unit, self._trace, base, name, None), None)
            if root and root.shape:
                root.shape = replace(root.shape, axes=tuple(axis._replace(lower=1) for axis in root.shape.axes))
                if isinstance(root.type, Array) and (element := shapes.element_of(self, self._uses_of(data.base))):
                    root.type = self._unit.info.array_of(element, root.type.subranges)
            self._roots[base, nameless] = root
        return self._roots[base, nameless]

    def _result_in(self, slot: Symbol) -> Symbol | None:
        """What the runtime allocates in a descriptor that is there for nothing else."""
        flows = self._trace.flows.get(slot, ())[:1] if slot.is_temporary else ()
        return next((self._trace.allocated.get(flow.point.instruction) for flow in flows if flow.position == 0), None)

    def is_used_elsewhere(self, base: Symbol) -> bool:
        """Than on its own line, and not even filled there."""
        uses, line_of = self._uses_of(base), self.statements.line_of
        lines = [line_of(each) for each in (*uses.stores, *uses.loads, *(each.call for each in uses.calls))]
        is_filled_here = bool(uses.stores) and lines[0] == line_of(uses.made_at)
        return not is_filled_here and any(line not in (None, line_of(uses.made_at)) for line in lines)

    def describe(self, allocation: Allocation, namer: Namer, base: Symbol) -> None:
        uses, (made, holds) = self._uses_of(base), self._contents_of(base)
        taken, target = purpose_of(self, uses)
        if made == "constant" and taken not in ("argument", "operand"):
            made = "constructor"
        text = namer.text(holds, wide=True) if holds else None
        statement = self.resolver.scopes.written.statement(uses.made_at.instruction)
        if made is None and text is None:
            made, text = stated_contents(self, uses.made_at, statement)
        if taken == "assigned" and (sides := assignment(statement)) and sides.may_overlap:
            taken = "overlap"  # so `w(:) =` would need the temporary too
        allocation.temporary = Temporary(made or taken, text, target)
        allocation.element, allocation.count, allocation.shape = shapes.element_of(self, uses), None, None
        if allocation.element is None or made == "concatenation":
            allocation.element = None
            return
        if (passed := uses.descriptor) and passed.descriptor:
            shapes.measure(allocation, namer, shapes.extents_of(passed.descriptor), None)
        if allocation.count is None and (count := self.count_of(uses)) is not None:
            extents = shapes.extents_in(self.resolver, count, uses)
            shapes.measure(allocation, namer, extents or [count], None)
            allocation.shape = allocation.shape if extents or allocation.count is None else None

    def nameless_beside(self, made_at: Point) -> dict[Point, tuple[Reason, str | None]]:
        """The temporaries of its statement whose contents the IR does not tell, in order, each with what takes it."""
        calls = (each for each in self.statements.calls_of(made_at) if direct_callee(each.instruction) == "@malloc")
        results = (self._trace.operands.result(each.instruction)[0] for each in calls)
        bases = (each.base for each in results if isinstance(each, Pointer) and self.is_temporary(each))
        nameless = (self._uses_of(base) for base in bases if self._contents_of(base) == (None, None))
        return {uses.made_at: purpose_of(self, uses) for uses in nameless}

    def count_of(self, uses: Uses) -> Number | None:
        size, element = self._sizes.bytes_allocated(uses.made_at.instruction), shapes.element_of(self, uses)
        length = element.bare.size if element else None
        count = divide_exactly(without_minimum(size), length) if size is not None and length else None
        return None if count is None else plain_extent(count)

    def _uses_of(self, base: Symbol) -> Uses:
        if base not in self._uses:
            self._uses[base] = Uses(self.resolver, self.statements, base)
        return self._uses[base]

    def _contents_of(self, base: Symbol) -> tuple[Reason | None, Expr | None]:
        """A reason, if what fills it needs a temporary wherever it stands; and what that is."""
        if base not in self._contents:
            self._contents[base] = None, None  # in case that it is filled from itself
            uses = self._uses_of(base)
            self._contents[base] = self._from_runtime(uses.made_at) or self._from_call(uses) or self._from_stores(uses)
        return self._contents[base]

    def _from_runtime(self, call: Point) -> tuple[Reason, Expr | None] | None:
        row = runtime_call(direct_callee(call.instruction), call.instruction.types)
        if row is None:
            return None
        if row.action is Action.RESULT:
            return "intrinsic", intrinsics.reference(self, self.namer(call), call)
        original = find_in_memory(self.resolver, call, 1, call.memory, is_known=True)
        return "copy-in", self.names.of(self.namer(call), original) if original else None

    def _from_call(self, uses: Uses) -> tuple[Reason | None, Expr | None] | None:
        first_access = min((point.index for point in (*uses.stores, *uses.loads)), default=len(self._trace.sequence))
        if any(direct_callee(each.call.instruction) == START_CONSTRUCTOR for each in uses.calls):
            return "constructor", None
        call, position, _ = uses.calls[0] if uses.calls else (None, None, None)
        if call is None or position != 0 or call.index > first_access:
            return None
        if self.statements.routine_called(call):
            return "function", self.names.reference(call)
        if runtime_call(direct_callee(call.instruction), call.instruction.types) and len(call.instruction.operands) > 1:
            source = find_in_memory(self.resolver, call, 1, call.memory, is_known=True)
            if source and not _is_constant(source.cells.base[0]):
                return None, self.names.of(self.namer(call), source)
            return "constant" if source else None, None
        is_copy = uses.calls[0] in uses.blocks and len(call.instruction.operands) > 1
        return ("constant", None) if is_copy and _is_constant(self._trace.value(call.instruction, 1)) else None

    def _from_stores(self, uses: Uses) -> tuple[Reason | None, Expr | None]:
        made, stores = uses.made_at, uses.stores
        if made.instruction.source_type is I8:
            return "concatenation", None
        is_literal = (each.block is made.block and not isinstance(each.instruction.operands[0], str) for each in stores)
        if self.is_optimised and stores and all(is_literal):
            return "constant", None
        inlined = [self.statements.routine_inlined(store, made) for store in stores]
        if inlined and inlined[0] and all(inlined):
            return "function", Call(inlined[0], (ELLIPSIS,))
        return Elemental(self, uses).contents()


def _is_constant(address: Abstract) -> bool:
    return isinstance(address, Pointer) and (address.base.name or "").startswith(_CONSTANT_ARRAY)

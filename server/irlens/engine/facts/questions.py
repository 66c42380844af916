"""The facts of one function, each worked out when it is asked for."""

from __future__ import annotations

from collections.abc import Callable

from irlens.engine.expressions.loads import accumulated
from irlens.engine.facts.allocations import storage
from irlens.engine.facts.allocations.allocation_sites import AllocationSites
from irlens.engine.facts.allocations.allocations import Allocations
from irlens.engine.facts.allocations.sizes import Sizes
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.instructions import addresses, calls, held_values, loaded_pointers, statements
from irlens.engine.facts.instructions import labels as user_labels
from irlens.engine.facts.instructions.constants import constant_of
from irlens.engine.facts.instructions.statements import is_computing
from irlens.engine.facts.model import Allocation, Descriptor, Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.regions import Regions
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.operands import element_at
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places.accesses import is_bit_field, place_of_access, place_of_address
from irlens.engine.places.descriptor_fields import label, labels
from irlens.engine.places.evidence import Access, access_of
from irlens.engine.places.places import Place
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.polynomial import Poly
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.fortran.descriptor import HEADER_FIELDS
from irlens.ir.types import IntType
from irlens.ir.values import Instruction

_QUIET_CALLS = ("@llvm.lifetime", "@llvm.assume", "@llvm.experimental.noalias", "@llvm.stack")


class Questions(Subject):
    """Everything that can be asked of a function that was interpreted without a fault."""

    def __init__(self, unit: Unit, trace: Trace, sites: AllocationSites) -> None:
        super().__init__(unit, trace)
        self.sizes = Sizes(self, sites)
        self._objects: dict[Symbol, tuple[str | None, Allocation] | None] = {}
        self._ahead: tuple[Point, Fact | None] | None = None
        self.regions = Regions(self)
        self.allocations = Allocations(self, self.sizes, self.regions, lambda point: self.fact(point, brief=True))
        self._has_library = self.language in ("c++", "rust")
        self._shows_arithmetic = unit.settings.hints.arithmetic
        self._describers: dict[str, Callable[[Fact, Namer, Point], None]] = {
            "alloca": self._slot,
            "getelementptr": self._address,
            "load": self._access,
            "store": self._access,
            **dict.fromkeys(("atomicrmw", "cmpxchg"), self._atomic),
            **dict.fromkeys(("call", "invoke", "callbr"), self._call),
            **dict.fromkeys(("insertvalue", "extractvalue"), self._element),
            **dict.fromkeys(("br", "switch"), statements.describe_branch),
            "ret": statements.describe_return,
        }

    def fact(self, point: Point, brief: bool = False) -> Fact | None:
        if not brief:
            return self._fact(point, brief)
        if self._ahead and self._ahead[0] is point:
            return self._ahead[1]
        if point.instruction.opcode == "getelementptr" and (access := addresses.sole_access(self.resolver, point)):
            self._ahead = access, self._fact(access, brief)  # it is the next to be asked for
            if fact := addresses.as_address(self._ahead[1]):
                self.regions.describe(fact, point)
                return fact
        return self._fact(point, brief)

    def _fact(self, point: Point, brief: bool) -> Fact | None:
        instruction = point.instruction
        computes = is_computing(instruction) if not brief or self._shows_arithmetic else self._is_statement(instruction)
        is_jump = instruction.opcode == "br" and not instruction.operands
        if (is_jump or instruction.opcode not in self._describers) and not computes and self._is_plain(point):
            return None

        def described(namer: Namer) -> Fact:
            fact = Fact("value", self.language, is_brief=namer.user_only)
            if describe := self._describers.get(instruction.opcode):
                describe(fact, namer, point)
            if self._has_library and namer.user_only and not namer.frame.is_system:
                user_labels.describe(fact, namer, point)
            if instruction.result and instruction.opcode != "alloca":
                self._value(fact, namer, point)
            if computes and fact.constant is None:
                statements.describe_result(fact, namer, point)
            return fact

        fact = self.in_best_frame(point, described, brief)
        if not brief and fact.says_something and (self._has_library or len(self.resolver.scopes.frames(point)) > 1):
            fact.for_user = self.in_best_frame(point, described, user_only=True)
        self.regions.describe(fact, point)
        return fact if fact.says_something else None

    def _is_statement(self, instruction: Instruction) -> bool:
        """A choice or a mathematical function gets a hint, unless it is the compiler's guard against an empty array."""
        if instruction.opcode not in ("select", "call") or not is_computing(instruction):
            return False
        is_guard = isinstance(instruction.type, IntType) and any(type(each) is int for each in instruction.operands)
        return not (is_guard and self._language.conventions.guards_extents)

    def _is_plain(self, point: Point) -> bool:
        """Most arithmetic and branches: no constant, no variable, and not the start of a loop or a test for overlap."""
        instruction, trace = point.instruction, self.trace
        name = instruction.result
        if name and (not isinstance(trace.operands.values.get(name), Poly) or name in trace.variables.by_operand):
            return False
        loops = trace.body.flow.loops
        if not loops:
            return True
        if point.block in loops and trace.sequence[point.index - 1].block is not point.block:
            return False
        if instruction.opcode == "icmp":
            return not (self.regions.loops and self.regions.loops.overlap_summary(point))
        return not (name and self.resolver.accumulators.of(name))

    def parameter_fact(self, name: str) -> Fact | None:
        fact = Fact("value", self.language)
        held_values.describe_parameter(fact, self.resolver, name)
        return fact if fact.expr else None

    def _slot(self, fact: Fact, namer: Namer, point: Point) -> None:
        slot = self.trace.operands.result(point.instruction)[0]
        if isinstance(slot, Pointer):
            fact.role = "variable"
            storage.describe_storage(fact, namer, slot.base, self.sizes.of_slot(point.instruction))
            self.allocations.describe_slot(fact, namer, slot.base)

    def _address(self, fact: Fact, namer: Namer, point: Point) -> None:
        fact.role = "address"
        address = self.trace.operands.result(point.instruction)[1]
        self._place(fact, namer, address, *place_of_address(self.resolver, point))

    def _access(self, fact: Fact, namer: Namer, point: Point) -> None:
        instruction = point.instruction
        fact.role = "read" if instruction.opcode == "load" else "write"
        address = self.trace.spelled(instruction, len(instruction.operands) - 1)
        place, access = place_of_access(self.resolver, point)
        self._place(fact, namer, address, place, access)
        if fact.role == "write":
            statements.describe_store(fact, namer, point, place, access)

    def _atomic(self, fact: Fact, namer: Namer, point: Point) -> None:
        fact.role, address = "write", self.trace.spelled(point.instruction, 0)
        access = access_of(self.unit, point.instruction.types[-1])
        if isinstance(address, Pointer):
            self._place(fact, namer, address, self.resolver.of_access(address, access, point), access)

    def _place(self, fact: Fact, namer: Namer, address: object, place: Place | None, access: Access | None) -> None:
        assert namer.point is not None
        if place:
            addresses.describe(fact, namer, place, access)
        elif isinstance(address, Pointer):
            addresses.explain_unknown(fact, namer, address)
        if access and fact.role == "read" and fact.type is None and not fact.candidates:
            loaded_pointers.describe(fact, self.unit, self.trace, namer.point.instruction, access)
        if self.has_descriptors:
            for found in descriptors.touched(self.resolver, namer.point, place):
                layout = descriptors.layout_of_found(namer, found)
                field = layout.field_at(found.offset) if isinstance(found.offset, int) else None
                is_field = field is not None and bool(found.offset or (access and access.size <= field.size))
                described = self._descriptor(fact, namer, found, is_name_enough=is_field or fact.role == "address")
                if field and is_field:
                    described.addressed = range(field.offset, field.offset + (access.size if access else 1))
                if field and is_field and not fact.descriptor_field:
                    fields = labels(layout, field.offset, access.size if access else 1)
                    fact.descriptor_field = f"{described.expr or found.operand}: {fields}"

    def _element(self, fact: Fact, namer: Namer, point: Point) -> None:
        instruction = point.instruction
        element = element_at(self.unit.layout, instruction.types[0], instruction.indices)
        for found in descriptors.touched(self.resolver, point) if self.has_descriptors else ():
            field = descriptors.layout_of_found(namer, found).field_at(element[0]) if element else None
            if instruction.opcode == "insertvalue" and instruction.indices[:1] == (HEADER_FIELDS,):
                fact.descriptors.append(described := descriptors.describe(namer, found))  # for the value put there
            else:
                described = self._descriptor(fact, namer, found, is_name_enough=field is not None)
            if field:
                described.addressed = range(field.offset, field.offset + 1)
                fact.descriptor_field = f"{described.expr or found.operand}: {label(field)}"
        if element and instruction.opcode == "extractvalue":
            addresses.describe_element(fact, namer, point, *element[:2])

    def _descriptor(self, fact: Fact, namer: Namer, found: descriptors.Found, is_name_enough: bool) -> Descriptor:
        is_outline = fact.is_brief and is_name_enough
        described = (
            descriptors.outline(namer, found) if is_outline else descriptors.describe(namer, found, fact.is_brief)
        )
        fact.descriptors.append(described)
        return described

    def _call(self, fact: Fact, namer: Namer, point: Point) -> None:
        instruction = point.instruction
        if (direct_callee(instruction) or "").startswith(_QUIET_CALLS):
            return
        fact.role = "call"
        found = dict(descriptors.passed(self.resolver, point)) if self.has_descriptors else {}
        passed = {position: descriptors.describe(namer, each, fact.is_brief) for position, each in found.items()}
        fact.descriptors = list(passed.values())
        calls.describe_call(fact, namer, passed, None if fact.is_brief else lambda base: self._object(base, point))
        addresses.describe_block(fact, namer, point)
        statements.describe_copy(fact, namer, point)
        self.allocations.describe_call(fact, namer, point, found.get(0))

    def _object(self, base: Symbol, point: Point) -> tuple[str | None, Allocation] | None:
        """The variable or allocation that a canonical base is."""
        if base.kind not in (Kind.GLOBAL, Kind.STACK, Kind.CALL) or base.point is point:
            return None
        if base.kind is Kind.CALL:  # what an allocation is for may rest on another function's text
            return self._describe_object(base)
        if base not in self._objects:
            self._objects[base] = self._describe_object(base)
        return self._objects[base]

    def _describe_object(self, base: Symbol) -> tuple[str | None, Allocation] | None:
        fact = Fact("value", self.language)
        if base.kind is Kind.GLOBAL and base.type is not None:
            storage.describe_storage(fact, self.namer(None), base, self.unit.layout.size(base.type))
        elif base.kind is Kind.STACK and base.point and not base.is_temporary:
            self._slot(fact, self.namer(base.point), base.point)
        elif base.kind is Kind.CALL and base.point:
            self.allocations.describe_call(fact, self.namer(base.point), base.point, None)
        return (fact.expr, fact.allocation) if fact.allocation and (fact.expr or base.kind is Kind.CALL) else None

    def _value(self, fact: Fact, namer: Namer, point: Point) -> None:
        """Its constant, and the variable that holds it, if nothing better has been said."""
        instruction = point.instruction
        assert instruction.result is not None
        value = self.trace.operands.values.get(instruction.result)
        if point.is_live and not isinstance(value, Poly) and (not isinstance(value, Pointer) or value.base is NOWHERE):
            is_word = (
                instruction.opcode == "load"
                and (place := place_of_access(self.resolver, point)[0])
                and is_bit_field(place)
            )
            fact.constant = None if is_word else constant_of(self.unit, self.trace, point, value, instruction.type)
        is_named = fact.expr or fact.covers or fact.candidates or fact.descriptor_field or fact.role == "address"
        if not is_named and not fact.label and instruction.result in self.trace.variables.by_operand:
            held_values.describe_result(fact, namer, point)
        elif not is_named and not fact.label and (gathered := accumulated(namer.afresh(), instruction.result)):
            fact.label = namer.text(gathered)

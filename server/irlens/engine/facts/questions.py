"""The facts of one function, each worked out when it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from irlens.debuginfo.types import Language
from irlens.engine.facts.allocations import storage
from irlens.engine.facts.allocations.allocation_sites import AllocationSites, Site
from irlens.engine.facts.allocations.allocations import Allocations
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.instructions import addresses, calls, held_values, loaded_pointers
from irlens.engine.facts.instructions.constants import constant_of
from irlens.engine.facts.model import Allocation, Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.regions import Regions
from irlens.engine.interpretation.operands import element_at
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.languages import language_named
from irlens.engine.places.descriptor_fields import label, labels
from irlens.engine.places.evidence import Access, access_of
from irlens.engine.places.places import Place
from irlens.engine.places.resolver import Resolver
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.ir.values import Instruction

_QUIET_CALLS = ("@llvm.lifetime", "@llvm.assume", "@llvm.experimental.noalias", "@llvm.stack")


class Questions:
    """Everything that can be asked of a function that was interpreted without a fault."""

    def __init__(self, unit: Unit, trace: Trace, sites: AllocationSites) -> None:
        self.unit = unit
        self.trace = trace
        self.resolver = Resolver(unit, trace)
        self._sites = sites
        self._objects: dict[Symbol, tuple[str | None, Allocation] | None] = {}
        self.regions = Regions(self)
        subprogram = unit.info.subprogram(trace.function)
        self._is_users_function = subprogram is not None and not subprogram.scope.is_system
        self.language: Language = subprogram.language if subprogram else unit.info.language
        self.allocations = Allocations(self)
        self._describers: dict[str, Callable[[Fact, Namer, Point], None]] = {
            "alloca": self._slot,
            "getelementptr": self._address,
            "load": self._access,
            "store": self._access,
            **dict.fromkeys(("atomicrmw", "cmpxchg"), self._atomic),
            **dict.fromkeys(("call", "invoke", "callbr"), self._call),
            **dict.fromkeys(("insertvalue", "extractvalue"), self._element),
        }

    def namer(self, point: Point | None, user_only: bool = False) -> Namer:
        return Namer(self.resolver, point, language_named(self.language), user_only)

    @cached_property
    def has_descriptors(self) -> bool:
        return self.unit.is_fortran or self.unit.has_c_descriptors

    def fact(self, point: Point, brief: bool = False) -> Fact | None:
        instruction = point.instruction
        describe = self._describers.get(instruction.opcode)
        if describe is None and self._is_plain(point):
            return None
        fact = Fact("value", self.language, is_brief=brief)
        fact.in_users_cpp = self.language == "c++" and self._is_users_function
        if describe:
            describe(fact, self.namer(point), point)
        if instruction.result and instruction.opcode != "alloca":
            self._value(fact, point)
        self.regions.describe(fact, point)
        return fact if fact.says_something else None

    def _is_plain(self, point: Point) -> bool:
        """Most arithmetic and branches: no constant, no variable, and not the start of a loop or a test for overlap."""
        instruction, trace = point.instruction, self.trace
        name = instruction.result
        if name and (not isinstance(trace.operands.values.get(name), Poly) or name in trace.variables.by_operand):
            return False
        loops = trace.body.flow.loops
        return not loops or (instruction.opcode != "icmp" and point.block not in loops)

    def parameter_fact(self, name: str) -> Fact | None:
        fact = Fact("value", self.language)
        held_values.describe_parameter(fact, self.resolver, name)
        return fact if fact.expr else None

    def site(self, instruction: Instruction) -> Site | None:
        return self._sites.site(self.trace, instruction) if instruction.call else None

    def bytes_allocated(self, instruction: Instruction) -> Number | None:
        site = self.site(instruction)
        return site.bytes if site else self._slot_size(instruction)

    def is_library_code(self, point: Point) -> bool:
        """Inlined from a system header into a function of the user's."""
        return self._is_users_function and self._is_in_system_header(point)

    def _slot_size(self, instruction: Instruction) -> Number | None:
        size = self.unit.layout.size(instruction.source_type) if instruction.source_type else None
        count = self.trace.spelled(instruction, 0) if instruction.operands else 1
        return count * size if size is not None and isinstance(count, (int, Poly)) else None

    def _slot(self, fact: Fact, namer: Namer, point: Point) -> None:
        slot = self.trace.operands.result(point.instruction)[0]
        if isinstance(slot, Pointer):
            fact.role = "variable"
            storage.describe_storage(fact, namer, slot.base, self._slot_size(point.instruction))
            self.allocations.describe_slot(fact, namer, slot.base)

    def _address(self, fact: Fact, namer: Namer, point: Point) -> None:
        fact.role = "address"
        address = self.trace.operands.result(point.instruction)[1]
        self._place(fact, namer, address, *addresses.place_of_address(self.resolver, point))

    def _access(self, fact: Fact, namer: Namer, point: Point) -> None:
        instruction = point.instruction
        fact.role = "read" if instruction.opcode == "load" else "write"
        address = self.trace.spelled(instruction, len(instruction.operands) - 1)
        self._place(fact, namer, address, *addresses.place_of_access(self.resolver, point))

    def _atomic(self, fact: Fact, namer: Namer, point: Point) -> None:
        fact.role, address = "write", self.trace.spelled(point.instruction, 0)
        access = access_of(self.unit, point.instruction.types[-1])
        if isinstance(address, Pointer):
            self._place(fact, namer, address, self.resolver.of_access(address, access, point), access)

    def _place(self, fact: Fact, namer: Namer, address: object, place: Place | None, access: Access | None) -> None:
        assert namer.point is not None
        if place:
            addresses.describe(fact, namer, place, access)
            self._in_user_terms(fact, namer.point, place, access)
        elif isinstance(address, Pointer):
            addresses.explain_unknown(fact, namer, address)
        if access and fact.role == "read" and fact.type is None and not fact.candidates:
            loaded_pointers.describe(fact, self.unit, self.trace, namer.point.instruction, access)
        if self.has_descriptors:
            for found in descriptors.touched(self.resolver, namer.point, place):
                fact.descriptors.append(described := descriptors.describe(namer, found))
                field = described.layout.field_at(found.offset) if isinstance(found.offset, int) else None
                if field and not fact.descriptor_field and (found.offset or (access and access.size <= field.size)):
                    fields = labels(described.layout, field.offset, access.size if access else 1)
                    fact.descriptor_field = f"{described.expr or found.operand}: {fields}"

    def _is_in_system_header(self, point: Point) -> bool:
        position = self.unit.info.position(point.instruction.dbg)
        return position is not None and position.inlined_at is not None and position.scope.is_system

    def _in_user_terms(self, fact: Fact, point: Point, place: Place, access: Access | None) -> None:
        if self.language != "c++" and not self._is_in_system_header(point):
            return
        is_named = fact.expr or fact.covers
        if (
            is_named
            and self._is_users_function
            and (self._is_in_system_header(point) or not self.namer(point).place(place).is_users_own)
        ):
            partly = self.language == "c++"  # The library's `this` or `__n` would mislead more than an IR name.
            fact.user_expr = addresses.user_expression(self.namer(point, user_only=True), place, access, partly)

    def _element(self, fact: Fact, namer: Namer, point: Point) -> None:
        instruction = point.instruction
        element = element_at(self.unit.layout, instruction.types[0], instruction.indices)
        for found in descriptors.touched(self.resolver, point) if self.has_descriptors else ():
            fact.descriptors.append(described := descriptors.describe(namer, found))
            if element and (field := described.layout.field_at(element[0])):
                fact.descriptor_field = f"{described.expr or found.operand}: {label(field)}"
        if element and instruction.opcode == "extractvalue":
            addresses.describe_element(fact, namer, point, *element[:2])

    def _call(self, fact: Fact, namer: Namer, point: Point) -> None:
        instruction = point.instruction
        if (direct_callee(instruction) or "").startswith(_QUIET_CALLS):
            return
        fact.role = "call"
        found = dict(descriptors.passed(self.resolver, point)) if self.has_descriptors else {}
        passed = {position: descriptors.describe(namer, each) for position, each in found.items()}
        fact.descriptors = list(passed.values())
        is_for_user = fact.is_brief and fact.in_users_cpp
        caller = self.namer(point, user_only=True) if is_for_user else namer
        calls.describe_call(fact, caller, passed, None if fact.is_brief else lambda base: self._object(base, point))
        addresses.describe_block(fact, namer, point)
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

    def _value(self, fact: Fact, point: Point) -> None:
        """Its constant, and the variable that holds it, if nothing better has been said."""
        instruction = point.instruction
        assert instruction.result is not None
        value = self.trace.operands.values.get(instruction.result)
        if point.is_live and not isinstance(value, Poly) and (not isinstance(value, Pointer) or value.base is NOWHERE):
            fact.constant = constant_of(self.unit, self.trace, point, value, instruction.type)
        is_named = fact.expr or fact.covers or fact.candidates or fact.descriptor_field or fact.role == "address"
        if not is_named and instruction.result in self.trace.variables.by_operand:
            held_values.describe_result(fact, self.namer(point), point)

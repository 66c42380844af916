"""What a descriptor or an argument stands for, also where that is a temporary or a function's result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array
from irlens.engine.expressions.tree import Call, Expr, Index, Origin
from irlens.engine.facts.allocations.hidden.sweeps import ELLIPSIS
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.evidence import Evidence, evidence_of
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.descriptor import layout_of
from irlens.ir.types import PointerType

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries


class OperandNames:
    def __init__(self, temporaries: Temporaries) -> None:
        self._temporaries, self._statements = temporaries, temporaries.statements
        self._resolver = temporaries.resolver
        self._unit, self._trace = self._resolver.unit, self._resolver.trace

    def text(self, namer: Namer, found: Found) -> str | None:
        name = self.of(namer, found)
        return namer.text(name, wide=True) if name else None

    def of(self, namer: Namer, found: Found) -> Expr | None:
        """The variable or section that a descriptor describes, or else what its temporary holds."""
        data = found.cells.base[0]
        if isinstance(data, Pointer) and not found.declared:
            if self._temporaries.is_temporary(data):
                return self._temporaries.holds(data.base)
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
        return not is_filled and bool(self._statements.routine_called(call)) and self._statements.releases_memory(call)

    def reference(self, call: Point) -> Expr:
        """To a function, without the arguments that only the compiler passes."""
        namer, types = self._temporaries.namer(call), call.instruction.types
        given = (at for at in range(1, len(types)) if not is_null(self._trace.value(call.instruction, at)))
        positions = (at for at in given if isinstance(types[at], PointerType))
        arguments = tuple(self._argument(namer, call, position) or ELLIPSIS for position in positions)
        return Call(self._statements.routine_called(call) or "?", arguments)

    def _argument(self, namer: Namer, call: Point, position: int) -> Expr | None:
        address, spelled = self._trace.operands.pair(call.instruction, position)
        if not isinstance(address, Pointer) or not isinstance(spelled, Pointer):
            return None
        if self._temporaries.is_temporary(address):
            return self._temporaries.holds(address.base)
        if (found := find_in_memory(self._resolver, call, position, call.memory)) and found.offset == 0:
            return self.of(namer, found)
        if address.base.is_temporary:  # a scalar expression
            stores = [each for each in self._trace.stores_to(address) if each.index < call.index]
            name = namer.value(self._trace.spelled(stores[-1].instruction, 0)) if stores else None
        else:
            place = self._resolver.resolve(spelled, evidence_of(self._unit, spelled, None), call)
            name = namer.place(place) if place and not place.ties else None
        return name if name and name.is_complete else None

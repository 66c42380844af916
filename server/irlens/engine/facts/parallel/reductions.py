"""A thread's own copy of the variable of a `reduction`, whose declaration the optimiser has turned into values."""

from __future__ import annotations

from dataclasses import replace

from irlens.engine.interpretation.trace import Trace
from irlens.engine.unit import direct_callee
from irlens.engine.values.symbols import Kind, Pointer

_REDUCES = ("@__kmpc_reduce", "@__kmpc_reduce_nowait")
_COPIES = 4  # among its arguments, the array of their addresses


def declare_private_copies(trace: Trace) -> None:
    """Each load from such a slot is followed by a record of the variable."""
    calls = (each for each in trace.points if each.call and direct_callee(each) in _REDUCES and each.operands[_COPIES:])
    arrays = (array.base for each in calls if isinstance(array := trace.value(each, _COPIES), Pointer))
    listed = (each for array in arrays for each in trace.accesses.get(array, ()) if each.opcode == "store")
    for slot in [trace.value(each, 0) for each in listed]:
        if not isinstance(slot, Pointer) or slot.base.kind is not Kind.STACK or not slot.base.is_temporary:
            continue
        loads = (each.result or "" for each in trace.accesses.get(slot.base, ()) if each.opcode == "load")
        if record := next((binding for load in loads for binding in trace.variables.by_operand.get(load, ())), None):
            trace.variables.add(replace(record, key=-1, value=slot, index=0, is_home=True), None)
            slot.base.is_temporary = False

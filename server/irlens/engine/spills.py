"""rustc keeps most variables in registers even without optimisation, and stores a copy only for the debugger."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from irlens.engine.symbols import Pointer
from irlens.engine.trace import Trace
from irlens.engine.unit import Unit
from irlens.ir.values import DebugRecord, Instruction

_LONGEST_SPILL = 4  # instructions: a slice is two stores, each with its address


def spilled_values(unit: Unit, trace: Trace, record: Instruction) -> Iterator[Instruction]:
    """The `dbg_value`s that the declaration of such a copy implies: the code goes on using what was stored."""
    name = record.operands[0] if record.opcode == "dbg_declare" and record.operands else None
    if not isinstance(name, str) or ".dbg.spill" not in name or record.debug is None or record.debug.expression:
        return
    slot = trace.value(record, 0)
    if not isinstance(slot, Pointer) or slot.base.type is None:
        return
    for store in [point.instruction for point in trace.sequence[-_LONGEST_SPILL:]]:
        at = trace.value(store, 1) if store.opcode == "store" else None
        if isinstance(at, Pointer) and at.base is slot.base and isinstance(at.offset, int):
            size = unit.layout.store_size(store.types[0]) or 0
            is_whole = size == unit.layout.size(slot.base.type)
            part = DebugRecord(
                record.debug.variable, () if is_whole else ("DW_OP_LLVM_fragment", 8 * at.offset, 8 * size)
            )
            yield replace(record, opcode="dbg_value", operands=store.operands[:1], types=store.types[:1], debug=part)

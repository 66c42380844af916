"""rustc keeps most variables in registers even without optimisation, and stores a copy only for the debugger."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from irlens.engine.interpretation.trace import Trace
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Pointer
from irlens.ir.values import DebugRecord, Instruction, Value

_LONGEST_SPILL = 4  # instructions: a slice is two stores, each with its address


def spilled_values(unit: Unit, trace: Trace, record: Instruction) -> Iterator[Instruction]:
    """The `dbg_value`s that the declaration of such a copy implies: the code goes on using what was stored."""
    is_plain = record.opcode == "dbg_declare" and record.operands and record.debug and not record.debug.expression
    if not is_plain or record.debug is None:
        return
    if record.operands[0] not in _spill_slots(unit, trace):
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


def _spill_slots(unit: Unit, trace: Trace) -> set[Value]:
    """Those that are only ever stored to, each part once. Their names tell too, but most builds drop names."""
    cache = unit.cache("spill slots")
    if trace.function.stamp not in cache:
        slots: dict[Value, Value] = {}
        stored: set[Value] = set()
        used: set[Value] = set()
        for each in (each for block in trace.body.flow.order for each in block.instructions):
            if each.opcode == "alloca" and each.result:
                slots[each.result] = each.result
            elif each.opcode == "getelementptr" and each.result and each.operands[0] in slots:
                slots[each.result] = slots[each.operands[0]]
            elif not each.debug:
                for position, operand in enumerate(each.operands):
                    if operand in slots and (operand in stored or (each.opcode, position) != ("store", 1)):
                        used.add(slots[operand])
                    stored.add(operand)
        cache[trace.function.stamp] = set(slots.values()) - used
    found: set[Value] = cache[trace.function.stamp]
    return found

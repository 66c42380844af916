"""Finds storage that `EQUIVALENCE`, or a common block with two layouts, gives more than one type."""

from irlens.checks.interfaces.data import from_source
from irlens.checks.interfaces.elements import alike
from irlens.debuginfo.info import DebugInfo
from irlens.ir.body import Body
from irlens.ir.types import I8, ArrayType, Type
from irlens.ir.values import Instruction, Value

_LONGEST_CHAIN = 32  # Unreachable code may define an address by itself.


def is_overlaid(address: Value, body: Body, info: DebugInfo) -> bool:
    """For the address of anything but a string. The IR does not say which of the variables there was meant."""
    for _ in range(_LONGEST_CHAIN):
        step = body.definitions.get(address) if isinstance(address, str) else address
        if not isinstance(step, Instruction):
            return isinstance(address, str) and _global_is_overlaid(address, info)
        if step.opcode != "getelementptr":
            return step.opcode == "alloca" and _is_raw(step.source_type)
        address = step.operands[0]
    return True


def _is_raw(storage: Type | None) -> bool:
    return isinstance(storage, ArrayType) and storage.element is I8


def _global_is_overlaid(symbol: str, info: DebugInfo) -> bool:
    storage = info.module.global_variable(symbol)
    variables = info.global_variables(storage) if storage else []
    if not storage or not any(variable.common_block for variable, _ in variables):
        return storage is not None and _is_raw(storage.type)
    members = {
        (offset, offset + (variable.type.size or 0), from_source(variable.type, with_members=False))
        for variable, expression in variables
        if variable.type and isinstance(offset := expression[1] if len(expression) > 1 else 0, int)
    }
    reach, last = 0, None
    for start, end, data in sorted(members, key=lambda member: member[:2]):
        if last and start < reach and not alike(data, last):
            return True
        if end > reach:
            reach, last = end, data
    return False

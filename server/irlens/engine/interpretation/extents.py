"""Tells the `max(0, n)` with which flang guards an extent from a `max` that the source wrote, by where it goes."""

from __future__ import annotations

from collections.abc import Iterator

from irlens.engine.interpretation.escapes import stores_descriptor
from irlens.engine.interpretation.variables import names_variable
from irlens.engine.unit import Unit, direct_callee
from irlens.ir.body import Body
from irlens.ir.types import IntType, StructType
from irlens.ir.values import Instruction, Value

_ARITHMETIC = frozenset({"add", "mul", "shl", "sext", "zext", "trunc", "freeze", "phi"})
_SIZED = frozenset({"dbg_value", "alloca", "insertvalue", "icmp", "store", "call", "invoke", "callbr"})


def extent_guards(unit: Unit, body: Body) -> set[Instruction]:
    """The last maximum with a constant on each way to a bound, a descriptor or the size of an allocation."""
    guards = set()
    users = (each for each in body.instructions if each.opcode in _SIZED)
    pending = [(value, 0) for instruction in users for value in _sizes(unit, body, instruction)]
    seen: set[str] = set()
    while pending:
        name, added = pending.pop()
        if not isinstance(name, str) or name in seen or (made := body.definitions.get(name)) is None:
            continue
        seen.add(name)
        if (floor := _floor(made)) is not None:
            if floor <= 0 or floor == -added:  # the extent of `2:n` is `max(n, 1) - 1`
                guards.add(made)
        elif made.opcode in _ARITHMETIC:
            last = made.operands[-1] if made.operands else None
            added = last if made.opcode == "add" and isinstance(last, int) else added
            pending += ((operand, added) for operand in made.operands)
    return guards


def _floor(instruction: Instruction) -> int | None:
    """The constant of what may be a maximum."""
    operands = instruction.operands
    if instruction.opcode == "select":
        return 0 if 0 in operands[1:] else None
    is_maximum = (direct_callee(instruction) or "").startswith("@llvm.smax.i") and len(operands) == 2
    return operands[1] if is_maximum and isinstance(operands[1], int) else None


def _sizes(unit: Unit, body: Body, instruction: Instruction) -> Iterator[Value]:
    opcode, operands = instruction.opcode, instruction.operands
    if not operands:
        return
    if instruction.debug:
        if opcode == "dbg_value" and not names_variable(unit.info, instruction):
            yield from operands
    elif opcode == "alloca" or (opcode == "insertvalue" and isinstance(instruction.type, StructType)):
        yield operands[-1]
    elif opcode == "icmp" and operands[-1] == 0 and instruction.flags[-1:] in (("eq",), ("ne",)):
        yield operands[0]  # an empty dimension has another lower bound
    elif opcode == "store" and isinstance(type := instruction.types[0], IntType):
        if type.bits == 8 * unit.header.index_size and (
            not unit.tag(instruction) or stores_descriptor(unit, instruction)
        ):
            yield operands[0]
    elif instruction.call and direct_callee(instruction) == "@malloc":
        at_least_one = body.definitions.get(operands[0]) if isinstance(operands[0], str) else None
        yield from at_least_one.operands if at_least_one else ()

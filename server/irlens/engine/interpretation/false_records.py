"""Debug records that compilers are known to get wrong, and that would put a false name on a value."""

from __future__ import annotations

from collections.abc import Iterable

from irlens.debuginfo.scopes import Variable
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.blocks import Block
from irlens.ir.types import I8, ArrayType
from irlens.ir.values import Instruction

_NEAR = 16  # instructions


def is_callees_dummy(unit: Unit, trace: Trace, record: Instruction, address: Pointer, block: Block) -> bool:
    """To size an array result, flang declares the callee's dummy arguments in the caller, over the actual ones."""
    variable = unit.info.variable(record.debug.variable) if record.debug else None
    if variable is None or variable.argument or not variable.declaration:
        return False
    base, variables = address.base, trace.variables
    if isinstance(base.type, ArrayType) and base.type.element is I8:  # an equivalence or a common block
        return False
    homes = (home for home in variables.homes.get(base, ()) if home.value == address)
    earlier = [home.variable for home in homes if home.frame == variables.frame(record)]
    if any(each and each.name == variable.name for each in earlier):  # as in `select type`
        return False
    is_taken = bool(earlier) or (base.kind is Kind.STACK and _was_just_stored(trace, address))
    position = unit.info.position(record.dbg)
    if base.kind is Kind.STACK and position and position.line != variable.declaration.line:
        is_taken |= _was_just_copied(trace, address)
    return is_taken and not _is_in_source_order(unit, trace, variable, block.instructions, record)


def _was_just_stored(trace: Trace, address: Pointer) -> bool:
    last: Point | None = trace.sequence[-1] if trace.sequence else None
    return last is not None and last.instruction.opcode == "store" and trace.value(last.instruction, 1) == address


def _was_just_copied(trace: Trace, address: Pointer) -> bool:
    """As a descriptor is, which the actual argument already has."""
    last = trace.sequence[-1].instruction if trace.sequence else None
    is_copy = last is not None and (direct_callee(last) or "").startswith("@llvm.memcpy")
    return last is not None and is_copy and trace.value(last, 0) == address


def _is_in_source_order(
    unit: Unit, trace: Trace, variable: Variable, instructions: list[Instruction], record: Instruction
) -> bool:
    """As an `associate` name is, which is declared between the statements around it."""
    assert variable.declaration is not None
    at = instructions.index(record)
    before = _first_line(unit, (point.instruction for point in reversed(trace.sequence[-_NEAR:])))
    after = _first_line(unit, instructions[at + 1 : at + _NEAR])
    start = variable.scope.subprogram.declaration if variable.scope and variable.scope.subprogram else None
    line = variable.declaration.line
    return max(before or 0, start.line if start else 0) <= line <= (after or line)


def _first_line(unit: Unit, instructions: Iterable[Instruction]) -> int | None:
    positions = (unit.info.position(each.dbg) for each in instructions if not each.debug)
    return next((position.line for position in positions if position and position.line), None)


def sunk_into(block: Block, record: Instruction) -> Block | None:
    """The only successor where a record holds. LLVM sinks the `i++` of a search loop past its test, but leaves a
    record of the new value before the branch, from where it also reaches the code that found something."""
    assert record.debug is not None
    is_computed = record.debug.expression[-1:] == ("DW_OP_stack_value",) and len(record.operands) == 1
    for successor in block.successors if is_computed and len(block.successors) == 2 else ():
        if len(successor.predecessors) == 1:
            head = successor.instructions[:_NEAR]
            made = [(each.result,) for each in head if each.result and record.operands[0] in each.operands]
            if any(
                each.debug and each.debug.variable == record.debug.variable and each.operands in made for each in head
            ):
                return successor
    return None

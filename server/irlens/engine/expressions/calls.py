"""A call's result as the call, where that reads better than its name in the IR."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.type_names import without_template_arguments
from irlens.debuginfo.types import Pointer, Signature
from irlens.engine.expressions import loads
from irlens.engine.expressions.tree import UNKNOWN, UNKNOWN_PART, Call, Expr, dereferenced, says_nothing
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.interpretation.trace import Point
from irlens.engine.values import symbols

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_MOST_ARGUMENTS = 4
_LONGEST = 48


def call_result(computation: Computation, point: Point) -> Expr | None:
    unit, instruction = computation.unit, point.instruction
    callee = unit.callee(instruction)
    if callee is None or len(instruction.operands) > _MOST_ARGUMENTS:
        return None
    if callee.name in ALLOCATORS or callee.name.startswith(("@llvm.", "@__", "@_FortranA")):
        return None
    subprogram = unit.info.subprogram(callee)
    signature = subprogram.signature if subprogram else None
    arguments = tuple(
        _argument(computation, point, position, signature) for position in range(len(instruction.operands))
    )
    name = subprogram.name if subprogram else source_name(callee.name)
    name = name if name.startswith("operator") else without_template_arguments(name)
    type = signature.types[0] if signature and signature.types else None
    if signature and arguments and _is_this(signature):
        call = Call(name, arguments[1:], dereferenced(arguments[0]), type)
    else:
        call = Call(name, arguments, None, type)
    has_gap = call.marks & UNKNOWN_PART or any(map(says_nothing, arguments))
    return None if has_gap or call.length - len(name) * name.startswith("operator") > _LONGEST else call


def _argument(computation: Computation, call: Point, position: int, signature: Signature | None) -> Expr:
    instruction, builder = call.instruction, computation.builder
    types = signature.types[1:] if signature else ()
    wanted = types[position] if len(types) == len(instruction.operands) else None
    address = computation.trace.value(instruction, position)
    if builder.conventions.passes_by_reference and isinstance(address, symbols.Pointer):
        if address.base.is_temporary:
            stored = loads.stored_before(computation, address, call)
            return computation.operand(stored, 0) if stored else UNKNOWN
        return dereferenced(computation.operand(instruction, position))
    argument = computation.operand(instruction, position, wanted)
    is_reference = wanted is not None and isinstance(wanted.bare, Pointer) and wanted.bare.sigil != "*"
    return dereferenced(argument) if is_reference else argument


def _is_this(signature: Signature) -> bool:
    first = signature.types[1].bare if len(signature.types) > 1 else None
    return isinstance(first, Pointer) and first.is_this

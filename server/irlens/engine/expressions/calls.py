"""A call's result as the call, where that reads better than its name in the IR."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.type_names import template_arguments, without_template_arguments
from irlens.debuginfo.types import Pointer, Signature
from irlens.engine.expressions import loads
from irlens.engine.expressions.constructed import LEFT_OUT
from irlens.engine.expressions.methods import receiver_in_rust
from irlens.engine.expressions.tree import UNKNOWN, UNKNOWN_PART, Call, Expr, dereferenced, is_nameless, says_nothing
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values import symbols
from irlens.engine.values.polynomial import Poly
from irlens.ir.types import PTR
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_MOST_ARGUMENTS = 4
_LONGEST = 48


def abridged_call(computation: Computation, call: Instruction) -> Expr | None:
    """`strtod(…)`, for a reader, where the arguments are too long or have no names."""
    is_wanted = not computation.DEFINES_IR_NAMES and computation.builder.user_only
    point = computation.trace.points.get(call) if is_wanted and call.call else None
    named = _callee(computation, point) if point else None
    return Call(named[0], LEFT_OUT, named[1]) if named else None


def call_result(computation: Computation, point: Point) -> Expr | None:
    instruction, callees = point.instruction, computation.builder.resolver.callees
    named = _callee(computation, point) if len(instruction.operands) <= _MOST_ARGUMENTS else None
    if named is None:
        return None
    name, receiver = named
    signature = callees.signature(point)
    arguments = tuple(_argument(computation, point, at, signature) for at in range(len(instruction.operands)))
    if (dispatch := callees.dispatch(point)) and dispatch.is_first:
        arguments = arguments[1:]
    elif (callee := computation.unit.callee(instruction)) and (own := receiver_in_rust(computation, point, callee)):
        has_position = signature and len(arguments) == len(signature.types)  # of the caller, for a panic
        receiver, arguments = own, arguments[1 : -1 if has_position and says_nothing(arguments[-1]) else None]
    if any(map(says_nothing, arguments)):
        return None
    if signature and arguments and _is_this(signature):
        receiver, arguments = receiver or dereferenced(arguments[0]), arguments[1:]
    elif receiver and name and arguments[:1] == (receiver,):
        arguments = arguments[1:]
    call = Call(name, arguments, receiver, signature.types[0] if signature and signature.types else None)
    return None if call.marks & UNKNOWN_PART or call.length - len(name) > _LONGEST else call


def _callee(computation: Computation, point: Point) -> tuple[str, Expr | None] | None:
    """A function's name, a method's with its object, or no name and the pointer that is called."""
    unit, builder, call = computation.unit, computation.builder, point.instruction.call
    if callee := unit.callee(point.instruction):
        if callee.name.startswith(("@llvm.", "@__", "@_FortranA")):
            return None
        subprogram = unit.info.subprogram(callee)
        name = subprogram.name if subprogram else source_name(callee.name)
        return _as_called(name), None
    if dispatch := builder.resolver.callees.dispatch(point):
        return dispatch.method.name, builder.place(dispatch.receiver)
    pointer = computation.pointer(call.callee, PTR) if call else UNKNOWN
    return None if is_nameless(pointer) else ("", pointer)


def _as_called(name: str) -> str:
    """Types are deduced, but a number is written: `get<2>`."""
    if name.startswith("operator"):
        return name
    number = (template_arguments(name) or ("",))[0].rstrip("UL")
    return without_template_arguments(name).removeprefix("__builtin_") + (f"<{number}>" if number.isdigit() else "")


def _argument(computation: Computation, call: Point, position: int, signature: Signature | None) -> Expr:
    instruction, builder = call.instruction, computation.builder
    types = signature.types[1:] if signature else ()
    wanted = types[position] if len(types) == len(instruction.operands) else None
    address = computation.trace.value(instruction, position)
    if direct_callee(instruction) in ALLOCATORS and isinstance(
        size := computation.trace.spelled(instruction, position), Poly
    ):
        return builder.size(size)  # as the allocation's own hint has it, without the guard against overflow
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

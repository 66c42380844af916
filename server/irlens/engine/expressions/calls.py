"""A call's result as the call, where that reads better than its name in the IR."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.type_names import without_template_arguments
from irlens.debuginfo.types import Pointer, Signature
from irlens.engine.expressions.tree import UNKNOWN_PART, Call, Expr, dereferenced, says_nothing
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.interpretation.trace import Point
from irlens.engine.values import symbols

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

_MOST_ARGUMENTS = 3
_LONGEST = 48


def call_result(builder: Builder, point: Point) -> Expr | None:
    unit, instruction = builder.resolver.unit, point.instruction
    callee = unit.callee(instruction)
    if callee is None or builder.conventions.passes_by_reference or len(instruction.operands) > _MOST_ARGUMENTS:
        return None
    if callee.name in ALLOCATORS or callee.name.startswith(("@llvm.", "@__")):
        return None
    subprogram = unit.info.subprogram(callee)
    signature = subprogram.signature if subprogram else None
    arguments = tuple(_argument(builder, point, position, signature) for position in range(len(instruction.operands)))
    name = subprogram.name if subprogram else source_name(callee.name)
    name = name if name.startswith("operator") else without_template_arguments(name)
    type = signature.types[0] if signature and signature.types else None
    if signature and arguments and _is_this(signature):
        call = Call(name, arguments[1:], dereferenced(arguments[0]), type)
    else:
        call = Call(name, arguments, None, type)
    has_gap = call.marks & UNKNOWN_PART or any(map(says_nothing, arguments))
    return None if has_gap or call.length - len(name) * name.startswith("operator") > _LONGEST else call


def _argument(builder: Builder, point: Point, position: int, signature: Signature | None) -> Expr:
    value = builder.resolver.trace.spelled(point.instruction, position)
    types = signature.types[1:] if signature else ()
    wanted = types[position].bare if len(types) == len(point.instruction.operands) else None
    if not isinstance(value, symbols.Pointer) or not isinstance(wanted, Pointer):
        return builder.value(value)
    pointer = builder.typed_pointer(value, wanted.target).expr
    return pointer if wanted.sigil == "*" else dereferenced(pointer)


def _is_this(signature: Signature) -> bool:
    first = signature.types[1].bare if len(signature.types) > 1 else None
    return isinstance(first, Pointer) and first.is_this

"""The result that one of the runtime's intrinsics allocates."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irlens.engine.expressions.tree import Call, Expr
from irlens.engine.facts.allocations.hidden.shapes import extents_of, is_string, sized_like
from irlens.engine.facts.allocations.hidden.sweeps import ELLIPSIS
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.facts.model import Allocation, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.descriptor_cells import as_number
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.polynomial import Number
from irlens.fortran.runtime import PREFIX
from irlens.ir.types import IntType

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries


_VARIANT = re.compile(r"(Dim|Vector|Character|Size|(Integer|Unsigned|Real|Complex|Logical)\d+)+$")
_SAME_SHAPE = ("cshift", "eoshift", "adjustl", "adjustr")


def result(temporaries: Temporaries, namer: Namer, call: Point, own: Found, operand: Found) -> Allocation:
    written, extents = reference(temporaries, namer, call), _extents(namer, call, extents_of(operand))
    extents = extents if len(extents) == own.rank else [None] * (own.rank or 0)
    allocation = sized_like(namer, own, Temporary("intrinsic", namer.text(written, wide=True)), extents)
    if is_string(descriptors.element_type(namer, own)):  # its length is the runtime's to work out
        is_trimmed = written.name == "trim" and written.arguments[0] is not ELLIPSIS
        allocation.element = None
        allocation.bytes = namer.text(Call("len_trim", written.arguments[:1])) if is_trimmed else None
    return allocation


def reference(temporaries: Temporaries, namer: Namer, call: Point) -> Call:
    """The arguments end at the name of the source file."""
    name, arguments = _function(call), list[Expr]()
    skips_kind = name.endswith("loc")
    for position, type in list(enumerate(call.instruction.types))[1:]:
        value = namer.resolver.trace.spelled(call.instruction, position)
        if isinstance(type, IntType):
            number = namer.value(value)
            arguments += [] if skips_kind else [number if number.is_complete else ELLIPSIS]
            skips_kind = False
        elif found := find_in_memory(namer.resolver, call, position, call.memory, is_known=position == 1):
            arguments.append(temporaries.names.of(namer, found) or ELLIPSIS)
        elif not is_null(value):
            break
    first, *others = arguments or [ELLIPSIS]
    if name == "matmultranspose":
        return Call("matmul", (Call("transpose", (first,)), *others))
    return Call(name, (first, *others))


def _function(call: Point) -> str:
    """The runtime has an entry point for each type and form."""
    return _VARIANT.sub("", (direct_callee(call.instruction) or "").removeprefix(PREFIX)).lower()


def _extents(namer: Namer, call: Point, own: list[Number | None]) -> list[Number | None]:
    """From those of the first operand. None at all, if they depend on its values."""
    instruction, name = call.instruction, _function(call)
    if name.startswith("matmul") and len(instruction.operands) > 2:
        right = find_in_memory(namer.resolver, call, 2, call.memory, is_known=True)
        return (own[:-1] if name == "matmul" else own[1:]) + extents_of(right)[1:] if right else []
    if name == "transpose" or name in _SAME_SHAPE:
        return own[::-1] if name == "transpose" else own
    positions = [at for at, type in enumerate(instruction.types) if isinstance(type, IntType)][name.endswith("loc") :]
    dim, *others = [as_number(namer.resolver.trace.spelled(instruction, at)) for at in positions] or [None]
    if name == "spread":
        return [*own[: dim - 1], *others[:1], *own[dim - 1 :]] if isinstance(dim, int) else []
    if (direct_callee(instruction) or "").endswith("Dim"):
        return own[: dim - 1] + own[dim:] if isinstance(dim, int) else []
    return [len(own)] if name.endswith("loc") else []

"""What flang's runtime allocates unasked. Assignments and intrinsics have modules of their own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.facts.allocations.hidden import intrinsics
from irlens.engine.facts.allocations.hidden.assignments import Assignment
from irlens.engine.facts.allocations.hidden.shapes import sized_like
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.facts.instructions.copy_in import call_that_copies
from irlens.engine.facts.model import Allocation, Fact, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.descriptor_cells import STRIDE
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.descriptor_fields import element_of, field_of
from irlens.engine.unit import direct_callee
from irlens.engine.values import symbols
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.polynomial import Poly, linear
from irlens.fortran.runtime import PREFIX, Action, runtime_call
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries


START_CONSTRUCTOR = f"{PREFIX}InitArrayConstructorVector"
_COPY_OUT = f"{PREFIX}CopyOutAssign"
_CLONE = f"{PREFIX}InitializeClone"


def may_allocate(call: Instruction) -> bool:
    name = direct_callee(call)
    row = runtime_call(name, call.types)
    return name in (START_CONSTRUCTOR, _CLONE) or bool(
        row and row.action in (Action.COPY_IN, Action.RESULT, Action.ASSIGN)
    )


def describe(temporaries: Temporaries, fact: Fact, namer: Namer, point: Point) -> None:
    """Leaves the fact alone if the call turns out not to allocate."""
    instruction, name = point.instruction, direct_callee(point.instruction) or ""
    if len(instruction.operands) < 2:
        return
    first, second = (find_in_memory(namer.resolver, point, at, point.memory, is_known=True) for at in (0, 1))
    row, found = runtime_call(name, instruction.types), None
    if first is None or second is None:
        return
    if row is None:  # A constructor whose size is known beforehand gets its memory from `malloc`.
        found = sized_like(namer, second, Temporary("constructor"), [None]) if is_null(second.cells.base[0]) else None
    elif row.action is Action.COPY_IN:
        found = _copy_in(temporaries, namer, point, second)
    elif row.action is Action.RESULT:
        found = intrinsics.result(temporaries, namer, point, first, second)
    else:
        Assignment(temporaries, namer, point, first, second).describe(fact, row)
    if found:
        fact.role, fact.allocation = "allocation", found
    if fact.allocation:
        fact.allocation.allocator = name[1:]


def _copy_in(temporaries: Temporaries, namer: Namer, point: Point, original: Found) -> Allocation | None:
    is_contiguous, trace, statements = (
        descriptors.describe(namer, original).contiguous,
        namer.resolver.trace,
        temporaries.statements,
    )
    if is_contiguous:
        return None
    later, copy = statements.calls_after(point), trace.value(point.instruction, 0)
    outs = (each.instruction for each in later if direct_callee(each.instruction) == _COPY_OUT)
    copies_back = any(
        len(out.operands) > 1 and trace.value(out, 1) == copy and not is_null(trace.value(out, 0)) for out in outs
    )
    takers = (call for call in later if statements.routine_called(call) and _is_given(namer, call, point))
    why = Temporary(
        "copy-in-out" if copies_back else "copy-in",
        temporaries.names.text(namer, original),
        next(map(statements.routine_called, takers), None),
        None if is_contiguous is False else "it is not contiguous",
        has_gaps=is_contiguous is False or _steps_over_data(namer, original),
    )
    return sized_like(namer, original, why)


def _steps_over_data(namer: Namer, section: Found) -> bool:
    """Whether its first stride is other than that of its array's first dimension, or its elements are smaller."""
    resolver, stride = namer.resolver, section.cells.dimension(0, STRIDE)[0]
    step = linear(stride) if isinstance(stride, Poly) else None
    array = resolver.of_load(step[0]) if step else None
    field = field_of(resolver.unit, array) if array and array.is_descriptor else None
    if step is None or array is None or field is None or field.name != "stride":
        return False
    size, whole = section.cells.elem_len[0], element_of(array.type).bare.size
    return field.dim != 0 or step[1] != 1 or (isinstance(size, int) and size < (whole or 0))


def _is_given(namer: Namer, call: Point, copying: Point) -> bool:
    """Whether the copy is an argument of this call."""
    trace = namer.resolver.trace
    for position in range(len(call.instruction.operands)):
        data = trace.value(call.instruction, position)
        if isinstance(data, symbols.Pointer) and data.base.is_temporary:
            inside = find_in_memory(namer.resolver, call, position, call.memory)
            data = inside.cells.base[0] if inside else None
        if isinstance(data, symbols.Pointer) and call_that_copies(trace, data.base) is copying:
            return True
    return False

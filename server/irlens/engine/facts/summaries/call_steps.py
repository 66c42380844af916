"""The step of a call of the program's own procedures: what each argument is."""

from __future__ import annotations

import re

from irlens.engine.facts.faults.actuals import is_constant
from irlens.engine.facts.faults.terms import Linear, Slot
from irlens.engine.facts.summaries.model import Argument, Held
from irlens.engine.facts.summaries.recorder import Recorder
from irlens.engine.interpretation.descriptor_cells import EXTENT
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import layout_of
from irlens.ir.types import ArrayType, IntType, PointerType, StructType, int_type

# What flang's own code calls in the C library. None of it touches a descriptor.
_HARMLESS = re.compile(
    r"@(llvm\..*|malloc|calloc|omp_\w+|__\w+[sdxt][cfi]\d|(c?(a?(sin|cos|tan)h?|exp|log|pow|sqrt|abs)|atan2|log10|erfc?"
    r"|[lt]gamma|hypot|fmod|[jy][01n]|cbrt|exp2|exp10|ldexp|sincos)[fl]?|memcmp|bcmp)"
)
_MOST_HELD = 48


def record_call(recorder: Recorder, point: Point) -> None:
    call = point.instruction
    callee = direct_callee(call)
    if callee and _HARMLESS.fullmatch(callee):
        return
    arguments = tuple(_argument(recorder, point, position) for position in range(len(call.operands)))
    recorder.change(point, recorder.step(point)._replace(action="call", callee=callee, arguments=arguments))


def _argument(recorder: Recorder, point: Point, position: int) -> Argument:
    study = recorder.study
    value, spelled = study.trace.operands.pair(point.instruction, position)
    if isinstance(point.instruction.types[position], IntType):
        return Argument(value=recorder.atoms.linear(value, only_known=True))
    if not isinstance(value, Pointer) or not isinstance(spelled, Pointer):
        return Argument()
    if len(choices := [each for each in value.base.choices if not is_null(each)]) == 1 < len(value.base.choices):
        is_parameter = isinstance(choices[0], Pointer) and choices[0].base.kind is Kind.PARAMETER
        if is_parameter and isinstance(choices[0], Pointer) and _is_optional(recorder, point, position):
            value = spelled = choices[0]
    if is_null(spelled):
        return Argument(given="absent")
    # A string's copy is also what a dummy with `value` gets, which is likely only in a module procedure.
    is_copy = value.base.is_temporary and isinstance(value.base.type, ArrayType)
    is_external = (direct_callee(point.instruction) or "").endswith("_")
    is_fixed = (is_external or not is_copy) and is_constant(study, value)
    # Without descriptors, a variable's value can only decide a need that this function passes on to its callers.
    may_matter = is_fixed or recorder.has_descriptors or study.paths.guard(point.block).tests is not None
    number, afterwards = _integer(recorder, point, value) if may_matter else (None, None)
    if is_fixed:
        return Argument(given="constant", value=number)
    if spelled.base.is_temporary:
        return Argument(None, "present", *_contents(recorder, point, position, value), number)
    is_present = value.base.kind in (Kind.STACK, Kind.GLOBAL)
    address = _address(recorder, point, spelled)
    return Argument(address, "present" if is_present else "unknown", value=number, afterwards=afterwards)


def _is_optional(recorder: Recorder, point: Point, position: int) -> bool:
    """flang hands on an optional dummy as `present(x) ? x : null`."""
    choice = recorder.study.trace.body.definitions.get(str(point.instruction.operands[position]))
    return choice is not None and choice.opcode in ("phi", "select") and not recorder.study.paths.is_optimised


def _address(recorder: Recorder, point: Point, spelled: object) -> Slot | None:
    if not isinstance(spelled, Pointer):
        return None
    recorder.owner(spelled, point)  # for its name
    slot, holder = recorder.slot(spelled, point), recorder.study.storage.object(spelled.base)
    if slot and holder:  # a callee may use any of its components
        for offset in list(recorder.study.storage.cells(holder.type))[:_MOST_HELD]:
            recorder.slot(Pointer(spelled.base, offset), point)
    return slot


def _integer(recorder: Recorder, point: Point, at: Pointer) -> tuple[Linear | None, str | None]:
    """Its value before the call, and the atom that it is after."""
    study, type = recorder.study, at.base.type
    if at.base.kind is Kind.PARAMETER and (variable := study.storage.object(at.base)) and variable.type:
        bare = variable.type.bare
        type = (
            int_type(8 * bare.size) if getattr(bare, "encoding", None) in ("signed", "boolean") and bare.size else None
        )
    if at.offset != 0 or not isinstance(type, IntType):
        return None, None
    before = recorder.atoms.linear(study.paths.held(point, at, type))
    after = sole_symbol(study.paths.held(point, at, type, after=True)) if before and not at.base.is_temporary else None
    return before, recorder.atoms.atom(after) if after else None


def _contents(
    recorder: Recorder, point: Point, position: int, temporary: Pointer
) -> tuple[tuple[Held, ...], tuple[Linear | None, ...]]:
    """The addresses and extents in a descriptor, or the addresses that an internal procedure gets from its host."""
    study, type = recorder.study, temporary.base.type
    cells = study.descriptor(point, position) if isinstance(type, StructType) and temporary.offset == 0 else None
    if cells is None or not isinstance(type, StructType):
        return (), ()
    layout, held = layout_of(type, study.unit.module), []
    fields = zip(study.unit.layout.offsets(type) or (), type.fields[: 1 if layout else _MOST_HELD], strict=False)
    for offset, field in fields:
        if isinstance(field, PointerType):
            value, spelled = cells.field(offset, field, cells.layout.pointer_size)
            is_fixed = isinstance(value, Pointer) and value.base.kind is Kind.GLOBAL and is_constant(study, value)
            held.append(Held(offset, _address(recorder, point, spelled), is_fixed))
    dimensions = range((layout.rank or 0) if layout else 0)
    return tuple(held), tuple(recorder.atoms.linear(cells.dimension(each, EXTENT)[0], True) for each in dimensions)

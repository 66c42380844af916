"""How many bytes the object behind a canonical base has, and where it comes from."""

from __future__ import annotations

from typing import NamedTuple

from irlens.debuginfo.locations import Location
from irlens.debuginfo.types import Array
from irlens.engine.facts.faults.study import Study
from irlens.engine.interpretation.descriptor_cells import EXTENT, as_number
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import without_minimum
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import Kind, Symbol
from irlens.fortran.runtime import Action
from irlens.ir.values import Instruction


class Origin(NamedTuple):
    """An array's allocation, or else its declaration."""

    name: str | None
    allocation: Instruction | None
    source: Location | None


def size_of(study: Study, base: Symbol) -> Number | None:
    """None for a common block, whose variables may stand for all that follows them."""
    made, layout = base.point.instruction if base.point else None, study.unit.layout
    size: Number | None = None
    if base.kind is Kind.STACK and made and base.type:
        each, count = layout.size(base.type), as_number(study.trace.value(made, 0)) if made.operands else 1
        size = None if each is None or count is None else count * each
    elif base.kind is Kind.GLOBAL and (variable := study.unit.module.global_variable(base.name or "")):
        is_own = variable.name.startswith("@_Q") if study.unit.is_fortran else variable.initializer is not None
        size = layout.size(variable.type) or None if is_own and variable.linkage not in ("common", "weak") else None
    elif base.kind is Kind.CALL and made and base.point:
        size = _allocated(study, base, made)
    elif base.kind is Kind.PARAMETER and study.unit.is_fortran and not study.unit.info.is_old_flang:
        dummy = study.storage.object(base)
        array = dummy.type.bare if dummy and dummy.type and _is_own_dummy(study, base) else None
        is_stated = isinstance(array, Array) and array.subranges and array.subranges[-1].count != 1
        size = array.size if isinstance(array, Array) and is_stated and not array.attribute else None
    return None if size is None else study.trips.plain(size)


def _is_own_dummy(study: Study, base: Symbol) -> bool:
    return any(home.frame is None for home in study.trace.variables.homes.get(base, ()))


def _allocated(study: Study, base: Symbol, call: Instruction) -> Number | None:
    assert base.point is not None
    if direct_callee(call) == "@malloc" and call.operands:
        asked = as_number(study.trace.value(call, 0))
        return without_minimum(asked) if asked is not None and study.unit.is_fortran else asked
    row = study.runtime_calls.get(base.point)
    cells = study.descriptor(base.point, 0, then=base.point) if row and row.action is Action.ALLOCATE else None
    size = as_number(cells.elem_len[0]) if cells and cells.rank else None
    for dimension in range(cells.rank or 0) if cells else ():
        extent = as_number(cells.dimension(dimension, EXTENT)[0]) if cells else None
        if size is None or extent is None or (isinstance(size, Poly) and size.is_too_large):
            return None
        size = size * extent
    return size


def origin_of(study: Study, value: Symbol, spelled: Symbol) -> Origin:
    named = study.storage.object(spelled) or study.storage.object(value)
    name = named.name if named else None
    if value.kind is Kind.CALL and value.point:
        return Origin(name, value.point.instruction, study.unit.info.location(value.point.instruction.dbg))
    variable = study.storage.variable(value)
    return Origin(name, None, variable.declaration if variable else None)

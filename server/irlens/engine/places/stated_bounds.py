"""flang 19 gives an array that is neither allocatable nor a pointer a lower bound of 1, whatever was declared."""

from __future__ import annotations

from dataclasses import replace

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Array, SourceType
from irlens.engine.places.written import Written
from irlens.engine.unit import Unit
from irlens.fortran.statements import Bounds


def with_stated_bounds(unit: Unit, written: Written, variable: Variable, type: SourceType) -> SourceType:
    """With the lower bounds of its declaration in the source, or else with unknown ones."""
    array = type.bare
    if not isinstance(array, Array) or array.attribute not in (None, "assumed-shape") or not unit.info.is_old_flang:
        return type
    stated = written.declared(variable)
    bounds = stated.bounds if stated and len(stated.bounds) == len(array.subranges) else None
    lowers = [_constant(each) for each in bounds] if bounds else [None] * len(array.subranges)
    subranges = [replace(each, lower=lower) for each, lower in zip(array.subranges, lowers, strict=True)]
    return type if subranges == list(array.subranges) else unit.info.array_of(array.target, subranges, array.attribute)


def _constant(bounds: Bounds) -> int | None:
    return bounds.lower[""] if bounds.lower and list(bounds.lower) == [""] else None

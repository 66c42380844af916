"""Fields that unoptimised code reads or writes at another width."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irlens.engine.facts.faults.study import Study
from irlens.engine.places.descriptor_fields import label
from irlens.engine.values.reading import is_scalar
from irlens.fortran.descriptor import (
    VERSION_OF_FLANG_19,
    Field,
    version_in,
)
from irlens.ir.types import I32, Type
from irlens.ir.values import Instruction


class WrongWidth(NamedTuple):
    access: Instruction
    field: str
    field_size: int
    type: Type
    size: int | None
    address: Instruction | None


def wrong_widths(study: Study) -> Iterator[WrongWidth]:
    for point in () if study.paths.is_optimised else study.points("load", "store"):
        access = point.instruction
        type = access.type if access.opcode == "load" else access.types[0]
        stored = study.stored(access, len(access.operands) - 1) if is_scalar(type) else None
        field = stored[0].field_at(stored[1]) if stored and isinstance(stored[1], int) else None
        if field is None or (size := study.unit.layout.store_size(type)) == field.size:
            continue
        if access.opcode == "load" and type is I32 and _is_flangs_habit(study, field):
            continue
        address = study.trace.body.definitions.get(name) if isinstance(name := access.operands[-1], str) else None
        yield WrongWidth(access, label(field), field.size, type, size, address)


def _is_flangs_habit(study: Study, field: Field) -> bool:
    """It reads an `i32` from a 64-bit length or bound on a 32-bit target, and in version 19 from the type code."""
    if field.name != "type":
        return field.size == 8 and study.unit.header.pointer_size == 4 and study.unit.is_fortran
    cache = study.unit.cache("descriptor version")
    if not cache:
        cache["is old"] = study.unit.info.is_old_flang or version_in(study.unit.module) == VERSION_OF_FLANG_19
    return bool(cache["is old"])

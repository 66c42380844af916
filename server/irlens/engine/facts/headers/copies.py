"""Copies that cut a descriptor short, or overrun the descriptor that they write."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irlens.engine.facts.faults.study import Study
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import (
    DescriptorLayout,
    layout_of,
)
from irlens.ir.module import GlobalVariable
from irlens.ir.types import StructType
from irlens.ir.values import Instruction


class WrongCopy(NamedTuple):
    instruction: Instruction
    size: int
    layout: DescriptorLayout
    storage: Instruction | GlobalVariable | None
    right: int | None = None


def wrong_copies(study: Study) -> Iterator[WrongCopy]:
    for point in study.copies:
        size = study.trace.value(point.instruction, 2)
        if isinstance(size, int) and size > 0 and (found := _check_copy(study, point.instruction, size)):
            yield found
    for point in study.points("load", "store"):  # flang 19 copies a descriptor as one value
        if found := _check_whole(study, point.instruction):
            yield found


def _check_copy(study: Study, copy: Instruction, size: int) -> WrongCopy | None:
    target, source = _starting_at(study, copy, 0), _starting_at(study, copy, 1)
    is_descriptor = _is_whole_object(study, copy, 0) or (
        not study.paths.is_optimised and _is_whole_object(study, copy, 1)
    )
    sides = [
        (layout, position) for position, layout in enumerate((target, source)) if layout and layout.rank is not None
    ]
    if target and size > target.size and is_descriptor and (target.rank is not None or target.capacity > 1):
        layout, position = target, 0
    elif sides and not study.paths.is_optimised and size < _least(study, sides):
        layout, position = min(sides, key=lambda side: side[0].size)
    else:
        return None
    right = layout.size if len({side.size for side, _ in sides}) == 1 else None
    return WrongCopy(copy, size, layout, study.definition(study.trace.value(copy, position)), right)


def _least(study: Study, sides: list[tuple[DescriptorLayout, int]]) -> int:
    """In C, the storage may be for a higher rank than the descriptor has."""
    if study.unit.has_c_descriptors:
        return study.unit.header.dims_at
    return min(layout.size for layout, _ in sides)


def _check_whole(study: Study, access: Instruction) -> WrongCopy | None:
    type, position = access.type if access.opcode == "load" else access.types[0], len(access.operands) - 1
    moved = layout_of(type, study.unit.module) if isinstance(type, StructType) else None
    stored = _starting_at(study, access, position) if moved else None
    if moved is None or stored is None or stored.rank is None:
        return None
    if (access.opcode == "store" and moved.size > stored.size) or moved.capacity < stored.rank:
        return WrongCopy(access, moved.size, stored, study.definition(study.trace.value(access, position)))
    return None


def _starting_at(study: Study, instruction: Instruction, position: int) -> DescriptorLayout | None:
    stored = study.stored(instruction, position)
    return stored[0] if stored and stored[1] == 0 else None


def _is_whole_object(study: Study, copy: Instruction, position: int) -> bool:
    """Rather than the first component of a derived type, or the first of an array of descriptors."""
    address = study.trace.value(copy, position)
    if not isinstance(address, Pointer) or address.base.kind not in (Kind.STACK, Kind.GLOBAL) or not address.base.type:
        return False
    is_single = address.base.point is None or address.base.point.instruction.operands in ((), (1,))
    return is_single and layout_of(address.base.type, study.unit.module) is not None

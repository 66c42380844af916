"""Instructions that name a dimension which the descriptor does not have."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from irlens.engine.facts.descriptors.descriptor_search import find_in_memory
from irlens.engine.facts.faults.study import Study
from irlens.engine.facts.headers.declarations import Declared, declared_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.symbols import Pointer, Step
from irlens.fortran.descriptor import (
    HEADER_FIELDS,
    MAX_RANK,
    is_c_dimension,
    layout_of,
)
from irlens.fortran.runtime import Action
from irlens.ir.module import GlobalVariable
from irlens.ir.types import ArrayType, StructType
from irlens.ir.values import Instruction


class Beyond(NamedTuple):
    instruction: Instruction
    verb: str
    dimension: int  # from 0
    rank: int
    operand: int | None = None  # that holds the dimension
    storage: Instruction | GlobalVariable | None = None
    declared: Declared | None = None


def dimensions_beyond(study: Study) -> Iterator[Beyond]:
    yield from _in_addresses(study)
    for point in study.points("insertvalue", "extractvalue"):
        instruction = point.instruction
        layout = layout_of(instruction.types[0], study.unit.module)
        match instruction.indices:
            case (first, index, *_) if first == HEADER_FIELDS and layout and 0 < layout.capacity <= index:
                verb = "writes" if instruction.opcode == "insertvalue" else "reads"
                yield Beyond(instruction, verb, index, layout.capacity)
    for point, call in study.runtime_calls.items():
        if call.action is Action.SET_BOUNDS and (found := _in_set_bounds(study, point)):
            yield found
    if study.unit.has_c_descriptors:
        yield from filter(None, (_in_c_access(study, point) for point in study.points("load", "store")))


def _in_addresses(study: Study) -> Iterator[Beyond]:
    for point in study.points("getelementptr"):
        address = point.instruction
        if len(address.operands) < 4 or address.operands[2] != HEADER_FIELDS:
            continue
        type, index = address.source_type, address.operands[3]
        layout = layout_of(type, study.unit.module) if isinstance(type, StructType) else None
        if layout is None or not layout.capacity or not isinstance(index, int):
            continue
        stored = study.stored(address, 0)
        rank = min(layout.capacity, stored[0].capacity if stored and stored[1] == 0 else MAX_RANK)
        if not 0 <= index < rank:
            yield Beyond(address, "addresses", index, rank, 3, study.definition(study.trace.value(address, 0)))


def _in_set_bounds(study: Study, point: Point) -> Beyond | None:
    call, index = point.instruction, study.trace.value(point.instruction, 1)
    found = find_in_memory(study.resolver, point, 0, point.memory, is_known=True)
    if found is None or not isinstance(index, int):
        return None
    declared = declared_of(study.resolver, found, partial(study.namer, point))
    ranks = (found.storage.rank if found.storage else None, declared.rank if declared else None, found.cells.rank)
    rank = next((rank for rank in ranks if rank is not None), MAX_RANK)
    if 0 <= index < rank:
        return None
    return Beyond(call, "sets the bounds of", index, rank, 1, declared=declared)


def _in_c_access(study: Study, point: Point) -> Beyond | None:
    access = point.instruction
    position = len(access.operands) - 1
    address = study.trace.spelled(access, position)
    if not point.is_live or not isinstance(address, Pointer) or not _is_through_dimension(address.trail):
        return None
    found = find_in_memory(study.resolver, point, position, point.memory)
    if found is None or found.address is None or not isinstance(found.offset, int):
        return None
    header = study.unit.header
    rank = found.cells.rank if found.cells.rank is not None else found.storage.rank if found.storage else None
    index = (found.offset - header.dims_at) // (3 * header.index_size)
    is_filling = access.opcode == "store" and found.storage is not None and index < found.storage.capacity
    if rank is None or index < rank or is_filling:  # C may write the dimensions first, and the rank after them
        return None
    return Beyond(
        access, "reads" if access.opcode == "load" else "writes", index, rank, None, study.definition(found.address)
    )


def _is_through_dimension(step: Step | None) -> bool:
    return step is not None and is_c_dimension(step.type.element if isinstance(step.type, ArrayType) else step.type)

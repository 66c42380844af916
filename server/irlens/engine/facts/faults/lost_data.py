"""Accesses through a null or freed address that no variable's descriptor explains, so that summaries do not see them.

That is so in C, without debug info, and where the optimiser has done away with the descriptor.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irlens.debuginfo.flang_names import parse_symbol
from irlens.debuginfo.scopes import Variable
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory, find_in_value
from irlens.engine.facts.descriptors.descriptors import expression_of
from irlens.engine.facts.faults.study import Study
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.symbols import NOWHERE, NULL, Kind, Pointer
from irlens.fortran.descriptor import POINTER
from irlens.fortran.runtime import PREFIX
from irlens.ir.values import Instruction

_LONGEST_CHAIN = 16
_READS_SECOND = (f"{PREFIX}Assign", f"{PREFIX}ioOutputDescriptor")


class Lost(NamedTuple):
    access: Instruction
    name: str | None
    is_pointer: bool = False
    read: Instruction | None = None  # of the null address
    freed: Instruction | None = None
    variable: Variable | None = None


def lost_data(study: Study) -> Iterator[Lost]:
    """The first access of each variable."""
    names = set()
    for found in _accesses(study):
        if found and found.name not in names:
            names.add(found.name)
            yield found


def _accesses(study: Study) -> Iterator[Lost | None]:
    trace, is_folded = study.trace, study.unit.is_fortran and study.paths.is_optimised
    for point in study.points("load", "store"):
        address, spelled = trace.operands.pair(point.instruction, -1) if point.instruction.operands else (None, None)
        if not isinstance(address, Pointer) or not isinstance(spelled, Pointer):
            continue
        is_null = address.base is NOWHERE or point.nulls.get(address.base)
        if not (is_null or (is_folded and address.base.kind is Kind.CALL)) or not study.paths.can_run(point):
            continue
        if study.unit.is_fortran and spelled.base.address and study.storage.cell_at(spelled.base.address):
            continue
        if is_folded and study.is_inlined(point):
            continue
        if not is_null:
            yield _after_free(study, point, address)
        elif not is_folded:
            yield _through_descriptor(study, point)
        elif study.paths.guard(point.block).last < 0 and (tag := study.unit.tag(point.instruction)):
            is_variables = " data" in tag.access and not tag.access.startswith("dummy arg")  # which may be absent
            yield Lost(point.instruction, _tagged(study, point)) if is_variables else None
    for point in study.runtime_calls if is_folded else ():
        if (
            direct_callee(point.instruction) in _READS_SECOND
            and study.paths.can_run(point)
            and not study.is_inlined(point)
        ):
            cells, address = study.descriptor(point, 1), trace.spelled(point.instruction, 1)
            is_made = isinstance(address, Pointer) and address.base.is_temporary
            if cells and is_made and cells.base == (NULL, NULL) and study.paths.guard(point.block).last < 0:
                yield Lost(point.instruction, None)


def _tagged(study: Study, point: Point) -> str | None:
    tag = study.unit.tag(point.instruction)
    symbol = parse_symbol(tag.variable) if tag and tag.variable else None
    return symbol.entity if symbol else None


def _after_free(study: Study, point: Point, address: Pointer) -> Lost | None:
    for flow in study.trace.flows.get(address.base, ()):
        free = flow.point
        if direct_callee(free.instruction) != "@free" or free.index > point.index:
            continue
        is_unguarded = study.paths.guard(point.block).last < study.paths.position.get(free.block, -1)
        if is_unguarded and study.trace.body.flow.dominates(free.block, point.block):
            return Lost(point.instruction, _tagged(study, point), True, freed=free.instruction)
    return None


def _through_descriptor(study: Study, point: Point) -> Lost | None:
    read = _base_read(study, point.instruction)
    found = _descriptor(study, read) if read else None
    if read is None or found is None:
        return None
    name, variable = expression_of(study.namer(read), found), found.place.variable if found.place else None
    return Lost(point.instruction, name, found.cells.attribute == POINTER, read=read.instruction, variable=variable)


def _base_read(study: Study, access: Instruction) -> Point | None:
    """Where the pointer that the address was computed from was read."""
    operand = access.operands[-1]
    for _ in range(_LONGEST_CHAIN):
        maker = study.trace.body.definitions.get(operand) if isinstance(operand, str) else None
        if maker is None or maker.opcode != "getelementptr":
            return study.trace.points.get(maker) if maker and maker.opcode in ("load", "extractvalue") else None
        operand = maker.operands[0]
    return None


def _descriptor(study: Study, read: Point) -> Found | None:
    maker = read.instruction
    if maker.opcode == "extractvalue":
        whole = study.trace.value(maker, 0)
        return find_in_value(study.resolver, read, whole, maker.types[0], None) if maker.indices == (0,) else None
    found = find_in_memory(study.resolver, read, 0, read.memory)
    return found if found and found.offset == 0 else None

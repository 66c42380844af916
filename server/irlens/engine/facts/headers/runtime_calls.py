"""Runtime calls that are for an allocatable and get a pointer, or the reverse."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from irlens.engine.facts.descriptors.descriptor_search import find_in_memory
from irlens.engine.facts.descriptors.descriptors import expression_of
from irlens.engine.facts.faults.study import Study
from irlens.engine.facts.headers.causes import Causes
from irlens.engine.facts.headers.declarations import Declared, declared_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.fortran.descriptor import (
    ATTRIBUTES,
)
from irlens.fortran.runtime import Action, RuntimeCall
from irlens.ir.values import Instruction


class WrongCall(NamedTuple):
    call: Instruction
    callee: str
    name: str
    attribute: str  # that the descriptor has
    wanted: str
    declared: Declared | None  # if that is what gives the attribute
    written: Instruction | None  # or else


def wrong_calls(study: Study, causes: Causes) -> Iterator[WrongCall]:
    """One statement makes several calls, so each descriptor is reported once."""
    reported = set()
    for point, call in study.runtime_calls.items():
        for position in (0, 1) if call.action is Action.MOVE_ALLOC else (0,):
            address = study.trace.value(point.instruction, position)
            if address not in reported and (found := _check_call(study, causes, point, call, position)):
                reported.add(address)
                yield found


def _check_call(study: Study, causes: Causes, point: Point, call: RuntimeCall, position: int) -> WrongCall | None:
    if call.action is Action.CFI_ALLOCATE:
        wrong, wanted = "other", "an allocatable or a pointer"
    elif call.attribute:
        wrong, wanted = ("allocatable", "a pointer") if call.attribute == "pointer" else ("pointer", "an allocatable")
    else:
        return None
    found = find_in_memory(study.resolver, point, position, point.memory, is_known=True)
    if found is None or found.address is None:
        return None
    declared = None if found.is_copy else declared_of(study.resolver, found, partial(study.namer, point))
    if declared and declared.attribute:  # A field that disagrees with it is reported where it is written.
        attribute: str | None = declared.attribute
    else:
        declared, attribute = None, None if found.cells.attribute is None else ATTRIBUTES.get(found.cells.attribute)
    if attribute != wrong:
        return None
    cause = causes.in_memory(point, found.address + study.unit.header.attribute_at, 1)
    name, callee = expression_of(study.namer(point), found) or found.operand, direct_callee(point.instruction) or ""
    return WrongCall(point.instruction, callee[1:], name, wrong, wanted, declared, cause.instruction if cause else None)

"""OpenMP's forks: calls of the runtime that stand for a call of an outlined function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from irlens.debuginfo.types import Array
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.descriptor_cells import EXTENT, STRIDE, DescriptorCells
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places.evidence import evidence_of
from irlens.engine.places.places import Place, Via
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.reading import is_scalar
from irlens.engine.values.symbols import Pointer
from irlens.fortran.descriptor import layout_of
from irlens.ir.module import Function
from irlens.ir.types import PTR, ArrayType, StructType, Type
from irlens.ir.values import Instruction

THREAD_PARAMETERS = 2  # an outlined function's first, which the runtime fills in
OUTLINED = re.compile(r"omp_outlined|\.omp_par\b")
_DEVICE_LOOP = re.compile(r"@__kmpc_\w+_static_loop_")
_MOST_CAPTURES = 256
_DEEPEST_NEST = 8


class _Form(NamedTuple):
    construct: str
    outlined: int  # the position of the function
    first: int  # and of what it captures
    is_listed: bool = False  # the captures lie in an array, as on a device


_FORMS = {
    "@__kmpc_fork_call": _Form("parallel", 2, 3),
    "@__kmpc_fork_call_if": _Form("parallel", 2, 4),
    "@__kmpc_fork_teams": _Form("teams", 2, 3),
    "@__kmpc_parallel_51": _Form("parallel", 5, 7, True),
    "@__kmpc_parallel_60": _Form("parallel", 5, 7, True),
}


class Capture(NamedTuple):
    value: Abstract
    spelled: Abstract
    position: int | None = None  # among the call's operands, unless it is passed in memory
    offset: int | None = None  # in the struct into which flang packs them all
    size: int = 0  # of its slot there


class Fork(NamedTuple):
    construct: str
    outlined: Function
    captures: list[Capture]


def is_fork(instruction: Instruction) -> bool:
    return instruction.call is not None and direct_callee(instruction) in _FORMS


def fork_at(unit: Unit, trace: Trace, point: Point) -> Fork | None:
    instruction = point.instruction
    form = _FORMS.get(direct_callee(instruction) or "")
    target = trace.value(instruction, form.outlined) if form and len(instruction.operands) > form.outlined else None
    outlined = unit.module.function(target.base.name or "") if isinstance(target, Pointer) else None
    if form is None or outlined is None:
        return None
    positions = range(form.first, len(instruction.operands))
    captures = [Capture(*trace.operands.pair(instruction, position), position) for position in positions]
    if form.is_listed and captures:
        captures = [Capture(*each[:2]) for each in _unpacked(unit, trace, point, captures[0].value)]
    if unit.is_fortran and len(captures) == 1:
        captures = list(_unpacked(unit, trace, point, captures[0].value))
    return Fork(form.construct, outlined, captures)


def handover_at(unit: Unit, trace: Trace, point: Point) -> Fork | None:
    """On a device, flang also outlines what it calls itself, and each loop's body for the runtime to call."""
    call = point.instruction
    if is_fork(call):
        return fork_at(unit, trace, point)
    callee = direct_callee(call) or ""
    if callee == "@__kmpc_omp_task" and call.operands:
        return _task(unit, trace, point)
    is_loop = bool(_DEVICE_LOOP.match(callee)) and len(call.operands) > 2
    target = trace.value(call, 1) if is_loop else None
    name = (target.base.name if isinstance(target, Pointer) else callee) or ""
    outlined = unit.module.function(name) if call.operands and OUTLINED.search(name) else None
    if outlined is None:
        return None
    return Fork("loop", outlined, list(_unpacked(unit, trace, point, trace.value(call, 2 if is_loop else -1))))


def _task(unit: Unit, trace: Trace, point: Point) -> Fork | None:
    """Its captures are copied to memory of the runtime's, between its allocation and this call that starts it."""
    task = trace.value(point.instruction, -1)
    made = task.base.point if isinstance(task, Pointer) else None
    if made is None or direct_callee(made.instruction) != "@__kmpc_omp_task_alloc" or not made.instruction.operands:
        return None
    entry = trace.value(made.instruction, -1)
    outlined = unit.module.function(entry.base.name or "") if isinstance(entry, Pointer) else None
    captures: list[Capture] = []
    for between in trace.sequence[made.index + 1 : point.index]:
        each = between.instruction
        is_copy = each.call is not None and len(each.operands) > 2 and effects_of(unit, each).is_copy
        at = trace.value(each, int(not is_copy)) if is_copy or each.opcode == "store" else None
        if not isinstance(at, Pointer) or at.base.location != task or not isinstance(at.offset, int):
            continue
        if is_copy:
            captures += _unpacked(unit, trace, between, trace.value(each, 1)) if at.offset == 0 else ()
        elif is_scalar(each.types[0]):
            size = unit.layout.store_size(each.types[0]) or 0
            captures.append(Capture(*trace.operands.pair(each, 0), None, at.offset, size))
    return Fork("task", outlined, captures) if outlined else None


def _unpacked(unit: Unit, trace: Trace, point: Point, address: Abstract) -> Iterator[Capture]:
    """What a temporary struct or array holds."""
    if not isinstance(address, Pointer) or not address.base.is_temporary or address.base.type is None:
        return
    reader = trace.reader.scratch(point)
    for offset, type in _slots(unit, address.base.type):
        if size := unit.layout.store_size(type):
            at = address + offset
            stores = trace.stores_to(at)  # a call of the runtime may come between the only store and the fork
            pair = trace.operands.load(
                reader, stores[0].after if len(stores) == 1 else point.memory, (at, at), type, size
            )
            yield Capture(*pair, None, offset, size)


def _slots(unit: Unit, type: Type) -> list[tuple[int, Type]]:
    type = unit.layout.resolve(type)
    if isinstance(type, StructType):
        return list(zip(unit.layout.offsets(type) or (), type.fields, strict=False))[:_MOST_CAPTURES]
    count = min(type.count, _MOST_CAPTURES) if isinstance(type, ArrayType) else 0
    return [(number * unit.layout.pointer_size(), PTR) for number in range(count)]


def object_at(namer: Namer, address: Pointer) -> Place | None:
    """The variable, or the member of one, whose own storage starts at an address that is passed on."""
    place = _original_of(namer, address) or namer.resolver.resolve(
        address, evidence_of(namer.resolver.unit, address), namer.point
    )
    if place is None or place.ties or place.path.rest != 0 or place.variable is None:
        return None
    return place if place.root.via is Via.OBJECT or place.root.is_reference or place.path.member else None


def _original_of(namer: Namer, copy: Pointer) -> Place | None:
    """flang hands on an assumed-shape dummy in a descriptor of its own, with the same base, extents and strides."""
    resolver, slot = namer.resolver, copy.base
    unit, trace = resolver.unit, resolver.trace
    layout = layout_of(slot.type, unit.module) if slot.is_temporary and slot.type and copy.offset == 0 else None
    if layout is None or layout.rank is None or namer.point is None:
        return None
    cells = DescriptorCells.at(
        unit, trace.operands, trace.reader.scratch(namer.point), namer.point.memory, (copy, copy)
    )
    base = cells.base[1]
    original = base.base.address if isinstance(base, Pointer) and base.offset == 0 else None
    place = resolver.of_load(base.base) if isinstance(base, Pointer) and original else None
    array = place.type.bare if place else None
    if original is None or not isinstance(array, Array) or array.attribute != "assumed-shape":
        return None
    fields = [(dimension, part) for dimension in range(layout.rank) for part in (EXTENT, STRIDE)]
    loads = (sole_symbol(cells.dimension(*field)[1]) for field in fields)
    is_whole = all(
        load and load.address == original + layout.dim(*field) for load, field in zip(loads, fields, strict=True)
    )
    return place if is_whole and len(array.subranges) == layout.rank else None


def forkers_of(unit: Unit, outlined: Function) -> list[Function]:
    """The function that forks it, then the one that forks that, found without reading any body. Where its routine
    was also inlined, what holds in the routine itself holds in each copy."""
    module, chain = unit.module, [outlined]
    while len(chain) <= _DEEPEST_NEST and OUTLINED.search(name := chain[-1].name):
        lines = (module.buffer.line_of(token.start) for token in module.occurrences(name))
        users = dict.fromkeys(filter(None, map(module.function_at, lines)))
        forkers = [function for function in users if function not in chain]
        if len(forkers) > 1:
            forkers = [function for function in forkers if name.startswith(f"{function.name}.")]
        if len(forkers) != 1:
            break
        chain += forkers
    return chain[1:]

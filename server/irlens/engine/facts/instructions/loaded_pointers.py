"""The type of a pointer that was loaded from a place that has none, such as a class that is only declared."""

from __future__ import annotations

from math import gcd

from irlens.debuginfo.demangle import demangle
from irlens.debuginfo.types import SourceType
from irlens.engine.facts.model import Fact
from irlens.engine.interpretation.trace import Trace
from irlens.engine.places.evidence import Access
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Poly
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import FloatType, NamedType, PointerType, VectorType
from irlens.ir.values import Instruction

_MOST_USES = 48
_DEEPEST = 3


def describe(fact: Fact, unit: Unit, trace: Trace, load: Instruction, access: Access) -> None:
    if access.kind != "pointer" or access.lanes > 1:
        return
    if type := _by_tag(unit, access.tag):
        fact.type, fact.basis, fact.evidence = type, "inferred", "its alias tag"
    elif not unit.is_fortran and unit.info.present and (type := _by_use(unit, trace, load, 1)):
        fact.type, fact.basis, fact.evidence = type, "inferred", "how it is indexed"


def _by_tag(unit: Unit, tag: str) -> SourceType | None:
    depth, _, name = tag.partition(" ")
    type: SourceType | None = None
    if name.startswith("_ZTS"):
        type = next((each for each in unit.info.records_named(name) if each.identifier in (None, name)), None)
        type = type or unit.named_class(demangle(name).removeprefix("typeinfo name for "))
    elif name in ("float", "double"):
        type = unit.info.basic("float", 4 if name == "float" else 8)
    if type is None or depth not in ("p1", "p2", "p3"):
        return None
    for _ in range(int(depth[1])):
        type = unit.info.pointer_to(type)
    return type


def _by_use(unit: Unit, trace: Trace, load: Instruction, depth: int) -> SourceType | None:
    """Only if it is indexed one element at a time: a wider stride, or none, fits a struct as well. The IR does not
    tell an integer's sign, so those are left out."""
    for step in trace.users.get(load.result or "", [])[:_MOST_USES]:
        is_indexed = step.opcode == "getelementptr" and any(isinstance(index, str) for index in step.operands[1:2])
        if (
            is_indexed
            and isinstance(step.source_type, NamedType)
            and (record := unit.info.for_ir_type(step.source_type))
        ):
            return unit.info.pointer_to(record)
    pointer = trace.operands.result(load)[0]
    uses = trace.accesses.get(pointer.base, [])[:_MOST_USES] if isinstance(pointer, Pointer) else []
    types = {use.type if use.opcode == "load" else use.types[0] for use in uses}
    elements = {type.element if isinstance(type, VectorType) else type for type in types}
    if len(elements) != 1 or not isinstance(pointer, Pointer) or pointer.offset != 0:
        return None
    (element,) = elements
    size = unit.layout.size(element)
    if not any(_stride(trace, use) == size for use in uses):
        return None
    if isinstance(element, FloatType) and size in (4, 8):
        return unit.info.pointer_to(unit.info.basic("float", size))
    loads = [use for use in uses if use.opcode == "load"] if isinstance(element, PointerType) else []
    inner = {_by_use(unit, trace, each, depth + 1) for each in loads if depth < _DEEPEST} - {None}
    return unit.info.pointer_to(only) if len(inner) == 1 and (only := inner.pop()) else None


def _stride(trace: Trace, use: Instruction) -> int:
    address = trace.value(use, -1)
    offset = address.offset if isinstance(address, Pointer) else 0
    return gcd(*offset.terms.values()) if isinstance(offset, Poly) else 0

"""Facts as the JSON records that docs/json.md describes. A key whose value is unknown is left out."""

import math
from typing import Any, TypeAlias

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.locations import Location
from irlens.debuginfo.spelling import canonical, spell
from irlens.debuginfo.types import SourceType
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Allocation, Argument, Constant, Descriptor, Fact, Loop, SourceObject, Temporary
from irlens.features.common.subjects import Subject, global_subject, source_of, subjects_of
from irlens.ir.module import Function, GlobalVariable
from irlens.syntax.names import name_text

Json: TypeAlias = dict[str, Any]

_STATEMENT_KEYS = ("stored", "condition", "computes", "returned")


def records(analyzer: Analyzer, symbol: Function | GlobalVariable) -> list[Json]:
    line = analyzer.module.line_of(symbol) + 1
    if isinstance(symbol, GlobalVariable):
        if symbol.error:
            return [{"line": line, "value": symbol.name, "error": symbol.error}]
        found = record(analyzer.info, global_subject(analyzer, symbol))
        return [found] if found else []
    body = _body_records(analyzer, symbol) if symbol.is_definition else []
    error = symbol.error or (symbol.is_definition and analyzer.facts(symbol).error)
    return [{"line": line, "function": name_text(symbol.name), "error": error}, *body] if error else body


def _body_records(analyzer: Analyzer, function: Function) -> list[Json]:
    instructions = [instruction for instruction in function.body.instructions if not instruction.debug]
    info = analyzer.info
    return [found for subject in subjects_of(analyzer, function, instructions) if (found := record(info, subject))]


def record(info: DebugInfo, subject: Subject) -> Json | None:
    """None if nothing is known but where the instruction stands."""
    said = _fact(subject.fact) if subject.fact else {}
    if subject.instruction and subject.instruction.error:
        said["error"] = subject.instruction.error
    if not said:
        return None
    found: Json = {"line": subject.line + 1}
    if subject.function:
        found["function"] = name_text(subject.function.name)
    if subject.name:
        found["value"] = subject.name
    found.update(said)
    if source := source_of(info, subject):
        found["source"] = source_json(source)
    return found


def source_json(location: Location) -> Json:
    found = _frame(location)
    calls = []
    while location.inlined_at:
        location = location.inlined_at
        calls.append(_frame(location))
    if calls:
        found["inlined_at"] = calls
    return found


def _frame(location: Location) -> Json:
    return known(
        file=location.file, line=location.line or None, column=location.column or None, function=location.function
    )


def known(**values: object) -> Json:
    return {key: value for key, value in values.items() if value is not None}


def _fact(fact: Fact) -> Json:
    found = _object(fact.expr, fact.type)
    if fact.basis:
        found["basis"] = fact.basis
    if fact.user_expr:
        found["user_expr"] = fact.user_expr
    for key in _STATEMENT_KEYS:
        if exact := getattr(fact, key):
            found[key] = exact
        if fact.for_user and (own := getattr(fact.for_user, key)) and own != exact:
            found[f"user_{key}"] = own
    if fact.allocation:
        found["allocation"] = allocation_json(fact.allocation)
    if fact.candidates:
        found["candidates"] = _objects(fact.candidates)
    if fact.covers:
        found["covers"] = _objects(fact.covers)
    if fact.unknown:
        found["unknown"] = fact.unknown
    if fact.callee:
        found["callee"] = fact.callee
    if fact.arguments is not None:
        found["arguments"] = [_argument(argument) for argument in fact.arguments]
    if fact.descriptors:
        found["descriptors"] = [_descriptor(descriptor) for descriptor in fact.descriptors]
    if fact.descriptor_field:
        found["descriptor_field"] = fact.descriptor_field
    if fact.loop:
        found["loop"] = loop_json(fact.loop)
    if fact.constant is not None:
        found["constant"] = _constant(fact.constant)
    if fact.summary:
        found["summary"] = fact.summary
    return found


def _object(expr: str | None, source_type: SourceType | None) -> Json:
    found: Json = {"expr": expr} if expr else {}
    if source_type:
        found["type"] = spell(source_type)
        found["canonical"] = canonical(source_type)
    return found


def _objects(objects: list[SourceObject]) -> list[Json]:
    return [_object(each.expr, each.type) for each in objects]


def allocation_json(allocation: Allocation) -> Json:
    return known(
        storage=allocation.storage,
        allocator=allocation.allocator,
        **_object(None, allocation.element),
        count=allocation.count,
        bytes=allocation.bytes,
        shape=[list(bounds) for bounds in allocation.shape] if allocation.shape else None,
        classes=allocation.classes or None,
        loop_depth=allocation.loop_depth,
        **(_temporary(allocation.temporary) if allocation.temporary else {}),
    )


def _temporary(why: Temporary) -> Json:
    return known(temporary=why.cause, reason=why.reason, holds=why.holds, target=why.target, condition=why.condition)


def _argument(argument: Argument) -> Json:
    found = known(
        parameter=argument.parameter,
        **_object(argument.expr, argument.type),
        constant=_constant(argument.constant),
        pointee=argument.pointee and _object(None, argument.pointee),
        copy_in=argument.copy_in or None,
    )
    if into := argument.points_into:
        allocation = into.allocation and allocation_json(into.allocation)
        found["points_into"] = known(expr=into.expr, allocation=allocation, offset=into.offset)
    return found


def _descriptor(descriptor: Descriptor) -> Json:
    return known(
        operand=descriptor.operand,
        expr=descriptor.expr,
        rank=descriptor.rank,
        elem_len=descriptor.elem_len,
        type=descriptor.type,
        attribute=descriptor.attribute,
        dynamic_type=descriptor.dynamic_type,
        contiguous=descriptor.contiguous,
        dims=[known(lower=dim.lower, extent=dim.extent, stride=dim.stride) for dim in descriptor.dims],
    )


def loop_json(loop: Loop) -> Json:
    accesses = [known(expr=access.expr, mode=access.mode, pattern=access.pattern) for access in loop.accesses]
    shape = known(role=loop.role, width=loop.width, interleave=loop.interleave, unroll=loop.unroll, trips=loop.trips)
    return shape | known(guard=loop.guard, dead=loop.dead if loop.guard else None, accesses=accesses)


def _constant(constant: "Constant | None") -> object:
    """JSON has no number for an infinity or a NaN, so those are strings."""
    if isinstance(constant, list):
        return [_constant(element) for element in constant]
    if isinstance(constant, float) and not math.isfinite(constant):
        return str(constant)
    return constant

"""Facts about a call: its callee, and each argument as it would be written."""

from __future__ import annotations

from irlens.debuginfo.demangle import source_name
from irlens.engine.expressions.naming import Namer
from irlens.engine.expressions.text import Binds, address_of
from irlens.engine.facts.instructions.arguments import ObjectOf, Passing
from irlens.engine.facts.model import Argument, Descriptor, Fact
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.signatures import parameter_names, source_positions
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import Poly
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import PTR, PointerType


def describe_call(fact: Fact, namer: Namer, passed: dict[int, Descriptor], object_of: ObjectOf | None) -> None:
    point, resolver = namer.point, namer.resolver
    assert point is not None and point.instruction.call is not None
    callee, signature = resolver.unit.callee(point.instruction), resolver.callees.signature(point)
    fact.callee = _callee_text(namer, point)
    names = parameter_names(resolver.unit, callee) if callee and not fact.is_brief else []
    positions = source_positions(signature, point.instruction.call.argument_attributes) if signature else []
    fact.arguments = []
    for position in range(len(point.instruction.operands)):
        argument = Argument(names[position] if position < len(names) else None, descriptor=passed.get(position))
        at = positions[position] if position < len(positions) else None
        # Half of a struct that is passed in two registers is no address of that struct.
        is_half = positions.count(at) > 1 and isinstance(point.instruction.types[position], PointerType)
        wanted = signature.types[at] if signature and at is not None and not is_half else None
        Passing(namer, point, position, argument, wanted).describe(object_of)
        fact.arguments.append(argument)


def _callee_text(namer: Namer, point: Point) -> str | None:
    resolver, call = namer.resolver, point.instruction.call
    if name := direct_callee(point.instruction):
        callee = resolver.unit.callee(point.instruction)
        subprogram = resolver.unit.info.subprogram(callee) if callee else None
        if subprogram is None:
            return source_name(name)
        return subprogram.name if subprogram.language == "fortran" else subprogram.qualified_name
    if dispatch := resolver.callees.dispatch(point):
        receiver, method = namer.place(dispatch.receiver), dispatch.method.name
        if namer.is_fortran:
            return f"{receiver.text}%{method}"
        pointer = address_of(receiver)
        return f"{receiver.text}.{method}" if pointer.text[0] == "&" else f"{pointer.at_least(Binds.ATOM)}->{method}"
    value = resolver.trace.operands.spelled(call.callee, PTR) if call else None
    text = namer.value(value).text if isinstance(value, (Pointer, Poly)) else "?"
    return None if text[0] in "%?" else text

"""Facts about a call: its callee, and each argument as it would be written."""

from __future__ import annotations

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.type_names import without_template_arguments
from irlens.engine.expressions.methods import receiver_in_rust
from irlens.engine.expressions.tree import is_nameless
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.instructions.arguments import ObjectOf, Passing
from irlens.engine.facts.model import Argument, Descriptor, Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.callees import Dispatch
from irlens.engine.places.signatures import parameter_names, source_positions
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import Poly
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import PTR, PointerType


def describe_call(fact: Fact, namer: Namer, passed: dict[int, Descriptor], object_of: ObjectOf | None) -> None:
    point, resolver = namer.point, namer.resolver
    assert point is not None and point.instruction.call is not None
    callee, signature = resolver.unit.callee(point.instruction), resolver.callees.signature(point)
    fact.callee = _callee_text(fact, namer, point)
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


def _callee_text(fact: Fact, namer: Namer, point: Point) -> str | None:
    resolver, call = namer.resolver, point.instruction.call
    if name := direct_callee(point.instruction):
        callee = resolver.unit.callee(point.instruction)
        subprogram = resolver.unit.info.subprogram(callee) if callee else None
        if subprogram is None:
            return source_name(name)
        if callee and namer.user_only and (receiver := receiver_in_rust(namer.computation(), point, callee)):
            fact.has_receiver = True
            return namer.language.method_of(namer.as_shown(receiver), without_template_arguments(subprogram.name))
        return subprogram.name if subprogram.language == "fortran" else subprogram.qualified_name
    if dispatch := resolver.callees.dispatch(point):
        fact.has_receiver = dispatch.is_first or _takes_first(namer, point, dispatch)
        return namer.language.method_of(namer.as_shown(namer.place(dispatch.receiver)), dispatch.method.name)
    value = resolver.trace.operands.spelled(call.callee, PTR) if call else None
    pointer = namer.value(value) if isinstance(value, (Pointer, Poly)) else None
    return None if pointer is None or is_nameless(pointer) else namer.text(pointer)


def _takes_first(namer: Namer, point: Point, dispatch: Dispatch) -> bool:
    """Whether the object is the call's first argument. A Fortran binding may be `nopass`, or pass it later."""
    trace, call = namer.resolver.trace, point.instruction
    first = trace.spelled(call, 0) if call.operands else None
    if not namer.conventions.passes_by_reference:
        return isinstance(first, Pointer) and first.base is dispatch.receiver.address.base
    found = dict(descriptors.passed(namer.resolver, point)).get(0)
    return found is not None and descriptors.tree_of(namer, found) == namer.place(dispatch.receiver)

"""What a store assigns, a branch tests, a function returns, and arithmetic computes."""

from __future__ import annotations

from irlens.debuginfo.types import Record
from irlens.engine.expressions import bit_fields
from irlens.engine.expressions.calls import abridged_call
from irlens.engine.expressions.computations import COMPUTING
from irlens.engine.expressions.designators import sole_name
from irlens.engine.expressions.intrinsics import function_of
from irlens.engine.expressions.tree import LIBRARY, NULL_POINTER, UNKNOWN, Constant, Expr, IrName, Name, Old, Private
from irlens.engine.facts.model import Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import accesses
from irlens.engine.places.accumulators import is_reduction
from irlens.engine.places.evidence import Access
from irlens.engine.places.fit import same_type
from irlens.engine.places.places import Place
from irlens.engine.unit import direct_callee
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import PointerType, StructType
from irlens.ir.values import Instruction
from irlens.syntax.keywords import CASTS


def is_computing(instruction: Instruction) -> bool:
    if instruction.call:
        return instruction.result is not None and function_of(direct_callee(instruction) or "") is not None
    return instruction.opcode in COMPUTING and (
        instruction.opcode == "select" or not isinstance(instruction.type, PointerType)
    )


def _text(namer: Namer, expr: Expr | None) -> str | None:
    """None unless there is something in it that the line does not have: a name, or a constant on its own."""
    if expr is None:
        return None
    if expr == NULL_POINTER and not namer.user_only:  # a record is for tools, and C's `NULL` is only a macro
        expr = namer.language.PLAIN_NULL
    elif isinstance(expr, Constant) and isinstance(expr.value, float) and not namer.user_only:
        expr = Constant(expr.value)  # without its suffix, it is a number to any tool
    text, expr = namer.text(expr, wide=True), namer.as_shown(expr)
    if expr.marks & LIBRARY and any(isinstance(part, Private) for part in expr.walk()):
        return None
    return text if expr.is_complete or any(isinstance(part, Name) for part in expr.walk()) else None


def describe_store(fact: Fact, namer: Namer, store: Point, place: Place | None, access: Access | None) -> None:
    instruction = store.instruction
    if isinstance(instruction.types[0], StructType) and fact.descriptors:
        return
    is_object = place is not None and not place.is_descriptor and not fact.descriptors
    computation = namer.computation(fact.tree, keeps_guards=is_object and fact.expr is not None)
    if place and accesses.is_bit_field(place):
        fact.stored = _text(namer, bit_fields.stored(computation, store))
        return
    is_whole = is_object and place and access and place.type.bare.size == access.size // access.lanes
    value: Expr | None = computation.operand(instruction, 0, place.type if place and is_whole else None)
    made = namer.resolver.trace.body.definitions.get(str(instruction.operands[0]))
    is_new = isinstance(value, IrName) and made is not None and direct_callee(made) in ALLOCATORS and is_object
    # A parameter on its way to its slot, or a value whose debug record came before its store.
    if is_new or (value is not None and value == fact.tree):
        value = computation.result(made) if made and made.opcode != "load" else None
        if value and isinstance(fact.tree, Name):
            value = (_before_store if namer.user_only else _before_record)(value, fact.tree)
    if made and is_object and (value is None or isinstance(value, IrName)):
        converted = computation.made_by(made.result or "", *CASTS)
        call = namer.resolver.trace.body.definitions.get(str(converted.operands[0])) if converted else made
        value = (call and abridged_call(computation, call)) or value
    fact.stored = _text(namer, value)


def _before_store(expr: Expr, variable: Name) -> Expr:
    """To a reader the variable has its old value until the store."""
    return variable if expr == Old(variable) else expr.changed(lambda part: _before_store(part, variable))


def _before_record(expr: Expr, variable: Name) -> Expr:
    """To a debugger the variable has its new value already, though its memory has the old one until the store."""
    if isinstance(expr, Old):
        return expr
    return Old(expr, expr.type) if expr == variable else expr.changed(lambda part: _before_record(part, variable))


def describe_copy(fact: Fact, namer: Namer, point: Point) -> None:
    """A `memcpy` from one whole object to another of its type is an assignment."""
    resolver, instruction = namer.resolver, point.instruction
    if not fact.expr or fact.type is None or fact.descriptors or not effects_of(resolver.unit, instruction).is_copy:
        return
    source, size = resolver.trace.spelled(instruction, 1), resolver.trace.value(instruction, 2)
    is_whole = isinstance(size, int) and size == fact.type.bare.size and isinstance(fact.type.bare, Record)
    if is_whole and isinstance(size, int) and isinstance(source, Pointer):
        place = resolver.of_access(source, Access(size, "block"), point)
        name = sole_name(namer.afresh(), place) if place and same_type(place.type, fact.type) else None
        fact.stored = namer.text(name) if name and name.is_complete else None


def describe_branch(fact: Fact, namer: Namer, point: Point) -> None:
    instruction, computation = point.instruction, namer.computation()
    if instruction.opcode == "switch":
        fact.condition = _text(namer, computation.operand(instruction, 0))
    elif instruction.operands:
        fact.condition = _text(namer, computation.condition(instruction.operands[0]))


def describe_return(fact: Fact, namer: Namer, point: Point) -> None:
    instruction, resolver = point.instruction, namer.resolver
    if instruction.operands:
        subprogram = resolver.unit.info.subprogram(resolver.trace.function)
        types = subprogram.signature.types if subprogram and subprogram.signature else ()
        size = resolver.unit.layout.store_size(instruction.types[0])
        wanted = types[0] if types and types[0].bare.size == size else None
        fact.returned = _text(namer, namer.computation(keeps_guards=True).operand(instruction, 0, wanted))


def describe_result(fact: Fact, namer: Namer, point: Point) -> None:
    instruction = point.instruction
    if fact.label and is_reduction(instruction):
        fact.label += ", from its lanes"
        return
    fact.computes = _text(namer, namer.computation().result(instruction) or UNKNOWN)  # another frame may do better
    if instruction.opcode == "select" and not fact.is_brief:
        fact.condition = _text(namer, namer.computation().condition(instruction.operands[0]))

"""What an instruction computes, as the source would write it.

The interpreter's polynomials forget widths, signs and the order of floating-point operations, and a statement needs
all three. So this follows the instructions themselves, down to operands that have a name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from irlens.debuginfo.types import SourceType
from irlens.engine.expressions import (
    arithmetic,
    bit_fields,
    casts,
    choices,
    conditions,
    intrinsics,
    literals,
    loads,
    numbers,
    reals,
    vectors,
)
from irlens.engine.expressions.calls import call_result
from irlens.engine.expressions.scalars import (
    Scalar,
    bits_of,
    constant_integer,
    element_of,
    is_narrower,
    named_integer,
)
from irlens.engine.expressions.signs import is_never_negative
from irlens.engine.expressions.tree import CALL, UNKNOWN, WIDEST, Call, Constant, Expr, IrName, Operation, says_nothing
from irlens.engine.interpretation.conversions import forgotten
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places.resolver import pointee_of
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Poly, linear, sole_symbol
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.types import FloatType, FunctionType, IntType, PointerType, Type, VectorType
from irlens.ir.values import Instruction, Value
from irlens.syntax.keywords import BINARY, CASTS

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

_MOST_STEPS = 64  # instructions that one expression may spell out
_DEEPEST = 24
_LONGEST = 160  # a part that is longer goes by its IR name
_INDEX_BITS = 64

_SPELLERS: dict[str, Callable[[Computation, Instruction], Scalar | None]] = {
    **dict.fromkeys(BINARY, arithmetic.binary),
    **dict.fromkeys(CASTS, casts.conversion),
    "fneg": reals.negation,
    "icmp": conditions.truth,
    "fcmp": conditions.truth,
    "select": choices.choice,
    "phi": choices.merged,
    "load": loads.loaded,
    "insertelement": vectors.built,
    "shufflevector": vectors.shuffled,
    "extractelement": vectors.lane,
    "extractvalue": intrinsics.checked,
}
_TO_REAL = ("sitofp", "uitofp", "fptrunc")
COMPUTING = frozenset((*BINARY, *CASTS, "fneg", "icmp", "fcmp", "select"))


class Computation:
    """One statement at the builder's instruction. `given` has trees for IR values that are not to be spelled out.
    `target` is the place that the statement assigns. With `keeps_guards`, all of it is the program's own, even a
    `max(0, n)`."""

    # Where each IR name and call has a statement of its own, operations on them are written out, and no call abridged.
    DEFINES_IR_NAMES = False

    def __init__(
        self,
        builder: Builder,
        given: dict[str, Expr] | None = None,
        target: Expr | None = None,
        keeps_guards: bool = False,
    ) -> None:
        self.builder = builder
        self.point = builder.point
        self.target = target
        self.is_argument = False  # then `8*n` stands for the `n * sizeof` that it is, with no cast
        self.trace, self.unit = builder.resolver.trace, builder.resolver.unit
        self._given = given or {}
        self.keeps_guards = keeps_guards or not builder.conventions.guards_extents
        self._known: dict[str, Scalar] = {}
        self._steps = 0

    def operand(self, instruction: Instruction, position: int, wanted: SourceType | None = None) -> Expr:
        """With `wanted`, a constant is written as that type's: as an enumerator, a character or a truth value."""
        value, type = instruction.operands[position], instruction.types[position]
        if isinstance(type, PointerType) and wanted:
            return self.pointer(value, type, wanted)
        found = self.scalar(value, type)
        if is_variadic(instruction, position) and not isinstance(found.expr, Constant):  # nothing converts it
            found = casts.with_own_type(self, found, type)
        return literals.as_type(self.builder, found.expr, wanted)

    def condition(self, value: Value, holds: bool = True) -> Expr:
        """What is true if the `i1` is, or without `holds`, if it is not."""
        return conditions.condition(self, value, holds)

    def result(self, instruction: Instruction) -> Expr | None:
        """From its operands, whatever variable holds it."""
        found = self._spelled_out(instruction)
        if found and instruction.opcode == "trunc" and not (found.as_signed or found.as_unsigned):
            found = casts.narrowed(self, found, instruction)
        elif found and instruction.opcode in _TO_REAL:
            found = casts.with_own_type(self, found, instruction.type)
        return found.expr if found else None

    def part(self, instruction: Instruction, position: int) -> Scalar:
        return self.scalar(instruction.operands[position], instruction.types[position])

    def made_by(self, value: Value, *opcodes: str) -> Instruction | None:
        """The instruction, if it is of one of these kinds, and no name stands for its result."""
        made = self.trace.body.definitions.get(value) if isinstance(value, str) else None
        if made is None or made.opcode not in opcodes or made not in self.trace.points:
            return None
        return None if self._own_name(made.result or "") else made

    def scalar(self, value: Value, type: Type) -> Scalar:
        if isinstance(value, str) and value[0] == "%":
            if (found := self._known.get(value)) is None:
                found = self._known[value] = self._local(value, type)
            return found
        if isinstance(type, VectorType):
            return vectors.constant(self, value, type)
        known = self.trace.operands.spelled(value, type)
        if isinstance(known, int) and known.bit_length() <= WIDEST:
            if type.text == "i1":
                return Scalar(Constant(bool(known)))
            constant = constant_integer(known)  # In Rust it has the type of what it meets.
            return constant if self.builder.conventions.converts_silently else constant._replace(width=bits_of(type))
        if isinstance(known, float):
            return literals.real(self.unit, known, type)
        return self.leaf(self.builder.afresh().value(known), value, type)

    def pointer(self, value: Value, type: Type, wanted: SourceType | None = None) -> Expr:
        if isinstance(value, str) and value in self._given:
            return self._given[value]
        spelled = self.trace.operands.spelled(value, type)
        if not isinstance(spelled, Pointer):
            return IrName(value) if isinstance(value, str) else UNKNOWN
        builder = self.builder.afresh()
        name = (
            builder.typed_pointer(spelled, pointee_of(wanted)).expr
            if self.is_argument
            else builder.as_value(spelled, wanted)
        )
        made = self.made_by(value, "select", "phi") if isinstance(name, IrName) else None
        chosen = self._spelled_out(made) if made else None
        return chosen.expr if chosen and self.builder.as_shown(chosen.expr).is_complete else name

    def leaf(self, expr: Expr, value: Value, type: Type) -> Scalar:
        element = element_of(type)
        if isinstance(element, IntType):
            return named_integer(expr, element.bits, self.is_never_negative(value))
        return Scalar(expr, width=bits_of(type), is_real=isinstance(element, FloatType))

    def is_never_negative(self, value: Value) -> bool:
        return is_never_negative(self.trace, self.builder.point, value)

    def deeper(self) -> bool:
        """Whether there is room to spell out one more instruction."""
        self._steps += 1
        return self._steps <= _MOST_STEPS and self.builder.computing < _DEEPEST

    def _local(self, name: str, type: Type) -> Scalar:
        """The variable that holds it, else the place that does, else its own expression, else its IR name."""
        if isinstance(type, PointerType):
            return self.leaf(self.pointer(name, type), name, type)
        if own := self._own_name(name):
            return self.leaf(own, name, type)
        if unrecorded := self._unrecorded(name, type):
            return unrecorded
        spelled, made = self.trace.operands.spelled(name, type), self.trace.body.definitions.get(name)
        if isinstance(spelled, (int, float)) and (made is None or made.opcode != "load" or self._is_temporary(made)):
            return self.scalar(spelled, type)
        opcode = made.opcode if made and made in self.trace.points else ""
        held = self._holder(name, spelled, type) if isinstance(spelled, Poly) else None
        if held or (opcode not in ("load", *CASTS) and (held := self._kept(name))):
            return self.leaf(held, name, type)
        is_guarded = not self.keeps_guards and isinstance(spelled, Poly) and _has_bits(type, _INDEX_BITS)
        is_guarded = is_guarded and isinstance(spelled, Poly) and unguarded(spelled, is_count=False) != spelled
        found = self._spelled_out(made) if made and opcode and not is_guarded else None
        if found and found.expr.length <= _LONGEST and not says_nothing(found.expr):
            return found
        if made and opcode == "phi" and isinstance(spelled, Poly) and _is_trivial(self.trace, made, spelled):
            return self._same_on_each_path(made)
        is_plain = isinstance(spelled, Poly) and (is_guarded or not self._is_spelled_by_instruction(spelled, opcode))
        expr = self.builder.afresh().number(spelled) if is_plain and isinstance(spelled, Poly) else None
        is_a_part = expr is not None and is_narrower(expr, type) and _is_given(spelled, name)
        if expr is None or says_nothing(expr) or is_a_part:
            expr = numbers.old_variable(self.builder, name) or IrName(name)
        return self.leaf(expr, name, type)

    def _same_on_each_path(self, phi: Instruction) -> Scalar:
        first, *others = (forgotten(self.trace, each, phi.type) for each in phi.operands)
        is_same = all(each == first for each in others) and self.deeper()
        return self.part(phi, 0) if is_same else self.leaf(IrName(phi.result or ""), phi.result or "", phi.type)

    def _is_spelled_by_instruction(self, spelled: Poly, opcode: str) -> bool:
        """The polynomial would say the same again, without signs and widths."""
        return opcode in COMPUTING or ((symbol := sole_symbol(spelled)) is not None and symbol.kind is Kind.OPERATION)

    def _is_temporary(self, load: Instruction) -> bool:
        address = self.trace.value(load, 0)
        return isinstance(address, Pointer) and address.base.is_temporary

    def _own_name(self, name: str) -> Expr | None:
        """A variable whose debug record has just this IR value."""
        if given := self._given.get(name):
            return given
        return numbers.variable_bound_to(self.builder, name) if name in self.trace.variables.by_operand else None

    def _unrecorded(self, name: str, type: Type) -> Scalar | None:
        """A name for a value that no debug record gives as it is."""
        if gathered := loads.accumulated(self.builder.afresh(), name):
            return self.leaf(gathered, name, type)
        return numbers.widened_variable(self.builder, name)

    def _holder(self, name: str, value: Poly, type: Type) -> Expr | None:
        """A variable with the same polynomial may hold another conversion of the value."""
        found = linear(value)
        if found and found[0] in self.builder.stand_ins and value == found[0].number:
            return None if forgotten(self.trace, name, type) else self.builder.stand_ins[found[0]]
        return numbers.variable_holding(self.builder.afresh(), value, (name, type))

    def _kept(self, name: str) -> Expr | None:
        return loads.kept(self.builder.afresh(), name) if self.builder.point else None

    def _spelled_out(self, instruction: Instruction) -> Scalar | None:
        for type in instruction.types:
            if isinstance(type, IntType) and type.bits > WIDEST:
                return None
        if not self.deeper():
            return None
        self.builder.computing += 1
        try:
            if instruction.opcode == "freeze":
                return self.part(instruction, 0)
            if instruction.call:
                return self._called(self.trace.points[instruction])
            speller = _SPELLERS.get(instruction.opcode)
            found = bit_fields.taken(self, instruction) or (speller(self, instruction) if speller else None)
            is_raw = found and _is_all_raw(found.expr) and not self.DEFINES_IR_NAMES
            return None if is_raw or (found and _repeats_a_call(found.expr)) else found
        finally:
            self.builder.computing -= 1

    @contextmanager
    def _in_arguments(self, call: Point) -> Iterator[None]:
        """Arguments are read before their call, so what the call itself changes does not make them old."""
        builder, now = self.builder, self.builder.point
        outer = self.is_argument, self._known
        if now and now.block is call.block and now.memory is call.after:
            builder.point, self._known = replace(now, memory=call.memory, index=call.index), {}
        self.is_argument = True
        try:
            yield
        finally:
            builder.point, (self.is_argument, self._known) = now, outer

    def _called(self, point: Point) -> Scalar | None:
        instruction = point.instruction
        if found := intrinsics.built_in(self, instruction, direct_callee(instruction) or ""):
            return found
        if point is self.builder.point:
            return None
        with self._in_arguments(point):
            call = call_result(self, point)
        return self.leaf(call, instruction.result or "", instruction.type) if call else None


def is_variadic(instruction: Instruction, position: int) -> bool:
    signature = instruction.call.signature if instruction.call else None
    return isinstance(signature, FunctionType) and signature.variadic and 0 < len(signature.parameters) <= position


def _is_trivial(trace: Trace, phi: Instruction, value: Poly) -> bool:
    are_same = [trace.spelled(phi, at) == value and each != phi.result for at, each in enumerate(phi.operands)]
    return bool(are_same) and all(are_same)


def _is_given(value: Abstract, name: str) -> bool:
    """By a caller or a callee, at this width."""
    symbol = sole_symbol(value)
    return symbol is not None and symbol.name == name and symbol.kind in (Kind.PARAMETER, Kind.CALL)


def _has_bits(type: Type, bits: int) -> bool:
    return isinstance(type, IntType) and type.bits == bits


def _is_all_raw(expr: Expr) -> bool:
    """Then its own IR name says as much, and is shorter."""
    is_operation = isinstance(expr, Operation) and not expr.is_complete
    return is_operation and all(isinstance(part, (IrName, Constant)) for part in expr.parts())


def _repeats_a_call(expr: Expr) -> bool:
    """It would read as two calls, where there is one."""
    calls = [id(part) for part in expr.walk() if type(part) is Call] if expr.marks & CALL else []
    return len(set(calls)) < len(calls)

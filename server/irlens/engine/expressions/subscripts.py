"""A subscript, with the conversions that its polynomial has forgotten: `slots[(uint32_t)handle]`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from irlens.engine.expressions import numbers
from irlens.engine.expressions.scalars import INT_BITS, Scalar, converted, integer_type
from irlens.engine.expressions.tree import CAST, UNKNOWN, Expr, Name
from irlens.engine.interpretation.conversions import forgotten
from irlens.engine.values.arithmetic import binary
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, sole_symbol, symbols_in
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.types import I32, I64, IntType, int_type
from irlens.ir.values import Instruction, Value

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

_CONVERTING = frozenset(("sext", "zext", "and", "ashr", "lshr"))
_LINEAR = frozenset(("add", "sub", "mul", "shl", "or", "xor"))
_LONGEST_TRAIL = 8
_DEEPEST = 5


def subscript(builder: Builder, value: Number | None, address: Pointer) -> Expr:
    """`value` is one of the subscripts that `address` was divided into."""
    plain = builder.number(value)
    if type(value) is not Poly or not builder.conventions.has_unsigned:
        return plain
    exact: Number = value
    for name, index in _indices(address):
        terms = exact.terms if isinstance(exact, Poly) else {}
        if (term := next((term for term in index.terms if term in terms), None)) is None:
            continue
        if index == value and isinstance(plain, Name) and (holder := _better_holder(builder, name, value, plain)):
            return holder
        if (written := _converted(builder, name, value, plain)) is not None:
            if (change := divide_exactly((written - index) * terms[term], index.terms[term])) is None:
                return UNKNOWN
            exact += change
    return plain if exact is value else builder.number(exact)


def _indices(address: Pointer) -> Iterator[tuple[str, Poly]]:
    step = address.trail
    for _ in range(_LONGEST_TRAIL):
        if step is None:
            return
        for operand, index in zip(step.operands, step.indices, strict=True):
            if type(index) is Poly and type(operand) is str:
                yield operand, index
        step = step.previous


def _better_holder(builder: Builder, index: str, value: Poly, plain: Name) -> Expr | None:
    """After `uint32_t low = h`, both variables have the polynomial of `a[h]`."""
    size = plain.type.bare.size if plain.type else None
    is_whole = size == 4 and not forgotten(builder.resolver.trace, index, I64)
    made = builder.resolver.trace.body.definitions.get(index)
    is_extended = made is not None and made.opcode in _CONVERTING
    return numbers.variable_holding(builder, value, (index, I64)) if is_whole and not is_extended else None


def _converted(builder: Builder, operand: Value, whole: Poly, plain: Expr, depth: int = 0) -> Number | None:
    """The operand's polynomial, with its own text for each conversion that `plain`, the text of `whole`, lacks."""
    trace = builder.resolver.trace
    made = trace.body.definitions.get(operand) if type(operand) is str and depth < _DEEPEST else None
    own = trace.operands.result(made)[1] if made else None
    if made is None or type(own) is not Poly or not isinstance(made.type, IntType):
        return None
    if (symbol := sole_symbol(own)) and symbol.name == operand:  # nothing is forgotten
        return None
    if made.opcode in _CONVERTING:
        is_here = not {*symbols_in(own)}.isdisjoint(symbols_in(whole))
        return _conversion(builder, made, own, plain if own == whole else builder.number(own)) if is_here else None
    if made.opcode not in _LINEAR or (symbol and symbol.kind is Kind.OPERATION):
        return None
    parts = [_converted(builder, each, whole, plain, depth + 1) for each in made.operands]
    if not any(parts):
        return None
    left, right = (part or trace.spelled(made, at) for at, part in enumerate(parts))
    opcode = "add" if made.opcode == "or" else made.opcode
    result = binary(trace.reader.scratch(builder.point), opcode, left, right, made.type.bits, ())
    return result if isinstance(result, (int, Poly)) else None


def _conversion(builder: Builder, made: Instruction, own: Poly, plain: Expr) -> Number | None:
    """`plain` is the text of `own`, which is its result."""
    trace, opcode, source = builder.resolver.trace, made.opcode, made.types[0]
    if not isinstance(source, IntType) or not isinstance(operand := trace.spelled(made, 0), Poly):
        return None
    if opcode in ("ashr", "lshr"):
        return _shifted_back(builder, own, operand, source.bits, opcode == "ashr")
    kept = INT_BITS if opcode == "and" else source.bits
    is_signed = None if "nneg" in made.flags else opcode == "sext"
    if _is_read_alike(plain, kept, is_signed) and not forgotten(trace, made.operands[0], int_type(kept)):
        return None
    held = numbers.variable_holding(builder, own, (made.result or "", I32)) if kept < INT_BITS else None
    exact = held or builder.computation().scalar(made.result or "", made.type).expr
    return builder.named(exact) if exact != plain or exact.marks & CAST else None


def _shifted_back(builder: Builder, own: Poly, raised: Poly, bits: int, is_signed: bool) -> Number | None:
    """`(h << 32) >> 30` is four times `(int)h`."""
    parts = ((kept, divide_exactly(raised, 1 << bits - kept)) for kept in (8, 16, 32) if kept < bits)
    kept, part = next((each for each in parts if each[1]), (0, None))
    scale = divide_exactly(own, part) if part else None
    if not scale or _is_read_alike(name := builder.number(part), kept, is_signed):
        return None
    return builder.named(converted(builder.resolver.unit.info, Scalar(name), kept, is_signed).expr) * scale


def _is_read_alike(name: Expr, bits: int, is_signed: bool | None) -> bool:
    """An `int` that is taken as `unsigned` needs no cast, since only a subscript of 2**31 or more would show it."""
    own = integer_type(name)
    if own is None or name.marks & CAST:
        return own is None
    return own[0] == bits and (own[1] != is_signed or (not is_signed and bits >= INT_BITS))

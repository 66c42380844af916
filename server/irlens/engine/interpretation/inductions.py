"""Recognises `start + step*k` after the fact, by comparing a loop's value at its header and at its latches."""

from __future__ import annotations

from irlens.engine.interpretation.trace import Trace
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, sole_symbol, substitute, symbols_in
from irlens.engine.values.reading import Reader
from irlens.engine.values.symbols import Kind, Pointer, Symbol, as_integer
from irlens.ir.blocks import Block
from irlens.ir.body import Body
from irlens.ir.flow import Loop
from irlens.ir.values import Value

_DEEPEST = 12
_NARROWEST_COUNT = 16  # bits: a mask that keeps this many is taken to clear no high bit of a count


def loop_of_phi(trace: Trace, symbol: Symbol) -> Loop | None:
    return trace.body.flow.loops.get(symbol.point.block) if symbol.kind is Kind.LOOP and symbol.point else None


def phis_of(trace: Trace, block: Block) -> list[Symbol]:
    """The symbols that the block's phis made."""
    phis = (instruction for instruction in block.instructions if instruction.opcode == "phi")
    symbols = ((phi, sole_symbol(numeric(trace.operands.result(phi)[0]))) for phi in phis)
    return [symbol for phi, symbol in symbols if symbol and symbol.point and symbol.point.instruction is phi]


def latch_positions(symbol: Symbol, loop: Loop) -> list[int]:
    """Those of a phi's operands that come round the loop."""
    latches = {latch.label for latch in loop.latches}
    labels = symbol.point.instruction.labels if symbol.point else ()
    return [position for position, label in enumerate(labels) if label in latches]


def step_of(trace: Trace, symbol: Symbol) -> Number | None:
    """How far a loop's phi moves in each iteration, if that is always the same."""
    loop = loop_of_phi(trace, symbol)
    if loop is None or symbol.point is None:
        return None
    values = {numeric(trace.value(symbol.point.instruction, position)) for position in latch_positions(symbol, loop)}
    following = values.pop() if len(values) == 1 else None
    if following is None:
        return None
    step = following - symbol.number
    return step if is_invariant(step, loop) else None


def numeric(value: Abstract) -> Number | None:
    """A pointer counts as its address."""
    if isinstance(value, Pointer):
        return as_integer(value)
    return value if isinstance(value, (int, Poly)) else None


def is_invariant(value: Number, loop: Loop) -> bool:
    """Whether all of it was computed before the loop."""
    return all(symbol.point is None or symbol.point.block not in loop.blocks for symbol in symbols_in(value))


def adds_to_counter(body: Body, counter: Value, bits: Value) -> bool:
    """Whether an `or` sets bits that a counter never has, which is how unrolled code adds."""
    phi = body.definitions.get(counter) if isinstance(counter, str) else None
    if phi is None or phi.opcode != "phi" or not isinstance(bits, int) or bits <= 0:
        return False
    parts = (_increment(body, operand, counter) for operand in phi.operands)
    return all(isinstance(part, int) and part % (1 << bits.bit_length()) == 0 for part in parts)


def _increment(body: Body, operand: Value, counter: Value) -> Value:
    """What is added to the counter, or else the operand itself."""
    step = body.definitions.get(operand) if isinstance(operand, str) else None
    return step.operands[1] if step and step.opcode == "add" and step.operands[0] == counter else operand


def with_divisions(reader: Reader, value: Number) -> Number:
    """The optimiser splits a count into `n & -8` and `n & 7`. These are `8*(n/8)` and `n - 8*(n/8)`."""
    return substitute(unguarded(value), lambda symbol: _divided(reader, symbol))


def _divided(reader: Reader, symbol: Symbol) -> Number | None:
    if symbol.operator not in ("&", "|", ">>") or symbol.depth > _DEEPEST:
        return None
    count, mask = symbol.operands
    if not isinstance(count, Poly) or not isinstance(mask, int) or mask == 0:
        return None
    if symbol.operator == "|":  # `n | 1` is `(n & -2) + 1`
        is_low = 0 < mask < 1 << _NARROWEST_COUNT and mask & (mask + 1) == 0
        return quotient(reader, with_divisions(reader, count), mask + 1) * (mask + 1) + mask if is_low else None
    if symbol.operator == ">>":
        return divide_exactly(with_divisions(reader, count), 1 << mask) if 0 < mask < 64 else None
    size = mask & -mask
    if size == 1:
        is_rest = 0 < mask < 1 << _NARROWEST_COUNT and mask & (mask + 1) == 0
        count = with_divisions(reader, count) if is_rest else count
        return count - quotient(reader, count, mask + 1) * (mask + 1) if is_rest else None
    filled = mask + size
    is_rounding = filled & (filled - 1) == 0 and not 0 < filled < 1 << _NARROWEST_COUNT
    return quotient(reader, with_divisions(reader, count), size) * size if is_rounding else None


def quotient(reader: Reader, count: Number, size: int) -> Number:
    """Rounded down, for a count that is not negative."""
    count = unguarded(count)
    if isinstance(count, int):
        return count // size
    found, inner = divide_exactly(count, size), sole_symbol(count)
    if inner and inner.operator == "/" and isinstance(divisor := inner.operands[1], int):
        found = numeric(reader.operation("/", inner.operands[0], divisor * size))
    elif found is None:
        found = numeric(reader.operation("/", count, size))
    assert found is not None
    return found

"""The conversions that polynomials forget: `a`, `(int)a` and `(unsigned)a` are one polynomial, and three numbers."""

from __future__ import annotations

from irlens.engine.interpretation.trace import Trace
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind
from irlens.ir.types import IntType, Type
from irlens.ir.values import Instruction, Value
from irlens.syntax.keywords import BINARY, CASTS

_FOLLOWED = frozenset((*BINARY, *CASTS, "select", "phi", "freeze"))
_MOST_STEPS = 32
LOW_WORD = 0xFFFFFFFF


def forgotten(trace: Trace, value: Value, type: Type) -> set[tuple[str, int]]:
    """Those on the way to a value that may have changed it, each with the bits that it kept. Two values with one
    polynomial are the same number if these are the same."""
    bits = type.bits if isinstance(type, IntType) else 0
    found, seen = set[tuple[str, int]](), [value]
    for each in seen:
        made = trace.body.definitions.get(each) if isinstance(each, str) else None
        if made is None or made.opcode not in _FOLLOWED or not isinstance(made.type, IntType):
            continue
        symbol = sole_symbol(trace.operands.result(made)[1])
        if symbol and symbol.name == each and symbol.kind is not Kind.OPERATION:  # the polynomial starts here
            continue
        is_own = symbol is not None and symbol.operator in ("&", ">>", "/")
        if (kept := _kept_bits(made, made.type.bits, is_own)) is not None and 1 < kept < bits:
            found.add((made.opcode, kept))
        if len(seen) < _MOST_STEPS:
            seen += [part for part in made.operands[made.opcode == "select" :] if part not in seen]
    return found


def _kept_bits(made: Instruction, bits: int, is_own_operation: bool) -> int | None:
    """A conversion may be written as a mask, or as a shift to the left and back. `sext` changes no number."""
    opcode, last = made.opcode, made.operands[-1] if made.operands else None
    if opcode == "zext" and isinstance(source := made.types[0], IntType):
        return None if "nneg" in made.flags else source.bits
    if opcode == "trunc":
        return None if "nsw" in made.flags else bits
    if is_own_operation or not isinstance(last, int):
        return None
    if opcode in ("sdiv", "udiv"):  # `3*a/3` is `a` only if the product did not wrap
        return None if "exact" in made.flags else bits - 1
    return bits - last if opcode in ("ashr", "lshr") else 32 if opcode == "and" and last == LOW_WORD else None

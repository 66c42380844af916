"""Recognises `start + step*k` after the fact, by comparing a loop's value at its header and at its latches."""

from __future__ import annotations

from irlens.engine.contents import Abstract
from irlens.engine.polynomial import Number, Poly, symbols_in
from irlens.engine.symbols import Kind, Pointer, Symbol, as_integer
from irlens.engine.trace import Trace
from irlens.ir.flow import Loop


def loop_of_phi(trace: Trace, symbol: Symbol) -> Loop | None:
    return trace.body.flow.loops.get(symbol.point.block) if symbol.kind is Kind.LOOP and symbol.point else None


def step_of(trace: Trace, symbol: Symbol) -> Number | None:
    """How far a loop's phi moves in each iteration, if that is always the same."""
    loop = loop_of_phi(trace, symbol)
    if loop is None or symbol.point is None:
        return None
    phi, latches = symbol.point.instruction, {latch.label for latch in loop.latches}
    steps = {
        _distance(trace.value(phi, position), symbol) for position, label in enumerate(phi.labels) if label in latches
    }
    step = steps.pop() if len(steps) == 1 else None
    return step if step is not None and is_invariant(step, loop) else None


def _distance(value: Abstract, symbol: Symbol) -> Number | None:
    value = as_integer(value) if isinstance(value, Pointer) else value
    return value - symbol.number if isinstance(value, int | Poly) else None


def is_invariant(value: Number, loop: Loop) -> bool:
    """Whether all of it was computed before the loop."""
    return all(symbol.point is None or symbol.point.block not in loop.blocks for symbol in symbols_in(value))

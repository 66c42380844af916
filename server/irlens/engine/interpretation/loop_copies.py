"""How the copies of one source loop hand over to each other: the vector body, a prologue, the remainder."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irlens.engine.interpretation.inductions import numeric, phis_of, step_of, with_divisions
from irlens.engine.interpretation.loop_shapes import latch_test
from irlens.engine.interpretation.trace import Trace
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, sole_symbol, symbols_in
from irlens.engine.values.symbols import Kind, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop

_MOST_BLOCKS_AFTER = 24  # between a vector body and the loop that resumes it
_MOST_MERGES = 6
_MOST_PATHS = 4


class Resumed(NamedTuple):
    """A phi that is `start` if a vector body is skipped, and has moved by `step` for each element after it."""

    start: Number
    step: int


def counters_of(trace: Trace, loop: Loop) -> dict[Symbol, int]:
    """Its integer phis that take a constant step."""
    phis = (phi for phi in phis_of(trace, loop.header) if not phi.is_pointer)
    return {phi: step for phi in phis if isinstance(step := step_of(trace, phi), int) and step}


def starts_of(phi: Symbol) -> Iterator[tuple[Number, Number]]:
    """Each value that the phi may start from, and its spelling, through the merges before its loop."""
    pending = [phi]
    for merge in pending:
        spellings = dict(zip(dict.fromkeys(merge.choices), merge.operands, strict=False))
        for choice in merge.choices:
            inner = sole_symbol(choice)
            if isinstance(choice, (int, Poly)):
                spelled = spellings.get(choice) if len(spellings) == len(merge.operands) else None
                yield choice, spelled if isinstance(spelled, (int, Poly)) else choice
            if inner and inner.kind is Kind.MERGE and inner not in pending and len(pending) < _MOST_MERGES:
                pending.append(inner)


def distance_between(trace: Trace, one: Symbol, other: Symbol) -> Number | None:
    """`one - other`, for two phis that move together."""
    first, second = (numeric(phi.operands[0]) if len(phi.operands) == 1 else None for phi in (one, other))
    return None if first is None or second is None else _on_every_path(trace, first - second, _MOST_MERGES)


def _on_every_path(trace: Trace, distance: Number, depth: int) -> Number:
    """Without two phis of one block that it subtracts, if they are equally far apart whichever way they are reached."""
    terms = distance.terms.items() if isinstance(distance, Poly) and depth else ()
    phis = {factor: each[0] for each, factor in terms if len(each) == 1 and each[0].kind in (Kind.MERGE, Kind.LOOP)}
    one, other = phis.get(1), phis.get(-1)
    if not (one and other and one.point and other.point and one.point.block is other.point.block):
        return distance
    if one.kind is not other.kind or not len(one.choices) == len(other.choices) <= _MOST_PATHS:
        return distance
    if one.kind is Kind.LOOP and ((step := step_of(trace, one)) is None or step != step_of(trace, other)):
        return distance
    pairs = zip(map(numeric, one.choices), map(numeric, other.choices), strict=True)
    found = {_on_every_path(trace, a - b, depth - 1) for a, b in pairs if a is not None and b is not None}
    return distance - one.number + other.number + found.pop() if len(found) == 1 else distance


def blocks_after(trace: Trace, loop: Loop) -> Iterator[Block]:
    """Nearest first, and without going round the loop outside."""
    flow = trace.body.flow
    blocks = [loop.latches[0]]
    for block in blocks:
        for following in block.successors:
            is_new = following not in blocks and following not in loop.blocks
            if is_new and len(blocks) < _MOST_BLOCKS_AFTER and not flow.dominates(following, loop.header):
                blocks.append(following)
                yield following


def resumed_after(trace: Trace, body: Loop, phi: Symbol) -> Resumed | None:
    """None unless two of its starts lie a multiple of the vector body's count apart."""
    test, reader = latch_test(trace, body), trace.reader.scratch(None)
    limit = numeric(test.operands[1]) if test else None
    limit = None if limit is None else with_divisions(reader, limit)
    if not isinstance(limit, Poly):
        return None
    starts = {with_divisions(reader, value): spelled for value, spelled in starts_of(phi)}
    rounded = {symbol for symbol in symbols_in(limit) if symbol.kind is Kind.OPERATION} or set(symbols_in(limit))
    for start, spelled in starts.items():
        if rounded.isdisjoint(symbols_in(start)):
            steps = (divide_exactly(end - start, limit) for end in starts)
            if step := next((step for step in steps if step and isinstance(step, int)), None):
                return Resumed(spelled, step)
    return None

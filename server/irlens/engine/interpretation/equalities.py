"""The numbers that a branch found equal to a constant, as before a loop that was versioned for a stride."""

from __future__ import annotations

from collections.abc import Iterator

from irlens.engine.interpretation.trace import Trace
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Symbol
from irlens.ir.blocks import Block

_MOST_KEPT = 16
_DEEPEST = 16


def equalities_in(trace: Trace, block: Block) -> dict[Symbol, int]:
    """As spelled. The block's dominator has been interpreted."""
    flow = trace.body.flow
    above = flow.idom(block)
    branch = above.terminator if above else None
    if branch is None or branch not in trace.points:
        return {}
    known = trace.points[branch].equalities
    if branch.opcode != "br" or len(set(branch.labels)) != 2:
        return known
    if not all(each is above or flow.dominates(block, each) for each in block.predecessors):
        return known
    found = list(_implied(trace.spelled(branch, 0), block.label == branch.labels[0], _DEEPEST))
    return dict([*known.items(), *found][-_MOST_KEPT:]) if found else known


def _implied(condition: Abstract, holds: bool, depth: int) -> Iterator[tuple[Symbol, int]]:
    test = sole_symbol(condition)
    if test is None or not depth:
        return
    parts: tuple[Abstract, ...] = ()
    if test.operator == ("==" if holds else "!="):
        if (symbol := sole_symbol(test.operands[0])) and isinstance(value := test.operands[1], int) and value > 0:
            yield symbol, value
    elif test.operator == ("&" if holds else "|"):
        parts = test.operands
    elif test.operator == "?" and test.operands[2 if holds else 1] == int(not holds):
        parts = test.operands[0], test.operands[1 if holds else 2]
    for part in parts:
        yield from _implied(part, holds, depth - 1)

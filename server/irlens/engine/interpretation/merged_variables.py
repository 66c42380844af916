"""A variable that holds, at the end of each path into a block, what a phi takes from that path, holds the phi.

The optimiser often writes no debug record to say so, as where a remainder loop's result joins the main loop's.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding
from irlens.engine.values.persistent import PersistentMap

_MOST_CANDIDATES = 8

Bindings = PersistentMap[Binding]


def with_phi(trace: Trace, phi: Point, bindings: Bindings, paths: Mapping[str, Bindings]) -> Bindings:
    """`paths` has the bindings on each edge into the phi's block, by the label of its source."""
    instruction, variables = phi.instruction, trace.variables
    incoming = [(at, paths[label]) for at, label in enumerate(instruction.labels) if label in paths]
    names = (operand for operand in instruction.operands if isinstance(operand, str))
    keys = {each.key for name in names for each in variables.by_operand.get(name, ())[-_MOST_CANDIDATES:]}
    for key in sorted(keys):
        held = [path.get(key) for _, path in incoming]
        first = held[0] if held and bindings.get(key) is None else None
        if first and all(
            each and not each.is_home and each.value == trace.spelled(instruction, at)
            for each, (at, _) in zip(held, incoming, strict=True)
        ):
            merged = replace(first, value=trace.operands.result(instruction)[1], index=phi.index + 1)
            variables.add(merged, instruction.result)
            bindings = bindings.set(key, merged)
    return bindings

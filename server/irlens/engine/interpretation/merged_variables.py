"""A variable that holds, at the end of each path into a block, what a phi takes from that path, holds the phi.

The optimiser often writes no debug record to say so, as where a remainder loop's result joins the main loop's, or where
a loop was rotated and its counter is one off the variable.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding
from irlens.engine.values.contents import Abstract
from irlens.engine.values.persistent import PersistentMap
from irlens.engine.values.polynomial import Poly, sole_symbol
from irlens.ir.values import Instruction, Special, Value

_MOST_CANDIDATES = 8
_FIRST_OF_HEADER = 32  # instructions, among which the phis' own records stand
_MOST_TESTS = 3  # branches before an edge
_JUST_BEFORE = 4  # instructions

Bindings = PersistentMap[Binding]


def with_phi(trace: Trace, phi: Point, bindings: Bindings, paths: Mapping[str, Bindings]) -> Bindings:
    """`paths` has the bindings on each edge into the phi's block that has been taken, by the label of its source."""
    instruction, variables = phi.instruction, trace.variables
    incoming = [(at, paths[label]) for at, label in enumerate(instruction.labels) if label in paths]
    later = [at for at, label in enumerate(instruction.labels) if label not in paths]
    if len(later) > 1 or not incoming:
        return bindings
    if later:
        distances = _stated_at_latch(trace, instruction, later[0])
    else:
        names = (name for operand in instruction.operands for name in _names_of(trace, operand))
        distances = {each.key: 0 for name in names for each in variables.by_operand.get(name, ())[-_MOST_CANDIDATES:]}
    for key, distance in distances.items():
        held = [path.get(key) for _, path in incoming]
        if later and not distance:
            held = [
                each or _lost_at_load(trace, instruction, at, key) for each, (at, _) in zip(held, incoming, strict=True)
            ]
        first = held[0] if bindings.get(key) is None else None
        value = _plus(trace.operands.result(instruction)[1], distance)
        if (
            first
            and value is not None
            and all(
                each and not each.is_home and _is_taken(trace, phi, at, _plus(each.value, -distance))
                for each, (at, _) in zip(held, incoming, strict=True)
            )
        ):
            merged = replace(first, value=value, index=phi.index + 1)
            variables.add(merged, None if distance else instruction.result)
            bindings = bindings.set(key, merged)
    return bindings


def _names_of(trace: Trace, value: Value) -> Iterator[str]:
    """Also before a conversion that loses nothing, as where a counter was widened."""
    if isinstance(value, str):
        yield value
        made = trace.body.definitions.get(value)
        is_exact = made and (made.opcode == "sext" or (made.opcode == "trunc" and "nsw" in made.flags))
        if made and is_exact and isinstance(made.operands[0], str):
            yield made.operands[0]


def _lost_at_load(trace: Trace, phi: Instruction, position: int, key: int) -> Binding | None:
    """In `for (p = head; p; p = p->next)`, LLVM leaves a record of poison just before the load of `head`."""
    load = trace.body.definitions.get(str(phi.operands[position]))
    point = trace.points.get(load) if load and load.opcode == "load" else None
    if load is None or point is None:
        return None
    at, variables = point.block.instructions.index(load), trace.variables
    before = reversed(point.block.instructions[max(at - _JUST_BEFORE, 0) : at])
    record = next((each for each in before if each.debug and variables.keys_changed_by(each)[0] == key), None)
    if record is None or record.opcode != "dbg_value" or record.operands != (Special.POISON,):
        return None
    return variables.restored(record, trace.spelled(phi, position), point.index)


def _is_taken(trace: Trace, phi: Point, position: int, held: Abstract) -> bool:
    """Where a loop ends as `j == n`, the optimiser gives the phi `n` for `j`."""
    taken = trace.spelled(phi.instruction, position)
    if _is_same(held, taken):
        return True
    target, source = phi.block, trace.body.by_label.get(phi.instruction.labels[position])
    for _ in range(_MOST_TESTS):
        branch = source.terminator if source else None
        if source is None or branch is None:
            break
        test = (
            trace.body.definitions.get(str(branch.operands[0])) if branch.opcode == "br" and branch.operands else None
        )
        if test and test.opcode == "icmp" and test.flags[-1:] in (("eq",), ("ne",)) and len(set(branch.labels)) == 2:
            is_equal = branch.labels[test.flags[-1] == "ne"] == target.label
            sides = trace.spelled(test, 0), trace.spelled(test, 1)
            if is_equal and isinstance(held, Poly) and sides in ((held, taken), (taken, held)):
                return True
        target, source = source, source.predecessors[0] if len(source.predecessors) == 1 else None
    return False


def _is_same(held: Abstract, taken: Abstract) -> bool:
    """After a remainder loop, a value has a second phi, which is poison on the path that does not use it."""
    if held == taken:
        return True
    one, other = (symbol.point if (symbol := sole_symbol(value)) else None for value in (held, taken))
    if one is None or other is None or one.block is not other.block:
        return False
    full, partial = one.instruction, other.instruction
    pairs = zip(full.operands, partial.operands, strict=False)
    is_twin = full.opcode == partial.opcode == "phi" and full.labels == partial.labels
    return is_twin and all(theirs in (own, Special.POISON, Special.UNDEF) for own, theirs in pairs)


def _plus(value: Abstract, distance: int) -> Abstract:
    return value + distance if isinstance(value, (int, Poly)) else None if distance else value


def _stated_at_latch(trace: Trace, phi: Instruction, position: int) -> dict[int, int]:
    """The variables that the latch, which has not run yet, leaves a constant away from what the phi takes from it."""
    latch, taken = trace.body.by_label.get(phi.labels[position]), phi.operands[position]
    records = [each for each in latch.instructions if each.opcode == "dbg_value"] if latch else []
    header = trace.points[phi].block.instructions[:_FIRST_OF_HEADER]
    is_stated = any(each.debug and each.operands == (phi.result,) for each in header)
    if is_stated or not any(each.operands == (taken,) for each in records):
        return {}
    last = {trace.variables.keys_changed_by(each)[0]: each for each in records}
    found = {key: _distance(each) for key, each in last.items() if each.operands == (taken,)}
    return {key: distance for key, distance in found.items() if distance is not None}


def _distance(record: Instruction) -> int | None:
    match record.debug.expression if record.debug else None:
        case ():
            return 0
        case ("DW_OP_plus_uconst", int(distance), "DW_OP_stack_value"):
            return distance
        case ("DW_OP_constu", int(distance), "DW_OP_minus", "DW_OP_stack_value"):
            return -distance
    return None

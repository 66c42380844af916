"""The trips of a loop that OpenMP shares out, which the runtime numbers from 0 whatever its `do` statements say."""

from __future__ import annotations

from irlens.engine.interpretation.loop_copies import starts_of
from irlens.engine.interpretation.trace import Trace
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import Number, Poly, sole_symbol
from irlens.engine.values.symbols import Pointer, Symbol

_STATIC = ("@__kmpc_for_static_init_", "@__kmpc_dist_for_static_init_")
_FIRST_TRIP = 4  # the argument in which such a call leaves the thread's
_DIVISIONS = ("/", ">>")
_REMAINDERS = ("%", "&")


def trip_of(trace: Trace, counter: Symbol) -> Number | None:
    """A static schedule counts from the thread's first trip, and any other counts the trips themselves."""
    assert counter.point is not None
    calls = (point.instruction for point in reversed(trace.sequence[: counter.point.index]) if point.instruction.call)
    call = next(
        (each for each in calls if (direct_callee(each) or "").startswith((*_STATIC, "@__kmpc_dispatch"))), None
    )
    if call is None or len(call.operands) <= _FIRST_TRIP:
        return None
    is_from_zero = any(start == 0 for start, _ in starts_of(counter))
    if not (direct_callee(call) or "").startswith(_STATIC):
        return None if is_from_zero else counter.number
    slot = trace.value(call, _FIRST_TRIP)
    loads = (each for each in trace.accesses.get(slot.base, ()) if each.result) if isinstance(slot, Pointer) else ()
    firsts = [trace.operands.result(load)[1] for load in loads]
    return counter.number + firsts[0] if is_from_zero and len(firsts) == 1 and isinstance(firsts[0], Poly) else None


def collapsed_level(part: Symbol, trip: Number, count: int) -> int | None:
    """Which of `count` collapsed loops, from the outside, has made this many trips. The innermost has made the
    remainder of the trip by its count, and the quotient is divided further."""
    is_remainder = part.operator in _REMAINDERS
    divisions: list[object] = []
    inner = sole_symbol(part.operands[0]) if is_remainder else part
    whole = part.operands[0]
    while inner and inner.operator in _DIVISIONS and len(divisions) < count:
        divisions.append(inner.operands[1])
        whole = inner.operands[0]
        inner = sole_symbol(whole)
    is_merged = count > 2 and any(isinstance(each, int) for each in divisions)  # two constant divisions become one
    level = count - 1 - len(divisions)
    return level if whole == trip and not is_merged and (level > 0 if is_remainder else level == 0) else None


def is_part_of_trip(symbol: Symbol) -> bool:
    return symbol.operator in _DIVISIONS or symbol.operator in _REMAINDERS

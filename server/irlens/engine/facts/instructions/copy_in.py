"""Arguments that flang copies to a contiguous temporary, unless they turn out to be contiguous already."""

from __future__ import annotations

from typing import NamedTuple

from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import passed
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import direct_callee
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.runtime import COPY_IN

_ORIGINAL = 1  # its argument that describes what is copied


class CopyIn(NamedTuple):
    original: str | None


def copy_in(namer: Namer, base: Symbol) -> CopyIn | None:
    """If on some path the address is of such a copy."""
    resolver = namer.resolver
    bases = [choice.base for choice in base.choices if isinstance(choice, Pointer)] or [base]
    call = next(filter(None, (call_that_copies(resolver.trace, each) for each in bases)), None)
    return CopyIn(_original(namer, call)) if call else None


def uncopied(namer: Namer, address: Pointer) -> str | None:
    """The optimiser may repeat a call for an argument that is contiguous, where `ps%x` has the address of `ps`."""
    trace, own = namer.resolver.trace, namer.point.instruction.dbg if namer.point else None
    slots = (flow.target for flow in trace.flows.get(address.base, ()) if flow.target and flow.pointer == address)
    calls = (flow.point for slot in slots if slot.base.is_temporary for flow in trace.flows.get(slot.base, ()))
    copies = {call for call in calls if call.instruction.dbg == own and direct_callee(call.instruction) == COPY_IN}
    return _original(namer, copies.pop()) if len(copies) == 1 and own is not None else None


def _original(namer: Namer, call: Point) -> str | None:
    original = dict(passed(namer.resolver, call)).get(_ORIGINAL)
    return descriptors.describe(namer.at(call), original).expr if original else None


def call_that_copies(trace: Trace, base: Symbol) -> Point | None:
    if base.kind is Kind.CALL and base.point:
        return base.point if direct_callee(base.point.instruction) == COPY_IN else None
    # Unoptimised code reads the address from either the original's descriptor or the copy's.
    either = base.location.base.choices if base.location else ()
    flows = (flow for each in either if isinstance(each, Pointer) for flow in trace.flows.get(each.base, ()))
    calls = (flow.point for flow in flows if flow.position == _ORIGINAL)
    return next((call for call in calls if direct_callee(call.instruction) == COPY_IN), None)

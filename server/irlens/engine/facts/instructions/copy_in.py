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
    if call is None:
        return None
    original = dict(passed(resolver, call)).get(_ORIGINAL)
    return CopyIn(descriptors.describe(namer.at(call), original).expr if original else None)


def call_that_copies(trace: Trace, base: Symbol) -> Point | None:
    if base.kind is Kind.CALL and base.point:
        return base.point if direct_callee(base.point.instruction) == COPY_IN else None
    # Unoptimised code reads the address from either the original's descriptor or the copy's.
    either = base.location.base.choices if base.location else ()
    flows = (flow for each in either if isinstance(each, Pointer) for flow in trace.flows.get(each.base, ()))
    calls = (flow.point for flow in flows if flow.position == _ORIGINAL)
    return next((call for call in calls if direct_callee(call.instruction) == COPY_IN), None)

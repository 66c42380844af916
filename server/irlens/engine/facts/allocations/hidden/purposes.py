"""What takes a temporary once it is filled, which tells why flang needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.expressions.tree import Expr, Index, Origin, start_of
from irlens.engine.facts.allocations.hidden.assignments import describes_pointer, is_allocatable, is_pointer
from irlens.engine.facts.allocations.hidden.sweeps import ELLIPSIS, Sweep
from irlens.engine.facts.allocations.hidden.uses import Uses
from irlens.engine.facts.descriptors.descriptor_search import find_in_memory
from irlens.engine.facts.model import Reason
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.places import Place
from irlens.engine.unit import direct_callee
from irlens.fortran.runtime import PREFIX, Action, runtime_call

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries


def purpose_of(temporaries: Temporaries, uses: Uses) -> tuple[Reason, str | None]:
    """With the routine that it is passed to, or the array that it is assigned to."""
    statements = temporaries.statements
    filled = uses.stores[0].index if uses.stores else uses.calls[0].call.index if uses.calls else 0
    for passed in (each for each in uses.calls if each.call.index > filled):
        call, name = passed.call, direct_callee(passed.call.instruction) or ""
        row = runtime_call(name, call.instruction.types)
        if routine := statements.routine_called(call):
            return "argument", routine
        if name.startswith(f"{PREFIX}io"):
            return "output", None
        if passed.position == 1 and row and row.action is Action.ASSIGN:
            return _assigned(temporaries, uses, call)
        if passed.position == 1 and passed in uses.blocks and (place := temporaries.other_end(call, 1)):
            return _in_place_of(temporaries, uses, place, call)
    for load in uses.loads:
        if routine := statements.routine_inlined(load, uses.made_at):
            return "argument", routine
        if store := _store_of(temporaries, load):
            place = place_of_access(temporaries.resolver, store)[0]
            return _in_place_of(temporaries, uses, place, store) if place else ("overlap", None)
    return "mask" if uses.loads and uses.holds_truths else "operand", None


def _store_of(temporaries: Temporaries, load: Point) -> Point | None:
    """The store that puts an element, unchanged, in a variable."""
    trace = temporaries.resolver.trace
    stores = (user for user in trace.users.get(load.instruction.result or "", ()) if user.opcode == "store")
    return next((trace.points[store] for store in stores if temporaries.is_variable(trace.value(store, 1))), None)


def _in_place_of(temporaries: Temporaries, uses: Uses, place: Place, point: Point) -> tuple[Reason, str | None]:
    name = Sweep(temporaries, uses.made_at, temporaries.count_of(uses)).section(place, point)
    if point.instruction.call and isinstance(name, Index):  # a block copy has only the first element's address
        name = Index(name.array, (ELLIPSIS,), None, Origin.USE)
    text = temporaries.namer(point).text(name) if name and name.is_complete else None
    return "pointer" if is_pointer(place.root.type) else "overlap", text


def _assigned(temporaries: Temporaries, uses: Uses, call: Point) -> tuple[Reason, str | None]:
    namer = temporaries.namer(call)
    to = find_in_memory(namer.resolver, call, 0, call.memory, is_known=True)
    if to is None:
        return "operand", None
    name = temporaries.names.text(namer, to)
    if is_allocatable(to):
        is_shared = _reads_same_object(temporaries.names.of(namer, to), temporaries.holds(uses.base))
        return "overlap" if is_shared else "assigned", name
    if describes_pointer(namer, to):
        return "pointer", name
    return "overlap" if temporaries.is_optimised else "unoptimised", name


def _reads_same_object(left: Expr | None, right: Expr | None) -> bool:
    """flang takes the allocatable components of one object to overlap, even in `g%h(:) = 2*g%u`."""
    if left is None or (whole := start_of(left)) == left:
        return False
    return right is None or whole in right.walk()

"""The Fortran pointer that `c_f_pointer` gave a C address to, where the optimiser left nothing of it."""

from __future__ import annotations

from collections.abc import Iterator

from irlens.debuginfo.types import Subrange
from irlens.engine.interpretation.trace import Trace
from irlens.engine.places.places import Root, Via
from irlens.engine.places.scopes import Scopes
from irlens.engine.places.subscripts import Axis, Shape
from irlens.engine.places.undeclared import element_by_use
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Pointer, Symbol


def targets_from_c(unit: Unit, trace: Trace, scopes: Scopes, base: Symbol) -> Iterator[Root]:
    variables, accesses = trace.variables, trace.accesses.get(base, ())
    kept = variables.homes.get(base.address.base, ()) if base.address and base.address.offset == 0 else ()
    holders = (each for each in (*variables.holders.get(base, ()), *kept) if each.frame is None)
    names = {each.name for _, each in scopes.named(holders) if each.type and each.type.bare.name.endswith("c_ptr")}
    calls = (
        {call.pointer.name: call for call in scopes.written.pointers_from_c if call.address in names} if names else {}
    )
    if len(calls) == 1 and accesses and (element := element_by_use(unit, trace, base)):
        ((name, call),) = calls.items()
        extents = (axis.extent for axis in scopes.written.axes(call.pointer, trace.points[accesses[0]]))
        shape = Shape(tuple(Axis(1, extent) for extent in extents), element.bare.size)
        type = unit.info.array_of(element, (Subrange(1, None),) * len(shape.axes))
        yield Root(Via.OBJECT, Pointer(base), type, name, is_inferred=True, shape=shape)

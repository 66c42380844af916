"""The host's arrays in an internal procedure, which flang passes as a tuple of descriptors."""

from __future__ import annotations

import re
from collections.abc import Iterator

from irlens.debuginfo.types import Array
from irlens.engine.interpretation.trace import Trace
from irlens.engine.places.places import Root, Via
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Kind, Pointer, Symbol

_INTERNAL = re.compile(r"@_Q[\w.]*F[a-z0-9_]*P[a-z0-9_]+$")


def captured_roots(unit: Unit, trace: Trace, parameter: Symbol) -> Iterator[Root]:
    """Each descriptor in the tuple, under the name of the variable that is declared at its base address."""
    for base in trace.variables.homes:
        if base.address and base.address.base is parameter and (root := captured_as(unit, trace, base)):
            yield root


def captured_as(unit: Unit, trace: Trace, base: Symbol) -> Root | None:
    """The descriptor that an array's address was loaded from. The code takes the extents from it, whatever the
    declaration says."""
    holder, homes = base.address, trace.variables.homes
    if holder is None or holder.base.kind is not Kind.PARAMETER or holder.base in homes or base not in homes:
        return None
    home = homes[base][0]
    array = home.variable.type.bare if home.variable and home.variable.type else None
    if home.variable is None or not isinstance(array, Array) or array.attribute or home.value != Pointer(base):
        return None
    if home.frame is not None or not _INTERNAL.match(trace.function.name):
        return None
    type = unit.info.array_of(array.target, array.subranges, "assumed-shape")
    return Root(Via.OBJECT, Pointer(holder.base, holder.offset), type, home.variable.name, home.variable)

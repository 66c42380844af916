"""A call through a Rust trait object. The debug info does not list a trait's methods, but the source names this one."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Method
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.paths import Path
from irlens.engine.places.places import Place
from irlens.engine.values.symbols import Symbol

if TYPE_CHECKING:
    from irlens.engine.places.resolver import Resolver

_FIRST_METHOD = 3  # after the destructor, the size and the alignment
_METHOD = re.compile(r"\.(\w+)(?:::<.*>)?\(")


def trait_call(resolver: Resolver, call: Point, slot: Symbol) -> tuple[Place, Method] | None:
    """The object, and its method. `slot` is the function pointer."""
    entry = resolver.of_load(slot)
    table = entry.root.holder if entry else None
    if table is None or not table.path.member or table.path.member.name != "vtable" or slot.address is None:
        return None
    owner, offset = table.path.enclosing[-1].record, slot.address.offset
    if "dyn " not in owner.name or not isinstance(offset, int):
        return None
    number = offset // resolver.unit.layout.pointer_size()
    name = "drop" if number == 0 else _as_written(resolver, call) or f"{{method {number - _FIRST_METHOD + 1}}}"
    return table.with_path(Path(table.path.steps[:-1], owner, 0, table.path.enclosing[:-1])), Method(
        name, "", None, number
    )


def _as_written(resolver: Resolver, call: Point) -> str | None:
    """rustc places a call at its method's name."""
    location = resolver.unit.info.location(call.instruction.dbg)
    line = resolver.unit.source_line(location) if location and location.line and location.column else None
    found = _METHOD.match(line, max(location.column - 2, 0)) if line and location and location.column else None
    return found[1] if found else None

"""The calls that one source line makes. A compiler's temporary lives and dies within its statement."""

from __future__ import annotations

from functools import cached_property
from typing import TypeAlias

from irlens.debuginfo.demangle import source_name
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.resolver import Resolver
from irlens.engine.unit import direct_callee
from irlens.fortran.runtime import PREFIX

Line: TypeAlias = tuple[int, int | None]  # its number, and the call that it was inlined at

_NOT_THE_USERS = (PREFIX, "@llvm.", "@__kmpc_")
_RELEASES = ("@free", f"{PREFIX}Destroy", f"{PREFIX}DestroyWithoutFinalization")


class Statements:
    def __init__(self, resolver: Resolver) -> None:
        self._unit, self._trace, self._callees = resolver.unit, resolver.trace, resolver.callees

    def line_of(self, point: Point) -> Line | None:
        position = self._unit.info.position(point.instruction.dbg)
        return (position.line, position.inlined_at) if position and position.line else None

    @cached_property
    def _calls(self) -> dict[Line | None, list[Point]]:
        calls: dict[Line | None, list[Point]] = {}
        for point in self._trace.sequence:
            if point.instruction.call and (line := self.line_of(point)):
                calls.setdefault(line, []).append(point)
        return calls

    def calls_after(self, point: Point) -> list[Point]:
        return [call for call in self._calls.get(self.line_of(point), ()) if call.index > point.index]

    def calls_of(self, point: Point) -> list[Point]:
        """Those that have its very location."""
        position = self._unit.info.position
        own = position(point.instruction.dbg)
        return [call for call in self._calls.get(self.line_of(point), ()) if position(call.instruction.dbg) == own]

    def releases_memory(self, point: Point) -> bool:
        """Later in the same statement."""
        own = self._unit.info.position(point.instruction.dbg)
        releases = (call for call in self.calls_after(point) if direct_callee(call.instruction) in _RELEASES)
        positions = (self._unit.info.position(call.instruction.dbg) for call in releases)
        return any(own and position and position.column == own.column for position in positions)

    def routine_called(self, call: Point) -> str | None:
        """As the source names it. None for a call that the compiler added."""
        symbol = direct_callee(call.instruction)
        if symbol is None:
            dispatch = self._callees.dispatch(call)
            return dispatch.method.name if dispatch else "a procedure"
        if symbol.startswith(_NOT_THE_USERS) or symbol in ("@free", "@malloc", "@calloc"):
            return None
        callee = self._unit.callee(call.instruction)
        subprogram = self._unit.info.subprogram(callee) if callee else None
        name = subprogram.name if subprogram else source_name(symbol)
        is_external = self._unit.is_fortran and name == symbol[1:]
        return name.removesuffix("_") if is_external else name

    def routine_inlined(self, point: Point, statement: Point) -> str | None:
        """The routine that the statement calls, if the point lies in its inlined body."""
        info, line = self._unit.info, self.line_of(statement)
        inner = info.position(point.instruction.dbg)
        seen = set()
        while inner and inner.inlined_at not in seen and (outer := info.position(inner.inlined_at)):
            if (outer.line, outer.inlined_at) == line:
                return inner.scope.subprogram.name if inner.scope.subprogram else None
            seen.add(inner.inlined_at)
            inner = outer
        return None

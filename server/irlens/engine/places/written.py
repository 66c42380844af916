"""What a Fortran source file says at an instruction's location, in the function's own symbols."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache as cache_of
from functools import cached_property

from irlens.debuginfo.locations import Location
from irlens.debuginfo.scopes import Variable
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places.subscripts import Axis
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import Pointer
from irlens.fortran import statements
from irlens.fortran.statements import Control, Linear, PointerFromC, Shaped, Statements
from irlens.ir.values import Instruction

_LONGEST_ROUTINE = 2000  # lines


class Written:
    """It knows nothing where the file is not at hand, or has changed since the build."""

    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._unit = unit
        self._trace = trace

    def statement(self, instruction: Instruction) -> str:
        location = self._unit.info.location(instruction.dbg) if self._unit.is_fortran else None
        return self._file(location).at(location.line, location.column) if location and location.line else ""

    def shared_nest(self, instruction: Instruction) -> list[Control]:
        location = self._unit.info.location(instruction.dbg) if self._unit.is_fortran else None
        return self._file(location).shared_nest(location.line) if location and location.line else []

    def entity(self, instruction: Instruction) -> Shaped | None:
        location = self._unit.info.location(instruction.dbg) if self._unit.is_fortran else None
        return self._file(location).entity(location.line, location.column) if location and location.line else None

    def declared(self, variable: Variable) -> Shaped | None:
        location = variable.declaration
        if location is None or not location.line:
            return None
        return statements.declared(self._file(location).around(location.line), variable.name)

    @cached_property
    def pointers_from_c(self) -> list[PointerFromC]:
        """No instruction is left of such a call, so the routine is read from its first line to its last."""
        info = self._unit.info
        subprogram = info.subprogram(self._trace.function)
        first = subprogram.declaration if subprogram else None
        if first is None:
            return []
        positions = filter(None, (info.position(point.instruction.dbg) for point in self._trace.sequence))
        last = max((position.line for position in positions if position.inlined_at is None), default=0)
        file, lines = self._file(first), range(first.line, min(last, first.line + _LONGEST_ROUTINE))
        return [found for line in lines if (found := statements.pointer_from_c(file.at(line)))]

    @cached_property
    def allocations(self) -> dict[int | None, list[Instruction]]:
        """The calls of `malloc`, by their location."""
        found: dict[int | None, list[Instruction]] = {}
        for instruction in self._trace.points:
            if instruction.call and direct_callee(instruction) == "@malloc":
                found.setdefault(instruction.dbg, []).append(instruction)
        return found

    def _file(self, location: Location) -> Statements:
        cache, key = self._unit.cache("source files"), (location.file, location.directory)
        if key not in cache:
            read = self._unit.source_line
            cache[key] = Statements(cache_of(lambda line: read(Location(*key, line))), location.file)
        found: Statements = cache[key]
        return found

    def axes(self, shaped: Shaped, point: Point) -> list[Axis]:
        limits = [(self.value(each.lower, point), self.value(each.upper, point)) for each in shaped.bounds]
        return [Axis(lower, None if lower is None or upper is None else upper - lower + 1) for lower, upper in limits]

    def value(self, form: Linear | None, point: Point) -> Number | None:
        """As spelled. None if a name is no variable with a known value there, as a named constant is not."""
        total: Number = 0
        for name, factor in (form or {}).items():
            value = next(self._values(name, point), None) if name else 1
            if not isinstance(value, (int, Poly)):
                return None
            total = total + value * factor
        return total if form else None

    def _values(self, name: str, point: Point) -> Iterator[Abstract]:
        variables = self._trace.variables
        record = self._records.get((name, variables.frame(point.instruction)))
        if record is None:
            globals_ = (each for each in self._trace.accesses if (each.name or "").endswith(f"E{name}"))
            homes = [Pointer(each) for each in globals_ if (each.name or "").startswith("@_Q")]
            yield from self._last_in(homes[0], point) if len(homes) == 1 else ()
        elif binding := point.bindings.get(variables.keys_changed_by(record)[0]):
            is_stored = binding.is_home and isinstance(binding.value, Pointer)
            yield from self._last_in(binding.value, point) if is_stored else [binding.value]

    def _last_in(self, home: Abstract, point: Point) -> Iterator[Abstract]:
        """What the code last read or wrote there on its way here."""
        assert isinstance(home, Pointer)
        trace, canonical = self._trace, home.base.value if home.base.address else home
        for access in reversed(trace.accesses.get(canonical.base, ()) if isinstance(canonical, Pointer) else ()):
            at = trace.points[access]
            if at.index <= point.index and trace.value(access, len(access.operands) - 1) == canonical:
                if trace.body.flow.dominates(at.block, point.block):
                    yield trace.operands.result(access)[1] if access.result else trace.spelled(access, 0)
                elif not access.result:
                    return

    def variable(self, name: str, at: Instruction) -> Variable | None:
        """In the instruction's own frame, even if its records give it no value."""
        record = self._records.get((name, self._trace.variables.frame(at)))
        return self._unit.info.variable(record.debug.variable) if record and record.debug else None

    @cached_property
    def _records(self) -> dict[tuple[str, int | None], Instruction]:
        found: dict[tuple[str, int | None], Instruction] = {}
        for record in self._trace.body.instructions:
            if record.debug and (variable := self._unit.info.variable(record.debug.variable)):
                found.setdefault((variable.name, self._trace.variables.frame(record)), record)
        return found

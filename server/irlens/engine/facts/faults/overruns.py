"""Accesses that are sure to lie outside their array."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irlens.debuginfo.locations import Location
from irlens.debuginfo.spelling import declare
from irlens.debuginfo.types import Member
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.extents import Origin, origin_of, size_of
from irlens.engine.facts.faults.study import Study, study_of
from irlens.engine.facts.faults.trips import Trip
from irlens.engine.facts.model import Quantity
from irlens.engine.interpretation.descriptor_cells import EXTENT, STRIDE, as_number
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.runtime import Action
from irlens.ir.module import Function
from irlens.ir.types import ArrayType, StructType, VectorType
from irlens.ir.values import Instruction

_LOOP_LIMIT = re.compile(rb"icmp (?:samesign )?(\w+) i(?:32|64) %[\w.]+, (\d+|%)")
_LENGTH = re.compile(rb"(?:alloca |getelementptr [a-z ]*(?=[^,]*, ptr [^,]+, i64 0, i64 %))\[(\d+) x ")
_SHORT = 200  # lines of a function


class Overrun(NamedTuple):
    """Either a subscript and its bounds, or how many bytes the access reaches beyond its whole object."""

    instruction: Instruction
    element: str | None
    origin: Origin
    declared: str | None = None
    subscript: Quantity | None = None
    bounds: tuple[Quantity | None, Quantity | None] | None = None
    dimension: int | None = None  # from 1, if there are several
    trip: Trip | None = None
    beyond: int = 0  # negative before the start


def overruns(analyzer: Analyzer, function: Function) -> Iterator[Overrun]:
    """One for each line of the source."""
    unit = analyzer.unit
    if b"getelementptr" not in function.text or not (unit.is_fortran or _may_overrun(unit, function)):
        return
    study, lines = study_of(analyzer, function), set()
    for found in _Search(study).all() if study else ():
        position = unit.info.position(found.instruction.dbg)
        if (line := (position.scope.file, position.line, found.origin.name) if position else found) not in lines:
            lines.add(line)
            yield found


def _may_overrun(unit: Unit, function: Function) -> bool:
    """Most C functions are not interpreted: they have no constant index or loop's limit that is beyond a length."""
    text = function.text
    lengths = {int(each) for each in _LENGTH.findall(text)}
    for predicate, limit in _LOOP_LIMIT.findall(text):
        is_inclusive = predicate in (b"sle", b"ule")
        if limit == b"%":
            if is_inclusive and b"@malloc(" in text:
                return True
        elif (last := int(limit) - (not is_inclusive)) in lengths or (
            function.line_count < _SHORT and any(1 < length <= last for length in lengths)
        ):
            return True
    instructions = function.body.instructions
    steps = (each for it in instructions for each in (it, *it.operands[-1:]) if isinstance(each, Instruction))
    return any(step.opcode == "getelementptr" and _steps_outside(unit, function, step) for step in steps)


def _steps_outside(unit: Unit, function: Function, step: Instruction) -> bool:
    start, first = step.operands[0], step.operands[1] if len(step.operands) > 1 else 0
    if isinstance(first, int) and first and isinstance(start, str) and step.source_type:
        slot, variable = (
            function.body.definitions.get(start),
            unit.module.global_variable(start) if start[0] == "@" else None,
        )
        whole = variable.type if variable else slot.source_type if slot and slot.opcode == "alloca" else None
        size = unit.layout.size(whole) if whole else None
        if size and not 0 <= first * (unit.layout.size(step.source_type) or 0) < size:
            return True
    return _leaves_array(unit, step)


def _leaves_array(unit: Unit, step: Instruction) -> bool:
    """By a constant index, beyond the length in the instruction's own type."""
    type = step.source_type
    for index in step.operands[2:]:
        body = unit.layout.resolve(type) if type else None
        if isinstance(body, ArrayType):
            if isinstance(index, int) and body.count > 0 and not 0 <= index < body.count:
                return True
            type = body.element
        elif isinstance(body, StructType) and isinstance(index, int) and 0 <= index < len(body.fields):
            type = body.fields[index]
        else:
            break
    return False


class _Search:
    def __init__(self, study: Study) -> None:
        self._study, self._unit, self._trace = study, study.unit, study.trace
        self._paths, self._trips = study.paths, study.trips
        self._sizes: dict[Symbol, Number | None] = {}
        self._sound: set[object] = set()  # subscripts, which a block tends to repeat

    def all(self) -> Iterator[Overrun]:
        for point in self._study.points("load", "store"):
            access = point.instruction
            address = self._trace.value(access, -1) if access.operands else None
            if isinstance(address, Pointer) and self._paths.can_run(point):
                found = self._by_subscript(point, address) or self._by_offset(point, address)
                if found and self._is_sure(point) and not self._is_merged(access):
                    yield found
        for point, row in self._study.runtime_calls.items():
            if row.action in (Action.ASSIGN, Action.READ, Action.RESULT) and self._paths.can_run(point):
                sections = (self._in_section(point, position) for position in row.descriptors)
                yield from (found for found in sections if found and self._is_sure(point))

    def _is_merged(self, access: Instruction) -> bool:
        """flang reads both sides of `merge(a(i+1), 0, i < n)`, and drops one."""
        users = self._trace.users.get(access.result or "", ())
        return bool(users) and all(user.opcode == "select" and user.operands[0] != access.result for user in users)

    def _is_sure(self, point: Point) -> bool:
        """Unrolling and inlining copy a line for cases that never come about, as in a search that ends early."""
        if not self._paths.is_optimised:
            return True
        if self._unit.is_fortran and (self._study.is_inlined(point) or self._may_be_array_statement(point)):
            return False
        if self._paths.guard(point.block).last < 0:
            return True
        position = self._unit.info.position(point.instruction.dbg)
        return position is not None and position.inlined_at is None and len(self._copies[point.instruction.dbg]) == 1

    def _may_be_array_statement(self, point: Point) -> bool:
        """Then its shapes may be what is wrong, and the optimiser has left no way to tell."""
        access = point.instruction
        address = self._trace.value(access, -1) if not access.call else None
        if not isinstance(address, Pointer):
            return False
        others = (each for each in self._trace.accesses[address.base] if each is not access)
        if any(each.dbg == access.dbg and each.opcode == access.opcode for each in others):
            return True
        loop = self._trace.body.flow.loop_of(point.block)
        return any(latch.terminator and latch.terminator.dbg == access.dbg for latch in (loop.latches if loop else ()))

    @cached_property
    def _copies(self) -> dict[int | None, set[object]]:
        """The blocks that have an access from each place in the source."""
        found: dict[int | None, set[object]] = defaultdict(set)
        for point in self._study.points("load", "store", "call"):
            found[point.instruction.dbg].add(point.block)
        return found

    def _size(self, base: Symbol) -> Number | None:
        if base not in self._sizes:
            self._sizes[base] = size_of(self._study, base)
        return self._sizes[base] or None

    def _is_empty(self, base: Symbol) -> bool:
        """An array that is declared with no elements belongs to a feature that is switched off."""
        return self._size(base) is None and self._sizes[base] == 0

    def _blank(self, point: Point, address: Pointer) -> Overrun:
        spelled = self._trace.spelled(point.instruction, -1)
        origin = origin_of(self._study, address.base, spelled.base if isinstance(spelled, Pointer) else address.base)
        place = place_of_access(self._study.resolver, point)[0]
        namer = self._study.namer(point)
        element = namer.afresh().place(place) if place else None
        return Overrun(point.instruction, namer.text(element) if element and element.is_current else None, origin)

    def _by_subscript(self, point: Point, address: Pointer) -> Overrun | None:
        plain = self._trips.plain
        if not (steps := self._study.subscripts.by_access.get(point)):
            return None
        if address.base.kind is Kind.NULL or point.nulls.get(address.base):
            return None  # The bounds of an unallocated array mean nothing.
        if address.base.kind is not Kind.CALL and self._is_empty(address.base):
            return None
        for _, subscripts in steps:
            for each in () if any(it.elementwise for it in subscripts) else subscripts:
                if (key := (each, point.block)) in self._sound:
                    continue
                for value, trip in self._trips.reached(each.value, point.block):
                    step = plain(value - each.lower)
                    above = step - plain(each.extent)
                    if (isinstance(step, int) and step < 0) or (isinstance(above, int) and above >= 0):
                        quantity = self._study.namer(point).quantity
                        bounds = quantity(plain(each.lower)), quantity(plain(each.lower + each.extent - 1))
                        return self._blank(point, address)._replace(
                            subscript=quantity(plain(value)),
                            bounds=bounds,
                            dimension=each.dimension + 1 if (each.rank or 0) > 1 else None,
                            trip=trip,
                        )
                self._sound.add(key)
        return None

    def _by_offset(self, point: Point, address: Pointer) -> Overrun | None:
        access = point.instruction
        type = access.type if access.opcode == "load" else access.types[0]
        if isinstance(type, VectorType) or (address.trail is None and address.offset == 0):
            return None  # The vectoriser may write code that can never run.
        size = None if address.base.is_temporary and not self._paths.is_optimised else self._size(address.base)
        offset, is_fortran = address.offset, self._unit.is_fortran
        if isinstance(offset, int) and address.base.kind is not Kind.CALL:
            is_outside = isinstance(size, int) and not 0 <= offset < size
            return self._by_place(point) if is_outside or (not is_fortran and self._leaves(access)) else None
        if not is_fortran and self._leaves(access):
            return self._by_place(point)
        if size is None or (isinstance(offset, int) and not is_fortran):
            return None
        if not self._fits_its_expression(point):
            return None
        for value, trip in self._trips.reached(offset, point.block):
            if beyond := self._beyond(value, self._unit.layout.store_size(type) or 1, size):
                return self._blank(point, address)._replace(trip=trip, beyond=beyond)
        return None

    def _fits_its_expression(self, point: Point) -> bool:
        """Or else the shapes are at fault, and not a section's bounds."""
        subscripts = (
            it for _, each in self._study.subscripts.by_access.get(point, ()) for it in each if it.elementwise
        )
        return all(
            it.elementwise and self._trips.count(it.elementwise) == self._trips.plain(it.extent) for it in subscripts
        )

    def _beyond(self, start: Number, width: Number, size: Number) -> int:
        start = self._trips.plain(start)
        past = start + width - size
        return start if isinstance(start, int) and start < 0 else past if isinstance(past, int) and past > 0 else 0

    def _leaves(self, access: Instruction) -> bool:
        """One of the `getelementptr`s on the way to its address leaves an array."""
        step = access.operands[-1]
        for _ in range(8):
            step = self._trace.body.definitions.get(step, step) if isinstance(step, str) else step
            if not isinstance(step, Instruction) or step.opcode != "getelementptr":
                break
            if _leaves_array(self._unit, step):
                return True
            step = step.operands[0]
        return False

    def _in_section(self, point: Point, position: int) -> Overrun | None:
        cells = self._study.descriptor(point, position)
        start, spelled = cells.base if cells and cells.rank else (None, None)
        size = self._size(start.base) if isinstance(start, Pointer) else None
        width = as_number(cells.elem_len[0]) if cells and size is not None else None
        if cells is None or size is None or width is None or not isinstance(start, Pointer):
            return None
        last = start.offset
        for dimension in range(cells.rank or 0):
            extent, stride = (as_number(cells.dimension(dimension, part)[0]) for part in (EXTENT, STRIDE))
            if extent is None or stride is None or self._trips.plain(extent) == 0:
                return None
            last = last + (extent - 1) * stride
        if beyond := self._beyond(start.offset, width, size) or self._beyond(last, width, size):
            origin = origin_of(self._study, start.base, spelled.base if isinstance(spelled, Pointer) else start.base)
            return Overrun(point.instruction, None, origin, beyond=beyond)
        return None

    def _by_place(self, point: Point) -> Overrun | None:
        """A constant subscript, which the debug info's bounds confirm."""
        if not self._unit.info.present or self._unit.info.is_old_flang:
            return None
        place = place_of_access(self._study.resolver, point)[0]
        if place is None or place.ties or place.root.is_inferred or place.path.rest != 0:
            return None
        for at, step in enumerate(place.path.steps):
            if isinstance(step, Subscripts) and step.beyond is not None and not _is_assumed_size(place, at, step):
                value, axis = step.values[step.beyond], step.shape.axes[step.beyond]
                if isinstance(value, int) and isinstance(axis.lower, int) and isinstance(axis.extent, int):
                    name, declared, where = _declaration(place, at)
                    element, bounds = (
                        self._study.namer(point).expression(place),
                        (axis.lower, axis.lower + axis.extent - 1),
                    )
                    return Overrun(point.instruction, element, Origin(name, None, where), declared, value, bounds)
        return None


def _is_assumed_size(place: Place, at: int, step: Subscripts) -> bool:
    """`X(1)` is how FORTRAN 66 wrote `X(*)`."""
    variable, axes = place.root.variable, step.shape.axes
    is_dummy = at == 0 and (place.root.origin.base.kind is Kind.PARAMETER or bool(variable and variable.argument))
    return place.root.type.language == "fortran" and is_dummy and step.beyond == len(axes) - 1 and axes[-1].extent == 1


def _declaration(place: Place, at: int) -> tuple[str | None, str | None, Location | None]:
    owner = place.path.steps[at - 1] if at else None
    if isinstance(owner, Member):
        record = next((each.record for each in place.path.enclosing if each.member is owner), None)
        return owner.name, declare(owner.type, owner.name), record.declaration if record else None
    if (variable := place.root.variable) and variable.type:
        return variable.name, declare(variable.type, variable.name), variable.declaration
    return None, None, None

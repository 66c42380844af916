"""Walks a source type by an offset, and lists every object that lies there, from the outermost in."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple, TypeAlias

from irlens.debuginfo import types as source
from irlens.debuginfo.types import Array, Basic, Character, Member, Record, SourceType, VariableBound
from irlens.engine.places import preferences
from irlens.engine.places.evidence import Evidence
from irlens.engine.places.stretches import MANY, Stretches, reach
from irlens.engine.places.subscripts import Axis, Shape, Solution, solve
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number, Poly, constant_part, symbols_in
from irlens.fortran.declared import has_descriptor

_MOST_PATHS = 96
_DEEPEST = 24
_SMALL_OFFSET = 16
_FLEXIBLE = ([None], [-1], [0], [1])  # how a trailing array that runs on is declared


class Subscripts(NamedTuple):
    steps: tuple[Number | None, ...]  # from each axis's lower bound, fastest axis first
    shape: Shape
    is_pointer: bool = False  # its slowest axis indexes a pointer
    skipped: int = 0  # the fastest axes, which a row such as `a[i]` leaves out
    beyond: int | None = None  # an axis whose constant bounds a constant subscript breaks

    @property
    def values(self) -> list[Number | None]:
        pairs = zip(self.steps, self.shape.axes, strict=True)
        return [None if step is None or axis.lower is None else step + axis.lower for step, axis in pairs]

    def without_slowest(self) -> Subscripts:
        return Subscripts(self.steps[:-1], Shape(self.shape.axes[:-1], self.shape.element_size), False, self.skipped)


class Substring(NamedTuple):
    start: Number  # from 0


PathStep: TypeAlias = Member | Subscripts | Substring


class Enclosing(NamedTuple):
    distance: Number  # from the record's start to the address
    record: Record
    member: Member


@dataclass(slots=True, eq=False)
class Path:
    steps: tuple[PathStep, ...]
    type: SourceType
    rest: Number  # of the offset, inside the object
    enclosing: tuple[Enclosing, ...] = ()
    cost: float = 0.0
    is_inferred: bool = False

    @property
    def member(self) -> Member | None:
        return self.steps[-1] if self.steps and isinstance(self.steps[-1], Member) else None


class Walker:
    def __init__(self, unit: Unit, evidence: Evidence, bound: Callable[[int], Number | None]) -> None:
        self._unit = unit
        self._evidence = evidence
        self._bound = bound
        self.read_bounds = False  # so its answer holds only here

    def in_object(self, type: SourceType, offset: Number) -> list[Path]:
        return list(islice(self._walk(Path((), type, offset), is_last=False), _MOST_PATHS))

    def behind_pointer(self, pointee: SourceType, offset: Number) -> list[Path]:
        """A pointer is an array with no known end."""
        if offset != 0 and pointee.language == "c++" and source.is_empty(pointee):
            return []  # it is a base of the object that has the data
        start, element = Path((), pointee, offset), pointee
        axes: tuple[Axis, ...] = ()
        if isinstance(array := pointee.bare, Array) and not array.attribute and not array.is_vector:
            axes, element = self.shape_of(array).axes, array.target
        shape = Shape((*axes, Axis(0, None)), element.bare.size)
        paths = self._elements(start, shape, element, array if axes and isinstance(array, Array) else None, True)
        if isinstance(element.bare, Record) and not axes and offset != 0:
            inside = Path((Subscripts((0,), shape, True),), pointee, offset)
            size = element.bare.size
            if not size or isinstance(offset, Poly) or offset >= size:  # in a flexible or trailing array
                return [*islice(self._members(inside, element.bare, True), _MOST_PATHS), *islice(paths, _MOST_PATHS)]
        return list(islice(paths, _MOST_PATHS))

    def in_array(self, array: Array, shape: Shape, offset: Number) -> list[Path]:
        """The data that a descriptor describes."""
        start = Path((), array, offset)
        is_whole = offset == 0 and self._evidence.target is None and self._evidence.access is None
        return [start] * is_whole + list(islice(self._elements(start, shape, array.target, array), _MOST_PATHS))

    def shape_of(self, array: Array) -> Shape:
        axes = [Axis(self.value_of(each.lower), self.value_of(each.count)) for each in array.subranges]
        element = array.target.bare
        size: Number | None = element.size
        if isinstance(element, Character) and size is None and (length := self.value_of(element.length)) is not None:
            size = length * element.kind
        return Shape(tuple(axes if array.language == "fortran" else reversed(axes)), size)

    def value_of(self, bound: source.Bound) -> Number | None:
        if isinstance(bound, VariableBound):
            self.read_bounds = True
            return self._bound(bound.number)
        return bound if isinstance(bound, int) else None

    def _walk(self, path: Path, is_last: bool) -> Iterator[Path]:
        """`is_last` if nothing follows the object, so that an array may be longer than it says."""
        yield path
        type = path.type.bare
        if len(path.steps) >= _DEEPEST or has_descriptor(type, path.member):
            return
        if isinstance(type, Record):
            yield from self._members(path, type, is_last)
        elif isinstance(type, Array) and type.subranges:
            yield from self._elements(path, self.shape_of(type), type.target, type, is_open=is_last)
        elif isinstance(type, Character):
            if path.rest != 0 and (type.size is None or isinstance(path.rest, Poly) or 0 < path.rest < type.size):
                is_scaled = isinstance(path.rest, Poly) and type.kind not in path.rest.terms.values()
                yield replace(
                    path,
                    steps=(*path.steps, Substring(path.rest)),
                    rest=0,
                    cost=path.cost + preferences.SCALED_SUBSTRING * is_scaled,
                )
        elif isinstance(type, Basic) and type.encoding == "complex" and type.language == "fortran" and type.size:
            half = type.size // 2
            if path.rest in (0, half):
                real = self._unit.info.basic("float", half)
                part = Member("im" if path.rest else "re", real, 8 * constant_part(path.rest), 8 * half)
                yield replace(path, steps=(*path.steps, part), type=real, rest=0)

    def _members(self, path: Path, record: Record, is_last: bool) -> Iterator[Path]:
        members = record.members
        around = (*(each.record for each in path.enclosing), record) if record.is_library else ()
        for stated, offset in self._members_at(record, path.rest, is_last):
            member = self._unit.info.true_member(stated, around) if around else stated
            inner = Path(
                (*path.steps, member),
                member.type,
                offset,
                (*path.enclosing, Enclosing(path.rest, record, member)),
                path.cost,
                path.is_inferred or record.is_declaration,
            )
            if member.is_bit_field:
                yield inner
            else:
                yield from self._walk(inner, is_last and (stated is members[-1] or record.keyword == "union"))

    def _members_at(self, record: Record, offset: Number, is_last: bool) -> Iterator[tuple[Member, Number]]:
        chosen = {
            anchor.field for anchor in self._evidence.anchors if anchor.distance == offset and anchor.field is not None
        }
        members, at = record.members, constant_part(offset)
        in_bit_fields = False
        for member in members if len(members) < MANY else self._index(record).around(at, *chosen):
            start = member.bit_offset // 8
            if member.is_virtual:
                if shift := _virtual_shift(member, offset):
                    yield member, offset - shift
            elif member.is_bit_field:
                end = member.bit_offset + (member.bits or 0)
                in_bit_fields = 8 * at < end and member.bit_offset < 8 * at + (64 if in_bit_fields else 8)
                if in_bit_fields and isinstance(offset, int):
                    yield member, 0
            elif isinstance(offset, int):
                is_open = not member.bits or (is_last and member is members[-1])
                within = start <= at and (
                    8 * at < member.bit_offset + (member.bits or 0) or (is_open and _holds_array(member.type))
                )
                if within or (start in chosen and isinstance(member.type.bare, Array)):
                    yield member, offset - start
            elif _holds_array(member.type):
                room = (member.bits or 0) // 8
                is_near = start - max(room, 64) <= at and (at < start + 2 * room or member is members[-1])
                if start in chosen or is_near or (member is members[-1] and _is_flexible(member.type)):
                    yield member, offset - start

    def _index(self, record: Record) -> Stretches[Member]:
        def stretch(member: Member) -> range | None:
            if member.is_virtual or not member.bits or member is record.members[-1]:
                return None
            return reach(member.bit_offset // 8, -(-member.bits // 8))

        known = self._unit.cache("members by offset")
        if (found := known.get(record)) is None:
            found = known[record] = Stretches(record.members, stretch)
        return found

    def _elements(
        self,
        path: Path,
        shape: Shape,
        element: SourceType,
        array: Array | None,
        is_pointer: bool = False,
        is_open: bool = False,
    ) -> Iterator[Path]:
        is_flattened = element.language == "fortran" and len(shape.axes) > 1  # into one index
        for solution in solve(shape, path.rest, () if is_flattened else self._evidence.indices):
            if solution.drops_terms and is_pointer and _is_polymorphic(element):
                continue
            if solution.drops_terms and _holds_array(element):
                continue  # they may be subscripts of an array inside the element
            beyond = _axis_beyond(shape, solution, is_open)
            cost = path.cost + _cost(shape, solution, element, is_pointer, beyond is None)
            cost += preferences.OUT_OF_RANGE if beyond is not None else 0
            # flang 19 gives every array without a descriptor a lower bound of 1.
            is_inferred = path.is_inferred or solution.is_inferred or self._unit.info.is_old_flang
            if array and array.language != "fortran" and solution.rest == 0:
                for skipped in range(len(shape.axes) - 1, 0, -1):
                    if all(step == 0 for step in solution.steps[:skipped]):
                        row = self._unit.info.array_of(element, array.subranges[-skipped:])
                        step = Subscripts(solution.steps, shape, is_pointer, skipped)
                        yield Path((*path.steps, step), row, 0, path.enclosing, cost, is_inferred)
            step = Subscripts(solution.steps, shape, is_pointer, 0, beyond)
            inner = Path((*path.steps, step), element, solution.rest, path.enclosing, cost, is_inferred)
            yield from self._walk(inner, is_last=is_pointer and solution.steps[-1] == 0)


def _holds_array(type: SourceType, depth: int = 0) -> bool:
    type = type.bare
    if isinstance(type, Record) and depth < 6:
        return any(_holds_array(member.type, depth + 1) for member in type.members)
    return isinstance(type, (Array, Character)) and not has_descriptor(type)


def _is_flexible(type: SourceType) -> bool:
    array = type.bare
    return isinstance(array, Array) and not array.attribute and [each.count for each in array.subranges] in _FLEXIBLE


def _is_polymorphic(type: SourceType) -> bool:
    """A byte offset from such an object leads to a base class, and not to a neighbour."""
    while isinstance(record := type.bare, Record) and record.members and not record.members[0].is_artificial:
        if not record.members[0].is_base:
            return False
        type = record.members[0].type
    return isinstance(record, Record) and bool(record.members)


def _virtual_shift(base: Member, offset: Number) -> Poly | None:
    """A virtual base's offset is read from the vtable."""
    for symbol in symbols_in(offset):
        slot = symbol.address.offset if symbol.address else None
        if isinstance(slot, int) and slot < 0 and base.vtable_offset in (slot, -slot):
            return symbol.number
    return None


def _axis_beyond(shape: Shape, solution: Solution, is_open: bool) -> int | None:
    for number, (step, axis) in enumerate(zip(solution.steps, shape.axes, strict=True)):
        if isinstance(step, int) and isinstance(axis.extent, int):
            may_run_on = number == len(shape.axes) - 1 and (is_open or axis.extent == 0)
            if step < 0 or (step >= axis.extent and not may_run_on):
                return number
    return None


def _cost(shape: Shape, solution: Solution, element: SourceType, is_pointer: bool, may_run_on: bool) -> float:
    cost = 0.0
    for step, axis in zip(solution.steps, shape.axes, strict=True):
        if step is None:
            cost += preferences.UNKNOWN_SUBSCRIPTS / len(shape.axes)
        elif isinstance(step, Poly):
            constant = step.constant + constant_part(axis.lower or 0)
            outside = isinstance(axis.extent, int) and abs(constant) >= axis.extent > 1
            cost += preferences.VARYING_SUBSCRIPT + min(
                preferences.EACH_UNIT_OF_OFFSET * abs(constant), preferences.ANY_SMALL_OFFSET
            )
            cost += preferences.LARGE_OFFSET if abs(constant) > _SMALL_OFFSET and axis.extent else 0
            cost += preferences.FAR_OUTSIDE if outside else 0
            if len(shape.axes) > 1 or not is_pointer:
                cost += preferences.SCALED_SUBSCRIPT * sum(abs(factor) != 1 for factor in step.terms.values())
        elif isinstance(axis.extent, int) and step >= axis.extent > 1 and not solution.is_written:
            cost += (
                preferences.FAR_OUTSIDE * may_run_on
            )  # a trailing array that is meant to run on is declared with 0 or 1
    last = solution.steps[-1]
    if is_pointer and isinstance(last, int) and last and isinstance(element.bare, Record) and not solution.is_written:
        cost += preferences.PAST_THE_POINTEE
    return cost

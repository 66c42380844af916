"""The moments at which a descriptor is whole and can be judged: built, put in its place, or written by the runtime."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory, find_in_value
from irlens.engine.facts.faults.study import Study
from irlens.engine.facts.globals import initial_descriptors, outside_functions
from irlens.engine.facts.headers.causes import HEADER_WRITERS, Cause, Causes
from irlens.engine.facts.headers.declarations import Declared, declared_of
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.trace import Point
from irlens.engine.languages import language_named
from irlens.engine.places.described_shapes import once_written
from irlens.engine.unit import Unit
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.symbols import Pointer
from irlens.fortran.descriptor import DescriptorLayout, layout_of
from irlens.ir.module import GlobalVariable
from irlens.ir.types import FloatType, StructType
from irlens.ir.values import Aggregate, Instruction


@dataclass(slots=True)
class Sighting:
    unit: Unit
    found: Found
    declared: Declared | None
    point: Point | None = None
    written: set[int] | None = None  # the bytes that scattered stores wrote; None for all
    is_storage_typed: bool = True  # False if `layout` is only that of the value that was put there

    def wrote(self, *offsets: int) -> bool:
        """The optimiser drops a store that nothing reads, so the other fields may be stale."""
        return self.written is None or self.written.issuperset(offsets)

    @property
    def layout(self) -> DescriptorLayout | None:
        return self.found.storage

    @property
    def is_unallocated(self) -> bool:
        return is_null(self.found.cells.base[0])

    @property
    def is_flangs(self) -> bool:
        """C may establish a descriptor in storage for a higher rank, and gives none an addendum."""
        return not self.unit.has_c_descriptors


Blame = Callable[[int, int], Cause | None]  # from a field's offset and size


class Sightings:
    def __init__(self, study: Study, causes: Causes) -> None:
        self._study = study
        self._causes = causes
        self._unit, self._trace, self._resolver = study.unit, study.trace, study.resolver

    def all(self, bad_copies: set[Instruction]) -> Iterator[tuple[Sighting, Blame]]:
        """Those with a declaration come first: they can tell which of two fields that disagree is the wrong one."""
        yield from self._placed(bad_copies)
        yield from self._scattered()
        for point, call in self._study.runtime_calls.items():
            if call.action in HEADER_WRITERS and (found := find_in_memory(self._resolver, point, 0, point.after, True)):
                yield self._in_memory(found, point)
        yield from self._built()

    def _in_memory(self, found: Found, point: Point) -> tuple[Sighting, Blame]:
        address = found.address
        assert address is not None
        declared = None if found.is_copy else declared_of(self._resolver, found, partial(self._study.namer, point))
        sighting = Sighting(self._unit, found, declared, point)
        return sighting, lambda offset, size: self._causes.in_memory(point, address + offset, size)

    def _placed(self, bad_copies: set[Instruction]) -> Iterator[tuple[Sighting, Blame]]:
        """Whole descriptors that are stored or copied into a variable or component."""
        stores = [(point, 1) for point in self._study.points("store") if self._is_descriptor(point.instruction)]
        for point, position in stores + [(point, 0) for point in self._study.copies]:
            if point.instruction in bad_copies or not self._may_be_declared(point, position):
                continue
            found = find_in_memory(self._resolver, point, position, point.after)
            if found and found.offset == 0 and found.place:
                found.is_copy = False  # It was a copy of its source until now.
                sighting, blame = self._in_memory(found, point)
                if sighting.declared:
                    yield self._with_own_type(sighting, point), blame

    def _is_descriptor(self, store: Instruction) -> bool:
        return isinstance(store.types[0], StructType) and layout_of(store.types[0], self._unit.module) is not None

    def _may_be_declared(self, point: Point, position: int) -> bool:
        """Most copies go to temporaries, or carry no field that is known."""
        target = self._trace.value(point.instruction, position)
        if not isinstance(target, Pointer):
            return False
        if target.base.is_temporary and target.base.type and layout_of(target.base.type, self._unit.module):
            return False
        if position == 0:
            size = self._trace.value(point.instruction, 2)
            return isinstance(size, int) and size >= self._unit.header.dims_at
        return True

    def _with_own_type(self, sighting: Sighting, point: Point) -> Sighting:
        """A dummy argument's storage has no IR type, but what is put there has."""
        instruction = point.instruction
        if sighting.found.storage:
            return sighting
        if instruction.opcode == "store":
            layout = layout_of(instruction.types[0], self._unit.module)
        else:
            layout = source[0] if (source := self._study.stored(instruction, 1)) and source[1] == 0 else None
        found = replace(sighting.found, storage=layout)
        declared = declared_of(self._resolver, found, partial(self._study.namer, point))
        return Sighting(self._unit, found, declared, point, is_storage_typed=False)

    def _scattered(self) -> Iterator[tuple[Sighting, Blame]]:
        """Optimised code, and C, write the fields one by one."""
        groups: dict[tuple[Pointer, Point], tuple[Found, set[int]]] = {}
        last: Point | None = None
        for point in self._study.points("store"):
            store = point.instruction
            if not self._may_write_field(store):
                continue
            if last is None or last.index < point.index:
                last = once_written(self._trace, point)
            found = find_in_memory(self._resolver, point, 1, last.after)
            if found and found.address and isinstance(start := found.offset, int):
                size = self._unit.layout.store_size(store.types[0]) or 0
                groups.setdefault((found.address, last), (found, set()))[1].update(range(start, start + size))
        for (_, point), (found, written) in groups.items():
            sighting, blame = self._in_memory(found, point)
            sighting.written = written
            yield sighting, blame

    def _may_write_field(self, store: Instruction) -> bool:
        if not isinstance(store.operands[0], (int, Aggregate)) or isinstance(store.types[0], (StructType, FloatType)):
            return False
        if self._study.stored(store, 1):
            return True
        tag = self._unit.tag(store) if self._unit.is_fortran else None
        return tag is not None and tag.access == "descriptor member"

    def _built(self) -> Iterator[tuple[Sighting, Blame]]:
        """The last value of each `insertvalue` chain, and constants that are used as they are."""
        inserts = self._study.points("insertvalue")
        continued = {name for point in inserts if isinstance(name := point.instruction.operands[0], str)}
        for point in inserts:
            insert = point.instruction
            if insert.result not in continued:
                value = self._trace.operands.result(insert)[0]
                if found := find_in_value(self._resolver, point, value, insert.type, insert.result):
                    yield Sighting(self._unit, found, None, point), partial(self._causes.in_result, insert)
        for point in self._study.points("store", "phi", "select", "ret"):
            user = point.instruction
            for position, operand in enumerate(user.operands):
                if isinstance(operand, Aggregate):
                    value = self._trace.value(user, position)
                    if found := find_in_value(self._resolver, point, value, user.types[position], None):
                        yield Sighting(self._unit, found, None, point), partial(self._causes.in_operand, user, position)


def initial_sightings(analyzer: Analyzer, variable: GlobalVariable) -> Iterator[tuple[int, Sighting]]:
    """The descriptors in a global's initial value, each with its offset."""
    unit, resolver = analyzer.unit, outside_functions(analyzer.unit)
    make_namer = partial(Namer, resolver, None, language_named(unit.info.language))
    for start, found in initial_descriptors(resolver, variable):
        yield start, Sighting(unit, found, declared_of(resolver, found, make_namer))

"""The steps of loads, stores and copies: flang allocates, frees and associates most things inline."""

from __future__ import annotations

from irlens.debuginfo.types import Character
from irlens.engine.facts.faults.terms import ANYWHERE, Slot
from irlens.engine.facts.summaries.limits import bounds_of, limits_of
from irlens.engine.facts.summaries.model import Verb
from irlens.engine.facts.summaries.recorder import Recorder
from irlens.engine.interpretation.descriptor_cells import DescriptorCells
from irlens.engine.interpretation.escapes import stores_descriptor
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.described_shapes import once_written
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.polynomial import Poly, symbols_in
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import ALLOCATABLE, layout_of
from irlens.ir.types import FloatType, PointerType, StructType


class MemorySteps:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._study = recorder, recorder.study
        self._unit, self._trace, self._storage = self._study.unit, self._study.trace, self._study.storage
        self._is_optimised = self._study.paths.is_optimised
        function = self._trace.function
        # A private copy starts as the shared descriptor. The optimiser drops the store of null after a `free`.
        self._may_replace = ".omp_par" in function.name or b"@__kmpc" in function.text
        self._frees_blindly = "minsize" in self._unit.module.attributes(function.attributes)

    def load(self, point: Point) -> None:
        load = point.instruction
        address = self._trace.spelled(load, 0)
        if isinstance(address, Pointer) and not address.base.is_temporary:
            self._access(point, address, "read")
            if isinstance(load.type, (PointerType, StructType)):
                self._recorder.note_read(address, point)

    def store(self, point: Point) -> None:
        store = point.instruction
        address, type = self._trace.spelled(store, 1), store.types[0]
        if isinstance(type, PointerType):
            self._recorder.share(self._trace.spelled(store, 0))
        if not isinstance(address, Pointer) or address.base.is_temporary:
            return
        self._access(point, address, "write")
        if not self._unit.is_fortran or isinstance(type, FloatType):
            return
        is_descriptor = isinstance(type, PointerType) or layout_of(type, self._unit.module) is not None
        if is_descriptor or stores_descriptor(self._unit, store) or self._is_optimised:
            self._write(point, address, self._unit.layout.store_size(type), is_descriptor)

    def _access(self, point: Point, address: Pointer, verb: Verb) -> None:
        if address.base.kind in (Kind.LOAD, Kind.PARAMETER):
            if not self._unit.is_fortran:  # C keeps its parameters in slots
                value = self._trace.value(point.instruction, len(point.instruction.operands) - 1)
                address = value if isinstance(value, Pointer) and value.base.kind is Kind.PARAMETER else address
            if owner := self._recorder.owner(address, point):
                self._recorder.use(point, owner, verb, limits_of(self._recorder, point) if owner.path else ())

    def copy(self, point: Point, is_fill: bool) -> None:
        call = point.instruction
        target, size = self._trace.spelled(call, 0), self._trace.value(call, 2)
        source = None if is_fill else self._trace.spelled(call, 1)
        if not isinstance(target, Pointer):
            return self._recorder.forget(point, None)
        is_sure = isinstance(size, int) and size > 0
        if isinstance(source, Pointer) and not source.base.is_temporary:
            self._recorder.note_read(source, point)
            if is_sure or (source.base.kind is Kind.LOAD and self._unit.is_fortran and not self._is_optimised):
                self._recorder.use(point, self._recorder.owner(source, point), "read")
                self._asks_for_size(point, source, target)
        if target.base.is_temporary:
            return None
        is_string = self._unit.is_fortran and target.base.kind is Kind.PARAMETER and not self._is_optimised
        if is_sure or (is_string and size != 0):
            value = self._trace.value(call, 0)
            is_parameter = isinstance(value, Pointer) and value.base.kind is Kind.PARAMETER
            self._recorder.use(point, self._recorder.owner(value if is_parameter else target, point), "write")
        if self._unit.is_fortran:
            kept = source.base.type if isinstance(source, Pointer) else None
            is_descriptor = kept is not None and layout_of(kept, self._unit.module) is not None
            self._write(point, target, size if isinstance(size, int) else None, is_descriptor)
        return None

    def _asks_for_size(self, point: Point, source: Pointer, copy: Pointer) -> None:
        """Each use copies the descriptor first. For `size` or `lbound`, only the copy's dimensions are read."""
        if self._is_optimised or not copy.base.is_temporary or copy.base in self._trace.flows:
            return
        addresses = (self._trace.value(access, -1) for access in self._trace.accesses.get(copy.base, ()))
        offsets = [each.offset for each in addresses if isinstance(each, Pointer)]
        cell, dimensions = self._storage.cell_at(source), self._unit.header.dims_at
        if not offsets or cell is None or not cell.rank or cell.attribute not in ("allocatable", "pointer"):
            return
        end = self._unit.header.addendum_at(cell.rank)
        is_size = all(isinstance(offset, int) and dimensions <= offset < end for offset in offsets)
        if is_size and not self._is_tested_beside(point, source):
            self._recorder.use(point, self._recorder.slot(source, point), "size")

    def _is_tested_beside(self, point: Point, descriptor: Pointer) -> bool:
        """`allocated(a) .and. size(a) > 0` works out both sides, and does no harm."""
        for test in point.block.instructions:
            base = self._trace.spelled(test, 0) if test.opcode == "ptrtoint" else None
            if isinstance(base, Pointer) and base.base.address == descriptor:
                here, there = (self._unit.info.position(each.dbg) for each in (point.instruction, test))
                if test.line < point.instruction.line or not here or not there or there.line == here.line:
                    return True
        return False

    def loop_start(self, point: Point) -> None:
        """The loop of an array expression takes its count from an operand, and never starts if that is unallocated."""
        branch = point.instruction
        header = point.block.successors[0] if len(point.block.successors) == 1 and not self._is_optimised else None
        loop = self._trace.body.flow.loops.get(header) if header else None
        for phi in header.instructions if header and loop and point.block not in loop.blocks else ():
            if phi.opcode != "phi" or point.block.label not in phi.labels:
                break
            count = self._trace.spelled(phi, phi.labels.index(point.block.label))
            for load in symbols_in(count) if isinstance(count, Poly) and branch.opcode == "br" else ():
                self._use_of_extent(point, load.address)

    def loop_guard(self, point: Point) -> None:
        """The same in optimised code, which asks whether the extent is positive. A test that it moved up is frozen."""
        made, branch = self._trace.body.definitions, point.instruction
        test = made.get(str(branch.operands[0])) if self._is_optimised and branch.operands else None
        load = (
            made.get(str(test.operands[0]))
            if test and test.flags[-1:] == ("sgt",) and test.operands[1:] == (0,)
            else None
        )
        field = self._trace.spelled(load, 0) if load and load.opcode == "load" and test and test.dbg else None
        read = self._trace.points.get(load) if load else None
        if (
            isinstance(field, Pointer)
            and read
            and read.block is point.block
            and not self._recorder.has_changed(read, point)
        ):
            self._use_of_extent(point, field)

    def _use_of_extent(self, point: Point, field: Pointer | None) -> None:
        header = self._unit.header
        string = self._storage.cell_at(field + -header.elem_len) if field else None
        if field and string and isinstance(string.type.bare, Character):
            self._recorder.use(point, self._recorder.slot(field + -header.elem_len, point), "read")
        for dimension in range(3) if field else ():
            descriptor = field + -header.dim(dimension, 1) if field else None
            cell = self._storage.cell_at(descriptor) if descriptor else None
            if cell and dimension < (cell.rank or 0) and cell.attribute in ("allocatable", "pointer"):
                self._recorder.use(point, self._recorder.slot(descriptor, point), "read")

    def free(self, point: Point) -> None:
        owner = self._recorder.owner(self._trace.spelled(point.instruction, 0), point)
        self._may_replace |= self._is_optimised
        if owner and owner.path:
            if not self._frees_blindly:
                self._recorder.use(point, owner, "deallocate")
            verb: Verb | None = "deallocate" if self._is_optimised else None
            self._recorder.change(point, self._recorder.step(point)._replace(action="free", slot=owner, verb=verb))

    def _write(self, point: Point, address: Pointer, size: int | None, is_descriptor: bool) -> None:
        recorder, known = self._recorder, self._storage.object(address.base)
        cells = self._storage.cells(known.type) if known else {}
        is_small = size is not None and size < self._unit.header.dims_at
        if not cells and not is_descriptor and (is_small or (known and known.type)):
            return
        start = recorder.slot(address, point)
        if known is None or start is None or size is None or (offset := start.path[-1]) == ANYWHERE:
            if is_descriptor or not is_small:
                recorder.forget(point, start)
            return
        if self._storage.cell(known, offset) and (is_descriptor or size <= self._unit.header.pointer_size):
            return self._set(point, address, start)
        if is_descriptor or not is_small:
            recorder.forget(point, start, size)
        for at in cells:
            if offset <= at < offset + size and (slot := recorder.slot(address + (at - offset), point)):
                self._set(point, address + (at - offset), slot, at - offset)
        return None

    def _set(self, point: Point, address: Pointer, slot: Slot, distance: int = 0) -> None:
        """By what the descriptor's base is once it is written."""
        recorder, position = self._recorder, int(point.instruction.opcode == "store")
        value = self._trace.value(point.instruction, position)
        if not isinstance(value, Pointer):
            return recorder.forget(point, slot, 1)
        reader, where = self._trace.reader.scratch(point), (address, value + distance)
        base, spelled = DescriptorCells.at(self._unit, self._trace.operands, reader, point.after, where).base
        if source := recorder.owner(spelled, point) if distance == 0 else None:
            step = recorder.step(point)._replace(action="copy", slot=slot, other=source)
            return recorder.change(point, step) if source != slot else recorder.forget(point, slot, 1)
        if is_null(base):
            return recorder.change(point, recorder.step(point)._replace(action="nullify", slot=slot))
        made = base.base.point if isinstance(base, Pointer) and base.base.kind is Kind.CALL else None
        if made is None or direct_callee(made.instruction) != "@malloc":
            return recorder.forget(point, slot, 1)
        cells = DescriptorCells.at(
            self._unit, self._trace.operands, reader, once_written(self._trace, point).after, where
        )
        if cells.attribute != ALLOCATABLE:
            return recorder.forget(point, slot, 1)
        if not self._may_replace:
            recorder.use(point, slot, "allocate")
        bounds = bounds_of(recorder, cells, cells.rank)
        return recorder.change(point, recorder.step(point)._replace(action="allocate", slot=slot, bounds=bounds))

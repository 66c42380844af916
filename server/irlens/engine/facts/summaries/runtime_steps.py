"""The steps of calls into flang's runtime."""

from __future__ import annotations

from irlens.debuginfo import types as source
from irlens.engine.facts.faults.terms import ANYWHERE, Slot
from irlens.engine.facts.summaries.limits import bounds_of, limits_of_assignment
from irlens.engine.facts.summaries.model import Limit, Step, Verb
from irlens.engine.facts.summaries.recorder import Recorder
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran import type_codes
from irlens.fortran.descriptor import ALLOCATABLE
from irlens.fortran.runtime import PREFIX, Action, RuntimeCall
from irlens.ir.types import I1, PointerType

_ASKS_SIZE = ("Size", "SizeDim", "LboundDim")
# What these are given may be unallocated.
_ACCEPTS_NULL = ("IsContiguous", "IsAssumedSize", "ClassIs", "PointerIsAssociated", "SameTypeAs", "ExtendsTypeOf")
_WRITES = ("ioInputDescriptor", "RandomNumber")
_ASSOCIATIONS = (Action.ASSOCIATE, Action.ASSOCIATE_LOWER_BOUNDS, Action.ASSOCIATE_REMAPPING)
_MAY_FINALISE = (Action.ASSIGN, Action.DEALLOCATE, Action.DEALLOCATE_POLYMORPHIC, Action.MOVE_ALLOC, Action.WRITE_DATA)


class RuntimeSteps:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._study = recorder, recorder.study
        self._unit, self._trace, self._storage = self._study.unit, self._study.trace, self._study.storage

    def call(self, point: Point, row: RuntimeCall | None) -> None:
        name = (direct_callee(point.instruction) or "").removeprefix(PREFIX)
        if row is None:
            return self._untabled(point, name)
        action, recorder, own = row.action, self._recorder, self._own(point, 0)
        if action in _MAY_FINALISE and name != "Initialize" and self._may_run_programs_code(point, row.descriptors[0]):
            recorder.change(point, Step("call", point.instruction.line))
        if action is Action.READ or action is Action.RESULT:
            for position in () if name.startswith(_ACCEPTS_NULL) else row.descriptors[action is Action.RESULT :]:
                self._use(point, position, "size" if name in _ASKS_SIZE else "read")
            if action is Action.RESULT and own:
                recorder.forget(point, own, 1)
        elif action is Action.WRITE_DATA:
            self._write_data(point, row.descriptors[0], name)
        elif action is Action.ASSIGN:
            self._assign(point, own, name)
        elif action is Action.ALLOCATE:
            self._allocate(point, own, row)
        elif action in (Action.DEALLOCATE, Action.DEALLOCATE_POLYMORPHIC) and own:
            if not self._has_status(point):
                recorder.use(point, own, "deallocate")
            recorder.change(point, recorder.step(point)._replace(action="free", slot=own))
        elif action is Action.MOVE_ALLOC:
            self._move(point, own, self._own(point, 1))
        elif action in _ASSOCIATIONS and own and (target := self._holder(point, 1)) and target != own:
            recorder.change(point, recorder.step(point)._replace(action="copy", slot=own, other=target))
        elif row.nullifies and own:
            recorder.change(point, recorder.step(point)._replace(action="nullify", slot=own))
        elif row.attribute is None or action in (*_ASSOCIATIONS, Action.ASSOCIATE_SCALAR) or own is None:
            if action in _ASSOCIATIONS and (cells := self._study.descriptor(point, 1)):
                recorder.share(cells.base[1])
            self._forget_descriptor(point, 0)
        return None

    def _own(self, point: Point, position: int) -> Slot | None:
        """The slot of a variable's or component's own descriptor."""
        slot = self._recorder.slot(self._trace.spelled(point.instruction, position), point)
        return slot if slot and slot.path[-1] != ANYWHERE else None

    def _holder(self, point: Point, position: int) -> Slot | None:
        """What holds the data that an argument describes, be it the variable's descriptor or one made from that."""
        cells = self._study.descriptor(point, position)
        return self._own(point, position) or (self._recorder.owner(cells.base[1], point) if cells else None)

    def _use(self, point: Point, position: int, verb: Verb, limits: tuple[Limit, ...] = ()) -> None:
        address = self._trace.spelled(point.instruction, position)
        self._recorder.use(point, self._recorder.owner(address, point), "read")
        self._recorder.use(point, self._holder(point, position), verb, limits)

    def _forget_descriptor(self, point: Point, position: int) -> None:
        address = self._trace.spelled(point.instruction, position)
        if not isinstance(address, Pointer) or not address.base.is_temporary:
            self._recorder.forget(point, self._recorder.slot(address, point), 1)

    def _has_status(self, point: Point) -> bool:
        call = point.instruction
        return any(value != 0 for value, type in zip(call.operands, call.types, strict=True) if type is I1)

    def _may_hold_descriptors(self, point: Point, position: int) -> bool:
        cells = self._study.descriptor(point, position)
        if cells and cells.type_code is not None:
            return cells.type_code in (type_codes.STRUCT, type_codes.OTHER)
        address = self._trace.spelled(point.instruction, position)
        cell = self._storage.cell_at(address) if isinstance(address, Pointer) else None
        if cell is None:
            return True
        element = cell.type.bare.target.bare if isinstance(cell.type.bare, source.Derived) else cell.type.bare
        is_plain = isinstance(element, source.Basic) and element.encoding not in ("void", "signed")
        return not is_plain and not isinstance(element, source.Character)

    def _may_run_programs_code(self, point: Point, position: int) -> bool:
        """A final procedure or a defined assignment, which flang lists in a table that the optimiser may drop."""
        cache = self._unit.cache("has special bindings")
        if not cache:
            cache["any"] = any(sign in self._unit.module.buffer.data for sign in (b"EXsX", b"E.s."))
        return (cache["any"] or self._study.paths.is_optimised) and self._may_hold_descriptors(point, position)

    def _data(self, point: Point, position: int) -> Slot | None:
        """The start of what a descriptor describes."""
        if own := self._own(point, position):
            return Slot(own.root, (*own.path, 0), own.is_whole)
        cells = self._study.descriptor(point, position)
        return self._recorder.slot(cells.base[1], point) if cells else None

    def _forget_data(self, point: Point, position: int) -> None:
        cells = self._study.descriptor(point, position)
        base = cells.base[1] if cells else None
        is_scratch = isinstance(base, Pointer) and (base.base.is_temporary or base.base.kind is Kind.CALL)
        if self._may_hold_descriptors(point, position) and not (is_scratch and self._own(point, position) is None):
            size = cells.elem_len[0] if cells and cells.rank == 0 else None
            self._recorder.forget(point, self._data(point, position), size if isinstance(size, int) else None)

    def _write_data(self, point: Point, position: int, name: str) -> None:
        if name in _WRITES:
            self._use(point, position, "write")
        self._forget_data(point, position)
        if name == "Initialize":
            self._initialise(point, self._data(point, 0))

    def _initialise(self, point: Point, data: Slot | None) -> None:
        """Allocatable components start unallocated."""
        address, cells = self._trace.spelled(point.instruction, 0), self._study.descriptor(point, 0)
        cell = self._storage.cell_at(address) if isinstance(address, Pointer) else None
        record: source.SourceType | None = None
        if cell and isinstance(pointer := cell.type.bare, source.Pointer):
            record = pointer.target.bare
        elif cells and cells.rank == 0 and isinstance(table := cells.derived_type(0)[0], Pointer):
            record = self._unit.tables.record(table.base.name or "") if table.base.kind is Kind.GLOBAL else None
        if data and data.path[-1] != ANYWHERE and isinstance(record, source.Record):
            blank = self._recorder.step(point)._replace(action="nullify")
            for offset in self._storage.allocatables(record):
                self._recorder.change(
                    point, blank._replace(slot=data._replace(path=(*data.path[:-1], data.path[-1] + offset)))
                )

    def _assign(self, point: Point, own: Slot | None, name: str) -> None:
        recorder, target = self._recorder, self._study.descriptor(point, 0)
        address = self._trace.spelled(point.instruction, 0)
        cell = self._storage.cell_at(address) if own and isinstance(address, Pointer) else None
        attribute = target.attribute if target else None
        is_fixed = attribute not in (None, ALLOCATABLE) or bool(cell and cell.attribute in ("pointer", "assumed-shape"))
        rank = self._study.rank(point, 0)
        fills = bool(rank) and self._study.rank(point, 1) == 0
        if name != "AssignTemporary":  # which also copies an unallocated component into a constructor's result
            self._use(point, 1, "read", limits_of_assignment(recorder, point, 1, 0) if is_fixed else ())
        if is_fixed or (fills and own):
            self._use(point, 0, "write", limits_of_assignment(recorder, point, 0, 1))
            self._forget_data(point, 0)
        elif (
            own
            and name != "AssignTemporary"
            and (attribute == ALLOCATABLE or (cell and cell.attribute == "allocatable"))
        ):
            after = self._study.descriptor(point, 0, then=point)
            bounds = bounds_of(recorder, after, rank) if after else ()
            recorder.change(point, recorder.step(point)._replace(action="allocate", slot=own, bounds=bounds))
        else:
            self._forget_descriptor(point, 0)
            self._forget_data(point, 0)

    def _allocate(self, point: Point, own: Slot | None, row: RuntimeCall) -> None:
        recorder, has_source = self._recorder, len(row.descriptors) > 1
        if has_source:
            self._use(point, 1, "read")
        if own is None:
            return self._forget_descriptor(point, 0)
        is_tried = self._has_status(point)
        if row.attribute == "allocatable" and not is_tried:
            recorder.use(point, own, "allocate")
        after, rank = self._study.descriptor(point, 0, then=point), self._study.rank(point, 0)
        bounds = bounds_of(recorder, after, rank) if after else ()
        verb: Verb | None = "allocate" if is_tried else None
        recorder.change(point, recorder.step(point)._replace(action="allocate", slot=own, bounds=bounds, verb=verb))
        if not has_source and rank == 0:
            self._initialise(point, self._data(point, 0))
        return None

    def _move(self, point: Point, target: Slot | None, origin: Slot | None) -> None:
        if target and origin and target != origin:
            step = self._recorder.step(point)._replace(action="move", slot=target, other=origin)
            self._recorder.change(point, step)
        else:
            self._forget_descriptor(point, 0)
            self._forget_descriptor(point, 1)

    def _untabled(self, point: Point, name: str) -> None:
        call = point.instruction
        if "DerivedType" in name or "Namelist" in name:  # defined input and output
            return self._recorder.change(point, Step("call", call.line))
        if name.startswith(("ioInput", "ioOutputAscii")) and len(call.operands) > 1:
            owner = self._recorder.owner(self._trace.spelled(call, 1), point)
            self._recorder.use(point, owner, "write" if name.startswith("ioInput") else "read")
        for position, type in enumerate(() if name.startswith("io") else call.types):
            address = self._trace.spelled(call, position) if isinstance(type, PointerType) else None
            if isinstance(address, Pointer) and self._storage.cell_at(address):
                self._forget_descriptor(point, position)
        return None

"""Applies the table of runtime calls to the descriptors in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import mul
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array, Derived, Record
from irlens.engine.interpretation.cfi_effects import CFI_EFFECTS
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells
from irlens.engine.interpretation.descriptor_storage import storage_of
from irlens.engine.interpretation.descriptor_writer import UNKNOWN, DescriptorWriter, combine, same
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.reading import Pair
from irlens.engine.values.symbols import NULL, Kind, Pointer
from irlens.fortran import type_codes
from irlens.fortran.descriptor import ALLOCATABLE, MAX_RANK, POINTER, VERSION_OF_FLANG_19, VERSIONS
from irlens.fortran.runtime import Action, RuntimeCall, runtime_call
from irlens.ir.types import I1, StructType
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.interpretation.machine import Machine

_LONGEST_STATEMENT = 400  # instructions
_PREPARATIONS = (
    Action.SET_BOUNDS,
    Action.APPLY_MOLD,
    Action.INIT_INTRINSIC,
    Action.INIT_CHARACTER,
    Action.INIT_DERIVED,
)


class RuntimeEffect(DescriptorWriter):
    def __init__(self, machine: Machine, instruction: Instruction, row: RuntimeCall) -> None:
        super().__init__(machine, instruction)
        self._row = row

    def apply(self) -> None:
        action = self._row.action
        if action is Action.WRITE_DATA:
            self.forget_data(self._row.descriptors[0])
        elif action is not Action.READ and self.address(0):
            (CFI_EFFECTS.get(action) or _EFFECTS[action])(self)

    def _set_bounds(self) -> None:
        dimension, rank = self.integer(1), self.rank()
        if dimension is None:
            self.forget_dimensions()
        elif 0 <= dimension < (MAX_RANK if rank is None else rank):
            self.set_range(dimension, self.argument(2), self.argument(3))

    def _allocate(self) -> None:
        rank = self.rank()
        if rank is None and (rank := self._dimensions_set()):
            self.set_byte(self.layout.rank_at, rank)
        if self.read().attribute is None:
            self.set_byte(self.layout.attribute_at, self._attribute)
        if not isinstance(self.read().elem_len[0], int) and (size := self._declared_size()):
            self.set_length(same(size))
        has_stat = (value != 0 for value, type in zip(self.call.operands, self.call.types, strict=True) if type is I1)
        self.set_new_memory(may_fail=any(has_stat))
        self.set_dense_strides(rank or 0)

    def _declared_size(self) -> int | None:
        """Of a derived type. A polymorphic object is always given its type by a call before it is allocated."""
        declared, tables = self.declared(), self.machine.unit.tables
        element = declared.target.bare if isinstance(declared, Derived) else None
        if not isinstance(element, Record) or any(row.action is not Action.SET_BOUNDS for row, _ in self._lead_up()):
            return None
        record = tables.record(table) if (table := tables.table_of(element)) else None
        return record.size if record else None

    def _dimensions_set(self) -> int:
        """How many dimensions the calls just before this one gave bounds to."""
        calls = (call for row, call in self._lead_up() if row.action is Action.SET_BOUNDS)
        dimensions = (self.machine.trace.value(call, 1) for call in calls)
        return max((min(each + 1, MAX_RANK) for each in dimensions if isinstance(each, int)), default=0)

    def _lead_up(self) -> Iterator[tuple[RuntimeCall, Instruction]]:
        """The calls that prepared the descriptor for this `allocate`, the last one first."""
        trace = self.machine.trace
        for point in reversed(trace.sequence[-_LONGEST_STATEMENT:-1]):
            earlier = point.instruction
            row = runtime_call(direct_callee(earlier), earlier.types) if earlier.call else None
            if row and trace.value(earlier, 0) == self.argument(0)[0]:
                if row.action not in _PREPARATIONS:
                    break
                yield row, earlier

    @property
    def _attribute(self) -> int:
        return POINTER if self._row.attribute == "pointer" else ALLOCATABLE

    def _apply_mold(self) -> None:
        mold, rank, is_scalar = self.read(1), self.integer(2), self.rank(1) == 0
        if rank is None or not 0 <= rank <= MAX_RANK:
            self.forget()
            return
        self.set_byte(self.layout.rank_at, rank)
        self.take_type(mold, rank)
        if not is_scalar:
            self.take_dimensions(mold, rank, LOWER, EXTENT)

    def _initialise(self, length: Pair, code: int | None, rank: int | None, extra: int) -> None:
        self.set_header(length, code, rank, self._attribute, extra)
        if self._row.nullifies:
            self.set_base(same(NULL))

    def _init_intrinsic(self) -> None:
        """The categories are numbered otherwise in flang 19, whose calls return `{}` in place of `void`."""
        category, kind = self.integer(1), self.integer(2)
        version = VERSION_OF_FLANG_19 if isinstance(self.call.type, StructType) else VERSIONS[0]
        code = (
            type_codes.code_for(category, kind, self.read().version or version)
            if category is not None and kind
            else None
        )
        stated = None if code is None else type_codes.describe(code)
        self._initialise(same(stated.elem_len if stated else None), code, self.integer(3), 0)

    def _init_character(self) -> None:
        length = combine(mul, self.argument(1), self.argument(2))
        self._initialise(length, type_codes.CHARACTER_CODES.get(self.integer(2) or 0), self.integer(3), 0)

    def _init_derived(self) -> None:
        table, rank = self.argument(1), self.integer(2)
        name = table[0].base.name if isinstance(table[0], Pointer) and table[0].base.kind is Kind.GLOBAL else None
        record = self.machine.unit.tables.record(name) if name else None
        self._initialise(same(record.size if record else None), type_codes.STRUCT, rank, 1)
        if rank is not None and 0 <= rank <= MAX_RANK:
            self.set_dynamic_type(rank, table)

    def _deallocate(self) -> None:
        self.set_base(same(NULL))

    def _deallocate_polymorphic(self) -> None:
        rank, table = self.rank(), self.argument(1)
        self._deallocate()
        self.set_byte(self.layout.type_at, type_codes.OTHER if is_null(table[0]) else type_codes.STRUCT)
        if rank is not None:
            self.set_dynamic_type(rank, table)

    def _move_alloc(self) -> None:
        self.take_object(1)
        self.set_byte(self.layout.attribute_at, ALLOCATABLE)
        self.set_base(same(NULL), position=1)

    def _associate(self) -> None:
        self.take_object(1)
        self.set_byte(self.layout.attribute_at, POINTER)

    def _associate_lower_bounds(self) -> None:
        lowers = self.read(2)
        is_wide = lowers.elem_len[0] == self.layout.index_size
        bounds = [self.element(lowers.base, d) if is_wide else UNKNOWN for d in range(self.rank() or self.rank(1) or 0)]
        self._associate()
        for dimension, lower in enumerate(bounds):
            self.set_dimension(dimension, LOWER, lower)

    def _associate_remapping(self) -> None:
        target, bounds = self.read(1), self.read(2)
        rank = bounds.dimension(1, EXTENT)[0]
        if not isinstance(rank, int) or not 0 < rank <= MAX_RANK or bounds.elem_len[0] != self.layout.index_size:
            self.forget()
            return
        limits = [self.element(bounds.base, index) for index in range(2 * rank)]
        self.set_byte(self.layout.rank_at, rank)
        self.set_byte(self.layout.attribute_at, POINTER)
        if not self._row.keeps_length:
            self.take_type(target, rank)
        self.set_base(target.base)
        for dimension in range(rank):
            self.set_range(dimension, limits[2 * dimension], limits[2 * dimension + 1])
        self.set_dense_strides(rank, target.dimension(0, STRIDE))

    def _associate_scalar(self) -> None:
        self.set_base(self.argument(1))

    def _assign(self) -> None:
        """An allocatable is allocated anew unless it has the source's shape and type already."""
        own, source, source_rank, declared = self.read(), self.read(1), self.rank(1), self.declared()
        rank = source_rank or self.rank()
        self.forget_data(code=None if self._row.takes_type else source.type_code)
        is_fixed = isinstance(declared, Array) and declared.attribute in ("pointer", "assumed-shape")
        if is_fixed or own.attribute not in (None, ALLOCATABLE):
            return
        takes_shape = rank is not None and source_rank == rank
        if takes_shape and is_null(own.base[0]):
            self._take_length(own, source, rank)
            self._allocate_like(source, rank or 0)
        elif not self._stays(own, source, rank or 0, source_rank):
            self.forget_dimensions()
            self.set_base(UNKNOWN)
            self._take_length(own, source, rank)
            self.take_dimensions(source, source_rank or 0, EXTENT)
            if own.attribute == ALLOCATABLE or declared:
                self.set_dense_strides(source_rank or 0)

    def _stays(self, own: DescriptorCells, source: DescriptorCells, rank: int, source_rank: int | None) -> bool:
        may_be_string = all(code is None or type_codes.is_character(code) for code in (own.type_code, source.type_code))
        keeps_length = self._row.keeps_length or not may_be_string or own.elem_len[0] == source.elem_len[0]
        if self._row.takes_type or not keeps_length or source_rank is None:
            return False
        if source_rank == 0:  # A scalar fills an array as it is, but an unallocated scalar gets its memory.
            return rank > 0 or (isinstance(base := own.base[0], Pointer) and base.base.is_nonnull)
        return all(own.dimension(d, EXTENT)[0] == source.dimension(d, EXTENT)[0] for d in range(rank))

    def _take_length(self, own: DescriptorCells, source: DescriptorCells, rank: int | None) -> None:
        """flang assigns a scalar string of fixed length inline, so one that gets here is allocatable."""
        codes = [code for code in (own.type_code, source.type_code) if code is not None]
        if self._row.takes_type:
            self.take_type(source, rank)
        elif not self._row.keeps_length and all(map(type_codes.is_character, codes)):
            is_deferred = bool(codes) and (own.attribute == ALLOCATABLE or rank == 0)
            self.set_length(source.elem_len if is_deferred else UNKNOWN)

    def _allocate_like(self, source: DescriptorCells, rank: int) -> None:
        self.take_dimensions(source, rank, LOWER, EXTENT)
        self.set_new_memory()
        self.set_dense_strides(rank)

    def _copy_in(self) -> None:
        source, rank = self.read(1), self.rank(1)
        self.forget()
        if rank is not None:
            self.set_header(source.elem_len, source.type_code, rank, ALLOCATABLE, source.extra)
        self._allocate_like(source, rank or 0)

    def _copy_and_update(self) -> None:
        """The last argument keeps the lower bounds, or makes them ones or zeros."""
        machine, target, source, rank = self.machine, self.address(0), self.address(1), self.rank(1)
        stored = storage_of(machine.unit, *target) if target else None
        if source is None or stored is None or stored[1] != 0:
            self.forget()
            return
        contents, offset = machine.operands.contents(machine.memory, source[1])
        whole = machine.reader.slice(contents, offset, stored[0].size, None if source[0].base.is_temporary else source)
        self.set(0, stored[0].size, same(whole))
        self.set_byte(self.layout.attribute_at, self.integer(3))
        if not is_null(self.argument(2)[0]):
            self.set_length(UNKNOWN)
            self.set_byte(self.layout.type_at, type_codes.STRUCT)
            self.set_byte(self.layout.extra_at, None)
            if rank is not None and stored[0].has_addendum:
                self.set_dynamic_type(rank, self.argument(2))
        lower = None if rank is None else {1: 1, 2: 0}.get(self.integer(4) or 0)
        for dimension in range(0 if self.integer(4) == 0 else stored[0].capacity if rank is None else rank):
            self.set_dimension(dimension, LOWER, same(lower))

    def _result(self) -> None:
        """flang hands an intrinsic an unallocated temporary that has the result's rank and type."""
        own, source, rank = self.read(), self.read(1), self.rank()
        stated = None if own.type_code is None else type_codes.describe(own.type_code)
        self.forget()
        if rank is not None:
            is_fixed = stated is not None and stated.elem_len is not None
            code = own.type_code if is_fixed or type_codes.is_character(own.type_code) else None
            self.set_header(own.elem_len if is_fixed else UNKNOWN, code, rank, ALLOCATABLE, None)
        for dimension in range(rank or 0):
            self.set_dimension(dimension, LOWER, same(1))
            if self._row.extents and self.rank(1) == rank:
                theirs = dimension if self._row.extents == "same" else (rank or 0) - 1 - dimension
                self.set_dimension(dimension, EXTENT, source.dimension(theirs, EXTENT))
        self.set_new_memory()
        self.set_dense_strides(rank or 0)


_EFFECTS: dict[Action, Callable[[RuntimeEffect], None]] = {
    Action.SET_BOUNDS: RuntimeEffect._set_bounds,
    Action.ALLOCATE: RuntimeEffect._allocate,
    Action.APPLY_MOLD: RuntimeEffect._apply_mold,
    Action.INIT_INTRINSIC: RuntimeEffect._init_intrinsic,
    Action.INIT_CHARACTER: RuntimeEffect._init_character,
    Action.INIT_DERIVED: RuntimeEffect._init_derived,
    Action.DEALLOCATE: RuntimeEffect._deallocate,
    Action.DEALLOCATE_POLYMORPHIC: RuntimeEffect._deallocate_polymorphic,
    Action.MOVE_ALLOC: RuntimeEffect._move_alloc,
    Action.ASSOCIATE: RuntimeEffect._associate,
    Action.ASSOCIATE_LOWER_BOUNDS: RuntimeEffect._associate_lower_bounds,
    Action.ASSOCIATE_REMAPPING: RuntimeEffect._associate_remapping,
    Action.ASSOCIATE_SCALAR: RuntimeEffect._associate_scalar,
    Action.ASSIGN: RuntimeEffect._assign,
    Action.COPY_IN: RuntimeEffect._copy_in,
    Action.RESULT: RuntimeEffect._result,
    Action.COPY_AND_UPDATE: RuntimeEffect._copy_and_update,
}

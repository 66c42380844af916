"""Applies the table of runtime calls to the descriptors in memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from irlens.engine.arithmetic import clamp, is_null
from irlens.engine.contents import Abstract, Cell, Slice, unknown
from irlens.engine.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells, as_number
from irlens.engine.polynomial import Number, Poly
from irlens.engine.reading import Pair, Source, symbol_of
from irlens.engine.symbols import NULL, Kind, Pointer
from irlens.fortran import type_codes
from irlens.fortran.descriptor import MAX_RANK
from irlens.fortran.runtime import Action, RuntimeCall
from irlens.ir.types import PTR, int_type
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.machine import Machine

_POINTER, _ALLOCATABLE = 1, 2
_CHARACTER_CODES = {1: 40, 2: 43, 4: 44}
_UNKNOWN: Pair = (None, None)


def _same(value: Abstract) -> Pair:
    return value, value


def _combine(operation: Callable[..., Number], *pairs: Pair) -> Pair:
    """Applied to the values, and to the spellings."""
    results: list[Abstract] = []
    for side in zip(*pairs, strict=True):
        result = operation(*side) if all(isinstance(value, int | Poly) for value in side) else None
        results.append(None if isinstance(result, Poly) and result.is_too_large else result)
    return results[0], results[1]


class RuntimeEffect:
    def __init__(self, machine: Machine, instruction: Instruction, call: RuntimeCall) -> None:
        self._machine = machine
        self._instruction = instruction
        self._call = call
        self._layout = machine.unit.header

    def apply(self) -> None:
        if self._call.action is Action.READ:
            return
        if self._call.action is Action.WRITE_DATA:
            self._write_data(self._call.descriptors[0])
        elif self._address(0):
            getattr(self, f"_{self._call.action.name.lower()}")()

    def _argument(self, position: int) -> Pair:
        return self._machine.operands.pair(self._instruction, position)

    def _integer(self, position: int) -> int | None:
        value = self._argument(position)[0]
        return value if isinstance(value, int) else None

    def _address(self, position: int) -> Source | None:
        return self._machine.address(self._instruction, position)

    def _descriptor(self, position: int) -> DescriptorCells:
        machine, address = self._machine, self._address(position)
        if address is None:
            return DescriptorCells(machine.unit, machine.reader, Slice(unknown()))
        return DescriptorCells.at(machine.unit, machine.operands, machine.reader, machine.memory, address)

    def _set(self, offset: int, size: int, pair: Pair, position: int = 0) -> None:
        if address := self._address(position):
            value, spelled = _same(Slice(unknown())) if pair[0] is None else pair
            self._machine.write(address[1] + offset, Cell(size, value, value if spelled is None else spelled, True))

    def _set_base(self, pair: Pair, position: int = 0) -> None:
        self._set(self._layout.base_addr, self._layout.pointer_size, pair, position)

    def _set_length(self, pair: Pair) -> None:
        self._set(self._layout.elem_len, self._layout.index_size, pair)

    def _set_dimension(self, dimension: int, part: int, pair: Pair) -> None:
        self._set(self._layout.dim(dimension, part), self._layout.index_size, pair)

    def _set_range(self, dimension: int, lower: Pair, upper: Pair) -> None:
        extent = _combine(lambda low, high: clamp(self._machine.reader, high - low + 1), lower, upper)
        self._set_dimension(dimension, LOWER, _same(1) if extent[0] == 0 else lower)
        self._set_dimension(dimension, EXTENT, extent)

    def _set_dense_strides(self, rank: int, first: Pair | None = None) -> None:
        own = self._descriptor(0)
        stride = first or own.elem_len
        for dimension in range(rank):
            self._set_dimension(dimension, STRIDE, stride)
            stride = _combine(lambda left, right: left * right, stride, own.dimension(dimension, EXTENT))

    def _forget_dimensions(self, position: int = 0) -> None:
        """A rank that is not known leaves no way to tell where the descriptor ends."""
        own, address = self._descriptor(position), self._address(position)
        if own.rank is not None:
            size = self._layout.dim(own.rank, 0) - self._layout.dims_at
            size += self._layout.pointer_size if own.has_addendum is not False else 0
            if size:
                self._set(self._layout.dims_at, size, _UNKNOWN, position)
        elif address:
            self._machine.forget(address[1])

    def _new_memory(self, may_fail: bool) -> None:
        base = self._machine.reader.fresh(Kind.CALL, PTR)
        symbol = self._machine.trace.allocated[self._instruction] = symbol_of(base)
        symbol.is_distinct, symbol.is_nonnull = True, not may_fail
        self._set_base(_same(base))

    def _write_data(self, position: int) -> None:
        base = self._descriptor(position).base[0]
        if isinstance(base, Pointer) and not is_null(base):
            self._machine.forget(base)

    def _set_bounds(self) -> None:
        dimension, rank = self._integer(1), self._descriptor(0).rank
        if dimension is None:
            self._forget_dimensions()
        elif 0 <= dimension < (MAX_RANK if rank is None else rank):
            self._set_range(dimension, self._argument(2), self._argument(3))

    def _allocate(self) -> None:
        operands = zip(self._instruction.operands, self._instruction.types, strict=True)
        self._new_memory(may_fail=any(type.text == "i1" and value != 0 for value, type in operands))
        self._set_dense_strides(self._descriptor(0).written_rank())

    def _take_type(self, source: DescriptorCells, rank: int | None) -> None:
        self._set_length(source.elem_len)
        self._set(self._layout.type_at, 1, _same(source.type_code))
        if rank is not None and self._descriptor(0).has_addendum is not False:
            has_type = source.rank is not None and source.has_addendum
            derived = source.derived_type(source.rank or 0) if has_type else _UNKNOWN
            if has_type or self._descriptor(0).has_addendum:
                self._set(self._layout.addendum_at(rank), self._layout.pointer_size, derived)

    def _take_dimensions(self, source: DescriptorCells, rank: int, parts: tuple[int, ...]) -> None:
        for dimension in range(rank):
            for part in parts:
                self._set_dimension(dimension, part, source.dimension(dimension, part))

    def _apply_mold(self) -> None:
        mold, rank = self._descriptor(1), self._integer(2)
        if rank is None or not 0 <= rank <= MAX_RANK:
            return self._rewrite()
        self._set(self._layout.rank_at, 1, _same(rank))
        self._take_type(mold, rank)
        if mold.rank != 0:
            self._take_dimensions(mold, rank, (LOWER, EXTENT))

    def _set_header(self, length: Pair, code: int | None, rank: int | None, attribute: int | None, extra: int) -> None:
        layout = self._layout
        self._set_length(length)
        for offset, value in ((layout.rank_at, rank), (layout.type_at, code), (layout.attribute_at, attribute)):
            self._set(offset, 1, _same(value))
        self._set(layout.extra_at, 1, _same(extra))

    def _initialise(self, length: Pair, code: int | None, rank: int | None, extra: int) -> None:
        self._set_header(length, code, rank, _POINTER if self._call.nullifies else _ALLOCATABLE, extra)
        if self._call.nullifies:
            self._set_base(_same(NULL))

    def _init_intrinsic(self) -> None:
        category, kind = self._integer(1), self._integer(2)
        version = self._descriptor(0).version or self._machine.unit.descriptor_version
        code = type_codes.code_for(category, kind, version) if category is not None and kind else None
        described = type_codes.describe(code) if code is not None else None
        self._initialise(_same(described.elem_len if described else None), code, self._integer(3), 0)

    def _init_character(self) -> None:
        length = _combine(lambda count, kind: count * kind, self._argument(1), self._argument(2))
        self._initialise(length, _CHARACTER_CODES.get(self._integer(2) or 0), self._integer(3), 0)

    def _init_derived(self) -> None:
        table, rank = self._argument(1), self._integer(2)
        name = table[0].base.name if isinstance(table[0], Pointer) and table[0].base.kind is Kind.GLOBAL else None
        record = self._machine.unit.tables.record(name) if name else None
        self._initialise(_same(record.size if record else None), type_codes.STRUCT, rank, 1)
        if rank is not None and 0 <= rank <= MAX_RANK:
            self._set(self._layout.addendum_at(rank), self._layout.pointer_size, table)

    def _deallocate(self) -> None:
        self._write_data(0)
        self._set_base(_same(NULL))

    def _deallocate_polymorphic(self) -> None:
        rank, table = self._descriptor(0).rank, self._argument(1)
        self._deallocate()
        self._set(self._layout.type_at, 1, _same(type_codes.OTHER if is_null(table[0]) else type_codes.STRUCT))
        if rank is not None:
            self._set(self._layout.addendum_at(rank), self._layout.pointer_size, table)

    def _describe(self, source: DescriptorCells) -> int | None:
        """Makes the first descriptor describe the same object as `source`, and gives its rank."""
        rank = self._descriptor(0).rank
        rank = source.rank if rank is None else rank
        if rank is None:
            self._rewrite()
        else:
            self._set(self._layout.rank_at, 1, _same(rank))
            self._take_dimensions(source, rank, (LOWER, EXTENT, STRIDE))
        self._take_type(source, rank)
        self._set_base(source.base)
        return rank

    def _move_alloc(self) -> None:
        self._describe(self._descriptor(1))
        self._set(self._layout.attribute_at, 1, _same(_ALLOCATABLE))
        self._set_base(_same(NULL), position=1)

    def _associate(self) -> int | None:
        rank = self._describe(self._descriptor(1))
        self._set(self._layout.attribute_at, 1, _same(_POINTER))
        return rank

    def _element(self, array: Pair, index: int) -> Pair:
        """Of an array of bounds, which are as wide as a descriptor's."""
        value, spelled = array
        if not isinstance(value, Pointer) or not isinstance(spelled, Pointer):
            return _UNKNOWN
        size, machine = self._layout.index_size, self._machine
        contents, offset = machine.operands.contents(machine.memory, value + index * size)
        at = spelled + index * size, value + index * size
        return machine.reader.read(contents, offset, int_type(8 * size), size, None, at)

    def _associate_lower_bounds(self) -> None:
        lowers = self._descriptor(2)
        bounds = [self._element(lowers.base, dimension) for dimension in range(self._descriptor(1).rank or 0)]
        is_wide = lowers.elem_len[0] == self._layout.index_size
        for dimension in range(self._associate() or 0):
            self._set_dimension(
                dimension, LOWER, bounds[dimension] if is_wide and dimension < len(bounds) else _UNKNOWN
            )

    def _associate_remapping(self) -> None:
        target, bounds = self._descriptor(1), self._descriptor(2)
        rank = as_number(bounds.dimension(1, EXTENT)[0])
        if not isinstance(rank, int) or not 0 < rank <= MAX_RANK or bounds.elem_len[0] != self._layout.index_size:
            return self._rewrite()
        limits = [self._element(bounds.base, index) for index in range(2 * rank)]
        self._set(self._layout.rank_at, 1, _same(rank))
        self._take_type(target, rank)
        self._set_base(target.base)
        for dimension in range(rank):
            self._set_range(dimension, limits[2 * dimension], limits[2 * dimension + 1])
        self._set_dense_strides(rank, target.dimension(0, STRIDE))

    def _associate_scalar(self) -> None:
        self._set_base(self._argument(1))

    def _assign(self) -> None:
        own, source = self._descriptor(0), self._descriptor(1)
        self._write_data(0)
        if own.attribute not in (None, _ALLOCATABLE):
            return
        rank = own.rank
        if is_null(own.base[0]) and rank is not None and source.rank == rank:
            return self._allocate_like(source, rank, keep_lower=True)
        takes_shape = rank is not None and source.rank == rank
        extents = [source.dimension(dimension, EXTENT) for dimension in range(rank or 0)]
        if takes_shape and own.elem_len[0] == source.elem_len[0] and not self._call.takes_type:
            if all(extent[0] == own.dimension(dimension, EXTENT)[0] for dimension, extent in enumerate(extents)):
                return
        if rank and source.rank == 0 and not self._call.takes_type and own.type_code not in (None, 40, 43, 44):
            return
        self._forget_dimensions()
        self._set_base(_UNKNOWN)
        self._take_length(source, rank)
        if takes_shape:
            for dimension, extent in enumerate(extents):
                self._set_dimension(dimension, EXTENT, extent)
            self._set_dense_strides(len(extents))

    def _take_length(self, source: DescriptorCells, rank: int | None) -> None:
        code = self._descriptor(0).type_code
        if self._call.takes_type:
            self._take_type(source, rank)
        elif code in _CHARACTER_CODES.values() and not self._call.keeps_length:
            self._set_length(source.elem_len)
        elif code is None:
            self._set_length(_UNKNOWN)

    def _allocate_like(self, source: DescriptorCells, rank: int, keep_lower: bool) -> None:
        self._take_length(source, rank)
        self._take_dimensions(source, rank, (LOWER, EXTENT) if keep_lower else (EXTENT,))
        self._new_memory(may_fail=False)
        self._set_dense_strides(rank)

    def _copy_in(self) -> None:
        source = self._descriptor(1)
        self._rewrite()
        if source.rank is not None:
            self._set_header(source.elem_len, source.type_code, source.rank, _ALLOCATABLE, source.extra or 0)
            self._allocate_like(source, source.rank, keep_lower=True)
        else:
            self._new_memory(may_fail=False)

    def _rewrite(self) -> None:
        if address := self._address(0):
            self._machine.forget(address[1])

    def _establish(self) -> None:
        base, code, rank = self._argument(1), self._integer(3), self._integer(5)
        described = type_codes.describe(code) if code is not None else None
        length = _same(described.elem_len) if described and described.elem_len else self._argument(4)
        if code is None or (
            described and described.category not in ("character", "derived", "other") and not described.elem_len
        ):
            length = _UNKNOWN
        extents = [self._element(self._argument(6), dimension) for dimension in range(min(rank or 0, MAX_RANK))]
        self._rewrite()
        self._set_base(base)
        self._set_header(length, code, rank, self._integer(2), 0)
        if not is_null(base[0]) and not is_null(self._argument(6)[0]):
            for dimension, extent in enumerate(extents):
                self._set_dimension(dimension, LOWER, _same(0))
                self._set_dimension(dimension, EXTENT, extent)
            self._set_dense_strides(len(extents))

    def _cfi_allocate(self) -> None:
        own = self._descriptor(0)
        if own.rank is None:
            self._rewrite()
        if own.type_code in _CHARACTER_CODES.values():
            self._set_length(self._argument(3))
        for dimension in range(own.rank or 0):
            self._set_range(dimension, *(self._element(self._argument(bounds), dimension) for bounds in (1, 2)))
        self._new_memory(may_fail=True)
        self._set_dense_strides(own.rank or 0)

    def _cfi_section(self) -> None:
        source, rank = self._descriptor(1), self._descriptor(0).rank
        self._forget_dimensions()
        self._set_base(_UNKNOWN)
        triplets = [self._triplet(source, dimension) for dimension in range(source.rank or 0)]
        kept = [(d, low, high, step) for d, (low, high, step) in enumerate(triplets) if step != 0]
        if len(kept) != rank or any(step is None for *_, step in kept):
            return
        for own, (dimension, low, high, step) in enumerate(kept):
            assert step is not None
            span = _combine(lambda first, last: last - first, low, high)
            extent = _same(max(0, span[0] // step + 1)) if isinstance(span[0], int) else _UNKNOWN
            self._set_dimension(
                own, EXTENT, _combine(lambda n: n + 1, span) if step == 1 and extent[0] is None else extent
            )
            self._set_dimension(
                own, STRIDE, _combine(lambda a, b: a * b, source.dimension(dimension, STRIDE), _same(step))
            )

    def _triplet(self, source: DescriptorCells, dimension: int) -> tuple[Pair, Pair, int | None]:
        lower = source.dimension(dimension, LOWER)
        upper = _combine(lambda low, extent: low + extent - 1, lower, source.dimension(dimension, EXTENT))
        low, high, step = (
            default if is_null(self._argument(position)[0]) else self._element(self._argument(position), dimension)
            for position, default in ((2, lower), (3, upper), (4, _same(1)))
        )
        return low, high, step[0] if isinstance(step[0], int) else None

    def _cfi_select_part(self) -> None:
        source, own = self._descriptor(1), self._descriptor(0)
        self._forget_dimensions()
        self._take_dimensions(source, own.rank or 0, (EXTENT, STRIDE))
        (base, spelled), distance = source.base, self._integer(2)
        is_known = isinstance(base, Pointer) and isinstance(spelled, Pointer) and distance is not None
        self._set_base((base + distance, spelled + distance) if is_known else _UNKNOWN)  # type: ignore[operator]
        if own.type_code in _CHARACTER_CODES.values():
            self._set_length(self._argument(3))

    def _cfi_set_pointer(self) -> None:
        if is_null(self._argument(1)[0]):
            return self._set_base(_same(NULL))
        rank = self._describe(self._descriptor(1))
        if not is_null(self._argument(2)[0]):
            for dimension in range(rank or 0):
                self._set_dimension(dimension, LOWER, self._element(self._argument(2), dimension))

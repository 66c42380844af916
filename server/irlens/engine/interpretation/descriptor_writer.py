"""The steps that the runtime's calls are made of: each writes some fields of the descriptor in an argument."""

from __future__ import annotations

from collections.abc import Callable
from operator import mul
from typing import TYPE_CHECKING

from irlens.debuginfo.types import SourceType
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells
from irlens.engine.interpretation.descriptor_storage import storage_of
from irlens.engine.values.arithmetic import clamp, is_null
from irlens.engine.values.contents import Abstract, Cell, Slice, unknown
from irlens.engine.values.polynomial import Number, Poly, sole_symbol
from irlens.engine.values.reading import Pair, Source, symbol_of
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran import type_codes
from irlens.fortran.declared import declared_rank, has_descriptor
from irlens.ir.types import PTR, int_type
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.interpretation.machine import Machine

UNKNOWN: Pair = (None, None)


def same(value: Abstract) -> Pair:
    return value, value


def combine(operation: Callable[..., Number], *pairs: Pair) -> Pair:
    """Applied to the values, and to the spellings."""
    results: list[Abstract] = []
    for side in zip(*pairs, strict=True):
        result = operation(*side) if all(isinstance(value, (int, Poly)) for value in side) else None
        results.append(None if isinstance(result, Poly) and result.is_too_large else result)
    return results[0], results[1]


class DescriptorWriter:
    """It writes the descriptor in the call's first argument, unless it is given another position."""

    def __init__(self, machine: Machine, call: Instruction) -> None:
        self.machine = machine
        self.call = call
        self.layout = machine.unit.header

    def argument(self, position: int) -> Pair:
        return self.machine.operands.pair(self.call, position)

    def integer(self, position: int) -> int | None:
        value = self.argument(position)[0]
        return value if isinstance(value, int) else None

    def address(self, position: int) -> Source | None:
        return self.machine.address(self.call, position)

    def read(self, position: int = 0) -> DescriptorCells:
        """As it stands now. Later writes do not change what this gives."""
        machine, address = self.machine, self.address(position)
        if address is None:
            return DescriptorCells(machine.unit, machine.reader, Slice(unknown()))
        return DescriptorCells.at(machine.unit, machine.operands, machine.reader, machine.memory, address)

    def declared(self, position: int = 0) -> SourceType | None:
        """The type of the one variable that lives at the argument, such as a dummy, whose fields are unknown."""
        address, variables = self.address(position), self.machine.trace.variables
        homes = (
            [home for home in variables.homes.get(address[1].base, ()) if home.value == address[1]] if address else []
        )
        variable = homes[0].variable if len(homes) == 1 and not homes[0].is_indirect else None
        if address and not homes and address[1].base.kind is Kind.GLOBAL and address[1].offset == 0:
            unit = self.machine.unit
            stored = unit.module.global_variable(address[1].base.name or "")
            variable = next((each for each, _ in unit.info.global_variables(stored)), None) if stored else None
        return variable.type.bare if variable and variable.type and has_descriptor(variable.type) else None

    def rank(self, position: int = 0) -> int | None:
        """From the field, or else from the IR type or the declaration."""
        if (rank := self.read(position).rank) is not None:
            return rank
        address = self.address(position)
        stored = storage_of(self.machine.unit, *address) if address and self.machine.unit.is_fortran else None
        if stored and stored[1] == 0 and stored[0].rank is not None:
            return stored[0].rank
        declared = self.declared(position)
        return declared_rank(declared) if declared else None

    def element(self, array: Pair, index: int) -> Pair:
        """Of an array of bounds, which are as wide as a descriptor's."""
        value, spelled = array
        if not isinstance(value, Pointer) or not isinstance(spelled, Pointer) or is_null(value):
            return UNKNOWN
        size, machine = self.layout.index_size, self.machine
        contents, offset = machine.operands.contents(machine.memory, value + index * size)
        at = spelled + index * size, value + index * size
        bound, name = machine.reader.read(contents, offset, int_type(8 * size), size, None, at)
        load = sole_symbol(name)
        is_initializer = isinstance(bound, int) and load and load.address and load.address.base.kind is Kind.GLOBAL
        return bound, bound if is_initializer else name

    def set(self, offset: int, size: int, pair: Pair, position: int = 0) -> None:
        if address := self.address(position):
            value, spelled = same(Slice(unknown())) if pair[0] is None else pair
            self.machine.write(address[1] + offset, Cell(size, value, value if spelled is None else spelled, True))

    def set_byte(self, offset: int, value: int | None) -> None:
        self.set(offset, 1, same(value))

    def set_base(self, pair: Pair, position: int = 0) -> None:
        self.set(self.layout.base_addr, self.layout.pointer_size, pair, position)

    def set_length(self, pair: Pair) -> None:
        self.set(self.layout.elem_len, self.layout.index_size, pair)

    def set_dynamic_type(self, rank: int, table: Pair) -> None:
        self.set(self.layout.addendum_at(rank), self.layout.pointer_size, table)

    def set_header(
        self, length: Pair, code: int | None, rank: int | None, attribute: int | None, extra: int | None
    ) -> None:
        layout = self.layout
        self.set_length(length)
        self.set_byte(layout.rank_at, rank)
        self.set_byte(layout.type_at, code)
        self.set_byte(layout.attribute_at, attribute)
        self.set_byte(layout.extra_at, extra)

    def set_dimension(self, dimension: int, part: int, pair: Pair) -> None:
        self.set(self.layout.dim(dimension, part), self.layout.index_size, pair)

    def set_range(self, dimension: int, lower: Pair, upper: Pair) -> None:
        extent = combine(lambda low, high: clamp(self.machine.reader, high - low + 1), lower, upper)
        self.set_dimension(dimension, LOWER, same(1) if extent[0] == 0 else lower)
        self.set_dimension(dimension, EXTENT, extent)

    def set_dense_strides(self, rank: int, first: Pair | None = None) -> None:
        own = self.read()
        stride = first or own.elem_len
        for dimension in range(rank):
            self.set_dimension(dimension, STRIDE, stride)
            stride = combine(mul, stride, own.dimension(dimension, EXTENT))

    def set_new_memory(self, may_fail: bool = False) -> None:
        base = self.machine.reader.fresh(Kind.CALL, PTR)
        symbol = self.machine.trace.allocated[self.call] = symbol_of(base)
        symbol.is_distinct, symbol.is_nonnull = True, not may_fail
        self.set_base(same(base))

    def take_dimensions(self, source: DescriptorCells, rank: int, *parts: int) -> None:
        for dimension in range(rank):
            for part in parts:
                self.set_dimension(dimension, part, source.dimension(dimension, part))

    def take_type(self, source: DescriptorCells, rank: int | None) -> None:
        has_addendum = self.read().has_addendum
        self.set_length(source.elem_len)
        self.set_byte(self.layout.type_at, source.type_code)
        if rank is None or has_addendum is False:
            return
        if source.rank is not None and source.has_addendum and (has_addendum or source.type_code == type_codes.STRUCT):
            self.set_dynamic_type(rank, source.derived_type(source.rank))
        elif has_addendum:
            self.set_dynamic_type(rank, UNKNOWN)

    def take_object(self, position: int) -> int | None:
        """Makes it describe the same object as another argument does, and gives the rank."""
        source, rank = self.read(position), self.rank()
        rank = self.rank(position) if rank is None else rank
        if rank is None:
            self.forget()
        else:
            self.set_byte(self.layout.rank_at, rank)
            self.take_dimensions(source, rank, LOWER, EXTENT, STRIDE)
        self.take_type(source, rank)
        self.set_base(source.base)
        return rank

    def forget(self) -> None:
        """The whole object that it lies in."""
        if address := self.address(0):
            self.machine.forget(address[1])

    def forget_dimensions(self) -> None:
        """A rank that is not known leaves no way to tell where the descriptor ends."""
        rank = self.rank()
        if rank is None:
            self.forget()
        elif rank:
            self.set(self.layout.dims_at, self.layout.dim(rank, 0) - self.layout.dims_at, UNKNOWN)

    def forget_data(self, position: int = 0, code: int | None = None) -> None:
        """Data of an intrinsic type holds no descriptors. `code` is the type, if the descriptor does not tell."""
        own, machine = self.read(position), self.machine
        base, code = own.base[0], code if own.type_code is None else own.type_code
        if isinstance(base, Pointer) and not is_null(base):
            is_intrinsic = code not in (None, type_codes.STRUCT, type_codes.OTHER)
            machine.memory = machine.memory.forgotten(base.base, keep_descriptors=is_intrinsic)

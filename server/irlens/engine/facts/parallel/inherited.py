"""What a Fortran region takes over at its fork: descriptors, the bounds of arrays, and names."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from irlens.debuginfo.types import Array, SourceType
from irlens.engine.expressions.tree import Expr
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.parallel.forks import Fork, object_at
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells
from irlens.engine.interpretation.trace import Point
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import Abstract, Slice
from irlens.engine.values.polynomial import Number, Poly, symbols_in
from irlens.engine.values.reading import Pair
from irlens.engine.values.symbols import NULL, Kind, Pointer, Symbol
from irlens.fortran.descriptor import VERSIONS, layout_of
from irlens.ir.types import I8, I32, IntType


class Formula(NamedTuple):
    """A number, and what its symbols were called at the fork. They mean nothing outside their function."""

    value: Number
    names: dict[Symbol, Expr]


class Field(NamedTuple):
    offset: int
    size: int
    value: int | Formula | str | None  # a string is a global's address, and None is null


class Named(NamedTuple):
    name: str
    type: SourceType
    is_mold: bool = False  # the descriptor of an array that each thread has its own copy of


@dataclass(slots=True)
class Inherited:
    """A number as a key is an offset in the struct of captures."""

    is_task: bool
    descriptors: dict[int | str, list[Field]] = field(default_factory=dict)  # or by a global's name
    objects: dict[int, Named] = field(default_factory=dict)
    numbers: dict[int, Field] = field(default_factory=dict)  # those in the struct itself
    temporaries: dict[int, Field] = field(default_factory=dict)  # the numbers that the struct points to
    scratch: set[int] = field(default_factory=set)  # the other slots that are no variables
    sizes: dict[int, int] = field(default_factory=dict)
    bounds: dict[str, Formula] = field(default_factory=dict)  # by the name of the variable that flang keeps it in


def inherited_at(namer: Namer, point: Point, fork: Fork) -> Inherited:
    inherited, trace = Inherited(is_task=fork.construct == "task"), namer.resolver.trace
    addresses: dict[int | str, Abstract] = {}
    for value, spelled, _, offset, size in fork.captures:
        if offset is None:
            continue
        inherited.sizes[offset] = size
        if isinstance(spelled, (int, Poly)):
            inherited.numbers[offset] = Field(offset, size, _formula(namer, spelled))
        elif isinstance(value, Pointer) and isinstance(spelled, Pointer):
            addresses[offset] = value
            if number := _number_in(namer, point, value):
                inherited.temporaries[offset] = number
            elif named := _named(namer, spelled) or _mold(namer, value):
                inherited.objects[offset] = named
            elif value.base.is_temporary:
                inherited.scratch.add(offset)
    for base, distance in point.memory.shared:
        if base.kind is Kind.GLOBAL and base.name and distance == 0:
            addresses[base.name] = Pointer(base)
    for key, address in addresses.items():
        if fields := list(_fields_in(namer, point, address)):
            inherited.descriptors[key] = fields
    for name in dict.fromkeys([*trace.variables.inherited, *trace.variables.bounds]):
        if (bound := namer.resolver.scopes.bound_named(name, point)) is not None:
            inherited.bounds[name] = _formula(namer, bound)
    return inherited


def _number_in(namer: Namer, point: Point, address: Pointer) -> Field | None:
    """flang passes each value that the region uses, such as an extent, in a slot of its own."""
    trace = namer.resolver.trace
    if not address.base.is_temporary or address.offset != 0:
        return None
    stores = trace.stores_to(address)
    memory = stores[0].after if len(stores) == 1 and isinstance(address.base.type, IntType) else point.memory
    cells = memory.contents(address)[0].cells
    cell = cells.get(0) if len(cells) == 1 else None
    if cell is None or not isinstance(cell.spelled, (int, Poly)):
        return None
    return Field(0, cell.size, _formula(namer, cell.spelled))


def _named(namer: Namer, address: Pointer) -> Named | None:
    place = object_at(namer, address)
    name = namer.afresh().place(place) if place else None
    return Named(namer.text(name), place.type) if place and name and name.is_current else None


def _mold(namer: Namer, address: Pointer) -> Named | None:
    """Such a descriptor is written once, perhaps long before the fork."""
    unit, trace, slot = namer.resolver.unit, namer.resolver.trace, address.base
    layout = layout_of(slot.type, unit.module) if slot.is_temporary and slot.type else None
    if layout is None or len(stores := trace.stores_to(address)) != 1:
        return None
    reader = trace.reader.scratch(stores[0])
    base = DescriptorCells.at(unit, trace.operands, reader, stores[0].after, (address, address)).base[1]
    named = _named(namer, base) if isinstance(base, Pointer) else None
    array = named.type.bare if named else None
    if named is None or not isinstance(array, Array) or len(array.subranges) != layout.rank:
        return None
    return Named(named.name, unit.info.array_of(array.target, array.subranges, "assumed-shape"), is_mold=True)


def _formula(namer: Namer, value: Number) -> Formula:
    names = {symbol: namer.afresh().number(symbol.number) for symbol in symbols_in(arithmetic.unguarded(value, False))}
    return Formula(value, {symbol: name for symbol, name in names.items() if name.is_current})


def _fields_in(namer: Namer, point: Point, address: Abstract) -> Iterator[Field]:
    """Of each descriptor in an object, which may be a derived type with several."""
    if not isinstance(address, Pointer):
        return
    unit, trace = namer.resolver.unit, namer.resolver.trace
    contents, own = point.memory.contents(address)
    starts = {own}
    for at, cell in contents.cells.items():
        starts.add(at if isinstance(cell.value, Slice) else at - unit.header.version)
    for start in sorted(start - own for start in starts if start >= own):
        inner = address + start
        cells = DescriptorCells.at(unit, trace.operands, trace.reader.scratch(point), point.memory, (inner, inner))
        if cells.version in VERSIONS and cells.rank is not None:
            for offset, size, pair in _fields_of(cells, cells.rank):
                yield from (Field(start + offset, size, value) for value in _portable(namer, pair))


def _fields_of(cells: DescriptorCells, rank: int) -> Iterator[tuple[int, int, Pair]]:
    layout = cells.layout
    yield layout.base_addr, layout.pointer_size, cells.base
    yield layout.elem_len, layout.index_size, cells.elem_len
    yield layout.version, 4, cells.field(layout.version, I32, 4)
    for offset in (layout.rank_at, layout.type_at, layout.attribute_at, layout.extra_at):
        yield offset, 1, cells.field(offset, I8, 1)
    for dimension in range(rank):
        for part in (LOWER, EXTENT, STRIDE):
            value, spelled = cells.dimension(dimension, part)
            if part == LOWER and isinstance(spelled, Poly):
                spelled = arithmetic.unguarded_lower(spelled)
            yield layout.dim(dimension, part), layout.index_size, (value, spelled)
    if cells.has_addendum:
        yield layout.addendum_at(rank), layout.pointer_size, cells.derived_type(rank)


def _portable(namer: Namer, pair: Pair) -> Iterator[int | Formula | str | None]:
    """The value in a form that holds in another function, if it has one."""
    value, spelled = pair
    if isinstance(value, Pointer):
        if value == NULL:
            yield None
        elif value.base.kind is Kind.GLOBAL and value.offset == 0 and value.base.name:
            yield value.base.name
    elif isinstance(value, int):
        yield value
    elif isinstance(spelled, (int, Poly)):
        formula = _formula(namer, arithmetic.unguarded(spelled))
        if all(symbol in formula.names for symbol in symbols_in(formula.value)):
            yield formula

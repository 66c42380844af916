"""Rewrites what was read from a descriptor in terms that the source has: no Fortran inquiry gives a stride."""

from __future__ import annotations

from irlens.debuginfo.types import Array, Basic, Character, SourceType
from irlens.engine.expressions.tree import Expr
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.descriptor_cells import EXTENT, DescriptorCells, as_number
from irlens.engine.places.descriptor_fields import element_of, field_of, inquiry
from irlens.engine.places.places import Place
from irlens.engine.places.resolver import Resolver
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, linear, sole_symbol, substitute
from irlens.engine.values.symbols import Kind, Symbol

_DEEPEST = 4


def in_source_terms(resolver: Resolver, value: Number, depth: int = 0) -> Number:
    return substitute(value, lambda symbol: _field_value(resolver, symbol, depth)) if depth < _DEEPEST else value


def as_written(namer: Namer, value: Number, name: Expr | None) -> Number:
    """An array's bounds in terms of themselves say nothing, so they give way to what was stored in them."""

    def stored(load: Symbol) -> Number | None:
        resolver, trace = namer.resolver, namer.resolver.trace
        if load.value == load.number or not (load.address and load.location and load.point and load.type):
            return None
        place = resolver.of_load(load)
        if place is None or not place.is_descriptor or namer.afresh().place(place) != name:
            return None
        reader, address = trace.reader.scratch(load.point), (load.address, load.location)
        cells = DescriptorCells.at(resolver.unit, trace.operands, reader, load.point.memory, address)
        known, spelled = cells.field(0, load.type, resolver.unit.header.index_size)
        return as_number(spelled if known == load.value else load.value)

    return substitute(value, stored) if name else value


def plain_extent(extent: Number) -> Number:
    """`max(0, n-1)` may be written `max(n, 1) - 1`, or compares at one width and selects at another."""
    choice = sole_symbol(extent)
    if choice and choice.operator == "?" and choice.operands[2] == 0 and isinstance(choice.operands[1], Poly):
        test = sole_symbol(choice.operands[0])
        if test and test.operator == ">" and test.operands[1] == 0 and _same(test.operands[0], choice.operands[1]):
            return unguarded(choice.operands[1])
    found = linear(extent)
    if isinstance(extent, Poly) and found and found[1] == 1 and found[0].operator == "max":
        inside, floor = found[0].operands
        if floor == -extent.constant and isinstance(inside, Poly):
            return unguarded(inside + extent.constant)
    return unguarded(extent)


def canonical(value: Number) -> Number:
    """Two loads of one field, in two statements, are spelled alike and need not be the same symbol."""
    return unguarded(substitute(unguarded(value), lambda symbol: as_number(symbol.value)))


def _same(left: Abstract, right: Number) -> bool:
    return isinstance(left, Poly) and canonical(left) == canonical(right)


def fixed_length(type: SourceType) -> int | None:
    """Of one element, where the declaration settles it. A derived type may be polymorphic."""
    element = element_of(type).bare
    if isinstance(element, Character) and isinstance(element.length, int):
        return element.size
    return element.size if isinstance(element, Basic) and not element.is_doubtful else None


def _field_value(resolver: Resolver, symbol: Symbol, depth: int) -> Number | None:
    place = resolver.of_load(symbol) if symbol.kind is Kind.LOAD else None
    field = field_of(resolver.unit, place) if place and place.is_descriptor else None
    if place is None or field is None or (field.dim is not None and inquiry(resolver.unit, place)):
        return None
    if (known := as_number(symbol.value)) is not None and known != symbol.number:
        return in_source_terms(resolver, known, depth + 1)
    if field.name == "elem_len":
        return fixed_length(place.type)
    return (
        _dense_stride(resolver, symbol, place, field.dim) if field.name == "stride" and field.dim is not None else None
    )


def _dense_stride(resolver: Resolver, load: Symbol, place: Place, dimension: int) -> Number | None:
    """An allocatable has no gaps."""
    array, trace = place.type.bare, resolver.trace
    stride: Number | None = fixed_length(array)
    if not isinstance(array, Array) or array.attribute != "allocatable" or stride is None:
        return None
    if load.address is None or load.location is None or load.point is None:
        return None
    start = load.address + -place.path.rest, load.location + -place.path.rest
    reader = trace.reader.scratch(load.point)
    cells = DescriptorCells.at(resolver.unit, trace.operands, reader, load.point.memory, start)
    for earlier in range(dimension):
        extent = as_number(cells.dimension(earlier, EXTENT)[1])
        if extent is None or (isinstance(stride, Poly) and stride.is_too_large):
            return None
        stride = stride * extent
    return stride

"""Rewrites what was read from a descriptor in terms that the source has: no Fortran inquiry gives a stride."""

from __future__ import annotations

from irlens.debuginfo.types import Array, Basic, Character, SourceType
from irlens.engine.arithmetic import unguarded
from irlens.engine.descriptor_cells import EXTENT, DescriptorCells, as_number
from irlens.engine.descriptor_fields import element_of, field_of, inquiry
from irlens.engine.places import Place
from irlens.engine.polynomial import Number, Poly, linear, substitute
from irlens.engine.resolver import Resolver
from irlens.engine.symbols import Kind, Symbol

_DEEPEST = 4


def in_source_terms(resolver: Resolver, value: Number, depth: int = 0) -> Number:
    return substitute(value, lambda symbol: _field_value(resolver, symbol, depth)) if depth < _DEEPEST else value


def plain_extent(extent: Number) -> Number:
    """The optimiser writes the extent `max(0, n-1)` as `max(n, 1) - 1`."""
    found = linear(extent)
    if isinstance(extent, Poly) and found and found[1] == 1 and found[0].operator == "max":
        inside, floor = found[0].operands
        if floor == -extent.constant and isinstance(inside, Poly):
            return unguarded(inside + extent.constant)
    return unguarded(extent)


def fixed_length(type: SourceType) -> int | None:
    """Of one element, where the declaration settles it. A derived type may be polymorphic."""
    element = element_of(type).bare
    if isinstance(element, Character) and isinstance(element.length, int):
        return element.size
    return element.size if isinstance(element, Basic) and not element.is_doubtful else None


def _field_value(resolver: Resolver, symbol: Symbol, depth: int) -> Number | None:
    place = resolver.of_load(symbol) if symbol.kind is Kind.LOAD else None
    field = field_of(resolver.unit, place) if place and place.is_descriptor else None
    if place is None or field is None or (field.dim is not None and inquiry(resolver.unit, place, "")):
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

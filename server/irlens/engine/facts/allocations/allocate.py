"""Fortran's `allocate`: the inline `malloc`, and the runtime's calls."""

from __future__ import annotations

from irlens.debuginfo.types import Array, Basic, Character
from irlens.engine.facts.allocations.allocation_sites import Site
from irlens.engine.facts.allocations.storage import bounds_of
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptors import Found
from irlens.engine.facts.instructions.addresses import describe_origin
from irlens.engine.facts.model import Allocation, Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.descriptor_cells import EXTENT, as_number
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.described_shapes import cells_behind
from irlens.engine.places.places import Root, Via
from irlens.engine.places.resolver import Resolver
from irlens.engine.places.subscripts import Axis
from irlens.engine.places.undeclared import as_allocated
from irlens.engine.values.arithmetic import without_minimum
from irlens.engine.values.polynomial import Number, Poly, divide_exactly
from irlens.engine.values.symbols import Pointer
from irlens.fortran.descriptor import ALLOCATABLE


def receiving_descriptor(resolver: Resolver, point: Point) -> tuple[Found, Point] | None:
    """The descriptor that an inline allocation ends up in, once it has been written."""
    result = resolver.trace.operands.result(point.instruction)[0]
    if not isinstance(result, Pointer):
        return None
    roots = resolver.destinations.roots(result.base)
    for root in sorted(roots, key=lambda each: bool(each.holder and each.holder.address.base.is_temporary)):
        if root.via is Via.DESCRIPTOR and root.stored_at and root.holder and root.origin.offset == 0:
            cells = cells_behind(resolver, root)
            is_temporary = root.holder.address.base.is_temporary and not root.holder.path.steps
            if cells:
                operand = resolver.trace.names.get(root.holder.address, "?")
                found = Found(operand, cells, None, None if is_temporary else root.holder)
                return found, root.stored_at
    return None


def describe_inline(fact: Fact, namer: Namer, site: Site) -> None:
    assert namer.point is not None
    size = None if site.bytes is None else without_minimum(site.bytes)
    fact.role, fact.allocation = "allocation", Allocation("heap", site.allocator, bytes=namer.quantity(size))
    received = receiving_descriptor(namer.resolver, namer.point)
    resolver, result = namer.resolver, namer.resolver.trace.operands.result(namer.point.instruction)[0]
    if not isinstance(result, Pointer):
        return
    roots = (*resolver.last_resorts(result.base, is_typed=False), *resolver.roots.undeclared(result.base))
    root = next((root for root in roots if root.has_source_name and root.stored_at is None), None)
    # A nameless descriptor that is not allocatable may describe only a section of it.
    if received and (received[0].place or received[0].cells.attribute == ALLOCATABLE):
        describe_allocated(fact, namer, received[0], size)
        fact.expr = fact.expr or (root.name if root else None)
    elif root:
        _describe_undescribed(fact, namer, root, size)
    if fact.expr is None and (stated := as_allocated(resolver.trace, resolver.scopes.written, result.base, None)):
        fact.expr, fact.basis, fact.evidence = stated.name, "inferred", "the source's allocate statement"
        axes = resolver.scopes.written.axes(stated, namer.point)
        fact.allocation.shape = fact.allocation.shape or [bounds_of(namer, axis) for axis in axes] or None
    if fact.expr is None and received:
        fact.allocation.element = fact.allocation.element or descriptors.element_type(namer, received[0])
    elif fact.expr is None:
        fact.unknown = "what it is for: the optimiser has dropped the variable that takes it"


def _describe_undescribed(fact: Fact, namer: Namer, root: Root, size: Number | None) -> None:
    """The optimiser has dropped the descriptor, and the byte count is all that is left of the shape."""
    assert fact.allocation is not None
    fact.expr, fact.basis = namer.expression(root.holder) if root.holder else root.name, "inferred"
    fact.evidence = "the alias tags of its accesses" if root.shape else None
    array = root.type.bare
    element = fact.allocation.element = array.target if isinstance(array, Array) else root.type
    if size is not None and element.bare.size:
        fact.allocation.count = namer.quantity(divide_exactly(size, element.bare.size))
    if isinstance(array, Array):
        axes = root.shape.axes if root.shape else (Axis(None, None),) * len(array.subranges)
        fact.allocation.shape = [bounds_of(namer, axis) for axis in axes]


def describe_allocated(fact: Fact, namer: Namer, found: Found, size: Number | None) -> None:
    allocation = fact.allocation
    assert allocation is not None
    described = descriptors.describe(namer, found)
    fact.descriptors = [described]
    if found.place:
        fact.expr, fact.type = described.expr, found.declared
        fact.basis = "declared" if found.declared and not found.place.is_inferred else "inferred"
        describe_origin(fact, found.place)
    elif found.address:
        fact.expr = described.expr
    else:
        described.expr = None
    allocation.element = descriptors.element_type(namer, found)
    count: Number | None = 1
    for dimension in range(len(described.dims)):
        extent = as_number(found.cells.dimension(dimension, EXTENT)[1])
        is_known = count is not None and extent is not None and described.dims[dimension].extent is not None
        count = count * extent if is_known and count is not None and extent is not None else None
        count = None if isinstance(count, Poly) and count.is_too_large else count
    shape = [(dim.lower, dim.upper) for dim in described.bounds]
    shape += [(None, None)] * (len(described.dims) - len(shape))
    allocation.shape = [
        ("?" if lower is None else lower, "?" if upper is None else upper) for lower, upper in shape
    ] or None
    if described.rank is not None and count is not None and not any(None in bounds for bounds in shape):
        allocation.count = namer.quantity(count)
        length = found.cells.elem_len[1] if not isinstance(described.elem_len, int) else described.elem_len
        if size is None and described.elem_len is not None and isinstance(length, (int, Poly)):
            allocation.bytes = namer.quantity(count * length)
    string = allocation.element.bare if allocation.element else None
    if isinstance(string, Character) and not isinstance(string.length, int) and described.type:
        allocation.element = Basic("fortran", described.type, None, "other")  # A type has no room for `len=n+2`.

"""The type, the shape and the size of a hidden array."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array, Character, SourceType, innermost
from irlens.engine.expressions.tree import Expr, Name, Old
from irlens.engine.facts.allocations.hidden.uses import Uses
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found
from irlens.engine.facts.descriptors.descriptor_terms import in_source_terms, plain_extent
from irlens.engine.facts.model import Allocation, Quantity, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.descriptor_cells import EXTENT, as_number
from irlens.engine.places.resolver import Resolver
from irlens.engine.places.undeclared import element_by_use
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.types import I8, FloatType, IntType, StructType, VectorType

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries


def sized_like(namer: Namer, like: Found, why: Temporary, extents: list[Number | None] | None = None) -> Allocation:
    allocation = Allocation("heap", element=descriptors.element_type(namer, like), temporary=why)
    measure(allocation, namer, extents_of(like) if extents is None else extents, _length(like))
    if is_string(allocation.element) and allocation.element and allocation.element.bare.size is None:
        allocation.element = None  # a type has no room for a length such as `n+1`, and `bytes` has it
    return allocation


def is_string(element: SourceType | None) -> bool:
    return element is not None and isinstance(element.bare, Character)


def measure(allocation: Allocation, namer: Namer, extents: list[Number | None], length: Number | None) -> None:
    """Sets the shape, the count and the bytes, as far as they have names."""
    written = [_known(namer, extent) for extent in extents]
    allocation.shape = [(1, "?" if extent is None else extent) for extent in written] or None
    count: Number = 1
    for extent, text in zip(extents, written, strict=True):
        if extent is None or text is None or (isinstance(count, Poly) and count.is_too_large):
            return
        count = count * extent
    allocation.count = _known(namer, count)
    if length is not None:
        allocation.bytes = _known(namer, count * length)


def _known(namer: Namer, value: Number | None) -> Quantity | None:
    amount = None if value is None else namer.amount(in_source_terms(namer.resolver, value))
    amount = _as_declared(amount) if amount else None
    return namer.as_quantity(amount) if amount and amount.is_current else None


def _as_declared(extent: Expr) -> Expr:
    """An array that is declared `a(n)` is known by that extent, though a call may have changed `n` since."""
    is_variable = isinstance(extent, Old) and isinstance(extent.operand, Name)
    return extent.parts()[0] if is_variable else extent.changed(_as_declared)


def extents_of(found: Found) -> list[Number | None]:
    if found.rank is None:
        return [None]
    spelled = (as_number(found.cells.dimension(dimension, EXTENT)[1]) for dimension in range(found.rank))
    return [None if extent is None else plain_extent(extent) for extent in spelled]


def _length(found: Found) -> Number | None:
    known, spelled = found.cells.elem_len
    return known if isinstance(known, int) else as_number(spelled)


def element_of(temporaries: Temporaries, uses: Uses) -> SourceType | None:
    """By its descriptor, else by the array that it is copied to or from in one piece, else by its accesses."""
    resolver = temporaries.resolver
    passed = uses.descriptor
    if (
        passed
        and passed.descriptor
        and (stated := descriptors.element_type(temporaries.namer(passed.call), passed.descriptor))
    ):
        return stated
    for call, position, _ in uses.blocks:
        place = temporaries.other_end(call, position)
        if place and not place.is_descriptor and not isinstance(element := innermost(place.type), (Array, Character)):
            copied = resolver.trace.value(call.instruction, 2) if call.instruction.operands[2:] else None
            if not isinstance(copied, int) or copied % (element.bare.size or 1) == 0:  # or else it is a first component
                return element
    access = next((each.instruction for each in (*uses.stores, *uses.loads)), None)
    if access is None:
        return None
    type = access.type if access.result else access.types[0]
    lane = type.element if isinstance(type, VectorType) else type
    info, size = resolver.unit.info, resolver.unit.layout.size(lane) or 0
    if uses.holds_truths:
        return info.basic("boolean", size)
    if isinstance(lane, StructType) and len(lane.fields) == 2 and isinstance(lane.fields[0], FloatType):
        return info.basic("complex", size)
    is_bytes = lane is I8 or (isinstance(lane, IntType) and any(each.position == 0 for each in uses.blocks))
    return None if is_bytes else element_by_use(resolver.unit, resolver.trace, uses.base)


def extents_in(resolver: Resolver, count: Number, uses: Uses) -> list[Number | None]:
    """The factors of a count. An extent is in the stride of each later dimension, which gives their order."""
    if not isinstance(count, Poly) or list(count.terms.values()) != [1] or count.constant:
        return []
    (factors,) = count.terms
    address = resolver.trace.spelled(uses.stores[0].instruction, 1) if uses.stores else None
    terms = address.offset.terms if isinstance(address, Pointer) and isinstance(address.offset, Poly) else {}
    strides = [part for part in terms if any(each.kind is Kind.LOOP for each in part)]
    ranks = {factor: sum(factor in part for part in strides) for factor in factors}
    is_ordered = len(set(ranks.values())) == len(ranks)
    return [factor.number for factor in sorted(factors, key=lambda each: -ranks[each])] if is_ordered else []

"""Reads a descriptor that points into a known array back as the section that was written."""

from __future__ import annotations

from typing import NamedTuple

from irlens.debuginfo.types import Array, Basic, Character, Record, VariableBound
from irlens.engine.expressions.tree import UNKNOWN, UNKNOWN_PART, Expr, Index, Origin, Range
from irlens.engine.facts.descriptors.descriptor_terms import canonical, plain_extent
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells, as_number
from irlens.engine.places import fit, preferences
from irlens.engine.places.described_shapes import cells_behind
from irlens.engine.places.descriptor_fields import element_of
from irlens.engine.places.evidence import Access, Evidence
from irlens.engine.places.paths import Subscripts, Substring
from irlens.engine.places.places import Place, Via
from irlens.engine.places.subscripts import Shape
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.polynomial import Number, Poly, constant_part, divide_exactly, linear
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran import type_codes
from irlens.fortran.declared import declared_rank

_ALL = Range()


class Section(NamedTuple):
    expr: Expr
    # Of the whole array that it names. A descriptor that is built to pass it has lower bounds of its own.
    lower_bounds: tuple[Number | None, ...] | None = None


def section_of(namer: Namer, cells: DescriptorCells, rank: int | None) -> Section | None:
    if rank and (whole := _whole_array(namer, cells, rank)):
        return whole
    place = target_of(namer, cells)
    if place is None or rank is None or _is_false_integer(place, cells):
        return None
    place, substring = _split_substring(namer, place, cells)
    first = namer.afresh().place(place)
    first = Index(first, (substring,), None, Origin.DEBUG_INFO) if substring else first
    if rank == 0:
        return Section(first)
    # From the outside in: the stride of `ps%x(2)` is also a multiple of the stride of `x`.
    for at, step in enumerate(place.path.steps):
        if not isinstance(step, Subscripts):
            continue
        parts = _triplets(namer, cells, rank, step)
        if parts is None and at == 0:
            parts = _triplets(namer, cells, rank, _with_strides(namer, place, step))
        if parts is not None:
            array, element = (namer.afresh().place(place.prefix(length)) for length in (at, at + 1))
            has_only_substring = substring is not None and at + 1 == len(place.path.steps)
            if set(parts) == {_ALL} and not has_only_substring:
                lower_bounds = tuple(axis.lower for axis in step.shape.axes) if first == element else None
                return Section(_replaced(first, element, array), lower_bounds)
            section = _replaced(first, element, Index(array, tuple(parts), None, Origin.DEBUG_INFO))
            return Section(section) if _has_true_bounds(namer, place, parts) else None
    return None


def _with_strides(namer: Namer, place: Place, step: Subscripts) -> Subscripts:
    """The first element's offset shows no strides, so they are read from the array's own descriptor."""
    theirs = cells_behind(namer.resolver, place.root) if place.root.via is Via.DESCRIPTOR else None
    if theirs is None:
        return step
    axes = (axis._replace(stride=as_number(theirs.dimension(at, STRIDE)[1])) for at, axis in enumerate(step.shape.axes))
    return step._replace(shape=Shape(tuple(axes), step.shape.element_size))


def _replaced(expr: Expr, old: Expr, new: Expr) -> Expr:
    return new if expr == old else expr.changed(lambda part: _replaced(part, old, new))


def _split_substring(namer: Namer, place: Place, cells: DescriptorCells) -> tuple[Place, Range | None]:
    """The whole string, and the `(i:j)` that the descriptor's base and element length pick from it."""
    string, steps = place.type.bare, place.path.steps
    if not isinstance(string, Character):
        return place, None
    start: Number = 0
    if steps and isinstance(steps[-1], Substring):
        place, start = place.prefix(len(steps) - 1), steps[-1].start
    size = as_number(cells.elem_len[1])
    length = None if size is None else divide_exactly(plain_extent(size), string.kind)
    if start == 0 and (size is None or length is None or _is_whole_length(namer, string, size, length)):
        return place, None
    last = UNKNOWN if length is None else namer.number(start + length)
    return place, Range(namer.number(start + 1), last)


def _is_whole_length(namer: Namer, string: Character, size: Number, length: Number) -> bool:
    """A substring's length is a constant or is guarded against being negative. A whole string's is just passed on."""
    declared = string.length
    if isinstance(declared, int):
        return length == declared
    if declared is None and isinstance(length, int):  # a temporary's, with nothing to hold it against
        return True
    bound = namer.resolver.scopes.bound(declared.number, namer.point) if isinstance(declared, VariableBound) else None
    if bound is not None and _canonical(bound) == _canonical(length):
        return True
    passed_on = linear(size)
    return passed_on is not None and passed_on[0].kind is not Kind.OPERATION and constant_part(size) == 0


def _whole_array(namer: Namer, cells: DescriptorCells, rank: int) -> Section | None:
    """The array whose own descriptor this one was rebuilt from, with the same base, extents and strides."""
    base, trace = cells.base[1], namer.resolver.trace
    load = base.base if isinstance(base, Pointer) and base.offset == 0 else None
    if load is None or load.address is None or load.location is None or load.point is None:
        return None
    place = namer.resolver.of_load(load)
    if place is None or not place.is_descriptor or place.path.rest != 0 or declared_rank(place.type) != rank:
        return None
    reader, address = trace.reader.scratch(load.point), (load.address, load.location)
    theirs = DescriptorCells.at(namer.resolver.unit, trace.operands, reader, load.point.memory, address)
    fields = [(dimension, part) for dimension in range(rank) for part in (EXTENT, STRIDE)]
    is_same = all(cells.dimension(*field)[0] == theirs.dimension(*field)[0] for field in fields)
    own, other = cells.type_code, theirs.type_code
    is_part = own not in (None, type_codes.STRUCT) and (other == type_codes.STRUCT or _holds_records(place))
    if not is_same or is_part or (load.address.base.is_temporary and not place.path.steps):
        return None
    array = place.type.bare
    is_declared = isinstance(array, Array) and array.attribute == "assumed-shape"
    declared = (each.lower for each in array.subranges) if isinstance(array, Array) else ()
    lower_bounds = (
        tuple(
            bound if isinstance(bound, int) else None if isinstance(bound, VariableBound) else 1 for bound in declared
        )
        if is_declared
        else tuple(as_number(theirs.dimension(dimension, LOWER)[1]) for dimension in range(rank))
    )
    return Section(namer.afresh().place(place), lower_bounds)


def _holds_records(place: Place) -> bool:
    return isinstance(element_of(place.type).bare, Record)


def target_of(namer: Namer, cells: DescriptorCells) -> Place | None:
    """The first element that the descriptor describes."""
    base, size = cells.base[1], cells.elem_len[0]
    if not isinstance(base, Pointer) or is_null(base):
        return None
    access = Access(size, "block") if isinstance(size, int) and size > 0 else None
    place = namer.resolver.resolve(Pointer(base.base, base.offset), Evidence(access=access), namer.point)
    if (
        place
        and cells.type_code == type_codes.STRUCT
        and place.path.member
        and (fit.is_leaf(place.type) or place.is_descriptor)
    ):
        # A polymorphic object may be longer than its declared type, but it is never that type's first component.
        place = namer.resolver.best(
            [place.root], place.address, Evidence(used_as=place.path.enclosing[-1].record), None
        )
    if (
        place is None
        or place.is_descriptor
        or place.ties
        or place.misfit >= preferences.FIRST_OF_SEVERAL + preferences.GOOD
        or not place.is_named
    ):
        return None
    if isinstance(array := place.type.bare, Array) and (size := array.target.bare.size):
        first = Evidence(access=Access(size, "block", 1)) if array.size else Evidence(used_as=array.target.bare)
        return namer.resolver.best([place.root], place.address, first, namer.point)
    return place


def _has_true_bounds(namer: Namer, place: Place, parts: list[Expr]) -> bool:
    """flang 19 says that every array without a descriptor starts at 1."""
    is_stated = not namer.resolver.unit.info.is_old_flang or place.root.via is Via.DESCRIPTOR
    return is_stated and not any(part.marks & UNKNOWN_PART for part in parts)


def _is_false_integer(place: Place, cells: DescriptorCells) -> bool:
    """flang 19 describes an array of a derived type as one of `integer`, so its subscripts would be scaled wrongly."""
    element = place.type.bare
    is_element = bool(place.path.steps) and isinstance(element, Basic) and element.is_doubtful
    return is_element and cells.type_code != type_codes.code_of(element)


def _canonical(value: Number | None) -> Number | None:
    return None if value is None else canonical(plain_extent(value))


def _triplets(namer: Namer, cells: DescriptorCells, rank: int, parent: Subscripts) -> list[Expr] | None:
    firsts, strides = parent.values, [_canonical(stride) for stride in parent.shape.strides()]
    parts = [namer.number(first) for first in firsts]
    limit = len(parts)
    for dimension in reversed(range(rank)):
        extent, stride = (as_number(cells.dimension(dimension, part)[1]) for part in (EXTENT, STRIDE))
        found = _axis_of(_canonical(stride), strides, dimension, limit)
        if found is None or extent is None:
            return None
        limit, step = found
        first, axis = firsts[limit], parent.shape.axes[limit]
        if step == 1 and parent.steps[limit] == 0 and _canonical(extent) == _canonical(axis.extent):
            parts[limit] = _ALL
        else:
            last = None if first is None else first + _span(plain_extent(extent), step)
            parts[limit] = Range(parts[limit], namer.number(last), None if step == 1 else namer.number(step))
    return parts


def _span(extent: Number, step: Number) -> Number:
    """The extent of `first:last:step` is `(last - first + step) / step`, so the bound that was written is in it."""
    if isinstance(extent, Poly) and len(extent.terms) == 1 and not extent.constant:
        ((monomial, factor),) = extent.terms.items()
        quotient = monomial[0]
        is_quotient = factor == 1 and quotient.operator == "/" and quotient.operands[1] == step
        if is_quotient and (dividend := as_number(quotient.operands[0])) is not None:
            return dividend - step
    return (extent - 1) * step


def _axis_of(stride: Number | None, strides: list[Number | None], lowest: int, limit: int) -> tuple[int, Number] | None:
    """The slowest axis whose stride goes into this one, and how many times."""
    for axis in reversed(range(lowest, limit)):
        theirs = strides[axis]
        if stride is not None and theirs is not None and (step := divide_exactly(stride, theirs)):
            return axis, step
    return None

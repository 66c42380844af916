"""Reads a descriptor that points into a known array back as the section that was written."""

from __future__ import annotations

from irlens.debuginfo.types import Array
from irlens.engine import fit
from irlens.engine.arithmetic import is_null, unguarded
from irlens.engine.descriptor_cells import EXTENT, STRIDE, DescriptorCells, as_number
from irlens.engine.evidence import Access, Evidence
from irlens.engine.naming import Namer
from irlens.engine.paths import Path, Subscripts
from irlens.engine.places import Place
from irlens.engine.polynomial import Number, Poly, divide_exactly, substitute
from irlens.engine.symbols import Pointer


def section_text(namer: Namer, cells: DescriptorCells, rank: int | None) -> str | None:
    place = target_of(namer, cells)
    if place is None or rank is None:
        return None
    steps = place.path.steps
    if rank == 0:
        return namer.expression(place)
    for at in reversed(range(len(steps))):
        step = steps[at]
        if isinstance(step, Subscripts) and (parts := _triplets(namer, cells, rank, step)) is not None:
            array = namer.expression(_prefix(place, at))
            suffix = namer.expression(place).removeprefix(namer.expression(_prefix(place, at + 1)))
            return (array if set(parts) == {":"} else f"{array}({', '.join(parts)})") + suffix
    return None


def target_of(namer: Namer, cells: DescriptorCells) -> Place | None:
    """The first element that the descriptor describes."""
    base, size = cells.base[1], cells.elem_len[0]
    if not isinstance(base, Pointer) or is_null(base):
        return None
    access = Access(size, "block") if isinstance(size, int) and size > 0 else None
    place = namer.resolver.resolve(Pointer(base.base, base.offset), Evidence(access=access), namer.point)
    if place is None or place.is_descriptor or place.ties or place.misfit >= 10 + fit.GOOD or not namer.is_named(place):
        return None
    if isinstance(place.type.bare, Array) and (size := place.type.bare.target.bare.size):
        return namer.resolver.best([place.root], place.address, Evidence(access=Access(size, "block", 1)), namer.point)
    return place


def _prefix(place: Place, length: int) -> Place:
    return place.with_path(Path(place.path.steps[:length], place.type, 0))


def _canonical(value: Number | None) -> Number | None:
    """Two loads of one field, in two statements, are spelled alike and need not be the same symbol."""
    if value is None:
        return None
    return unguarded(substitute(unguarded(value), lambda symbol: as_number(symbol.value)))


def _triplets(namer: Namer, cells: DescriptorCells, rank: int, parent: Subscripts) -> list[str] | None:
    firsts, strides = parent.values, [_canonical(stride) for stride in parent.shape.strides()]
    parts = [namer.number(first).text for first in firsts]
    limit = len(parts)
    for dimension in reversed(range(rank)):
        extent, stride = (as_number(cells.dimension(dimension, part)[1]) for part in (EXTENT, STRIDE))
        found = _axis_of(_canonical(stride), strides, dimension, limit)
        if found is None or extent is None:
            return None
        limit, step = found
        first, axis = firsts[limit], parent.shape.axes[limit]
        if step == 1 and parent.steps[limit] == 0 and _canonical(extent) == _canonical(axis.extent):
            parts[limit] = ":"
        else:
            last = None if first is None else first + _span(unguarded(extent), step)
            parts[limit] += f":{namer.number(last).text}" + ("" if step == 1 else f":{namer.number(step).text}")
    return parts


def _span(extent: Number, step: Number) -> Number:
    """The extent of `first:last:step` is `(last - first + step) / step`, so the bound that was written is in it."""
    if isinstance(extent, Poly) and len(extent.terms) == 1 and not extent.constant:
        ((monomial, factor),) = extent.terms.items()
        quotient = monomial[0]
        if factor == 1 and quotient.operator == "/" and quotient.operands[1] == step:
            if (dividend := as_number(quotient.operands[0])) is not None:
                return dividend - step
    return (extent - 1) * step


def _axis_of(stride: Number | None, strides: list[Number | None], lowest: int, limit: int) -> tuple[int, Number] | None:
    """The slowest axis whose stride goes into this one, and how many times."""
    for axis in reversed(range(lowest, limit)):
        theirs = strides[axis]
        if stride is not None and theirs is not None and (step := divide_exactly(stride, theirs)):
            return axis, step
    return None

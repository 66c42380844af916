"""Fresh allocations that are not dense, or not as large as their elements."""

from __future__ import annotations

from typing import NamedTuple

from irlens.engine.facts.faults.study import Study
from irlens.engine.facts.headers.sightings import Sighting
from irlens.engine.facts.model import Quantity
from irlens.engine.interpretation.descriptor_cells import EXTENT, STRIDE, as_number
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import without_minimum
from irlens.engine.values.polynomial import Number, Poly, symbols_in
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import (
    ALLOCATABLE,
)
from irlens.ir.values import Instruction


class WrongSize(NamedTuple):
    allocation: Instruction
    dimension: int | None  # whose stride is wrong, from 0; None if the bytes asked for are
    needed: Quantity | None
    stated: Quantity | None
    right: int | None
    offset: int = 0  # of the stride


def wrong_stride(study: Study, sighting: Sighting) -> WrongSize | None:
    cells, header, call = sighting.found.cells, sighting.unit.header, _allocating_call(sighting)
    dense = as_number(cells.elem_len[0])
    if call is None or cells.rank is None or dense is None:
        return None
    spelled = as_number(cells.elem_len[1]) or dense
    namer, is_exact = study.namer(sighting.point), not study.paths.is_optimised
    for dimension in range(cells.rank):
        stride, extent = (cells.dimension(dimension, part) for part in (STRIDE, EXTENT))
        at = header.dim(dimension, STRIDE)
        if sighting.wrote(at) and _differ(as_number(stride[0]), dense, is_exact):
            return WrongSize(call, dimension, namer.quantity(spelled), namer.quantity(stride[1]), _constant(dense), at)
        if not isinstance(extent[0], (int, Poly)) or (isinstance(dense, Poly) and dense.is_too_large):
            return None
        dense, spelled = dense * extent[0], spelled * (as_number(extent[1]) or extent[0])
    asked, as_written = (as_number(side) for side in study.trace.operands.pair(call, 0))
    if asked is None or dense == 0 or not _differ(without_minimum(asked), dense, is_exact):
        return None
    stated = namer.quantity(without_minimum(as_written or asked))
    return WrongSize(call, None, namer.quantity(spelled), stated, _constant(dense))


def _constant(size: Number) -> int | None:
    return size if isinstance(size, int) else None


def _allocating_call(sighting: Sighting) -> Instruction | None:
    cells = sighting.found.cells
    base = cells.base[0]
    if cells.attribute != ALLOCATABLE or not isinstance(base, Pointer) or base.offset != 0:
        return None
    call = base.base.point.instruction if base.base.kind is Kind.CALL and base.base.point else None
    return call if call and direct_callee(call) == "@malloc" and len(call.operands) == 1 else None


def _differ(stated: Number | None, expected: Number, is_exact: bool) -> bool:
    """Different symbols may stand for one value, and the optimiser may make one a constant in one place only."""
    if stated is None or stated == expected:
        return False
    ours, theirs = set(symbols_in(stated)), set(symbols_in(expected))
    return ours == theirs or (is_exact and (ours <= theirs or theirs <= ours))

"""The bounds that an allocation gives, and those that a use asks for where only a caller or a callee knows them."""

from __future__ import annotations

from irlens.engine.facts.summaries.model import Bounds, Limit
from irlens.engine.facts.summaries.recorder import Recorder
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, DescriptorCells, as_number
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind, Pointer


def bounds_of(recorder: Recorder, cells: DescriptorCells, rank: int | None) -> tuple[Bounds | None, ...]:
    found = []
    for dimension in range(rank or 0):
        lower, extent = (as_number(cells.dimension(dimension, part)[0]) for part in (LOWER, EXTENT))
        ends = (None, None) if lower is None or extent is None else (lower, lower + extent - 1)
        first, last = map(recorder.atoms.linear, ends)
        found.append(Bounds(first, last) if first and last else None)
    return tuple(found)


def limits_of(recorder: Recorder, access: Point) -> tuple[Limit, ...]:
    """Of the array that the access's address starts from."""
    study, limits = recorder.study, []
    indexed = study.subscripts.by_access.get(access)
    for subscript in indexed[-1][1] if indexed else ():
        if not _is_unknown(recorder, subscript.extent):
            continue
        if subscript.elementwise:
            count = recorder.atoms.linear(study.trips.count(subscript.elementwise), only_known=True)
            limits += [Limit(subscript.dimension, "extent", count)] if count and subscript.has_own_lower else []
            continue
        value = subscript.value if subscript.has_own_lower else subscript.value - subscript.lower + 1
        for reached in study.trips.reached(value, access.block):
            if linear := recorder.atoms.linear(reached.value, only_known=True):
                limits.append(
                    Limit(subscript.dimension, "subscript" if subscript.has_own_lower else "position", linear)
                )
    return tuple(limits)


def limits_of_assignment(recorder: Recorder, point: Point, own: int, other: int) -> tuple[Limit, ...]:
    """The extents that one side, a whole array, must have to match the other."""
    study = recorder.study
    ours, theirs, rank = study.descriptor(point, own), study.descriptor(point, other), study.rank(point, own)
    if ours is None or theirs is None or rank is None or study.rank(point, other) != rank:
        return ()
    descriptor, base, limits = study.trace.spelled(point.instruction, own), ours.base[1], []
    if not isinstance(descriptor, Pointer) or descriptor.base.is_temporary:
        descriptor = base.base.address if isinstance(base, Pointer) else None
    for dimension in range(rank):
        value, spelled = ours.dimension(dimension, EXTENT)
        load = sole_symbol(study.trips.plain(as_number(spelled) or 0))
        is_whole = descriptor and load and load.address == descriptor + ours.layout.dim(dimension, EXTENT)
        extent = recorder.atoms.linear(theirs.dimension(dimension, EXTENT)[0], only_known=True)
        is_current = (
            load and load.location and load.type and study.paths.held(point, load.location, load.type) == load.value
        )
        if is_whole and is_current and extent and _is_unknown(recorder, value):
            limits.append(Limit(dimension, "extent", extent))
    return tuple(limits)


def _is_unknown(recorder: Recorder, extent: Abstract) -> bool:
    """It was read from a descriptor that the function did not write."""
    number = as_number(extent)
    load = sole_symbol(recorder.study.trips.plain(number)) if number is not None else None
    return bool(load and load.kind is Kind.LOAD and load.location and load.location.offset != 0)

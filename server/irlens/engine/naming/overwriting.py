"""Whether a place still holds what was loaded from it. If it does not, its name would be false."""

from __future__ import annotations

from bisect import bisect_left

from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.values.contents import Abstract
from irlens.engine.values.symbols import Symbol

_MOST_STORES = 8


def overwritten(trace: Trace, load: Symbol, point: Point | None) -> tuple[Abstract] | None:
    """The value that has replaced it on every path here. A call that may have changed it does not count."""
    if load.location is None or point is None or load.point is None or load.point.memory is point.memory:
        return None
    stores = trace.stores_to(load.location)
    last = bisect_left(stores, point.index, key=lambda store: store.index)
    for store in reversed(stores[max(last - _MOST_STORES, 0) : last]):
        if trace.body.flow.dominates(store.block, point.block):
            value = trace.value(store.instruction, 0)
            is_later = store.index > load.point.index
            return (value,) if is_later and value != load.value and not _is_put_back(load, point) else None
    return None


def _is_put_back(load: Symbol, point: Point) -> bool:
    """The old value may have been put back in a way that the stores alone do not show."""
    assert load.location is not None
    contents, offset = point.memory.contents(load.location)
    cell = contents.cells.get(offset)
    return cell is not None and cell.value == load.value

"""Whether a place still holds what was loaded from it. If it does not, its name would be false."""

from __future__ import annotations

from bisect import bisect_left

from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind, Symbol
from irlens.ir.types import IntType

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


def resized(trace: Trace, field: Symbol, point: Point | None) -> bool:
    """A descriptor is mostly written as a whole, by a copy or by the runtime, so its contents have to tell."""
    if overwritten(trace, field, point):
        return True
    if not (point and field.point and field.address and field.location and isinstance(field.type, IntType)):
        return False
    if point.index <= field.point.index or field.location.base.is_temporary:
        return False
    source = (field.address, field.location)
    now = trace.operands.load(trace.reader.scratch(point), point.memory, source, field.type, field.type.bits // 8)[0]
    is_unknown = now is None or ((symbol := sole_symbol(now)) is not None and symbol.kind is not Kind.OPERATION)
    return now != field.value and not is_unknown


def _is_put_back(load: Symbol, point: Point) -> bool:
    """The old value may have been put back in a way that the stores alone do not show."""
    assert load.location is not None
    contents, offset = point.memory.contents(load.location)
    cell = contents.cells.get(offset)
    return cell is not None and cell.value == load.value

"""What the `CFI_*` functions of `ISO_Fortran_binding.h` do to a descriptor."""

from collections.abc import Callable
from operator import mul

from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells
from irlens.engine.interpretation.descriptor_writer import UNKNOWN, DescriptorWriter, combine, same
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.reading import Pair
from irlens.engine.values.symbols import NULL, Pointer
from irlens.fortran import type_codes
from irlens.fortran.descriptor import MAX_RANK
from irlens.fortran.runtime import Action


def _establish(writer: DescriptorWriter) -> None:
    base, code, rank = writer.argument(1), writer.integer(3), writer.integer(5)
    stated = None if code is None else type_codes.describe(code)
    if stated and (stated.category in ("character", "other") or code == type_codes.STRUCT):
        length = writer.argument(4)
    else:
        length = same(stated.elem_len if stated else None)
    has_extents = not is_null(base[0]) and rank is not None and 0 <= rank <= MAX_RANK
    extents = [writer.element(writer.argument(6), dimension) for dimension in range(rank or 0 if has_extents else 0)]
    writer.forget()
    writer.set_base(base)
    writer.set_header(length, code, rank, writer.integer(2), 0)
    for dimension, extent in enumerate(extents):
        writer.set_dimension(dimension, LOWER, same(0))
        writer.set_dimension(dimension, EXTENT, extent)
    writer.set_dense_strides(len(extents))


def _allocate(writer: DescriptorWriter) -> None:
    own = writer.read()
    ranges = [[writer.element(writer.argument(bounds), d) for bounds in (1, 2)] for d in range(own.rank or 0)]
    if own.rank is None:
        writer.forget()
    if type_codes.is_character(own.type_code):
        writer.set_length(writer.argument(3))
    for dimension, (lower, upper) in enumerate(ranges):
        writer.set_range(dimension, lower, upper)
    writer.set_new_memory(may_fail=True)
    writer.set_dense_strides(len(ranges))


def _section(writer: DescriptorWriter) -> None:
    """A stride of 0 drops its dimension."""
    source, rank = writer.read(1), writer.read().rank
    triplets = [_triplet(writer, source, dimension) for dimension in range(source.rank or 0)]
    kept = [(d, low, high, step) for d, (low, high, step) in enumerate(triplets) if step]
    writer.forget_dimensions()
    writer.set_base(UNKNOWN)
    if len(kept) != rank or any(step is None for *_, step in triplets):
        return
    for own, (dimension, low, high, step) in enumerate(kept):
        writer.set_dimension(own, LOWER, low)
        writer.set_dimension(own, EXTENT, _extent(low, high, step))
        writer.set_dimension(own, STRIDE, combine(mul, source.dimension(dimension, STRIDE), same(step)))


def _triplet(writer: DescriptorWriter, source: DescriptorCells, dimension: int) -> tuple[Pair, Pair, int | None]:
    lower = source.dimension(dimension, LOWER)
    upper = combine(lambda low, extent: low + extent - 1, lower, source.dimension(dimension, EXTENT))
    low, high, step = (
        default if is_null(writer.argument(position)[0]) else writer.element(writer.argument(position), dimension)
        for position, default in ((2, lower), (3, upper), (4, same(1)))
    )
    return low, high, step[0] if isinstance(step[0], int) else None


def _extent(low: Pair, high: Pair, step: int) -> Pair:
    if isinstance(low[0], int) and isinstance(high[0], int):
        return same(max(0, (high[0] - low[0]) // step + 1))
    return combine(lambda first, last: (last - first) * step + 1, low, high) if step in (1, -1) else UNKNOWN


def _select_part(writer: DescriptorWriter) -> None:
    source, own, distance = writer.read(1), writer.read(), writer.integer(2)
    writer.forget_dimensions()
    writer.take_dimensions(source, own.rank or 0, EXTENT, STRIDE)
    for dimension in range(own.rank or 0):
        writer.set_dimension(dimension, LOWER, same(0))
    base, spelled = source.base
    if isinstance(base, Pointer) and isinstance(spelled, Pointer) and distance is not None:
        writer.set_base((base + distance, spelled + distance))
    else:
        writer.set_base(UNKNOWN)
    if type_codes.is_character(own.type_code):
        writer.set_length(writer.argument(3))


def _set_pointer(writer: DescriptorWriter) -> None:
    if is_null(writer.argument(1)[0]):
        writer.set_base(same(NULL))
        return
    rank = writer.take_object(1)
    for dimension in range(0 if is_null(writer.argument(2)[0]) else rank or 0):
        writer.set_dimension(dimension, LOWER, writer.element(writer.argument(2), dimension))


CFI_EFFECTS: dict[Action, Callable[[DescriptorWriter], None]] = {
    Action.ESTABLISH: _establish,
    Action.CFI_ALLOCATE: _allocate,
    Action.CFI_SECTION: _section,
    Action.CFI_SELECT_PART: _select_part,
    Action.CFI_SET_POINTER: _set_pointer,
}

"""Which descriptor, if any, the IR's own types put at an address."""

from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number, constant_part
from irlens.engine.values.reading import is_scalar
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import DescriptorLayout, is_c_dimension, layout_of
from irlens.ir.types import ArrayType, StructType, Type

_DEEPEST = 16
_OBJECTS = (Kind.STACK, Kind.GLOBAL)


def storage_of(unit: Unit, spelled: Pointer, value: Pointer) -> tuple[DescriptorLayout, Number] | None:
    """The descriptor that an address lies in, and the offset there."""
    whole = value.base.type if value.base.kind in _OBJECTS else None
    if spelled.trail is None and (whole is None or is_scalar(whole)):
        return None
    cache = unit.layout.caches["descriptors inside"]
    for candidate in (whole and (whole, value.offset), _stepped_into(unit, spelled)):
        if not candidate:
            continue
        type, offset = candidate
        if (key := (type, constant_part(offset))) not in cache:
            cache[key] = _layout_inside(unit, *key)
        if (found := cache[key]) and (isinstance(offset, int) or layout_of(type, unit.module)):
            return found[0], found[1] + offset - constant_part(offset)
    return None


def _stepped_into(unit: Unit, spelled: Pointer) -> tuple[Type, Number] | None:
    """The aggregate that the address was last computed in, and the offset there. C reaches a dimension in steps."""
    step = spelled.trail
    while step and is_c_dimension(step.type.element if isinstance(step.type, ArrayType) else step.type):
        step = step.previous
    if step is None or len(step.indices) < 2:
        return None
    return step.type, spelled.offset - step.start - step.indices[0] * (unit.layout.size(step.type) or 0)


def _layout_inside(unit: Unit, type: Type, offset: int) -> tuple[DescriptorLayout, int] | None:
    for _ in range(_DEEPEST):
        if layout := layout_of(type, unit.module):
            return layout, offset
        body = unit.layout.resolve(type)
        if isinstance(body, ArrayType) and (size := unit.layout.size(body.element)):
            type, offset = body.element, offset % size
        elif isinstance(body, StructType) and 0 <= offset < (unit.layout.size(body) or 0):
            offsets = unit.layout.offsets(body) or (0,)
            index = max(at for at, start in enumerate(offsets) if start <= offset)
            type, offset = body.fields[index], offset - offsets[index]
        else:
            break
    return None

"""What keeps a load in its loop, though it reads the same address on each trip."""

from irlens.debuginfo.alias_tags import AliasTag
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.motion import Motions, points_in
from irlens.engine.interpretation.trace import Trace
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Pointer
from irlens.ir.values import Instruction


def rivals_of(unit: Unit, trace: Trace, motions: Motions, load: Instruction) -> list[Instruction] | None:
    """The loop's stores and calls that the optimiser cannot tell from it. None if it is no such load."""
    point, address = trace.points.get(load), trace.value(load, 0)
    loop = trace.body.flow.loop_of(point.block) if point else None
    if loop is None or not motions.follows(loop) or not isinstance(address, Pointer):
        return None
    if motions.of(numeric(trace.spelled(load, 0)), loop) != 0:
        return None
    rivals = []
    for other in (each.instruction for each in points_in(trace, loop)):
        if other.call:
            effects = effects_of(unit, other)
            rivals += [other] if effects.writes_other or effects.written_arguments(other) else []
        elif other.opcode == "store" and isinstance(target := trace.value(other, 1), Pointer):
            if target == address:
                return None  # the program itself changes it
            if _may_overlap(address, target) and _may_alias(unit.tag(load), unit.tag(other)):
                rivals.append(other)
    return rivals


def _may_overlap(one: Pointer, other: Pointer) -> bool:
    if one.base is other.base:
        return not isinstance(one.offset - other.offset, int)
    is_apart = one.base.is_isolated or other.base.is_isolated or (one.base.is_distinct and other.base.is_distinct)
    return not is_apart


def _may_alias(one: AliasTag | None, other: AliasTag | None) -> bool:
    return not one or not other or one.access in (other.access, *other.path) or other.access in one.path

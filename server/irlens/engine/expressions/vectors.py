"""Vectors. One whose lanes are all the same is written as that one, as in an array expression."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array
from irlens.engine.expressions.reals import SIGNS, real_operation
from irlens.engine.expressions.scalars import Scalar
from irlens.engine.expressions.tree import UNKNOWN, Constant, Expr, Index, Operation, Range, added
from irlens.ir.types import VectorType
from irlens.ir.values import Aggregate, Instruction, Special, Splat, Value

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

LANES = "lanes"  # the operator that lists them
_MOST_LANES = 8


def _of_lanes(lanes: list[Scalar]) -> Scalar:
    if all(lane.expr == lanes[0].expr for lane in lanes):
        return lanes[0]
    return lanes[0]._replace(expr=Operation(LANES, *(lane.expr for lane in lanes)))


def constant(computation: Computation, value: Value, type: VectorType) -> Scalar:
    if isinstance(value, Aggregate) and 0 < len(value.elements) <= _MOST_LANES:
        return _of_lanes([computation.scalar(each, type.element) for each in value.elements])
    if isinstance(value, Splat) or value is Special.ZERO:
        return computation.scalar(value.element if isinstance(value, Splat) else value, type.element)
    return Scalar(UNKNOWN)


def _lane_of(computation: Computation, vector: Value, type: VectorType, number: int) -> Scalar | None:
    """Through the instructions that only move lanes about."""
    while (made := computation.made_by(vector, "insertelement", "shufflevector")) and computation.deeper():
        if made.opcode == "insertelement":
            if made.operands[2] == number:
                return computation.part(made, 1)
            if not isinstance(made.operands[2], int):
                return None
            vector = made.operands[0]
        elif isinstance(source := made.types[0], VectorType) and (mask := _mask(made)) and number < len(mask):
            if (picked := mask[number]) is None or not source.count:
                return None
            side, number = divmod(picked, source.count)
            vector, type = made.operands[min(side, 1)], source
        else:
            return None
    if made or (isinstance(vector, Special) and vector is not Special.ZERO):
        return None
    whole = computation.scalar(vector, type)
    if not whole.expr.is_complete and (made := computation.made_by(vector, *SIGNS)) and computation.deeper():
        left, right = (_lane_of(computation, each, type, number) for each in made.operands)  # other lanes may be poison
        return left and right and real_operation(computation, SIGNS[made.opcode], left, right, type.element)
    part = _pick(whole.expr, number) if _has_lanes(whole.expr) else None
    return whole._replace(expr=part) if part else None


def _pick(vector: Expr, number: int) -> Expr:
    """One lane of an expression whose vectors are ranges and lists."""
    if isinstance(vector, Operation) and vector.operator == LANES:
        return vector.operands[number] if number < len(vector.operands) else UNKNOWN
    if isinstance(vector, Range) and vector.first:
        step = vector.step or Constant(1)
        return added((1, vector.first), (number, step))
    if isinstance(vector, Operation) and vector.operator in ("sum", "product", "maxval", "minval"):
        return vector
    return vector.changed(lambda part: _pick(part, number))


def _mask(shuffle: Instruction) -> list[int | None] | None:
    mask, type = shuffle.operands[2], shuffle.type
    if isinstance(mask, Aggregate):
        return [each if isinstance(each, int) else None for each in mask.elements]
    first = 0 if mask is Special.ZERO else mask.element if isinstance(mask, Splat) else None
    return [first] * type.count if isinstance(first, int) and isinstance(type, VectorType) else None


def built(computation: Computation, instruction: Instruction) -> Scalar | None:
    """Of an `insertelement`, or of a shuffle that is no splat and no reversal."""
    type, name = instruction.type, instruction.result
    if not isinstance(type, VectorType) or name is None or not 0 < type.count <= _MOST_LANES:
        return None
    lanes = [_lane_of(computation, name, type, number) for number in range(type.count)]
    return _of_lanes([lane for lane in lanes if lane]) if all(lanes) else None


def shuffled(computation: Computation, shuffle: Instruction) -> Scalar | None:
    mask, source = _mask(shuffle), shuffle.types[0]
    if not mask or mask[0] is None or not isinstance(source, VectorType):
        return None
    if all(each == mask[0] for each in mask) and mask[0] < source.count:
        return _lane_of(computation, shuffle.operands[0], source, mask[0])
    step = mask[1] - mask[0] if mask[1] is not None else 0
    is_regular = step and mask == list(range(mask[0], mask[0] + step * len(mask), step))
    if is_regular and max(mask[0], mask[0] + step * (len(mask) - 1)) < source.count:
        whole = computation.part(shuffle, 0)
        if isinstance(array := whole.expr, Index) and isinstance(span := array.subscripts[0], Range) and not span.step:
            ends = (_pick(span, mask[0]), _pick(span, mask[0] + step * (len(mask) - 1)))
            subscripts = (Range(*ends, None if step == 1 else Constant(step)), *array.subscripts[1:])
            return whole._replace(expr=Index(array.array, subscripts, array.type, array.origin))
    return built(computation, shuffle)


def lane(computation: Computation, extraction: Instruction) -> Scalar | None:
    number, type = extraction.operands[1], extraction.types[0]
    return (
        _lane_of(computation, extraction.operands[0], type, number)
        if isinstance(number, int) and isinstance(type, VectorType)
        else None
    )


def _has_lanes(expr: Expr) -> bool:
    """A variable of a vector type is no single lane, though it is written like one."""
    is_vector = (isinstance(part.type.bare, Array) and part.type.bare.is_vector for part in expr.walk() if part.type)
    return expr.is_complete and not any(is_vector)

"""What the IR says of the object at an address, apart from the type of what it is an offset from."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

from irlens.debuginfo.alias_tags import AliasTag
from irlens.debuginfo.types import SourceType
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Pointer, Step
from irlens.ir.layout import DataLayout
from irlens.ir.types import I8, ArrayType, FloatType, IntType, NamedType, PointerType, StructType, Type, VectorType
from irlens.ir.values import Instruction

AccessKind: TypeAlias = Literal["integer", "float", "pointer", "block"]

_LONGEST_TRAIL = 20


class Anchor(NamedTuple):
    """A struct of this type starts `distance` bytes before the address."""

    distance: Number
    type: NamedType
    field: int | None  # the offset of the field that was chosen in it
    is_certain: bool


class Index(NamedTuple):
    """An array with this stride starts `distance` bytes before the address, and was given this index."""

    distance: Number
    stride: int
    value: Number


class Access(NamedTuple):
    size: int
    kind: AccessKind
    lanes: int = 1
    struct: tuple[str, int] | None = None  # by its alias tag: the struct that it goes through, and the offset there
    tag: str = ""  # the type that its alias tag names
    bits: tuple[int, int] | None = (
        None  # the only ones that are used: the first, counted from the address, and how many
    )
    receiver: SourceType | None = None  # the type of the variable that the value goes to


class Evidence(NamedTuple):
    anchors: tuple[Anchor, ...] = ()  # the last one first
    indices: tuple[Index, ...] = ()
    target: Type | None = None  # what a typed `getelementptr` says is there
    access: Access | None = None
    used_as: SourceType | None = None  # what a variable or parameter that takes the address points to


NO_EVIDENCE = Evidence()


def access_of(unit: Unit, type: Type, instruction: Instruction | None = None) -> Access | None:
    cache, key = unit.cache("accesses"), (type, unit.tag(instruction) if instruction else None)
    if key not in cache:
        cache[key] = _access(unit, *key)
    found: Access | None = cache[key]
    return found


def _access(unit: Unit, type: Type, tag: AliasTag | None) -> Access | None:
    size = unit.layout.store_size(type)
    if not size:
        return None
    lanes, element = (type.count, type.element) if isinstance(type, VectorType) else (1, type)
    kind: AccessKind = "block"
    if isinstance(element, (IntType, FloatType, PointerType)):
        kind = "integer" if isinstance(element, IntType) else "float" if isinstance(element, FloatType) else "pointer"
    if tag is None:
        return Access(size, kind, lanes)
    return Access(size, kind, lanes, (tag.base, tag.offset) if tag.base != tag.access else None, tag.access)


def evidence_of(
    unit: Unit, address: Pointer, access: Access | None = None, used_as: SourceType | None = None
) -> Evidence:
    step = address.trail
    if step is None or (step.type is I8 and step.previous is None):
        return Evidence((), (), None, access, used_as)
    anchors: list[Anchor] = []
    indices: list[Index] = []
    target: Type | None = None
    is_typed = is_certain = True
    for age in range(_LONGEST_TRAIL):
        if step is None:
            break
        if step.type is I8:  # the optimiser has moved constants about, so indices mean little
            is_typed = is_certain = False
        else:
            end, type = _follow(unit.layout, step, address.offset, is_certain, anchors, indices)
            if age == 0 and end == address.offset:
                target = type
            is_certain = is_certain and not anchors and len(step.indices) > 1
        step = step.previous
    return Evidence(tuple(anchors), tuple(indices) if is_typed else (), target, access, used_as)


def _follow(
    layout: DataLayout, step: Step, address: Number, is_certain: bool, anchors: list[Anchor], indices: list[Index]
) -> tuple[Number, Type]:
    """Adds what one step says, and gives where it ends and the type there."""
    position, type = step.start, step.type
    found: list[Anchor] = []
    for level, index in enumerate(step.indices):
        body = layout.resolve(type)
        if level and isinstance(body, StructType) and isinstance(index, int):
            offset = (layout.offsets(body) or ())[index]
            if isinstance(type, NamedType):
                found.append(Anchor(address - position, type, offset, is_certain))
            position, type = position + offset, body.fields[index]
            continue
        if level and isinstance(body, (ArrayType, VectorType)):
            type = body.element
        if index != 0 and (stride := layout.size(type)):
            indices.append(Index(address - position, stride, index))
            position = position + index * stride
    if not found and isinstance(type, NamedType) and len(step.indices) == 1:
        found.append(Anchor(address - position, type, None, False))
    anchors += (anchor._replace(is_certain=False) if at else anchor for at, anchor in enumerate(reversed(found)))
    return position, type

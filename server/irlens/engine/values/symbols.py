"""Symbols, which stand for what the interpreter cannot compute, and pointers, which are offsets from them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from irlens.engine.values.polynomial import Number, Poly, linear
from irlens.ir.types import Type
from irlens.ir.values import Value

if TYPE_CHECKING:
    from irlens.engine.values.contents import Abstract
    from irlens.engine.values.points import Point


class Kind:
    """No `Enum`, whose members take four times as long to look up."""

    NULL: ClassVar[Kind]
    PARAMETER: ClassVar[Kind]
    STACK: ClassVar[Kind]
    GLOBAL: ClassVar[Kind]
    LOAD: ClassVar[Kind]  # what `address` held
    CALL: ClassVar[Kind]
    MERGE: ClassVar[Kind]  # one of `operands`
    LOOP: ClassVar[Kind]  # a loop's phi, which starts as one of `operands`
    COUNTER: ClassVar[Kind]  # the iterations that a loop has made
    OPERATION: ClassVar[Kind]  # `operator` applied to `operands`
    CAPTURED: ClassVar[Kind]  # made by the function that forks this one
    OPAQUE: ClassVar[Kind]

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"Kind.{self.name}"


for _name in Kind.__annotations__:
    setattr(Kind, _name, Kind(_name))


class Symbol:
    __slots__ = (
        "address",
        "choices",
        "depth",
        "id",
        "is_distinct",
        "is_isolated",
        "is_nonnull",
        "is_pointer",
        "is_temporary",
        "kind",
        "location",
        "name",
        "number",
        "operands",
        "operator",
        "point",
        "type",
        "value",
    )

    def __init__(self, id: int, kind: Kind, name: str | None, point: Point | None, type: Type | None = None) -> None:
        self.id = id
        self.kind = kind
        self.name = name  # in the IR
        self.point = point  # where it first appeared
        self.type = type  # what was loaded; for a stack slot or global, what it holds
        self.number = Poly({(self,): 1})
        self.depth = 0  # how many symbols it rests on, one after the other: bounds every recursion
        self.operator = ""
        self.operands: tuple[Abstract, ...] = ()
        self.choices: tuple[Abstract, ...] = ()  # of a merge, canonical
        self.address: Pointer | None = None  # of a load, as spelled
        self.location: Pointer | None = None  # of a load, canonical
        self.value: Abstract = None  # of a load, canonical
        self.is_pointer = False
        self.is_nonnull = False
        self.is_distinct = False  # an object that overlaps no other distinct one
        self.is_isolated = False  # an object that no other pointer reaches
        self.is_temporary = False  # a stack slot that is no source variable

    def __repr__(self) -> str:
        if self.kind is Kind.OPERATION and self.depth < 4:
            return f"{self.operator}{self.operands}"
        return self.name or f"<{self.kind.name.lower()} {self.id}>"


@dataclass(slots=True, eq=False)
class Step:
    """A `getelementptr` that led to a pointer. Its type is evidence of what lies there."""

    previous: Step | None
    start: Number
    type: Type
    indices: tuple[Number, ...]
    operands: tuple[Value, ...]  # the indices as the IR has them


class Pointer:
    __slots__ = ("base", "offset", "trail")

    def __init__(self, base: Symbol, offset: Number = 0, trail: Step | None = None) -> None:
        self.base = base
        self.offset = offset
        self.trail = trail

    def __add__(self, distance: Number) -> Pointer:
        return Pointer(self.base, self.offset + distance, self.trail) if distance != 0 else self

    def __eq__(self, other: object) -> bool:
        return type(other) is Pointer and self.base is other.base and self.offset == other.offset

    def __hash__(self) -> int:
        return hash((self.base, self.offset))

    def __repr__(self) -> str:
        return f"&({self.base!r} + {self.offset!r})" if self.offset != 0 else f"&{self.base!r}"


NOWHERE = Symbol(0, Kind.NULL, "null", None)
NULL = Pointer(NOWHERE)


def as_integer(pointer: Pointer) -> Number:
    return pointer.offset if pointer.base is NOWHERE else pointer.base.number + pointer.offset


def as_pointer(value: Number) -> Pointer | None:
    """The pointer that an integer is, if exactly one of its terms can be the base."""
    if isinstance(value, int):
        return Pointer(NOWHERE, value)
    bases = [part[0] for part, factor in value.terms.items() if factor == 1 and len(part) == 1 and part[0].is_pointer]
    if not bases and (found := linear(value)) and found[1] == 1:
        bases = [found[0]]
    return Pointer(bases[0], value - bases[0].number) if len(bases) == 1 else None


def depth_of(value: object) -> int:
    if isinstance(value, Pointer):
        return value.base.depth if type(value.offset) is int else max(value.base.depth, depth_of(value.offset))
    deepest = 0
    if isinstance(value, Poly):
        for monomial in value.terms:
            for symbol in monomial:
                if symbol.depth > deepest:
                    deepest = symbol.depth
    return deepest

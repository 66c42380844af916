"""IR types. They are interned, so `is` compares them, and `str` prints them as LLVM does."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, eq=False)
class Type:
    """Used as it is for `void`, `label`, `metadata`, `token` and `x86_amx`."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True, eq=False)
class IntType(Type):
    bits: int


@dataclass(frozen=True, slots=True, eq=False)
class FloatType(Type):
    bits: int


@dataclass(frozen=True, slots=True, eq=False)
class PointerType(Type):
    address_space: int
    pointee: Type | None  # only before opaque pointers


@dataclass(frozen=True, slots=True, eq=False)
class ArrayType(Type):
    count: int
    element: Type


@dataclass(frozen=True, slots=True, eq=False)
class VectorType(Type):
    count: int
    element: Type
    scalable: bool


@dataclass(frozen=True, slots=True, eq=False)
class StructType(Type):
    fields: tuple[Type, ...]
    packed: bool


@dataclass(frozen=True, slots=True, eq=False)
class NamedType(Type):
    """`%struct.cell`, which is its `text`. Its body belongs to a module: see `DataLayout.resolve`."""


@dataclass(frozen=True, slots=True, eq=False)
class FunctionType(Type):
    result: Type
    parameters: tuple[Type, ...]
    variadic: bool


@dataclass(frozen=True, slots=True, eq=False)
class TargetType(Type):
    name: str
    types: tuple[Type, ...]
    integers: tuple[int, ...]

"""IR types. They are interned, so `is` compares them, and `str` prints them as LLVM does."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar, cast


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


_T = TypeVar("_T", bound=Type)
_interned: dict[str, Type] = {}


def _intern(new: _T) -> _T:
    return cast(_T, _interned.setdefault(new.text, new))


def _listed(types: Iterable[object]) -> str:
    return ", ".join(map(str, types))


@cache
def int_type(bits: int) -> IntType:
    return IntType(f"i{bits}", bits)


@cache
def byte_type(bits: int) -> IntType:
    """`b8`: raw memory, which has the layout and the constants of an integer."""
    return IntType(f"b{bits}", bits)


def pointer_type(address_space: int = 0, pointee: Type | None = None) -> PointerType:
    space = f" addrspace({address_space})" if address_space else ""
    return _intern(PointerType(f"{pointee}{space}*" if pointee else f"ptr{space}", address_space, pointee))


def array_type(count: int, element: Type) -> ArrayType:
    return _intern(ArrayType(f"[{count} x {element}]", count, element))


def vector_type(count: int, element: Type, scalable: bool = False) -> VectorType:
    return _intern(VectorType(f"<{'vscale x ' if scalable else ''}{count} x {element}>", count, element, scalable))


def struct_type(fields: Iterable[Type], packed: bool = False) -> StructType:
    fields = tuple(fields)
    text = f"{{ {_listed(fields)} }}" if fields else "{}"
    return _intern(StructType(f"<{text}>" if packed else text, fields, packed))


def named_type(name: str) -> NamedType:
    return _intern(NamedType(name))


def function_type(result: Type, parameters: tuple[Type, ...], variadic: bool = False) -> FunctionType:
    text = f"{result} ({_listed([*parameters, '...'] if variadic else parameters)})"
    return _intern(FunctionType(text, result, parameters, variadic))


def target_type(name: str, types: tuple[Type, ...], integers: tuple[int, ...]) -> TargetType:
    arguments = _listed([f'"{name}"', *types, *integers])
    return _intern(TargetType(f"target({arguments})", name, types, integers))


VOID, LABEL, METADATA, TOKEN = Type("void"), Type("label"), Type("metadata"), Type("token")
UNKNOWN = Type("?")  # of a line that could not be read, or of a member of a type that is not defined
FLOAT, DOUBLE = FloatType("float", 32), FloatType("double", 64)
I1, I8, I32, I64 = int_type(1), int_type(8), int_type(32), int_type(64)
PTR = pointer_type()

# The types that are written as one word, but for integers.
BY_KEYWORD: dict[str, Type] = {
    **{t.text: t for t in (VOID, LABEL, METADATA, TOKEN, FLOAT, DOUBLE, PTR, Type("x86_amx"))},
    **{
        name: FloatType(name, bits)
        for name, bits in {"half": 16, "bfloat": 16, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}.items()
    },
    "x86_mmx": vector_type(1, I64),  # as LLVM has read it since version 20
}

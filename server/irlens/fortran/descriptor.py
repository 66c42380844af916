"""Where the fields of a descriptor lie, for flang's own types and for C's `CFI_cdesc_t`."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from irlens.ir.module import Module
from irlens.ir.types import I8, I32, I64, ArrayType, IntType, NamedType, PointerType, StructType, Type, named_type

AttributeName: TypeAlias = Literal["other", "pointer", "allocatable"]

VERSION_OF_FLANG_19 = 20180515
VERSIONS = (20240719, VERSION_OF_FLANG_19)  # newest first
MAX_RANK = 15
_MOST_IN_A_BYTE = 255  # the rank field could not count more dimensions
HEADER_FIELDS = 7  # in the IR type, before the dimensions
DIMENSION_PARTS = ("lower", "extent", "stride")
POINTER, ALLOCATABLE = 1, 2
ATTRIBUTES: dict[int, AttributeName] = {0: "other", POINTER: "pointer", ALLOCATABLE: "allocatable"}

_C_NAMES = ("%struct.CFI_cdesc_t", "%struct.CFI_dim_t")
_C_DIMENSION = re.compile(r"%struct\.CFI_dim_t(\.\d+)*")
_C_DESCRIPTOR = re.compile(r"%struct\.CFI_cdesc_t(\.\d+)*")
_CXX_STORAGE = '%"struct.cfi_internal::CdescStorage'
_CXX_FIRST_DIMENSION = '%"struct.cfi_internal::FlexibleArray'


class Field(NamedTuple):
    """Named `base_addr`, `elem_len`, `version`, `rank`, `type`, `attribute`, `extra`, `lower`, `extent`, `stride`,
    `derived_type` or `len_parameters`."""

    name: str
    dim: int | None  # from 0
    offset: int
    size: int


@dataclass(frozen=True, slots=True)
class DescriptorLayout:
    """Offsets and sizes are in bytes."""

    rank: int | None  # None if the type does not tell: an assumed rank, or C's flexible array
    capacity: int  # the dimensions that the type has room for
    has_addendum: bool
    size: int
    pointer_size: int
    index_size: int
    base_addr: int
    elem_len: int
    version: int
    rank_at: int
    type_at: int
    attribute_at: int
    extra_at: int
    dims_at: int

    def dim(self, dimension: int, part: int) -> int:
        """Dimensions count from 0. The parts are 0 for the lower bound, 1 for the extent and 2 for the stride."""
        return self.dims_at + (3 * dimension + part) * self.index_size

    def addendum_at(self, rank: int) -> int:
        """The addendum follows the dimensions that the value has, however many its type has."""
        return self.dim(rank, 0)

    def fields(self, rank: int | None = None) -> tuple[Field, ...]:
        """For the given rank, else the type's. With neither, the dimensions that there is room for, and no addendum."""
        return _fields(self, self.rank if rank is None else rank)

    def field_at(self, offset: int) -> Field | None:
        """The field that holds this byte."""
        if self.rank is None and self.dims_at <= offset < self.dim(MAX_RANK, 0):
            dimension, part = divmod((offset - self.dims_at) // self.index_size, 3)
            return Field(DIMENSION_PARTS[part], dimension, self.dim(dimension, part), self.index_size)
        return next((field for field in self.fields() if field.offset <= offset < field.offset + field.size), None)


def layout_of(ir_type: Type, module: Module) -> DescriptorLayout | None:
    if not isinstance(ir_type, (NamedType, StructType)):
        return None
    known: dict[Hashable, DescriptorLayout | None] = module.layout.caches["descriptors"]
    if ir_type not in known:
        if isinstance(ir_type, NamedType):
            known[ir_type] = _c_layout(ir_type, module)
        else:
            known[ir_type] = (shape := _flang_shape(ir_type)) and _layout(module, *shape)
    return known[ir_type]


def has_c_descriptors(module: Module) -> bool:
    """Whether C or C++ code uses flang's `ISO_Fortran_binding.h`. gfortran's has the same names."""
    names = module.type_names() if any(map(module.named_type, _C_NAMES)) else ()
    return any(_c_layout(named_type(name), module) for name in names)


def version_in(module: Module) -> int | None:
    """The version that the module's own descriptors have, which tells its flang without debug info."""
    return next((version for version in VERSIONS if b"i32 %d" % version in module.buffer.data), None)


def layout_for(rank: int | None, has_addendum: bool, module: Module) -> DescriptorLayout:
    """flang's layout for a rank, or with None for an assumed rank."""
    return _layout(module, I64, MAX_RANK if rank is None else rank, has_addendum)


def _flang_shape(struct: StructType) -> tuple[Type, int, bool] | None:
    """The index type, the number of dimensions, and whether there is an addendum."""
    if not _has_header(struct):
        return None
    index, rest, dimensions = struct.fields[1], struct.fields[HEADER_FIELDS:], 0
    match rest:
        case (ArrayType(count=count, element=ArrayType(count=3, element=element)), *_) if element is index:
            rest, dimensions = rest[1:], count
    if dimensions > _MOST_IN_A_BYTE:
        return None
    match rest:
        case ():
            return index, dimensions, False
        case (PointerType(), ArrayType(element=IntType())):
            return index, dimensions, True
    return None


def _has_header(struct: StructType) -> bool:
    """gfortran's has an `i16` where this has its last two bytes."""
    fields = struct.fields
    return (
        fields[2:HEADER_FIELDS] == (I32, I8, I8, I8, I8)
        and isinstance(fields[0], PointerType)
        and fields[1] in (I32, I64)
        and not struct.packed
    )


def _c_layout(named: NamedType, module: Module) -> DescriptorLayout | None:
    body = module.layout.resolve(named)
    if not isinstance(body, StructType):
        return None
    if named.text.startswith(_CXX_STORAGE):
        return _cxx_storage_layout(body, module)
    if len(body.fields) != HEADER_FIELDS + 1 or not _has_header(body):
        return None
    dimensions = body.fields[-1]
    count = 1 if dimensions.text.startswith(_CXX_FIRST_DIMENSION) else _c_dimensions(dimensions)
    if count is None:
        return None
    layout = _layout(module, body.fields[1], count, False)
    return replace(layout, rank=None) if _C_DESCRIPTOR.fullmatch(named.text) else layout


def _cxx_storage_layout(body: StructType, module: Module) -> DescriptorLayout | None:
    """`CFI_cdesc_t` has one dimension in C++, so ranks 0 and 1 have the same storage."""
    first = body.fields[0] if body.fields else None
    if not isinstance(first, NamedType) or not _C_DESCRIPTOR.fullmatch(first.text):
        return None
    head, more = _c_layout(first, module), _c_dimensions(body.fields[-1])
    return _layout(module, I64 if head.index_size == 8 else I32, 1 + more, False) if head and more else head


def _c_dimensions(field: Type) -> int | None:
    if not isinstance(field, ArrayType) or field.count > _MOST_IN_A_BYTE:
        return None
    return field.count if is_c_dimension(field.element) else None


@lru_cache(maxsize=1024)
def is_c_dimension(ir_type: Type) -> bool:
    return _C_DIMENSION.fullmatch(ir_type.text) is not None


def _layout(module: Module, index: Type, dimensions: int, has_addendum: bool) -> DescriptorLayout:
    data = module.layout
    return _placed(data.pointer_size(), data.size(index) or 8, data.alignment(index) or 8, dimensions, has_addendum)


@lru_cache(maxsize=512)
def _placed(pointer: int, index: int, alignment: int, dimensions: int, has_addendum: bool) -> DescriptorLayout:
    elem_len = _round_up(pointer, alignment)
    version = elem_len + index
    dims_at = _round_up(version + 8, alignment)
    size = dims_at + 3 * index * dimensions + (elem_len + 8 if has_addendum else 0)
    rank = None if dimensions == MAX_RANK else dimensions
    rank_at, type_at, attribute_at, extra_at = range(version + 4, version + 8)
    return DescriptorLayout(
        *(rank, dimensions, has_addendum, size, pointer, index),
        *(0, elem_len, version, rank_at, type_at, attribute_at, extra_at, dims_at),
    )


@lru_cache(maxsize=512)
def _fields(layout: DescriptorLayout, rank: int | None) -> tuple[Field, ...]:
    fields = [
        Field("base_addr", None, layout.base_addr, layout.pointer_size),
        Field("elem_len", None, layout.elem_len, layout.index_size),
        Field("version", None, layout.version, 4),
        Field("rank", None, layout.rank_at, 1),
        Field("type", None, layout.type_at, 1),
        Field("attribute", None, layout.attribute_at, 1),
        Field("extra", None, layout.extra_at, 1),
    ]
    for dimension in range(min(layout.capacity if rank is None else rank, MAX_RANK)):
        fields += (
            Field(name, dimension, layout.dim(dimension, part), layout.index_size)
            for part, name in enumerate(DIMENSION_PARTS)
        )
    if layout.has_addendum and rank is not None:
        start = layout.addendum_at(rank)
        fields.append(Field("derived_type", None, start, layout.pointer_size))
        fields.append(Field("len_parameters", None, start + layout.elem_len, 8))  # as far on as `elem_len` is
    return tuple(fields)


def _round_up(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment

"""The source type that an IR type stands for, where no variable says."""

from irlens.debuginfo.types import Array, Attribute, DescriptorBound, SourceType, Subrange
from irlens.engine.unit import Unit
from irlens.fortran.descriptor import layout_of
from irlens.ir.types import ArrayType, NamedType, PointerType, StructType, Type


def type_of(unit: Unit, type: Type) -> SourceType | None:
    """With debug info, a C or C++ struct is not given made-up members."""
    info = unit.info
    if unit.is_fortran and _is_internal(type):
        return None
    if isinstance(type, NamedType) and unit.is_fortran:
        return unit.tables.for_ir_type(type) or info.for_ir_type(type) or info.from_ir_type(type)
    if not isinstance(type, NamedType) and (layout := layout_of(type, unit.module)):
        return undeclared_descriptor(unit, layout.rank)
    return info.for_ir_type(type) if info.present else info.from_ir_type(type)


def _is_internal(type: Type) -> bool:
    """Fortran has no bare pointers: such a type is flang's own, as the type-info tables are."""
    while isinstance(type, ArrayType):
        type = type.element
    if isinstance(type, StructType):
        return all(isinstance(field, PointerType) for field in type.fields[:3])
    return isinstance(type, PointerType) or type.text.startswith(
        ("%_QM__fortran_type_info", "%_QM__fortran_builtinsT__builtin_c_funptr")
    )


def undeclared_descriptor(unit: Unit, rank: int | None) -> SourceType:
    """Stands for a descriptor of which only the rank is known. Its element is `void`."""
    cache = unit.cache("undeclared descriptors")
    if rank not in cache:
        void, axis = unit.info.void, Subrange(DescriptorBound(0), None)
        attribute: Attribute = "assumed-rank" if rank is None else "assumed-shape"
        cache[rank] = Array("fortran", "", None, lambda: void, (axis,) * (rank or 0), attribute)
    found: SourceType = cache[rank]
    return found

"""Constants, as a program of that type would write them."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array, Basic, Enumeration, Pointer, SourceType
from irlens.engine.expressions.scalars import LATE, Scalar, bits_of, is_real, is_truth
from irlens.engine.expressions.tree import Constant, Expr, Name, Operation, Origin
from irlens.engine.places.descriptor_fields import declared_attribute
from irlens.engine.unit import Unit
from irlens.engine.values import symbols
from irlens.engine.values.contents import Abstract
from irlens.ir.types import Type
from irlens.ir.values import Special

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

_LARGEST_WHOLE = 1e6  # a larger real keeps its exponent
_FLOAT_DIGITS = 9
_WRITTEN_DIGITS = 6  # with more, it may be an exact double such as `2.0**(-20)`
_LONGEST_STRING = 60
_LITERALS = ("@.", "@_QQcl", "@str", '@"', "@__", "@alloc_")  # how compilers name the globals that hold them


def real(unit: Unit, value: float, type: Type) -> Scalar:
    """A `float` has the fewest digits that tell it from its neighbours. So has a Fortran `0.1` that became a double.

    It has a type, and so a suffix, where it needs another precision than its digits alone: `0.5f`, or `0.1d0`.
    """
    if not abs(value) < 3e38:
        return Scalar(Constant(value), width=bits_of(type), is_real=True, position=LATE)
    exact, is_single = struct.pack("f", value), type.text == "float"
    fits_single = struct.unpack("f", exact)[0] == value
    most = _FLOAT_DIGITS if is_single else _WRITTEN_DIGITS if unit.is_fortran and fits_single else 0
    shorter = (float(f"{value:.{digits}g}") for digits in range(1, most + 1))
    written = next((each for each in shorter if struct.pack("f", each) == exact), value)
    bits = 32 if is_single or (unit.is_fortran and fits_single) else bits_of(type)
    own = unit.info.basic("float", bits // 8) if bits == (64 if unit.is_fortran else 32) else None
    return Scalar(Constant(written, own), width=bits, is_real=True, position=LATE)


def _whole(expr: Expr) -> Expr:
    value = expr.value if isinstance(expr, Constant) else None
    return Constant(int(value)) if isinstance(value, float) and abs(value) < _LARGEST_WHOLE and value % 1 == 0 else expr


def beside_each_other(builder: Builder, left: Scalar, right: Scalar) -> tuple[Expr, Expr]:
    """Beside a real that is as wide, `2.0` is `2`."""
    if not builder.conventions.converts_silently or not (left.is_real and right.is_real):
        return left.expr, right.expr
    if isinstance(right.expr, Constant):
        return left.expr, _whole(right.expr) if left.width >= right.width else right.expr
    return _whole(left.expr) if right.width >= left.width else left.expr, right.expr


def as_type(builder: Builder, expr: Expr, type: SourceType | None) -> Expr:
    if type is None or not isinstance(expr, Constant):
        return expr
    value, bare = expr.value, type.bare
    if is_real(type) and isinstance(value, float):
        return _whole(expr) if builder.conventions.converts_silently else expr
    if not isinstance(value, int) or not bare.size:
        return expr
    unsigned = value % (1 << 8 * bare.size)
    if isinstance(bare, Enumeration):
        name = bare.enumerators.get(value) or bare.enumerators.get(unsigned)
        return Name(name, Origin.DEBUG_INFO, type) if name else expr
    if is_truth(type) and value in (0, 1):
        return Constant(bool(value), type)
    if isinstance(bare, Pointer) and value == 0:
        return Constant(None)
    if is_real(type) and bare.size in (4, 8):  # the optimiser stores a real's bits as an integer
        number = struct.unpack("<f" if bare.size == 4 else "<d", unsigned.to_bytes(bare.size, "little"))[0]
        return as_type(builder, Constant(number), type)
    if isinstance(bare, Basic) and bare.name == "char":
        return Constant(value, bare)
    is_unsigned = isinstance(bare, Basic) and (bare.encoding == "unsigned" or bare.name == "unsigned char")
    return Constant(unsigned) if is_unsigned and (bare.size < 4 or value < -_LARGEST_WHOLE) else expr


def compared_with(builder: Builder, expr: Expr, type: SourceType | None) -> Expr:
    """As `as_type`, where the constant is not converted to that type, and so may lie outside it."""
    value = expr.value if isinstance(expr, Constant) else None
    is_small = isinstance(value, int) and 0 <= value < 128
    return as_type(builder, expr, type) if is_small or (type and isinstance(type.bare, Enumeration)) else expr


def presence(builder: Builder, address: Abstract, object: Expr) -> Expr:
    """`allocated`, `associated` or `present`, for an address that is not null."""
    load = address.base if isinstance(address, symbols.Pointer) else None
    place = builder.resolver.of_load(load) if load and load.kind is symbols.Kind.LOAD else None
    if place and place.is_descriptor:
        attribute = declared_attribute(builder.resolver.unit, place)
        if attribute or not isinstance(place.type.bare, Array):
            return Operation("allocated" if attribute == "allocatable" else "associated", object)
    if load and load.kind is symbols.Kind.CALL:  # the memory of a local whose descriptor the optimiser has dropped
        return Operation("allocated", object)
    if load and load.kind is symbols.Kind.PARAMETER:
        return Operation("present", object)
    return Operation("!=", Operation("loc", object), Constant(0))


def string_at(unit: Unit, address: symbols.Pointer, length: int | None = None) -> Constant | None:
    """The literal that an address is in."""
    base, start = address.base, address.offset
    variable = unit.module.global_variable(base.name or "") if base.kind is symbols.Kind.GLOBAL else None
    if variable is None or not variable.is_constant or not isinstance(start, int) or start < 0:
        return None
    data = b"" if variable.initializer is Special.ZERO and variable.type.text == "[1 x i8]" else variable.initializer
    if not isinstance(data, bytes) or not variable.name.startswith(_LITERALS):
        return None
    text = data[start:][:length].removesuffix(b"\0").decode(errors="replace")
    return Constant(text[:_LONGEST_STRING] + "…" * (len(text) > _LONGEST_STRING))

"""Whether the text of an integer, read as source code, has the value that the IR means by it.

The IR's integers have no sign: each operation says how it reads them. The source's have types. Where the two readings
may differ, a cast is written out.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.types import Basic, Enumeration, Pointer, SourceType
from irlens.engine.expressions.tree import Cast, Constant, Expr, Old, Operation, Origin, Product, Sum
from irlens.ir.types import FloatType, IntType, Type, VectorType

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

INT_BITS = 32  # narrower integers are promoted to this before any arithmetic
# A counter that the optimiser has widened would have wrapped in the source too, so it counts as small.
_COUNTER_SPAN = 16
_TYPED_BY_FIRST = frozenset(("<<", ">>", "shifta", "abs"))
_CONVERTING = frozenset(("+", "-", "*", "/", "%", "&", "|", "^", "~", "?", "max", "min"))
_TESTS = frozenset(("==", "!=", "<", "<=", ">", ">=", "&&", "||", "!"))
LATE = (1 << 30, 0)
EARLY = (-1, 0)

IntegerType: TypeAlias = tuple[int, bool]  # its bits, and whether it is unsigned; of two, C converts to the greater
INT: IntegerType = (INT_BITS, False)


class Scalar(NamedTuple):
    """A tree that equals an IR value, at least in the bits that the value has."""

    expr: Expr
    as_signed: bool = True  # its value is that of the bits, read as signed
    as_unsigned: bool = True
    width: int = INT_BITS  # of the text's own type
    is_unsigned: bool = False  # the text's own type is
    is_real: bool = False
    position: tuple[int, int] = EARLY  # of its first read in the source, by which operands regain their order
    span: int = 64  # bits that the text's magnitude would take if nothing wrapped

    @property
    def type(self) -> IntegerType:
        return self.width, self.is_unsigned

    @property
    def magnitude(self) -> int:
        """The bits that it can take in its type."""
        return min(self.span, self.width - (not self.is_unsigned))

    @property
    def is_positive(self) -> bool:
        """Or zero."""
        return self.as_signed and self.as_unsigned

    def reads_as(self, signed: bool) -> bool:
        return self.as_signed if signed else self.as_unsigned


def element_of(type: Type) -> Type:
    return type.element if isinstance(type, VectorType) else type


def bits_of(type: Type) -> int:
    element = element_of(type)
    return element.bits if isinstance(element, (IntType, FloatType)) else 64


def is_real(type: SourceType | None) -> bool:
    return type is not None and isinstance(type.bare, Basic) and type.bare.encoding == "float"


def is_truth(type: SourceType | None) -> bool:
    return type is not None and isinstance(type.bare, Basic) and type.bare.encoding == "boolean"


def is_test(expr: Expr) -> bool:
    return isinstance(expr, Operation) and expr.operator in _TESTS


def integer_type(expr: Expr) -> IntegerType | None:
    if isinstance(expr, Old):
        return integer_type(expr.operand)
    if isinstance(expr, Constant):
        return constant_type(expr.value) if isinstance(expr.value, int) else None
    if isinstance(expr, Operation):
        if expr.operator in _TESTS:
            return INT
        if expr.operator in _TYPED_BY_FIRST or expr.operator in _CONVERTING:
            operands = expr.operands[:1] if expr.operator in _TYPED_BY_FIRST else expr.operands[expr.operator == "?" :]
            found = [each for operand in operands if (each := integer_type(operand))]
            if expr.operator in "&|^" and isinstance(mask := operands[-1], Constant) and isinstance(mask.value, int):
                found[-1] = mask_type(mask.value)
            return max(INT, *found) if len(found) == len(operands) else None
    elif isinstance(expr, (Sum, Product)):
        if isinstance(expr, Sum) and any(part.type and isinstance(part.type.bare, Pointer) for part in expr.parts()):
            return None
        found = [each for part in expr.parts() if (each := integer_type(part))]
        return max(type_of_constants(expr), *found) if found else None
    return type_of_integer(expr.type) if expr.type else None


def type_of_integer(declared: SourceType) -> IntegerType | None:
    """None also for an enumeration that is as wide as an `int`, whose values are taken to fit either sign."""
    type = declared.bare
    if isinstance(type, Enumeration) and type.size and 8 * type.size < INT_BITS:
        return 8 * type.size, type.is_unsigned
    if not isinstance(type, Basic) or not type.size or type.encoding not in ("signed", "unsigned", "char"):
        return None
    is_unsigned = type.encoding == "unsigned" or (type.encoding == "char" and type.name not in ("char", "signed char"))
    return 8 * type.size, is_unsigned and type.language != "fortran"


def constant_type(value: int) -> IntegerType:
    """A negative one is written as a minus and a positive one."""
    return INT if abs(value) < 1 << 31 else (64, value >= 1 << 63)


def mask_type(value: int) -> IntegerType:
    """A large mask is written in hexadecimal, which is `unsigned` before it is `long`."""
    return (INT_BITS, True) if 1 << 31 <= value < 1 << 32 else constant_type(value)


def type_of_constants(expr: Expr) -> IntegerType:
    if not isinstance(expr, Sum):
        return INT
    return constant_type(max(abs(expr.constant), *[abs(factor) for factor, _ in expr.terms]))


def is_narrower(name: Expr, type: Type) -> bool:
    """A polynomial is the same once truncated, so the variable that holds it may have only its lowest bits."""
    own = integer_type(name) if name.type else None
    return own is not None and isinstance(type, IntType) and own[0] < type.bits


def named_integer(expr: Expr, bits: int, is_positive: bool) -> Scalar:
    """From the types of the names in it. An IR name has none, and is whatever its use needs."""
    found = integer_type(expr)
    if found is None:
        if is_truth(expr.type):
            return Scalar(expr, span=1)
        is_small = expr.type is not None and isinstance(expr.type.bare, Enumeration)
        return Scalar(expr, width=INT_BITS if is_small else max(bits, INT_BITS))
    width, is_unsigned = found
    if width > bits and bits < INT_BITS:
        return Scalar(expr, False, False, max(width, INT_BITS), is_unsigned and width >= INT_BITS, span=width)
    as_signed = not is_unsigned or width < bits or is_positive
    span = min(width, _COUNTER_SPAN) if width < bits else width
    return Scalar(expr, as_signed, is_unsigned or is_positive, *_promoted(found, expr.type), False, EARLY, span)


def _promoted(own: IntegerType, type: SourceType | None) -> IntegerType:
    return own if type and type.language in ("fortran", "rust") else max(own, INT)


def constant_integer(value: int) -> Scalar:
    return Scalar(Constant(value), True, value >= 0, *constant_type(value), False, LATE, (abs(value) - 1).bit_length())


def operated(
    expr: Expr, bits: int, type: IntegerType, as_signed: bool, as_unsigned: bool, span: int, position: tuple[int, int]
) -> Scalar:
    """The result of an operation on `bits`. The two readings are those that would hold if the text's type had no
    limits. A text that is narrower than the operation must be one that cannot wrap."""
    width, is_unsigned = type
    is_positive = as_signed and as_unsigned
    if width <= bits:
        as_signed, as_unsigned = is_positive or not is_unsigned or width < bits, is_positive or is_unsigned
    elif is_unsigned:
        as_signed = is_positive
    return Scalar(expr, as_signed, as_unsigned, width, is_unsigned, False, position, span)


def converted(info: DebugInfo, scalar: Scalar, bits: int, signed: bool) -> Scalar:
    type = info.basic("signed" if signed else "unsigned", max(bits // 8, 1))
    cast = Cast(scalar.expr, type, Origin.DEBUG_INFO)
    return Scalar(cast, signed, not signed, *_promoted((bits, not signed), type), False, scalar.position, bits)


def as_real(info: DebugInfo, scalar: Scalar, bits: int) -> Scalar:
    if scalar.is_real:
        return scalar
    type, value = info.basic("float", bits // 8), scalar.expr.value if isinstance(scalar.expr, Constant) else None
    is_exact = isinstance(value, float) and type.language == "fortran" and bits == 64 and value % 0.25 == 0
    expr = Constant(value, type) if is_exact else Cast(scalar.expr, type, Origin.DEBUG_INFO)  # `1d0`, not `dble(1.0)`
    return scalar._replace(expr=expr, width=bits, is_real=True)


def rounded(info: DebugInfo, scalar: Scalar, bits: int) -> Scalar:
    """A `double` becomes a `float` by itself in an assignment, but not as an operand."""
    return as_real(info, scalar._replace(is_real=False), bits) if scalar.is_real and scalar.width > bits else scalar


def without_sign(narrow: Expr, bits: int) -> Expr:
    """For a language that has no unsigned type."""
    mask = Constant((1 << bits) - 1)
    return narrow if isinstance(narrow, Operation) and narrow.operands[1:] == (mask,) else Operation("&", narrow, mask)


def read_as(builder: Builder, scalar: Scalar, bits: int, signed: bool) -> Scalar:
    info = builder.resolver.unit.info
    if not builder.conventions.has_unsigned:  # flang itself narrows sizes, whose text has no type, to a default integer
        is_wider = not scalar.as_signed and scalar.width > bits and (bits < INT_BITS or integer_type(scalar.expr))
        return converted(info, scalar, bits, signed=True) if is_wider else scalar
    if scalar.reads_as(signed):
        return scalar
    if isinstance(scalar.expr, Constant) and isinstance(scalar.expr.value, int):
        return constant_integer(scalar.expr.value % (1 << bits))._replace(as_signed=False)
    return converted(info, scalar, bits, signed)


def both_read_as(builder: Builder, left: Scalar, right: Scalar, bits: int, signed: bool) -> tuple[Scalar, Scalar]:
    """An unsigned operand converts the other one by itself, which helps an unsigned operation and spoils a signed."""
    info = builder.resolver.unit.info
    converts = not signed and builder.conventions.converts_silently
    is_implied = [converts and each.is_unsigned and each.width == bits and each.as_unsigned for each in (left, right)]
    first, second = (
        each if implied and each.width <= bits else read_as(builder, each, bits, signed)
        for each, implied in ((left, is_implied[1]), (right, is_implied[0]))
    )
    if signed and first.is_unsigned and not second.as_unsigned and first.width >= second.width:
        first = converted(info, first, bits, True)
    elif signed and second.is_unsigned and not first.as_unsigned and second.width >= first.width:
        second = converted(info, second, bits, True)
    return first, second


def loses_sign(left: Scalar, right: Scalar, bits: int) -> bool:
    """Beside an `unsigned` that is narrower than the operation, a negative number becomes a large one."""
    width, is_unsigned = max(left.type, right.type)
    return is_unsigned and width < bits and not (left.as_unsigned and right.as_unsigned)


def constant_in(scalar: Scalar) -> int | None:
    expr = scalar.expr
    return expr.value if isinstance(expr, Constant) and isinstance(expr.value, int) else None


def in_source_order(target: Expr | None, left: Scalar, right: Scalar) -> tuple[Scalar, Scalar]:
    """The optimiser swaps operands at will. The assigned place comes first, and then they go as they were read."""
    if target is not None and target in (left.expr, right.expr):
        return (left, right) if left.expr == target else (right, left)
    return (right, left) if right.position < left.position else (left, right)


def first_position(*parts: Scalar) -> tuple[int, int]:
    return next((part.position for part in parts if 0 <= part.position[0] < LATE[0]), parts[0].position)

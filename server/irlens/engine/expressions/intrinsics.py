"""LLVM's intrinsics and the C library's mathematics, as the source would write them."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from irlens.engine.expressions import literals, loads
from irlens.engine.expressions.arithmetic import binary
from irlens.engine.expressions.casts import conversion
from irlens.engine.expressions.reals import real_operation, real_type
from irlens.engine.expressions.scalars import (
    INT_BITS,
    Scalar,
    as_real,
    bits_of,
    both_read_as,
    converted,
    element_of,
    first_position,
    in_source_order,
    integer_type,
    read_as,
    rounded,
)
from irlens.engine.expressions.threads import grid_variable
from irlens.engine.expressions.tree import Constant, Operation
from irlens.engine.interpretation.call_effects import CHECKED, MATHEMATICS, mathematical
from irlens.engine.unit import direct_callee
from irlens.ir.types import FloatType
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation

_INTRINSIC = re.compile(r"@llvm\.((?:vector\.reduce\.|masked\.)?\w+)")
_OF_REALS = {
    **{name: name for name in MATHEMATICS},
    **{"fabs": "abs", "powi": "pow", "fmod": "%"},
    **dict.fromkeys(("maxnum", "maximum", "maximumnum", "fmax"), "max"),
    **dict.fromkeys(("minnum", "minimum", "minimumnum", "fmin"), "min"),
}
_OF_BITS = {"ctpop": "popcount", "ctlz": "clz", "cttz": "ctz", "bswap": "bswap"}
_SATURATING = ("sadd", "uadd", "ssub", "usub")
_CLASS_TESTS = {0x003: "isnan", 0x1F8: "isfinite", 0x204: "isinf", 0x108: "isnormal"}
_REDUCTIONS = {
    **dict.fromkeys(("add", "fadd"), "sum"),
    **dict.fromkeys(("mul", "fmul"), "product"),
    **dict.fromkeys(("smax", "umax", "fmax"), "maxval"),
    **dict.fromkeys(("smin", "umin", "fmin"), "minval"),
}


@lru_cache(maxsize=4096)
def function_of(callee: str) -> str | None:
    """The name that `built_in` knows a callee by, if it only computes."""
    return found[1] if (found := _INTRINSIC.match(callee)) else mathematical(callee)


def built_in(computation: Computation, call: Instruction, callee: str) -> Scalar | None:
    if variable := grid_variable(computation.unit, call, callee):
        return Scalar(variable, is_unsigned=variable.type is not None and variable.type.name != "int")
    name, count = function_of(callee), len(call.operands)
    if name is None or count == 0:
        return None
    if name in ("fmuladd", "fma") and count == 3:
        first, second, third = (computation.part(call, position) for position in range(3))
        return real_operation(
            computation, "+", real_operation(computation, "*", first, second, call.type), third, call.type
        )
    if name in _OF_REALS and isinstance(element_of(call.types[0]), FloatType):
        return _of_reals(computation, call, _OF_REALS[name])
    if name in ("smax", "smin", "umax", "umin") and count == 2:
        return _extremum(computation, call, name[1:], signed=name[0] == "s")
    if name == "abs" or name in _OF_BITS:
        operand = read_as(computation.builder, computation.part(call, 0), bits_of(call.type), signed=name == "abs")
        expr = Operation(_OF_BITS.get(name, name), operand.expr)
        # Unless its flag rules that out, the lowest number is its own `abs`.
        wraps = name == "abs" and not call.operands[-1] and operand.magnitude >= bits_of(call.type) - 1
        is_promoted = operand.width > bits_of(call.type)
        as_signed, as_unsigned = name != "bswap" and not (wraps and is_promoted), not wraps or is_promoted
        return operand._replace(expr=expr, as_signed=as_signed, as_unsigned=as_unsigned, span=operand.width)
    if name == "fshl" and count == 3 and call.operands[0] == call.operands[1]:
        rotated = read_as(computation.builder, computation.part(call, 0), bits_of(call.type), signed=False)
        expr = Operation("rotl", rotated.expr, computation.part(call, 2).expr)
        is_whole = rotated.as_unsigned and rotated.width == bits_of(call.type)
        return rotated._replace(expr=expr, as_signed=False, span=rotated.width) if is_whole else None
    if callee.startswith("@llvm.is.fpclass.") and isinstance(mask := call.operands[-1], int) and mask in _CLASS_TESTS:
        return Scalar(Operation(_CLASS_TESTS[mask], computation.part(call, 0).expr))
    if name in ("fptosi", "fptoui"):  # with saturation, which is how flang and rustc convert
        return conversion(computation, replace(call, opcode=name))
    if name in _SATURATING and ".sat." in callee and count == 2:
        return _saturating(computation, call, name)
    if name == "expect":
        return computation.part(call, 0)
    if name == "masked.load":
        return loads.loaded(computation, call)
    if reduction := _REDUCTIONS.get(name.removeprefix("vector.reduce.")) if "." in name else None:
        lanes = computation.part(call, count - 1)
        reduced = lanes._replace(expr=Operation(reduction, lanes.expr))
        if count == 1 or call.operands[0] == (0 if reduction == "sum" else 1):
            return reduced
        return real_operation(
            computation, "+" if reduction == "sum" else "*", computation.part(call, 0), reduced, call.type
        )
    return None


def checked(computation: Computation, extraction: Instruction) -> Scalar | None:
    """The result of an operation that also tells whether it overflowed."""
    call = computation.trace.body.definitions.get(str(extraction.operands[0]))
    found = CHECKED.fullmatch(direct_callee(call) or "") if call and len(call.operands) == 2 else None
    if call is None or found is None or extraction.indices != (0,):
        return None
    return binary(computation, replace(extraction, opcode=found[1], operands=call.operands, types=call.types))


def _saturating(computation: Computation, call: Instruction, name: str) -> Scalar:
    """It goes by its operands' type, so the first has just that."""
    bits, signed = bits_of(call.type), name[0] == "s"
    left, right = (read_as(computation.builder, computation.part(call, at), bits, signed) for at in (0, 1))
    own = converted(computation.unit.info, left, bits, signed)
    first = left.expr if integer_type(left.expr) in (None, (bits, not signed)) else own.expr
    return own._replace(expr=Operation(f"{name[1:]}_sat", first, right.expr))


def _of_reals(computation: Computation, call: Instruction, function: str) -> Scalar:
    parts = [
        rounded(computation.unit.info, computation.part(call, at), bits_of(each)) for at, each in enumerate(call.types)
    ]
    if not computation.builder.conventions.has_addresses or function in ("abs", "max", "min", "%"):
        is_narrow = not any(each.is_real and each.width >= bits_of(call.types[0]) for each in parts)
        if is_narrow and not computation.builder.conventions.has_addresses:
            parts[0] = parts[0]._replace(is_real=False)
        parts[0] = as_real(computation.unit.info, parts[0], bits_of(call.types[0]))  # these go by their argument's type
    arguments = [part.expr for part in parts]
    if function == "pow" and len(parts) == 2:
        arguments[1] = literals.beside_each_other(computation.builder, *parts)[1]
    is_real = isinstance(element_of(call.type), FloatType)
    if not (is_real or computation.builder.conventions.has_unsigned or bits_of(call.type) == INT_BITS):
        arguments.append(Constant(bits_of(call.type) // 8))  # the kind of `nint`
    expr = Operation(function, *arguments, type=real_type(computation, call.type) if is_real else None)
    return Scalar(expr, width=bits_of(call.type), is_real=is_real, position=first_position(*parts))


def _extremum(computation: Computation, call: Instruction, which: str, signed: bool) -> Scalar:
    left, right = in_source_order(computation.target, computation.part(call, 0), computation.part(call, 1))
    left, right = (read_as(computation.builder, each, bits_of(call.type), signed) for each in (left, right))
    left, right = both_read_as(computation.builder, left, right, bits_of(call.type), signed)
    is_positive = (left.is_positive or right.is_positive) and (which == "max") == signed
    return Scalar(
        Operation(which, left.expr, right.expr),
        is_positive or (left.as_signed and right.as_signed),
        is_positive or (left.as_unsigned and right.as_unsigned),
        *max(left.type, right.type),
        position=first_position(left, right),
        span=max(left.magnitude, right.magnitude),
    )

"""A Rust function whose first parameter is `self` is called as a method."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.expressions.tree import Expr, dereferenced, says_nothing
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.signatures import parameter_names
from irlens.ir.module import Function
from irlens.ir.types import PointerType

if TYPE_CHECKING:
    from irlens.engine.expressions.computations import Computation


def receiver_in_rust(computation: Computation, call: Point, callee: Function) -> Expr | None:
    """None also where `self` takes two arguments, as a slice does."""
    names = parameter_names(computation.unit, callee) if computation.unit.info.language == "rust" else []
    if names[:1] != ["self"] or names.count("self") > 1 or not call.instruction.operands:
        return None
    receiver = computation.operand(call.instruction, 0)
    if says_nothing(receiver):
        return None
    return dereferenced(receiver) if isinstance(call.instruction.types[0], PointerType) else receiver

"""Writes a call's result as the call, where that reads better than its name in the IR."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.types import Pointer, Signature
from irlens.engine.expressions.text import Binds, Text, dereferenced
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.interpretation.trace import Point
from irlens.engine.values import symbols

if TYPE_CHECKING:
    from irlens.engine.expressions.naming import Namer

_MOST_ARGUMENTS = 3
_LONGEST = 48


def call_text(namer: Namer, point: Point) -> Text | None:
    unit, instruction = namer.resolver.unit, point.instruction
    callee = unit.callee(instruction)
    if callee is None or namer.is_fortran or len(instruction.operands) > _MOST_ARGUMENTS:
        return None
    if callee.name in ALLOCATORS or callee.name.startswith(("@llvm.", "@__")):
        return None
    subprogram = unit.info.subprogram(callee)
    signature = subprogram.signature if subprogram else None
    arguments = [_argument(namer, point, position, signature) for position in range(len(instruction.operands))]
    name = subprogram.name if subprogram else source_name(callee.name)
    name = name if name.startswith("operator") else name.partition("<")[0]
    if signature and arguments and _is_this(signature):
        text = _method_call(arguments[0], name, arguments[1:])
    else:
        text = Text(f"{name}({', '.join(argument.text for argument in arguments)})")
    has_gap = "?" in text.text or any(argument.text.lstrip("&*").startswith("%") for argument in arguments)
    return None if has_gap or len(text.text) > _LONGEST else text


def _argument(namer: Namer, point: Point, position: int, signature: Signature | None) -> Text:
    value = namer.resolver.trace.spelled(point.instruction, position)
    types = signature.types[1:] if signature else ()
    wanted = types[position].bare if len(types) == len(point.instruction.operands) else None
    if not isinstance(value, symbols.Pointer) or not isinstance(wanted, Pointer):
        return namer.value(value)
    text = namer.uncast(value, wanted.target)
    return text if wanted.sigil == "*" else dereferenced(text)


def _is_this(signature: Signature) -> bool:
    first = signature.types[1].bare if len(signature.types) > 1 else None
    return isinstance(first, Pointer) and first.is_this


def _method_call(this: Text, name: str, arguments: Sequence[Text]) -> Text:
    listed, owner = ", ".join(argument.text for argument in arguments), dereferenced(this)
    if name in ("operator[]", "operator()"):
        return Text(f"{owner.at_least(Binds.ATOM)}{name[-2]}{listed}{name[-1]}")
    if name == "operator*" and not arguments:
        return Text("*" + owner.at_least(Binds.PREFIX), Binds.PREFIX)
    if name == "operator->":
        return owner
    member = f"{owner.text}." if this.text.startswith("&") else f"{this.at_least(Binds.ATOM)}->"
    return Text(f"{member}{name}({listed})")

"""Matches a call's arguments with its callee's parameters in the source."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irlens.debuginfo.demangle import demangle
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.type_names import without_template_arguments
from irlens.debuginfo.types import Basic, MemberPointer, Record, Signature, SourceType, is_empty
from irlens.engine.unit import Unit
from irlens.ir.module import Function
from irlens.ir.values import Attributes

_RECORD = re.compile(
    rb"dbg[._](?:declare|value)\((?:metadata )?\S+(?: addrspace\(\d+\)\*?)? (\S+), (?:metadata )?!(\d+)"
)
_LONGEST_ENTRY = 1 << 15  # bytes of a callee that are searched for its parameters


def source_positions(signature: Signature, attributes: Sequence[Attributes]) -> list[int | None]:
    """Each IR argument's index in `signature.types`, where the result is 0. Empty if they cannot be matched."""
    types = signature.types
    if signature.language == "fortran":
        return [position if position < len(types) else None for position in range(1, len(attributes) + 1)]
    plain = [at for at, each in enumerate(attributes) if "sret" not in each]
    wanted = list(range(1, len(types)))
    if len(plain) != len(wanted) and not (signature.variadic and len(plain) > len(wanted)):
        wanted = [position for position in wanted for _ in range(_registers(types[position]))]
        if len(wanted) != len(plain):
            return []
    positions = dict(zip(plain, wanted, strict=False))
    return [positions.get(at, None if at in plain else 0) for at in range(len(attributes))]


def _registers(type: SourceType) -> int:
    """A small struct may be passed in two registers, and an empty one in none."""
    type = type.bare
    if is_empty(type):
        return 0
    is_split = isinstance(type, (Record, MemberPointer)) or (isinstance(type, Basic) and type.encoding == "complex")
    return 2 if is_split and 8 < (type.size or 0) <= 16 else 1


def parameter_types(signature: Signature, attributes: Sequence[Attributes]) -> list[SourceType | None]:
    return [None if at is None else signature.types[at] for at in source_positions(signature, attributes)]


def parameter_names(unit: Unit, callee: Function) -> list[str | None]:
    """By IR parameter. The callee's debug records are searched as text, since its body may be long."""
    subprogram = unit.info.subprogram(callee)
    if subprogram is None or not callee.is_definition:
        return []
    cache = unit.cache("parameter names")
    if callee.stamp not in cache:
        by_operand: dict[str, Variable] = {}
        by_position: dict[int, Variable] = {}
        entry = callee.text[:_LONGEST_ENTRY]
        wanted = len(subprogram.signature.types) - 1 if subprogram.signature else len(callee.parameters)
        for found in _RECORD.finditer(entry):
            if len(by_position) >= wanted:
                break
            variable = unit.info.variable(unit.module.node_number(int(found[2][:18]), unit.module.line_of(callee)))
            if variable and variable.argument and variable.scope is subprogram.scope:
                by_operand.setdefault(found[1].decode(errors="replace"), variable)
                by_position.setdefault(variable.argument, variable)
        attributes = [parameter.attributes for parameter in callee.parameters]
        positions = source_positions(subprogram.signature, attributes) if subprogram.signature else []
        positions = positions or [None] * len(attributes)
        variables = (
            by_operand.get(parameter.name) or by_position.get(position or 0)
            for parameter, position in zip(callee.parameters, positions, strict=True)
        )
        cache[callee.stamp] = [(variable.name or None) if variable else None for variable in variables]
    names: list[str | None] = cache[callee.stamp]
    return names


def references_by_symbol(unit: Unit, callee: str, count: int) -> list[bool]:
    """Which arguments a C++ function takes by reference. At -O0 one that is only declared has no debug info."""
    cache, key = unit.cache("references"), (callee, count)
    if key not in cache:
        text = without_template_arguments(demangle(callee))
        listed = re.search(r"\(([^()]*)\)[ \w&]*$", text) if callee.startswith("@_Z") else None
        found = [each.endswith("&") for each in listed[1].split(", ")] if listed and listed[1] else []
        cache[key] = [False] * (count - len(found)) + found if 0 <= count - len(found) <= 1 else []
    references: list[bool] = cache[key]
    return references

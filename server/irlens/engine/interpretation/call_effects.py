"""What a call may write or keep, by its attributes and by what is known of its callee's name."""

from __future__ import annotations

import re
from dataclasses import dataclass

from irlens.engine.interpretation.allocators import ALLOCATORS, DEALLOCATORS
from irlens.engine.unit import Unit, direct_callee
from irlens.fortran import runtime
from irlens.ir.types import PointerType
from irlens.ir.values import Attributes, Instruction

COPIES = re.compile(r"@(llvm\.)?mem(cpy|move)(\.|$)")
FILLS = re.compile(r"@(llvm\.)?memset(\.|$)")
CHECKED = re.compile(r"@llvm\.[su](add|sub|mul)\.with\.overflow\.i\d+")
# Of the C library. They set `errno`, and write nothing else.
MATHEMATICS = frozenset(
    (
        *("sqrt", "cbrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "pow", "hypot", "erf", "erfc"),
        *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "ldexp", "copysign"),
        *("floor", "ceil", "trunc", "round", "lround", "rint", "nearbyint", "fabs", "fmod", "fmax", "fmin"),
    )
)
_INERT = re.compile(r"@llvm\.(lifetime|assume|stack(save|restore)|experimental\.noalias|invariant|fake\.use|prefetch)")
_RUNTIME_READERS = re.compile(
    rf"{runtime.PREFIX}(io(Output|BeginExternal|EndIo|Enable|Set)|ProgramStart|StopStatement)"
)
_OPENMP_BOOKKEEPING = re.compile(r"@__kmpc_(global_thread_num|for_static|dispatch|push_)")


@dataclass(frozen=True, slots=True)
class Effects:
    writes_arguments: bool = True
    writes_other: bool = True
    spares_descriptors: bool = False  # of what `writes_other` covers
    keeps_nothing: bool = False
    parameters: tuple[Attributes, ...] = ()
    only_first: bool = False  # of its arguments is written
    is_copy: bool = False
    is_fill: bool = False
    states_targets: bool = False  # a Fortran interface, whose parameters without `noalias` are targets or pointers
    hides_targets: bool = False  # a Fortran procedure whose interface does not show

    def may_be_target(self, position: int) -> bool:
        """Whether the callee may leave a pointer to this argument behind."""
        attributes = self.parameters[position] if self.states_targets and position < len(self.parameters) else None
        return attributes is not None and "noalias" not in attributes and attributes.get("captures") != "none"

    def captures(self, call: Instruction, position: int) -> bool:
        if self.keeps_nothing:
            return False
        # Only a pointer's provenance gives access to its object. `captures(address_is_null)` is a mere test of it.
        return not any(
            "nocapture" in attributes
            or "byval" in attributes
            or "provenance" not in attributes.get("captures", "provenance")
            for attributes in self._attributes(call, position)
        )

    def written_arguments(self, call: Instruction) -> list[int]:
        if not self.writes_arguments:
            return []
        return [
            position
            for position, type in enumerate(call.types[:1] if self.only_first else call.types)
            if isinstance(type, PointerType)
            and not any(
                "readonly" in attributes or "readnone" in attributes or "byval" in attributes
                for attributes in self._attributes(call, position)
            )
        ]

    def _attributes(self, call: Instruction, position: int) -> tuple[Attributes, ...]:
        at_call = call.call.argument_attributes if call.call else ()
        return at_call[position : position + 1] + self.parameters[position : position + 1]


def mathematical(callee: str) -> str | None:
    """`sqrt` for `@sqrtf`."""
    return next((name for name in (callee[1:], callee[1:].removesuffix("f")) if name in MATHEMATICS), None)


def effects_of(unit: Unit, call: Instruction) -> Effects:
    assert call.call is not None
    name, attributes = direct_callee(call), call.call.attributes
    cache, key = unit.cache("effects"), (name, *attributes.items()) if attributes else name
    found: Effects | None = cache.get(key)
    if found is None:
        found = cache[key] = _by_name(name or "") or _of_runtime(name, call) or _by_attributes(unit, call)
    return found


def _by_name(name: str) -> Effects | None:
    is_copy, is_fill = bool(COPIES.match(name)), bool(FILLS.match(name))
    if is_copy or is_fill:
        is_intrinsic = name.startswith("@llvm.")  # the library's returns its argument
        return Effects(True, False, keeps_nothing=is_intrinsic, only_first=True, is_copy=is_copy, is_fill=is_fill)
    if _INERT.match(name) or _RUNTIME_READERS.match(name) or name in DEALLOCATORS:
        return Effects(False, False, keeps_nothing=True)
    if name in ALLOCATORS:
        return Effects(ALLOCATORS[name].result is not None, False, keeps_nothing=True)
    if _OPENMP_BOOKKEEPING.match(name):
        return Effects(True, False, keeps_nothing=True)
    return Effects(keeps_nothing=True, spares_descriptors=True) if name.startswith("@CFI_") else None


def _of_runtime(name: str | None, call: Instruction) -> Effects | None:
    """Most of flang's calls only read the descriptors after the first."""
    row = runtime.runtime_call(name, call.types)
    if row is None or row.action is runtime.Action.MOVE_ALLOC or row.signature[0] != "d":
        return None
    writes = row.action is not runtime.Action.READ
    return Effects(writes, writes, keeps_nothing=True, only_first=True)


def _by_attributes(unit: Unit, call: Instruction) -> Effects:
    assert call.call is not None
    callee = unit.callee(call)
    arguments = other = True
    for attributes in (call.call.attributes, callee.attributes if callee else {}):
        may_write_arguments, may_write_other = _may_write(unit.module.attributes(attributes))
        arguments, other = arguments and may_write_arguments, other and may_write_other
    name = callee.name if callee else ""
    parameters = tuple(parameter.attributes for parameter in callee.parameters) if callee else ()
    has_interface = name.startswith("@_Q") or bool(callee and callee.is_definition)
    has_interface = has_interface or (not name.startswith(runtime.PREFIX) and any("noalias" in p for p in parameters))
    has_interface = has_interface and not unit.info.is_old_flang  # which writes no `noalias`
    return Effects(
        arguments,
        other,
        spares_descriptors=name.startswith(f"{runtime.PREFIX}io"),
        # Fortran lets a callee keep the address only of a target.
        keeps_nothing=unit.is_fortran and not name.startswith("@__kmpc"),
        parameters=parameters,
        states_targets=unit.is_fortran and has_interface,
        hides_targets=unit.is_fortran and not has_interface and not name.startswith((runtime.PREFIX, "@__kmpc")),
    )


def _may_write(attributes: Attributes) -> tuple[bool, bool]:
    """Through arguments, and anywhere else that the caller can see."""
    if "memory" in attributes:
        parts = (part.rpartition(":") for part in attributes["memory"].split(","))
        modes = {location.strip(): mode for location, _, mode in parts}
        default = modes.get("", "none")
        return "write" in modes.get("argmem", default), "write" in default
    if {"readnone", "readonly", "inaccessiblememonly"} & attributes.keys():
        return False, False
    return True, not {"argmemonly", "inaccessiblemem_or_argmemonly"} & attributes.keys()

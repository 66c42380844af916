"""Which homes of a variable the threads of a Fortran region share."""

from __future__ import annotations

from typing import Literal

from irlens.engine.interpretation.trace import Trace
from irlens.engine.interpretation.variables import Binding
from irlens.engine.values.symbols import Kind, Pointer

Sharing = Literal["shared", "private"]


def is_original(trace: Trace, home: Binding) -> bool:
    """Whether the threads share this home of a variable, and each also has a copy of its own."""
    if not home.variable or ".omp_par" not in trace.function.name or sharing_of(home) != "shared":
        return False
    homes = trace.variables.by_number.get(home.variable.number, ())
    return any(each.is_home and sharing_of(each) == "private" for each in homes)


def sharing_of(binding: Binding) -> Sharing | None:
    """flang gives each thread its own slot or allocation, and reaches the rest through the fork's struct.

    The original of a `firstprivate` or `reduction` variable and its copy are one variable with two homes.
    """
    if not binding.is_home or not isinstance(binding.value, Pointer):
        return "private"
    base = binding.value.base
    if base.kind is Kind.GLOBAL or (base.location and base.location.base.kind is Kind.PARAMETER):
        return "shared"
    held = base.value.base if isinstance(base.value, Pointer) else base
    return "private" if held.kind in (Kind.STACK, Kind.CALL) else None

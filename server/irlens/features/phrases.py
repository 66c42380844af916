"""Short phrases in the source language, which hints, hovers and the list of sites share."""

import re
from collections.abc import Iterable

from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Array, SourceType
from irlens.engine.facts import Allocation, Argument, Constant, Descriptor, Dimension, Fact, Loop, Quantity

_MOST_ELEMENTS = 16
_OFFSET = re.compile(r"(?<=[\w)\]])[-+]\d+$")  # the constant term of a quantity, which comes last


def constant_text(constant: "Constant | None") -> str:
    if constant is None:
        return "undef"
    if not isinstance(constant, list):
        return str(constant)
    elements = [constant_text(element) for element in constant[:_MOST_ELEMENTS]]
    return "{" + ", ".join(elements + ["…"] * (len(constant) > _MOST_ELEMENTS)) + "}"


def counted(quantity: Quantity, noun: str) -> str:
    return f"{quantity} {noun}" if quantity == 1 else f"{quantity} {noun}s"


def fortran_bounds(shape: Iterable[tuple[Quantity, Quantity]]) -> list[str]:
    return [
        str(upper) if lower == 1 else "?" if lower == upper == "?" else f"{lower}:{upper}" for lower, upper in shape
    ]


def bounds(allocation: Allocation, language: str) -> list[str]:
    """Each dimension as a declaration writes it. The engine gives inclusive bounds, and C writes extents."""
    return fortran_bounds(allocation.shape or []) if language == "fortran" else list(map(str, extents(allocation)))


def extents(allocation: Allocation) -> list[Quantity]:
    shape = allocation.shape or []
    if len(shape) == 1 and allocation.count is not None:
        return [allocation.count]
    return [_extent(lower, upper) for lower, upper in shape]


def _extent(lower: Quantity, upper: Quantity) -> Quantity:
    if "?" in (lower, upper):
        return "?"
    if isinstance(lower, str):
        return f"{upper}-({lower})+1"
    if isinstance(upper, int):
        return upper - lower + 1
    offset = _OFFSET.search(upper)
    rest, constant = (upper[: offset.start()], int(offset[0])) if offset else (upper, 0)
    constant += 1 - lower
    return f"{rest}{constant:+}" if constant else rest


def subscripted(name: str, parts: list[str]) -> str:
    return f"{name}({', '.join(parts)})" if parts else name


def typed(expr: str | None, source_type: SourceType | None) -> str:
    """`expr: type`. A Fortran array's shape moves to its name: `rho(:,:): real(8), allocatable`."""
    if not source_type:
        return expr or ""
    spelled = spell(source_type)
    if not expr:
        return spelled
    if source_type.language == "fortran":
        spelled, _, shape = spelled.partition(" :: ")
        expr += "" if expr.endswith(")") else shape
    return f"{expr}: {spelled}"


def allocation_text(fact: Fact, allocation: Allocation) -> str:
    """`g->cells = cell_t[nx*ny]`, `allocate(m%rho(0:nx+1, ny)): real(8)`, or for a variable `v: double[n][m]`."""
    name = fact.user_expr or fact.expr
    if allocation.storage != "heap" and fact.type and not (allocation.shape and has_variable_bounds(fact.type)):
        return typed(name, fact.type)
    if fact.language == "fortran" and name:
        designator = subscripted(name, bounds(allocation, "fortran"))
        return typed(f"allocate({designator})" if allocation.storage == "heap" else designator, allocation.element)
    what = contents_text(allocation, fact.language)
    if not (name and what):
        return name or what
    return f"{name} = {what}" if allocation.storage == "heap" else f"{name}: {what}"


def has_variable_bounds(source_type: SourceType) -> bool:
    array = source_type.bare
    return isinstance(array, Array) and not array.attribute and array.size is None


def contents_text(allocation: Allocation, language: str) -> str:
    """What is allocated, without what it is for: `cell_t[nx*ny]`, or `24*n bytes`."""
    size = "" if allocation.bytes is None else counted(allocation.bytes, "byte")
    if not allocation.element:
        return size
    element = spell(allocation.element)
    parts = bounds(allocation, language)
    if not parts and allocation.count not in (None, 1):
        parts = [str(allocation.count)]
    if not parts:
        return f"{element}, {size}" if size and allocation.count is None else element
    if language == "fortran":
        return subscripted(f"{element} :: ", parts)
    return element + "".join(f"[{part}]" for part in parts)


def descriptor_bounds(descriptor: Descriptor) -> list[str]:
    """As far as they are known; `:` for a dimension of which nothing is."""
    return [_dimension(dim) for dim in descriptor.dims]


def _dimension(dim: Dimension) -> str:
    if dim.lower is not None and dim.upper is not None:
        return fortran_bounds([(dim.lower, dim.upper)])[0]
    return ":" if dim.extent is None else str(dim.extent)


def shaped(descriptor: Descriptor) -> str:
    """A descriptor's name with its shape. A section has its own parentheses already."""
    name = descriptor.expr or descriptor.operand
    return name if name.endswith(")") else subscripted(name, descriptor_bounds(descriptor))


def descriptor_text(descriptor: Descriptor) -> str:
    element = descriptor.dynamic_type or descriptor.type
    return f"{shaped(descriptor)}: {element}" if element else shaped(descriptor)


def argument_text(argument: Argument) -> str | None:
    if argument.descriptor:
        return shaped(argument.descriptor)
    if argument.expr:
        return argument.expr
    return None if argument.constant is None else constant_text(argument.constant)


def loop_text(loop: Loop) -> str:
    """`vector loop, width 2, interleave 2, n/4 trips`."""
    parts = [f"{loop.role} loop"]
    if loop.width and loop.width > 1:
        parts.append(f"width {loop.width}")
    if loop.interleave and loop.interleave > 1:
        parts.append(f"interleave {loop.interleave}")
    if loop.trips is not None:
        parts.append(counted(loop.trips, "trip"))
    return ", ".join(parts)

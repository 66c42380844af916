"""GPU code: what its address spaces mean, and which functions are kernels."""

from __future__ import annotations

from irlens.engine.facts.model import Fact
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.module import Function
from irlens.ir.types import PointerType, Type

# The numbers on which LLVM's NVPTX and AMDGPU targets agree.
_SPACES = {
    1: "global memory",
    3: "shared memory, one copy for each block of threads",
    4: "constant memory",
    5: "private memory, one copy for each thread",
}
_ADDRESS_OPERANDS = {"load": 0, "store": 1, "getelementptr": 0, "atomicrmw": 0, "cmpxchg": 0}


def is_device(unit: Unit) -> bool:
    return unit.module.triple.startswith(("nvptx", "amdgcn"))


def note_space(fact: Fact, space: int) -> None:
    if space in _SPACES:
        fact.notes.append(f"address space {space}: {_SPACES[space]}")


def describe_space(fact: Fact, unit: Unit, trace: Trace, point: Point) -> None:
    """A generic pointer still lies in the space of the object that it was cast from."""
    instruction = point.instruction
    position = _ADDRESS_OPERANDS.get(instruction.opcode)
    if instruction.opcode == "alloca":
        note_space(fact, _space_of(instruction.type))
    elif position is not None and position < len(instruction.operands):
        note_space(
            fact, _space_of(instruction.types[position]) or _origin(unit, trace, trace.value(instruction, position))
        )


def _origin(unit: Unit, trace: Trace, address: object) -> int:
    base = address.base if isinstance(address, Pointer) else None
    if base and base.kind is Kind.GLOBAL and (variable := unit.module.global_variable(base.name or "")):
        return variable.address_space
    if base and base.kind is Kind.PARAMETER:
        return next((_space_of(each.type) for each in trace.function.parameters if each.name == base.name), 0)
    return _space_of(base.point.instruction.type) if base and base.kind is Kind.STACK and base.point else 0


def describe_parameter(fact: Fact, unit: Unit, function: Function, name: str) -> None:
    if _is_kernel(unit, function):
        fact.notes.append("kernel parameter, set by the host at the launch")
    for parameter in function.parameters:
        if parameter.name == name and (space := _space_of(parameter.type)) in _SPACES:
            fact.notes.append(f"points into address space {space}: {_SPACES[space]}")


def _is_kernel(unit: Unit, function: Function) -> bool:
    """Before LLVM 20, NVPTX listed its kernels in metadata."""
    if function.calling_convention in ("ptx_kernel", "amdgpu_kernel"):
        return True
    metadata = unit.module.metadata
    nodes = filter(None, map(metadata.node, metadata.named("nvvm.annotations")))
    return any("kernel" in node.items and getattr(node.items[0], "value", None) == function.name for node in nodes)


def _space_of(type: Type) -> int:
    return type.address_space if isinstance(type, PointerType) else 0

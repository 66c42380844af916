"""Short phrases in the source language, which hints, hovers and the list of sites share."""

import re
from collections.abc import Iterable

from irlens.debuginfo.types import Array, SourceType
from irlens.engine.facts.allocations.element_types import has_flexible_member
from irlens.engine.facts.model import Allocation, Argument, Constant, Descriptor, Fact, Loop, Quantity
from irlens.features.common.abbreviations import alternatives, short_type
from irlens.features.common.temporaries import headline
from irlens.ir.types import I1, StructType
from irlens.ir.values import Instruction, Special, Value

_MOST_ELEMENTS = 16
_EMPTY: dict[str | None, str] = {"allocatable": "not allocated", "pointer": "not associated"}
_OVERLOAD = re.compile(r"(?:\.(?:nx)?(?:v\d+)?(?:bf|[ifp])\d+\w*)+$")
_SOURCE_FILE = re.compile(r'\.f\w{0,3}"$|^@_QQcl', re.IGNORECASE)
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
    spelled = short_type(source_type)
    if not expr:
        return spelled
    if source_type.language == "fortran":
        spelled, _, shape = spelled.partition(" :: ")
        expr += "" if expr.endswith(")") else shape
    return f"{expr}: {spelled}"


def allocation_text(fact: Fact, allocation: Allocation) -> str:
    """`g->cells = cell_t[nx*ny]`, `allocate(m%rho(0:nx+1, ny)): real(8)`, or for a variable `v: double[n][m]`."""
    name = fact.hint_name
    if allocation.temporary and allocation.temporary.reason != "automatic":
        return hidden_text(allocation, fact.language) + loops_around(allocation)
    if allocation.storage != "heap" and fact.type and not (allocation.shape and has_variable_bounds(fact.type)):
        return typed(name, fact.type)
    if fact.language == "fortran" and name:
        designator = subscripted(name, bounds(allocation, "fortran"))
        return typed(f"allocate({designator})" if allocation.storage == "heap" else designator, allocation.element)
    what = contents_text(allocation, fact.language)
    if not (name and what):
        return name or what
    return f"{name} = {what}" if allocation.storage == "heap" else f"{name}: {what}"


def hidden_text(allocation: Allocation, language: str) -> str:
    """`copy of a(j, :) for f: real(8) (n), if it is not contiguous`."""
    why = allocation.temporary
    assert why is not None
    what = contents_text(allocation, language).replace(" :: ", " ")
    return headline(why) + f": {what}" * bool(what) + f", if {why.condition}" * bool(why.condition)


def loops_around(allocation: Allocation) -> str:
    return f", in {counted(allocation.loop_depth, 'loop')}" if allocation.loop_depth else ""


def has_variable_bounds(source_type: SourceType) -> bool:
    array = source_type.bare
    return isinstance(array, Array) and not array.attribute and array.size is None


def contents_text(allocation: Allocation, language: str) -> str:
    """What is allocated, without what it is for: `cell_t[nx*ny]`, or `24*n bytes`."""
    size = "" if allocation.bytes is None else counted(allocation.bytes, "byte")
    if not allocation.element:
        return " or ".join(allocation.classes) or size
    element = short_type(allocation.element)
    parts = bounds(allocation, language)
    if not parts and allocation.count not in (None, 1):
        parts = [str(allocation.count)]
    if not parts:
        is_plain = allocation.count is not None and not has_flexible_member(allocation.element)
        return element if is_plain or not size else f"{element}, in {size}"
    if language == "fortran":
        return subscripted(f"{element} :: ", parts)
    return element + "".join(f"[{part}]" for part in parts)


def descriptor_bounds(descriptor: Descriptor) -> list[str]:
    """As a declaration would give them; `:` for a dimension of which only the descriptor itself knows."""
    ranges = _ranges(descriptor)
    return [text.removeprefix("1:") or ":" for text in ranges]


def _ranges(descriptor: Descriptor) -> list[str]:
    if descriptor.base == "null":
        return [":"] * len(descriptor.bounds)
    ranges = [["" if end is None else str(end) for end in (dim.lower, dim.upper)] for dim in descriptor.bounds]
    return [f"{lower}:{upper}" if upper or lower != "1" else ":" for lower, upper in ranges]


def shaped(descriptor: Descriptor) -> str:
    """A descriptor's name with what is known of its shape. A section has its own parentheses already."""
    name = descriptor.expr or descriptor.operand
    ranges = _ranges(descriptor)
    return name if name.endswith(")") or set(ranges) <= {":"} else subscripted(name, ranges)


def descriptor_text(descriptor: Descriptor) -> str:
    element = descriptor.dynamic_type or descriptor.type
    state = _EMPTY.get(descriptor.attribute) if descriptor.base == "null" else None
    details = ", ".join(filter(None, [element, state]))
    return f"{shaped(descriptor)}: {details}" if details else shaped(descriptor)


def written_descriptor(fact: Fact, instruction: Instruction | None) -> Descriptor | None:
    """The descriptor that a `store`, a `memcpy` or a `memset` writes as a whole."""
    if not (instruction and fact.descriptors) or fact.descriptor_field:
        return None
    if instruction.opcode == "store":
        return fact.descriptors[0] if isinstance(instruction.types[0], StructType) else None
    if callee_symbol(instruction).startswith("@llvm.mem"):
        return next((each for each in fact.descriptors if each.operand == instruction.operands[0]), None)
    return None


def callee_symbol(instruction: Instruction) -> str:
    callee = instruction.call and instruction.call.callee
    return callee if isinstance(callee, str) else ""


def call_text(fact: Fact, instruction: Instruction) -> tuple[str, list[str]]:
    """The callee and its arguments, less what only the compiler cares for, such as a runtime call's source position."""
    symbol = callee_symbol(instruction)
    name, texts = fact.callee or symbol.removeprefix("@") or "?", argument_texts(fact, instruction)
    if symbol.startswith("@llvm."):
        has_flag = instruction.types[-1:] == (I1,) and isinstance(instruction.operands[-1], int)  # such as `volatile`
        return _OVERLOAD.sub("", symbol.removeprefix("@llvm.")), texts[:-1] if has_flag else texts
    if symbol.startswith("@_FortranA"):
        at = next((at for at, text in enumerate(texts) if _SOURCE_FILE.search(text)), None)
        return re.sub("^_FortranA(io)?", "", name), texts if at is None else texts[:at] + texts[at + 2 :]
    if fact.language == "rust" and texts and str(instruction.operands[-1]).startswith("@alloc_"):
        texts = texts[:-1] if texts[-1].startswith("@") else texts  # the caller's position, for a panic
    return name, texts[1:] if fact.has_receiver else texts


def argument_texts(fact: Fact, instruction: Instruction) -> list[str]:
    return [_argument(*pair) for pair in zip(fact.arguments or [], instruction.operands, strict=False)]


def _argument(argument: Argument, operand: Value) -> str:
    if argument.descriptor:
        return shaped(argument.descriptor)
    if argument.expr:
        return argument.expr
    if argument.constant is not None:
        return constant_text(argument.constant)
    if isinstance(operand, Special):
        return operand.value
    return str(operand) if isinstance(operand, (str, int, float)) else "…"


def statement_text(fact: Fact, instruction: Instruction | None) -> str | None:
    """An assignment, a test, a return, or what arithmetic computes."""
    if fact.stored:
        return f"{target} = {fact.stored}" if (target := _target_text(fact)) else None
    if fact.computes:
        return f"{name} = {fact.computes}" if (name := fact.label or fact.expr) else fact.computes
    if fact.condition and instruction and instruction.opcode != "select":
        return f"{'if' if instruction.opcode == 'br' else 'switch'} {fact.condition}"
    return f"return {fact.returned}" if fact.returned else None


def _target_text(fact: Fact) -> str:
    if name := fact.label or fact.expr:
        return name
    several, separator = (fact.covers, ", ") if fact.covers else (fact.candidates, " or ")
    listed = alternatives([each.expr for each in several], separator)
    return f"{{{listed}}}" if fact.covers and not listed.endswith("}") else listed


def result_text(fact: Fact, instruction: Instruction | None) -> str:
    """A known result. The engine has `true` as a number."""
    if instruction and instruction.type is I1:
        return "true" if fact.constant else "false"
    return constant_text(fact.constant)


def loop_shape(loop: Loop) -> str:
    """`vector loop, width 2, interleave 2`."""
    factors = {"width": loop.width, "interleave": loop.interleave, "unrolled by": loop.unroll}
    return ", ".join([f"{loop.role} loop", *(f"{word} {n}" for word, n in factors.items() if n and n > 1)])


def loop_text(loop: Loop) -> str:
    """`vector loop, width 2, interleave 2, n/4 trips, if n >= 4`."""
    if loop.dead:
        return f"dead {loop_shape(loop)}: runs only if {loop.guard}, which is never"
    trips = "" if loop.trips is None else f", {counted(loop.trips, 'trip')}"
    return loop_shape(loop) + trips + f", if {loop.guard}" * bool(loop.guard)

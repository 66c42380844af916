"""A copy that cuts a descriptor short, or overruns the descriptor that it writes."""

from collections.abc import Iterator

from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Rule
from irlens.checks.literals import replacement
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import DescriptorLayout, layout_of
from irlens.ir.types import StructType
from irlens.ir.values import Instruction

RULE = Rule(
    "descriptor-copy",
    "warning",
    "A copy cuts a descriptor short, or overruns its destination",
    """\
A descriptor takes 24 bytes, 24 more for each dimension, and 16 more with an addendum. A shorter copy leaves the last
dimensions as they were, and a longer one overwrites what lies after the destination.

```llvm
%temporary = alloca { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }
call void @llvm.memcpy.p0.p0.i32(ptr %rho, ptr %temporary, i32 48, i1 false)
; a descriptor of rank 2 takes 72 bytes, but this copies only 48
```

The optimiser splits copies, so a short one is reported only in unoptimised code. An assumed-rank descriptor is copied
at its real size, and a copy of a derived type may run on past a descriptor inside it.
""",
)


def check(subject: Subject) -> Iterator[tuple[Instruction, Finding]]:
    for point in subject.copies:
        size = subject.trace.value(point.instruction, 2)
        if isinstance(size, int) and size > 0 and (finding := _check_copy(subject, point.instruction, size)):
            yield point.instruction, finding
    for point in subject.points("load", "store"):  # flang 19 copies a descriptor as one value
        if finding := _check_whole(subject, point.instruction):
            yield point.instruction, finding


def _check_copy(subject: Subject, copy: Instruction, size: int) -> Finding | None:
    target, source = _starting_at(subject, copy, 0), _starting_at(subject, copy, 1)
    is_descriptor = _is_whole_object(subject, copy, 0) or (
        subject.is_unoptimised and _is_whole_object(subject, copy, 1)
    )
    sides = [
        (layout, position) for position, layout in enumerate((target, source)) if layout and layout.rank is not None
    ]
    if target and size > target.size and is_descriptor and (target.rank is not None or target.capacity > 1):
        layout, position = target, 0
        message = f"this copies {size} bytes, but its destination is {_described(target)}, which takes {target.size}"
    elif sides and subject.is_unoptimised and size < _least(subject, sides):
        layout, position = min(sides, key=lambda side: side[0].size)
        message = f"{_described(layout)} takes {layout.size} bytes, but this copies only {size}"
    else:
        return None
    span, address = subject.span(copy, (2,)), subject.trace.value(copy, position)
    related = subject.defined(f"a descriptor of {layout.size} bytes", address) if isinstance(address, Pointer) else ()
    right = layout.size if len({side.size for side, _ in sides}) == 1 else None
    return subject.report(RULE, message, copy, span, related, replacement(span, "the size", right))


def _least(subject: Subject, sides: list[tuple[DescriptorLayout, int]]) -> int:
    """In C, the storage may be for a higher rank than the descriptor has."""
    if subject.unit.has_c_descriptors:
        return subject.unit.header.dims_at
    return min(layout.size for layout, _ in sides)


def _check_whole(subject: Subject, access: Instruction) -> Finding | None:
    type, position = access.type if access.opcode == "load" else access.types[0], len(access.operands) - 1
    moved = layout_of(type, subject.unit.module) if isinstance(type, StructType) else None
    stored = _starting_at(subject, access, position) if moved else None
    if moved is None or stored is None or stored.rank is None:
        return None
    if access.opcode == "store" and moved.size > stored.size:
        message = (
            f"this stores {moved.size} bytes, but its destination is {_described(stored)}, which takes {stored.size}"
        )
    elif moved.capacity < stored.rank:
        verb = "loads" if access.opcode == "load" else "stores"
        message = f"{_described(stored)} takes {stored.size} bytes, but this {verb} only {moved.size}"
    else:
        return None
    address = subject.trace.value(access, position)
    related = subject.defined(f"a descriptor of {stored.size} bytes", address) if isinstance(address, Pointer) else ()
    return subject.report(RULE, message, access, related=related)


def _starting_at(subject: Subject, instruction: Instruction, position: int) -> DescriptorLayout | None:
    stored = subject.storage(instruction, position)
    return stored[0] if stored and stored[1] == 0 else None


def _is_whole_object(subject: Subject, copy: Instruction, position: int) -> bool:
    """Rather than the first component of a derived type, or the first of an array of descriptors."""
    address = subject.trace.value(copy, position)
    if not isinstance(address, Pointer) or address.base.kind not in (Kind.STACK, Kind.GLOBAL) or not address.base.type:
        return False
    is_single = address.base.point is None or address.base.point.instruction.operands in ((), (1,))
    return is_single and layout_of(address.base.type, subject.unit.module) is not None


def _described(layout: DescriptorLayout) -> str:
    rank = "assumed rank" if layout.rank is None else f"rank {layout.rank}"
    return f"a descriptor of {rank}{' with an addendum' * layout.has_addendum}"

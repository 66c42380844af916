"""A dimension beyond the rank."""

from collections.abc import Iterator
from functools import partial

from irlens.checks.descriptors.declarations import declared_of
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.engine.facts.descriptors.descriptor_search import find_in_memory
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.symbols import Pointer, Step
from irlens.fortran.descriptor import HEADER_FIELDS, MAX_RANK, is_c_dimension, layout_of
from irlens.fortran.runtime import Action
from irlens.ir.types import ArrayType, StructType
from irlens.ir.values import Instruction

RULE = Rule(
    "descriptor-dimension",
    "warning",
    "An address, an insertvalue or a set-bounds call names a dimension beyond the rank",
    """\
Dimensions count from 0 in the IR, in the runtime's set-bounds calls and in C's `dim[]`, and from 1 in Fortran. One past
the last is the addendum, or whatever lies after the descriptor.

```llvm
%extent = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %rho, i32 0, i32 7, i64 2, i32 1
; this addresses dimension 3 (index 2), but the descriptor has rank 2
```

In C, only a read or write is reported: `&d->dim[rank]` is a valid end pointer. An `insertvalue` past the last
dimension is invalid IR, so it is reported once, as [`index-range`](index-range.md), unless that rule is off.
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    yield from _in_addresses(subject)
    for point in subject.points("insertvalue", "extractvalue"):
        instruction = point.instruction
        layout = layout_of(instruction.types[0], subject.unit.module)
        match instruction.indices:
            case (first, index, *_) if first == HEADER_FIELDS and layout and 0 < layout.capacity <= index:
                verb = "writes" if instruction.opcode == "insertvalue" else "reads"
                yield _report(subject, instruction, verb, index, layout.capacity)
    for point, call in subject.runtime_calls.items():
        if call.action is Action.SET_BOUNDS and (finding := _in_set_bounds(subject, point)):
            yield finding
    if subject.unit.has_c_descriptors:
        yield from filter(None, (_in_c_access(subject, point) for point in subject.points("load", "store")))


def _in_addresses(subject: Subject) -> Iterator[Finding]:
    for point in subject.points("getelementptr"):
        address = point.instruction
        if len(address.operands) < 4 or address.operands[2] != HEADER_FIELDS:
            continue
        type, index = address.source_type, address.operands[3]
        layout = layout_of(type, subject.unit.module) if isinstance(type, StructType) else None
        if layout is None or not layout.capacity or not isinstance(index, int):
            continue
        stored = subject.storage(address, 0)
        rank = min(layout.capacity, stored[0].capacity if stored and stored[1] == 0 else MAX_RANK)
        if not 0 <= index < rank:
            base = subject.trace.value(address, 0)
            related = subject.defined(f"a descriptor of rank {rank}", base) if isinstance(base, Pointer) else ()
            yield _report(subject, address, "addresses", index, rank, subject.span(address, (3,)), related)


def _in_set_bounds(subject: Subject, point: Point) -> Finding | None:
    call, index = point.instruction, subject.trace.value(point.instruction, 1)
    found = find_in_memory(subject.resolver, point, 0, point.memory, is_known=True)
    if found is None or not isinstance(index, int):
        return None
    declared = declared_of(subject.resolver, found, partial(subject.namer, point))
    ranks = (found.storage.rank if found.storage else None, declared.rank if declared else None, found.cells.rank)
    rank = next((rank for rank in ranks if rank is not None), MAX_RANK)
    if 0 <= index < rank:
        return None
    span, name = subject.span(call, (1,)), declared.name if declared else "the descriptor"
    return _report(subject, call, "sets the bounds of", index, rank, span, declared.related if declared else (), name)


def _in_c_access(subject: Subject, point: Point) -> Finding | None:
    access = point.instruction
    position = len(access.operands) - 1
    address = subject.trace.spelled(access, position)
    if not point.is_live or not isinstance(address, Pointer) or not _is_through_dimension(address.trail):
        return None
    found = find_in_memory(subject.resolver, point, position, point.memory)
    if found is None or found.address is None or not isinstance(found.offset, int):
        return None
    header = subject.unit.header
    rank = found.cells.rank if found.cells.rank is not None else found.storage.rank if found.storage else None
    index = (found.offset - header.dims_at) // (3 * header.index_size)
    is_filling = access.opcode == "store" and found.storage is not None and index < found.storage.capacity
    if rank is None or index < rank or is_filling:  # C may write the dimensions first, and the rank after them
        return None
    related = subject.defined("the descriptor", found.address)
    return _report(subject, access, "reads" if access.opcode == "load" else "writes", index, rank, None, related)


def _is_through_dimension(step: Step | None) -> bool:
    return step is not None and is_c_dimension(step.type.element if isinstance(step.type, ArrayType) else step.type)


def _report(
    subject: Subject,
    instruction: Instruction,
    verb: str,
    index: int,
    rank: int,
    span: Span | None = None,
    related: tuple[Related, ...] = (),
    name: str = "the descriptor",
) -> Finding:
    message = f"this {verb} dimension {index + 1} (index {index}), but {name} has rank {rank}"
    return subject.report(RULE, message, instruction, span, related)

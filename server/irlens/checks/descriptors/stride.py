"""A fresh allocation is dense, and as large as its elements."""

from irlens.checks.descriptors.causes import Cause
from irlens.checks.descriptors.sightings import Complaint, Sighting
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Rule
from irlens.checks.literals import replacement
from irlens.engine.interpretation.descriptor_cells import EXTENT, STRIDE, as_number
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import without_minimum
from irlens.engine.values.polynomial import Number, Poly, symbols_in
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import ALLOCATABLE
from irlens.ir.values import Instruction

RULE = Rule(
    "descriptor-stride",
    "warning",
    "A fresh allocation's strides or size do not follow from its element length and extents",
    """\
In a new allocatable, the first stride is the element length, each later one is the one before times that extent, and
`malloc` is asked for the last stride times the last extent. Inline code steps by the extents and the runtime by the
strides, so with any other stride they use different elements.

```llvm
; allocate(rho(n)), of real(8)
%data = call ptr @malloc(i64 %bytes)
%d = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] } %partial, i64 4, 7, 0, 2
; dimension 1 of this allocation needs a stride of 8 bytes, but this descriptor says 4
```

Sections and pointers may have any strides. An empty array asks for 1 byte.
""",
)


def judge(subject: Subject, sighting: Sighting) -> Complaint | tuple[Cause, Finding] | None:
    """A wrong byte count is written at the call, and not in the descriptor."""
    cells, header, call = sighting.found.cells, sighting.unit.header, _allocating_call(sighting)
    dense = as_number(cells.elem_len[0])
    if call is None or cells.rank is None or dense is None:
        return None
    spelled = as_number(cells.elem_len[1]) or dense
    namer, is_exact = subject.namer(sighting.point), subject.is_unoptimised
    for dimension in range(cells.rank):
        stride, extent = (cells.dimension(dimension, part) for part in (STRIDE, EXTENT))
        at = header.dim(dimension, STRIDE)
        if sighting.wrote(at) and _differ(as_number(stride[0]), dense, is_exact):
            message = (
                f"dimension {dimension + 1} of this allocation needs a stride of {namer.quantity(spelled)} bytes, "
                f"but this descriptor says {namer.quantity(stride[1])}"
            )
            right = dense if isinstance(dense, int) else None
            allocated = subject.related("allocated here", call)
            return Complaint(RULE, message, at, header.index_size, "the stride", right, (allocated,))
        if not isinstance(extent[0], (int, Poly)) or (isinstance(dense, Poly) and dense.is_too_large):
            return None
        dense, spelled = dense * extent[0], spelled * (as_number(extent[1]) or extent[0])
    asked, as_written = (as_number(side) for side in subject.trace.operands.pair(call, 0))
    if asked is None or dense == 0 or not _differ(without_minimum(asked), dense, is_exact):
        return None
    message = (
        f"the descriptor's elements take {namer.quantity(spelled)} bytes, "
        f"but this asks for {namer.quantity(without_minimum(as_written or asked))}"
    )
    span = subject.span(call, (0,))
    related = (subject.related("described here", sighting.point.instruction),) if sighting.point else ()
    return Cause(call), subject.report(RULE, message, call, span, related, replacement(span, "the size", dense))


def _allocating_call(sighting: Sighting) -> Instruction | None:
    cells = sighting.found.cells
    base = cells.base[0]
    if cells.attribute != ALLOCATABLE or not isinstance(base, Pointer) or base.offset != 0:
        return None
    call = base.base.point.instruction if base.base.kind is Kind.CALL and base.base.point else None
    return call if call and direct_callee(call) == "@malloc" and len(call.operands) == 1 else None


def _differ(stated: Number | None, expected: Number, is_exact: bool) -> bool:
    """Different symbols may stand for one value, and the optimiser may make one a constant in one place only."""
    if stated is None or stated == expected:
        return False
    ours, theirs = set(symbols_in(stated)), set(symbols_in(expected))
    return ours == theirs or (is_exact and (ours <= theirs or theirs <= ours))

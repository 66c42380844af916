"""A fresh allocation is dense, and as large as its elements."""

from irlens.checks.descriptors.complaint import Complaint
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Rule
from irlens.checks.literals import replacement
from irlens.engine.facts.headers.causes import Cause
from irlens.engine.facts.headers.sightings import Sighting
from irlens.engine.facts.headers.strides import wrong_stride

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
    if (found := wrong_stride(subject.study, sighting)) is None:
        return None
    call, dimension, needed, stated, right, offset = found
    if dimension is not None:
        needs = f"dimension {dimension + 1} of this allocation needs a stride of {needed} bytes"
        message = f"{needs}, but this descriptor says {stated}"
        allocated = subject.related("allocated here", call)
        return Complaint(RULE, message, offset, sighting.unit.header.index_size, "the stride", right, (allocated,))
    message, span = (
        f"the descriptor's elements take {needed} bytes, but this asks for {stated}",
        subject.span(call, (0,)),
    )
    related = (subject.related("described here", sighting.point.instruction),) if sighting.point else ()
    return Cause(call), subject.report(RULE, message, call, span, related, replacement(span, "the size", right))

"""A copy that cuts a descriptor short, or overruns the descriptor that it writes."""

from collections.abc import Iterator

from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Rule
from irlens.checks.literals import replacement
from irlens.engine.facts.headers.copies import wrong_copies
from irlens.fortran.descriptor import DescriptorLayout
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
    for copy, size, layout, storage, right in wrong_copies(subject.study):
        verb = {"load": "loads", "store": "stores"}.get(copy.opcode, "copies")
        if size > layout.size:
            message = (
                f"this {verb} {size} bytes, but its destination is {_described(layout)}, which takes {layout.size}"
            )
        else:
            message = f"{_described(layout)} takes {layout.size} bytes, but this {verb} only {size}"
        span, related = (
            subject.span(copy, (2,) if copy.call else ()),
            subject.defined(f"a descriptor of {layout.size} bytes", storage),
        )
        yield copy, subject.report(RULE, message, copy, span, related, replacement(span, "the size", right))


def _described(layout: DescriptorLayout) -> str:
    rank = "assumed rank" if layout.rank is None else f"rank {layout.rank}"
    return f"a descriptor of {rank}{' with an addendum' * layout.has_addendum}"

"""A dimension beyond the rank."""

from collections.abc import Iterator

from irlens.checks.descriptors.complaint import declared_as
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Rule
from irlens.engine.facts.headers.dimensions import dimensions_beyond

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
    for instruction, verb, index, rank, operand, storage, declared in dimensions_beyond(subject.study):
        name = declared.name if declared else "the descriptor"
        message = f"this {verb} dimension {index + 1} (index {index}), but {name} has rank {rank}"
        span = subject.span(instruction, () if operand is None else (operand,))
        related = declared_as(declared) + subject.defined(f"a descriptor of rank {rank}", storage)
        yield subject.report(RULE, message, instruction, span, related)

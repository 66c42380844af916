"""One field, read or written at another width."""

from collections.abc import Iterator

from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Rule
from irlens.engine.facts.headers.widths import wrong_widths

RULE = Rule(
    "descriptor-field",
    "warning",
    "Unoptimised code reads or writes a descriptor's field at another width",
    """\
The rank, type code, attribute and flags are one byte each, and the version is four. A wider access takes the
neighbouring fields with it, and a narrower one leaves part of the field out.

```llvm
%field = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %rho, i32 0, i32 3
%rank = load i32, ptr %field
; the descriptor's rank takes 1 byte, but this reads 4 (i32)
```

Optimised code merges and splits such accesses on purpose, and is not checked. Nor are flang's own `i32`
reads: of the bounds on a 32-bit target, and in flang 19 of the type code.
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    for access, field, field_size, type, size, address in wrong_widths(subject.study):
        verb = "reads" if access.opcode == "load" else "writes"
        takes = f"{field_size} byte{'s' * (field_size != 1)}"
        message = f"the descriptor's {field} takes {takes}, but this {verb} {size} ({type})"
        related = (subject.related(f"the address of the {field}", address),) if address else ()
        yield subject.report(RULE, message, access, related=related)

"""One field, read or written at another width."""

from collections.abc import Iterator

from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Rule
from irlens.engine.places.descriptor_fields import label
from irlens.engine.values.reading import is_scalar
from irlens.fortran.descriptor import VERSION_OF_FLANG_19, Field, version_in
from irlens.ir.types import I32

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
    for point in subject.points("load", "store") if subject.is_unoptimised else ():
        access = point.instruction
        type = access.type if access.opcode == "load" else access.types[0]
        stored = subject.storage(access, len(access.operands) - 1) if is_scalar(type) else None
        field = stored[0].field_at(stored[1]) if stored and isinstance(stored[1], int) else None
        if field is None or (size := subject.unit.layout.store_size(type)) == field.size:
            continue
        if access.opcode == "load" and type is I32 and _is_flangs_habit(subject, field):
            continue
        verb, name = "reads" if access.opcode == "load" else "writes", access.operands[-1]
        message = (
            f"the descriptor's {label(field)} takes {field.size} byte{'s' * (field.size != 1)}, "
            f"but this {verb} {size} ({type})"
        )
        address = subject.trace.body.definitions.get(name) if isinstance(name, str) else None
        related = (subject.related(f"the address of the {label(field)}", address),) if address else ()
        yield subject.report(RULE, message, access, related=related)


def _is_flangs_habit(subject: Subject, field: Field) -> bool:
    """It reads an `i32` from a 64-bit length or bound on a 32-bit target, and in version 19 from the type code."""
    if field.name != "type":
        return field.size == 8 and subject.unit.header.pointer_size == 4 and subject.unit.is_fortran
    cache = subject.unit.cache("descriptor version")
    if not cache:
        cache["is old"] = subject.unit.info.is_old_flang or version_in(subject.unit.module) == VERSION_OF_FLANG_19
    return bool(cache["is old"])

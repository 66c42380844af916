"""Allocatable or pointer: the attribute against the declaration, and against the runtime call."""

from collections.abc import Iterator

from irlens.checks.descriptors.complaint import Complaint, declared_as
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Rule
from irlens.engine.facts.headers.causes import Causes
from irlens.engine.facts.headers.runtime_calls import wrong_calls
from irlens.engine.facts.headers.sightings import Sighting
from irlens.fortran.descriptor import ATTRIBUTES

RULE = Rule(
    "descriptor-attribute",
    "warning",
    "An allocatable is marked or treated as a pointer, or the reverse",
    """\
Assignment reallocates only an allocatable, and the runtime frees a pointer's memory in another way than an
allocatable's. The rule reports a variable whose own descriptor has the other kind's attribute, a descriptor that goes
to the other kind's runtime call, and a number that is no attribute.

```llvm
; real(8), allocatable :: rho(:)
call void @_FortranAPointerSetBounds(ptr %rho, i32 0, i64 1, i64 %n)
; rho is allocatable, but _FortranAPointerSetBounds is for a pointer
```

A descriptor that is rebuilt over the same data for a call may have any attribute.
""",
)

_NUMBERS: dict[str, int] = {name: number for number, name in ATTRIBUTES.items()}
_WORDS = {"allocatable": "allocatable", "pointer": "a pointer", "other": "neither allocatable nor a pointer"}


def judge(sighting: Sighting) -> Complaint | None:
    at, number, declared = sighting.unit.header.attribute_at, sighting.found.cells.attribute, sighting.declared
    if number is None or not sighting.wrote(at):
        return None
    stated = ATTRIBUTES.get(number)
    if declared and declared.attribute and stated not in ("other", declared.attribute):
        said = f"{stated} (attribute {number})" if stated else f"{number}, which is no attribute"
        message = f"{declared.name} is declared {declared.attribute}, but this descriptor says {said}"
        return Complaint(RULE, message, at, 1, "the attribute", _NUMBERS[declared.attribute], declared_as(declared))
    if stated is None:
        message = f"an attribute is 0 (other), 1 (pointer) or 2 (allocatable), but this descriptor says {number}"
        return Complaint(RULE, message, at, 1, "the attribute")
    return None


def check_calls(subject: Subject, causes: Causes) -> Iterator[Finding]:
    for found in wrong_calls(subject.study, causes):
        related = declared_as(found.declared)
        if not related and found.written:
            related = (subject.related("its attribute is written here", found.written),)
        message = f"{found.name} is {_WORDS[found.attribute]}, but {found.callee} is for {found.wanted}"
        yield subject.report(RULE, message, found.call, related=related)

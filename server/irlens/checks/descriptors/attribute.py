"""Allocatable or pointer: the attribute against the declaration, and against the runtime call."""

from collections.abc import Iterator
from functools import partial

from irlens.checks.descriptors.causes import Causes
from irlens.checks.descriptors.declarations import declared_of
from irlens.checks.descriptors.sightings import Complaint, Sighting
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Related, Rule
from irlens.engine.facts.descriptors.descriptor_search import find_in_memory
from irlens.engine.facts.descriptors.descriptors import expression_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.fortran.descriptor import ATTRIBUTES
from irlens.fortran.runtime import Action, RuntimeCall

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
        return Complaint(RULE, message, at, 1, "the attribute", _NUMBERS[declared.attribute], declared.related)
    if stated is None:
        message = f"an attribute is 0 (other), 1 (pointer) or 2 (allocatable), but this descriptor says {number}"
        return Complaint(RULE, message, at, 1, "the attribute")
    return None


def check_calls(subject: Subject, causes: Causes) -> Iterator[Finding]:
    """One statement makes several calls, so each descriptor is reported once."""
    reported = set()
    for point, call in subject.runtime_calls.items():
        for position in (0, 1) if call.action is Action.MOVE_ALLOC else (0,):
            address = subject.trace.value(point.instruction, position)
            if address not in reported and (finding := _check_call(subject, causes, point, call, position)):
                reported.add(address)
                yield finding


def _check_call(subject: Subject, causes: Causes, point: Point, call: RuntimeCall, position: int) -> Finding | None:
    if call.action is Action.CFI_ALLOCATE:
        wrong, wanted = "other", "an allocatable or a pointer"
    elif call.attribute:
        wrong, wanted = ("allocatable", "a pointer") if call.attribute == "pointer" else ("pointer", "an allocatable")
    else:
        return None
    found = find_in_memory(subject.resolver, point, position, point.memory, is_known=True)
    if found is None or found.address is None:
        return None
    declared = None if found.is_copy else declared_of(subject.resolver, found, partial(subject.namer, point))
    related: tuple[Related, ...] = ()
    attribute: str | None
    if declared and declared.attribute:  # A field that disagrees with it is reported where it is written.
        attribute, related = declared.attribute, declared.related
    else:
        attribute = None if found.cells.attribute is None else ATTRIBUTES.get(found.cells.attribute)
    if attribute != wrong:
        return None
    if not related and (cause := causes.in_memory(point, found.address + subject.unit.header.attribute_at, 1)):
        related = (subject.related("its attribute is written here", cause.instruction),)
    name = expression_of(subject.namer(point), found) or found.operand
    message = f"{name} is {_WORDS[wrong]}, but {(direct_callee(point.instruction) or '')[1:]} is for {wanted}"
    return subject.report(RULE, message, point.instruction, related=related)

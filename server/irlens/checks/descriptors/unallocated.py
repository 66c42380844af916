"""An element that is reached through a null base."""

from collections.abc import Iterator

from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Related, Rule
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory, find_in_value
from irlens.engine.facts.descriptors.descriptors import expression_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer
from irlens.fortran.descriptor import POINTER
from irlens.ir.values import Instruction

RULE = Rule(
    "descriptor-unallocated",
    "warning",
    "An element is accessed through a descriptor whose base is null",
    """\
The array is unallocated, or the pointer disassociated, on every path that can reach the access. It is reported once,
at the first such access.

```fortran
real, allocatable :: work(:)
total = work(n)    ! work is not allocated here: its base address is null on every path, but this reads an element
```

An access behind `if (allocated(work))` cannot be reached, and is not reported. Neither is one after a call that could
have allocated the array. With optimisation, LLVM has usually deleted the access.
""",
)

_LONGEST_CHAIN = 16


def check(subject: Subject) -> Iterator[Finding]:
    reported = set()
    for point in subject.points("load", "store"):
        access = point.instruction
        address = subject.trace.value(access, len(access.operands) - 1)
        if not point.is_live or not isinstance(address, Pointer):
            continue
        if (address.base is NOWHERE or point.nulls.get(address.base)) and (read := _base_read(subject, access)):
            found = _descriptor(subject, read)
            name = expression_of(subject.namer(read), found) if found else None
            if found and name not in reported and not _is_in_empty_loop(subject, point):
                reported.add(name)
                yield _report(subject, access, found, name, _related(subject, read, found))


def _is_in_empty_loop(subject: Subject, point: Point) -> bool:
    """flang counts a loop's trips down to 0, and they may be known to start there."""
    trace = subject.trace
    for loop in subject.resolver.loop_counters.motions.outwards(trace.body.flow.loop_of(point.block)):
        branch = loop.header.terminator
        test = sole_symbol(trace.value(branch, 0)) if branch and branch.opcode == "br" and branch.operands else None
        left = sole_symbol(test.operands[0]) if test and test.operator == ">" and test.operands[1] == 0 else None
        if left and left.kind is Kind.LOOP and all(isinstance(start, int) and start <= 0 for start in left.choices):
            return True
    return False


def _base_read(subject: Subject, access: Instruction) -> Point | None:
    """Where the pointer that the address was computed from was read."""
    operand = access.operands[-1]
    for _ in range(_LONGEST_CHAIN):
        maker = subject.trace.body.definitions.get(operand) if isinstance(operand, str) else None
        if maker is None or maker.opcode != "getelementptr":
            return subject.trace.points.get(maker) if maker and maker.opcode in ("load", "extractvalue") else None
        operand = maker.operands[0]
    return None


def _descriptor(subject: Subject, read: Point) -> Found | None:
    maker = read.instruction
    if maker.opcode == "extractvalue":
        whole = subject.trace.value(maker, 0)
        return find_in_value(subject.resolver, read, whole, maker.types[0], None) if maker.indices == (0,) else None
    found = find_in_memory(subject.resolver, read, 0, read.memory)
    return found if found and found.offset == 0 else None


def _related(subject: Subject, read: Point, found: Found) -> tuple[Related, ...]:
    variable = found.place.variable if found.place else None
    related = [subject.related("the null base address is read here", read.instruction)]
    if variable and variable.declaration:
        related.append(Related(f"{variable.name} is declared here", source=variable.declaration))
    return tuple(related)


def _report(
    subject: Subject, access: Instruction, found: Found, name: str | None, related: tuple[Related, ...]
) -> Finding:
    state = "associated" if found.cells.attribute == POINTER else "allocated"
    verb = "reads" if access.opcode == "load" else "writes"
    message = (
        f"{name or 'the array'} is not {state} here: its base address is null on every path, but this {verb} an element"
    )
    return subject.report(RULE, message, access, related=related)

"""A subscript outside its array's bounds."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.extents import Origin
from irlens.engine.facts.faults.overruns import Overrun, overruns
from irlens.ir.module import Function

RULE = Rule(
    "subscript-range",
    "warning",
    "A subscript lies outside the declared or allocated bounds",
    """\
The element is really read or written: an address one past the end is no fault. The subscript is a constant, or differs
from a bound by one, or does so on the first or last trip of a loop that cannot end early.

```fortran
allocate(u(n))
do i = 1, n
  u(i+1) = 0    ! this writes u(i+1), but on the last trip subscript n+1 is outside the bounds 1 to n
end do
```

The bounds may be those that a callee gave the array, or that a caller passes, in any file that is checked with this
one. A fault that depends on the caller is reported at the call.

Flexible arrays, arrays at the end of a struct that is reached through a pointer, and a Fortran dummy whose last extent
is 1 may be longer than they say, and are exempt. The optimiser folds subscripts into one offset, so there only an
access outside the whole array can be seen, as with a section. flang 19's debug info has false bounds, so constant ones
are not checked in its output.
""",
)

_VERBS = {"load": "reads", "store": "writes"}


def check(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    for found in overruns(analyzer, function):
        first, name = analyzer.module.line_of(function), found.origin.name
        subject = f"subscript {found.subscript}" if found.bounds else "an element"
        yield Finding(
            RULE.code,
            RULE.severity,
            _message(found),
            Span(first + found.instruction.line),
            analyzer.info.location(found.instruction.dbg),
            related_to(found.origin, first, found.declared),
            subject=subject + (f" of {name}" if name else ""),
        )


def _message(found: Overrun) -> str:
    array, verb = found.origin.name or "the array", _VERBS.get(found.instruction.opcode)
    when = f"on the {found.trip} trip " if found.trip else ""
    if found.bounds:
        dimension = f" of dimension {found.dimension}" if found.dimension else ""
        why = f"subscript {found.subscript} is outside the bounds {found.bounds[0]} to {found.bounds[1]}{dimension}"
        return f"this {verb} {found.element or f'an element of {array}'}, but {when}{why}"
    where = f"{abs(found.beyond)} bytes {'past the end' if found.beyond > 0 else 'before the start'} of {array}"
    if verb is None:
        return f"this section reaches {where}"
    return f"this {verb} {found.element or 'an element'}, but {when}that reaches {where}"


def related_to(origin: Origin | None, first: int, declared: str | None = None) -> tuple[Related, ...]:
    """`first` is the function's first line."""
    if origin and origin.allocation and origin.name:
        return (Related(f"{origin.name} is allocated here", Span(first + origin.allocation.line), origin.source),)
    if origin and origin.source and origin.name:
        return (
            Related(f"declared as {declared}" if declared else f"{origin.name} is declared here", source=origin.source),
        )
    return ()

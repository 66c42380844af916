"""An allocation that is too small for the one object that it is used as."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.literals import operand_span, replacement
from irlens.debuginfo.spelling import spell
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.small_allocations import small_allocations
from irlens.ir.module import Function

RULE = Rule(
    "allocation-size",
    "warning",
    "An allocation is smaller than the one object that it is used as",
    """\
The size is a constant, and no type that the result is used as fits in it. The usual cause is `sizeof` of the pointer
in place of the object.

```c
struct node { struct node *next; double weight[4]; };
struct node *n = malloc(sizeof n);    // this allocates 8 bytes, but it is used as struct node, which takes 40
```

Tail padding, all but the smallest member of a union, and all but one element of a trailing array may be left out. An
array of one element or none at the end of a struct may be left out altogether. `malloc(1)` in place of `malloc(0)` is
reported only if its result is read or written there.
""",
)


def check(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    for call, size, type, needed in small_allocations(analyzer, function):
        first, name = analyzer.module.line_of(function), spell(type)
        literals = [position for position, operand in enumerate(call.operands) if operand == size]
        span = (
            operand_span(analyzer.module, first, call, (literals[0],))
            if len(literals) == 1
            else Span(first + call.line)
        )
        message = f"this allocates {size} byte{'s' * (size != 1)}, but it is used as {name}, which takes {needed}"
        declaration = type.bare.declaration
        related = (Related(f"{name} takes {needed} bytes", source=declaration),) if declaration else ()
        fixes = replacement(span, "the size", needed)
        yield Finding(RULE.code, RULE.severity, message, span, analyzer.info.location(call.dbg), related, fixes)

"""Arrays that must conform, and do not."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Rule, Span
from irlens.checks.memory.subscript_range import related_to
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.shapes import Side, disagreements
from irlens.ir.module import Function

RULE = Rule(
    "shape-mismatch",
    "warning",
    "The sides of an array assignment, or the operands of an expression or intrinsic, differ in an extent",
    """\
The extents are constants, or differ by one, as `n+1` and `n+2` do. flang takes the count from one side, and then reads
or writes past the end of the other, or leaves part of it out.

```fortran
integer :: out(4)
allocate(near(2,6))
out = near(:,1)    ! in this assignment, out has extent 4, but near(:, 1) has extent 2
```

It covers assignments, elemental expressions, `dot_product`, `matmul`, and the masks of `pack` and of the reductions. A
whole array's extents may be those that a callee gave it. An allocatable on the left is allocated anew, and is exempt.
The optimiser leaves no trace of the other side's extent, except where it calls the runtime.
""",
)


def check(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    for call, operation, one, other in disagreements(analyzer, function):
        first = analyzer.module.line_of(function)
        is_assignment = operation == "assignment"
        names = ("the left side", "the right side") if is_assignment else ("one operand", "another operand")
        message = f"in this {operation}, {_described(one, names[0])}, but {_described(other, names[1])}"
        related = tuple(dict.fromkeys((*related_to(one.origin, first), *related_to(other.origin, first))))
        subject = (one.origin and one.origin.name) or operation
        source = analyzer.info.location(call.dbg)
        yield Finding(RULE.code, RULE.severity, message, Span(first + call.line), source, related, subject=subject)


def _described(side: Side, otherwise: str) -> str:
    return f"{side.text or otherwise} has extent {side.extent}" + (
        f" in dimension {side.dimension}" if side.dimension else ""
    )

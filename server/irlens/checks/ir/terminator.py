"""A block that does not end."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Rule, Span
from irlens.checks.ir.subject import Subject, report

RULE = Rule(
    "missing-terminator",
    "error",
    "A block does not end with a terminator",
    """\
Control never falls from one block into the next. Each block ends with `br`, `ret`, `switch`, `unreachable` or another
terminator, and a function's body has at least one block.

```llvm
entry:
  %x = add i32 %a, 1    ; the block %entry has no terminator
next:
  ret i32 %x
```
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    function, blocks = subject.function, subject.body.blocks
    if not blocks and function.is_closed and not function.error:
        yield report(RULE, f"{function.name} has no blocks, so it lacks a terminator", Span(subject.first))
    for block in blocks if function.is_closed else blocks[:-1]:
        last = block.instructions[-1] if block.instructions else None
        # A line that cannot be read may be the terminator.
        if not block.terminator and not any(instruction.error for instruction in block.instructions):
            yield report(RULE, f"the block {block.label} has no terminator", subject.line(last or block))

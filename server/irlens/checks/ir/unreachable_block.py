"""A block that never runs."""

from collections.abc import Iterator
from dataclasses import replace

from irlens.checks.finding import Finding, Rule
from irlens.checks.ir.subject import Subject, report

RULE = Rule(
    "unreachable-block",
    "hint",
    "No path leads from the function's entry to a block",
    """\
The block is shown faded. It is valid, and compilers leave such blocks behind before optimisation.

```llvm
  ret void
cleanup:    ; nothing branches here
  call void @free(ptr %p)
  ret void
```
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    if subject.module.is_log or not subject.has_all_edges:
        return
    for block in subject.body.blocks:
        if not subject.body.flow.is_reachable(block):
            finding = report(RULE, f"the block {block.label} is never reached", subject.line(block))
            yield replace(finding, faded=True, last_line=subject.first + block.instructions[-1].last_line)

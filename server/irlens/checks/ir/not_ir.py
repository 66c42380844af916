"""A file that is something else."""

from irlens.checks.finding import Finding, Rule, Span
from irlens.checks.ir.subject import report
from irlens.ir.module import Module
from irlens.syntax.sniff import looks_like, why_not_ir

RULE = Rule(
    "not-ir",
    "error",
    "The file is not textual LLVM IR",
    """\
The file looks like MLIR, C, Fortran, assembly or binary data. This one message stands in for an error on every line.

```c
#include <stdio.h>
```

clang and flang write IR when given `-S -emit-llvm`. With `-S` alone they write assembly.
""",
)


def check(module: Module) -> Finding | None:
    kind = looks_like(module.buffer.data)
    if kind is None or kind == "empty":
        return None
    return report(RULE, f"this is not textual LLVM IR: {why_not_ir(kind)}", Span(0))

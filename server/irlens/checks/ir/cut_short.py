"""A compiler's output that stops before its end."""

from irlens.checks.finding import Finding, Rule, Span
from irlens.ir.module import Module
from irlens.syntax.lines import LinePattern

RULE = Rule(
    "cut-short",
    "error",
    "The file starts as a whole module, but its end is missing",
    """\
The file has the header that a compiler writes, and refers to metadata that it does not hold. Usually the disk
was full, the compiler was killed, or the file was copied while it was being written. This one message stands in for an
error at each missing name.

```llvm
; ModuleID = 'grid.c'
source_filename = "grid.c"

define void @step(ptr %g) #0 !dbg !12 {
```

Compile it again. If it is meant as a [snippet](excerpt.md), delete those first two lines.
""",
)

_HEADER = LinePattern(r"; ModuleID = |source_filename[ \t]*=")
_HEAD_BYTES = 4096


def check(module: Module, missing_nodes: list[int]) -> Finding | None:
    """For a module that lacks as many nodes as a snippet does."""
    buffer = module.buffer
    if not _HEADER.search(buffer.data, 0, min(len(buffer), _HEAD_BYTES)):
        return None
    last = next(line for line in reversed(range(buffer.line_count)) if buffer.line(line).strip())
    message = f"the file is cut short: it has a module's header, but lacks !{missing_nodes[0]} and more that it uses"
    return Finding(RULE.code, RULE.severity, message, Span(last))

"""Lines that cannot be read."""

import re
from collections.abc import Iterable, Iterator

from irlens.checks.finding import Finding, Rule, Span
from irlens.checks.ir import index_range, version
from irlens.checks.ir.subject import Subject, report
from irlens.ir.module import Module, Unreadable

RULE = Rule(
    "syntax",
    "error",
    "A line is not valid IR",
    """\
The line cannot be read, or a function lacks its closing brace. A broken line costs only itself: the value that it
defines still counts, and the rest of the file is still checked.

```llvm
%sum = add i32 %a %b    ; expected ',', found '%b'
```
""",
)

# Before LLVM 3.7, these did not state the type that they work on, and metadata was a type.
_ANCIENT = re.compile(rb"\b(?:load|getelementptr)\b[^,]*\* [%@]|= metadata !|metadata !\{")


def check(subject: Subject) -> Iterator[Finding]:
    module, function = subject.module, subject.function
    yield from _findings(module, module.unreadable(function))
    if not (function.is_closed or function.error or subject.body.errors or subject.is_excerpt):
        yield report(RULE, f"{function.name} lacks its closing '}}'", Span(module.last_line_of(function)))


def check_top_level(module: Module) -> Iterator[Finding]:
    return _findings(module, module.unreadable_at_top_level())


def _findings(module: Module, faults: Iterable[Unreadable]) -> Iterator[Finding]:
    for fault in faults:
        span = Span(fault.line)
        if version.is_newer(module):
            yield version.newer(module, fault.message, span)
            return
        if _ANCIENT.search(module.buffer.line(fault.line)):
            yield version.older(fault.message, span)
            return
        yield report(index_range.RULE if index_range.is_fault(fault.message) else RULE, fault.message, span)

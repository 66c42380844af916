"""Logs and snippets: text that was never meant to be a whole module."""

import re
from collections.abc import Iterator

from irlens.checks.finding import Finding, Rule, Span
from irlens.ir.module import Module
from irlens.pausing import give_way
from irlens.syntax.entities import NODE_START, EntityKind

RULE = Rule(
    "excerpt",
    "information",
    "The file is a log or a snippet, and not a whole module",
    """\
A log from `-print-after-all`, or a function pasted from a bug report, refers to globals, types and metadata that are
not there. irlens says so once, and reports none of those names. LLVM's verifier is not run.

A file is taken for a snippet if it lacks five metadata nodes or more. With fewer missing, it is one only if it has no
metadata, no `source_filename` and no `target` line, and its first function's header refers to a `!dbg` node or an
attribute group that is not there. Otherwise each missing node is an [`undefined-name`](undefined-name.md).
A snippet that starts with `; ModuleID` or `source_filename` is [`cut-short`](cut-short.md).

```llvm
define i32 @f(ptr %p) #0 !dbg !12 {
  %v = load i32, ptr %p, !dbg !15
  ret i32 %v
}
```

To get source names in a log, add `-print-module-scope`, which prints the whole module after each pass.
""",
)

_MANY = 5  # So many missing nodes are no slip of the hand.
_CHUNK = 1 << 20
_NODE_OR_TEXT = re.compile(rb'!(\d{1,10})\b|"[^"]*+"|;[^\n]*+|/\*(?s:.*?)\*/')


def missing_nodes(module: Module, text: bytes, defined_below: int = 0) -> list[int]:
    """The numbered nodes that this text refers to and the module lacks."""
    numbers = {int(digits) for digits in set(_NODE_OR_TEXT.findall(text)) if digits}
    return sorted(number for number in numbers if number >= defined_below and not module.metadata.has(number))


def is_snippet_of(module: Module, missing: list[int]) -> bool:
    return len(missing) >= _MANY or (bool(missing) and module.lacks_metadata and _is_cut_out(module))


def _is_cut_out(module: Module) -> bool:
    """Asks no function's body, so that an edit in one does not change the verdict on the others."""
    if any(module.entities(EntityKind.OTHER)):
        return False
    first = module.function_of(next(module.entities(EntityKind.DEFINE), None))
    if first is None:
        return False
    return first.dbg is not None or any(key[0] == "#" and not module.definitions(key) for key in first.attributes)


def all_missing_nodes(module: Module) -> list[int]:
    """Those of the whole file, or enough of them to tell that it is a snippet."""
    defined_below, missing = nodes_in_order(module), set[int]()
    for chunk in _chunks(module):
        missing.update(missing_nodes(module, chunk, defined_below))
        if len(missing) >= _MANY:
            break
    return sorted(missing)


def nodes_in_order(module: Module) -> int:
    """How many nodes the file defines as 0, 1, 2 and so on, which is all of them in what a compiler prints."""
    count = 0
    for chunk in _chunks(module):
        for match in NODE_START.scan(chunk, 0, len(chunk)):
            if int(match[2]) != count:
                return count
            count += 1
    return count


def _chunks(module: Module) -> Iterator[bytes]:
    buffer, start = module.buffer, 0
    while start < len(buffer):
        give_way()
        end = buffer.end_of_line_at(min(start + _CHUNK, len(buffer)))
        yield buffer.slice(start, end)
        start = end + 1


def is_excerpt(module: Module) -> bool:
    return module.is_log or is_snippet_of(module, all_missing_nodes(module))


def note(module: Module) -> Finding:
    if module.is_split:
        message = "this test holds several files, so only the inside of each function is checked as you type"
    elif not module.is_log:
        message = "this is a snippet: metadata that it refers to is missing, so names from outside it are not checked"
    elif module.lacks_metadata or not module.source_filename:
        message = "this is a log of passes; add -print-module-scope to get types and source names in each dump"
    else:
        message = "this is a log of passes, so only the inside of each function is checked"
    return Finding(RULE.code, RULE.severity, message, Span(module.dumps[0].line if module.is_log else 0))

"""IR from another release of LLVM than the one that irlens knows."""

import re

from irlens.checks.finding import Finding, Rule, Span
from irlens.checks.ir.subject import report
from irlens.ir.module import Module

KNOWN = 22  # the release that the reader follows and llvmlite bundles

RULE = Rule(
    "llvm-version",
    "information",
    "The syntax belongs to an older or newer LLVM",
    f"""\
irlens bundles LLVM {KNOWN}. That rejects some syntax that older releases print, and knows nothing of what newer ones
add. Neither is a fault in the file, so it is reported as a note, and LLVM's verifier gives no verdict on the rest.

```llvm
@size = global i64 mul (i64 ptrtoint (ptr getelementptr (i32, ptr null, i32 1) to i64), i64 4)
```

A file counts as newer if its `!llvm.ident` names a later clang or flang. To verify such a file, set `llvmAs` to the
`llvm-as` of its own release.
""",
)

_RELEASE = re.compile(r"(?:clang|flang(?:-new)?|LLVM) version (\d{1,3})\.")


def release_of(module: Module) -> int | None:
    """That of the newest compiler which had a hand in the module."""
    nodes = filter(None, map(module.metadata.node, module.metadata.named("llvm.ident")))
    found = (_RELEASE.search(item) for node in nodes for item in node.items if isinstance(item, str))
    return max((int(match[1]) for match in found if match), default=None)


def is_newer(module: Module) -> bool:
    return (release_of(module) or 0) > KNOWN


def newer(module: Module, complaint: str, span: Span) -> Finding:
    message = f"this file is from LLVM {release_of(module)}, and may use syntax newer than LLVM {KNOWN}'s: {complaint}"
    return report(RULE, message, span)


def older(complaint: str, span: Span) -> Finding:
    return report(RULE, f"this is syntax of an older LLVM, which LLVM {KNOWN} does not read: {complaint}", span)

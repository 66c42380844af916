"""Lines that cannot be read."""

from collections.abc import Iterable, Iterator

from irlens.checks.finding import Finding, Rule, Span
from irlens.checks.ir import causes, index_range, version
from irlens.checks.ir.causes import Cause
from irlens.checks.ir.subject import Subject, report
from irlens.ir.module import Module, Unreadable
from irlens.syntax.names import decode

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

The message names the common slips: a string that is not closed, a label without its colon, a misspelt opcode, a
misplaced `%`, a missing `=`, a repeated type, an instruction outside a function, and a `load` or `getelementptr`
without its type. Where there is one way to mend the line, it is a quick fix.
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    module, function = subject.module, subject.function
    yield from _findings(module, ((fault, _cause(subject, fault)) for fault in module.unreadable(function)))
    if not (function.is_closed or function.error or subject.body.errors or subject.is_excerpt):
        yield report(RULE, f"{function.name} lacks its closing '}}'", Span(module.last_line_of(function)))


def check_top_level(module: Module) -> Iterator[Finding]:
    faults = module.unreadable_at_top_level()
    return _findings(module, ((fault, causes.at_top_level(_text(module, fault), fault.line)) for fault in faults))


def _text(module: Module, fault: Unreadable) -> str:
    return decode(module.buffer.line(fault.line))


def _cause(subject: Subject, fault: Unreadable) -> Cause | None:
    text, line = _text(subject.module, fault), fault.line - subject.first
    block = subject.body.block_at(line)
    if block is None or not line:
        return causes.anywhere(text, fault.line)
    is_label_due = block.line == line or (block.terminator is not None and block.terminator.line < line)
    # Unless something branches to it, a lone word may as well be an opcode that is being typed.
    is_sure = block.line == line and block.is_labelled
    return causes.in_body(text, fault.line, is_sure or (is_label_due and not causes.may_be_opcode(text)), fault.message)


def _findings(module: Module, faults: Iterable[tuple[Unreadable, Cause | None]]) -> Iterator[Finding]:
    is_noted = False
    for fault, cause in faults:
        span = Span(fault.line)
        is_slip = cause is not None and not cause.may_be_new
        if not is_slip and (newer := version.of_unread_line(module, fault.message, span, is_sure=cause is None)):
            if not is_noted:
                yield newer
            is_noted = True
            continue
        if cause and cause.is_old_syntax:
            yield report(version.RULE, cause.message, span)
            return
        if cause:
            yield report(RULE, cause.message, cause.span, fixes=cause.fixes)
        else:
            yield report(index_range.RULE if index_range.is_fault(fault.message) else RULE, fault.message, span)

"""Numbered values that are out of order."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Rule
from irlens.checks.ir.subject import Subject, report
from irlens.ir.parser.entities import value_number

RULE = Rule(
    "value-numbering",
    "error",
    "A numbered value or block does not come after the one before it",
    """\
Within a function, numbered parameters, blocks and values must rise from the top down. Gaps are allowed. The action
"Renumber the values" puts them in order, so a new line can be given any number that is free.

```llvm
%9 = load i32, ptr %0
%4 = add i32 %9, 1    ; %4 comes after %9
```
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    previous = -1
    for name, line in subject.definitions:
        number = value_number(name)
        if number is not None and name not in subject.repeated:
            if number < previous:
                message = f"{name} comes after %{previous}, but numbers must rise"
                yield report(RULE, message, subject.definition(name, line))
            previous = number

"""An attribute group that nothing defines."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Rule
from irlens.checks.ir.subject import Subject, report
from irlens.checks.spans import span_between

RULE = Rule(
    "undefined-attributes",
    "warning",
    "An attribute group is used but not defined",
    """\
LLVM accepts this without a word and takes the group to be empty, so the function or call silently loses the
attributes that it was meant to have.

```llvm
define void @f() #3 {    ; there is no `attributes #3 = { … }`
  ret void
}
```
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    if subject.is_excerpt:
        return
    module, entity = subject.module, subject.function.entity
    keys = {key for i in subject.body.instructions if i.call for key in i.call.attributes}
    for key in sorted(keys.union(subject.function.attributes)):
        if key[0] == "#" and not module.definitions(key):
            for token in list(module.occurrences(key, entity.start, entity.end))[:1]:
                message = f"the attribute group {key} is not defined, so it adds no attributes"
                yield report(RULE, message, span_between(module, token.start, token.end))

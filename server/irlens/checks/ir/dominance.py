"""A use that can be reached without its definition."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Rule
from irlens.checks.ir.subject import Subject, is_described_only, report
from irlens.ir.dominance import reaches_edge, reaches_start
from irlens.ir.values import Instruction

RULE = Rule(
    "dominance",
    "error",
    "A value is used where its definition may not have run",
    """\
Every path from the function's entry to a use must pass through the definition first. A phi uses its value at the end
of the block that the entry names, and an `invoke` has a result only on its normal edge.

```llvm
  br i1 %c, label %then, label %join
then:
  %x = add i32 %a, 1
  br label %join
join:
  ret i32 %x    ; %x does not dominate this use
```

Merge the paths with a `phi`, or move the definition to a block that dominates the use.
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    body = subject.body
    if not subject.repeated.isdisjoint(body.by_label):
        return
    positions = {instruction: index for index, instruction in enumerate(body.instructions)}
    for user, name in dict.fromkeys(subject.uses):
        definition = body.definitions.get(name)
        if definition is None or name in subject.repeated:
            continue
        home, block = subject.homes[definition], subject.homes[user]
        if user.opcode == "phi":
            message = _phi_fault(subject, user, name, definition)
        elif home is block:
            is_late = positions[definition] >= positions[user] and body.flow.is_reachable(block)
            message = f"{name} is used before it is defined" if is_late else None
        elif reaches_start(body, definition, home, block):
            continue
        else:
            message = f"{name} does not dominate this use: {block.label} can be reached without it"
        if message and not is_described_only(user, name):
            related = Related(f"{name} is defined here, in {home.label}", subject.definition(name, definition.line))
            yield report(RULE, message, subject.use(user, name), related)


def _phi_fault(subject: Subject, phi: Instruction, name: str, definition: Instruction) -> str | None:
    body, home, block = subject.body, subject.homes[definition], subject.homes[phi]
    for value, label in zip(phi.operands, phi.labels, strict=True):
        source = body.by_label.get(label) if value == name else None
        # An entry for a block that is no predecessor is another rule's.
        if source and block in source.successors and not reaches_edge(body, definition, home, source, block):
            return f"{name} does not dominate this use: the edge from {label} can be reached without it"
    return None

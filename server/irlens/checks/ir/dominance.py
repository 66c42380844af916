"""A use that can be reached without its definition."""

from collections.abc import Iterator
from itertools import chain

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
    if not subject.repeated.isdisjoint(subject.body.by_label):
        return
    for user, name, message in chain(_faults(subject), _phi_faults(subject)):
        if name not in subject.repeated and not is_described_only(user, name):
            definition = subject.body.definitions[name]
            where = f"{name} is defined here, in {subject.homes[definition].label}"
            yield report(
                RULE, message, subject.use(user, name), Related(where, subject.definition(name, definition.line))
            )


def _faults(subject: Subject) -> Iterator[tuple[Instruction, str, str]]:
    body = subject.body
    positions = {instruction: index for index, instruction in enumerate(body.instructions)}
    for user, name in dict.fromkeys(subject.uses):
        definition = body.definitions.get(name)
        if definition is None or user.opcode == "phi":
            continue
        home, block = subject.homes[definition], subject.homes[user]
        if home is not block:
            if not reaches_start(body, definition, home, block):
                yield user, name, f"{name} does not dominate this use: {block.label} can be reached without it"
        elif positions[definition] >= positions[user] and body.flow.is_reachable(block):
            yield user, name, f"{name} is used before it is defined"


def _phi_faults(subject: Subject) -> Iterator[tuple[Instruction, str, str]]:
    body = subject.body
    for block in body.blocks:
        # An entry for a block that is no predecessor is another rule's.
        sources = {source.label: source for source in block.predecessors}
        for phi in (instruction for instruction in block.instructions if instruction.opcode == "phi"):
            late: dict[str, str] = {}
            for name, label in zip(phi.operands, phi.labels, strict=True):
                definition = body.definitions.get(name) if isinstance(name, str) and label in sources else None
                if definition and not reaches_edge(body, definition, subject.homes[definition], sources[label], block):
                    late.setdefault(str(name), label)
            for name, label in late.items():
                yield phi, name, f"{name} does not dominate this use: the edge from {label} can be reached without it"

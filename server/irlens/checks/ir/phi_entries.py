"""A phi whose entries are not its block's incoming edges."""

from collections import Counter
from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Rule
from irlens.checks.ir.phi_fixes import phi_fixes
from irlens.checks.ir.subject import Subject, report
from irlens.ir.blocks import Block
from irlens.ir.values import Instruction

RULE = Rule(
    "phi-entries",
    "error",
    "The entries of a phi do not match the predecessors of its block",
    """\
A phi has exactly one entry for each edge into its block. A `switch` with two cases that lead there makes two edges,
whose entries must have the same value.

```llvm
join:    ; preds = %then, %else
  %x = phi i32 [ 1, %then ]    ; no entry for %else
```

The quick fixes add the missing entries, with a zero of the phi's type, and drop those that are too many. If one
entry names the wrong block and one predecessor has none, the first fix relabels that entry.
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    body = subject.body
    if not subject.repeated.isdisjoint(body.by_label):
        return
    for block in body.blocks:
        phis = [instruction for instruction in block.instructions if instruction.opcode == "phi"]
        incoming = sorted(subject.edges.get(block.label, ())) if phis else []
        for phi in phis:
            if sorted(phi.labels) != incoming and all(label in body.by_label for label in phi.labels):
                yield from _mismatch(subject, block, phi, Counter(incoming))


def _mismatch(subject: Subject, block: Block, phi: Instruction, edges: Counter[str]) -> Iterator[Finding]:
    """One finding, as an entry that names the wrong block is both one too many and one too few."""
    by_label = subject.body.by_label
    missing = edges - Counter(phi.labels)
    extra = Counter(label for label in phi.labels if _is_settled(subject, by_label[label])) - edges
    faults = []
    if extra:
        reason = "more entries than edges" if any(edges[label] for label in extra) else "an entry but no edge"
        faults.append(f"has {reason} from {', '.join(extra)} to {block.label}")
    if missing:
        repeats = any(edges[label] > 1 for label in missing)
        faults.append(f"lacks an entry for {', '.join(missing)}" + (": it needs one for each edge" if repeats else ""))
    if faults:
        span = subject.use(phi, next(iter(extra))) if extra else subject.line(phi)
        branches = [Related(f"{it} leads here", subject.line(by_label[it].instructions[-1])) for it in missing]
        fixes = tuple(phi_fixes(subject, phi, missing, extra))
        yield report(RULE, f"this phi {', and '.join(faults)}", span, *branches, fixes=fixes)


def _is_settled(subject: Subject, block: Block) -> bool:
    """False if its branch is broken, and might have been meant to lead here."""
    return block.terminator is not None and all(label in subject.body.by_label for label in block.terminator.labels)

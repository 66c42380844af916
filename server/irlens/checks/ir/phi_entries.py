"""A phi whose entries are not its block's incoming edges."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from irlens.checks.finding import Finding, Fix, Related, Rule, Span
from irlens.checks.ir.subject import Subject, report
from irlens.checks.spans import span_between
from irlens.ir.blocks import Block
from irlens.ir.types import I1, FloatType, IntType, PointerType, TargetType, Type
from irlens.ir.values import Instruction
from irlens.syntax.mentions import Role
from irlens.syntax.names import decode
from irlens.syntax.tokens import TokenKind, tokenize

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

The quick fixes add the missing entries, with a zero of the phi's type, and drop those that are too many.
""",
)


@dataclass(frozen=True, slots=True)
class _Entry:
    """Where `[ value, %label ]` is written."""

    label: str
    value: str
    start: int
    end: int


def check(subject: Subject) -> Iterator[Finding]:
    body = subject.body
    if not subject.repeated.isdisjoint(body.by_label):
        return
    edges: dict[str, list[str]] = {}
    for block in body.blocks:
        for label in block.terminator.labels if block.terminator else ():
            edges.setdefault(label, []).append(block.label)
    for block in body.blocks:
        phis = [instruction for instruction in block.instructions if instruction.opcode == "phi"]
        incoming = sorted(edges.get(block.label, ())) if phis else []
        for phi in phis:
            if sorted(phi.labels) != incoming and all(label in body.by_label for label in phi.labels):
                yield from _mismatches(subject, block, phi, Counter(incoming))


def _mismatches(subject: Subject, block: Block, phi: Instruction, edges: Counter[str]) -> Iterator[Finding]:
    by_label, entries = subject.body.by_label, _entries(subject, phi)
    missing = edges - Counter(phi.labels)
    extra = Counter(label for label in phi.labels if _is_settled(subject, by_label[label])) - edges
    if missing:
        names = ", ".join(missing)
        branches = [Related(f"{it} leads here", subject.line(by_label[it].instructions[-1])) for it in missing]
        repeats = any(edges[label] > 1 for label in missing)
        message = f"this phi lacks an entry for {names}" + (": it needs one for each edge" if repeats else "")
        fix = Fix(f"Add an entry for {names}", (_addition(subject, phi, entries, missing),)) if entries else None
        yield report(RULE, message, subject.line(phi), *branches, fixes=(fix,) if fix else ())
    if extra:
        names = ", ".join(extra)
        reason = "more entries than edges" if any(edges[label] for label in extra) else "an entry but no edge"
        removals = tuple(_removals(subject, entries, extra))
        fixes = (Fix(f"Drop the entry for {names}", removals),) if removals else ()
        message = f"this phi has {reason} from {names} to {block.label}"
        yield report(RULE, message, subject.use(phi, next(iter(extra))), fixes=fixes)


def _is_settled(subject: Subject, block: Block) -> bool:
    """False if its branch is broken, and might have been meant to lead here."""
    return block.terminator is not None and all(label in subject.body.by_label for label in block.terminator.labels)


def _entries(subject: Subject, phi: Instruction) -> list[_Entry]:
    buffer = subject.module.buffer
    labels = {m.token.start: m.name for m in subject.mentions(phi) if m.role is Role.BLOCK and not m.owner}
    start, end = buffer.offset_of(subject.first + phi.line), buffer.line_end(subject.first + phi.last_line)
    tokens = [token for token in tokenize(buffer.data, start, end) if token.kind is not TokenKind.COMMENT]
    entries, opened = [], []
    for index, token in enumerate(tokens):
        if token.text == "[":
            opened.append(token)
        elif token.text == "]" and opened:
            opener = opened.pop()
            if label := labels.get(tokens[index - 1].start):
                value = decode(buffer.slice(opener.end, tokens[index - 2].start)).strip()
                entries.append(_Entry(label, value, opener.start, token.end))
    return entries


def _addition(subject: Subject, phi: Instruction, entries: list[_Entry], missing: Counter[str]) -> tuple[Span, str]:
    values = {entry.label: entry.value for entry in entries}
    text = "".join(f", [ {values.get(label, _zero(phi.type))}, {label} ]" for label in missing.elements())
    return span_between(subject.module, entries[-1].end, entries[-1].end), text


def _zero(t: Type) -> str:
    if isinstance(t, IntType):
        return "false" if t is I1 else "0"
    if isinstance(t, FloatType) and t.bits <= 64:
        return "0.0"
    if isinstance(t, PointerType):
        return "null"
    return "poison" if isinstance(t, TargetType) else "zeroinitializer"  # Most target types have no zero.


def _removals(subject: Subject, entries: list[_Entry], extra: Counter[str]) -> Iterator[tuple[Span, str]]:
    """Each entry goes with the comma before it, or after it if no entry is left before it."""
    left, dropped = extra.copy(), set()
    for index in reversed(range(len(entries))):
        if left[entries[index].label] > 0:
            left[entries[index].label] -= 1
            dropped.add(index)
    first_kept = min(set(range(len(entries))) - dropped, default=None)
    if first_kept is None:
        return
    for index in sorted(dropped):
        if index < first_kept:
            yield from _erased(subject, entries[index].start, entries[index + 1].start)
        else:
            yield from _erased(subject, entries[index - 1].end, entries[index].end)


def _erased(subject: Subject, start: int, end: int) -> Iterator[tuple[Span, str]]:
    buffer = subject.module.buffer
    for line in range(buffer.line_of(start), buffer.line_of(end) + 1):
        yield span_between(subject.module, max(start, buffer.offset_of(line)), min(end, buffer.line_end(line))), ""

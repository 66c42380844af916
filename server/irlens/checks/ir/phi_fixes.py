"""Edits that make a phi's entries match its block's incoming edges."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from irlens.checks.finding import Fix, Span
from irlens.checks.ir.subject import Subject
from irlens.checks.spans import span_between
from irlens.ir.types import I1, FloatType, IntType, PointerType, TargetType, Type
from irlens.ir.values import Instruction
from irlens.syntax.mentions import Role
from irlens.syntax.names import decode
from irlens.syntax.tokens import TokenKind, tokenize


@dataclass(frozen=True, slots=True)
class _Entry:
    """Where `[ value, %label ]` is written."""

    label: str
    value: str
    start: int
    end: int
    label_span: Span


def phi_fixes(subject: Subject, phi: Instruction, missing: Counter[str], extra: Counter[str]) -> Iterator[Fix]:
    entries = _entries(subject, phi)
    strays = [entry for entry in entries if entry.label in extra]
    if strays and missing.total() == extra.total() == 1:
        [label], stray = missing, strays[-1]
        if label not in phi.labels:  # Otherwise its value would have to be that of the entry which is there.
            yield Fix(f"Relabel the entry for {stray.label} as {label}", ((stray.label_span, label),))
    if removals := tuple(_removals(subject, entries, extra)):
        yield Fix(f"Drop the entry for {', '.join(extra)}", removals)
    if missing and entries:
        yield Fix(f"Add an entry for {', '.join(missing)}", (_addition(subject, phi, entries, missing),))


def for_lost_block(subject: Subject, label: str) -> list[Fix]:
    """For a block that is not defined: the fixes that suit every phi which names it."""
    users = [instruction for instruction in subject.body.instructions if label in instruction.labels]
    if any(user.opcode != "phi" for user in users):
        return []
    alike: dict[str, list[Fix]] = {}
    for phi in users:
        missing = Counter(subject.edges.get(subject.homes[phi].label, ())) - Counter(phi.labels)
        for fix in phi_fixes(subject, phi, missing, Counter({label: phi.labels.count(label)})):
            alike.setdefault(fix.title, []).append(fix)
    return [
        Fix(title, tuple(replacement for fix in fixes for replacement in fix.replacements))
        for title, fixes in alike.items()
        if len(fixes) == len(users) and not title.startswith("Add")
    ]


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
                written = span_between(subject.module, tokens[index - 1].start, tokens[index - 1].end)
                entries.append(_Entry(label, value, opener.start, token.end, written))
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

"""How two versions differ. Statements are compared as a set, since passes reorder blocks and swap arms at will."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from irlens.debuginfo.locations import Location
from irlens.features.passes.views import Placed, View

_Key = Callable[[Placed], tuple[object, ...]]


@dataclass(frozen=True, slots=True)
class Difference:
    change: Literal["removed", "added", "changed", "moved"]
    before: str | None
    after: str | None
    source: Location | None = None
    loops: int = 0  # how many more loops a moved statement is in

    @property
    def text(self) -> str:
        if self.change == "changed":
            return f"changed {self.before}  to  {self.after}"
        if self.change == "moved":
            loops = "a loop" if abs(self.loops) == 1 else f"{abs(self.loops)} loops"
            return f"moved {self.after} {'into' if self.loops > 0 else 'out of'} {loops}"
        return f"{self.change} {self.before or self.after}"


def differences(before: View | None, after: View | None, in_ir: bool = False) -> list[Difference]:
    if before and after and before.has_same_code(after):
        return []
    if in_ir:
        return list(_in_ir(before, after))
    old, new = before.statements if before else [], after.statements if after else []
    found = _paired(_surplus(old, new), _surplus(new, old))
    return sorted(found, key=lambda each: (each.source.line if each.source else 0, each.change != "removed"))


def _surplus(statements: list[Placed], others: list[Placed]) -> list[Placed]:
    """Those with no counterpart. One on the same source line is taken first."""
    for key in (_with_line, _without_line):
        own, theirs = Counter(map(key, statements)), Counter(map(key, others))
        statements, others = _less(statements, theirs, key), _less(others, own, key)
    return statements


def _with_line(placed: Placed) -> tuple[object, ...]:
    return placed.step.key, placed.loops, placed.step.source and placed.step.source.line


def _without_line(placed: Placed) -> tuple[object, ...]:
    return placed.step.key, placed.loops


def _less(statements: list[Placed], counts: Counter[tuple[object, ...]], key: _Key) -> list[Placed]:
    left = []
    for each in statements:
        counts[key(each)] -= 1
        if counts[key(each)] < 0:
            left.append(each)
    return left


def _paired(removed: list[Placed], added: list[Placed]) -> Iterator[Difference]:
    """The same statement at another depth has moved. The only one of its kind to go and to come on a line changed."""
    arrivals: dict[str, list[Placed]] = defaultdict(list)
    for each in reversed(added):
        arrivals[each.step.key].append(each)
    groups: dict[object, tuple[list[Placed], list[Placed]]] = defaultdict(lambda: ([], []))
    taken = set()
    for each in removed:
        if arrivals[each.step.key]:
            moved = arrivals[each.step.key].pop()
            taken.add(id(moved))
            yield Difference("moved", _text(each), _text(moved), moved.step.source, moved.loops - each.loops)
        else:
            groups[_group(each)][0].append(each)
    for each in added:
        if id(each) not in taken:
            groups[_group(each)][1].append(each)
    for gone, come in groups.values():
        if len(gone) == len(come):
            for old, new in zip(gone, come, strict=True):
                yield Difference("changed", _text(old), _text(new), new.step.source)
        else:
            yield from (Difference("removed", _text(each), None, each.step.source) for each in gone)
            yield from (Difference("added", None, _text(each), each.step.source) for each in come)


def _text(placed: Placed) -> str:
    step = placed.step
    return f"{step.text} ({step.comment})" if step.kind == "loop" and step.comment else step.text


def _group(placed: Placed) -> object:
    step = placed.step
    kind = {"do while": "loop", "else if": "if"}.get(step.kind, step.kind)
    return (kind, step.source.file, step.source.line) if step.source else id(placed)


def _in_ir(before: View | None, after: View | None) -> Iterator[Difference]:
    old, new = before.code if before else [], after.code if after else []
    matcher = SequenceMatcher(None, [each.key for each in old], [each.key for each in new], len(old) > 2000)
    for tag, first, last, start, end in matcher.get_opcodes():
        if tag != "equal":
            yield from (Difference("removed", each.text, None) for each in old[first:last])
            yield from (Difference("added", None, each.text) for each in new[start:end])

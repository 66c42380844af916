"""Gives debug info to a dump of one function, which refers to metadata but holds none.

Such a dump numbers its nodes afresh, so `!12` is not the last module's `!12`. The function's own variables can be
counted out exactly, and `-print-inst-debug-locs` states each location in a comment. Any other location, and an alias
tag, is that of the same instruction in the function's previous version.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.passes.stated_locations import NOWHERE, StatedLocations
from irlens.ir.metadata import Metadata
from irlens.ir.module import Function
from irlens.ir.values import Metadatum, Node, Ref

_REFERENCE = re.compile(r"!(\d+)")
_ATTACHMENT = re.compile(r",? !([A-Za-z_][-\w.]*) !(\d+)")
_STATED = re.compile(r"!dbg !(\d+)(?:, ![\w.]+ !\d+)* ; (.*:\d.*)")
_GROUP = re.compile(r" #\d+")
_RECORD = re.compile(r"\s*(?:#dbg_|(?:tail )?call void @llvm\.dbg\.)")
_LOCAL = re.compile(r'%(?:[-\w.$]+|"[^"]*")')
_DETAIL = re.compile(
    r", align \d+| align \d+|^\s*(?:%\S+ = )?(?:tail )?| (?:nsw|nuw|nneg|nusw|inbounds|exact|disjoint|samesign|noundef|"
    r"nonnull|fastcc|;.*|dereferenceable\(\d+\)|range\([^)]*\))"
)
_INTRINSIC = re.compile(r"@llvm\.[\w.]+")
_HAS_EFFECT = re.compile(r"\.(?:mem|masked|lifetime|trap|va_|stack|vp\.)|store|scatter")
_SURE, _LIKELY = 4, 1  # votes


class Carrier:
    """Follows one function from a whole module through its later dumps."""

    def __init__(self, base: Analyzer, function: Function) -> None:
        self._base = base
        self._function = function
        self._lines = function.text.decode(errors="surrogateescape").split("\n")  # with the base's numbers
        self._retained = _retained_variables(base, function)
        self._locations = StatedLocations(base, function)
        self.has_guessed = False

    def own_text(self) -> str:
        """The function in the base, with no more debug info than a later dump can be given."""
        lines = (line for line in self._lines if not _RECORD.match(line) or self._is_own(_variable(line)))
        return "\n".join(lines)

    def carried(self, text: bytes) -> str:
        """The function's next version, with the base's numbers."""
        header, *lines = _GROUP.sub("", text.decode(errors="surrogateescape")).split("\n")
        start = next((int(number) for name, number in _ATTACHMENT.findall(header) if name == "dbg"), 0)
        variables = self._matched_variables(lines) | {start + at: number for at, number in self._retained.items()}
        stated = {int(found[1]): found[2] for line in lines if (found := _STATED.search(line))}
        nodes = _matched_nodes(self._lines[1:], lines)
        nodes |= {number: self._locations.number(said, nodes.get(number)) for number, said in stated.items()}
        self.has_guessed |= bool(start) and not stated

        def attachment(found: re.Match[str]) -> str:
            number = nodes.get(int(found[2]), NOWHERE if found[1] == "dbg" else None)
            return "" if number is None else f", !{found[1]} !{number}"

        own = "" if self._function.dbg is None else f" !dbg !{self._function.dbg}"
        self._lines = [_ATTACHMENT.sub("", header).removesuffix("\r").removesuffix(" {") + own + " {"]
        for line in lines:
            if not _RECORD.match(line):
                self._lines.append(_ATTACHMENT.sub(attachment, line))
            elif (variable := variables.get(_variable(line))) is not None:
                self._lines.append(_REFERENCE.sub(f"!{NOWHERE}", line).replace(f"!{NOWHERE}", f"!{variable}", 1))
        return "\n".join(self._lines)

    def module_with(self, text: str) -> bytes:
        """The base, with this text for the function."""
        module, entity = self._base.module, self._function.entity
        added = list(self._locations.made)
        for name in dict.fromkeys(_INTRINSIC.findall(text)):
            if not module.function(name) and not _HAS_EFFECT.search(name):
                added.append(f"declare void {name}() memory(none)")
        data = module.buffer.data
        parts = (data[: entity.start], text.encode(errors="surrogateescape"), data[entity.end :])
        return b"".join(parts) + "\n".join(["", *added, ""]).encode()

    def _is_own(self, number: int) -> bool:
        variable = self._base.info.variable(number)
        owner = variable.scope.subprogram if variable and variable.scope else None
        return owner is not None and owner.scope.number == self._function.dbg

    def _matched_variables(self, lines: list[str]) -> dict[int, int]:
        """flang retains no variables. Records look much alike, so only a match that cannot be chance counts."""
        if self._retained:
            return {}
        old, new = (_records(each, len(self._function.parameters)) for each in (self._lines, lines))
        pairs = {
            pair
            for key in new
            if len(old.get(key, ())) == len(new[key])
            for pair in zip(new[key], old[key], strict=True)
        }
        counts = Counter(end for pair in pairs for end in enumerate(pair))
        return {now: then for now, then in pairs if counts[0, now] == counts[1, then] == 1 and self._is_own(then)}


def _variable(record: str) -> int:
    found = _REFERENCE.search(record)
    return int(found[1]) if found else -1


def _records(lines: list[str], parameters: int) -> dict[str, list[int]]:
    """The variables, by what their records say of them."""
    kept = {f"%{number}" for number in range(parameters)}
    made = {name: _shape(line) for line in lines if (name := line.partition(" = ")[0].strip()).startswith("%")}
    found = defaultdict(list)
    for line in filter(_RECORD.match, lines):
        said = _LOCAL.sub(lambda name: name[0] if name[0] in kept else made.get(name[0], name[0]), line)
        found[_GROUP.sub("", _REFERENCE.sub("", said))].append(_variable(line))
    return found


def _shape(line: str) -> str:
    """What stays of an instruction as values are renumbered and facts about it are added."""
    return _LOCAL.sub("%", _DETAIL.sub("", _GROUP.sub("", _ATTACHMENT.sub("", line)))).rstrip()


def _matched_nodes(before: list[str], after: list[str]) -> dict[int, int]:
    old, new = ([line for line in each if " !" in line and not _RECORD.match(line)] for each in (before, after))
    old_shapes, new_shapes = list(map(_shape, old)), list(map(_shape, new))
    votes: dict[int, Counter[int]] = defaultdict(Counter)

    def vote(then: int, now: int, weight: int) -> None:
        earlier = dict(_ATTACHMENT.findall(old[then]))
        for name, number in _ATTACHMENT.findall(new[now]):
            if name in earlier and int(earlier[name]) != NOWHERE and (weight == _SURE or name == "dbg"):
                votes[int(number)][int(earlier[name])] += weight

    removed: dict[str, list[int]] = defaultdict(list)
    added = []
    for tag, first, last, start, end in SequenceMatcher(None, old_shapes, new_shapes, len(old) > 2000).get_opcodes():
        if tag == "equal":
            for then, now in zip(range(first, last), range(start, end), strict=True):
                vote(then, now, _SURE)
            continue
        for then in range(first, last):
            removed[old_shapes[then]].append(then)
        added += [(now, range(first, last)) for now in range(start, end)]
    for now, replaced in added:
        opcode = new_shapes[now].partition(" ")[0]
        if len(moved := removed.get(new_shapes[now], [])) == 1:
            vote(moved[0], now, _SURE)
        elif replaced:  # rewritten, or inlined in place of a call
            alike = (then for then in replaced[:64] if old_shapes[then].startswith((opcode, "call", "invoke")))
            vote(next(alike, replaced[-1]), now, _LIKELY)
    return {number: counts.most_common(1)[0][0] for number, counts in votes.items()}


def _retained_variables(base: Analyzer, function: Function) -> dict[int, int]:
    """Each variable's number in the base, by how far its number lies after the subprogram's in a function's dump.

    LLVM numbers the nodes that the module's globals and named metadata lead to, and then goes depth first from the
    subprogram. How many nodes come before a variable does not depend on the order within them.
    """
    module = base.module
    subprogram = module.metadata.node(function.dbg)
    retained = module.metadata.node(subprogram.fields.get("retainedNodes")) if subprogram else None
    if not (subprogram and retained and retained.items and function.dbg is not None):
        return {}
    shared = _shared_count(base)
    if function.dbg < shared:
        return {}
    seen = {function.dbg}
    fields = ("file", "scope", "type", "declaration")
    _visit(module.metadata, [subprogram.fields.get(name) for name in fields], seen, shared)
    seen.add(retained.number or 0)
    found = {}
    for item in retained.items:
        if isinstance(item, Ref) and item.number not in seen and base.info.variable(item):
            found[len(seen)] = item.number
        _visit(module.metadata, [item], seen, shared)
    return found


def _shared_count(base: Analyzer) -> int:
    """A module's dump too numbers those nodes first, and then the attachments of its first function that has any."""
    headers = (function.text.partition(b"\n")[0].decode(errors="replace") for function in base.module.functions())
    return next((int(found[2]) for header in headers if (found := _ATTACHMENT.search(header))), 0)


def _visit(metadata: Metadata, roots: Iterable[Metadatum], seen: set[int], shared: int) -> None:
    pending = list(roots)
    for each in pending:
        if isinstance(each, Node):
            pending += _operands(each)
        elif isinstance(each, Ref) and each.number >= shared and each.number not in seen:
            seen.add(each.number)
            pending.append(metadata.node(each))


def _operands(node: Node) -> Iterator[Metadatum]:
    yield from node.fields.values()
    yield from node.items

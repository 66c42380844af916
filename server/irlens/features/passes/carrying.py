"""Gives debug info to a dump of one function, which refers to metadata but holds none.

Such a dump numbers its nodes afresh, so `!12` is not the last module's `!12`. The function's own variables can be
counted out, and `-print-inst-debug-locs` states each location in a comment. Any other location, and an alias
tag, is that of the same instruction in the function's previous version.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.passes.numberings import numberings
from irlens.features.passes.stated_locations import NOWHERE, StatedLocations
from irlens.ir.module import Function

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
        self._numberings = numberings(base, function)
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
        variables = self._counted_variables(lines, start) or self._matched_variables(lines)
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

    def _counted_variables(self, lines: list[str], start: int) -> dict[int, int]:
        """Types may have moved between functions since the base, so a numbering must be borne out by the dump."""
        records = [line for line in lines if _RECORD.match(line)]
        recorded = {_variable(line) - start for line in records}
        used = {int(number) - start for line in lines for number in _REFERENCE.findall(line)} - recorded
        fitting = [each for each in self._numberings if each.fits(recorded)]
        ending = [
            each for each in fitting if min((at for at in used if at > max(each.variables)), default=0) == each.size
        ]
        for numbering in ending or fitting:
            variables = {start + distance: number for distance, number in numbering.variables.items()}
            if ending or self._names_parameters(records, variables):
                return variables
        return {}

    def _names_parameters(self, records: list[str], variables: dict[int, int]) -> bool:
        """Whether the first record of each parameter that has one is of that very parameter."""
        said = []
        for at, parameter in enumerate(self._function.parameters, 1):
            if first := next((line for line in records if f" {parameter.name}," in line), None):
                variable = self._base.info.variable(variables.get(_variable(first)))
                said.append(variable is not None and variable.argument == at)
        return bool(said) and all(said)

    def _matched_variables(self, lines: list[str]) -> dict[int, int]:
        """Records look much alike, so only a match that cannot be chance counts."""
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

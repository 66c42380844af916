"""The units of a build or a workspace, and which of them may be linked with which."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from irlens.checks.finding import Finding
from irlens.checks.interfaces import Unit, common_size, type_layout
from irlens.checks.interfaces.findings import Definition, check_calls
from irlens.checks.lifetimes.linking import LinkedSummaries

_MAINS = ("@main", "@_QQmain")
_CMAKE_TARGET = re.compile(r"(?:.*[/\\])?CMakeFiles[/\\][^/\\]+\.dir(?=[/\\])")


class Index:
    def __init__(self) -> None:
        self._units: dict[str, Unit] = {}
        self._objects: dict[str, str] = {}
        self._links: _Links | None = None

    def update(self, unit: Unit, object_file: str | None = None) -> None:
        """`object_file` is what a build makes of a source file, whose own name does not tell its target."""
        self._units[unit.file] = unit
        self._objects[unit.file] = object_file or unit.file
        self._links = None

    def remove(self, file: str) -> None:
        self._units.pop(file, None)
        self._objects.pop(file, None)
        self._links = None

    def symbols(self) -> Iterator[tuple[str, str, int, bool]]:
        """The file, symbol and line of each function that is defined, and whether other files can call it."""
        for unit in self._units.values():
            for symbol, (line, procedure) in unit.definitions.items():
                yield unit.file, symbol, line, procedure.is_exported

    def check(self, file: str) -> list[Finding]:
        """What this file's calls, variables and uses of arrays disagree with, in it or elsewhere."""
        unit = self._units.get(file)
        if not unit:
            return []
        links = self._links = self._links or _Links(self._units, self._objects)
        findings = list(
            check_calls(unit, lambda symbol: links.definitions(unit, symbol), partial(links.are_rivals, unit))
        )
        mismatched = {finding.span.line for finding in findings}  # What such a callee does is beside the point.
        uses = (finding for finding in links.linked.check(unit) if finding.span.line not in mismatched)
        return [*findings, *links.check_blocks(unit), *uses]

    @property
    def faults(self) -> list[str]:
        """Inside irlens, in the checks so far."""
        return self._links.linked.faults if self._links else []

    def calls_without_definition(self) -> int:
        links = self._links = self._links or _Links(self._units, self._objects)
        calls = (
            (unit, call)
            for unit in self._units.values()
            for _, caller in unit.definitions.values()
            for call in caller.calls
        )
        return sum(not links.definitions(unit, call.symbol) for unit, call in calls)


class _Links:
    """No link command is at hand, so programs are told apart by their main programs and CMake's folders."""

    def __init__(self, units: dict[str, Unit], objects: dict[str, str]) -> None:
        self._libraries = {file: _library(objects[file]) for file in units}
        self._units = {file: units[file] for file in sorted(units)}
        self._definers: dict[str, list[Unit]] = defaultdict(list)
        self._holders: dict[str, list[Unit]] = defaultdict(list)
        for unit in self._units.values():
            for symbol, (_, procedure) in unit.definitions.items():
                if procedure.interface:
                    self._definers[symbol].append(unit)
            for symbol in unit.blocks:
                self._holders[symbol].append(unit)
        self._mains = [unit for unit in self._units.values() if any(main in unit.definitions for main in _MAINS)]
        targets = {file: _target(objects[file]) for file in units}
        programs = {targets[main.file] for main in self._mains}
        self._program = {file: target for file, target in targets.items() if target in programs}
        self._uneven = {symbol for symbol, holders in self._holders.items() if _is_uneven(symbol, holders)}
        self._reached: dict[str, set[str]] = {}
        self.linked = LinkedSummaries(self._units, self._suppliers)

    def definitions(self, unit: Unit, symbol: str) -> list[Definition]:
        found = ((other.file, *other.definitions[symbol]) for other in self._suppliers(unit, symbol))
        return [Definition(file, line, piece.interface) for file, line, piece in found if piece.interface]

    def are_rivals(self, caller: Unit, suited: Definition, other: Definition) -> bool:
        """Whether the linker may as well give the call `other`, as when one of the two is a stale object's."""
        if self._libraries[suited.file] == self._libraries[other.file] is not None:
            return True
        if self._libraries[suited.file] == self._libraries[caller.file] is not None:
            return False
        one, another = suited.interface.source, other.interface.source
        return len(self._mains) < 2 or bool(
            one and another and (one.file, one.directory) == (another.file, another.directory)
        )

    def check_blocks(self, unit: Unit) -> Iterator[Finding]:
        for symbol, (line, block) in unit.blocks.items():
            is_bound = block.is_fortran and not block.is_common
            if symbol in self._uneven or is_bound:
                peers = (other for other in self._holders[symbol] if other is not unit and self._linked(unit, other))
                others = [(peer.file, *peer.blocks[symbol]) for peer in peers]
                if finding := common_size.check(line, block, others) or type_layout.check_variable(line, block, others):
                    yield finding

    def _suppliers(self, unit: Unit, symbol: str) -> list[Unit]:
        """A definition in the file itself comes first, then one in its own program, then any that it may meet."""
        if symbol in unit.definitions:
            return [unit]
        program = self._program.get(unit.file)
        definers = self._definers.get(symbol, [])
        if not program:
            return definers
        own = [other for other in definers if self._program.get(other.file) == program]
        return own or [other for other in definers if other.file not in self._program]

    def _linked(self, one: Unit, other: Unit) -> bool:
        programs = self._program.get(one.file), self._program.get(other.file)
        if all(programs):
            return programs[0] == programs[1]
        if len(self._mains) < 2:
            return True
        return any({one.file, other.file} <= self._reach(root) for root in (one, other, *self._mains))

    def _reach(self, root: Unit) -> set[str]:
        """The files that are sure to be linked with this one: each is the only supplier of something needed."""
        if root.file not in self._reached:
            reached, pending = {root.file}, [root]
            while pending:
                callers = pending.pop().definitions.values()
                for symbol in {call.symbol for _, caller in callers for call in caller.calls}:
                    suppliers = self._suppliers(root, symbol)
                    if len(suppliers) == 1 and suppliers[0].file not in reached:
                        reached.add(suppliers[0].file)
                        pending.append(suppliers[0])
            self._reached[root.file] = reached
        return self._reached[root.file]


def _target(file: str) -> str:
    """The folder of the CMake target that an object belongs to, or else the file itself."""
    found = _CMAKE_TARGET.match(file)
    return found[0] if found else file


def _library(file: str) -> str | None:
    """The CMake target or the archive that holds an object."""
    found = _CMAKE_TARGET.match(file)
    return found[0] if found else file.partition("(")[0] if file.endswith(")") else None


def _is_uneven(symbol: str, holders: list[Unit]) -> bool:
    return len({unit.blocks[symbol][1].size for unit in holders}) > 1

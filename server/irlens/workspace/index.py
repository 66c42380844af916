"""The units of a build or a workspace, and which of them may be linked with which."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from irlens.checks.finding import Finding, Related
from irlens.checks.interfaces import Unit, common_size, type_layout
from irlens.checks.interfaces.findings import Definition, check_calls
from irlens.checks.lifetimes.linking import LinkedSummaries
from irlens.debuginfo.stamps import whole_path

_MAINS = ("@main", "@_QQmain")
_MOST_RIVALS = 16  # files whose definitions are tried in turn, as each costs a pass over the build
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
        uses = (finding for finding in links.check_uses(unit) if finding.span.line not in mismatched)
        return [*findings, *links.check_blocks(unit), *uses]

    @property
    def faults(self) -> list[str]:
        """Inside irlens, in the checks so far."""
        return self._links.faults() if self._links else []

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
        self._objects = objects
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
        self._summaries: dict[str | None, LinkedSummaries] = {None: LinkedSummaries(self._units, self._nearest)}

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

    def faults(self) -> list[str]:
        return [fault for summaries in self._summaries.values() for fault in summaries.faults]

    def check_uses(self, unit: Unit) -> Iterator[Finding]:
        """A callee with two bodies is not followed, so each is then tried: a stale object must not hide a fault."""
        found = list(self._summaries[None].check(unit))
        yield from found
        places = {(finding.code, finding.span.line) for finding in found}
        contested: dict[str, str] = {}
        for _, caller in unit.definitions.values():
            for symbol in caller.summary.callees if caller.summary else ():
                if rivals := self._rival_bodies(unit, symbol):
                    files = " and ".join(rival.file for rival in rivals[:2])
                    why = f"{rivals[0].interface.name} is defined differently in {files} (is one stale?)"
                    contested = {rival.file: why for rival in rivals} | contested
        for file, why in contested.items():
            if file not in self._summaries and len(self._summaries) <= _MOST_RIVALS:
                self._summaries[file] = LinkedSummaries(self._units, partial(self._preferring, file))
            for finding in self._summaries[file].check(unit) if file in self._summaries else ():
                if (place := (finding.code, finding.span.line)) not in places:
                    places.add(place)
                    note = Related(f"this holds with the definitions in {file}; {why}", finding.span, finding.source)
                    yield replace(finding, related=(*finding.related, note))

    def _rival_bodies(self, unit: Unit, symbol: str) -> list[Definition]:
        """Of a Fortran procedure, if they differ and the linker may as well choose any."""
        suppliers = self._nearest(unit, symbol)
        if len(suppliers) < 2:
            return []
        first, *others = (each.definitions[symbol][1].summary for each in suppliers)
        if not first or not first.is_fortran or all(other == first for other in others):
            return []
        files = {each.file for each in suppliers}
        libraries = {self._libraries[file] or file for file in files}
        if len(self._mains) > 1 and len(libraries) > 1:  # Each program may have its own variant, such as one with MPI.
            return []
        found = [each for each in self.definitions(unit, symbol) if each.file in files]
        are_rivals = (self.are_rivals(unit, *pair) for it in found[1:] for pair in ((found[0], it), (it, found[0])))
        return found if all(are_rivals) else []

    def _preferring(self, file: str, unit: Unit, symbol: str) -> list[Unit]:
        suppliers = self._nearest(unit, symbol)
        return [each for each in suppliers if each.file == file] or suppliers

    def _nearest(self, unit: Unit, symbol: str) -> list[Unit]:
        """Of one source that is built in several folders, as for Debug and Release, the copies beside the caller."""
        suppliers = self._suppliers(unit, symbol)
        if len(suppliers) < 2 or len({_origin(each, symbol) for each in suppliers}) > 1:
            return suppliers
        above = set(PurePath(self._objects[unit.file]).parents)
        shared = [len(above.intersection(PurePath(self._objects[each.file]).parents)) for each in suppliers]
        most = max(shared)
        return [each for each, count in zip(suppliers, shared, strict=True) if count == most]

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
                    suppliers = self._nearest(root, symbol)
                    if len(suppliers) == 1 and suppliers[0].file not in reached:
                        reached.add(suppliers[0].file)
                        pending.append(suppliers[0])
            self._reached[root.file] = reached
        return self._reached[root.file]


def _origin(unit: Unit, symbol: str) -> str:
    """The source file of a definition, or without debug info the unit's own."""
    interface = unit.definitions[symbol][1].interface
    source = interface and interface.source
    return whole_path(source.file, source.directory) if source else unit.file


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

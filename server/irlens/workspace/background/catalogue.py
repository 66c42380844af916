"""The cross-file index of an editor's workspace, in which an open document stands in for its file on disk."""

from itertools import islice
from pathlib import Path

from irlens.checks.finding import Finding
from irlens.checks.interfaces import Unit
from irlens.features.navigation.outline import display_name
from irlens.workspace.background.messages import WorkspaceSymbol
from irlens.workspace.index import Index

MOST_SYMBOLS = 1000


class Catalogue:
    def __init__(self) -> None:
        self.version = 0  # changes with the contents
        self._index = Index()
        self._on_disk: dict[str, Unit] = {}
        self._open: dict[str, Unit] = {}

    def update_open(self, file: str, unit: Unit | None) -> None:
        self._update(self._open, file, unit)

    def update_on_disk(self, file: str, unit: Unit | None) -> None:
        self._update(self._on_disk, file, unit)

    def check(self, file: str) -> list[Finding]:
        return self._index.check(file) if file in self._open else []

    def check_listing(self, unit: Unit) -> list[Finding]:
        """A listing may be older than the object that it was made from, so no other file is checked against it."""
        self._index.update(unit)
        try:
            return self._index.check(unit.file)
        finally:
            self._enter(unit.file)

    def symbols(self, query: str, exact: bool) -> list[WorkspaceSymbol]:
        """Functions that are defined in files of text: an editor cannot open a line of bitcode."""

        def matches(name: str, is_exported: bool) -> bool:
            if exact:  # for a declaration, which another file's static function does not define
                return is_exported and name == query
            return query.lower() in f"{name} {display_name(name)}".lower()

        found = (
            WorkspaceSymbol(Path(file), name, line)
            for file, name, line, is_exported in self._index.symbols()
            if file.endswith(".ll") and matches(name, is_exported)
        )
        return list(islice(found, MOST_SYMBOLS))

    def _update(self, units: dict[str, Unit], file: str, unit: Unit | None) -> None:
        before = self._current(file)
        if unit:
            units[file] = unit
        else:
            units.pop(file, None)
        if self._current(file) is not before:
            self.version += 1
            self._enter(file)

    def _enter(self, file: str) -> None:
        if unit := self._current(file):
            self._index.update(unit)
        else:
            self._index.remove(file)

    def _current(self, file: str) -> Unit | None:
        return self._open.get(file) or self._on_disk.get(file)

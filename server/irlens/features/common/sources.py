"""How features see the user's source files without reading them."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Protocol

from irlens.debuginfo.locations import Location


@dataclass(frozen=True, slots=True)
class SourceLine:
    path: str
    text: str
    uri: str  # of the file


CHANGED = "(changed since the build)"


class Sources(Protocol):
    def line(self, location: Location) -> SourceLine | None:
        """None also if the file has changed since the build, as another line may stand there now."""

    def is_changed(self, location: Location) -> bool: ...

    def path(self, location: Location) -> PurePath | None: ...


class _NoSources:
    def line(self, location: Location) -> SourceLine | None:
        return None

    def is_changed(self, location: Location) -> bool:
        return False

    def path(self, location: Location) -> PurePath | None:
        return None


NO_SOURCES: Sources = _NoSources()


def quotation(sources: Sources, location: Location) -> str:
    """The code at a place, or why it is not shown. Empty if the file is not at hand."""
    line = sources.line(location)
    return line.text.strip() if line else CHANGED if sources.is_changed(location) else ""


def file_name(path: str) -> str:
    """The last component of a path from debug info, which may have been written on Windows."""
    return path.replace("\\", "/").rpartition("/")[2]


def place(location: Location) -> str:
    """Line 0 marks code that the optimiser merged from several lines."""
    return f"{file_name(location.file)}:{location.line}" if location.line else file_name(location.file)

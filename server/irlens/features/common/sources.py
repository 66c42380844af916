"""How features see the user's source files without reading them."""

from dataclasses import dataclass
from typing import Protocol

from irlens.debuginfo.locations import Location


@dataclass(frozen=True, slots=True)
class SourceLine:
    path: str
    text: str
    uri: str  # of the file


class Sources(Protocol):
    def line(self, location: Location) -> SourceLine | None: ...


class _NoSources:
    def line(self, location: Location) -> SourceLine | None:
        return None


NO_SOURCES: Sources = _NoSources()


def file_name(path: str) -> str:
    """The last component of a path from debug info, which may have been written on Windows."""
    return path.replace("\\", "/").rpartition("/")[2]


def place(location: Location) -> str:
    """Line 0 marks code that the optimiser merged from several lines."""
    return f"{file_name(location.file)}:{location.line}" if location.line else file_name(location.file)

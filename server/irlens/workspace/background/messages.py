"""What the server and its checker tell each other. A revision names one text of one document."""

from dataclasses import dataclass
from pathlib import Path

from irlens.checks.finding import Finding
from irlens.settings import Settings
from irlens.workspace.listings import Origin


@dataclass(frozen=True, slots=True)
class Configure:
    settings: Settings
    roots: tuple[Path, ...]


@dataclass(frozen=True, slots=True)
class Open:
    uri: str
    revision: int
    path: Path | None
    data: bytes
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    uri: str
    revision: int
    start: int
    end: int
    new: bytes


@dataclass(frozen=True, slots=True)
class Close:
    uri: str


@dataclass(frozen=True, slots=True)
class Focus:
    """The user is looking at these lines."""

    uri: str
    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Verify:
    """Run LLVM's verifier, whatever the size."""

    uri: str


@dataclass(frozen=True, slots=True)
class DiskChanged:
    file: str | None = None  # if it is known to be this one alone


@dataclass(frozen=True, slots=True)
class FindSymbols:
    id: int
    query: str
    exact: bool


# From the checker


@dataclass(frozen=True, slots=True)
class Report:
    """All that is known so far. Until a function has been checked again, its earlier findings stand."""

    uri: str
    revision: int
    findings: tuple[Finding, ...]
    omitted: int  # findings over the limit, but for hints


@dataclass(frozen=True, slots=True)
class Rebuilt:
    """Files that may hold IR have changed on disk, and are now at rest."""


@dataclass(frozen=True, slots=True)
class WorkspaceSymbol:
    path: Path
    name: str
    line: int


@dataclass(frozen=True, slots=True)
class Symbols:
    id: int
    found: list[WorkspaceSymbol]


@dataclass(frozen=True, slots=True)
class Progress:
    task: str
    title: str
    percentage: int | None  # None when the task has ended


@dataclass(frozen=True, slots=True)
class Log:
    text: str
    is_fault: bool = False  # of irlens itself


@dataclass(frozen=True, slots=True)
class CheckerLost:
    status: int
    restarted: bool

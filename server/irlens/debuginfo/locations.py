"""Places in the source program."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Location:
    file: str  # as the debug info has it: untrusted, and perhaps relative to `directory`
    directory: str
    line: int
    column: int = 0
    function: str | None = None
    inlined_at: Location | None = None

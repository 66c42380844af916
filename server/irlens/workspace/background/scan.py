"""One pass over the workspace's folders, in a process of its own. It summarises the files that have changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

from irlens.checks.interfaces import Unit
from irlens.settings import Settings
from irlens.workspace.background.messages import Log
from irlens.workspace.background.process import Inbox, Send
from irlens.workspace.background.progress import Meter
from irlens.workspace.cache.modules import summarized_once
from irlens.workspace.cache.store import default_store
from irlens.workspace.inputs import Input, InputError, find_inputs
from irlens.workspace.parallel import map_inputs

MOST_FILES = 20_000
LARGEST_FILE = 100_000_000  # bytes

Stamp: TypeAlias = tuple[int, int]  # a file's size and time


@dataclass(frozen=True, slots=True)
class Scan:
    roots: tuple[Path, ...]
    known: Mapping[str, Stamp]
    open_files: frozenset[str]


@dataclass(frozen=True, slots=True)
class Scanned:
    file: str
    stamp: Stamp | None  # None if the file has gone
    unit: Unit | None  # None also if it cannot be read


def scan(inbox: Inbox, send: Send) -> None:
    request: Scan = inbox.get()
    stamps = _stamps(_within_limits(find_inputs(map(str, request.roots)).inputs, send))
    for file in request.known.keys() - {each.name for each in stamps}:
        send(Scanned(file, None, None))
    changed = [
        each
        for each, stamp in stamps.items()
        if stamp != request.known.get(each.name) and each.name not in request.open_files
    ]
    meter = Meter("workspace", "Reading the workspace's IR", send)
    meter.advance(0, len(changed))
    summarize = partial(summarized_once, settings=Settings(), store=default_store())
    for done, (each, result) in enumerate(map_inputs(summarize, changed), 1):
        if isinstance(result, InputError):
            send(Log(f"left out of the cross-file checks: {result}"))
        send(Scanned(each.name, stamps[each], None if isinstance(result, InputError) else result))
        meter.advance(done, len(changed))


def _within_limits(inputs: list[Input], send: Send) -> list[Input]:
    kept = [each for each in inputs if each.size <= LARGEST_FILE][:MOST_FILES]
    if len(kept) < len(inputs):
        limit = f"{MOST_FILES:,} files of up to {LARGEST_FILE:,} bytes"
        send(Log(f"left out of the cross-file checks: {len(inputs) - len(kept):,} over the limit of {limit}"))
    return kept


def _stamps(inputs: list[Input]) -> dict[Input, Stamp]:
    """Taken before the files are read, so that one that is still being written is read again."""
    return {each: stamp for each in inputs if (stamp := stamp_of(each.path or each.name))}


def stamp_of(path: Path | str) -> Stamp | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns

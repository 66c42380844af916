"""Keeps the catalogue in step with the disk, whether or not the client watches files."""

import math
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from irlens.workspace.background.catalogue import Catalogue
from irlens.workspace.background.messages import DiskChanged, Log, Progress, Rebuilt
from irlens.workspace.background.process import Child, Ended, Send
from irlens.workspace.background.scan import Scan, Scanned, Stamp, scan, stamp_of
from irlens.workspace.inputs import SUFFIXES

_SETTLING = 0.3  # seconds that a compiler gets to finish writing
_AT_REST = 1.0  # seconds without a change, after which the editor is told of a build
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


class Disk:
    """`wake` puts a message in the checker's inbox, from any thread."""

    def __init__(self, catalogue: Catalogue, open_files: Callable[[], Collection[str]], send: Send, wake: Send) -> None:
        self._catalogue, self._open_files, self._send, self._wake = catalogue, open_files, send, wake
        self._roots: tuple[Path, ...] = ()
        self._observer: BaseObserver | None = None
        self._stamps: dict[str, Stamp] = {}
        self._scanner: Child | None = None
        self._scan_at = math.inf
        self._announce_at = math.inf

    def watch(self, roots: tuple[Path, ...]) -> None:
        if roots == self._roots:
            return
        # Entering every folder of a large tree takes a while.
        previous, self._roots, self._observer = self._observer, roots, Observer()
        threading.Thread(target=self._observe, args=(previous, self._observer, roots), daemon=True).start()

    def changed(self, file: str | None) -> None:
        self._announce_at = time.monotonic() + _AT_REST
        self._plan_scan(file)

    def _plan_scan(self, file: str | None) -> None:
        if (self._roots or self._stamps) and file not in self._open_files():
            self._scan_at = min(self._scan_at, time.monotonic() + _SETTLING)

    def closed(self, file: str) -> None:
        """A file is not read while it is open."""
        if any(map(Path(file).is_relative_to, self._roots)) and stamp_of(file) != self._stamps.get(file):
            self._plan_scan(file)

    def next_step(self) -> tuple[float, Callable[[], None] | None]:
        scan_at = math.inf if self._scanner else self._scan_at
        return (scan_at, self._start_scan) if scan_at <= self._announce_at else (self._announce_at, self._announce)

    def scanned(self, message: Scanned) -> None:
        if message.stamp:
            self._stamps[message.file] = message.stamp
        else:
            del self._stamps[message.file]
        self._catalogue.update_on_disk(message.file, message.unit)

    def scan_ended(self, message: Ended) -> None:
        self._scanner = None
        self._send(Progress("workspace", "", None))
        if message.status:
            self._send(Log(f"reading the workspace ended with status {message.status}", is_fault=True))

    def _announce(self) -> None:
        self._announce_at = math.inf
        self._send(Rebuilt())

    def _start_scan(self) -> None:
        self._scan_at, self._scanner = math.inf, Child(scan, self._wake)
        self._scanner.send(Scan(self._roots, dict(self._stamps), frozenset(self._open_files())))

    def _observe(self, previous: BaseObserver | None, observer: BaseObserver, roots: tuple[Path, ...]) -> None:
        if previous:
            previous.stop()
        observer.start()
        for root in roots:
            try:
                observer.schedule(_Handler(self._wake), str(root), recursive=True, event_filter=_CHANGES)
            except OSError as error:
                self._wake(Log(f"cannot watch {root} for changes: {error}"))
        self._wake(DiskChanged())


class _Handler(events.FileSystemEventHandler):
    def __init__(self, wake: Send) -> None:
        self._wake = wake

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [Path(str(path)) for path in (event.src_path, event.dest_path) if path]
        if any(path.suffix in SUFFIXES or (event.is_directory and ".git" not in path.parts) for path in paths):
            self._wake(DiskChanged(str(paths[0]) if len(paths) == 1 else None))

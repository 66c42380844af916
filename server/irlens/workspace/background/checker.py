"""The process that finds the diagnostics. It reads all its messages before each step, and sleeps when none is due."""

import gc
import math
import queue
import time
import traceback

from irlens.settings import Settings
from irlens.workspace.background import messages
from irlens.workspace.background.catalogue import Catalogue
from irlens.workspace.background.checkup import Checkup
from irlens.workspace.background.disk import Disk
from irlens.workspace.background.process import Ended, Inbox, Send
from irlens.workspace.background.scan import Scanned
from irlens.workspace.builds import watched_folders
from irlens.workspace.collector import collect_between_functions, give_back_large_blocks, tune_for_one_pass


def check_documents(inbox: Inbox, send: Send) -> None:
    tune_for_one_pass()
    give_back_large_blocks()
    checker = _Checker(send, inbox.put)
    while True:
        pause = checker.step() if inbox.empty() else 0
        try:
            message = inbox.get(timeout=None if pause == math.inf else pause)
        except queue.Empty:
            continue
        checker.receive(message)
        del message  # It may hold a whole file.


class _Checker:
    def __init__(self, send: Send, wake: Send) -> None:
        self._send, self._wake = send, wake
        self._configuration = messages.Configure(Settings(), ())
        self._catalogue = Catalogue()
        self._checkups: dict[str, Checkup] = {}  # the one that the user saw last is last
        self._disk = Disk(self._catalogue, self._open_files, send, wake)

    def step(self) -> float:
        """Takes the most urgent step that is due, and returns the seconds until the next."""
        soonest = math.inf
        workers: list[Disk | Checkup] = [self._disk, *reversed(self._checkups.values())]
        for worker in workers:
            due, step = worker.next_step()
            if step and due <= time.monotonic():
                try:
                    step()
                except Exception:  # A step is struck off before it starts, so a fault costs its result alone.
                    self._send(messages.Log(traceback.format_exc(), is_fault=True))
                collect_between_functions(self._drop_analyses)
                return 0
            soonest = min(soonest, due)
        return max(soonest - time.monotonic(), 0)

    def receive(self, message: object) -> None:
        match message:
            case messages.Configure():
                self._configure(message)
            case messages.Open(uri):
                self._checkups[uri] = Checkup(message, self._configuration, self._catalogue, self._send, self._wake)
            case messages.Edit(uri):
                self._attend(uri).edit(message)
            case messages.Focus(uri):
                self._attend(uri).focus(message)
            case messages.Verify(uri):
                self._attend(uri).request_verification()
            case messages.Close(uri):
                self._close(uri)
                gc.collect()  # A module is full of cycles.
            case messages.FindSymbols(id, query, exact):
                self._send(messages.Symbols(id, self._catalogue.symbols(query, exact)))
            case messages.DiskChanged(file):
                self._disk.changed(file)
            case Scanned():
                self._disk.scanned(message)
            case Ended():
                self._disk.scan_ended(message)
            case messages.Log() | messages.Progress():
                self._send(message)

    def _configure(self, configuration: messages.Configure) -> None:
        self._configuration = configuration
        self._disk.watch(watched_folders(configuration.roots, configuration.settings))
        for checkup in self._checkups.values():
            checkup.configure(configuration)

    def _attend(self, uri: str) -> Checkup:
        checkup = self._checkups[uri] = self._checkups.pop(uri)
        return checkup

    def _close(self, uri: str) -> None:
        checkup = self._checkups.pop(uri)
        checkup.drop_work()
        self._catalogue.update_open(checkup.document.file, None)
        self._disk.closed(checkup.document.file)

    def _drop_analyses(self) -> None:
        for checkup in self._checkups.values():
            checkup.document.analyzer.drop_analyses()

    def _open_files(self) -> list[str]:
        return [checkup.document.file for checkup in self._checkups.values() if not checkup.document.origin]

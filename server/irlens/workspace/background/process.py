"""A child process of low priority that exchanges pickled messages, and ends with its parent.

`multiprocessing` would hand the child the protocol's standard output, and start a further process to track resources.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any, NoReturn, TypeAlias, cast

import psutil

Send: TypeAlias = Callable[[object], object]
Inbox: TypeAlias = "queue.SimpleQueue[Any]"

_PIPE_BYTES = 1 << 20
_SWITCH_INTERVAL = 0.0005  # seconds that a busy child's listener waits for its turn, for each pipeful


@dataclass(frozen=True, slots=True)
class Ended:
    """The last message from a child that was not stopped."""

    status: int


class Child:
    """Runs `main(inbox, send)` in a new process. `receive` is called, from a thread, with all that it sends."""

    def __init__(self, main: Callable[[Inbox, Send], None], receive: Send) -> None:
        # -P keeps the working directory, which may be an untrusted workspace, off the import path.
        command = [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.run_as_child()"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._handle = psutil.Process(self._process.pid)
        _lower_priority(self._handle)
        self._outbox: Inbox = queue.SimpleQueue()
        self._stopped = False
        self.send(main)
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, args=(receive,), daemon=True).start()

    def send(self, message: object) -> None:
        """Never blocks. The message must not change afterwards."""
        self._outbox.put(message)

    def stop(self) -> None:
        self._stopped = True
        _kill([*_descendants(self._handle), self._handle])

    def _write(self) -> None:
        with contextlib.suppress(OSError), cast(IO[bytes], self._process.stdin) as pipe:  # `_read` tells of its death.
            for message in iter(self._outbox.get, None):
                _dump(message, pipe)
                del message  # It may hold a whole file.

    def _read(self, receive: Send) -> None:
        with cast(IO[bytes], self._process.stdout) as pipe:
            for message in _load(pipe):
                if not self._stopped:
                    receive(message)
        self._outbox.put(None)
        status = self._process.wait()
        if not self._stopped:
            receive(Ended(status))


def exit_with_children(status: int) -> NoReturn:
    """Ends this process and all below it. It frees nothing first: for a large module that takes seconds."""
    _kill(_descendants(psutil.Process()))
    os._exit(status)


def run_as_child() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent's end is the signal.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    widen_pipe(source)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    inbox: Inbox = queue.SimpleQueue()

    def listen() -> None:
        try:
            for message in _load(source):
                inbox.put(message)
                del message
        finally:
            exit_with_children(1)

    def send(message: object) -> None:
        try:
            _dump(message, sink)
        except BrokenPipeError:
            exit_with_children(1)

    threading.Thread(target=listen, daemon=True).start()
    inbox.get()(inbox, send)
    exit_with_children(0)


def widen_pipe(pipe: IO[bytes]) -> None:
    """So that a whole file crosses it in few steps, and the sender goes on while a piece is being read."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # It may be a socket.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _lower_priority(process: psutil.Process) -> None:
    """Below the server's, but not so far that a build in the background would hold up the diagnostics."""
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(min(process.nice() + 5, 19))


def _dump(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _load(pipe: IO[bytes]) -> Iterator[object]:
    with contextlib.suppress(EOFError, pickle.UnpicklingError):  # The other side has gone, perhaps in mid-message.
        while True:
            yield pickle.load(pipe)


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return process.children(recursive=True)
    except psutil.NoSuchProcess:
        return []


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()

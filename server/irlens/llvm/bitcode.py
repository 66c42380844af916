"""Bitcode to text. One child serves many modules, since starting it takes longer than reading a typical object."""

import atexit
import os
import pickle
import re
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, NamedTuple, cast

from irlens.llvm.child import LLVMError

_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")  # bare, and in the wrapper that Darwin uses
_VERSIONS = re.compile(r"Producer: '[^'\d]*(\d+)[^']*' Reader: 'LLVM (\d+)")
_BASE_SECONDS = 60
_SLOWEST_RATE = 100_000  # bytes of bitcode a second; LLVM reads some millions
_LARGE = 4_000_000  # bytes of bitcode, after which the child is ended to give its memory back


class Listing(NamedTuple):
    text: bytes
    verified: bool  # LLVM's verifier is known to accept it


class _Child:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._starter = 0  # A forked worker must not talk to its parent's child.
        self._lock = threading.Lock()
        atexit.register(self._end)

    def ask(self, data: bytes) -> tuple[bytes, bool] | str:
        with self._lock:
            if self._starter != os.getpid():
                self._process, self._starter = None, os.getpid()
            if self._process and self._process.poll() is not None:
                self._end()
            process = self._process = self._process or _start()
            watchdog = threading.Timer(_BASE_SECONDS + len(data) / _SLOWEST_RATE, process.kill)
            watchdog.start()
            is_reusable = False
            try:
                requests, answers = cast(tuple[IO[bytes], IO[bytes]], (process.stdin, process.stdout))
                pickle.dump(data, requests)
                requests.flush()
                answer = cast(tuple[bytes, bool] | str, pickle.load(answers))
                is_reusable = len(data) < _LARGE
                return answer
            except (OSError, EOFError, pickle.UnpicklingError):
                raise LLVMError("LLVM crashed or hung on this bitcode, which may be damaged") from None
            finally:
                watchdog.cancel()
                if not is_reusable:
                    self._end()

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    # -P keeps the working directory, which may be an untrusted workspace, off the import path.
    command = [sys.executable, "-P", "-m", "irlens.llvm.bitcode_job"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


_CHILD = _Child()


def is_bitcode(start: bytes) -> bool:
    return start.startswith(_MAGIC)


def disassemble(data: bytes) -> Listing:
    """Raises `LLVMError`."""
    answer = _CHILD.ask(data)
    if isinstance(answer, str):
        raise LLVMError(_explain(answer))
    return Listing(*answer)


def _explain(message: str) -> str:
    versions = _VERSIONS.search(message)
    if versions and int(versions[1]) > int(versions[2]):
        return (
            f"this bitcode is from LLVM {versions[1]}, which is newer than the LLVM {versions[2]} in irlens; "
            "turn it into text with that release's llvm-dis"
        )
    return f"damaged bitcode: {message.strip().splitlines()[-1]}"

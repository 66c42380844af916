"""Bitcode to text. One child serves many modules, since starting it takes longer than reading a typical object."""

import atexit
import os
import pickle
import re
import subprocess
import threading
from contextlib import suppress
from typing import IO, NamedTuple, cast

from irlens.checks.ir.version import KNOWN
from irlens.llvm import child, tools
from irlens.llvm.bitstream import producer
from irlens.llvm.child import LLVMError, NotInstalled

_RELEASE = re.compile(r"LLVM ?(\d{1,3})")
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
        self.is_missing = False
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
                with suppress(subprocess.TimeoutExpired):
                    if process.wait(1) == child.NO_LLVMLITE:
                        self.is_missing = True
                        raise NotInstalled from None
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
    command = child.job_command("irlens.llvm.bitcode_job")
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


_CHILD = _Child()


def disassemble(data: bytes) -> Listing:
    """Raises `LLVMError`."""
    found = _RELEASE.match(producer(data))
    release = int(found[1]) if found else 0
    # An older LLVM may also misread newer bitcode in silence, so it is only the second choice.
    if release > KNOWN and (listing := _with_system_tool(data, release)):
        return listing
    try:
        if _CHILD.is_missing:
            raise NotInstalled
        answer = _CHILD.ask(data)
    except NotInstalled:
        if listing := _with_system_tool(data, release):
            return listing
        raise LLVMError(f"bitcode needs llvmlite, which is not installed, or {_needed(release)}") from None
    except LLVMError:
        if release <= KNOWN:
            raise
        answer = ""
    if not isinstance(answer, str):
        return Listing(*answer)
    if release > KNOWN:
        raise LLVMError(
            f"this bitcode is from LLVM {release}, which is newer than the LLVM {KNOWN} in irlens; "
            f"it needs {_needed(release)}"
        )
    raise LLVMError(f"damaged bitcode: {answer.strip().splitlines()[-1]}")


def _needed(release: int) -> str:
    return f"an llvm-dis of LLVM {release} or later on PATH" if release else "an llvm-dis on PATH"


def _with_system_tool(data: bytes, release: int) -> Listing | None:
    """None if there is no `llvm-dis` of that release or later."""
    found = tools.installed("llvm-dis", at_least=release)
    if not found:
        return None
    _, tool = min(found, key=lambda each: abs(each[0] - KNOWN))  # the one whose text irlens knows best
    done = child.run([tool, "-o", "-", "-"], data)
    if done.returncode:
        raise LLVMError(f"damaged bitcode: {child.crash(done)}")
    return Listing(done.stdout, verified=False)

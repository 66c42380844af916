"""Runs LLVM in a process of its own, so that its crash or hang costs one result and its memory is given back.

A job is a module of this package that imports llvmlite and ends with `serve(function)`. Nothing else imports a job.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import TypeAlias

# Is handed the running process, so that another thread can kill it once its result is no longer wanted.
OnStart: TypeAlias = Callable[[subprocess.Popen[bytes]], object]

_REFUSED = 3  # the exit status of a job whose input LLVM rejected
NO_LLVMLITE = 4  # that of a job which cannot load llvmlite: it has no wheel for some platforms
_BASE_SECONDS = 60
_SECONDS_PER_MEGABYTE = 2  # LLVM reads about ten megabytes a second


class LLVMError(Exception):
    """LLVM gave no result. The message is a sentence for the user."""


class NotInstalled(LLVMError):
    """There is no llvmlite."""


class Refused(LLVMError):
    """LLVM rejected the input. The message is LLVM's own."""


def run(
    command: Sequence[str], data: bytes, timeout: float | None = None, on_start: OnStart | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Feeds `data` to a program that shares none of this process's standard streams."""
    seconds = timeout or _BASE_SECONDS + _SECONDS_PER_MEGABYTE * len(data) // 1_000_000
    try:
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except OSError as error:
        raise LLVMError(f"cannot run {command[0]}: {error.strerror}") from None
    with child:
        try:
            if on_start:
                on_start(child)
            output, errors = child.communicate(data, seconds)
        except subprocess.TimeoutExpired:
            raise LLVMError(f"LLVM gave no answer within {seconds:g} seconds") from None
        finally:
            child.kill()
    return subprocess.CompletedProcess(command, child.returncode, output, errors)


def job_command(job: str) -> list[str]:
    # -P keeps the working directory, which may be an untrusted workspace, off the import path.
    return [sys.executable, "-P", "-m", job]


def run_job(job: str, data: bytes, timeout: float | None = None, on_start: OnStart | None = None) -> bytes:
    """What the job with this module name makes of `data`."""
    done = run(job_command(job), data, timeout, on_start)
    if done.returncode == NO_LLVMLITE:
        raise NotInstalled
    if done.returncode == _REFUSED:
        raise Refused(done.stdout.decode(errors="replace").strip())
    if done.returncode:
        raise crash(done)
    return done.stdout


def crash(done: subprocess.CompletedProcess[bytes]) -> LLVMError:
    lines = done.stderr.decode(errors="replace").strip().splitlines()
    cause = next((line for line in lines if line.startswith("LLVM ERROR")), lines[-1] if lines else "")
    return LLVMError(f"LLVM stopped with status {done.returncode}" + (f": {cause}" if cause else ""))


def serve(job: Callable[[bytes], bytes]) -> None:
    """The child's side of `run_job`. llvmlite reports rejected input as `RuntimeError`."""
    threading.Thread(target=_exit_without_parent, args=(os.getppid(),), daemon=True).start()
    try:
        result, status = job(sys.stdin.buffer.read()), 0
    except RuntimeError as error:
        result, status = str(error).encode(errors="replace"), _REFUSED
    sys.stdout.buffer.write(result)
    sys.stdout.buffer.flush()
    os._exit(status)  # Freeing a large module takes seconds and serves nobody.


def _exit_without_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)

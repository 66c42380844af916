"""Time and memory, of a process with all its children."""

import contextlib
import subprocess
import threading
import time
from collections.abc import Callable, Iterator

import psutil

_SAMPLING = 0.05  # seconds


def seconds(*steps: Callable[[], object]) -> float:
    start = time.perf_counter()
    for step in steps:
        step()
    return time.perf_counter() - start


def run_seconds(command: list[str]) -> float:
    return seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))


def megabytes(process: psutil.Process) -> float:
    """Linux's proportional set size, which counts a shared page once."""
    total = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                total += each.memory_full_info().pss
    return total / 2**20


@contextlib.contextmanager
def sampled_memory(process: psutil.Process) -> Iterator[list[float]]:
    samples, done = [0.0], threading.Event()

    def sample() -> None:
        while not done.wait(_SAMPLING):
            samples.append(megabytes(process))

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()

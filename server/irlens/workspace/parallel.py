"""Runs the same work on many modules, on all cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing.connection import wait
from typing import TypeVar

from irlens.workspace.collector import collect_after_module, tune_for_one_pass
from irlens.workspace.inputs import Input, InputError

T = TypeVar("T")

_MOST_ON_WINDOWS = 61  # it waits for no more processes at once
_WORTH_WORKERS = 100_000  # bytes; less is done sooner than a worker starts


def map_inputs(
    work: Callable[[Input], T], inputs: Sequence[Input], on_done: Callable[[Input], None] = lambda _: None
) -> Iterator[tuple[Input, T | InputError]]:
    """Each input with its result, in order. `work` must be picklable. `on_done` may be called from another thread."""
    tune_for_one_pass()  # Here too: the results live to the end.
    workers = min(len(inputs), cores())
    if workers < 2 or sum(each.size for each in inputs) < _WORTH_WORKERS:
        for each in inputs:
            result = _attempt_and_collect(work, each)
            on_done(each)
            yield each, result
        return

    def submit(each: Input) -> "Future[T | InputError]":
        future = pool.submit(_attempt_and_collect, work, each)
        future.add_done_callback(lambda _: on_done(each))
        return future

    pool = worker_pool(workers)
    try:
        # The largest go first, so that no core is left with one of them at the end.
        futures = {at: submit(inputs[at]) for at in sorted(range(len(inputs)), key=lambda at: -inputs[at].size)}
        for at, each in enumerate(inputs):
            try:
                yield each, futures.pop(at).result()
            except BrokenProcessPool:
                yield each, InputError(f"{each.name}: not read, as a worker process died (is memory short?)")
    finally:
        pool.shutdown(cancel_futures=True)


def worker_pool(
    workers: int, initializer: Callable[..., None] | None = None, initargs: tuple[object, ...] = ()
) -> ProcessPoolExecutor:
    """Its workers end quietly on Ctrl-C, and with their parent."""
    start = partial(_start_worker, initializer, initargs)
    return _Pool(workers, multiprocessing.get_context(_start_method()), start)


class _Pool(ProcessPoolExecutor):
    def submit(self, work: Callable[..., T], /, *arguments: object, **options: object) -> "Future[T]":
        """Workers start here. Ctrl-C waits until each has its own way to take it, and the pool is whole."""
        _hold_interrupts(True)
        try:
            return super().submit(work, *arguments, **options)
        finally:
            _hold_interrupts(False)


def _hold_interrupts(are_held: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if are_held else signal.SIG_UNBLOCK, {signal.SIGINT})


def _start_method() -> str:
    """A forked worker imports nothing and shares what is read already, but a fork is safe only with no other thread."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count


def _attempt(work: Callable[[Input], T], each: Input) -> T | InputError:
    try:
        return work(each)
    except InputError as error:
        return error
    except Exception as fault:  # It costs this file, and the command ends with status 2.
        return InputError(f"{each.name}: internal error: {fault!r}")


def _attempt_and_collect(work: Callable[[Input], T], each: Input) -> T | InputError:
    result = _attempt(work, each)
    collect_after_module()
    return result


def _start_worker(initializer: Callable[..., None] | None, initargs: tuple[object, ...]) -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a script's background job
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches every worker, and none should print a traceback.
    _hold_interrupts(False)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    tune_for_one_pass()
    if initializer:
        initializer(*initargs)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)

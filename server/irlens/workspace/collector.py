"""Sets the garbage collector for processes whose caches hold a million small objects.

An analysis is full of cycles, so only a collection frees it, and a full one takes tenths of a second.
"""

import gc
import sys
from collections.abc import Callable

_YOUNG = 20_000  # new objects between two collections of the youngest
_YOUNG_IN_A_REQUEST = 200_000
_YOUNG_IN_ONE_PASS = 2_500_000  # about 200 MB
_DUE = 2  # collections of the middle generation, after which a full one is worth its time
_OVERDUE = 5  # Each further one lets about ten megabytes pile up.
_YOUNG_PER_FULL = 100  # collections between functions, of which one is a full one

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # glibc's
_LARGE_BLOCK = 2 << 20  # bytes


def tune_collector() -> None:
    """Call it when the imports are done."""
    gc.freeze()
    gc.set_threshold(_YOUNG, 2, _DUE)


def tune_for_requests() -> None:
    """For the server, which collects while no request waits. The collector steps in only if that is never."""
    gc.freeze()
    gc.set_threshold(_YOUNG_IN_A_REQUEST, 0, 0)


def collect_between_requests() -> None:
    young, middle, old = gc.get_count()
    if young >= _YOUNG:
        gc.collect(2 if old >= _OVERDUE else 1 if middle >= 2 else 0)


def collect_if_due() -> None:
    if gc.get_count()[2] >= _DUE:
        gc.collect()


def tune_for_one_pass() -> None:
    """For a worker that reads each function once. Nearly all that it makes is garbage by the first collection."""
    gc.freeze()
    gc.set_threshold(_YOUNG_IN_ONE_PASS, 4, 4)


def collect_between_functions(drop_analyses: Callable[[], None]) -> None:
    """In such a worker. An analysis is freed while it is in the processor's cache, and the next reuses its memory."""
    young, collections, _ = gc.get_count()
    if young >= _YOUNG:
        drop_analyses()
        gc.collect(2 if collections >= _YOUNG_PER_FULL else 0)


def collect_after_module() -> None:
    """In such a worker, what outlives a module is the parser's caches, which have no cycles and need no second look."""
    gc.collect()
    gc.freeze()


def give_back_large_blocks() -> None:
    """Once glibc has freed one block of up to 32 MB, it keeps all later ones: here, each passing copy of a text."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
            mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BLOCK)

"""Sets the garbage collector for a long-lived process whose caches hold a million small objects.

What a cache drops is full of cycles, and only a full collection frees it. That takes tenths of a second.
"""

import gc

_YOUNG = 20_000  # new objects between two collections of the youngest
_YOUNG_IN_ONE_PASS = 2_500_000  # about 200 MB
_DUE = 2  # collections of the middle generation, after which a full one is worth its time
_OVERDUE = 5  # Each further one lets about ten megabytes pile up.


def tune_collector(*, defer: bool = False) -> None:
    """Call it when the imports are done. With `defer`, a full collection waits a while for `collect_if_due`."""
    gc.freeze()
    gc.set_threshold(_YOUNG, 2, _OVERDUE if defer else _DUE)


def collect_if_due() -> None:
    if gc.get_count()[2] >= _DUE:
        gc.collect()


def tune_for_one_pass() -> None:
    """For a worker that reads each function once. Nearly all that it makes is garbage by the first collection."""
    gc.freeze()
    gc.set_threshold(_YOUNG_IN_ONE_PASS, 4, 4)


def collect_after_module() -> None:
    """In such a worker, what outlives a module is the parser's caches, which have no cycles and need no second look."""
    gc.collect()
    gc.freeze()

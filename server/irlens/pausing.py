"""Where long work may pause for other work. Without a scheduler, which only the language server has, nothing does.

A pause may never end, and other requests run during it. So call `give_way` only where no cache is half filled.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class Scheduler:
    def give_way(self) -> None:
        pass

    def shared(self, key: Hashable, work: Callable[[], T]) -> T:
        return work()


_NEVER_PAUSES = _scheduler = Scheduler()


def use(scheduler: Scheduler) -> None:
    global _scheduler
    _scheduler = scheduler


def give_way() -> None:
    _scheduler.give_way()


def shared(key: Hashable, work: Callable[[], T]) -> T:
    """The result of `work`. If that was begun under this key and is paused, it goes on from there."""
    return _scheduler.shared(key, work)


@contextmanager
def unbroken() -> Iterator[None]:
    """For work that others must not see half done."""
    before = _scheduler
    use(_NEVER_PAUSES)
    try:
        yield
    finally:
        use(before)

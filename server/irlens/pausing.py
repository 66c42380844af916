"""Where long work may pause for other work. Only the server and its checker have a scheduler that makes it.

A pause may never end, and other requests run during it. So call `give_way` only where no cache is half filled.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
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
def scheduled_by(scheduler: Scheduler) -> Iterator[None]:
    before = _scheduler
    use(scheduler)
    try:
        yield
    finally:
        use(before)


def unbroken() -> AbstractContextManager[None]:
    """For work that others must not see half done."""
    return scheduled_by(_NEVER_PAUSES)

"""Requests take turns. Each runs on a stack of its own, so it can pause deep inside the engine, which is not async.

A thread could not be cancelled, and would need a lock on every cache. Here one thing runs at a time, and stops only
at `pausing.give_way`.
"""

import asyncio
import inspect
import time
import types
from collections.abc import Awaitable, Callable, Generator, Hashable
from typing import Any, TypeVar, cast

from greenlet import getcurrent, greenlet

from irlens import pausing

T = TypeVar("T")

_FIRST_TURN = 0.04  # seconds; most requests are done within it, and so without a pause
_TURN = 0.01
_PAUSE = 0.001  # A request takes several rounds of the event loop, so yielding for one would not let it through.
_MOST_UNFINISHED = 4


class Outdated(BaseException):
    """The text changed during a pause. It is no `Exception`, which the engine would take for a fault of its own."""


class _Request(greenlet):  # type: ignore[misc]
    is_outdated: Callable[[], bool]


class _Work(greenlet):  # type: ignore[misc]
    """It belongs to no request, so the next one carries on with what a cancelled one began."""

    outcome: Callable[[], Any]


class Turns(pausing.Scheduler):
    def __init__(self) -> None:
        self._due = 0.0
        self._unfinished: dict[Hashable, _Work] = {}

    @types.coroutine
    def run(self, handler: Callable[[], T | Awaitable[T]], is_outdated: Callable[[], bool]) -> Generator[Any, None, T]:
        """Raises `Outdated`."""

        def whole() -> T:
            result = handler()
            return cast(T, _wait(result) if inspect.iscoroutine(result) else result)

        request = _Request(whole)
        request.is_outdated, request.gr_context = is_outdated, getcurrent().gr_context
        self._due = time.monotonic() + _FIRST_TURN
        awaited = request.switch()
        while not request.dead:
            try:
                yield awaited
            except BaseException as cancellation:
                awaited = request.throw(type(cancellation), cancellation)
            else:
                self._due = time.monotonic() + _TURN
                awaited = request.switch()
        return cast(T, awaited)

    def give_way(self) -> None:
        if time.monotonic() < self._due:
            return
        current = getcurrent()
        if isinstance(current, _Work) and current.parent is not None:
            current.parent.switch()
        elif isinstance(current, _Request):
            _wait(asyncio.sleep(_PAUSE))
            if current.is_outdated():
                raise Outdated

    def shared(self, key: Hashable, work: Callable[[], T]) -> T:
        if not isinstance(getcurrent(), (_Request, _Work)):
            return work()
        if key not in self._unfinished:
            self._unfinished[key] = _begun(work)
        job = self._unfinished[key]
        while not job.dead:
            job.parent = getcurrent()
            job.switch()
            if not job.dead:
                self._forget_oldest()
                self.give_way()
        if self._unfinished.get(key) is job:
            del self._unfinished[key]
        return cast(T, job.outcome())

    def _forget_oldest(self) -> None:
        while len(self._unfinished) > _MOST_UNFINISHED:
            del self._unfinished[next(iter(self._unfinished))]


def _begun(work: Callable[[], object]) -> _Work:
    def run() -> None:
        outcome = asyncio.Future[object]()
        try:
            outcome.set_result(work())
        except Exception as fault:  # Each request that waits for it is to get this.
            outcome.set_exception(fault)
        cast(_Work, getcurrent()).outcome = outcome.result

    return _Work(run)


def _wait(awaitable: Awaitable[T]) -> T:
    """`await`, from a request's stack."""
    steps, loop = awaitable.__await__(), cast(greenlet, getcurrent().parent)
    try:
        awaited = steps.send(None)
        while True:
            try:
                loop.switch(awaited)
            except BaseException as cancellation:
                awaited = steps.throw(cancellation)
            else:
                awaited = steps.send(None)
    except StopIteration as done:
        return cast(T, done.value)

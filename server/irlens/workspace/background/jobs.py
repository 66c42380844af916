"""Answers one question in a process of its own: cancelling it is a kill, and its memory is given back."""

import asyncio
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, cast

from irlens.workspace.background.process import Child, Ended, Inbox, Send
from irlens.workspace.inputs import InputError

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Fault:
    trace: str


async def run_apart(job: Callable[[], T]) -> T:
    """`job` must be picklable, as a `partial` of a top-level function is. Its `InputError` is raised here."""
    loop = asyncio.get_running_loop()
    answers: asyncio.Queue[object] = asyncio.Queue()
    child = Child(_answer, lambda message: loop.call_soon_threadsafe(answers.put_nowait, message))
    child.send(job)
    try:
        answer = await answers.get()
    finally:
        child.stop()
    match answer:
        case InputError():
            raise answer
        case Ended(status):
            raise InputError(f"the process that read the file ended with status {status} (is memory short?)")
        case _Fault(trace):
            raise RuntimeError(trace)
    return cast(T, answer)


def _answer(inbox: Inbox, send: Send) -> None:
    try:
        send(inbox.get()())
    except InputError as error:
        send(error)
    except Exception:
        send(_Fault(traceback.format_exc()))

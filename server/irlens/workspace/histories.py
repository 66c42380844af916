"""The history of a line or a routine, as a text for an editor. Each takes plain values, to run in a process apart."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from irlens.features.navigation.wanted import Wanted
from irlens.features.passes.history import GUESSED_LINES, history, why_nothing
from irlens.features.passes.logs import Dump, read_dumps
from irlens.features.passes.versions import Follower
from irlens.settings import Settings
from irlens.workspace.compiled_listings import compilation
from irlens.workspace.inputs import InputError
from irlens.workspace.pass_logs import PassRun

_SETS_LEVEL = re.compile(r"-O|(-C)?opt-level=")


def history_in_log(log: bytes, wanted: Wanted, settings: Settings) -> str:
    return _text(Follower(wanted, settings), read_dumps([log]), [])


def history_by_compiling(wanted: Wanted, scratch: Path, roots: Sequence[Path], settings: Settings) -> str:
    with compilation(Path(wanted.name), scratch, roots, settings) as (job, notes):
        if not any(map(_SETS_LEVEL.match, job.command)):
            job = replace(job, command=(*job.command, "-Copt-level=2" if job.language == "rust" else "-O2"))
            notes.append("this is at -O2, as neither the file's command nor the setting compileFlags gives a level")
        run = PassRun.plan(job, wanted)
        return _text(Follower(wanted, settings, symbols=run.symbols), run.dumps(), [*notes, *run.notes])


def _text(follower: Follower, dumps: Iterable[Dump], notes: list[str]) -> str:
    lines = []
    for function, changes in groupby(history(follower, dumps), lambda change: change.function):
        lines += [f"{function}:", *(f"  {line}" for change in changes for line in change.lines())]
    if why := why_nothing(follower):
        raise InputError(why)
    if follower.has_guessed and follower.wanted.line is not None:
        notes.append(GUESSED_LINES)
    return "\n".join([*(lines or ["No pass changed it."]), *(f"\nNote: {note}" for note in notes)])

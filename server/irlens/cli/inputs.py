"""Opens the one module that a command is about."""

import re
from collections.abc import Sequence

import click

from irlens.cli import common, compiling
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.compiling.compiled_input import CompiledInput
from irlens.workspace.compiling.languages import is_source
from irlens.workspace.inputs import Input, InputError, one_input
from irlens.workspace.surroundings import analyzer_at

_POSITION = re.compile(r"(.+?):([0-9]{1,18})(?::([0-9]{1,18}))?", re.DOTALL)


def read_input(path: str, flags: Sequence[str] = ()) -> tuple[Input, bytes]:
    try:
        is_compiled = compiling.is_compiled(path)
        file = CompiledInput.of(compiling.compilation(path, flags)) if is_compiled else one_input(path)
        return file, file.read()
    except InputError as error:
        raise compiling.failure(error) from None


def open_analyzer(path: str, settings: Settings | None = None, flags: Sequence[str] = ()) -> Analyzer:
    file, data = read_input(path, flags)
    return analyzer_at(file.path, Module(data), settings or Settings())


def path_and_subject(path: str, what: str | None) -> tuple[str, str]:
    """For the arguments `PATH [WHAT]`: `grid.c:20` alone stands for `grid.c grid.c:20`."""
    if what is not None:
        return path, what
    source, _, line = path.rpartition(":")
    if not (line.isdigit() and is_source(source)):
        advice = f"Name IR or a source file that has its code first, as in grid.c {path}." if line.isdigit() else ""
        raise click.UsageError(f"Missing argument 'WHAT'. {advice}".rstrip())
    return source, path


def parse_position(text: str) -> tuple[str, int, int | None]:
    """`FILE:LINE[:COLUMN]`, with the numbers counted from 0."""
    found = _POSITION.fullmatch(text)
    if not found or int(found[2]) < 1 or int(found[3] or 1) < 1:
        raise click.BadParameter(f"{text!r} is not FILE:LINE or FILE:LINE:COLUMN, counted from 1")
    return found[1], int(found[2]) - 1, int(found[3]) - 1 if found[3] else None


def require_line(module: Module, name: str, line: int) -> bytes:
    if line >= module.buffer.line_count:
        raise common.Failure(f"{name}: the file ends before line {line + 1}")
    return module.buffer.line(line)


def report_faults(name: str, faults: list[str]) -> None:
    """A fault inside irlens leaves part of the work undone."""
    for fault in dict.fromkeys(faults):
        common.error(f"{name}: {fault}")
    if faults:
        raise SystemExit(common.INCOMPLETE)

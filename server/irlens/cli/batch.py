"""For commands that read many modules: all cores, progress on a terminal, and going on past a bad file."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import click

from irlens.cli import common, compiling
from irlens.workspace.compiling.compiled_input import CompiledInput
from irlens.workspace.inputs import Input, InputError, find_inputs
from irlens.workspace.parallel import map_inputs

T = TypeVar("T")


class Batch:
    def __init__(self, paths: Iterable[str]) -> None:
        paths = list(paths)
        found = find_inputs(path for path in paths if not compiling.is_compiled(path))
        self.inputs = found.inputs
        self.native = found.native
        self.errors: list[str] = []
        self._advice: list[str] = []
        click.get_current_context().call_on_close(self._print_advice)
        for note in found.notes:
            common.note(note)
        for error in found.errors:
            self.fail(error)
        if sources := list(filter(compiling.is_compiled, paths)):
            planned = compiling.planned(sources)
            self.inputs += map(CompiledInput.of, planned.compilations)
            for problem in planned.errors:
                self.reject(problem)

    @property
    def failed(self) -> bool:
        """Whether some work was left undone, so that the command must end with `common.INCOMPLETE`."""
        return bool(self.errors)

    def fail(self, message: str) -> None:
        common.error(message)
        self.errors.append(message)

    def reject(self, error: InputError) -> None:
        compiling.show_compiler_output(error)
        self.fail(str(error))

    def advise(self, file: Input, note: str | None) -> None:
        """Which flag would give more names. It is said once, at the end."""
        self._advice += [f"{file.name}: {note}"] if note else []

    def _print_advice(self) -> None:
        if self._advice:
            others = len(self._advice) - 1
            common.note(self._advice[0] + (f" (and {others} more)" if others else ""))

    def map(self, work: Callable[[Input], T], title: str) -> Iterator[tuple[Input, T]]:
        """Results come once all work is done, so that printing them cannot tear the progress bar."""
        with _progress(title, self.inputs) as advance:
            results = list(map_inputs(work, self.inputs, advance))
        for each, result in results:
            if isinstance(result, InputError):
                self.reject(result)
            else:
                yield each, result


@contextmanager
def _progress(title: str, inputs: list[Input]) -> Iterator[Callable[[Input], None]]:
    if len(inputs) < 2 or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console  # slow to import, and needed only on a terminal
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(f"{title} {len(inputs)} modules", total=sum(each.size for each in inputs))
        yield lambda each: bar.advance(task, each.size)

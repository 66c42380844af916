"""What lets every command take source files: the options, the scratch folder, and how a compiler's error is shown."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from irlens.cli import common
from irlens.workspace.compiling.compilation import Compilation, CompileError
from irlens.workspace.compiling.languages import is_database, is_source
from irlens.workspace.compiling.plan import OnProgress, Options, Plan, plan
from irlens.workspace.inputs import InputError

_FLAGS, _LEVEL, _DATABASE = "irlens.flags", "irlens.level", "irlens.database"
_IS_USED, _NOTES = "irlens.compiles", "irlens.notes"
_READ_NO_REMARKS = ("check", "sites", "types", "cfg", "passes", "diff")
_EPILOG = (
    "A source file in C, C++, CUDA, HIP, Fortran or Rust is compiled first, with its command in compile_commands.json "
    "if it has one. Flags after -- go to the compiler."
)


def is_compiled(path: str) -> bool:
    return is_source(path) or is_database(path)


def add_options(command: click.Command) -> None:
    """Their values reach `planned` through the context, so that a command need not know of them."""
    if command.epilog:
        return
    command.epilog = _EPILOG
    command.params += [
        click.Option(
            ["-O", "level"],
            type=click.Choice(["0", "1", "2", "3", "s", "z"]),
            multiple=True,
            help="Compile source files at this level." + (" Give two for A and B." if command.name == "diff" else ""),
            expose_value=False,
            callback=partial(_remember, _LEVEL),
        ),
        click.Option(
            ["-p", "--compile-commands"],
            type=click.Path(exists=True, path_type=Path),
            help="The compile_commands.json, or its folder, where it is not above the source or in a `build` there.",
            expose_value=False,
            callback=partial(_remember, _DATABASE),
        ),
    ]


def _remember(key: str, context: click.Context, option: click.Parameter, value: object) -> None:
    def note_if_unused() -> None:
        if not context.meta.get(_IS_USED):
            common.note(f"{option.opts[0]} had no effect: it is for source files, and none was compiled")

    if value:
        context.meta[key] = value
        context.call_on_close(note_if_unused)


def without_compiler_flags(context: click.Context, arguments: list[str]) -> list[str]:
    """Takes what follows `--` for the compiler, if something before it is compiled. Otherwise those are paths."""
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if not any(is_compiled(word) or is_source(word.rstrip("0123456789:")) for word in own):
        return arguments
    context.meta[_FLAGS] = arguments[len(own) + 1 :]
    return own


def levels() -> list[str]:
    """Each `-O` that was given, as a compiler's flag."""
    return [f"-O{level}" for level in click.get_current_context().meta.get(_LEVEL, ())]


def options(flags: Sequence[str] = ()) -> Options:
    """What the command line says, and then these flags."""
    context = click.get_current_context()
    meta, with_remarks = context.meta, context.command.name not in _READ_NO_REMARKS
    meta[_IS_USED] = True
    level = levels()[-1:]
    return Options((*meta.get(_FLAGS, ()), *level, *flags), meta.get(_DATABASE), (Path.cwd(),), with_remarks)


def planned(paths: Iterable[str], flags: Sequence[str] = ()) -> Plan:
    """Prints the notes. The compilations' files last until the command ends."""
    scratch = click.get_current_context().with_resource(tempfile.TemporaryDirectory(prefix="irlens-"))
    try:
        with _progress() as on_progress:
            made = plan(paths, Path(scratch), options(flags), on_progress)
    except KeyboardInterrupt:  # click would exit with 1, which means findings
        raise common.Failure("interrupted") from None
    said = click.get_current_context().meta.setdefault(_NOTES, set())
    for note in made.notes:
        if note not in said:
            common.note(note)
    said.update(made.notes)
    return made


def compilation(path: str, flags: Sequence[str] = ()) -> Compilation:
    """For a command that runs the compiler on one file itself. For CUDA, this is the device's code."""
    made = planned([path], flags)
    if made.errors:
        raise failure(made.errors[0])
    if is_database(path) and len(made.compilations) > 1:
        raise common.Failure(f"{path}: lists {len(made.compilations)} files, and this command reads one")
    return made.compilations[0]


def failure(error: InputError) -> common.Failure:
    show_compiler_output(error)
    return common.Failure(str(error))


def show_compiler_output(error: InputError) -> None:
    if isinstance(error, CompileError) and error.output:
        click.echo(common.safe(error.output), err=True)


@contextmanager
def _progress() -> Iterator[OnProgress]:
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    try:
        yield lambda done, total: click.echo(f"\rMaking Fortran modules: {done} of {total}", nl=False, err=True)
    finally:
        click.echo("\r\033[K", nl=False, err=True)

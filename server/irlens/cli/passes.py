"""`irlens passes`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import click

from irlens.cli import common, compiling
from irlens.cli.inputs import path_and_subject, report_faults
from irlens.features.common.markup import visible
from irlens.features.navigation.wanted import Wanted
from irlens.features.passes.history import GUESSED_LINES, Change, history, why_nothing
from irlens.features.passes.logs import Dump
from irlens.features.passes.records import change_json
from irlens.features.passes.versions import Follower
from irlens.settings import Allocator, Settings
from irlens.workspace.inputs import InputError
from irlens.workspace.pass_logs import PassRun, dumps_in_log
from irlens.workspace.surroundings import analyzer_at

_LONGEST_STATUS = 72


@click.command()
@click.argument("path")
@click.argument("what", required=False)
@click.option("--ir", "in_ir", is_flag=True, help="Compare instructions, not lifted statements.")
@common.format_option("text", "json")
@common.allocator_option
def command(path: str, what: str | None, in_ir: bool, output_format: str, allocators: tuple[Allocator, ...]) -> None:
    """List the passes that changed one routine or one source line, and how.

    PATH is a source file, or a log from -print-changed or -print-after-all. WHAT is a symbol, a name in the source, or
    SOURCE:LINE, which by itself needs no PATH.
    """
    path, what = path_and_subject(path, what)
    wanted, status = Wanted.parse(what), _show_status if sys.stderr.isatty() else lambda _: None
    shown: list[Change] = []
    try:
        symbols, dumps = _dumps(path, wanted, status)
        follower = Follower(wanted, Settings(allocators=allocators), symbols, partial(analyzer_at, Path(path)))
        for change in history(follower, _with_status(dumps, status), in_ir):
            status("")
            _print(change, shown[-1] if shown else None, output_format)
            shown.append(change)
    except InputError as error:
        status("")
        raise compiling.failure(error) from None
    except KeyboardInterrupt:  # click would exit with 1, which means findings
        raise common.Failure("interrupted") from None
    status("")
    if why := why_nothing(follower):
        raise common.Failure(f"{path}: {why}")
    if not shown:
        hint = "" if in_ir else "; --ir also shows changes that leave its statements as they were"
        common.note(f"no pass changed {wanted}{hint}")
    if follower.has_guessed and wanted.line is not None:
        common.note(GUESSED_LINES)
    report_faults(path, [fault for change in shown for fault in change.faults])


def _dumps(path: str, wanted: Wanted, status: Callable[[str], None]) -> tuple[list[str] | None, Iterable[Dump]]:
    if not compiling.is_compiled(path):
        return None, dumps_in_log(path)
    compilation = compiling.compilation(path)
    status(f"Finding {wanted} in {Path(path).name}")
    run = PassRun.plan(compilation, wanted)
    status("")
    for note in run.notes:
        common.note(note)
    status(f"Compiling {Path(path).name}")
    return run.symbols, run.dumps()


def _with_status(dumps: Iterable[Dump], status: Callable[[str], None]) -> Iterator[Dump]:
    for count, dump in enumerate(dumps, 1):
        status(f"Reading dump {count}: {dump.pass_name or 'the start'}")
        yield dump


def _show_status(text: str) -> None:
    click.echo(f"\r\033[K{visible(text)[:_LONGEST_STATUS]}", nl=False, err=True)


def _print(change: Change, previous: Change | None, output_format: str) -> None:
    if output_format == "json":
        click.echo(common.json_line(change_json(change)))
        return
    if previous is None or previous.symbol != change.symbol:
        common.echo(f"{change.function}:")
    for line in change.lines():
        common.echo(f"  {line}")

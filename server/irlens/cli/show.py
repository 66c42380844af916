"""`irlens show`."""

import re
from functools import partial

import click

from irlens.cli import common
from irlens.cli.batch import Batch
from irlens.cli.inputs import path_and_subject
from irlens.features.common.advice import debug_info_note
from irlens.features.listings.show import DETAILS, show
from irlens.features.navigation.lookup import functions_named, instructions_for_source, may_mention
from irlens.ir.module import Module
from irlens.settings import Allocator, Hints, Settings
from irlens.workspace.inputs import Input
from irlens.workspace.surroundings import analyzer_at, surroundings

_SOURCE_LINE = re.compile(r"(.+):([0-9]{1,9})")


@click.command()
@click.argument("path")
@click.argument("what", required=False)
@click.option(
    "--keep",
    type=click.Choice(DETAILS),
    multiple=True,
    help="Keep debug records, metadata attachments, attributes or the values' own numbers. May be repeated.",
)
@common.allocator_option
@common.source_map_option
def command(
    path: str, what: str | None, keep: tuple[str, ...], allocators: tuple[Allocator, ...], source_map: dict[str, str]
) -> None:
    """Print the IR of one routine or one source line, for reading.

    PATH is IR text, bitcode, an archive, a build folder or a source file. WHAT is a symbol, a name in the source, or
    SOURCE:LINE, which by itself needs no PATH.
    """
    path, what = path_and_subject(path, what)
    settings = Settings(Hints(max_length=common.LONGEST_HINT), allocators=allocators, source_map=source_map)
    batch = Batch([path])
    shown: dict[str, str] = {}  # an inline function is the same in many modules
    for file, (texts, note, faults) in batch.map(partial(_find, what, keep, settings), "Searching"):
        for text in texts:
            shown.setdefault(text, f"; {file.name}\n{text}" if len(batch.inputs) > 1 else text)
        batch.advise(file, note)
        for fault in faults:
            batch.fail(f"{file.name}: {fault}")
    if shown:
        common.echo("\n\n".join(shown.values()))
    if batch.failed:
        raise SystemExit(common.INCOMPLETE)
    if not shown and _SOURCE_LINE.fullmatch(what):
        raise common.Failure(f"{path}: no instruction comes from {what}; it has no code, or was built without -g")
    if not shown:
        raise common.Failure(f"{path}: no function named {what} is defined; if it was inlined, ask for SOURCE:LINE")


def _find(what: str, keep: tuple[str, ...], settings: Settings, file: Input) -> tuple[list[str], str | None, list[str]]:
    data = file.read()
    statement = _SOURCE_LINE.fullmatch(what)
    if statement and not may_mention(data, statement[1]):
        return [], None, []
    analyzer = analyzer_at(file.path, Module(data), settings)
    sources, remarks = surroundings(file.path, settings.source_map, analyzer.module)
    if statement:
        found = instructions_for_source(analyzer, statement[1], int(statement[2]), sources)
    else:
        found = ((function, function.body.instructions) for function in functions_named(analyzer, what))
    texts = [show(analyzer, *each, keep, sources, remarks) for each in found]
    return texts, debug_info_note(analyzer) if texts else None, analyzer.faults

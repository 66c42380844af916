"""`irlens sites`."""

from functools import partial

import click

from irlens.cli import common
from irlens.cli.batch import Batch
from irlens.features.common.abbreviations import short_function
from irlens.features.common.advice import debug_info_note
from irlens.features.common.markup import table, visible
from irlens.features.common.sources import place
from irlens.features.listings.sites import Site, sites
from irlens.settings import Allocator, Settings
from irlens.workspace.inputs import Input
from irlens.workspace.surroundings import analyzer_at


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--storage",
    type=click.Choice(["heap", "stack", "global"]),
    multiple=True,
    help="List only these allocations. May be repeated.",
)
@common.format_option("text", "json")
@common.allocator_option
@common.source_map_option
def command(
    paths: tuple[str, ...],
    storage: tuple[str, ...],
    output_format: str,
    allocators: tuple[Allocator, ...],
    source_map: dict[str, str],
) -> None:
    """List every allocation: where, what and how many.

    A PATH is IR text, bitcode, an archive, a folder of those, a source file, a compile_commands.json, or - for
    standard input.
    """
    batch = Batch(paths)
    rows = []
    for file, (found, note, faults) in batch.map(
        partial(_read, Settings(allocators=allocators, source_map=source_map)), "Reading"
    ):
        chosen = [site for site in found if not storage or site.storage in storage]
        if output_format == "json":
            for site in chosen:
                print(common.json_line({"file": file.name, **site.record}))
        else:
            rows += [_row(file, site) for site in chosen if not site.is_type_info]
        batch.advise(file, note)
        for fault in faults:
            batch.fail(f"{file.name}: {fault}")
    if rows:
        click.echo("\n".join(table([["IR", "SOURCE", "FUNCTION", "STORAGE", "WHAT"], *rows], "<<<<<", indent="")))
    if batch.failed:
        raise SystemExit(common.INCOMPLETE)


def _read(settings: Settings, file: Input) -> tuple[list[Site], str | None, list[str]]:
    analyzer = analyzer_at(file.path, file.module(), settings)
    return list(sites(analyzer)), debug_info_note(analyzer), analyzer.faults


def _row(file: Input, site: Site) -> list[str]:
    where = file.name if file.is_bitcode else f"{file.name}:{site.line + 1}"
    function = short_function(site.function or "")
    cells = [where, place(site.source) if site.source else "", function, site.storage, site.what]
    return [visible(cell) for cell in cells]

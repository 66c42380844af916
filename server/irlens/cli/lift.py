"""`irlens lift`."""

from functools import partial

import click

from irlens.cli import common
from irlens.cli.batch import Batch
from irlens.cli.inputs import path_and_subject
from irlens.features.common.advice import debug_info_note
from irlens.features.lift.lifting import lift, with_regions
from irlens.features.lift.records import lifted_json
from irlens.features.lift.steps import Lifted
from irlens.features.lift.syntax import syntax_of
from irlens.features.navigation.wanted import Wanted
from irlens.ir.module import Module
from irlens.settings import Allocator, Settings
from irlens.workspace.inputs import Input, InputError
from irlens.workspace.surroundings import analyzer_at, surroundings


@click.command()
@click.argument("path")
@click.argument("what", required=False)
@common.format_option("text", "json")
@common.allocator_option
@common.source_map_option
def command(
    path: str, what: str | None, output_format: str, allocators: tuple[Allocator, ...], source_map: dict[str, str]
) -> None:
    """Print what one routine or one source line does, in its own language.

    PATH is IR text, bitcode, an archive, a build folder or a source file. WHAT is a symbol, a name in the source, or
    SOURCE:LINE, which by itself needs no PATH.
    """
    path, what = path_and_subject(path, what)
    wanted, batch = Wanted.parse(what), Batch([path])
    work = partial(_find, wanted, Settings(allocators=allocators, source_map=source_map))
    found: dict[str, tuple[Input, Lifted]] = {}  # an inline function is the same in many modules
    for file, (functions, note, faults) in batch.map(work, "Searching"):
        for lifted in functions:
            found.setdefault(lifted.text, (file, lifted))
        batch.advise(file, note)
        for fault in faults:
            batch.fail(f"{file.name}: {fault}")
    for at, (text, (file, lifted)) in enumerate(found.items()):
        if output_format == "json":
            click.echo(common.json_line(lifted_json(lifted, file.name)))
        else:
            title = f"{syntax_of(lifted.language).comment} {file.name}\n" if len(batch.inputs) > 1 else ""
            common.echo("\n" * bool(at) + title + text)
    if batch.failed:
        raise SystemExit(common.INCOMPLETE)
    if not found:
        raise common.Failure(f"{path}: {wanted.why_absent}")


def _find(wanted: Wanted, settings: Settings, file: Input) -> tuple[list[Lifted], str | None, list[str]]:
    data = file.read()
    if not wanted.may_be_in(data):
        return [], None, []
    analyzer = analyzer_at(file.path, Module(data), settings)
    if analyzer.module.is_log:
        raise InputError(f"{file.name}: a log holds many versions; `irlens passes` says how they differ")
    sources, _ = surroundings(file.path, settings.source_map, analyzer.module)
    found: list[Lifted] = []
    for function, only in wanted.find(analyzer, sources):
        found += with_regions(analyzer, function) if only is None else filter(None, [lift(analyzer, function, only)])
    return found, debug_info_note(analyzer) if found else None, analyzer.faults

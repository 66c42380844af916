"""`irlens show`."""

from functools import partial

import click

from irlens.cli import common
from irlens.cli.batch import Batch
from irlens.cli.inputs import path_and_subject
from irlens.features.common.advice import debug_info_note
from irlens.features.listings.show import DETAILS, show
from irlens.features.navigation.wanted import Wanted
from irlens.features.passes.history import GUESSED_LINES, why_nothing
from irlens.features.passes.logs import read_dumps
from irlens.features.passes.show_log import shown_versions
from irlens.features.passes.versions import Follower
from irlens.features.passes.views import View
from irlens.ir.module import Module
from irlens.settings import Allocator, Hints, Settings
from irlens.workspace.inputs import Input, InputError
from irlens.workspace.surroundings import analyzer_at, surroundings

_Found = tuple[list[str], str | None, list[str]]  # the texts, a note, and faults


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
    SOURCE:LINE, which by itself needs no PATH. For a log of passes, each version is under the pass that made it.
    """
    path, what = path_and_subject(path, what)
    settings = Settings(Hints(max_length=common.LONGEST_HINT), allocators=allocators, source_map=source_map)
    wanted, batch = Wanted.parse(what), Batch([path])
    shown: dict[str, str] = {}  # an inline function is the same in many modules
    for file, (texts, note, faults) in batch.map(partial(_find, wanted, keep, settings), "Searching"):
        for text in texts:
            shown.setdefault(text, f"; {file.name}\n{text}" if len(batch.inputs) > 1 else text)
        batch.advise(file, note)
        for fault in faults:
            batch.fail(f"{file.name}: {fault}")
    if shown:
        common.echo("\n\n".join(shown.values()))
    if batch.failed:
        raise SystemExit(common.INCOMPLETE)
    if not shown:
        raise common.Failure(f"{path}: {wanted.why_absent}")


def _find(wanted: Wanted, keep: tuple[str, ...], settings: Settings, file: Input) -> _Found:
    data = file.read()
    module = Module(data)
    if module.is_log:
        return _in_log(wanted, keep, settings, file, data)
    if not wanted.may_be_in(data):
        return [], None, []
    analyzer = analyzer_at(file.path, module, settings)
    sources, remarks = surroundings(file.path, settings.source_map, module)
    views = (View(analyzer, *each) for each in wanted.find(analyzer, sources))
    texts = [show(analyzer, view.function, view.instructions, keep, sources, remarks) for view in views]
    return texts, debug_info_note(analyzer) if texts else None, analyzer.faults


def _in_log(wanted: Wanted, keep: tuple[str, ...], settings: Settings, file: Input, data: bytes) -> _Found:
    follower, faults = Follower(wanted, settings, analyzer=partial(analyzer_at, file.path)), []

    def shown(view: View) -> str:
        sources, _ = surroundings(file.path, settings.source_map, view.analyzer.module)
        text = show(view.analyzer, view.function, view.instructions, keep, sources)
        faults.extend(view.analyzer.faults)
        return text

    text = "\n\n".join(shown_versions(follower, read_dumps([data]), shown))
    if why := why_nothing(follower):
        raise InputError(f"{file.name}: {why}")
    return [text], GUESSED_LINES if follower.has_guessed else None, faults

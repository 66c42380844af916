"""`irlens state`, for those who work on irlens. It is not part of the stable interface."""

import click

from irlens.cli import common
from irlens.cli.inputs import open_analyzer, parse_position, report_faults
from irlens.features.common.subjects import subject_at
from irlens.settings import Allocator, Settings


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("position", metavar="FILE:LINE")
@common.allocator_option
def command(position: str, allocators: tuple[Allocator, ...]) -> None:
    """Print the engine's state at an instruction."""
    path, line, _ = parse_position(position)
    analyzer = open_analyzer(path, Settings(allocators=allocators))
    subject = subject_at(analyzer, line)
    if not (subject and subject.function and subject.instruction):
        raise common.Failure(f"{position}: there is no instruction on this line")
    common.echo(analyzer.facts(subject.function).dump(subject.instruction))
    report_faults(path, analyzer.faults)

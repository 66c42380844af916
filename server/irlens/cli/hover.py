"""`irlens hover`."""

import click

from irlens.cli import common
from irlens.cli.inputs import parse_position, read_input, report_faults, require_line
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.hover import hover
from irlens.ir.module import Module
from irlens.settings import Allocator, Settings
from irlens.workspace.surroundings import surroundings


@click.command(context_settings={"ignore_unknown_options": True})  # `-:12` is a position
@click.argument("position", metavar="FILE:LINE[:COLUMN]")
@common.format_option("text", "markdown")
@common.allocator_option
@common.source_map_option
def command(position: str, output_format: str, allocators: tuple[Allocator, ...], source_map: dict[str, str]) -> None:
    """Print what an editor shows at a position.

    Both numbers count from 1, the column in characters. Without a column, it is about the line as a whole.
    """
    path, line, column = parse_position(position)
    file, data = read_input(path)
    analyzer = Analyzer(Module(data), Settings(allocators=allocators))
    text = require_line(analyzer.module, file.name, line).decode(errors="surrogateescape")
    byte = None if column is None else len(text[:column].encode(errors="surrogateescape"))
    if found := hover(analyzer, line, byte, *surroundings(file.path, source_map, analyzer.module)):
        common.echo(found.markdown if output_format == "markdown" else found.plain)
    else:
        common.note(f"nothing is known at {position}")
    report_faults(file.name, analyzer.faults)

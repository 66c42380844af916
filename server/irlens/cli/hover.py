"""`irlens hover`."""

import os

import click

from irlens.cli import common
from irlens.cli.inputs import parse_position, read_input, report_faults, require_line
from irlens.features.hover import hover
from irlens.features.hover.from_source import source_hover
from irlens.ir.module import Module
from irlens.settings import Allocator, Settings
from irlens.workspace.compiling.languages import is_source
from irlens.workspace.surroundings import analyzer_at, surroundings


@click.command(context_settings={"ignore_unknown_options": True})  # `-:12` is a position
@click.argument("position", metavar="FILE:LINE[:COLUMN]")
@common.format_option("text", "markdown")
@common.allocator_option
@common.source_map_option
def command(position: str, output_format: str, allocators: tuple[Allocator, ...], source_map: dict[str, str]) -> None:
    """Print what an editor shows at a position.

    Both numbers count from 1, the column in characters. Without a column, it is about the line as a whole.
    In a source file, it is about the instruction that comes from there.
    """
    path, line, column = parse_position(position)
    file, data = read_input(path)
    analyzer = analyzer_at(file.path, Module(data), Settings(allocators=allocators, source_map=source_map))
    sources, remarks = surroundings(file.path, source_map, analyzer.module)
    if is_source(path):
        found = source_hover(analyzer, os.path.abspath(path), line + 1, column, sources, remarks)
    else:
        text = require_line(analyzer.module, file.name, line).decode(errors="surrogateescape")
        byte = None if column is None else len(text[:column].encode(errors="surrogateescape"))
        found = hover(analyzer, line, byte, sources, remarks)
    if found:
        common.echo(found.markdown if output_format == "markdown" else found.plain)
    else:
        common.note(f"nothing is known at {position}")
    report_faults(file.name, analyzer.faults)

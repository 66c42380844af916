"""`irlens types`."""

import difflib

import click

from irlens.cli import common
from irlens.cli.inputs import open_analyzer
from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Alias, SourceType
from irlens.features.common.advice import debug_info_note
from irlens.features.common.markup import table, visible
from irlens.features.types import type_list, type_records
from irlens.features.types.type_hover import describe_ir_type, describe_source_type
from irlens.ir.types import Type


@click.command()
@click.argument("file")
@click.argument("name", required=False)
@common.format_option("text", "json")
def command(file: str, name: str | None, output_format: str) -> None:
    """List the types that FILE uses, or print the layout of the type NAME.

    NAME is a type of the source, such as `cell`, `cell_t` or `geo::Circle`, or of the IR, such as `%struct.cell` or
    `{ i8, i32 }`.
    """
    analyzer = open_analyzer(file)
    info = analyzer.info
    if note := debug_info_note(analyzer):
        common.note(f"{file}: {note}")
    if name is None:
        entries, sources = type_list.ir_types(info), type_list.source_types(info)
        if output_format == "text":
            common.echo("\n\n".join(filter(None, [_ir_table(entries), _source_table(sources)])))
            return
        objects = [*map(type_records.ir_entry_json, entries), *map(type_records.source_type_json, sources)]
    else:
        found = _find(file, name, info)
        if output_format == "text":
            common.echo("\n\n".join(_description(type_, info) for type_ in found))
            return
        objects = list(type_records.layouts_json(found, info))
    for record in objects:
        click.echo(common.json_line(record))


def _find(file: str, name: str, info: DebugInfo) -> list[SourceType | Type]:
    if found := type_list.types_called(name, info):
        return found
    close = difflib.get_close_matches(name, set(type_list.known_names(info)))
    advice = f"did you mean {' or '.join(close)}?" if close else "without a name, this command lists them"
    raise common.Failure(f"{file}: no type is called {name}; {advice}")


def _description(type_: SourceType | Type, info: DebugInfo) -> str:
    described = describe_source_type(type_) if isinstance(type_, SourceType) else describe_ir_type(type_, info)
    place = described.location
    lines = [described.declaration + (f"  ({place.file}:{place.line})" if place else ""), *described.notes]
    return "\n".join([*map(visible, lines), *filter(None, [described.table])])


def _ir_table(entries: list[type_list.IrTypeEntry]) -> str:
    rows = [["size", "align", "uses", "IR type"]]
    for entry in entries:
        candidates = f"one of {len(entry.candidates)} source types" if entry.candidates else None
        meaning = spell(entry.source) if entry.source else entry.summary or candidates
        text = f"{entry.type}  ; {meaning}" if meaning else str(entry.type)
        rows.append([_number(entry.size), _number(entry.alignment), str(entry.uses or "unused"), visible(text)])
    return "\n".join(table(rows, ">>><", ""))


def _source_table(types: list[SourceType]) -> str:
    rows = [["size", "kind", "source type"]]
    for type_ in types:
        text = f"{type_.name} = {spell(type_.target)}" if isinstance(type_, Alias) and type_.bare.name else type_.name
        place = type_.declaration
        text += f"  ({place.file}:{place.line})" if place else ""
        rows.append([_number(type_.size), type_list.kind_of(type_), visible(text)])
    return "\n".join(table(rows, "><<", "")) if types else ""


def _number(number: int | None) -> str:
    return "-" if number is None else str(number)

"""`irlens costs`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import click

from irlens.cli import common, sarif
from irlens.cli.batch import Batch
from irlens.cli.check_places import FileSpot, shortest
from irlens.features.common.advice import debug_info_note
from irlens.features.common.markup import shorten, visible
from irlens.features.common.phrases import counted
from irlens.features.costs.lines import KINDS, Cost, LineCosts, by_line, module_costs
from irlens.features.costs.loop_passes import why_loops_are_not_judged
from irlens.features.costs.selection import Selection
from irlens.features.listings.records import Json, known
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.inputs import Input
from irlens.workspace.surroundings import analyzer_at, surroundings

_LONGEST_QUOTE = 110
_UNOPTIMISED = "this is not optimised, so its loops are not judged and it has more temporaries: build with -O2"


@dataclass(slots=True)
class _Read:
    costs: dict[Cost, FileSpot]
    note: str | None
    faults: list[str]
    is_match: bool  # it has code from the file or the routine that was asked for


@dataclass(slots=True)
class _Found:
    """Where each cost is in the source, and which module it is in."""

    places: dict[Cost, FileSpot]
    modules: dict[Cost, Input]

    def in_ir(self, cost: Cost) -> FileSpot:
        module = self.modules[cost]
        return FileSpot(module.name, None if module.is_bitcode else cost.ir_line + 1)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--file", "files", metavar="SOURCE", multiple=True, help="Only this source file's lines. May be repeated."
)
@click.option(
    "--routine", "routines", metavar="NAME", multiple=True, help="Only this routine's lines. May be repeated."
)
@click.option(
    "--kind", "kinds", type=click.Choice(list(KINDS)), multiple=True, help="Only these costs. May be repeated."
)
@common.format_option("text", "json", "sarif")
@common.source_map_option
def command(
    paths: tuple[str, ...],
    files: tuple[str, ...],
    routines: tuple[str, ...],
    kinds: tuple[str, ...],
    output_format: str,
    source_map: dict[str, str],
) -> None:
    """List source lines with their hidden allocations and copies, and what became of their loops.

    The lines to act on come first, from the deepest loops outwards. A PATH is IR text, bitcode, an archive, a build
    folder, a source file, a compile_commands.json, or - for standard input.
    """
    batch, found, is_match = Batch(paths), _Found({}, {}), False
    for file, read in batch.map(partial(_read, Selection(files, routines), source_map), "Reading"):
        found.places.update(read.costs)
        found.modules.update(dict.fromkeys(read.costs, file))
        is_match |= read.is_match
        batch.advise(file, read.note)
        for fault in read.faults:
            batch.fail(f"{file.name}: {fault}")
    if (files or routines) and not is_match and not batch.failed:
        raise common.Failure(f"no code comes from {' or '.join((*files, *routines))}, or it was built without -g")
    lines = by_line(cost for cost in found.places if not kinds or cost.kind in kinds)
    if output_format == "sarif":
        print(json.dumps(_sarif(lines, found, batch.errors), indent=2))
    elif output_format == "json":
        for line in lines:
            print(common.json_line(_record(line, found)))
    else:
        click.echo("\n".join(map(visible, _text(lines, found))))
    if batch.failed:
        raise SystemExit(common.INCOMPLETE)


def _read(selection: Selection, source_map: dict[str, str], file: Input) -> _Read:
    data = file.read()
    if not selection.may_be_in(data):
        return _Read({}, None, [], is_match=False)
    analyzer = analyzer_at(file.path, Module(data), Settings(source_map=source_map))
    sources, remarks = surroundings(file.path, source_map, analyzer.module)
    functions = selection.functions(analyzer)
    places = {}
    for cost in module_costs(analyzer, remarks, functions, selection):
        path, line = sources.path(cost.location), sources.line(cost.location)
        places[cost] = FileSpot(
            shortest(path) if path else cost.location.file, cost.location.line, text=line.text if line else None
        )
    subprograms = list(filter(None, map(analyzer.info.subprogram, functions)))
    is_plain = subprograms and not any(each.is_optimised for each in subprograms)
    note = _UNOPTIMISED if is_plain else why_loops_are_not_judged(analyzer, remarks)
    note = note if subprograms else debug_info_note(analyzer)
    return _Read(places, note, analyzer.faults, is_match=bool(functions))


def _text(lines: list[LineCosts], found: _Found) -> Iterator[str]:
    """Each cure is given once, at the first line that it is for."""
    given: set[str] = set()
    first_of_rest = next((line for line in lines if not line.costs[0].calls_for_action), None)
    for line in lines:
        if line is first_of_rest and line is not lines[0]:
            yield from ("With nothing to suggest:", "")
        place = found.places[line.costs[0]]
        depth = f", in {counted(line.depth, 'loop')}" if line.depth else ""
        yield f"{place.path}:{place.line}: {line.function}{depth}"
        if place.text:
            yield f"  | {shorten(' '.join(place.text.split()), _LONGEST_QUOTE)}"
        for cost in line.costs:
            yield f"  {cost.text}"
            if cost.cure and cost.cure not in given:
                given.add(cost.cure)
                yield f"    try: {cost.cure}"
        yield ""
    kinds = [cost.kind for line in lines for cost in line.costs]
    counts = ", ".join(f"{kinds.count(kind)} {kind}" for kind in KINDS if kind in kinds)
    yield f"{counted(len(lines), 'line')}: {counts}" if lines else "no hidden allocations, and no loops to judge"


def _record(line: LineCosts, found: _Found) -> Json:
    place = found.places[line.costs[0]]
    costs = [_cost_record(cost, found.in_ir(cost)) for cost in line.costs]
    return known(
        file=place.path, line=place.line, function=line.function, loop_depth=line.depth, text=place.text, costs=costs
    )


def _cost_record(cost: Cost, in_ir: FileSpot) -> Json:
    said = known(kind=cost.kind, text=cost.text, why=cost.why, cure=cost.cure, loop_depth=cost.depth)
    loops = [known(file=each.file, line=each.line) if each else {} for each in cost.loops]
    return {**said, "loops": loops, "ir": known(file=in_ir.path, line=in_ir.line), **cost.details}


def _sarif(lines: list[LineCosts], found: _Found, errors: list[str]) -> sarif.Json:
    rules: list[sarif.Json] = [
        {"id": kind, **dict.fromkeys(("shortDescription", "fullDescription", "help"), sarif.message(text))}
        for kind, text in KINDS.items()
    ]
    costs = [cost for line in lines for cost in line.costs]
    marks = sarif.fingerprints((found.places[each].path, each.function, each.kind, each.text) for each in costs)
    results: list[sarif.Json] = [
        {
            "ruleId": cost.kind,
            "ruleIndex": list(KINDS).index(cost.kind),
            "level": "note",
            "message": sarif.message(" ".join(filter(None, [f"{cost.text}.", cost.why, cost.cure]))),
            "locations": [sarif.location(found.places[cost])],
            "relatedLocations": [{"id": 0, **sarif.location(found.in_ir(cost)), "message": sarif.message("in the IR")}],
            "properties": {"loopDepth": cost.depth},
            **next(marks),
        }
        for cost in costs
    ]
    return sarif.log(rules, results, errors)

"""What an editor asks about whole files and builds. Each takes plain values, so that it can run in a process apart."""

from dataclasses import dataclass
from pathlib import Path

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.costs.lines import Cost, costs
from irlens.features.hints.annotate import annotated_function
from irlens.features.listings.sites import Site, sites
from irlens.features.navigation.lookup import is_in_file
from irlens.features.navigation.outline import display_name, is_compilers_table
from irlens.features.navigation.source_code import code_of_line
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.builds import Built
from irlens.workspace.documents import analyzer_within, sources_for
from irlens.workspace.inputs import InputError, decode, one_input
from irlens.workspace.listings import Origin, listing_path, write_listing
from irlens.workspace.remarks import remarks_beside


@dataclass(frozen=True, slots=True)
class Definition:
    symbol: str
    name: str
    line: int
    lines: int


@dataclass(frozen=True, slots=True)
class LineInIr:
    """Where one function has the code of a source line."""

    path: Path  # of a text: the module itself, or its listing
    origin: Origin
    function: str
    lines: list[int]
    start: int


def sites_in(data: bytes, settings: Settings, line: int | None) -> list[Site]:
    """With a `line`, of the function there alone."""
    module = Module(data)
    found = sites(Analyzer(module, settings), None if line is None else filter(None, [module.function_at(line)]))
    own = (site for site in found if not is_compilers_table(str(site.record.get("value"))))
    return sorted(own, key=lambda site: site.line)


def definitions_in(path: Path) -> list[Definition]:
    module = _read(path)
    return [
        Definition(function.name, display_name(function.name), module.line_of(function), function.line_count)
        for function in module.functions()
        if function.is_definition
    ]


def annotated_definition(path: Path, symbol: str, roots: tuple[Path, ...], settings: Settings) -> tuple[int, str]:
    """Its first line and its text."""
    module = _read(path)
    function = module.function(symbol)
    if not function or not function.is_definition:
        raise InputError(f"{path}: {symbol} is not defined here")
    analyzer = analyzer_within(path, roots, module, settings)
    text = annotated_function(analyzer, function, sources_for(path, roots, analyzer), remarks_beside(path))
    return module.line_of(function), text


def places_of(source: Path, line: int, scratch: Path, built: Built) -> list[LineInIr]:
    """`line` counts from 1. Bitcode that has such code is written out as text under `scratch`."""
    text = decode(source.read_bytes()).decode(errors="replace").split("\n") if source.is_file() else []
    found = code_of_line(built.analyzer, str(source), line, text, built.sources)
    origin = Origin(built.input.name, built.input.path or source)
    path = listing_path(origin, scratch) if built.input.is_bitcode else origin.path
    if found and built.input.is_bitcode:
        write_listing(path, bytes(built.analyzer.module.buffer.data))
    return [LineInIr(path, origin, display_name(code.function.name), code.lines, code.start) for code in found]


def costs_of(source: Path, built: Built) -> list[Cost]:
    remarks = remarks_beside(built.input.path) if built.input.path else ()
    found = (cost for line in costs(built.analyzer, remarks, source.name) for cost in line.costs)
    return [cost for cost in found if is_in_file(cost.location, str(source), built.sources)]


def _read(path: Path) -> Module:
    if not path.is_file():  # A pipe or a device might never end.
        raise InputError(f"{path}: no such file")
    return one_input(str(path)).module()

"""What an editor asks about whole files and builds. Each takes plain values, so that it can run in a process apart."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.hints.annotate import annotated_function
from irlens.features.listings.sites import Site, sites
from irlens.features.navigation.lookup import instructions_for_source, may_mention
from irlens.features.navigation.outline import display_name
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.documents import sources_for
from irlens.workspace.inputs import Input, InputError, find_inputs, one_input
from irlens.workspace.parallel import map_inputs
from irlens.workspace.remarks import remarks_beside


@dataclass(frozen=True, slots=True)
class Definition:
    symbol: str
    name: str
    line: int
    lines: int


@dataclass(frozen=True, slots=True)
class Code:
    """Where one function has the instructions of a source line."""

    path: Path
    function: str
    first: int
    last: int


def sites_in(data: bytes, settings: Settings) -> list[Site]:
    found = sites(Analyzer(Module(data), settings))
    return sorted((site for site in found if not site.is_type_info), key=lambda site: site.line)


def definitions_in(path: Path) -> list[Definition]:
    module = _read(path)
    return [
        Definition(function.name, display_name(function.name), module.line_of(function), function.line_count)
        for function in module.functions()
        if function.is_definition
    ]


def annotated_definition(path: Path, symbol: str, roots: tuple[Path, ...], settings: Settings) -> str:
    module = _read(path)
    function = module.function(symbol)
    if not function or not function.is_definition:
        raise InputError(f"{path}: {symbol} is not defined here")
    sources = sources_for(path, roots, settings)
    return annotated_function(Analyzer(module, settings), function, sources, remarks_beside(path))


def code_for_source(
    build: str, source: Path, line: int, scratch: Path, roots: tuple[Path, ...], settings: Settings
) -> list[Code]:
    """`line` counts from 1. Bitcode that has such code is written out as text under `scratch`."""
    found = find_inputs([build])
    if not found.inputs:
        raise InputError(found.errors[0])
    search = partial(_code_in, source=source, line=line, scratch=scratch, roots=roots, settings=settings)
    results = [result for _, result in map_inputs(search, found.inputs)]
    code = [each for result in results if isinstance(result, list) for each in result]
    failure = next((result for result in results if isinstance(result, InputError)), None)
    if failure and not code:
        raise failure
    return code


def _code_in(
    input: Input, source: Path, line: int, scratch: Path, roots: tuple[Path, ...], settings: Settings
) -> list[Code]:
    # Bitcode holds a file's name as plain bytes, so most of a build need not be disassembled.
    if input.is_bitcode and source.name.encode(errors="surrogateescape") not in input.raw():
        return []
    data = input.read()
    if not may_mention(data, source.name):
        return []
    module, path = Module(data), _listing_path(input, scratch) if input.is_bitcode else Path(input.name)
    sources = sources_for(input.path, roots, settings)
    code = []
    for function, instructions in instructions_for_source(Analyzer(module, settings), str(source), line, sources):
        lines = [module.line_of(function) + each.line for each in instructions if not each.debug]
        code.append(Code(path, display_name(function.name), lines[0], lines[-1]))
    if code and input.is_bitcode:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return code


def _listing_path(input: Input, scratch: Path) -> Path:
    folder = hashlib.sha256(input.name.encode(errors="surrogateescape")).hexdigest()[:12]
    return scratch / folder / f"{Path(input.name).name}.ll"


def _read(path: Path) -> Module:
    if not path.is_file():  # A pipe or a device might never end.
        raise InputError(f"{path}: no such file")
    return one_input(str(path)).module()

"""From the source to the IR: the functions of a name, and the instructions of a source line."""

import posixpath
from collections.abc import Iterator

from irlens.debuginfo.demangle import demangle, source_name
from irlens.debuginfo.locations import Location
from irlens.debuginfo.scopes import Subprogram
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.sources import NO_SOURCES, Sources, file_name
from irlens.features.common.subjects import frames
from irlens.ir.module import Function
from irlens.ir.values import Instruction
from irlens.syntax.names import name_text


def functions_named(analyzer: Analyzer, name: str) -> list[Function]:
    """The definition with this symbol, or else each that the source calls so: overloads share a name."""
    definitions = [function for function in analyzer.module.functions() if function.is_definition]
    symbol = name.removeprefix("@").strip('"')
    exact = [function for function in definitions if name_text(function.name) == symbol]
    return exact or [function for function in definitions if is_named(analyzer, function, name)]


def is_named(analyzer: Analyzer, function: Function, name: str) -> bool:
    return _is_called(analyzer, name_text(function.name), analyzer.info.subprogram(function), name)


def inlined_into(analyzer: Analyzer, name: str) -> list[Function]:
    """The definitions that hold code which was inlined from a function of this name."""
    info, metadata, name = analyzer.info, analyzer.module.metadata, name.removeprefix("@").strip('"')
    scopes = (info.scope(node) for node in metadata.search(b"distinct !DISubprogram("))
    subprograms = (scope.subprogram for scope in scopes if scope and scope.subprogram)
    wanted = {each for each in subprograms if _is_called(analyzer, each.linkage_name, each, name)}
    hosts = set()
    for node in metadata.search(b"inlinedAt: ") if wanted else ():
        if (position := info.position(node.number)) and position.scope.subprogram in wanted:
            *_, (outermost, _) = frames(info, node.number)
            if (call := info.position(outermost)) and call.scope.subprogram:
                hosts.add(call.scope.subprogram.scope.number)
    return [function for function in analyzer.module.functions() if function.is_definition and function.dbg in hosts]


def _is_called(analyzer: Analyzer, symbol: str, subprogram: Subprogram | None, name: str) -> bool:
    names = {symbol, demangle(symbol), source_name(symbol)}
    language = analyzer.info.language
    if subprogram:
        names |= {subprogram.name, subprogram.qualified_name}
        language = subprogram.language
    if language == "fortran":
        name = name.lower()
        names = {known.lower() for known in names} | {symbol.removesuffix("_")}
    return any(known == name or known.endswith(f"::{name}") for known in names)


def may_mention(data: bytes, file: str) -> bool:
    """False if no debug info in this text can be about the file. LLVM escapes names that are not plain ASCII."""
    name = file_name(file)
    return not (name.isascii() and name.isprintable()) or '"' in name or f'{name}"'.encode() in data


def instructions_for_source(
    analyzer: Analyzer, file: str, line: int, sources: Sources = NO_SOURCES
) -> Iterator[tuple[Function, list[Instruction]]]:
    """Each function's instructions that come from that line, with those of the calls inlined there."""
    info = analyzer.info
    wanted = set()
    owners = set()
    for node in analyzer.module.metadata.search(f"line: {line},".encode()):
        location = info.location(node.number) if node.kind == "DILocation" else None
        if location and location.line == line and is_in_file(location, file, sources):
            wanted.add(node.number)
            *_, (outermost, _) = frames(info, node.number)
            if (position := info.position(outermost)) and position.scope.subprogram:
                owners.add(position.scope.subprogram.scope.number)
    for function in analyzer.module.functions() if wanted else ():
        if function.is_definition and function.dbg in owners:
            found = [i for i in function.body.instructions if any(at in wanted for at, _ in frames(info, i.dbg))]
            if any(not instruction.debug for instruction in found):
                yield function, found


def lines_for_source(analyzer: Analyzer, file: str, line: int, sources: Sources = NO_SOURCES) -> list[int]:
    return [
        analyzer.module.line_of(function) + instruction.line
        for function, instructions in instructions_for_source(analyzer, file, line, sources)
        for instruction in instructions
        if not instruction.debug
    ]


def is_in_file(location: Location, file: str, sources: Sources) -> bool:
    """Whether one path ends with the other, or the location leads to that very file."""
    stated = _components(posixpath.join(location.directory, location.file))
    asked = _components(file)
    shared = min(len(stated), len(asked))
    if shared and stated[-shared:] == asked[-shared:]:
        return True
    path = sources.path(location) if stated[-1:] == asked[-1:] else None
    return path is not None and _components(str(path))[-len(asked) :] == asked


def _components(path: str) -> list[str]:
    return [part for part in posixpath.normpath(path.replace("\\", "/")).split("/") if part not in ("", ".", "..")]

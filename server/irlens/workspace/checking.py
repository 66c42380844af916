"""Checks modules on disk: each by itself in a worker, and then all against each other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from irlens.checks import run
from irlens.checks.finding import Finding
from irlens.checks.interfaces import Unit, summarize
from irlens.checks.silencing import silences
from irlens.debuginfo.locations import Location
from irlens.debuginfo.stamps import Stamps, stamps_of, whole_path
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.sources import Sources
from irlens.ir.module import Function, Module
from irlens.llvm.verifier import ask, verify
from irlens.settings import Settings
from irlens.syntax.sniff import looks_like
from irlens.workspace.collector import collect_between_functions
from irlens.workspace.index import Index
from irlens.workspace.inputs import Input
from irlens.workspace.sources import SourceFiles


@dataclass(frozen=True, slots=True)
class Checked:
    """What one module tells by itself."""

    findings: list[Finding]
    faults: list[str]
    lacks_debug_info: bool  # for the functions that it defines
    stamps: Stamps


@dataclass(frozen=True, slots=True)
class Linked:
    """What only the modules together tell."""

    findings: Mapping[str, list[Finding]]  # by module
    faults: list[str]
    calls_without_definition: int


@dataclass(frozen=True, slots=True)
class Report:
    """A finding that the user is to see."""

    input: Input
    finding: Finding
    code_line: bytes | None  # the line of IR; None for bitcode
    sources: Sources
    sources_of: Mapping[str, Sources]  # of each module, for the finding's related places


def summarize_input(each: Input, settings: Settings) -> tuple[Unit, list[str]]:
    """With the faults."""
    analyzer = Analyzer(module := each.module(), settings)
    if module.is_split:
        return Unit(each.name, {}, {}, {}), []
    return summarize(analyzer, each.name, lambda _: collect_between_functions(analyzer.drop_analyses)), analyzer.faults


def check_input(each: Input, settings: Settings) -> tuple[Checked, Unit]:
    listing = each.listing()
    module, syntax = Module(listing.text), not listing.verified
    del listing
    if module.is_split:
        return _check_parts(each.name, module, settings), Unit(each.name, {}, {}, {})
    return _check_module(each.name, module, syntax, settings)


def _check_parts(name: str, test: Module, settings: Settings) -> Checked:
    """Each file of a lit test is a module of its own, and none is linked with another."""
    texts = (
        text for title, text in test.parts() if title.endswith(".ll") or ("." not in title and looks_like(text) is None)
    )
    parts = [_check_module(name, Module(text), True, settings)[0] for text in texts]
    findings, faults = [it for part in parts for it in part.findings], [it for part in parts for it in part.faults]
    stamps = {path: stamp for part in parts for path, stamp in part.stamps.items()}
    return Checked(findings, faults, False, stamps)


def _check_module(name: str, module: Module, syntax: bool, settings: Settings) -> tuple[Checked, Unit]:
    analyzer = Analyzer(module, settings)
    verdict = ask(bytes(module.buffer.data), settings.llvm_as) if syntax else None
    # Reading every table and metadata node takes a third of the time, and finds nothing in what LLVM accepts.
    is_compilers = verdict is not None and verdict.stage == "valid" and analyzer.info.present and not settings.llvm_as
    findings = run.check_globals(analyzer, syntax=syntax and not is_compilers)

    def check(function: Function) -> None:
        collect_between_functions(analyzer.drop_analyses)
        findings.extend(run.check_function(analyzer, function, syntax=syntax, is_valid=is_compilers))

    unit = summarize(analyzer, name, check)
    if syntax:
        findings = verify(module, settings.llvm_as, findings, verdict)
    is_bare = bool(unit.definitions) and not analyzer.info.present
    return Checked(findings, analyzer.faults, is_bare, stamps_of(module)), unit


def link(units: Sequence[tuple[Input, Unit]]) -> Linked:
    index = Index()
    for each, unit in units:
        index.update(unit, each.object_file)
    findings = {each.name: index.check(each.name) for each, _ in units}
    return Linked(findings, index.faults, index.calls_without_definition())


def reports(results: Sequence[tuple[Input, Checked]], linked: Linked, settings: Settings) -> Iterator[Report]:
    """Adds what the modules disagree on, and leaves out what is turned off, silenced or repeated."""
    reported_in: dict[tuple[Location, str], Input] = {}
    sources_of = {each.name: _sources(each, checked, settings) for each, checked in results}
    for each, checked in results:
        sources = sources_of[each.name]
        for finding, code_line in _selected(each, checked.findings + linked.findings[each.name], settings):
            # One source line is often in several objects: a header's, or a library's that is built both ways.
            source = finding.source and _whole_path(finding.source)
            is_repeat = each.is_bitcode and source and reported_in.setdefault((source, finding.code), each) is not each
            if not is_repeat and not silenced_in_source(finding, sources):
                yield Report(each, finding, code_line, sources, sources_of)


def _sources(each: Input, checked: Checked, settings: Settings) -> Sources:
    return SourceFiles(each.path.parent if each.path else Path(), settings.source_map, stamps=lambda: checked.stamps)


def _whole_path(source: Location) -> Location:
    """The same for one line, from whichever folder it was compiled."""
    return Location(whole_path(source.file, source.directory), "", source.line, source.column)


def _selected(each: Input, findings: list[Finding], settings: Settings) -> list[tuple[Finding, bytes | None]]:
    findings = run.grade(findings, settings)
    if each.is_bitcode or not findings:
        return [(finding, None) for finding in findings]
    module = each.module()  # Reading it again is cheaper than holding every module's text.
    return [(finding, module.buffer.line(finding.span.line)) for finding in run.select(findings, module, settings)]


def silenced_in_source(finding: Finding, sources: Sources) -> bool:
    line = sources.line(finding.source) if finding.source else None
    return line is not None and silences(line.text, finding.code, run.RULES)

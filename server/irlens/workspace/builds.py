"""Finds the IR that a workspace's builds have of a source file."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.navigation.lookup import may_mention
from irlens.features.navigation.source_code import file_in
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.documents import analyzer_within, sources_for
from irlens.workspace.inputs import Input, InputError, find_inputs, one_input
from irlens.workspace.parallel import map_inputs
from irlens.workspace.sources import SourceFiles

T = TypeVar("T")

_USUAL_NAMES = ("build*", "_build", "cmake-build-*")


@dataclass(frozen=True, slots=True)
class Built:
    """A module that was compiled from the source in question."""

    input: Input
    analyzer: Analyzer
    sources: SourceFiles


@dataclass
class Search(Generic[T]):
    results: list[T] = field(default_factory=list)  # one for each module that has code of the source
    is_outdated: bool = False  # a module has an earlier text of it
    saw_ir: bool = False  # of any file


def build_folders(roots: Sequence[Path], settings: Settings) -> list[Path]:
    """The one that is set, or else those of the workspace that have a usual name."""
    if settings.build_directory:
        return [Path(settings.build_directory)]
    return [path for root in roots for name in _USUAL_NAMES for path in sorted(root.glob(name)) if path.is_dir()]


def watched_folders(roots: Sequence[Path], settings: Settings) -> tuple[Path, ...]:
    """The workspace, and the builds that lie outside it or behind a link."""
    builds = (folder.resolve() for folder in build_folders(roots, settings) if folder.is_dir())
    return (*roots, *(folder for folder in builds if not any(map(folder.is_relative_to, roots))))


def in_builds(work: Callable[[Built], T], source: Path, roots: Sequence[Path], settings: Settings) -> Search[T]:
    """Does `work`, which must be picklable, on each module of the first place that has the source's present IR."""
    search, failure, seen = Search[T]([]), None, set[str]()
    for folders in _places(roots, settings):
        found = find_inputs(str(folder.resolve()) for folder in folders)
        inputs = [each for each in found.inputs if each.name not in seen]
        seen.update(each.name for each in inputs)
        for _, result in map_inputs(partial(_in_module, work, source, roots, settings), inputs):
            if isinstance(result, InputError):
                failure = failure or result
            else:
                search.saw_ir = True
                search.is_outdated |= result.is_outdated
                search.results += result.results
        if search.results:
            return search
    if failure:
        raise failure
    return search


def in_listing(
    work: Callable[[Built], T], source: Path, roots: Sequence[Path], settings: Settings, listing: Path, is_fresh: bool
) -> list[T]:
    """The same on what the source was compiled to."""
    return _in_module(work, source, [*roots, source.parent], settings, one_input(str(listing)), is_fresh).results


def _in_module(
    work: Callable[[Built], T],
    source: Path,
    roots: Sequence[Path],
    settings: Settings,
    input: Input,
    is_fresh: bool = False,
) -> Search[T]:
    # The file's name stands in bitcode as plain bytes, so most of a build need not be disassembled.
    raw = input.raw()
    if not (os.fsencode(source.name) in raw if input.is_bitcode else may_mention(raw, source.name)):
        return Search()
    analyzer = analyzer_within(input.path, roots, Module(input.read()), settings)
    built = Built(input, analyzer, sources_for(input.path, roots, analyzer))
    file = file_in(built.analyzer, str(source), built.sources)
    if file and not is_fresh and built.sources.is_changed(file):
        return Search(is_outdated=True)  # Its lines would be those of other code.
    return Search([work(built)] if file else [])


def _places(roots: Sequence[Path], settings: Settings) -> Iterator[Sequence[Path]]:
    yield build_folders(roots, settings)
    if not settings.build_directory:
        yield roots  # Many a Makefile leaves its objects beside the sources.

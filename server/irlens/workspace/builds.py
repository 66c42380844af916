"""Finds the IR that a workspace's builds have of a source file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.navigation.lookup import may_mention
from irlens.features.navigation.source_code import has_code_of
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.documents import analyzer_within, sources_for
from irlens.workspace.inputs import Input, InputError, find_inputs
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


def build_folders(roots: Sequence[Path], settings: Settings) -> list[Path]:
    """The one that is set, or else those of the workspace that have a usual name."""
    if settings.build_directory:
        return [Path(settings.build_directory)]
    return [path for root in roots for name in _USUAL_NAMES for path in sorted(root.glob(name)) if path.is_dir()]


def watched_folders(roots: Sequence[Path], settings: Settings) -> tuple[Path, ...]:
    """The workspace, and the builds that lie outside it or behind a link."""
    builds = (folder.resolve() for folder in build_folders(roots, settings) if folder.is_dir())
    return (*roots, *(folder for folder in builds if not any(map(folder.is_relative_to, roots))))


def in_builds(work: Callable[[Built], T], source: Path, roots: Sequence[Path], settings: Settings) -> list[T] | None:
    """The result of `work` for each module of the first place that has the source's IR. None if there is no IR at all.

    `work` must be picklable.
    """
    failure, seen = None, set[str]()
    for folders in _places(roots, settings):
        inputs = [
            each for each in find_inputs(str(folder.resolve()) for folder in folders).inputs if each.name not in seen
        ]
        seen.update(each.name for each in inputs)
        found: list[T] = []
        for _, result in map_inputs(partial(in_module, work, source, roots, settings), inputs):
            if isinstance(result, InputError):
                failure = failure or result
            else:
                found += result
        if found:
            return found
    if failure:
        raise failure
    return [] if seen else None


def in_module(
    work: Callable[[Built], T], source: Path, roots: Sequence[Path], settings: Settings, input: Input
) -> list[T]:
    """One result, or none if the module has no code of the source."""
    # The file's name stands in bitcode as plain bytes, so most of a build need not be disassembled.
    raw = input.raw()
    if (
        (source.name.encode(errors="surrogateescape") not in raw)
        if input.is_bitcode
        else not may_mention(raw, source.name)
    ):
        return []
    analyzer = analyzer_within(input.path, roots, Module(input.read()), settings)
    built = Built(input, analyzer, sources_for(input.path, roots, analyzer))
    return [work(built)] if has_code_of(built.analyzer, str(source), built.sources) else []


def _places(roots: Sequence[Path], settings: Settings) -> Iterator[Sequence[Path]]:
    yield build_folders(roots, settings)
    if not settings.build_directory:
        yield roots  # Many a Makefile leaves its objects beside the sources.

"""What lies on the disk beside a module: its sources and the optimiser's remarks."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from irlens.debuginfo.stamps import stamps_of
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.remarks import Remark
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.remarks import remarks_beside
from irlens.workspace.sources import SourceFiles


def surroundings(
    path: Path | None, source_map: Mapping[str, str], module: Module
) -> tuple[SourceFiles, Sequence[Remark]]:
    """A module without a path, from a pipe, is taken to lie in the working folder."""
    sources = SourceFiles(path.parent if path else Path(), source_map, stamps=partial(stamps_of, module))
    return sources, remarks_beside(path) if path else ()


def analyzer_at(path: Path | None, module: Module, settings: Settings) -> Analyzer:
    """One that asks the sources beside the module for the names that the optimiser dropped."""
    folder = path.parent if path else Path()
    return Analyzer(module, settings, SourceFiles(folder, settings.source_map, stamps=partial(stamps_of, module)).code)

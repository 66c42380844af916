"""What lies on the disk beside a module: its sources and the optimiser's remarks."""

from collections.abc import Mapping
from pathlib import Path

from irlens.features.common.remarks import Remark
from irlens.workspace.remarks import remarks_beside
from irlens.workspace.sources import SourceFiles


def surroundings(path: Path | None, source_map: Mapping[str, str]) -> tuple[SourceFiles, tuple[Remark, ...]]:
    """A module without a path, from a pipe, is taken to lie in the working folder."""
    return SourceFiles(path.parent if path else Path(), source_map), remarks_beside(path) if path else ()

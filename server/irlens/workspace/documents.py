"""A text that is open in the editor. The server and its checker each keep a copy, and make the same edits to it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from irlens.debuginfo.stamps import stamps_of
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.remarks import Remark
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.listings import Origin
from irlens.workspace.remarks import remarks_beside
from irlens.workspace.sources import SourceFiles


class Document:
    def __init__(
        self,
        uri: str,
        path: Path | None,
        data: bytes,
        settings: Settings,
        version: int = 0,
        origin: Origin | None = None,
        roots: Sequence[Path] = (),
    ) -> None:
        self.uri = uri
        self.path = path  # None if it is no file, as when it was never saved
        self.origin = origin  # of a listing
        self.version = version  # the client's count
        self.module = Module(data)
        self.configure(settings, roots)

    @property
    def file(self) -> str:
        """Its name in the cross-file index."""
        return self.origin.name if self.origin else str(self.path or self.uri)

    @property
    def remarks(self) -> Sequence[Remark]:
        beside = (remarks_beside(path) for path in (self.path, self.origin and self.origin.path) if path)
        return next(filter(None, beside), ())

    def sources(self, roots: Sequence[Path]) -> SourceFiles:
        return sources_for(self.origin.path if self.origin else self.path, roots, self.analyzer)

    def configure(self, settings: Settings, roots: Sequence[Path] = ()) -> None:
        self.analyzer = analyzer_within(self.origin.path if self.origin else self.path, roots, self.module, settings)

    def take_faults(self) -> list[str]:
        """The internal faults that have not been told yet."""
        faults = [f"{self.file}: {fault}" for fault in self.analyzer.faults]
        self.analyzer.faults.clear()
        return faults


def analyzer_within(path: Path | None, roots: Sequence[Path], module: Module, settings: Settings) -> Analyzer:
    """One that asks the same sources for the names that the optimiser dropped."""
    analyzer: Analyzer = Analyzer(module, settings, lambda location: sources.code(location))
    sources: SourceFiles = sources_for(path, roots, analyzer)
    return analyzer


def sources_for(path: Path | None, roots: Sequence[Path], analyzer: Analyzer) -> SourceFiles:
    """The source files that the IR at `path` may show: those of the workspace or, with none, of its own folder."""
    own = [path.parent] if path else []
    stamps = partial(stamps_of, analyzer.module)
    return SourceFiles(next(iter([*own, *roots]), Path()), analyzer.settings.source_map, roots or own, stamps)

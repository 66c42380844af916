"""Puts paths, places and edits in the terms of this client."""

from collections.abc import Iterable, Iterator
from functools import reduce
from pathlib import Path
from typing import Any

from lsprotocol import types, validators
from pygls.lsp.server import LanguageServer

from irlens.checks.finding import Span
from irlens.debuginfo.locations import Location
from irlens.lsp.positions import Mapper
from irlens.lsp.uris import real, spelled, written_path
from irlens.settings import Settings
from irlens.workspace.background.session import Session
from irlens.workspace.builds import build_folders
from irlens.workspace.documents import Document
from irlens.workspace.sources import SourceFiles


class Translator(LanguageServer):
    documents: Session

    @property
    def settings(self) -> Settings:
        return self.documents.settings

    @property
    def roots(self) -> list[Path]:
        return [path for path, _ in self._folders()]

    def uri_of(self, path: Path) -> str:
        """As the client spells it, which it would not if the user came through a link."""
        folders = list(self._folders())
        named = [*build_folders(self.roots, self.settings), *map(Path, self.settings.source_map.values())]
        linked = [(real(each), spelled(each.absolute(), folders)) for each in named]
        opened = [(document.path, document.uri) for document in self.documents if document.path]
        return spelled(path, [*opened, *folders, *linked])

    def short_name(self, name: str) -> str:
        """A path, from the workspace's folder or from above the build's."""
        above = [*self.roots, *(real(each).parent for each in build_folders(self.roots, self.settings))]
        return next((str(Path(name).relative_to(each)) for each in above if Path(name).is_relative_to(each)), name)

    def _folders(self) -> Iterator[tuple[Path, str]]:
        for uri in [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]:
            if uri and (path := written_path(uri)):
                yield real(path), uri

    def capability(self, path: str) -> Any:
        """The client's, by a path such as `workspace.configuration`; None if it states none."""
        return reduce(lambda value, name: value and getattr(value, name), path.split("."), self.client_capabilities)

    def supports(self, path: str) -> bool:
        return bool(self.capability(path))

    def mapper(self, document: Document) -> Mapper:
        return Mapper(document.module.buffer, self.workspace.position_encoding or types.PositionEncodingKind.Utf16)

    def workspace_edit(self, document: Document, replacements: Iterable[tuple[Span, str]]) -> types.WorkspaceEdit:
        """With the version, the client can refuse an edit to a text that has changed since."""
        edits = self.mapper(document).edits(replacements)
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={document.uri: edits})
        version = document.version if self.documents.get(document.uri) else None
        identifier = types.OptionalVersionedTextDocumentIdentifier(document.uri, version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, edits)])

    def sources(self, document: Document) -> SourceFiles:
        return document.sources(self.documents.roots)

    def source_location(self, document: Document, location: Location) -> types.Location | None:
        """None unless the file exists and may be shown."""
        path = self.sources(document).path(location)
        if not path or location.line > validators.UINTEGER_MAX_VALUE:
            return None
        line = self.sources(document).line(location)
        before = line.text.encode()[: max(location.column - 1, 0)] if line else b""
        position = types.Position(max(location.line - 1, 0), self.mapper(document).width(before))
        return types.Location(self.uri_of(path), types.Range(position, position))

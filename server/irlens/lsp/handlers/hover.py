"""What is known at the cursor."""

from dataclasses import replace

from lsprotocol import types

from irlens.checks.finding import Span
from irlens.features.common.markup import Link, Section
from irlens.features.hover import hover
from irlens.lsp.server import Server, handles
from irlens.lsp.uris import path_of
from irlens.workspace.documents import Document


@handles(types.TEXT_DOCUMENT_HOVER)
def on_hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    document = server.document(params.text_document.uri)
    mapper = server.mapper(document)
    line, column = mapper.from_position(params.position)
    found = hover_at(server, document, line, column)
    server.visit(document, line)
    return types.Hover(found[0], mapper.range(found[1])) if found else None


def hover_at(
    server: Server, document: Document, line: int, column: int | None
) -> tuple[types.MarkupContent, Span] | None:
    found = hover(document.analyzer, line, column, server.sources(document), document.remarks)
    server.log_faults(document)
    if not found:
        return None
    if types.MarkupKind.Markdown not in (server.capability("text_document.hover.content_format") or ()):
        content = types.MarkupContent(types.MarkupKind.PlainText, found.plain)
    elif (
        server.client_name == "Neovim"
    ):  # It counts a link's hidden address in the float's width, and cannot follow it.
        content = types.MarkupContent(types.MarkupKind.Markdown, found.unlinked_markdown)
    else:
        linked = replace(found, sections=[_as_client_spells(server, section) for section in found.sections])
        content = types.MarkupContent(types.MarkupKind.Markdown, linked.markdown)
    return content, Span(line, found.start, found.end)


def _as_client_spells(server: Server, section: Section) -> Section:
    if not (isinstance(section, Link) and section.uri):
        return section
    uri, mark, line = section.uri.partition("#")
    path = path_of(uri)
    return replace(section, uri=server.uri_of(path) + mark + line) if path else section

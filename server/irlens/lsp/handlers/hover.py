"""What is known at the cursor."""

from lsprotocol import types

from irlens.checks.finding import Span
from irlens.features.hover import hover
from irlens.lsp.server import Server, handles


@handles(types.TEXT_DOCUMENT_HOVER)
def on_hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    document = server.document(params.text_document.uri)
    mapper = server.mapper(document)
    line, column = mapper.from_position(params.position)
    found = hover(document.analyzer, line, column, server.sources(document), document.remarks)
    server.visit(document, line)
    server.log_faults(document)
    if not found:
        return None
    formats = server.capability("text_document.hover.content_format") or ()
    if types.MarkupKind.Markdown in formats:
        # Neovim counts a link's hidden address in the width of its float, and cannot follow it.
        markdown = found.unlinked_markdown if server.client_name == "Neovim" else found.markdown
        content = types.MarkupContent(types.MarkupKind.Markdown, markdown)
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, found.plain)
    return types.Hover(content, mapper.range(Span(line, found.start, found.end)))

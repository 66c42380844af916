"""Inlay hints for the lines that the client asks about."""

from lsprotocol import types

from irlens.features.common.advice import debug_info_note
from irlens.features.hints.inlay import inlay_hints, start_column
from irlens.features.hints.placement import Hint
from irlens.lsp.handlers.hover import hover_at
from irlens.lsp.pacing import paced
from irlens.lsp.server import Server, View, handles
from irlens.workspace.documents import Document

MOST_LINES = 10_000  # Neovim asks for the whole file after every edit.


@handles(types.TEXT_DOCUMENT_INLAY_HINT, types.InlayHintOptions(resolve_provider=True))
def on_hints(server: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    document = server.document(params.text_document.uri)
    view, mapper = server.views.get(document.uri, View()), server.mapper(document)
    lines = _within_limit(_lines(document, params.range), view)
    if not lines:
        return []
    server.documents.focus(document.uri, lines[0], lines[-1])
    revision, at_start = server.documents.revision(document.uri), server.settings.hints.position == "start"

    def placed(hint: Hint) -> types.InlayHint:
        text = document.module.buffer.line(hint.line)
        column = start_column(text) if at_start else len(text)
        follows_word, precedes_word = bool(text[column - 1 : column].strip()), bool(text[column : column + 1].strip())
        position = types.Position(hint.line, mapper.width(text[:column]))
        return types.InlayHint(
            position, hint.text, padding_left=follows_word, padding_right=precedes_word, data=revision
        )

    shown = inlay_hints(document.analyzer, lines, server.sources(document), document.remarks)
    found = paced(map(placed, shown))
    _note_missing_debug_info(server, document, view)
    server.log_faults(document)
    return found


@handles(types.INLAY_HINT_RESOLVE)
def add_tooltip(server: Server, hint: types.InlayHint) -> types.InlayHint:
    """The hover of its line. A hint's `data` is the revision of its text, which also tells the document."""
    for document in server.documents:
        if server.documents.revision(document.uri) == hint.data:
            line, _ = server.mapper(document).from_position(hint.position)
            found = hover_at(server, document, line, None)
            hint.tooltip = found and found[0]
    return hint


def _lines(document: Document, asked: types.Range) -> range:
    """A range that ends at the start of a line leaves that line out."""
    after = asked.end.line + (asked.end.character > 0 or asked.start == asked.end)
    return range(asked.start.line, min(after, document.module.buffer.line_count))


def _within_limit(lines: range, view: View) -> range:
    if len(lines) <= MOST_LINES:
        view.hinted = None
        return lines
    first = min(max(view.line - MOST_LINES // 2, lines.start), lines.stop - MOST_LINES)
    view.hinted = range(first, first + MOST_LINES)
    return view.hinted


def _note_missing_debug_info(server: Server, document: Document, view: View) -> None:
    if not view.is_noted:
        view.is_noted = True
        if note := debug_info_note(document.analyzer):
            server.show(types.MessageType.Info, note)

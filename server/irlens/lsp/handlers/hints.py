"""Inlay hints for the lines that the client asks about."""

from lsprotocol import types

from irlens.features.hints.placement import debug_info_note, hints
from irlens.lsp.pacing import paced
from irlens.lsp.server import Server, View, handles
from irlens.workspace.background.messages import Focus
from irlens.workspace.documents import Document

MOST_LINES = 10_000  # Neovim asks for the whole file after every edit.


@handles(types.TEXT_DOCUMENT_INLAY_HINT)
async def inlay_hints(server: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    document = server.document(params.text_document.uri)
    view, mapper = server.views[document.uri], server.mapper(document)
    lines = _within_limit(_lines(document, params.range), view)
    if not lines:
        return []
    server.documents.tell(Focus(document.uri, lines[0], lines[-1]))
    shown = hints(document.analyzer, lines[0], lines[-1], server.sources(document), document.remarks)
    found = await paced(
        server, document, (types.InlayHint(mapper.end_of(hint.line), hint.text, padding_left=True) for hint in shown)
    )
    _note_missing_debug_info(server, document, view)
    server.log_faults(document)
    return found


def _lines(document: Document, asked: types.Range) -> range:
    """A hint stands at the end of its line, so a range that ends at the start of one leaves that line out."""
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

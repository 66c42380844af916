"""Follows the client's edits."""

from lsprotocol import types

from irlens.lsp.long_messages import encoded
from irlens.lsp.server import Server, View, handles
from irlens.lsp.uris import path_of
from irlens.workspace.background.messages import Verify
from irlens.workspace.documents import Document


@handles(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    _close(server, item.uri)
    path = path_of(item.uri)
    origin = server.listings.origins.get(path) if path else None
    server.documents.open(item.uri, path, encoded(item.text), item.version, origin)
    server.views[item.uri] = View()


@handles(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    document = server.documents.get(uri)
    if not document:
        server.show(types.MessageType.Warning, f"an edit came for {uri}, which is not open")
        return
    document.version = params.text_document.version
    for change in params.content_changes:
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            server.documents.edit(document, 0, len(document.module.buffer), encoded(change.text))
        elif not _edit(server, document, change):
            server.show(
                types.MessageType.Error,
                f"the edit {change.range} is out of range in {document.file}, whose last line is "
                f"{document.module.buffer.line_count - 1}; close the file and open it again",
            )
            return


@handles(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    if server.documents.get(params.text_document.uri):
        server.documents.tell(Verify(params.text_document.uri))


@handles(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    _close(server, params.text_document.uri)


def _edit(server: Server, document: Document, change: types.TextDocumentContentChangePartial) -> bool:
    """Clients name the end of the text as the line after the last, so that one is in range."""
    start, end = change.range.start, change.range.end
    if start > end or end.line > document.module.buffer.line_count:
        return False
    mapper = server.mapper(document)
    server.documents.edit(document, mapper.offset(start), mapper.offset(end), encoded(change.text))
    server.views[document.uri].line = start.line
    return True


def _close(server: Server, uri: str) -> None:
    if server.documents.get(uri):
        server.documents.close(uri)
        server.reports.forget(uri)
        del server.views[uri]

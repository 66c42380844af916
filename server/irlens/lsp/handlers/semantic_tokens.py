"""Semantic tokens: for the lines in view, or for the whole file if the client cannot ask for less."""

from collections.abc import Iterator
from itertools import chain

from lsprotocol import types

from irlens.features.navigation.colouring import KINDS, coloured
from irlens.lsp.pacing import paced
from irlens.lsp.server import Server, handles
from irlens.workspace.documents import Document

LEGEND = types.SemanticTokensLegend(token_types=list(KINDS), token_modifiers=["declaration"])
MOST_LINES = 20_000

_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}


def offer_whole_files(server: Server) -> None:
    """While the session starts. A client that is offered both asks for the whole file after every edit."""
    if not server.supports("text_document.semantic_tokens.requests.range"):
        server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)(_whole_file)


def _whole_file(server: Server, params: types.SemanticTokensParams) -> types.SemanticTokens:
    return _tokens(server, server.document(params.text_document.uri), 0, MOST_LINES)


@handles(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, LEGEND)
def in_range(server: Server, params: types.SemanticTokensRangeParams) -> types.SemanticTokens:
    document = server.document(params.text_document.uri)
    return _tokens(server, document, params.range.start.line, params.range.end.line + 1)


def _tokens(server: Server, document: Document, first: int, end: int) -> types.SemanticTokens:
    lines = range(first, min(end, first + MOST_LINES, document.module.buffer.line_count))
    return types.SemanticTokens(list(chain.from_iterable(paced(_encoded(server, document, lines)))))


def _encoded(server: Server, document: Document, lines: range) -> Iterator[tuple[int, ...]]:
    """Each token's place is given relative to the one before."""
    width, previous_line = server.mapper(document).width, 0
    for line in lines:
        text, previous_start = document.module.buffer.line(line), 0
        for token in coloured(document.module, line):
            step, length = width(text[previous_start : token.start]), width(text[token.start : token.end])
            yield line - previous_line, step, length, _NUMBERS[token.kind], int(token.is_definition)
            previous_line, previous_start = line, token.start

"""Definitions, references, highlights and links."""

from lsprotocol import types

from irlens.checks.finding import Span
from irlens.checks.spans import name_span, span_of
from irlens.debuginfo.locations import Location
from irlens.features.navigation import source_links, symbols
from irlens.ir.module import Module
from irlens.lsp.pacing import paced
from irlens.lsp.server import Server, handles
from irlens.workspace.documents import Document


@handles(types.TEXT_DOCUMENT_DEFINITION)
async def definition(server: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    document, line, column = _cursor(server, params)
    symbol = symbols.symbol_at(document.module, line, column)
    if symbol is None:
        places = source_links.source_lines(document.analyzer, line, column)
        return next(filter(None, (_in_source(server, document, place) for place in places)), None)
    here = [_in_ir(server, document, span) for span in symbols.definitions(document.module, symbol)]
    if _is_defined_elsewhere(document.module, symbol):
        return await _elsewhere(server, document, symbol.name) or here or None
    return here or None


@handles(types.TEXT_DOCUMENT_DECLARATION)
def declaration(server: Server, params: types.DeclarationParams) -> list[types.Location] | None:
    document, line, column = _cursor(server, params)
    if found := _in_source(server, document, source_links.declaration(document.analyzer, line, column)):
        return found
    symbol = symbols.symbol_at(document.module, line, column)
    return [_in_ir(server, document, span) for span in symbols.definitions(document.module, symbol)] if symbol else None


@handles(types.TEXT_DOCUMENT_TYPE_DEFINITION)
def type_definition(server: Server, params: types.TypeDefinitionParams) -> list[types.Location] | None:
    document, line, column = _cursor(server, params)
    if found := _in_source(server, document, source_links.type_declaration(document.analyzer, line, column)):
        return found
    span = source_links.ir_type_definition(document.analyzer, line, column)
    return [_in_ir(server, document, span)] if span else None


@handles(types.TEXT_DOCUMENT_REFERENCES)
def references(server: Server, params: types.ReferenceParams) -> list[types.Location] | None:
    document, line, column = _cursor(server, params)
    module = document.module
    symbol = symbols.symbol_at(module, line, column)
    if symbol is None:
        return None
    wanted = (m for m in symbols.uses(module, symbol) if params.context.include_declaration or not m.is_definition)
    return paced(_in_ir(server, document, span_of(module, mention)) for mention in wanted)


@handles(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def highlights(server: Server, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
    document, line, column = _cursor(server, params)
    module, mapper, kinds = document.module, server.mapper(document), types.DocumentHighlightKind
    server.visit(document, line)
    symbol = symbols.symbol_at(module, line, column)
    if symbol is None:
        return None
    return [
        types.DocumentHighlight(mapper.range(span_of(module, use)), kinds.Write if use.is_definition else kinds.Read)
        for use in symbols.nearby_uses(module, symbol)
    ]


@handles(types.TEXT_DOCUMENT_DOCUMENT_LINK)
def links(server: Server, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    document = server.document(params.text_document.uri)
    mapper, sources = server.mapper(document), server.sources(document)
    paths = ((span, sources.path(location)) for span, location in source_links.files(document.module))
    found = paced(paths)
    return [types.DocumentLink(mapper.range(span), server.uri_of(path)) for span, path in found if path]


def _cursor(
    server: Server,
    params: types.DefinitionParams
    | types.DeclarationParams
    | types.TypeDefinitionParams
    | types.ReferenceParams
    | types.DocumentHighlightParams,
) -> tuple[Document, int, int]:
    document = server.document(params.text_document.uri)
    return document, *server.mapper(document).from_position(params.position)


def _in_ir(server: Server, document: Document, span: Span) -> types.Location:
    return types.Location(document.uri, server.mapper(document).range(span))


def _in_source(server: Server, document: Document, source: Location | None) -> list[types.Location] | None:
    location = server.source_location(document, source) if source and source.line else None
    return [location] if location else None


def _is_defined_elsewhere(module: Module, symbol: symbols.Symbol) -> bool:
    return symbol.name[0] == "@" and not symbol.name.startswith("@llvm.") and not symbols.defined(module, symbol.name)


async def _elsewhere(server: Server, document: Document, name: str) -> list[types.Location]:
    """In the other open files, and else among the functions of the workspace's files on disk."""
    found = [
        _in_ir(server, other, name_span(other.module, entity))
        for other in server.documents
        if other is not document and (entity := symbols.exported(other.module, name))
    ]
    if found:
        return found
    open_paths = {other.path for other in server.documents}
    return [
        types.Location(
            server.uri_of(each.path), types.Range(types.Position(each.line, 0), types.Position(each.line, 0))
        )
        for each in await server.workspace_symbols(name, exact=True)
        if each.path not in open_paths
    ]

"""The outline, symbols of the workspace, folds, the call hierarchy and the control-flow graph."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from lsprotocol import types

from irlens.checks.spans import name_span
from irlens.features.common.markup import visible
from irlens.features.navigation import block_captions, call_graph, cfg, outline, symbols
from irlens.ir.module import Function
from irlens.lsp.pacing import paced
from irlens.lsp.positions import Mapper
from irlens.lsp.server import Server, handles
from irlens.workspace.background.catalogue import MOST_SYMBOLS
from irlens.workspace.documents import Document

_Kinds = dict[str, types.SymbolKind]
_KINDS = {
    "dump": types.SymbolKind.Module,
    "definition": types.SymbolKind.Function,
    "declaration": types.SymbolKind.Interface,
    "global": types.SymbolKind.Variable,
    "type": types.SymbolKind.Struct,
    "block": types.SymbolKind.Field,
}


@handles(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(
    server: Server, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    document = server.document(params.text_document.uri)
    mapper, items = server.mapper(document), outline.outline(document.module)
    kinds = _kinds(server, "text_document.document_symbol")
    if server.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return paced(_nested(mapper, kinds, item) for item in items)
    return paced(_flat(document.uri, mapper, kinds, items))


def _kinds(server: Server, feature: str) -> _Kinds:
    """A client that lists no kinds knows only the first 18."""
    known = server.capability(f"{feature}.symbol_kind.value_set") or ()
    return _KINDS if _KINDS["type"] in known else {**_KINDS, "type": types.SymbolKind.Class}


def _nested(mapper: Mapper, kinds: _Kinds, item: outline.Item) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=visible(item.name),
        detail=visible(item.detail) or None,
        kind=kinds[item.kind],
        range=mapper.lines(item.span.line, item.last_line),
        selection_range=mapper.range(item.span),
        children=[_nested(mapper, kinds, child) for child in item.children] or None,
    )


def _flat(
    uri: str, mapper: Mapper, kinds: _Kinds, items: Iterable[outline.Item], container: str | None = None
) -> Iterator[types.SymbolInformation]:
    for item in items:
        name, location = visible(item.name), types.Location(uri, mapper.lines(item.span.line, item.last_line))
        yield types.SymbolInformation(location=location, name=name, kind=kinds[item.kind], container_name=container)
        yield from _flat(uri, mapper, kinds, item.children, name)


@handles(types.WORKSPACE_SYMBOL)
async def workspace_symbols(server: Server, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    """Everything that the open files define, and the functions of those on disk."""
    on_disk = await server.workspace_symbols(params.query, exact=False)
    found: list[types.SymbolInformation] = []
    for document in server.documents:
        items = islice(outline.matching(document.module, params.query), MOST_SYMBOLS)
        found += _flat(document.uri, server.mapper(document), _kinds(server, "workspace.symbol"), items)
    open_paths = {document.path for document in server.documents}
    for symbol in on_disk:
        if symbol.path not in open_paths:
            start = types.Position(symbol.line, 0)
            location, name = types.Location(server.uri_of(symbol.path), types.Range(start, start)), symbol.name
            found.append(
                types.SymbolInformation(
                    location=location, name=visible(outline.display_name(name)), kind=_KINDS["definition"]
                )
            )
    return found[:MOST_SYMBOLS]


@handles(types.TEXT_DOCUMENT_FOLDING_RANGE)
def folds(server: Server, params: types.FoldingRangeParams) -> list[types.FoldingRange]:
    document = server.document(params.text_document.uri)
    return paced(types.FoldingRange(*lines) for lines in outline.folds(document.module))


@handles(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
def prepare_calls(server: Server, params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
    """For the function whose name is under the cursor, or else the one that the cursor is in."""
    document = server.document(params.text_document.uri)
    module, (line, column) = document.module, server.mapper(document).from_position(params.position)
    symbol = symbols.symbol_at(module, line, column)
    named = symbol and symbols.function_named(module, module.alias_target(symbol.name) or symbol.name, line)
    function = named or module.function_at(line)
    return [_call_item(server, document, function)] if function else None


@handles(types.CALL_HIERARCHY_INCOMING_CALLS)
def incoming(server: Server, params: types.CallHierarchyIncomingCallsParams) -> list[types.CallHierarchyIncomingCall]:
    document, function = _function_of(server, params.item)
    mapper = server.mapper(document)
    return [
        types.CallHierarchyIncomingCall(_call_item(server, document, caller), [mapper.range(span) for span in spans])
        for caller, spans in (call_graph.callers(document.module, function) if function else {}).items()
    ]


@handles(types.CALL_HIERARCHY_OUTGOING_CALLS)
def outgoing(server: Server, params: types.CallHierarchyOutgoingCallsParams) -> list[types.CallHierarchyOutgoingCall]:
    document, function = _function_of(server, params.item)
    mapper = server.mapper(document)
    return [
        types.CallHierarchyOutgoingCall(_call_item(server, document, callee), [mapper.range(span) for span in spans])
        for callee, spans in (call_graph.callees(document.module, function) if function else {}).items()
    ]


def _call_item(server: Server, document: Document, function: Function) -> types.CallHierarchyItem:
    module, mapper = document.module, server.mapper(document)
    return types.CallHierarchyItem(
        name=visible(outline.display_name(function.name)),
        kind=types.SymbolKind.Function,
        uri=document.uri,
        range=mapper.lines(module.line_of(function), module.last_line_of(function)),
        selection_range=mapper.range(name_span(module, function.entity)),
        data=function.name,
    )


def _function_of(server: Server, item: types.CallHierarchyItem) -> tuple[Document, Function | None]:
    """By name, as the text may have been edited since the item was made."""
    document = server.document(item.uri)
    return document, symbols.function_named(document.module, str(item.data), item.range.start.line)


@handles("irlens/cfg", params=types.TextDocumentPositionParams)
def control_flow(server: Server, params: types.TextDocumentPositionParams) -> dict[str, Any] | None:
    document = server.document(params.text_document.uri)
    function = document.module.function_at(params.position.line)
    if not (function and function.is_definition):
        return None
    graph = cfg.graph(document.module, function)
    captions = block_captions.captions(document.analyzer, function, graph, server.sources(document))
    nodes = [
        {
            "label": node.label,
            "line": node.line,
            "instructions": node.instructions,
            "reachable": node.reachable,
            "loopHeader": node.loop_header,
            "loopDepth": node.loop_depth,
            "place": captions.places.get(node.label),
            "code": captions.code.get(node.label),
        }
        for node in graph.nodes
    ]
    edges = [
        {
            "source": e.source,
            "target": e.target,
            "label": e.label,
            "condition": captions.conditions.get(e),
            "back": e.back,
        }
        for e in graph.edges
    ]
    return {
        "function": graph.function,
        "name": visible(outline.display_name(graph.function)),
        "nodes": nodes,
        "edges": edges,
    }

"""The requests under `irlens/` that are about a file of IR. docs/server.md lists them."""

from dataclasses import asdict
from functools import partial
from typing import Any

import attrs
from lsprotocol import types

from irlens.checks.finding import Span
from irlens.features.common.markup import visible
from irlens.features.common.sources import place
from irlens.features.lift.lifting import lift
from irlens.features.navigation.source_code import source_places
from irlens.features.types.layout_view import layout_view
from irlens.lsp.asking import DocumentParams, ask, file_path
from irlens.lsp.server import RequestFailed, Server, TextChanged, handles
from irlens.workspace import questions
from irlens.workspace.background.messages import Verify


@attrs.define
class SitesParams:
    text_document: types.TextDocumentIdentifier
    line: int | None = None


@attrs.define
class FileParams:
    uri: str


@attrs.define
class FunctionParams:
    uri: str
    symbol: str


@handles("irlens/layout", params=types.TextDocumentPositionParams)
def layout(server: Server, params: types.TextDocumentPositionParams) -> dict[str, Any] | None:
    document = server.document(params.text_document.uri)
    return layout_view(document.analyzer, *server.mapper(document).from_position(params.position))


@handles("irlens/lift", params=types.TextDocumentPositionParams)
def lifted_function(server: Server, params: types.TextDocumentPositionParams) -> dict[str, Any] | None:
    document = server.document(params.text_document.uri)
    function = document.module.function_at(params.position.line)
    if not (function and function.is_definition):
        return None
    lifted = lift(document.analyzer, function)
    server.log_faults(document)
    if not lifted:
        raise RequestFailed("irlens failed in this function; the log has the fault")
    first = document.module.line_of(function)
    return {
        "language": lifted.language,
        "first": first,
        "last": first + function.line_count - 1,
        "lines": [{"text": visible(line.text), "ir": sorted(line.ir_lines)} for line in lifted.lines()],
    }


@handles("irlens/sourceLocation", params=types.TextDocumentPositionParams)
def source_location(server: Server, params: types.TextDocumentPositionParams) -> types.Location | None:
    document = server.document(params.text_document.uri)
    line, _ = server.mapper(document).from_position(params.position)
    places = source_places(document.analyzer, line)
    if not places:
        return None
    if location := next(filter(None, (server.source_location(document, each) for each in places)), None):
        return location
    raise RequestFailed(
        f"{visible(place(places[0]))} is missing or outside the workspace; "
        "for IR that was built elsewhere, set irlens.sourceMap"
    )


@handles("irlens/verify", params=DocumentParams)
def verify(server: Server, params: DocumentParams) -> None:
    uri = server.document(params.text_document.uri).uri
    if not server.documents.get(uri):
        raise RequestFailed("the editor has not opened this file; `irlens check` verifies it")
    server.documents.tell(Verify(uri))


@handles("irlens/sites", params=SitesParams)
async def sites(server: Server, params: SitesParams) -> list[dict[str, Any]]:
    document = server.document(params.text_document.uri)
    revision = server.documents.revision(document.uri)
    found = await ask(partial(questions.sites_in, bytes(document.module.buffer.data), server.settings, params.line))
    if server.documents.revision(document.uri) != revision:
        raise TextChanged()
    mapper = server.mapper(document)
    return [
        {"range": mapper.range(Span(site.line)), "label": visible(site.what), "storage": site.storage}
        | ({"function": visible(site.function)} if site.function else {})
        for site in found
    ]


@handles("irlens/functions", params=FileParams)
async def functions(server: Server, params: FileParams) -> list[dict[str, Any]]:
    found = await ask(partial(questions.definitions_in, file_path(params.uri)))
    return [asdict(each) | {"name": visible(each.name)} for each in found]


@handles("irlens/annotatedFunction", params=FunctionParams)
async def annotated_function(server: Server, params: FunctionParams) -> dict[str, Any]:
    path, roots = file_path(params.uri), server.documents.roots
    line, text = await ask(partial(questions.annotated_definition, path, params.symbol, roots, server.settings))
    server.unopened.uris.add(params.uri)
    return {"text": text, "line": line}

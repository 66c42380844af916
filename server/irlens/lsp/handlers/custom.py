"""The requests under `irlens/`, which docs/server.md lists."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from irlens.checks.finding import Span
from irlens.features.common.markup import visible
from irlens.features.common.sources import place
from irlens.features.common.subjects import source_of, subject_at
from irlens.features.types.layout_view import layout_view
from irlens.lsp.server import RequestFailed, Server, TextChanged, handles, path_of
from irlens.workspace import questions
from irlens.workspace.background.jobs import run_apart
from irlens.workspace.background.messages import Verify
from irlens.workspace.inputs import InputError

T = TypeVar("T")


@attrs.define
class DocumentParams:
    text_document: types.TextDocumentIdentifier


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


@handles("irlens/sourceLocation", params=types.TextDocumentPositionParams)
def source_location(server: Server, params: types.TextDocumentPositionParams) -> types.Location | None:
    document = server.document(params.text_document.uri)
    line, _ = server.mapper(document).from_position(params.position)
    subject = subject_at(document.analyzer, line)
    source = subject and source_of(document.analyzer.info, subject)
    if not source:
        return None
    if location := server.source_location(document, source):
        return location
    raise RequestFailed(
        f"{visible(place(source))} is missing or outside the workspace; "
        "for IR that was built elsewhere, set irlens.sourceMap"
    )


@handles("irlens/verify", params=DocumentParams)
def verify(server: Server, params: DocumentParams) -> None:
    server.documents.tell(Verify(server.document(params.text_document.uri).uri))


@handles("irlens/sites", params=DocumentParams)
async def sites(server: Server, params: DocumentParams) -> list[dict[str, Any]]:
    document = server.document(params.text_document.uri)
    revision = server.documents.revision(document.uri)
    found = await _ask(partial(questions.sites_in, bytes(document.module.buffer.data), server.settings))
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
    found = await _ask(partial(questions.definitions_in, _path(params.uri)))
    return [asdict(each) | {"name": visible(each.name)} for each in found]


@handles("irlens/annotatedFunction", params=FunctionParams)
async def annotated_function(server: Server, params: FunctionParams) -> dict[str, str]:
    path, roots = _path(params.uri), server.documents.roots
    return {"text": await _ask(partial(questions.annotated_definition, path, params.symbol, roots, server.settings))}


@handles("irlens/irForSource", params=types.TextDocumentPositionParams)
async def ir_for_source(server: Server, params: types.TextDocumentPositionParams) -> list[dict[str, Any]]:
    settings, source, line = server.settings, _path(params.text_document.uri), params.position.line + 1
    if not settings.build_directory:
        raise RequestFailed(
            "set irlens.buildDirectory to a folder that was built with -g -flto, or that holds .ll files"
        )
    scratch, roots = Path(server.scratch.name), server.documents.roots
    search = partial(questions.code_for_source, settings.build_directory, source, line, scratch, roots, settings)
    return [
        {
            "uri": code.path.absolute().as_uri(),
            "range": types.Range(types.Position(code.first, 0), types.Position(code.last + 1, 0)),
            "function": visible(code.function),
        }
        for code in await _ask(search)
    ]


def _path(uri: str) -> Path:
    if path := path_of(uri):
        return path
    raise JsonRpcInvalidParams(f"{uri} is not a file on disk")


async def _ask(question: Callable[[], T]) -> T:
    try:
        return await run_apart(question)
    except InputError as error:
        raise RequestFailed(visible(str(error))) from None

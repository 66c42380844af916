"""The requests about a source file, which the client does not send the text of."""

from functools import partial
from typing import Any

import attrs
from lsprotocol import types

from irlens.features.common.markup import visible
from irlens.lsp.asking import ask, file_path
from irlens.lsp.server import RequestFailed, Server, handles
from irlens.lsp.uris import real
from irlens.workspace import questions
from irlens.workspace.builds import in_builds


@attrs.define
class LineParams:
    text_document: types.TextDocumentIdentifier
    position: types.Position
    compile: bool | None = None


@handles("irlens/irForSource", params=LineParams)
async def ir_for_source(server: Server, params: LineParams) -> list[dict[str, Any]]:
    source, roots, settings = real(file_path(params.text_document.uri)), server.documents.roots, server.settings
    work = partial(questions.places_of, source, params.position.line + 1, server.listings.scratch)
    modules = await ask(partial(in_builds, work, source, roots, settings))
    if modules is None:
        raise RequestFailed(
            f"no build has the IR of {visible(source.name)}: "
            "build with -g -flto, and set irlens.buildDirectory if the build lies outside the workspace"
        )
    places = [place for module in modules for place in module]
    for place in places:
        if place.path != place.origin.path:
            server.listings.follow(place.path, place.origin)
    return [_place(server, place) for place in places]


def _place(server: Server, place: questions.Place) -> dict[str, Any]:
    return {
        "uri": server.uri_of(place.path),
        "range": types.Range(types.Position(place.start, 0), types.Position(place.lines[-1] + 1, 0)),
        "lines": place.lines,
        "function": visible(place.function),
        "module": visible(server.short_name(place.origin.name)),
    }

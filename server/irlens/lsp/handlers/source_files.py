"""The requests about a source file, which the client does not send the text of."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types

from irlens.features.common.markup import visible
from irlens.lsp.asking import CompilingParams, ask, file_path, need_leave_to_compile
from irlens.lsp.server import Server, handles
from irlens.lsp.uris import real
from irlens.workspace import questions
from irlens.workspace.builds import Built, in_builds, in_listing
from irlens.workspace.compiled_listings import compile_listing
from irlens.workspace.listings import Origin, listing_path

T = TypeVar("T")


@handles("irlens/irForSource", params=CompilingParams)
async def ir_for_source(server: Server, params: CompilingParams) -> list[dict[str, Any]]:
    source, roots, settings = real(file_path(params.text_document.uri)), server.documents.roots, server.settings
    work = partial(questions.places_of, source, params.position.line + 1, server.listings.scratch)
    search = await ask(partial(in_builds, work, source, roots, settings))
    is_built = bool(search.results) or (params.compile is None and search.saw_ir and not search.is_outdated)
    if not is_built:
        lack = (
            f"{source.name} has changed since the build: build it again"
            if search.is_outdated
            else f"no build has the IR of {source.name}: build with -g -flto, "
            "and set irlens.buildDirectory if the build lies outside the workspace"
        )
        need_leave_to_compile(params, source, lack)
    places = [place for found in search.results or await _in_compiled(server, work, source) for place in found]
    for place in places:
        if place.path != place.origin.path:
            server.listings.follow(place.path, place.origin)
    return [
        {
            "uri": server.uri_of(place.path),
            "range": types.Range(types.Position(place.start, 0), types.Position(place.lines[-1] + 1, 0)),
            "lines": place.lines,
            "function": visible(place.function),
            "module": visible(server.short_name(place.origin.name if is_built else str(source))),
            "compiled": not is_built,
        }
        for place in places
    ]


async def _in_compiled(server: Server, work: Callable[[Built], T], source: Path) -> list[T]:
    scratch, roots, settings = server.listings.scratch, server.documents.roots, server.settings
    origin = Origin(str(source), source)
    listing = listing_path(origin, scratch)
    async with server.listings.writing:  # so that the later of two saves is the one that stays
        notes = await ask(partial(compile_listing, source, listing, scratch, roots, settings))
    if listing not in server.listings.origins:
        for note in notes:
            server.show(types.MessageType.Info, visible(note))
    server.listings.origins[listing] = origin
    server.announce_build()
    return await ask(partial(in_listing, work, source, roots, settings, listing))

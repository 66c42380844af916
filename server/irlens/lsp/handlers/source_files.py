"""The requests about a source file, which the client does not send the text of."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from lsprotocol import types

from irlens.debuginfo.locations import Location
from irlens.features.common.markup import shorten, visible
from irlens.features.costs.lines import LineCosts, by_line
from irlens.lsp.asking import CompilingParams, DocumentParams, ask, file_path, need_leave_to_compile
from irlens.lsp.server import Server, handles
from irlens.lsp.uris import real
from irlens.workspace import questions
from irlens.workspace.builds import Built, in_builds, in_listing
from irlens.workspace.compiled_listings import compile_listing
from irlens.workspace.listings import Origin, listing_path

T = TypeVar("T")

_LONGEST_COST = 100

# Clients ask for costs unbidden, for each file and at each pause of a build, and each search reads the whole build.
_one_search = asyncio.Lock()
_latest_search: WeakValueDictionary[Path, asyncio.Task[Any]] = WeakValueDictionary()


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


@handles("irlens/costs", params=DocumentParams)
async def line_costs(server: Server, params: DocumentParams) -> list[dict[str, Any]]:
    """From a build, or else from what the user last had compiled. Nothing is compiled for it."""
    source, roots, settings = real(file_path(params.text_document.uri)), server.documents.roots, server.settings
    work = partial(questions.costs_of, source)
    if earlier := _latest_search.get(source):
        earlier.cancel()
    _latest_search[source] = cast("asyncio.Task[Any]", asyncio.current_task())
    async with _one_search:
        found = (await ask(partial(in_builds, work, source, roots, settings))).results
    listing = next((path for path, origin in server.listings.origins.items() if origin.path == source), None)
    if listing and not found:
        found = await ask(partial(in_listing, work, source, roots, settings, listing, is_fresh=False))
    # Two modules may name the file differently.
    same_file = (
        replace(cost, location=Location(source.name, "", cost.location.line)) for each in found for cost in each
    )
    return [_costs_json(line) for line in sorted(by_line(same_file), key=lambda line: line.location.line)]


def _costs_json(line: LineCosts) -> dict[str, Any]:
    first, *others = line.costs
    return {
        "line": line.location.line - 1,
        "text": shorten(visible(first.text), _LONGEST_COST) + (f" (and {len(others)} more)" if others else ""),
        "costs": [
            {
                "kind": cost.kind,
                "text": visible(cost.text),
                "why": cost.why and visible(cost.why),
                "cure": cost.cure and visible(cost.cure),
            }
            for cost in line.costs
        ],
    }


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
    return await ask(partial(in_listing, work, source, roots, settings, listing, is_fresh=True))

"""Lets a long request give way to the others, and ends it if it is cancelled or its text changes."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from lsprotocol import types

from irlens import pausing
from irlens.lsp.server import Server, TextChanged
from irlens.lsp.turns import Outdated, Turns

T = TypeVar("T")


def take_turns(server: Server) -> None:
    """Once all handlers are registered. A notification is never paused, as edits must keep their order."""
    pausing.use(turns := Turns())
    features = server.protocol.fm.features
    for method, handler in features.items():
        is_request = method not in types.METHOD_TO_TYPES or types.METHOD_TO_TYPES[method][1] is not None
        if is_request and method != types.INITIALIZE:
            features[method] = _in_turns(server, turns, handler)


def _in_turns(server: Server, turns: Turns, handler: Callable[[Any], Any]) -> Callable[[Any], Awaitable[Any]]:
    async def handle(params: Any) -> Any:
        own = getattr(params, "text_document", None)
        uris = [own.uri] if own else [document.uri for document in server.documents]
        revisions = list(map(server.documents.revision, uris))
        try:
            return await turns.run(
                partial(handler, params), lambda: list(map(server.documents.revision, uris)) != revisions
            )
        except Outdated:
            raise TextChanged() from None

    return handle


def paced(items: Iterable[T]) -> list[T]:
    """Works through a lazy sequence."""
    found = []
    for item in items:
        found.append(item)
        pausing.give_way()
    return found

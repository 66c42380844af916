"""Starts the server, and ends it with all its children."""

import asyncio
import logging
import pkgutil
from importlib import import_module
from typing import NoReturn

from irlens.lsp import handlers
from irlens.lsp.server import Server
from irlens.workspace.background.process import exit_with_children
from irlens.workspace.collector import (
    collect_between_requests,
    collect_if_due,
    give_back_large_blocks,
    tune_for_requests,
)

_BETWEEN_KEYS, _PAUSE = 0.05, 2  # seconds without a message


def serve() -> NoReturn:
    # pygls prints a traceback even for a request that was refused. Faults go to the client's log.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    for module in pkgutil.iter_modules(handlers.__path__):
        import_module(f"{handlers.__name__}.{module.name}")
    give_back_large_blocks()
    asyncio.run(_serve())


async def _serve() -> NoReturn:
    server, status = Server(), 1
    tune_for_requests()
    try:
        status = await server.protocol.run(when_idle={_BETWEEN_KEYS: collect_between_requests, _PAUSE: collect_if_due})
    finally:
        server.listings.remove_all()
        exit_with_children(status)

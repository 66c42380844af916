"""What the requests under `irlens/` share: their parameters, and work in a process apart."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from irlens.features.common.markup import visible_lines
from irlens.lsp.server import RequestFailed
from irlens.lsp.uris import path_of
from irlens.workspace.background.jobs import run_apart
from irlens.workspace.inputs import InputError

T = TypeVar("T")


@attrs.define
class DocumentParams:
    text_document: types.TextDocumentIdentifier


def file_path(uri: str) -> Path:
    if path := path_of(uri):
        return path
    raise JsonRpcInvalidParams(f"{uri} is not a file on disk")


async def ask(question: Callable[[], T]) -> T:
    try:
        return await run_apart(question)
    except InputError as error:
        raise RequestFailed(visible_lines(str(error))) from None

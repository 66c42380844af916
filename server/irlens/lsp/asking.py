"""What the requests under `irlens/` share: their parameters, and work in a process apart."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from irlens.features.common.markup import visible, visible_lines
from irlens.lsp.server import RequestFailed
from irlens.lsp.uris import path_of
from irlens.workspace.background.jobs import run_apart
from irlens.workspace.compiling.compilation import CompileError
from irlens.workspace.compiling.languages import language_of
from irlens.workspace.inputs import InputError

T = TypeVar("T")

_MOST_OUTPUT = 4000  # characters of a compiler's; its first error is the one that counts


@attrs.define
class DocumentParams:
    text_document: types.TextDocumentIdentifier


@attrs.define
class CompilingParams:
    text_document: types.TextDocumentIdentifier
    position: types.Position
    compile: bool | None = None  # whether a compiler may be run


def need_leave_to_compile(params: CompilingParams, source: Path, reason: str) -> None:
    """Only the client knows whether the user asked for it, and trusts the workspace."""
    if not language_of(source):  # such as a header
        raise RequestFailed(visible(reason))
    if not params.compile:
        raise RequestFailed(visible(reason), data={"needsCompiler": True})


def file_path(uri: str) -> Path:
    if path := path_of(uri):
        return path
    raise JsonRpcInvalidParams(f"{uri} is not a file on disk")


async def ask(question: Callable[[], T]) -> T:
    try:
        return await run_apart(question)
    except InputError as error:
        output = error.output if isinstance(error, CompileError) else ""
        raise RequestFailed(visible_lines(f"{error}\n{output[:_MOST_OUTPUT]}".rstrip())) from None

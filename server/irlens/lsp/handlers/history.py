"""`irlens/history`: the passes that changed the line at the cursor."""

from functools import partial
from pathlib import Path

from irlens.features.common.markup import visible, visible_lines
from irlens.features.common.sources import file_name
from irlens.features.navigation.source_code import source_places
from irlens.features.navigation.wanted import Wanted
from irlens.lsp.asking import CompilingParams, ask, file_path, need_leave_to_compile
from irlens.lsp.server import RequestFailed, Server, handles
from irlens.lsp.uris import real
from irlens.workspace.documents import Document
from irlens.workspace.histories import history_by_compiling, history_in_log


@handles("irlens/history", params=CompilingParams)
async def line_history(server: Server, params: CompilingParams) -> dict[str, str]:
    uri, line = params.text_document.uri, params.position.line
    document = server.documents.get(uri) or server.unopened.document(uri, server.settings)
    if document and document.module.is_log:
        wanted = _wanted_in_log(document, line)
        text = await ask(partial(history_in_log, bytes(document.module.buffer.data), wanted, server.settings))
    else:
        source, number = _source_line(server, document, line) if document else (real(file_path(uri)), line + 1)
        need_leave_to_compile(params, source, "the history of a line takes a log of passes, or a compiler's run")
        wanted, roots = Wanted(str(source), number), server.documents.roots
        text = await ask(partial(history_by_compiling, wanted, server.listings.scratch, roots, server.settings))
    title = wanted.name if wanted.line is None else f"{file_name(wanted.name)}:{wanted.line}"
    return {"title": visible(title), "text": visible_lines(text)}


def _wanted_in_log(document: Document, line: int) -> Wanted:
    """The whole function, where the dump does not say which source line this is."""
    function = document.module.function_at(line)
    if not (function and function.is_definition):
        raise RequestFailed("put the cursor in a function")
    places = source_places(document.analyzer, line) if line != document.module.line_of(function) else []
    return Wanted(places[0].file, places[0].line) if places else Wanted(function.name)


def _source_line(server: Server, document: Document, line: int) -> tuple[Path, int]:
    line = min(line, document.module.buffer.line_count - 1)
    for place in source_places(document.analyzer, line):
        if path := server.sources(document).path(place):
            return path, place.line
    raise RequestFailed("this line leads to no source file in the workspace, and this file is no log of passes")

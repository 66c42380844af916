"""The start of a session, its settings and folders, and the editor's death."""

import asyncio
import contextlib
import threading

import psutil
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from irlens.lsp.client_settings import SECTION, read_settings
from irlens.lsp.handlers.edits import offer_commands
from irlens.lsp.handlers.semantic_tokens import offer_whole_files
from irlens.lsp.pacing import take_turns
from irlens.lsp.server import Server, handles
from irlens.workspace.background.messages import DiskChanged


@handles(types.INITIALIZE)
def initialize(server: Server, params: types.InitializeParams) -> None:
    server.client_name = params.client_info.name if params.client_info else None
    options = params.initialization_options
    _apply(server, options.get(SECTION, options) if isinstance(options, dict) else options)
    if server.reports.are_pulled:
        diagnostics = types.DiagnosticOptions(inter_file_dependencies=True, workspace_diagnostics=False)
        server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, diagnostics)(_pull_diagnostics)
    offer_whole_files(server)
    offer_commands(server)
    take_turns(server)
    if params.process_id and params.process_id > 0:
        _end_with(params.process_id, server)


@handles(types.INITIALIZED)
async def initialized(server: Server, _: types.InitializedParams) -> None:
    await _pull_settings(server)


@handles(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
async def change_configuration(server: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and SECTION in params.settings:
        _apply(server, params.settings[SECTION])
    else:
        await _pull_settings(server)


@handles(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def change_folders(server: Server, _: types.DidChangeWorkspaceFoldersParams) -> None:
    server.documents.configure(server.settings, tuple(server.roots))


@handles(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def change_files(server: Server, _: types.DidChangeWatchedFilesParams) -> None:
    server.documents.tell(DiskChanged())


async def _pull_diagnostics(server: Server, params: types.DocumentDiagnosticParams) -> types.DocumentDiagnosticReport:
    return types.RelatedFullDocumentDiagnosticReport(await server.reports.pull(params.text_document.uri))


async def _pull_settings(server: Server) -> None:
    """A client that has no such section keeps the settings that it started with."""
    if server.supports("workspace.configuration"):
        with contextlib.suppress(JsonRpcException):
            request = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            sections = await server.workspace_configuration_async(request)
            if sections and sections[0]:
                _apply(server, sections[0])


def _apply(server: Server, section: object) -> None:
    roots = tuple(server.roots)
    settings, faults = read_settings(section, roots[0] if roots else None)
    if faults and faults != server.setting_faults:
        server.show(types.MessageType.Warning, f"settings that are passed over: {'; '.join(faults)}")
    server.setting_faults = faults
    if (settings, roots) != (server.settings, server.documents.roots):
        server.documents.configure(settings, roots)
        if server.views:
            server.refresh_hints()


def _end_with(editor: int, server: Server) -> None:
    """The end of input is not enough: another child of the editor may hold the pipe open."""
    loop = asyncio.get_running_loop()

    def wait(process: psutil.Process) -> None:
        process.wait()
        loop.call_soon_threadsafe(server.protocol.stop)

    with contextlib.suppress(psutil.Error):  # From inside a container, the editor cannot be seen.
        threading.Thread(target=wait, args=(psutil.Process(editor),), daemon=True).start()

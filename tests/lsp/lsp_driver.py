"""An editor for tests: pytest-lsp's client, and files that keep their text in step with the server's."""

import asyncio
import inspect
import json
import shutil
import sys
import time
from concurrent.futures import Future

import psutil
from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client

PATIENCE = 120  # seconds; only a test that fails waits so long
SERVE = [sys.executable, "-c", "from irlens.cli import main; main()", "serve", "--stdio"]
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def capabilities_of(profile):
    if profile != "vscode":
        return client_capabilities(profile)
    # pytest-lsp's VS Code is older than inlay hints and pulled diagnostics.
    capabilities = client_capabilities("visual-studio-code")
    capabilities.text_document.inlay_hint = types.InlayHintClientCapabilities()
    capabilities.text_document.diagnostic = types.DiagnosticClientCapabilities()
    capabilities.workspace.inlay_hint = types.InlayHintWorkspaceClientCapabilities(refresh_support=True)
    capabilities.workspace.diagnostics = types.DiagnosticWorkspaceClientCapabilities(refresh_support=True)
    capabilities.experimental = {"irlensBuildChanged": True}
    return capabilities


async def eventually(get, until=bool):
    """What `get` gives, or its coroutine does, as soon as that satisfies `until`."""
    deadline = time.monotonic() + PATIENCE
    while True:
        value = get()
        value = await value if inspect.isawaitable(value) else value
        if until(value):
            return value
        assert time.monotonic() < deadline, f"still {value!r}"
        await asyncio.sleep(0.02)


class Editor:
    def __init__(self, profile, root):
        self.profile, self.root = profile, root
        self.client = make_test_lsp_client()
        self.files = {}
        self.hint_refreshes = self.builds = 0

        @self.client.feature("irlens/buildChanged")
        def count_build(_):
            self.builds += 1

        @self.client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)
        def count_refresh(_):
            self.hint_refreshes += 1

    async def start(self, **parameters):
        await self.client.start_io(*SERVE)
        self.process = psutil.Process(self.client._server.pid)
        parameters.setdefault("capabilities", capabilities_of(self.profile))
        parameters |= {"root_uri": self.root.as_uri(), "client_info": types.ClientInfo(self.profile.capitalize())}
        self.capabilities = (await self.client.initialize_session(types.InitializeParams(**parameters))).capabilities
        self.encoding = self.capabilities.position_encoding
        return self

    async def stop(self):
        if self.client._server.returncode is None:
            await self.client.shutdown_session()
        await self.client.stop()

    async def reset(self):
        """Leaves nothing for the next test, and fails this one if the server logged a fault of its own."""
        for file in list(self.files.values()):
            file.close()
        self.configure({})
        for path in self.root.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        await asyncio.gather(self.request("workspace/symbol", {"query": "a round trip"}), return_exceptions=True)
        faults = [log.message for log in self.client.log_messages if log.type == types.MessageType.Error]
        for record in (self.client.log_messages, self.client.messages, self.client.diagnostics):
            record.clear()
        assert not faults, "\n".join(faults)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    async def open(self, name, text):
        return self.open_uri(self.write(name, text).as_uri(), text)

    def open_uri(self, uri, text):
        file = File(self, uri, text)
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(file.uri, "llvm", file.version, text))
        )
        self.files[file.uri] = file
        return file

    def configure(self, section):
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"irlens": section}))

    def encode(self, message):
        return json.dumps({"jsonrpc": "2.0", **message}, default=self.client.protocol._serialize_message).encode()

    def send(self, *messages):
        """As they are, in one write. A message is an object without its `jsonrpc`, or the bytes of a body."""
        bodies = [each if isinstance(each, bytes) else self.encode(each) for each in messages]
        self.client._server.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(b), b) for b in bodies))

    def expect_answer(self):
        """An id for a request that is sent with `send`, and its answer as plain JSON."""
        answer, id = Future(), f"plain-{time.monotonic_ns()}"
        self.client.protocol._request_futures[id] = answer
        self.client.protocol._result_types[id] = types.ExecuteCommandResponse  # Its result is any JSON.
        return id, asyncio.wrap_future(answer)

    async def request(self, method, params):
        id, answer = self.expect_answer()
        self.send({"id": id, "method": method, "params": params})
        return await asyncio.wait_for(answer, PATIENCE)

    async def message(self, words):
        """The first that the server showed with these words in it."""
        return (await eventually(lambda: [each.message for each in self.client.messages if words in each.message]))[0]


class File:
    def __init__(self, editor, uri, text):
        self.editor, self.client = editor, editor.client
        self.uri, self.text, self.version = uri, text, 1
        self.identifier = types.TextDocumentIdentifier(uri)
        self._codec, self._unit = _CODECS[editor.encoding]

    def position(self, index):
        before = self.text[:index]
        return types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode(self._codec)) // self._unit)

    def index(self, position):
        lines = self.text.split("\n")
        if position.line >= len(lines):
            return len(self.text)
        before = lines[position.line].encode(self._codec)[: position.character * self._unit].decode(self._codec)
        return sum(len(line) + 1 for line in lines[: position.line]) + len(before)

    def at(self, needle, offset=0, nth=0):
        index = -1
        for _ in range(nth + 1):
            index = self.text.index(needle, index + 1)
        return self.position(index + offset)

    def range_of(self, needle, nth=0):
        return types.Range(self.at(needle, 0, nth), self.at(needle, len(needle), nth))

    def slice(self, range):
        return self.text[self.index(range.start) : self.index(range.end)]

    def replace(self, old, new, nth=0):
        self.apply([types.TextEdit(self.range_of(old, nth), new)])

    def accept(self, edit):
        """A workspace edit, which has this text's version for a client that takes one."""
        (change,) = edit.document_changes or [None]
        assert change is None or (change.text_document.uri, change.text_document.version) == (self.uri, self.version)
        self.apply(change.edits if change else edit.changes[self.uri])

    def apply(self, edits):
        changes = []
        for edit in reversed(sorted(edits, key=lambda edit: edit.range.start)):
            self.text = (
                self.text[: self.index(edit.range.start)] + edit.new_text + self.text[self.index(edit.range.end) :]
            )
            changes.append(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
        self.change(*changes)

    def replace_all(self, text):
        self.text = text
        self.change(types.TextDocumentContentChangeWholeDocument(text))

    def change(self, *changes):
        self.version += 1
        identifier = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, list(changes)))

    def save(self):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.identifier))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier))
        del self.editor.files[self.uri]

    async def hover_at(self, position):
        return await self.client.text_document_hover_async(types.HoverParams(self.identifier, position))

    async def hover(self, needle, offset=0, nth=0):
        found = await self.hover_at(self.at(needle, offset, nth))
        return found and found.contents.value

    async def inlay_hints(self, range=None):
        range = range or types.Range(types.Position(0, 0), self.position(len(self.text)))
        return await self.client.text_document_inlay_hint_async(types.InlayHintParams(self.identifier, range))

    async def hints(self, range=None):
        return {hint.position.line: hint.label for hint in await self.inlay_hints(range)}

    async def diagnostics(self, until=lambda found: True):
        return await eventually(self._diagnostics, lambda found: found is not None and until(found))

    async def _diagnostics(self):
        if self.editor.capabilities.diagnostic_provider:
            params = types.DocumentDiagnosticParams(self.identifier)
            return list((await self.client.text_document_diagnostic_async(params)).items)
        found = self.client.diagnostics.get(self.uri)
        return None if found is None else list(found)

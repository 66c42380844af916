import asyncio
import io
import subprocess
import sys

import psutil
import pytest
from lsp_driver import eventually
from lsp_samples import GRID, WRONG_MESH, functions, with_code
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from irlens.lsp import framing

CALLOC = "%16 = call noalias ptr @calloc"
START = {"line": 0, "character": 0}


async def still_answers(editor):
    return "cell_t" in await (await editor.open("after.ll", GRID)).hover(CALLOC)


def are_gone(processes):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_running, processes))


@pytest.mark.parametrize(
    ("method", "params", "code", "words"),
    [
        ("textDocument/hover", {"textDocument": {"uri": "file:///a.ll"}}, -32602, "position"),
        (
            "textDocument/hover",
            {"textDocument": {"uri": "a"}, "position": {"line": -1, "character": 0}},
            -32602,
            "position",
        ),
        ("textDocument/hover", None, -32602, "malformed textDocument/hover"),
        ("irlens/sites", {"uri": 3}, -32602, "malformed irlens/sites"),
        ("textDocument/hover", {"textDocument": {"uri": "file:///a.ll"}, "position": START}, -32602, "is not open"),
        ("irlens/nothing", {}, -32601, "irlens/nothing"),
        (7, {}, -32600, "not a JSON-RPC"),
    ],
)
async def test_a_bad_request_gets_an_error(vscode, method, params, code, words):
    with pytest.raises(JsonRpcException, match=words) as raised:
        await vscode.request(method, params)
    assert raised.value.code == code
    assert await still_answers(vscode)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (b"{not json", "not JSON"),
        (b"", "not JSON"),
        (b"[]", "not a JSON object"),
        (b"{}", "not JSON-RPC"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        ({"method": "textDocument/didOpen", "params": {}}, "malformed textDocument/didOpen"),
        (
            {
                "method": "textDocument/didChange",
                "params": {"textDocument": {"uri": "a:b", "version": 1}, "contentChanges": []},
            },
            "not open",
        ),
    ],
)
async def test_a_bad_message_is_shown(vscode, message, words):
    vscode.send(message)
    await vscode.message(words)
    assert await still_answers(vscode)


@pytest.mark.parametrize(("start", "end"), [((9999, 0), (9999, 0)), ((20, 0), (9999, 0)), ((20, 0), (10, 0))])
async def test_an_edit_out_of_range_is_refused(vscode, start, end):
    file = await vscode.open("grid.ll", GRID)
    before = await file.hints()
    range = types.Range(types.Position(*start), types.Position(*end))
    file.change(types.TextDocumentContentChangePartial(range, "x\n"))
    await vscode.message("out of range")
    assert await file.hints() == before


async def test_a_byte_that_is_not_utf8_keeps_its_column(neovim):
    file = await neovim.open("grid.ll", GRID)
    change = {"range": file.range_of("%18"), "text": '%"?"'}
    params = {"textDocument": {"uri": file.uri, "version": 2}, "contentChanges": [change]}
    body = neovim.encode({"method": "textDocument/didChange", "params": params})
    neovim.send(body.replace(b"?", b"\xe9"))
    file.text = GRID.replace("%18", '%"?"', 1)
    assert file.slice((await file.hover_at(file.at("%17, i32 0"))).range) == "%17"


def test_a_message_over_the_limit_is_refused_unread_and_the_next_is_found(monkeypatch):
    monkeypatch.setattr(framing, "MESSAGE_LIMIT", 10)
    stream = io.BytesIO(b'Content-Length: 12\r\n\r\n{"a": "bcd"}content-length:2\r\nContent-Type: x\r\n\r\n{}')
    messages = framing.messages(stream)
    assert "limit of 10 bytes" in next(messages).reason
    assert stream.tell() == len(b"Content-Length: 12\r\n\r\n")
    assert list(messages) == [{}]


async def test_a_request_that_waits_its_turn_can_be_cancelled(vscode):
    file = await vscode.open("many.ll", functions(3000))
    everything = types.Range(types.Position(0, 0), file.position(len(file.text)))
    id, answer = vscode.expect_answer()
    vscode.send(
        {
            "id": id,
            "method": "textDocument/inlayHint",
            "params": {"textDocument": file.identifier, "range": everything},
        },
        {"method": "$/cancelRequest", "params": {"id": id}},
    )
    with pytest.raises(JsonRpcException) as raised:
        await answer
    assert raised.value.code == types.LSPErrorCodes.RequestCancelled


async def test_cancelling_a_whole_file_request_ends_its_process(start_editor):
    editor = await start_editor("vscode")
    file = await editor.open("many.ll", functions(50_000))
    id, answer = editor.expect_answer()
    await file.hover("%sum")
    before = set(editor.process.children())
    editor.send({"id": id, "method": "irlens/sites", "params": {"textDocument": file.identifier}})
    started = await eventually(lambda: set(editor.process.children()) - before)
    editor.send({"method": "$/cancelRequest", "params": {"id": id}})
    with pytest.raises(JsonRpcException) as raised:
        await answer
    assert raised.value.code == types.LSPErrorCodes.RequestCancelled
    await eventually(lambda: are_gone(started))


async def test_long_work_shows_progress_and_is_dropped_on_close(start_editor):
    editor = await start_editor("neovim")
    file = await editor.open("many.ll", functions(100_000))
    [reports] = await eventually(lambda: [each for each in editor.client.progress_reports.values() if each])
    file.close()
    await eventually(lambda: reports[-1].kind == "end")
    assert reports[0].title == "Checking many.ll"


async def test_diagnostics_come_back_after_the_checker_is_killed(start_editor):
    editor = await start_editor("neovim")
    file = await editor.open("mesh.ll", "")
    await file.diagnostics()
    [checker] = editor.process.children()
    checker.kill()
    file.replace_all(WRONG_MESH)
    await file.diagnostics(with_code("descriptor-rank"))


@pytest.mark.parametrize("ending", ["shutdown", "end of input", "editor dies", "server is killed"])
async def test_no_process_outlives_the_session(start_editor, ending):
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as stand_in:
        editor = await start_editor("neovim", process_id=stand_in.pid)
        await (await editor.open("mesh.ll", WRONG_MESH)).diagnostics()
        family = [editor.process, *editor.process.children(recursive=True)]
        assert len(family) > 1
        match ending:
            case "shutdown":
                await editor.client.shutdown_session()
            case "end of input":
                editor.client._server.stdin.close()
            case "editor dies":
                stand_in.kill()
                stand_in.wait()
            case "server is killed":
                editor.process.kill()
        await eventually(lambda: are_gone(family))
    assert (await asyncio.wait_for(editor.client._server.wait(), 60) == 0) == (ending == "shutdown")

"""No request waits behind another. These tests go by the order of events, and never by a clock."""

import asyncio

import pytest
from pygls.exceptions import JsonRpcException

from irlens import pausing
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.editing.rename import rename
from irlens.features.hover import hover
from irlens.features.lift.lifting import lift
from irlens.ir.module import Module
from irlens.lsp import turns
from support import EXAMPLES, line_with

STEPS = 30_000
SMALL = "define i32 @small(i32 %n) {\n  %sum = add i32 %n, 1\n  ret i32 %sum\n}\n"
LARGE = (
    "define void @large(ptr %p0) {\n"
    + "".join(f"  %p{n + 1} = load ptr, ptr %p{n}\n  store i32 {n}, ptr %p{n}\n" for n in range(STEPS))
    + "  ret void\n}\n"
)


def ask_for_hints(editor, file):
    id, answer = editor.expect_answer()
    screen = {"start": {"line": 5, "character": 0}, "end": {"line": 50, "character": 0}}
    params = {"textDocument": {"uri": file.uri}, "range": screen}
    editor.send({"id": id, "method": "textDocument/inlayHint", "params": params})
    return id, answer


async def test_a_hover_overtakes_the_analysis_of_a_large_function_which_can_be_cancelled(vscode):
    file = await vscode.open("a.ll", SMALL + LARGE)
    id, hints = ask_for_hints(vscode, file)
    assert "add" in await file.hover("add")
    assert not hints.done()
    vscode.send({"method": "$/cancelRequest", "params": {"id": id}})
    with pytest.raises(JsonRpcException) as refusal:
        await hints
    assert refusal.value.code == -32800


async def test_an_edit_ends_a_request_that_is_paused(vscode):
    file = await vscode.open("a.ll", SMALL + LARGE)
    _, hints = ask_for_hints(vscode, file)
    await file.hover("add")
    file.replace("%n, 1", "%n, 2")
    with pytest.raises(JsonRpcException) as refusal:
        await hints
    assert refusal.value.code == -32801


@pytest.fixture
def restless(monkeypatch):
    """Runs a request so that it pauses wherever it can."""
    for name in ("_FIRST_TURN", "_TURN", "_PAUSE"):
        monkeypatch.setattr(turns, name, 0)
    pausing.use(scheduler := turns.Turns())

    async def run(handler):
        return await scheduler.run(handler, lambda: False)

    yield lambda handler: asyncio.ensure_future(run(handler))
    pausing.use(pausing.Scheduler())


async def test_the_next_request_carries_on_what_a_cancelled_one_began(restless):
    done = []

    def work():
        for step in range(10):
            done.append(step)
            pausing.give_way()
        return "result"

    first = restless(lambda: pausing.shared("key", work))
    while len(done) < 3:
        await asyncio.sleep(0)
    first.cancel()
    others = [restless(lambda: pausing.shared("key", work)) for _ in range(2)]
    assert await asyncio.gather(*others) == ["result", "result"]
    assert first.cancelled() and done == list(range(10))


@pytest.mark.parametrize("name", ["grid.O2.ll", "mesh.O0.ll"])
async def test_answers_are_the_same_when_requests_interleave_and_some_are_cancelled(restless, name):
    alone, together = (Analyzer(Module((EXAMPLES / name).read_bytes())) for _ in range(2))
    first = line_with(alone.module, "define ")
    lines = range(first, first + 200, 3)
    requests = [restless(lambda line=line: hover(together, line, 3)) for line in lines]
    for request in requests[::4]:
        await asyncio.sleep(0)
        request.cancel()
    answers = await asyncio.gather(*requests, return_exceptions=True)
    kept = [
        (line, answer)
        for line, answer in zip(lines, answers, strict=True)
        if not isinstance(answer, asyncio.CancelledError)
    ]
    assert any(answer for _, answer in kept) and len(kept) < len(lines)
    assert kept == [(line, hover(alone, line, 3)) for line, _ in kept]
    assert together.faults == []


async def test_a_lift_pauses_after_the_analysis_and_gives_the_same_lines(restless):
    alone, paused = (Analyzer(Module((EXAMPLES / "grid.O2.ll").read_bytes())) for _ in range(2))
    ours, theirs = (next(it for it in each.module.functions() if it.is_definition) for each in (paused, alone))
    paused.facts(ours)
    request = restless(lambda: [line.text for line in lift(paused, ours).lines()])
    await asyncio.sleep(0)
    assert not request.done()
    assert await request == [line.text for line in lift(alone, theirs).lines()]


async def test_a_rename_pauses(restless):
    module = Module(SMALL.encode())
    assert module.function("@small").body.blocks  # now, since reading it would pause too
    request = restless(lambda: rename(module, 1, 4, "total"))
    await asyncio.sleep(0)
    assert not request.done()
    assert [text for _, text in await request] == ["%total", "%total"]

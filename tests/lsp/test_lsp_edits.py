"""Checking and changing real compiler output, through the protocol."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support import FIXTURES

O0, O2 = ((FIXTURES / "editing" / name).read_text() for name in ("tour.O0.ll", "tour.O2.ll"))


def has(code):
    return lambda found: any(each.code == code for each in found)


async def actions(file, needle, trigger=None):
    params = types.CodeActionParams(
        file.identifier, file.range_of(needle), types.CodeActionContext([], trigger_kind=trigger)
    )
    return {each.title: each for each in await file.client.text_document_code_action_async(params)}


async def perform(file, needle, title):
    action = (await actions(file, needle))[title]
    action = action if action.edit else await file.client.code_action_resolve_async(action)
    file.accept(action.edit)


async def offers(file, before, typed):
    """Types a line above another. The cursor is at the `|`, or else at the end."""
    head, _, tail = typed.partition("|")
    file.replace(before, f"{head}{tail}\n  {before}")
    params = types.CompletionParams(file.identifier, file.at(f"{head}{tail}\n", len(head)))
    found = await file.client.text_document_completion_async(params)
    return {each.label: each for each in sorted(found.items, key=lambda each: each.sort_text)} if found else None


async def test_errors_come_and_go_as_one_types(editor):
    file = await editor.open("a.ll", O2)
    file.replace("ret double %8", "ret double %17")
    file.replace("@visits = dso_local local_unnamed_addr global i32 0", "@visits = common global i32 1")
    found = await file.diagnostics(until=has("llvm-verifier"))
    assert sorted((each.code, each.range.start.line) for each in found) == [
        ("dominance", file.at("ret double %17").line),
        ("llvm-verifier", file.at("@visits").line),
        ("unused-value", file.at("%8 = phi").line),
    ]
    file.replace_all(O2)
    await file.diagnostics(until=lambda found: not found)


async def test_an_unreachable_block_is_faded_whole(vscode):
    file = await vscode.open("a.ll", O2.replace("    i32 9, label %4\n", ""))
    [found] = await file.diagnostics(until=has("unreachable-block"))
    assert list(found.tags) == [types.DiagnosticTag.Unnecessary]
    assert (found.range.start.line, found.range.end.line) == (file.at("\n4:", 1).line, file.at("%6, !dbg !110").line)


async def test_rename(editor):
    file = await editor.open("a.ll", O2)
    prepared = await editor.client.text_document_prepare_rename_async(
        types.PrepareRenameParams(file.identifier, file.at("%17"))
    )
    assert (file.slice(prepared.range), prepared.placeholder) == ("%17", "17")
    edit = await editor.client.text_document_rename_async(
        types.RenameParams(file.identifier, file.at("%17"), "new sum")
    )
    file.accept(edit)
    assert '%"new sum" = fadd double %13, %16' in file.text
    assert '[ %"new sum", %11 ]' in file.text
    assert "%17 = add nuw nsw i64 %12, 1" in file.text


async def test_a_clash_is_refused(vscode):
    file = await vscode.open("a.ll", O2)
    with pytest.raises(JsonRpcException, match="@twice is already defined"):
        await vscode.client.text_document_rename_async(types.RenameParams(file.identifier, file.at("@total"), "twice"))


async def test_renumbering_after_a_line_is_added(editor):
    file = await editor.open("a.ll", O2)
    assert "Renumber the values" not in await actions(file, "%4 = fadd")
    file.replace("%4 = fadd double %2, %3", "%50 = fneg double %3\n  %4 = fadd double %2, %50")
    await perform(file, "%50", "Renumber the values")
    assert "%4 = fneg double %3\n  %5 = fadd double %2, %4, !dbg !96\n  ret double %5" in file.text


async def test_source_names(editor):
    file = await editor.open("a.ll", O0)
    await perform(file, "%16 = load", "Give numbered values their source names")
    assert "%g.cells = load ptr, ptr %g.cells.addr" in file.text


async def test_rewrites_come_unasked_only_on_the_header(vscode):
    file, unasked = await vscode.open("a.ll", O0), types.CodeActionTriggerKind.Automatic
    assert not await actions(file, "%16 = load", unasked)
    assert list(await actions(file, "@total", unasked)) == ["Give numbered values their source names"]


async def test_an_action_for_text_that_has_changed_is_refused(vscode):
    file = await vscode.open("a.ll", O0)
    action = (await actions(file, "%16 = load"))["Give numbered values their source names"]
    file.replace("define", "\ndefine")
    with pytest.raises(JsonRpcException, match="changed"):
        await vscode.client.code_action_resolve_async(action)


@pytest.mark.parametrize(
    ("old", "new", "code", "title", "result"),
    [
        ("[ 0, %5 ], [ %18, %11 ]", "[ %18, %11 ]", "phi-entries", "Add an entry for %5", "[ %18, %11 ], [ 0, %5 ]"),
        ("[ 0, %5 ], [", "[ 1, %7 ], [ 0, %5 ], [", "phi-entries", "Drop the entry for %7", "phi i64 [ 0, %5 ], ["),
        ("ptr @visits", "ptr @vists", "undefined-name", "Change to @visits", "%9 = load i32, ptr @visits"),
        ("@rand() #4", "@dice() #4", "undefined-name", "Add declare i32 @dice()", "}\n\ndeclare i32 @dice()\n"),
    ],
)
async def test_a_quick_fix_clears_its_error(editor, old, new, code, title, result):
    file = await editor.open("a.ll", O2.replace(old, new, 1))
    await file.diagnostics(until=has(code))
    await perform(file, new, title)
    assert result in file.text
    await file.diagnostics(until=lambda found: not found)


async def test_completion_offers_what_dominates_the_cursor_best_type_first(editor):
    file = await editor.open("a.ll", O2)
    found = await offers(file, "ret double %8", "%x = add i32 %")
    assert list(found) == ["%10", "%9", "%3", "%1", "%4", "%8", "%0"]
    assert found["%1"].detail == "scale: i32"
    assert found["%9"].detail == "visits: i32"
    assert file.slice(found["%9"].text_edit.range) == "%"


@pytest.mark.parametrize(
    ("typed", "present", "absent"),
    [
        ("br label %", {"%5", "%7", "%11"}, {"%2", "%3"}),
        ("%x = phi double [ 0.0, %", {"%2", "%11"}, {"%5", "%7"}),
        ("%x = phi double [ %|, %11 ]", {"%17", "%6"}, {"%9"}),
        ("%x = phi double [ %|, %2 ]", {"%3"}, {"%17"}),
        ("%x = load i32, ptr @v", {"@visits", "@total"}, {"%0"}),
        ("%x = call double @llvm.", {"@llvm.sqrt", "@weigh"}, {"%0"}),
        ("%x = alloca %s", {"%struct.cell"}, {"%0", "i32"}),
        ("%x = load ", {"%struct.cell", "i32", "ptr"}, {"%0", "add"}),
        ("%x = get", {"getelementptr"}, {"%0", "i32"}),
    ],
)
async def test_completion_follows_the_place(vscode, typed, present, absent):
    found = await offers(await vscode.open("a.ll", O2), "%9 = load", typed)
    assert present <= found.keys()
    assert not absent & found.keys()


async def test_there_is_no_completion_in_a_comment(vscode):
    assert await offers(await vscode.open("a.ll", O2), "%9 = load", "; see %") is None


async def test_signature_help_in_a_call_that_is_being_typed(editor):
    file = await editor.open("a.ll", O2)
    typed = "call double @total(ptr getelementptr (i8, ptr @visits, i64 1), "
    file.replace("ret double %4", f"{typed}\n  ret double %4")
    params = types.SignatureHelpParams(file.identifier, file.at(typed, len(typed)))
    found = await editor.client.text_document_signature_help_async(params)
    [signature] = found.signatures
    assert signature.label == "double @total(ptr g, i32 scale)"
    assert signature.label[slice(*signature.parameters[found.active_parameter].label)] == "i32 scale"

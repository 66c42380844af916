import pytest
from lsp_driver import eventually
from lsp_samples import (
    DRIVER,
    GRID,
    MESH,
    MESH_SOURCE,
    RANK_2,
    RANK_3,
    SOLVER,
    WIDE,
    WRONG_MESH,
    errors,
    functions,
    with_code,
)
from lsprotocol import types

from irlens.workspace.background.checkup import MOST_FINDINGS, VERIFIED_AS_TYPED

rank = with_code("descriptor-rank")
arguments = with_code("descriptor-argument")
from_llvm = with_code("llvm-verifier")

# Only LLVM knows that an alignment is a power of two.
MISALIGNED = "define void @odd(ptr %p) {\n  store i32 0, ptr %p, align 3\n  ret void\n}\n"


async def test_only_a_client_that_can_be_told_to_pull_again_pulls(editor):
    assert bool(editor.capabilities.diagnostic_provider) == (editor.profile == "vscode")


async def test_a_breaking_edit_is_underlined_and_its_quick_fix_clears_it(editor):
    file = await editor.open("mesh.ll", MESH)
    file.replace(RANK_2, RANK_3)
    [found] = rank(await file.diagnostics(rank))
    assert (found.range.start.line, found.severity) == (file.at(RANK_3).line, types.DiagnosticSeverity.Warning)

    context = types.CodeActionContext([found], [types.CodeActionKind.QuickFix])
    actions = await editor.client.text_document_code_action_async(
        types.CodeActionParams(file.identifier, found.range, context)
    )
    file.accept(actions[0].edit)

    assert file.text == MESH
    await file.diagnostics(lambda found: not rank(found))


async def test_the_place_in_the_source_is_a_link_or_else_in_the_message(editor):
    source = editor.write("mesh.f90", MESH_SOURCE)
    line = MESH_SOURCE.splitlines().index("    allocate(m%rho(0:nx+1, ny))")
    [found] = rank(await (await editor.open("mesh.ll", WRONG_MESH)).diagnostics(rank))
    if editor.profile == "emacs":
        assert f"mesh.f90:{line + 1}" in found.message
        assert not found.related_information
    else:
        places = [(each.location.uri, each.location.range.start.line) for each in found.related_information]
        assert (source.as_uri(), line) in places


async def test_a_range_counts_in_the_clients_encoding(editor):
    file = await editor.open("grid.ll", GRID.replace("  ret ptr %19", f"  {WIDE} = freeze i32 %gone\n  ret ptr %19"))
    assert [file.slice(each.range) for each in errors(await file.diagnostics(errors))] == ["%gone"]


async def test_a_finding_moves_with_its_line(editor):
    file = await editor.open("mesh.ll", WRONG_MESH)
    await file.diagnostics(rank)
    file.replace("source_filename", "\n\n\nsource_filename")
    await file.diagnostics(lambda found: [each.range.start.line for each in rank(found)] == [file.at(RANK_3).line])


async def test_pushed_diagnostics_are_cleared_on_close(neovim):
    file = await neovim.open("mesh.ll", WRONG_MESH)
    await file.diagnostics(rank)
    file.close()
    await eventually(lambda: not neovim.client.diagnostics[file.uri])


async def test_a_rule_is_regraded_and_turned_off_without_a_restart(editor):
    file = await editor.open("mesh.ll", WRONG_MESH)
    await file.diagnostics(rank)
    editor.configure({"rules": {"descriptor-rank": "error"}})
    await file.diagnostics(lambda found: errors(rank(found)))
    editor.configure({"rules": {"descriptor-rank": "off"}})
    await file.diagnostics(lambda found: not rank(found))


async def test_a_comment_silences_its_line(vscode):
    file = await vscode.open("mesh.ll", WRONG_MESH)
    await file.diagnostics(rank)
    line = WRONG_MESH.splitlines()[file.at(RANK_3).line]
    file.replace(line, f"{line} ; irlens: ignore[descriptor-rank]")
    await file.diagnostics(lambda found: not rank(found))


async def test_a_call_is_checked_against_a_file_on_disk_as_that_comes_and_goes(editor):
    driver = await editor.open("driver.ll", DRIVER)
    await driver.diagnostics()
    solver = editor.write("library/solver.ll", SOLVER)
    found = arguments(await driver.diagnostics(arguments))
    calls = [driver.at(f"call void @{name}_").line for name in ("relax", "rescale", "rescale_all")]
    assert [each.range.start.line for each in found] == calls
    if editor.profile != "emacs":
        assert solver.as_uri() in [each.location.uri for each in found[0].related_information]

    solver.write_text(SOLVER.replace("@relax_", "@renamed_"))
    await driver.diagnostics(lambda found: [each.range.start.line for each in arguments(found)] == calls[1:])
    solver.unlink()
    await driver.diagnostics(lambda found: not arguments(found))


async def test_an_open_document_stands_in_for_its_file(vscode):
    driver, solver = await vscode.open("driver.ll", DRIVER), await vscode.open("solver.ll", SOLVER)
    await driver.diagnostics(lambda found: len(arguments(found)) == 3)
    refreshes = vscode.client.diagnostic_refresh_count
    solver.replace("@relax_", "@renamed_")
    await eventually(lambda: vscode.client.diagnostic_refresh_count > refreshes)
    await driver.diagnostics(lambda found: len(arguments(found)) == 2)
    solver.close()  # without saving
    await driver.diagnostics(lambda found: len(arguments(found)) == 3)


async def test_a_small_file_is_verified_as_it_is_typed(vscode):
    file = await vscode.open("grid.ll", GRID + MISALIGNED)
    assert [each.range.start.line for each in from_llvm(await file.diagnostics(from_llvm))] == [file.at("align 3").line]
    file.replace("@grid_new(", "@grid_new2(")
    file.replace("align 3", "align 4")
    await file.diagnostics(lambda found: not errors(found))


async def test_a_large_file_is_verified_on_save_and_on_request(vscode):
    file = await vscode.open("large.ll", MISALIGNED + f"; {'x' * 97}\n" * (VERIFIED_AS_TYPED // 100))
    file.replace("ret void", "ret i32 %gone")
    await file.diagnostics(errors)
    file.replace("ret i32 %gone", "ret void")
    await file.diagnostics(lambda found: not errors(found))

    file.save()
    await file.diagnostics(from_llvm)
    file.replace("align 3", "align 5")
    await file.diagnostics(lambda found: not from_llvm(found))
    await vscode.request("irlens/verify", {"textDocument": file.identifier})
    await file.diagnostics(from_llvm)


async def test_a_fault_outside_the_functions_of_a_large_file_is_found(neovim):
    file = await neovim.open("large.ll", "@p = global ptr @gone\n" + f"; {'x' * 97}\n" * (VERIFIED_AS_TYPED // 100))
    assert [file.slice(each.range) for each in errors(await file.diagnostics(errors))] == ["@gone"]


async def test_a_flood_is_cut_to_what_is_nearest(neovim):
    file = await neovim.open("flood.ll", functions(MOST_FINDINGS + 50, "  ret i32 %gone\n"))
    last = file.at("%gone", nth=MOST_FINDINGS + 49)
    found = await file.diagnostics(lambda found: any(each.message.startswith("50 more") for each in found))
    assert len(errors(found)) == MOST_FINDINGS
    assert last not in [each.range.start for each in found]
    await file.hover_at(last)
    await file.diagnostics(lambda found: last in [each.range.start for each in found])


@pytest.mark.parametrize("padding", [0, 20_000], ids=["small", "large"])
async def test_a_log_gets_its_note_once(editor, padding):
    body = "define void @f() #0 !dbg !4 {\n  call void @g(), !dbg !7\n  ret void\n}\n"
    dumps = "".join(f"; *** IR Dump After {name} on f ***\n{body}" for name in ("SROAPass", "GVNPass", "DSEPass"))
    file = await editor.open("log.ll", dumps + f"; {'x' * 97}\n" * padding)
    assert [each.code for each in await file.diagnostics(bool)] == ["excerpt"]
    file.replace("ret void", "ret i32 %gone")
    assert [each.code for each in await file.diagnostics(errors)] == ["excerpt", "undefined-name"]


async def test_an_emptied_file_has_no_diagnostics(editor):
    file = await editor.open("new.ll", "Dear reader,\n")
    assert [each.code for each in await file.diagnostics(bool)] == ["not-ir"]
    file.replace_all("")
    assert await file.diagnostics(lambda found: not found) == []

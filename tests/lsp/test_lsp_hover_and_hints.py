import random
import re

import pytest
from lsp_driver import eventually
from lsp_samples import GRID, GRID_SOURCE, MESH, WIDE
from lsprotocol import types

from irlens.lsp.handlers.hints import MOST_LINES
from support import EXAMPLES, rounds

CALLOC = "%16 = call noalias ptr @calloc"


async def placed(file):
    return [(hint.position, hint.label) for hint in await file.inlay_hints()]


async def test_hover_names_the_allocation_and_quotes_its_source(editor):
    editor.write("grid.c", GRID_SOURCE)
    file = await editor.open("grid.ll", GRID)
    text = await file.hover(CALLOC)
    assert "cell_t" in text
    assert "g->cells = calloc(nx * ny, sizeof *g->cells);" in text
    assert ("](file:" in text) == (editor.profile != "neovim")


async def test_hover_quotes_nothing_from_a_source_that_has_changed(vscode):
    vscode.write("grid.c", "\n" + GRID_SOURCE)
    text = await (await vscode.open("grid.ll", GRID)).hover(CALLOC)
    assert "changed since the build" in text and "g->ny = ny" not in text


async def test_hover_decodes_a_descriptor(editor):
    file = await editor.open("mesh.ll", MESH)
    assert "m%rho(0:nx+1, ny)" in await file.hover("%20 = call ptr @malloc")


async def test_a_source_outside_the_workspace_is_quoted_only_once_it_is_mapped(vscode, tmp_path):
    (tmp_path / "grid.c").write_text(GRID_SOURCE)
    file = await vscode.open("grid.ll", GRID.replace('filename: "grid.c"', f'filename: "{tmp_path}/grid.c"'))
    assert "sizeof *g->cells" not in await file.hover(CALLOC)
    vscode.configure({"sourceMap": {str(tmp_path): str(tmp_path)}})
    assert "sizeof *g->cells" in await file.hover(CALLOC)


async def test_a_client_without_markdown_gets_plain_text(start_editor):
    editor = await start_editor("emacs", capabilities=types.ClientCapabilities())
    file = await editor.open("grid.ll", GRID)
    contents = (await file.hover_at(file.at(CALLOC))).contents
    assert contents.kind == types.MarkupKind.PlainText
    assert "cell_t" in contents.value
    assert "```" not in contents.value


async def test_positions_count_in_the_clients_encoding(editor):
    assert editor.encoding == {"vscode": "utf-16", "neovim": "utf-8", "emacs": "utf-32"}[editor.profile]
    line = f"{WIDE} = getelementptr inbounds nuw %struct.grid, ptr %17, i32 0, i32 1, !dbg !54"
    file = await editor.open("grid.ll", GRID.replace("  store ptr %16,", f"  {line}\n  store ptr %16,"))
    assert "g->ny" in await file.hover(WIDE)

    file.replace("i32 1, !dbg !54", "i32 0, !dbg !54")  # after the wide characters

    after_name = file.at(WIDE, len(WIDE))
    assert [hint.label for hint in await file.inlay_hints() if hint.position == after_name] == ["&g->nx: long"]
    editor.configure({"hints": {"position": "end"}})
    end = file.at("i32 0, !dbg !54", len("i32 0, !dbg !54"))
    assert [hint.label for hint in await file.inlay_hints() if hint.position == end] == ["&g->nx: long"]
    assert file.slice((await file.hover_at(file.at("%17, i32 0, i32 0"))).range) == "%17"


async def test_hints_are_those_of_the_asked_lines(editor):
    file = await editor.open("grid.ll", GRID)
    line = file.at(CALLOC).line
    hints = await file.hints(types.Range(types.Position(line, 0), types.Position(line + 1, 0)))
    assert hints == {line: "g->cells = cell_t[nx*ny]"}


async def test_a_hint_stands_after_the_name_or_else_before_the_line(vscode):
    long_name = "%" + "result" * 5
    file = await vscode.open("grid.ll", GRID.replace("%18", long_name))
    hints = {hint.position.line: hint for hint in await file.inlay_hints()}
    for needle, offset in [(CALLOC, len("%16")), ("store ptr %16", 0), ("define dso_local ptr", 0), (long_name, 0)]:
        hint = hints[file.at(needle).line]
        assert hint.position == file.at(needle, offset)
        assert (hint.padding_left, hint.padding_right) == (offset > 0, offset == 0)


async def test_a_hint_that_repeats_its_neighbour_is_left_out(vscode):
    file = await vscode.open("grid.ll", GRID)
    hints = await file.hints()
    assert hints[file.at("%3 = alloca").line].startswith("nx")
    assert file.at("#dbg_declare(ptr %3").line not in hints
    assert file.at("store i64 %0, ptr %3").line not in hints

    optimised = await vscode.open("fast.ll", (EXAMPLES / "grid.O2.ll").read_text())
    assert (await optimised.hints())[optimised.at("#dbg_value(i64 0").line].startswith("i")  # nothing else names it


async def test_a_hints_tooltip_is_the_hover_of_its_line(vscode):
    await vscode.open("mesh.ll", MESH)
    file = await vscode.open("grid.ll", GRID)
    [hint] = [hint for hint in await file.inlay_hints() if hint.position.line == file.at(CALLOC).line]
    assert (await vscode.client.inlay_hint_resolve_async(hint)).tooltip.value == await file.hover(CALLOC)


@pytest.mark.parametrize("separator", ["\f", "\u2028", "\x85"])
async def test_only_a_newline_ends_a_line(vscode, separator):
    file = await vscode.open("grid.ll", f"; a{separator}b\n{GRID}")
    file.replace("ptr %17, i32 0, i32 2", "ptr %17, i32 0, i32 1")
    assert "g->ny" in await file.hover("%18 = getelementptr")


async def test_crlf_gives_the_same_hints_before_the_line_end(vscode):
    clean, crlf = await vscode.open("a.ll", GRID), await vscode.open("b.ll", GRID.replace("\n", "\r\n"))
    vscode.configure({"hints": {"position": "end"}})
    assert await placed(crlf) == await placed(clean) != []


async def test_a_recompile_replaces_the_whole_text(editor):
    file, fresh = await editor.open("a.ll", GRID), await editor.open("b.ll", MESH)
    await file.hints()
    file.replace_all(MESH)
    assert await file.hints() == await fresh.hints() != {}


@pytest.mark.fuzz
@pytest.mark.parametrize("seed", range(rounds(2)))
async def test_after_any_edits_the_hints_are_those_of_a_fresh_open(editor, seed):
    chance = random.Random(seed)
    file = await editor.open("edited.ll", re.sub(r"%(\d*[13579])\b", r'%"é€😀\1"', GRID))
    for _ in range(20):
        start = chance.randrange(file.text.index("\n!0 =") - 90)
        range_ = types.Range(file.position(start), file.position(start + chance.choice([0, 1, 5, 90])))
        file.apply([types.TextEdit(range_, chance.choice(["", "\n", " ", ";é€😀", "7"]))])
        await file.hover_at(range_.start)
    fresh = await editor.open("fresh.ll", file.text)
    assert await placed(file) == await placed(fresh) != []


async def test_a_module_without_debug_info_gets_one_note(vscode):
    file = await vscode.open("a.ll", 'source_filename = "a.c"\ndefine void @f() {\n  ret void\n}\n')
    await file.hints()
    await file.hints()
    assert len([each for each in vscode.client.messages if "compile with -g" in each.message]) == 1


async def test_hints_for_a_whole_large_file_follow_the_cursor(neovim):
    file = await neovim.open("long.ll", "\n" * 2 * MOST_LINES + GRID)
    assert await file.hints() == {}
    refreshes = neovim.hint_refreshes
    await file.hover(CALLOC)
    await eventually(lambda: neovim.hint_refreshes > refreshes)
    assert (await file.hints())[file.at(CALLOC).line] == "g->cells = cell_t[nx*ny]"

import re
import shutil
import subprocess

import pytest
from editor_tools import IN_SIGHT, RIGHT_RANK, SCREENS, WRONG_RANK, documented, environment, wait_for, write_spy
from nvim_driver import PLUGIN, neovim

from support import ROOT

CALLOC = "call noalias ptr @calloc"
HINT = "g->cells = cell_t[nx*ny]"


@pytest.fixture
def editor(workspace):
    with neovim(workspace) as editor:
        yield editor


def test_hints_and_hover_before_and_after_an_edit(editor):
    editor.open("grid.O0.ll", at="%16 = call")
    editor.expect_hint(CALLOC, HINT)
    assert "cell_t" in "\n".join(editor.hover()[:2])

    editor.command('%s/name: "cells"/name: "tiles"/')
    editor.command("0put ='; a new first line'")
    editor.command("call search('%16 = call') | normal! zz")
    editor.expect_hint(CALLOC, "g->tiles = cell_t[nx*ny]")
    assert "g->tiles" in "\n".join(editor.hover())


@pytest.mark.parametrize("name", IN_SIGHT)
def test_hints_can_be_seen_in_80_columns(editor, name):
    editor.command("set columns=80 lines=24 number")
    editor.open(name, at="define")
    wait_for(lambda: editor.screen() and editor.decorated("nvim.lsp.inlayhint"))
    seen = {}
    for _ in range(SCREENS):
        rows = {int(found[1]): found[2] for found in re.finditer(r"(?m)^\D{0,6}(\d+) (.*)", editor.screen())}
        for hint in editor.lua("return vim.lsp.inlay_hint.get({ bufnr = 0 })"):
            if (line := hint["inlay_hint"]["position"]["line"] + 1) in rows:
                seen[line] = hint["inlay_hint"]["label"][:40] in rows[line]
        editor.command('execute "normal! \\<C-f>"')
    assert len(seen) >= 20
    assert sum(seen.values()) >= 0.95 * len(seen)


def test_attachments_and_a_descriptors_type_are_concealed_but_on_the_cursors_line(editor):
    editor.open("mesh.O0.ll", at="%4 = alloca")
    editor.expect_hint("call ptr @malloc", "m%rho")
    rows = [row.strip() for row in editor.screen().splitlines()]
    assert [row for row in rows if "!dbg" in row and "define" not in row] == [editor.nvim.current.line.strip()]
    editor.command("normal! j")
    assert "%4 = alloca { rank 2 }, align 8" in [row.strip() for row in editor.screen().splitlines()]


def test_the_hover_at_a_descriptor_reads_well_in_80_columns(editor):
    editor.open("mesh.O0.ll", at="%20 = call ptr @malloc")
    editor.expect_hint("call ptr @malloc", "allocate(m%rho(0:nx+1, ny)): real(8)")
    editor.command("set columns=80")
    hover = editor.hover()
    assert "real(8), allocatable :: m%rho(0:nx+1, ny)" in hover
    assert any(re.fullmatch(r"\s*20\s+rank\s+2\s*", line) for line in hover)
    assert [line for line in hover if len(line) > 78 or "\\" in line or line.startswith("|")] == []


def test_a_breaking_edit_gets_a_diagnostic_that_its_quick_fix_clears(editor):
    editor.open("mesh.O0.ll", at=RIGHT_RANK)
    editor.expect_hint("call ptr @malloc", "m%rho")
    assert editor.warnings() == []

    editor.command(f"s/{RIGHT_RANK}/{WRONG_RANK}/")
    [warning] = wait_for(editor.warnings)
    assert (warning["line"], warning["code"]) == (editor.nvim.current.window.cursor[0], "descriptor-rank")
    assert re.search("m%rho.*rank 2.*rank 3", warning["message"])

    editor.lua("vim.diagnostic.jump({ count = 1 })")
    editor.lua("vim.lsp.buf.code_action({ apply = true, context = { only = { 'quickfix' } } })")
    wait_for(editor.warnings, lambda warnings: warnings == [])
    assert RIGHT_RANK in editor.nvim.current.line


def test_hints_follow_the_cursor_through_a_long_file(editor, workspace):
    first = "define i32 @first() {\n  %sum = add i32 40, 2\n  ret i32 %sum\n}\n"
    (workspace / "long.ll").write_text(
        first + ";\n" * 30_000 + (workspace / "grid.O0.ll").read_text().split("\n", 4)[4]
    )
    editor.open("long.ll", at="%sum")
    editor.expect_hint("add i32 40, 2", "42")
    editor.nvim.input(f"/{CALLOC}<CR>")
    editor.expect_hint(CALLOC, HINT)


def test_a_file_that_starts_with_define_is_ir(editor, workspace):
    (workspace / "bare.ll").write_text("define void @f() {\n  ret void\n}\n")
    editor.open("bare.ll", at="define")
    assert editor.nvim.current.buffer.options["filetype"] == "llvm"


@pytest.mark.parametrize(
    ("text", "group"),
    [
        ("#dbg_declare", "Comment"),
        ("!DIExpression()", "Comment"),
        ("!dbg !52", "Comment"),
        ("getelementptr", "Statement"),
        ("i64 noundef", "Type"),
        ("%struct.grid", "Type"),
        ("%16 =", "Identifier"),
        ("@calloc", "Function"),
        ("!DICompileUnit", "PreProc"),
        ("5:     ", "Label"),
    ],
)
def test_colours(editor, text, group):
    editor.open("grid.O0.ll", at=text)
    name = editor.nvim.eval("synIDattr(synID(line('.'), col('.'), 1), 'name')")
    assert editor.lua("return vim.api.nvim_get_hl(0, { name = ... }).link", name) == group


def test_go_to_the_source_line(editor):
    editor.open("grid.O0.ll", at=CALLOC)
    editor.command("Irlens source")
    wait_for(lambda: editor.nvim.current.line, lambda line: "g->cells = calloc(nx * ny" in line)
    assert len(editor.nvim.windows) == 2


def test_read_as_source(editor):
    editor.open("grid.O0.ll", at="store i64 %7")
    ir = editor.nvim.current.buffer
    editor.command("Irlens read")
    wait_for(lambda: len(editor.nvim.windows) == 2)
    source = editor.nvim.windows[1].buffer
    wait_for(lambda: [line.strip() for line in editor.marked(source)], lambda marked: marked == ["g->nx = nx;"])

    editor.nvim.input("<C-w>w/calloc<CR>")
    assert "@malloc" not in wait_for(lambda: "".join(editor.marked(ir)), lambda marked: "@calloc" in marked)

    editor.nvim.input("<C-w>w/call double @weight<CR>")
    wait_for(lambda: "".join(editor.marked(source)), lambda marked: "weight(&g->cells[i])" in marked)
    editor.command("only")
    assert editor.marked(ir) == []


def test_list_the_allocations(editor):
    editor.open("grid.O0.ll", at="source_filename")
    editor.command("Irlens sites")
    wait_for(editor.screen, lambda screen: f"[heap] {HINT}" in screen)
    editor.command("call search('g->cells') | execute \"normal! \\<CR>\"")
    assert CALLOC in editor.nvim.current.line


def test_open_the_ir_of_a_source_line_from_bitcode(editor):
    editor.open("grid.c", at="typedef")
    editor.command("Irlens ir")
    editor.expect_notice("no IR for this line")

    editor.open("grid.c", at="calloc(nx")
    editor.command("Irlens ir")
    editor.expect_hint("ptr @calloc(", "cells = cell_t[nx*ny]")
    assert "calloc(nx * ny" in "\n".join(editor.hover())
    assert editor.lua("return #vim.lsp.get_clients()") == 1


def test_verify_a_file_that_is_too_large_to_verify_as_it_is_typed(editor, workspace):
    function = "define i32 @f() {\n  %sum = add i32 40, 2\n  ret i32 %sum\n}\n"
    (workspace / "large.ll").write_text(function + f"; {'x' * 1021}\n" * 5 * 1024)
    editor.open("large.ll", at="%sum")
    editor.expect_hint("add i32 40, 2", "42")
    editor.command("s/add/add exact/")
    editor.command("Irlens verify")
    wait_for(editor.warnings, lambda found: [(each["line"], each["code"]) for each in found] == [(2, "llvm-verifier")])


def test_commands_say_what_is_wrong(editor, workspace):
    (workspace / "alone.h").write_text("int alone;\n")
    editor.open("alone.h", at="int")
    for command, notice in [("ir", "-g -flto"), ("source", "needs a .ll file"), ("x", "ir, read, sites, source")]:
        editor.command(f"Irlens {command}")
        editor.expect_notice(notice)


def test_help_and_its_tags(editor, tmp_path):
    editor.command("help irlens")
    assert editor.nvim.current.buffer.name.endswith("doc/irlens.txt")
    shutil.copy(PLUGIN / "doc" / "irlens.txt", tmp_path)
    editor.command(f"helptags {tmp_path}")
    assert (PLUGIN / "doc" / "tags").read_text() == (tmp_path / "tags").read_text()


def test_health(editor):
    report = editor.health()
    assert re.search(r"OK .*irlens.* \d+\.\d+", report)
    assert "ERROR" not in report


def test_health_names_a_missing_server(editor):
    editor.lua("vim.lsp.config('irlens', { cmd = { 'no-irlens', 'serve' } })")
    assert "`no-irlens` is not a program" in editor.health()


def test_install_nvim_needs_no_configuration_and_no_server_on_path(workspace):
    checkout = workspace.parent / "checkout"
    shutil.copytree(PLUGIN, checkout / "editors" / "nvim")
    starts = write_spy(checkout / ".venv" / "bin" / "irlens")
    make = ["make", "--file", ROOT / "editors" / "editors.mk", "install-nvim"]
    subprocess.run(make, cwd=checkout, env=environment(workspace.parent) | {"MAKEFLAGS": ""}, check=True)
    with neovim(workspace, arguments=[], with_server=False) as editor:
        editor.open("grid.O0.ll", at=CALLOC)
        editor.expect_hint(CALLOC, HINT)
    assert starts.exists()


def test_the_documented_lines_for_doing_without_the_plugin(workspace):
    [lines] = documented("Without the plugin")
    (workspace.parent / "init.lua").write_text(lines)
    with neovim(workspace, arguments=["-u", str(workspace.parent / "init.lua")]) as editor:
        editor.open("grid.O0.ll", at=CALLOC)
        editor.expect_hint(CALLOC, HINT)

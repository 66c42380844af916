"""Neovim on source files, in a workspace that is opened through a link and built again and again."""

import re
import shutil
from pathlib import Path

import pytest
from editor_tools import build, linked_to, wait_for, write_pass_log, write_project_with_a_spy_for_a_compiler
from nvim_driver import neovim

from support import FIXTURES
from support.cmake_project import PROJECT, configure, snapshot, write

WRONG_INTERFACE = FIXTURES / "descriptors" / "wrong_interface"


@pytest.fixture
def editor(workspace):
    with neovim(linked_to(workspace)) as editor:
        yield editor


def show_ir(editor, name, needle):
    editor.command("1wincmd w")
    editor.open(name, at=needle)
    editor.command("Irlens ir")
    wait_for(lambda: editor.nvim.current.buffer.name.endswith(".ll"))


def test_a_listing_follows_rebuilds(editor, workspace):
    source = workspace / "grid.c"
    build(workspace, "grid.c")
    show_ir(editor, "grid.c", "calloc(nx")
    editor.expect_hint("ptr @calloc(", "g->cells")

    source.write_text(source.read_text().replace("cells", "tiles"))
    build(workspace, "grid.c")
    editor.expect_hint("ptr @calloc(", "g->tiles")

    source.write_text("int first(int x) { return x * x; }\n" + source.read_text())
    build(workspace, "grid.c")
    editor.command("checktime")
    show_ir(editor, "grid.c", "calloc(nx")
    marked = editor.marked()
    assert editor.nvim.current.line == marked[0]
    assert [name for name in ("@calloc", "@malloc") if name in "".join(marked)] == ["@calloc"]

    editor.command("Irlens source")
    wait_for(lambda: editor.nvim.current.line, lambda line: "calloc(nx" in line)
    assert (len(editor.nvim.windows), len(editor.nvim.buffers)) == (2, 2)


def test_a_rebuild_keeps_the_listing_on_the_sources_line(editor, workspace):
    source = workspace / "grid.c"
    build(workspace, "grid.c")
    show_ir(editor, "grid.c", "calloc(nx")
    listing = editor.nvim.current.window
    editor.command("wincmd p")
    source.write_text(source.read_text().replace("g->nx = nx;", "g->nx = nx * nx * nx * nx + 4321;"))
    build(workspace, "grid.c")
    wait_for(lambda: "4321" in "".join(listing.buffer[:]))
    marked = wait_for(lambda: editor.marked(listing.buffer))
    assert "@calloc" in "".join(marked) and "4321" not in "".join(marked)
    assert listing.buffer[listing.cursor[0] - 1] == marked[0]
    assert editor.nvim.current.buffer.name.endswith("grid.c")


def test_read_as_source_follows_a_rebuild_while_the_focus_is_in_the_source(editor, workspace):
    source = workspace / "grid.c"
    build(workspace, "grid.c")
    show_ir(editor, "grid.c", "calloc(nx")
    editor.command("Irlens read")
    wait_for(lambda: len(editor.nvim.windows) == 3)
    editor.command("1wincmd w")
    source.write_text(source.read_text().replace("g->nx = nx;", "g->nx = nx + 4321;"))
    build(workspace, "grid.c")
    statements = editor.nvim.windows[2].buffer
    wait_for(lambda: "".join(statements[:]), lambda text: "g->nx = nx + 4321;" in text)
    wait_for(lambda: "".join(editor.marked(statements)), lambda marked: "calloc" in marked)


@pytest.mark.parametrize(("columns", "width"), [(80, 80), (161, 80), (302, 100)])
def test_a_narrow_window_is_not_made_narrower(editor, workspace, columns, width):
    editor.command(f"set columns={columns} lines=24")
    build(workspace, "grid.c")
    show_ir(editor, "grid.c", "calloc(nx")
    editor.command("Irlens read")
    wait_for(lambda: len(editor.nvim.windows) == 3)
    assert [window.width for window in editor.nvim.windows] == [width] * 3


def test_warnings_come_and_go_with_another_file(editor, workspace):
    (workspace / "driver.ll").write_text((WRONG_INTERFACE / "b_driver.O0.ll").read_text())
    (workspace / "solver.ll").write_text((WRONG_INTERFACE / "a_solver.O0.ll").read_text())
    editor.open("driver.ll", at="define")
    wait_for(editor.warnings)
    (workspace / "solver.ll").unlink()
    wait_for(editor.warnings, lambda found: found == [])


def test_no_compiler_runs_in_a_project_that_is_not_trusted(editor, workspace):
    runs = write_project_with_a_spy_for_a_compiler(workspace)
    editor.lua("vim.secure.trust({ action = 'deny', path = ... })", str(workspace))
    editor.open("alone.c", at="return")
    editor.command("Irlens ir")
    editor.expect_notice("The project is not trusted")
    assert not runs.exists()


def test_show_ir_compiles_on_the_command_and_again_on_each_write(editor, workspace):
    runs = write_project_with_a_spy_for_a_compiler(workspace)
    editor.trust(workspace)
    editor.open("alone.c", at="return")
    editor.command("write")
    editor.command("Irlens why")
    editor.expect_notice("no cost is known")
    assert not runs.exists()

    show_ir(editor, "alone.c", "return")
    listing = editor.nvim.current.buffer
    assert "mul nsw i32 2" in "".join(editor.marked())
    editor.command("wincmd p | s/2 \\* x/x - 7/ | write")
    wait_for(lambda: "".join(editor.marked(listing)), lambda marked: "sub nsw" in marked)
    assert editor.nvim.current.buffer.name.endswith("alone.c")

    editor.configure({"compileFlags": ["-Dx=renamed"]})
    editor.command("write")
    wait_for(lambda: "".join(listing[:]), lambda text: 'name: "renamed"' in text)

    editor.command("s/7/seven/ | write")
    editor.expect_notice("undeclared identifier 'seven'")


def test_costs_stand_beside_their_lines_and_follow_rebuilds(editor, workspace):
    source = Path(shutil.copy(FIXTURES / "navigation" / "costly.f90", workspace))
    build(workspace, "costly.f90")
    editor.open("costly.f90", at="call smooth")
    [[line, text]] = wait_for(lambda: editor.decorated("irlens.costs"))
    assert "call smooth" in line and "a(j, :)" in text and text in editor.screen()
    assert editor.lua("return vim.lsp.get_clients({ bufnr = 0 })") == []
    editor.command("Irlens why")
    assert "contiguous" in editor.screen().replace(text, "")

    editor.command("Irlens costs")
    assert editor.decorated("irlens.costs") == []
    editor.command("Irlens costs")
    wait_for(lambda: editor.decorated("irlens.costs"))

    source.write_text(source.read_text().replace("a(j, :)", "a(:, j)").replace("real(8) ::", "real(8), contiguous ::"))
    build(workspace, "costly.f90")
    wait_for(lambda: editor.decorated("irlens.costs"), lambda found: found == [])


def test_a_line_of_a_cmake_project_that_was_never_built(tmp_path):
    configure(project := tmp_path / "heat")
    before = snapshot(project)
    with neovim(project) as editor:
        editor.trust(project)
        show_ir(editor, "relax.f90", "u(3) = dt")
        editor.expect_hint("store double", "u(3)")

        editor.command("only")
        editor.open("secret.c", at="memset(key")
        editor.command("Irlens history")
        wait_for(editor.screen, lambda screen: re.search("DSEPass removed.*memset", screen))
    assert snapshot(project) == before


def test_a_logs_outline_is_its_passes_and_a_line_of_it_has_a_history(editor, workspace):
    write(workspace, PROJECT)
    write_pass_log(workspace, workspace / "passes.log")
    editor.open("passes.log", at="call void @llvm.memset")
    editor.command("Irlens history")
    wait_for(editor.screen, lambda screen: re.search("DSEPass removed.*memset", screen))
    editor.lua("vim.lsp.buf.document_symbol()")
    wait_for(lambda: editor.nvim.call("getloclist", 0), lambda found: any("DSEPass" in each["text"] for each in found))

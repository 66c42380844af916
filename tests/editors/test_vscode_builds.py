"""VS Code on source files, in a workspace that is opened through a link and built again and again."""

import shutil
from pathlib import Path

import pytest
from editor_tools import (
    build,
    linked_to,
    retry,
    screenshot,
    wait_for,
    write_pass_log,
    write_project_with_a_spy_for_a_compiler,
)
from playwright.sync_api import expect
from vscode_driver import vscode

from support import FIXTURES
from support.cmake_project import PROJECT, configure, snapshot, write

WRONG_INTERFACE = FIXTURES / "descriptors" / "wrong_interface"


@pytest.fixture(scope="module")
def shared_window(browser, make_workspace):
    with vscode(browser, linked_to(make_workspace())) as window:
        window.run("View: Toggle Primary Side Bar Visibility")
        yield window


@pytest.fixture
def code(shared_window):
    yield shared_window
    shared_window.clear()


def show_ir(code, name, needle):
    code.page.keyboard.press("Control+1")
    code.open(name, at=needle)
    code.run("irlens: Show IR for This Line")
    expect(code.tab).to_contain_text(".ll")


def test_a_listing_follows_rebuilds(code):
    source = code.workspace / "grid.c"
    build(code.workspace, "grid.c")
    show_ir(code, "grid.c", "calloc(nx")
    code.expect_hint("ptr @calloc(", "g->cells")

    source.write_text(source.read_text().replace("cells", "tiles"))
    build(code.workspace, "grid.c")
    code.expect_hint("ptr @calloc(", "g->tiles")

    source.write_text(source.read_text().replace("  g->nx = nx;", "  g->nx = nx * nx * nx + ny;"))
    expect(code.line("nx * nx * nx")).to_be_visible()
    build(code.workspace, "grid.c")
    show_ir(code, "grid.c", "calloc(nx")
    marked = wait_for(code.marked, lambda marked: "@calloc" in marked)
    assert "@malloc" not in marked
    code.run("irlens: Go to Source Line")
    code.expect_cursor("grid.c", "calloc(nx")
    expect(code.page.locator(".tabs-container .tab")).to_have_count(2)


def test_a_rebuild_keeps_the_listing_on_the_sources_line(code):
    source = code.workspace / "moved.c"
    source.write_text("void mark(int);\nint twice(int x) {\n  mark(1);\n  return 2 * x;\n}\n")
    build(code.workspace, "moved.c")
    show_ir(code, "moved.c", "return")
    wait_for(code.marked, lambda marked: "mul nsw" in marked)
    source.write_text(source.read_text().replace("mark(1);", "mark(x + 1); mark(x + 4321);"))
    build(code.workspace, "moved.c")
    expect(code.line("add nsw").filter(has_text="4321")).to_be_visible()
    assert "4321" not in wait_for(code.marked, lambda marked: "mul nsw" in marked)
    code.run("irlens: Go to Source Line")
    code.expect_cursor("moved.c", "return")


def test_warnings_come_and_go_with_another_file(code):
    (code.workspace / "driver.ll").write_text((WRONG_INTERFACE / "b_driver.O0.ll").read_text())
    (code.workspace / "solver.ll").write_text((WRONG_INTERFACE / "a_solver.O0.ll").read_text())
    code.open("driver.ll", at="call void @relax_")
    expect(code.group.locator(".squiggly-warning").first).to_be_visible()
    (code.workspace / "solver.ll").unlink()
    expect(code.group.locator(".squiggly-warning")).to_have_count(0)


def test_show_ir_compiles_on_the_command_and_again_on_each_save(code):
    runs = write_project_with_a_spy_for_a_compiler(code.workspace)
    code.open("alone.c", at="return")
    assert not runs.exists()
    show_ir(code, "alone.c", "return")
    wait_for(code.marked, lambda marked: "mul nsw i32 2" in marked)

    def type_and_save(text):
        code.page.keyboard.press("Control+1")
        code.go_to("alone.c", ";")
        code.page.keyboard.insert_text(text)
        code.page.keyboard.press("Control+s")

    type_and_save(" - 7")
    wait_for(lambda: code.marked(code.other_group), lambda marked: "sub nsw" in marked)
    expect(code.tab).to_contain_text("alone.c")
    type_and_save(" + seven")
    expect(code.notifications).to_contain_text("undeclared identifier 'seven'")


def test_costs_stand_beside_their_lines_lead_to_the_ir_and_follow_rebuilds(code):
    source = Path(shutil.copy(FIXTURES / "navigation" / "costly.f90", code.workspace))
    build(code.workspace, "costly.f90")
    code.open("costly.f90", at="call smooth")
    assert "a(j, :)" in wait_for(lambda: code.beside("call smooth"))
    code.configure({"irlens.costs": False})
    wait_for(lambda: code.beside("call smooth") == "")
    code.configure({})
    wait_for(lambda: code.beside("call smooth"))

    def follow_the_link():
        code.page.mouse.move(0, 0)
        code.line("call smooth").locator("[class*=ced-]").last.hover()
        expect(code.page.locator(".monaco-hover:visible")).to_contain_text("Show IR", timeout=5000)

    retry(follow_the_link)
    screenshot(code.page, "vscode-costs")
    code.page.locator(".monaco-hover:visible").get_by_text("Show IR").click()
    expect(code.tab).to_contain_text("costly.f90.o.ll")
    wait_for(code.marked)

    source.write_text(source.read_text().replace("a(j, :)", "a(j + 1, :)"))
    build(code.workspace, "costly.f90")
    wait_for(lambda: code.beside("call smooth"), lambda text: "a(j+1, :)" in text)


def test_a_line_of_a_cmake_project_that_was_never_built(code):
    configure(project := code.workspace / "heat")
    before = snapshot(project)
    show_ir(code, "heat/relax.f90", "u(3) = dt")
    code.expect_hint("store double", "u(3)")

    code.page.keyboard.press("Control+1")
    code.open("heat/secret.c", at="memset(key")
    code.run("irlens: Show History of This Line")
    expect(code.line("DSEPass removed")).to_contain_text("memset")
    assert snapshot(project) == before


def test_a_logs_outline_is_its_passes_and_a_line_of_it_has_a_history(code):
    write(project := code.workspace / "logged", PROJECT)
    write_pass_log(project, code.workspace / "passes.out")
    code.open("passes.out", at="call void @llvm.memset")
    code.run("irlens: Show History of This Line")
    expect(code.line("DSEPass removed")).to_contain_text("memset")
    code.type_in_palette("@DSEPass")
    expect(code.choices.first).to_contain_text("DSEPass")

"""From a source line to its IR and back, across rebuilds and through links."""

import shutil
from pathlib import Path, PurePosixPath, PureWindowsPath

import llvmlite.binding as llvm
import pygls.uris
import pytest
from lsp_driver import Editor, eventually
from lsp_samples import DRIVER, GRID, GRID_SOURCE, SOLVER, with_code
from pygls.exceptions import JsonRpcException

from irlens.features.navigation.source_code import statement_lines
from irlens.lsp.uris import spelled, written_path
from support import FIXTURES

NAVIGATION = FIXTURES / "navigation"
arguments = with_code("descriptor-argument")


def bitcode_of(text):
    return llvm.parse_assembly(text, llvm.create_context()).as_bitcode()


def line_of(text, needle):
    return text[: text.index(needle)].count("\n")


def text_of(place):
    return Path(written_path(place["uri"])).read_text()


async def ir_for(editor, source, needle):
    position = {"line": line_of(source.read_text(), needle), "character": 0}
    return await editor.request("irlens/irForSource", {"textDocument": {"uri": source.as_uri()}, "position": position})


async def landing(editor, name, needle):
    """The line that the cursor is put on, and the marked ones."""
    shutil.copytree(NAVIGATION, editor.root, dirs_exist_ok=True)
    [place] = await ir_for(editor, editor.root / name, needle)
    lines = text_of(place).splitlines()
    return lines[place["range"]["start"]["line"]], "\n".join(lines[at] for at in place["lines"])


async def test_with_no_build_it_says_what_it_needs(vscode):
    with pytest.raises(JsonRpcException, match=r"-g -flto.*irlens\.buildDirectory"):
        await ir_for(vscode, vscode.write("grid.c", GRID_SOURCE), "calloc")


@pytest.mark.parametrize(
    ("name", "setting"),
    [("build/grid.ll", None), ("cmake-build-debug/grid.o", None), ("out/grid.o", "${workspaceFolder}/out")],
)
async def test_a_line_leads_to_a_file_of_text(vscode, name, setting):
    source, built = vscode.write("grid.c", GRID_SOURCE), vscode.write(name, GRID)
    vscode.write("stray.ll", GRID)  # The build comes first.
    if name.endswith(".o"):
        built.write_bytes(bitcode_of(GRID))
    vscode.configure({"buildDirectory": setting})
    [place] = await ir_for(vscode, source, "calloc")
    code = "\n".join(text_of(place).splitlines()[at] for at in place["lines"])
    assert (place["function"], place["module"], "@calloc" in code, "@malloc" in code) == ("grid_new", name, True, False)
    assert await ir_for(vscode, source, "#include") == []


async def test_fortran_lands_on_the_statement_and_not_on_a_hoisted_alloca(vscode):
    start, marked = await landing(vscode, "continued.f90", "call report")
    assert "alloca" not in start
    assert ("alloca" in marked, "@report_" in marked) == (True, True)


@pytest.mark.parametrize(
    ("name", "needle", "start"),
    [
        ("continued.f90", "subroutine smooth", "define void @smooth_"),
        ("continued.f90", "  n)", "define void @smooth_"),
        ("merged.c", "void choose", "define dso_local void @choose"),
        ("merged.c", "static int twice", "shl"),
    ],
)
async def test_a_header_leads_to_its_function(vscode, name, needle, start):
    assert start in (await landing(vscode, name, needle))[0]


async def test_a_continuation_line_stands_for_its_statement(vscode):
    assert await landing(vscode, "continued.f90", "1.5d0") == await landing(vscode, "continued.f90", "call report")


@pytest.mark.parametrize(
    ("file", "text", "line", "others"),
    [
        ("a.f", "      x = 1\n      y = 2 +\nC note\n     &  3\n      z = 4", 4, [2]),
        ("a.F90", "s = 'a ! &'\nx = 1 + & ! more\n  2\ny = 3", 3, [2]),
        ("a.f90", "x = 1\n\ny = 2", 2, []),
        ("a.c", 'a = 1; // then\nf("x;",\n  2,\n  3);\nb = 2;', 3, [2, 4]),
        ("a.c", "#include <a.h>\nint x;\n/* a note */\nint y;", 3, []),
    ],
)
def test_the_lines_of_a_statement(file, text, line, others):
    assert statement_lines(file, text.split("\n"), line) == others


@pytest.mark.parametrize(
    ("needle", "source"),
    [("call i64 @strtol", "atoi(text)"), ("define dso_local void @choose", "void choose"), ("call void @take", "if (")],
)
async def test_the_source_line_is_the_users_own(vscode, needle, source):
    text = vscode.write("merged.c", (NAVIGATION / "merged.c").read_text()).read_text()
    file = await vscode.open("merged.ll", (NAVIGATION / "merged.O2.ll").read_text())
    found = await vscode.request(
        "irlens/sourceLocation", {"textDocument": file.identifier, "position": file.at(needle)}
    )
    assert found["range"]["start"]["line"] == line_of(text, source)


async def test_a_listing_follows_a_rebuild_and_never_stands_in_for_the_object(vscode):
    source = vscode.write("a_solver.f90", (FIXTURES / "descriptors/wrong_interface/a_solver.f90").read_text())
    built = vscode.write("build/solver.o", "")
    built.write_bytes(bitcode_of(SOLVER))
    driver = await vscode.open("driver.ll", DRIVER)
    [place] = await ir_for(vscode, source, "subroutine relax")
    listing = vscode.open_uri(place["uri"], text_of(place))
    await listing.diagnostics()
    await driver.diagnostics(lambda found: len(arguments(found)) == 3)

    builds = vscode.builds
    built.write_bytes(bitcode_of(SOLVER.replace("@relax_", "@renamed_")))
    await eventually(lambda: vscode.builds > builds and "@renamed_" in text_of(place))
    await driver.diagnostics(lambda found: len(arguments(found)) == 2)  # though the editor still has the old text


async def test_the_costs_of_a_source_files_lines(vscode):
    shutil.copytree(NAVIGATION, vscode.root, dirs_exist_ok=True)
    source = vscode.root / "costly.f90"
    asked = {"textDocument": {"uri": source.as_uri()}}
    [found] = await vscode.request("irlens/costs", asked)
    assert found["line"] == line_of(source.read_text(), "call smooth")
    assert "a(j, :)" in found["text"] and found["costs"][0]["kind"] == "heap-temporary"

    source.write_text("\n\n\n" + source.read_text())
    assert await vscode.request("irlens/costs", asked) == []  # rather than on the wrong line
    with pytest.raises(JsonRpcException, match="changed since the build") as refusal:
        await ir_for(vscode, source, "call smooth")
    assert refusal.value.data == {"needsCompiler": True}


async def test_a_workspace_behind_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    editor = await Editor("vscode", tmp_path / "link").start()
    try:
        source = editor.write("grid.c", GRID_SOURCE)
        file = await editor.open("grid.ll", GRID.replace('directory: "."', f'directory: "{tmp_path}/real"'))
        [place] = await ir_for(editor, source, "calloc")
        assert place["uri"] == file.uri
        back = {"textDocument": file.identifier, "position": place["range"]["start"]}
        assert (await editor.request("irlens/sourceLocation", back))["uri"] == source.as_uri()
        assert f"({source.as_uri()}#L" in await file.hover("@calloc(")

        driver = await editor.open("driver.ll", DRIVER)
        await driver.diagnostics()
        solver = editor.write("solver.ll", SOLVER)
        await driver.diagnostics(arguments)
        solver.unlink()
        await driver.diagnostics(lambda found: not arguments(found))
    finally:
        await editor.stop()


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/My%20Work/a.ll", "C:/My Work/a.ll"),  # as VS Code writes it
        ("file:///C:/My%20Work/a.ll", "C:/My Work/a.ll"),  # as Neovim does
        ("file://server/share/a.ll", "//server/share/a.ll"),
    ],
)
def test_the_path_of_a_uri_of_windows(monkeypatch, uri, path):
    monkeypatch.setattr(pygls.uris, "IS_WIN", True)
    assert PureWindowsPath(written_path(uri)) == PureWindowsPath(path)


@pytest.mark.parametrize(
    ("kind", "real", "opened", "path", "uri"),
    [
        (PureWindowsPath, "C:/Work", "file:///c%3A/work", "c:\\WORK\\src\\a b.c", "file:///c%3A/work/src/a%20b.c"),
        (PureWindowsPath, "//host/share/p", "file:///z%3A/", "//host/share/p/a.c", "file:///z%3A/a.c"),  # mapped drive
        (PureWindowsPath, "C:/Work", "file:///c%3A/Work", "D:/Work/a.c", "file:///D:/Work/a.c"),
        (PurePosixPath, "/private/tmp/p", "file:///tmp/p", "/private/tmp/p/é#.c", "file:///tmp/p/%C3%A9%23.c"),  # macOS
        (PurePosixPath, "/private/tmp/p", "file:///tmp/p", "/private/tmp/p2/a.c", "file:///private/tmp/p2/a.c"),
    ],
)
def test_a_path_goes_back_as_the_client_spells_its_folder(kind, real, opened, path, uri):
    assert spelled(kind(path), [(kind(real), opened)]) == uri

import pytest
from lsp_samples import GRID, GRID_SOURCE, MESH
from pygls.exceptions import JsonRpcException

CALLOC = "%16 = call noalias ptr @calloc"
CALLOC_IN_SOURCE = GRID_SOURCE.splitlines().index("  g->cells = calloc(nx * ny, sizeof *g->cells);")


def at(file, needle):
    return {"textDocument": file.identifier, "position": file.at(needle)}


async def test_layout(vscode):
    file = await vscode.open("grid.ll", GRID)
    layout = await vscode.request("irlens/layout", at(file, "%18 = getelementptr"))
    assert [(row["name"], row["offset"]) for row in layout["rows"]] == [("nx", 0), ("ny", 8), ("cells", 16)]
    assert await vscode.request("irlens/layout", at(file, "source_filename")) is None


async def test_sites(vscode):
    file = await vscode.open("grid.ll", GRID)
    sites = await vscode.request("irlens/sites", {"textDocument": file.identifier})
    _, cells = [site for site in sites if site["storage"] == "heap"]
    assert (cells["label"], cells["function"]) == ("g->cells = cell_t[nx*ny]", "grid_new")
    assert cells["range"]["start"] == {"line": file.at(CALLOC).line, "character": 2}


async def test_a_function_as_statements_with_the_lines_that_each_stands_for(vscode):
    file = await vscode.open("grid.ll", GRID)
    lifted = await vscode.request("irlens/lift", at(file, CALLOC))
    assert (lifted["language"], lifted["first"]) == ("c", file.at("define dso_local ptr @grid_new").line)
    assert GRID.splitlines()[lifted["last"]] == "}"
    [statement] = [line["text"] for line in lifted["lines"] if file.at("store i64 %7").line in line["ir"]]
    assert statement.strip() == "g->nx = nx;"
    assert await vscode.request("irlens/lift", at(file, "source_filename")) is None


async def test_the_history_of_other_ir_than_a_log_waits_for_leave_to_compile(vscode):
    vscode.write("grid.c", GRID_SOURCE)
    file = await vscode.open("grid.ll", GRID)
    with pytest.raises(JsonRpcException) as refusal:
        await vscode.request("irlens/history", at(file, CALLOC))
    assert refusal.value.data == {"needsCompiler": True}


async def test_source_location(vscode):
    file = await vscode.open("grid.ll", GRID)
    with pytest.raises(JsonRpcException, match=r"grid\.c:\d+ is missing.*sourceMap"):
        await vscode.request("irlens/sourceLocation", at(file, CALLOC))
    source = vscode.write("grid.c", GRID_SOURCE)
    found = await vscode.request("irlens/sourceLocation", at(file, CALLOC))
    assert found["uri"] == source.as_uri()
    assert found["range"]["start"] == {"line": CALLOC_IN_SOURCE, "character": len("  g->cells = ")}
    assert await vscode.request("irlens/sourceLocation", at(file, "source_filename")) is None


async def test_functions_of_a_file_that_is_not_open(vscode):
    uri = vscode.write("grid.ll", GRID).as_uri()
    functions = await vscode.request("irlens/functions", {"uri": uri})
    assert sorted(each["name"] for each in functions) == ["axpy", "grid_new", "total_weight", "weight"]
    first = functions[0]
    lines = GRID.splitlines()[first["line"] :][: first["lines"]]
    assert ("@grid_new(" in lines[0], lines[-1]) == (True, "}")

    text = (await vscode.request("irlens/annotatedFunction", {"uri": uri, "symbol": first["symbol"]}))["text"]
    assert len(text.splitlines()) == first["lines"]
    assert "g->cells = cell_t[nx*ny]" in text
    with pytest.raises(JsonRpcException, match="@malloc is not defined"):
        await vscode.request("irlens/annotatedFunction", {"uri": uri, "symbol": "@malloc"})


async def test_a_file_whose_function_is_shown_answers_as_it_is_on_disk(vscode):
    uri = vscode.write("large.ll", GRID).as_uri()
    shown = await vscode.request("irlens/annotatedFunction", {"uri": uri, "symbol": "@grid_new"})
    line = shown["line"] + next(at for at, text in enumerate(shown["text"].splitlines()) if "%18 = getelem" in text)
    there = {"textDocument": {"uri": uri}, "position": {"line": line, "character": 2}}
    assert (await vscode.request("irlens/layout", there))["title"] == "struct grid"
    sites = await vscode.request("irlens/sites", {"textDocument": {"uri": uri}, "line": line})
    assert {site["function"] for site in sites} == {"grid_new"}
    vscode.write("large.ll", GRID.replace('name: "cells"', 'name: "many_tiles"'))
    assert "g->many_tiles" in (await vscode.request("textDocument/hover", there))["contents"]["value"]


async def test_the_compilers_tables_are_neither_sites_nor_in_the_outline(vscode):
    file = await vscode.open("mesh.ll", MESH + "@own_table = global [4 x i32] zeroinitializer\n")
    sites = await vscode.request("irlens/sites", {"textDocument": file.identifier})
    assert [site["range"]["start"]["line"] for site in sites if site["storage"] == "global"] == [file.at("@own").line]
    outline = await vscode.request("textDocument/documentSymbol", {"textDocument": file.identifier})
    lines = [file.text.splitlines()[each["range"]["start"]["line"]] for each in outline]
    assert [line.split()[0] for line in lines if line[0] in "%@"] == ["%_QMmeshesTmesh", "@own_table"]


async def test_a_file_that_cannot_be_read_is_named(vscode):
    with pytest.raises(JsonRpcException, match=r"gone\.ll: no such file"):
        await vscode.request("irlens/functions", {"uri": (vscode.root / "gone.ll").as_uri()})
    with pytest.raises(JsonRpcException, match="not a file on disk"):
        await vscode.request("irlens/functions", {"uri": "untitled:Untitled-1"})

from pathlib import Path

import llvmlite.binding
import pytest
from lsp_samples import GRID, GRID_SOURCE
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

CALLOC = "%16 = call noalias ptr @calloc"
CALLOC_IN_SOURCE = GRID_SOURCE.splitlines().index("  g->cells = calloc(nx * ny, sizeof *g->cells);")


def at(file, needle):
    return {"textDocument": file.identifier, "position": file.at(needle)}


def source_line(editor, line):
    return {
        "textDocument": {"uri": editor.write("grid.c", GRID_SOURCE).as_uri()},
        "position": {"line": line, "character": 0},
    }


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


async def test_a_file_that_cannot_be_read_is_named(vscode):
    with pytest.raises(JsonRpcException, match=r"gone\.ll: no such file"):
        await vscode.request("irlens/functions", {"uri": (vscode.root / "gone.ll").as_uri()})
    with pytest.raises(JsonRpcException, match="not a file on disk"):
        await vscode.request("irlens/functions", {"uri": "untitled:Untitled-1"})


async def test_ir_for_source_says_what_it_needs(vscode):
    with pytest.raises(JsonRpcException, match=r"set irlens\.buildDirectory"):
        await vscode.request("irlens/irForSource", source_line(vscode, CALLOC_IN_SOURCE))
    vscode.write("build/Makefile", "")
    vscode.configure({"buildDirectory": "build"})
    with pytest.raises(JsonRpcException, match="-g -flto"):
        await vscode.request("irlens/irForSource", source_line(vscode, CALLOC_IN_SOURCE))


@pytest.mark.parametrize("name", ["grid.ll", "grid.o"])
async def test_ir_for_source_leads_to_a_file_of_text(vscode, name):
    built = vscode.write(f"build/{name}", GRID)
    if name == "grid.o":
        built.write_bytes(bitcode_of(GRID))
    vscode.configure({"buildDirectory": "build"})
    [found] = await vscode.request("irlens/irForSource", source_line(vscode, CALLOC_IN_SOURCE))
    lines = Path(to_fs_path(found["uri"])).read_text().splitlines()
    code = "\n".join(lines[found["range"]["start"]["line"] : found["range"]["end"]["line"]])
    assert (found["function"], "@calloc" in code, "@malloc" in code) == ("grid_new", True, False)
    assert await vscode.request("irlens/irForSource", source_line(vscode, 0)) == []


def bitcode_of(text):
    return llvmlite.binding.parse_assembly(text).as_bitcode()

"""`irlens show`: from the source to its IR."""

import difflib
import re

import llvmlite.binding as llvm
import pytest

from irlens.features.navigation.lookup import lines_for_source, may_mention
from irlens.workspace.sources import SourceFiles
from support import EXAMPLES, analyzer_of, line_with, run_irlens

GRID = EXAMPLES / "grid.O2.ll"


def shown(*arguments, input=None):
    result = run_irlens("show", *arguments, input=input)
    assert result.exit_code == 0, result.stderr
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_a_statement_has_its_source_its_instructions_and_their_hints():
    assert shown(GRID, "grid.c:20") == [
        "define ptr @grid_new(i64 %0, i64 %1) { ; grid_new(nx=%0, ny=%1)",
        "; grid.c:20 g->cells = calloc(nx * ny, sizeof *g->cells);",
        "%v20.1 = mul nsw i64 %1, %0",
        "%v20.2 = tail call ptr @calloc(i64 %v20.1, i64 24) ; g->cells = cell_t[nx*ny]",
        "%v20.3 = getelementptr inbounds nuw i8, ptr %v17.1, i64 16 ; &g->cells: cell_t *",
        "store ptr %v20.2, ptr %v20.3 ; g->cells = calloc(nx*ny, 24)",
        "}",
    ]


@pytest.mark.parametrize(
    ("detail", "sign"),
    [("records", "#dbg_value"), ("metadata", "!tbaa"), ("attributes", "noundef"), ("numbers", "%3 = ")],
)
def test_a_detail_is_there_only_when_asked_for(detail, sign):
    assert sign not in "\n".join(shown(GRID, "grid_new"))
    assert sign in "\n".join(shown(GRID, "grid_new", "--keep", detail))


def test_one_more_instruction_changes_only_its_statement():
    before = GRID.read_text()
    start, end = before.index("  %3 = tail call"), before.index("ret ptr %3") + len("ret ptr %3")
    body = re.sub(r"%([4-9])\b", lambda found: f"%{int(found[1]) + 1}", before[start:end])
    body = body.replace("  store i64 %0", "  %4 = freeze i64 %0, !dbg !43\n  store i64 %0")
    outputs = [shown("-", "grid_new", input=text) for text in (before, before[:start] + body + before[end:])]
    changes = [line for line in difflib.ndiff(*outputs) if line[0] in "+-"]
    assert [line.split(" ;")[0] for line in changes] == ["+ %v18.1 = freeze i64 %0"]


def test_an_inlined_line_is_found_and_so_is_the_call_that_it_came_through():
    for line in (24, 29):
        output = "\n".join(shown(GRID, f"grid.c:{line}"))
        assert "@total_weight" in output
        assert "9.810000e+00" in output
        assert "@grid_new" not in output


def test_a_routine_in_a_folder_of_bitcode(tmp_path):
    for name in ("grid", "mesh"):
        module = llvm.parse_assembly((EXAMPLES / f"{name}.O0.ll").read_text(), llvm.create_context())
        (tmp_path / f"{name}.o").write_bytes(module.as_bitcode())
    output = "\n".join(shown(tmp_path, "init", "--source-map", f".={EXAMPLES}"))
    assert output.startswith(f"; {tmp_path / 'mesh.o'}\ndefine void @_QMmeshesPinit(")
    assert "; mesh.f90:12 m%step = 0" in output
    assert "; allocate(m%rho(0:nx+1, ny)): real(8)" in output


def test_a_file_matches_by_whole_components():
    analyzer = analyzer_of(GRID)
    store = line_with(analyzer.module, "store i64 %0")
    assert lines_for_source(analyzer, str(EXAMPLES / "grid.c"), 18, SourceFiles(EXAMPLES)) == [store]
    assert lines_for_source(analyzer, "rid.c", 18) == []
    assert may_mention(GRID.read_bytes(), "src/grid.c")
    assert not may_mention(GRID.read_bytes(), "mesh.f90")

"""What each kind of hint says, and where."""

import dataclasses

import pytest

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.hints.placement import hints
from irlens.ir.module import Module
from irlens.settings import Hints, Settings
from irlens.workspace.remarks import remarks_beside
from irlens.workspace.sources import SourceFiles
from support import EXAMPLES, FIXTURES, analyzer_of, line_with, run_irlens

GRID, GRID_O2, MESH = (EXAMPLES / name for name in ("grid.O0.ll", "grid.O2.ll", "mesh.O0.ll"))
FORMS = "views/forms.O0.ll"
PASSED, PASSING = "descriptors/passed.O0.ll", "optimised/passing.O2.ll"

CASES = [
    (GRID, "@calloc(", "", "allocations", "g->cells = cell_t[nx*ny]"),
    (GRID, "@malloc(", "", "allocations", "g = struct grid"),
    (GRID, "define dso_local ptr @grid_new", "", "variables", "grid_new(nx=%0, ny=%1)"),
    (GRID, "alloca ptr", "", "variables", "g: struct grid *"),
    (GRID, "getelementptr inbounds nuw %struct.cell", "", "addresses", "&c->mass: double"),
    (GRID, "load double", "define internal double @weight", "accesses", "c->mass"),
    (GRID, "load ptr", "define internal double @weight", "accesses", "c: const cell_t *"),
    (GRID, "call double @weight", "", "calls", "weight(&g->cells[i])"),
    (GRID_O2, "#dbg_value(ptr %3", "", "variables", "g"),
    (GRID_O2, "load <2 x double>", "", "accesses", "x[i:i+1]"),
    (MESH, "@malloc(i64 %", "", "allocations", "allocate(m%rho(0:nx+1, ny)): real(8)"),
    (MESH, "store double", "", "accesses", "m%rho(i, j+1) = m%rho(i, j)"),
    (MESH, ", 7, 1, 1, !dbg", "define", "descriptors", "extent of dim 2 = ny"),
    (MESH, "call void @llvm.memcpy", "", "descriptors", "m%rho(0:nx+1, 1:ny): real(8)"),
    (MESH, "i32 7, i64 1, i32 1", "@_QMmeshesPshift", "descriptors", "m%rho: extent of dim 2"),
    (FORMS, "@board =", "", "variables", "board: int[7][5]"),
    (FORMS, "alloca double, i64", "", "variables", "v: double[n][m]"),
    ("editing/aggregates.ll", "%sum =", "", "constants", "= 42"),
    (PASSED, "call void @take_", "@_QMpassedPhalo", "calls", "take(a(0:n+1))"),
    (PASSED, "call void @take_", "@_QMpassedPexplicit", "calls", "take(u(0:9))"),
    (PASSED, "call void @take_", "@_QMpassedPmasses", "calls", "take(ps(2:50)%mass)"),
    (PASSING, "call void @_Z4take", "", "calls", "take(s.data, s.size)"),
    (PASSING, "call void @_Z4wake", "", "calls", "wake(((Job *)n)->owner)"),
    (PASSING, "@_Z5blankv", "", "variables", "blank(%0)"),
    (PASSING, "@malloc(", "", "allocations", "h = Header, in 4112 bytes"),
]


def hint_at(analyzer, line, *surroundings):
    return next(hints(analyzer, line, line, *surroundings), None)


@pytest.mark.parametrize(("file", "text", "after", "kind", "expected"), CASES, ids=[case[-1] for case in CASES])
def test_a_hint_and_its_switch(file, text, after, kind, expected):
    analyzer = analyzer_of(file)
    line = line_with(analyzer.module, text, after)
    assert hint_at(analyzer, line) == (line, expected, kind)
    assert hint_at(analyzer_of(file, Settings(Hints(**{kind: False}))), line) is None


def test_a_loop_has_its_hint_on_its_label_with_the_reason_from_the_remarks():
    found = hints(analyzer_of(GRID_O2), 0, 10**6, SourceFiles(EXAMPLES), remarks_beside(GRID_O2))
    loops = {hint.line: hint.text for hint in found if " loop" in hint.text}
    lines = GRID_O2.read_text().split("\n")
    assert all(lines[line].split()[0].endswith(":") for line in loops)
    assert any(text.startswith("grid.c:34: vector loop, width 2, interleave 2") for text in loops.values())
    assert {text[:9] for text in loops.values() if "not vectorized: " in text} == {"grid.c:28"}


def test_source_lines_are_quoted_where_they_start():
    switches = {field.name: False for field in dataclasses.fields(Hints) if field.type is bool}
    analyzer = analyzer_of(GRID, Settings(Hints(**switches | {"source_lines": True})))
    found = hints(analyzer, 0, line_with(analyzer.module, "ret ptr"), SourceFiles(EXAMPLES))
    source = (EXAMPLES / "grid.c").read_text().split("\n")
    assert [hint.text for hint in found] == [f"grid.c:{n}: {source[n - 1].strip()}" for n in range(17, 22)]


@pytest.mark.parametrize("file", [GRID_O2, MESH], ids=lambda file: file.name)
def test_a_hint_does_not_depend_on_the_range_asked_for(file):
    analyzer = analyzer_of(file, Settings(Hints(source_lines=True)))
    count = analyzer.module.buffer.line_count
    one_by_one = [hint for line in range(count) for hint in hints(analyzer, line, line)]
    assert one_by_one == list(hints(analyzer, 0, count)) != []


def test_a_long_hint_is_cut():
    analyzer = analyzer_of(GRID, Settings(Hints(max_length=9)))
    assert hint_at(analyzer, line_with(analyzer.module, "@calloc(")).text == "g->cells…"


def test_annotated_text_gets_no_second_hint():
    analyzer = Analyzer(Module(run_irlens("annotate", GRID).stdout_bytes))
    assert list(hints(analyzer, 0, 10**6)) == []


def test_a_system_header_gives_way_to_the_users_code():
    row = run_irlens("sites", "--storage", "heap", FIXTURES / "views/forms.O2.ll").stdout.splitlines()[1]
    assert row.split(maxsplit=4)[1:] == ["forms.c:24", "start", "heap", "todo->items = struct body[16]"]


def test_a_variable_of_a_parallel_region_is_marked():
    found = {hint.text for hint in hints(analyzer_of("optimised/loops.O0.ll"), 0, 10**6)}
    assert {"u: shared", "j: private"} <= found


def test_every_copy_of_an_unrolled_body_reads_the_element_that_the_source_reads():
    """The optimiser hoists the `[k]`, and says the second copy's `i` with a bitwise or."""
    output = run_irlens("annotate", FIXTURES / "optimised" / "distances.O2.ll", "--function", "unrolled").stdout
    loads = [line.partition(";> ")[2] for line in output.splitlines() if "load double" in line]
    assert loads == ["bodies[i].mass[k]"] * 3

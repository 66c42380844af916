"""What a hover says, for each kind of thing that it can be on."""

import re

import pytest

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.markup import WIDTH
from irlens.features.hover import hover
from irlens.features.types.layout_view import layout_view
from irlens.ir.module import Module
from irlens.workspace.surroundings import surroundings
from support import EXAMPLES, FIXTURES, analyzer_of, line_with

GRID, GRID_O2, MESH = (EXAMPLES / name for name in ("grid.O0.ll", "grid.O2.ll", "mesh.O0.ll"))
FORMS, FORMS_O2, BARE = (FIXTURES / "views" / f"forms.{variant}.ll" for variant in ("O0", "O2", "O0-bare"))


def position(analyzer, text, after=""):
    """`$0` in the text is the cursor. Without one, there is no column."""
    line = line_with(analyzer.module, text.replace("$0", ""), after)
    start = analyzer.module.buffer.line(line).index(text.replace("$0", "").encode())
    return line, start + text.index("$0") if "$0" in text else None


def hover_on(file, text, after=""):
    analyzer = analyzer_of(file)
    return hover(analyzer, *position(analyzer, text, after), *surroundings(file, {}, analyzer.module))


def lines_on(file, text, after=""):
    return [" ".join(line.split()) for line in hover_on(file, text, after).plain.split("\n") if line]


def layout_on(file, text):
    analyzer = analyzer_of(file)
    return layout_view(analyzer, *position(analyzer, text))


def test_an_allocation_has_its_declaration_its_layout_its_source_and_its_evidence():
    lines = lines_on(GRID, "@calloc(")
    assert lines[0] == "cell_t *g->cells"
    assert "heap, from calloc: cell_t[nx*ny], 24*nx*ny bytes" in lines
    assert "16 8 mass double" in lines
    assert lines[-2] == "grid.c:20 g->cells = calloc(nx * ny, sizeof *g->cells);"
    assert lines[-1].startswith("declared")


def test_the_source_line_is_a_link():
    found = hover_on(GRID, "@calloc(")
    assert f"[grid.c:20]({(EXAMPLES / 'grid.c').as_uri()}#L20) `g->cells = " in found.markdown
    assert "\ngrid.c:20 `g->cells = " in found.unlinked_markdown


def test_a_descriptor_is_a_table_of_its_fields():
    lines = lines_on(MESH, "call void @llvm.memcpy")
    assert lines[0] == "real(8), allocatable :: m%rho(0:nx+1, ny)"
    assert lines[1] == "descriptor, 72 bytes, at offset 8 of type(mesh)"
    assert lines[2:5] == ["offset dim lower extent stride", "24 1 0 nx+2 8", "48 2 1 ny 8*(nx+2)"]
    assert lines[6].startswith("0 base_addr %20 = malloc(")
    assert lines[7:13] == [
        "8 elem_len 8",
        "20 rank 2",
        "21 type 28, real(8)",
        "22 attribute allocatable",
        "16 version 20240719",
        "23 extra no addendum",
    ]


def test_a_member_is_marked_in_its_struct():
    lines = lines_on(GRID, "getelementptr inbounds nuw %struct.cell")
    assert [line for line in lines if line.startswith(">")] == ["> 16 8 mass double"]


def test_a_use_says_what_its_definition_does():
    use = hover_on(GRID_O2, "store ptr $0%6, ptr %7")
    assert use.plain == hover_on(GRID_O2, "@calloc(").plain
    assert (use.start, use.end) == (12, 14)


def test_a_call_shows_what_lies_behind_a_void_pointer():
    text = "\n".join(lines_on(FORMS, "call void @fill(ptr noundef getelementptr"))
    assert "at byte 40 of board (global: int[7][5], 140 bytes)" in text


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        (GRID_O2, "@grid_new(i64 noundef $0%0", "long nx"),
        (GRID_O2, "$0@grid_new(", "struct grid *grid_new(long, long)"),
        (GRID_O2, "#dbg_value(ptr %3, $0!", "struct grid *g"),
        (GRID, "inbounds nuw $0%struct.cell", "struct cell"),
        (GRID, 'name: "cell_t"', "typedef struct cell cell_t"),
        (FORMS, "alloca double, i64", "double v[n][m]"),
        (FORMS, "@origin =", "struct point origin"),
        (MESH, 'linkageName: "$0_QMmeshesPinit"', "meshes::init"),
    ],
)
def test_it_starts_with_the_declaration(file, text, expected):
    assert lines_on(file, text)[0] == expected


def test_a_global_has_its_initialiser():
    assert any(".x = 1.5" in line for line in lines_on(FORMS, "@origin ="))


def test_any_part_of_a_literal_type_stands_for_all_of_it():
    assert "A Fortran descriptor of rank 2." in lines_on(MESH, "alloca { ptr, i64, i$032")


def test_a_location_has_its_chain_of_calls_and_a_value_starts_at_the_users_frame():
    users = [
        "forms.c:24 static void prepare(struct stack *spare) { reserve(spare, 16); }",
        "inlined into start at forms.c:25 void start(struct stack *todo) { prepare(todo); }",
    ]
    analyzer = analyzer_of(FORMS_O2)
    line = line_with(analyzer.module, "@malloc(")
    location = "!dbg $0" + analyzer.module.buffer.line(line).decode().rpartition("!dbg ")[2]
    chain = ["in reserve at stack.h:101", f"inlined into prepare at {users[0]}", users[1]]
    assert lines_on(FORMS_O2, location, after="@malloc(") == chain
    assert [line for line in lines_on(FORMS_O2, "@malloc(") if "forms.c" in line] == [
        f"in prepare at {users[0]}",
        users[1],
    ]


def test_a_loop_has_its_accesses_and_its_own_remarks():
    lines = lines_on(GRID_O2, "$019:", after="@axpy")
    assert lines[0].startswith("vector loop, width 2, interleave 2")
    assert {tuple(line.split("[")[0].split()) for line in lines} >= {
        ("read", "contiguous", "x"),
        ("write", "contiguous", "y"),
    }
    assert "remark at grid.c:34: vectorized loop (vectorization width: 2, interleaved" in lines
    assert not any("not vectorized" in line for line in lines)


def test_without_debug_info_it_says_what_to_do():
    assert "compile with -g" in " ".join(lines_on(BARE, "= mul nuw"))


@pytest.mark.parametrize("file", [GRID_O2, MESH, FORMS], ids=lambda file: file.name)
def test_every_token_can_be_asked_about_and_tables_fit_a_narrow_window(file):
    analyzer = analyzer_of(file)
    module = analyzer.module
    for line in range(module.buffer.line_count + 1):
        tokens = module.tokens(line)[:40]  # flang's tables have lines of a thousand
        for column in [None, 10**4, *(token.start - module.buffer.offset_of(line) for token in tokens)]:
            layout_view(analyzer, line, column)
            if found := hover(analyzer, line, column):
                tables = [s.text for s in found.sections if getattr(s, "language", None) == "text"]
                assert all(len(row) <= WIDTH for text in tables for row in text.split("\n")), found.plain
    assert analyzer.faults == []


def test_the_layout_view_of_a_member():
    view = layout_on(FORMS, "getelementptr inbounds nuw %struct.body")
    assert (view["title"], view["kind"], view["size"]) == ("struct body", "record", 24)
    rows = {row["name"]: row for row in view["rows"]}
    assert [(child["name"], child["offset"]) for child in rows["at"]["children"]] == [("x", 4), ("y", 8)]
    assert (rows["kind"]["offset"], rows["kind"]["bitOffset"], rows["kind"]["bits"]) == (12, 1, 3)
    assert [row["name"] for row in view["rows"] if row.get("selected")] == ["at"]
    assert view["rows"][1] == {"offset": 1, "size": 3, "name": "", "type": "", "padding": True}


def test_the_layout_view_of_arrays():
    def dimensions(file, text):
        return [(each["extent"], each["stride"]) for each in layout_on(file, text)["dimensions"]]

    assert dimensions(FORMS, "@board =") == [(7, 20), (5, 4)]
    assert dimensions(FORMS, "alloca double, i64") == [("n", "8*m"), ("m", 8)]
    assert dimensions(GRID, "@calloc(") == [("nx*ny", 24)]
    assert dimensions(MESH, "call void @llvm.memcpy") == [("nx+2", 8), ("ny", "8*(nx+2)")]
    assert layout_on(GRID, "alloca i64") is None


def test_the_layout_view_of_an_element_is_its_arrays():
    view = layout_on(MESH, "store double")
    assert (view["kind"], view["element"], len(view["dimensions"])) == ("descriptor", "m%rho(i, j+1)", 2)
    assert [row["value"] for row in view["rows"] if row["name"] in ("version", "extent 1")] == ["?", "?"]
    view = layout_on(GRID_O2, "load <2 x double>")
    assert (view["kind"], view["title"], view["dimensions"][0]["stride"]) == ("array", "const double *x", 8)


def test_the_layout_view_outlines_the_addressed_field_of_a_descriptor():
    rows = layout_on(MESH, "%21 = load i64")["rows"]  # of the field 7, 1, 1
    assert [row["name"] for row in rows if row.get("selected")] == ["extent 2"]


def test_the_layout_view_of_a_variable_with_allocatable_components_is_its_type():
    view = layout_on("navigation/costly.O0.ll", "@_QMcostlyEfield =")
    assert (view["kind"], [row["name"] for row in view["rows"] if row["name"]]) == ("record", ["step", "rho"])


def test_a_chain_of_calls_that_is_a_cycle_ends():
    data = re.sub(rb"(?m)^(!\d+)( = distinct !DILocation\(.*)\)$", rb"\1\2, inlinedAt: \1)", GRID_O2.read_bytes())
    analyzer = Analyzer(Module(data))
    assert "inlined into total_weight" in hover(analyzer, line_with(analyzer.module, "fmul double"), None).plain

"""Loops. What is expected here is read off the fixtures' sources."""

import pytest
from region_support import facts_in, facts_of, loops_of, notes_on, summaries

from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from support import FIXTURES, run_irlens
from support.spelling import same_value

C_O0, C_O2 = "regions/counted.O0.ll", "regions/counted.O2.ll"
FORTRAN_O0, FORTRAN_O2 = "regions/vectors.O0.ll", "regions/vectors.O2.ll"


def patterns(loop):
    return {(access.mode, access.expr): access.pattern for access in loop.accesses}


def source_line(name, text):
    return next(n for n, line in enumerate((FIXTURES / name).read_text().split("\n"), 1) if text in line)


@pytest.mark.parametrize(
    ("name", "symbol", "trips"),
    [
        (C_O0, "@saxpy", ["n"]),
        (C_O0, "@transpose", ["n", 64]),
        (C_O0, "@weigh", ["last-first+1"]),
        (C_O0, "@backwards", ["n"]),
        (C_O0, "@every_third", [100]),
        (C_O0, "@between", ["end-begin"]),
        (C_O0, "@fixed", [1024]),
        (C_O0, "@by_global", ["n"]),
        (C_O0, "@triangle", ["n", "n-i-1"]),
        (C_O0, "@at_least_once", [10]),
        (C_O2, "@backwards", ["n"]),
        (C_O2, "@every_third", [100]),
        (C_O2, "@between", ["end-begin"]),
        (C_O2, "@transpose", ["n", 16]),
        (FORTRAN_O0, "@shift_", ["n-1"]),
        (FORTRAN_O0, "@stepping_", ["last-first+1"]),
        (FORTRAN_O0, "@stencil_", ["ny", "nx"]),
        (FORTRAN_O2, "@stepping_", ["last-first+1"]),
    ],
)
def test_trips(name, symbol, trips):
    found = [loop.trips for loop in loops_of(name, symbol)]
    assert len(found) == len(trips) and all(map(same_value, found, trips)), found


@pytest.mark.parametrize("name", [C_O0, C_O2])
@pytest.mark.parametrize("symbol", ["@walk", "@find", "@drain", "@skipping"])
def test_no_trips_are_claimed_where_the_data_or_a_callee_decides(name, symbol):
    assert [loop.trips for loop in loops_of(name, symbol)] == [None]


@pytest.mark.parametrize("name", [C_O0, C_O2])
@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("@weigh", {"bodies[k].mass": "strided", "pick[k]": "contiguous", "bodies[pick[k]].x": "indirect"}),
        ("@walk", {"b->mass": "indirect", "b->next": "indirect"}),
        ("@backwards", {"values[i]": "contiguous", "*scale": "invariant"}),
        ("@every_third", {"values[i]": "strided"}),
        ("@between", {"*p": "contiguous"}),
        ("@squares", {"values[i*i]": None}),
        ("@skipping", {"values[i]": None}),
    ],
)
def test_patterns_of_reads(name, symbol, expected):
    (loop,) = loops_of(name, symbol)
    assert patterns(loop) == {("read", expr): pattern for expr, pattern in expected.items()}


def test_a_pattern_belongs_to_one_loop_of_a_nest():
    outer, inner = loops_of(C_O0, "@transpose")
    assert patterns(inner) == {("read", "from[j][i]"): "strided", ("write", "to[i][j]"): "contiguous"}
    assert patterns(outer) == {("read", "from[j][i]"): "contiguous", ("write", "to[i][j]"): "strided"}


def test_a_do_variable_outlives_a_call_that_is_given_it():
    (loop,) = loops_of(FORTRAN_O0, "@stepping_")
    assert patterns(loop) == {("write", "a(1, i)"): "strided"}


def test_a_counter_that_moves_only_sometimes_gives_no_pattern():
    (loop,) = loops_of(C_O0, "@compact")
    assert [access.pattern for access in loop.accesses if access.mode == "write"] == [None]


@pytest.mark.parametrize("version", [14, 16, 19, 22])
def test_a_vector_body_and_its_remainder(version):
    loops = loops_of(f"versions/clangs.O2-clang{version}.ll", "@twice")
    (body,) = [loop for loop in loops if loop.role == "vector"]
    assert {loop.role for loop in loops} == {"vector", "remainder"}
    assert {loop.location.line for loop in loops} == {source_line("versions/clangs.c", "for (int i")}
    assert body.width == 4  # floats in an SSE register
    assert same_value(body.trips, f"n/{4 * body.interleave}")
    ranges = {f"y[i+{at}:i+{at + 3}]".replace("+0", "") for at in range(0, 4 * body.interleave, 4)}
    assert {access.expr for access in body.accesses if access.mode == "write"} == ranges
    assert {access.pattern for loop in loops for access in loop.accesses} == {"contiguous"}


@pytest.mark.parametrize("version", [19, 22])
def test_a_vector_body_from_flang(version):
    body, rest = loops_of(f"versions/flangs.O2-flang{version}.ll", "@_QMstorePtwice")
    assert (body.role, body.width, body.interleave, body.trips, rest.role) == ("vector", 4, 2, "n/8", "remainder")
    assert patterns(body)["write", "y(i+4:i+7)"] == "contiguous"


def test_a_vector_epilogue_and_a_gather():
    main, epilogue, rest = loops_of("regions/vectors.O2-avx512.ll", "@pick_out_")
    assert [(loop.role, loop.interleave) for loop in (main, epilogue, rest)] == [
        ("vector", 4),
        ("vector", 1),
        ("remainder", None),
    ]
    assert patterns(epilogue) == {
        ("read", "pick(i:i+3)"): "contiguous",
        ("read", "x(?)"): "indirect",
        ("write", "y(i:i+3)"): "contiguous",
    }


def test_an_unrolled_loop_is_still_contiguous():
    unrolled, rest = loops_of(FORTRAN_O2, "@pick_out_")
    assert (unrolled.role, unrolled.trips, rest.role) == ("scalar", "n/4", "remainder")
    assert patterns(unrolled)["write", "y(i)"] == "contiguous"


def test_how_far_an_address_moves():
    inner, outer = (source_line("regions/counted.c", text) for text in ("j < 64", "void transpose"))
    assert notes_on(facts_of(C_O0, "@transpose"), "to[i][j]", "write") == [
        f"loop at line {inner}: moves 8 bytes each trip",
        f"loop at line {outer + 1}: moves 512 bytes each trip",
    ]
    assert notes_on(facts_of(C_O0, "@reverse"), "to[i]", "write")[0].endswith("moves back 4 bytes each trip")
    assert notes_on(facts_of(FORTRAN_O0, "@stencil_"), "new(i, j)", "write")[1].endswith("moves 8*nx bytes each trip")


def test_an_inner_loop_that_starts_from_the_outer_counter_adds_to_the_outer_step():
    assert notes_on(facts_of(C_O0, "@triangle"), "a[i][j]", "read")[1].endswith(f"moves {4 * 32 + 4} bytes each trip")


@pytest.mark.parametrize(
    ("name", "symbol", "expected"),
    [
        (C_O2, "@saxpy", ["overlap check: y against x"]),
        (FORTRAN_O2, "@shift_", ["overlap check: a against b"]),
        *((f"versions/clangs.O2-clang{v}.ll", "@twice", ["overlap check: y against x"]) for v in (14, 16, 19, 22)),
        (C_O2, "@bump", []),  # `p < end` is the program's own comparison
        (C_O2, "@reverse", []),
    ],
)
def test_overlap_checks(name, symbol, expected):
    assert summaries(facts_of(name, symbol)) == expected


def test_the_hint_on_a_header():
    line = source_line("regions/counted.c", "void saxpy") + 1
    text = run_irlens("annotate", FIXTURES / C_O2, "--function", "saxpy").stdout
    assert f"counted.c:{line}: vector loop, width 4, interleave 2, n/8 trips" in text


def test_a_loop_from_rust_has_the_users_line_and_variable():
    body = next(loop for loop in loops_of("languages/rust_places.O2.ll", "@double") if loop.role == "vector")
    assert body.location.line == source_line("languages/rust_places.rs", "for i in")
    assert patterns(body)["write", "to[i:i+3]"] == "contiguous"


def test_a_loop_that_is_only_interleaved_and_has_no_debug_info():
    body = loops_of("regions/tuned.O2-bare.ll", "@interleaved")[0]
    assert (body.role, body.width, body.interleave, body.location) == ("scalar", None, 4, None)
    assert [access.pattern for access in body.accesses] == ["contiguous"] * 8


def test_a_masked_store_is_an_access():
    body = loops_of("regions/tuned.O2.ll", "@guarded")[0]
    assert patterns(body)["write", "y[i:i+7]"] == "contiguous"


def test_scalable_vectors_have_no_width():
    body = loops_of("regions/tuned.O2-sve.ll", "@twice")[0]
    assert (body.role, body.width, body.interleave) == ("vector", None, None)
    assert {access.pattern for access in body.accesses} == {"contiguous"}


def test_a_variable_that_rises_by_two_does_not_name_the_vector_counter():
    (body,) = loops_of("regions/tuned.O2.ll", "@pairs")
    assert body.accesses and not any("i" in access.expr for access in body.accesses)


def test_a_vector_of_no_lanes_is_no_fault():
    text = (FIXTURES / C_O2).read_bytes().replace(b"<4 x float>", b"<0 x float>")
    assert "vector" not in [fact.loop.role for fact in facts_in(Analyzer(Module(text)), "@saxpy") if fact.loop]

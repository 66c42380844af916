"""What `irlens costs` calls temporaries, routines and guards, held against the source that was compiled."""

import json
import subprocess

import pytest

from support import run_irlens
from support.compiling import COMPILERS

# Each statement, and what its temporaries hold, in the order that the Fortran expression needs them.
HELD = {
    "c = cshift(c, 1)": ["cshift(c, 1)"],
    "c = eoshift(c, shift=2)": ["eoshift(c, shift=2)"],
    "d = cshift(c, 2) + cshift(c, 1)": ["cshift(c, 2)", "cshift(c, 1)"],
    "call two(cshift(c, 1) + c, cshift(c, 2))": ["cshift(c, 1)", "cshift(c, 1)+c", "cshift(c, 2)"],
    "if (n > 3) c = cshift(c, &\n 3)": ["cshift(c, 3)"],
    "a = cshift(a, 1, 2)": ["cshift(a, 1, 2)"],
    "call one(reshape(a, [n*m]))": ["reshape(a, [n*m])"],
    "call one(sum(a, dim=1))": ["sum(a, dim=1)"],
    "call one(a(:, 2) + 1)": ["a(:, 2) + 1"],
    "d(1) = maxval(cshift(a, 1, 2) + a)": [None],  # it holds the sum, and is not to be called the shift
}
HEAD = "subroutine work(a, c, d, w, n, m)\nreal(8) :: a(n, m), c(n), d(n)\nreal(8), allocatable :: w(:, :)\n"
PARALLEL = """module m
contains
  function grad(f) result(g)
    real(8) :: f(:), g(size(f) - 1)
    g = f(2:)
  end function
  subroutine columns(a, n)
    real(8) :: a(n, n), t(n)
    !$omp parallel do private(t)
    do j = 1, n
      t = a(:, j)
      a(2:, j) = grad(t)
    end do
  end subroutine
end module
"""


def compiled(source, text, *flags):
    source.write_text(text)
    ir = source.with_suffix(".ll")
    command = [*COMPILERS[source.suffix].split(), "-g", *flags, "-S", "-emit-llvm", source, "-o", ir]
    subprocess.run(command, check=True, capture_output=True, cwd=source.parent)
    return ir


def allocations(ir):
    rows = map(json.loads, run_irlens("costs", "--format", "json", "--kind", "heap-temporary", ir).stdout.splitlines())
    return {row["line"]: [cost["allocation"] for cost in row["costs"]] for row in rows}


def test_an_inlined_intrinsic_is_named_as_it_was_written(tmp_path):
    text = HEAD + "".join(f"{each}\ncall apart(a, c, d)\n" for each in HELD) + "end\n"
    found = allocations(compiled(tmp_path / "a.f90", text, "-O2"))
    assert [[each.get("holds") for each in found[line]] for line in sorted(found)] == list(HELD.values())


@pytest.mark.parametrize("array", ["a(n, m)", "a(3, 40)", "a(:, :)"])
def test_a_flattened_array_is_not_its_first_column(tmp_path, array):
    contiguous = ", contiguous" * (":" in array)
    text = f"subroutine s(a, n, m)\nreal(8){contiguous} :: {array}\ncall one(reshape(a, [size(a)]))\nend\n"
    ir = compiled(tmp_path / "a.f90", text, "-O2")
    (tmp_path / "a.f90").unlink()
    assert [each.get("holds") for each in allocations(ir)[3]] == [None]


@pytest.mark.parametrize(
    ("statement", "changed", "is_cure"),
    [
        ("w = w + a", "w(:, :) = w(:, :) + a", True),
        ("w = cshift(a, 1, 2)", "w(:, :) = cshift(a, 1, 2)", True),
        ("w = cshift(w, 1, 2)", "w(:, :) = cshift(w(:, :), 1, 2)", False),
        ("g%h = 2*c", "g%h(:) = 2*c", True),
        ("g%h = 2*g%u", "g%h(:) = 2*g%u", False),
    ],
)
def test_a_section_is_suggested_only_where_it_removes_the_temporary(tmp_path, statement, changed, is_cure):
    head = (
        HEAD.replace("w, n", "w, g, n") + "type grid\nreal(8), allocatable :: h(:), u(:)\nend type\ntype(grid) :: g\n"
    )
    before = run_irlens("costs", compiled(tmp_path / "a.f90", f"{head}{statement}\nend\n", "-O2")).stdout
    after = compiled(tmp_path / "b.f90", f"{head}{changed}\nend\n", "-O2").read_text()
    assert ("@malloc" not in after) == is_cure
    assert (f"write {changed.partition('=')[0]}= …, with" in before) == is_cure
    assert "merge(" not in before


def test_a_parallel_region_goes_by_its_routine_and_its_own_variables(tmp_path):
    ir = compiled(tmp_path / "a.f90", PARALLEL, "-O0", "-fopenmp")
    text = run_irlens("costs", "--routine", "columns", ir).stdout
    assert "a.f90:12: columns, in 1 loop" in text and "temporary for grad(t)" in text


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_copy_for_a_parameter_names_the_function(tmp_path, level):
    text = "#include <vector>\nvoid norm(std::vector<double>);\nvoid f(std::vector<double> &v) { norm(v); }\n"
    assert "copy of v for norm" in run_irlens("costs", compiled(tmp_path / "a.cpp", text, level)).stdout


@pytest.mark.parametrize(
    ("body", "flag", "verdict"),
    [
        ("a(i) = a(i) + 1", "-flto=thin", None),
        ("a(i) = a(i) + 1", "-flto", "vector loop"),
        ("a(i) = a(i-1) + 1", "-fno-lto", "scalar loop"),
        ("call other(a(i))", "-fno-lto", "scalar loop"),
    ],
)
def test_loops_that_flang_leaves_to_the_linker_are_not_judged(tmp_path, body, flag, verdict):
    text = f"subroutine s(a, n)\nreal :: a(n)\ndo i = 2, n\n{body}\nend do\nend\n"
    result = run_irlens("costs", compiled(tmp_path / "a.f90", text, "-O2", flag))
    assert ("-flto=thin" in result.stderr) == (verdict is None)
    assert verdict in result.stdout if verdict else "scalar loop" not in result.stdout


def test_a_reversal_keeps_its_shape_and_is_copied(tmp_path):
    text = "subroutine s(w)\nreal(8), allocatable :: w(:)\nw = w(size(w):1:-1)\ncall apart\nw = w(2:)\nend\n"
    found = allocations(compiled(tmp_path / "a.f90", text, "-O2"))
    assert {line: [each["reason"] for each in own] for line, own in found.items()} == {
        3: ["overlap"],
        5: ["reallocation"],
    }


def costs_of(ir):
    rows = run_irlens("costs", "--format", "json", "--kind", "heap-temporary", ir).stdout.splitlines()
    return [cost for row in rows for cost in json.loads(row)["costs"]]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("argument", "helps"), [("b", True), ("a(:, j)", True), ("a(j, :)", False), ("p%x", False), ("b(1:j:2)", False)]
)
def test_contiguous_is_suggested_only_where_it_leaves_no_gaps(tmp_path, argument, helps, level):
    head = "subroutine s(a, b, p, j)\ntype t\nreal :: x, y\nend type\nreal :: a(:, :), b(:)\ntype(t) :: p(:)\n"
    (cost,) = costs_of(compiled(tmp_path / "a.f90", f"{head}call old({argument})\nend\n", level))
    assert "assumed-shape" in cost["cure"] and ("contiguous" in cost["cure"]) == helps


@pytest.mark.parametrize("trips", [1, 2])
def test_like_temporaries_are_each_listed_but_not_their_unrolled_copies(tmp_path, trips):
    text = f"subroutine s(b, n)\nreal :: b(n)\ndo i = 1, {trips}\ncall two(b + 1, b + 1)\nend do\nend\n"
    ir = compiled(tmp_path / "a.f90", text, "-O2")
    assert ir.read_text().count("call void @two_") == trips
    assert [cost.get("allocation", {}).get("holds") for cost in costs_of(ir)].count("b + 1") == 2


def test_a_copied_struct_is_not_called_a_container(tmp_path):
    text = "#include <vector>\nstruct Row { int id; std::vector<int> cells; };\n"
    ir = compiled(tmp_path / "a.cpp", text + "Row f(Row &a, Row &b, int c) { return c ? a : b; }\n", "-O0")
    (cost,) = costs_of(ir)
    assert cost["text"].startswith("copy of ") and "container" not in cost["text"]

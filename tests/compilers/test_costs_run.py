"""Runs programs with `malloc` counted by source line, and holds what irlens says of them against that."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import get_args

import pytest

from irlens.engine.facts.model import Allocation, Reason, Temporary
from irlens.features.common.temporaries import cure
from support import run_irlens
from support.compiling import COMPILERS, LLVM

PROGRAMS = Path(__file__).parent / "programs" / "costs"
# What the sizes are written in terms of, as the programs' main routines set it.
VALUES = {
    **{"size(b, 1)": 7, "size(p, 1)": 7, "size(q, 1)": 7, "size(c, 1)": 7, "size(c, 2)": 5, "len_trim(name)": 3},
    **{"in.size()": 7, "row.cells.size()": 7, "n": 7, "m": 5},
}


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


def build(source, level, folder):
    """The program is linked from the very IR that irlens reads."""
    compiler, ir = COMPILERS[source.suffix].replace("-fopenmp", "").split(), folder / "program.ll"
    run(*compiler, f"-{level}", "-g", "-S", "-emit-llvm", source, "-o", ir, cwd=folder)
    run(f"clang-{LLVM}", "-c", PROGRAMS / "counter.c", cwd=folder)
    run(f"clang-{LLVM}", "-c", ir, "-o", "program.o", cwd=folder)
    run(compiler[0], "-no-pie", "program.o", "counter.o", "-o", "program", cwd=folder)
    return ir


def allocations_made(source, folder):
    """The sizes, by the innermost line of the program that asked for them."""
    rows = [row.split()[1:] for row in run(folder / "program").splitlines() if row.startswith("allocated")]
    addresses = sorted({address for row in rows for address in row[1:]})
    symbolizer = (f"llvm-symbolizer-{LLVM}", "--output-style=JSON", f"--obj={folder / 'program'}")
    answers = map(json.loads, run(*symbolizer, input="\n".join(addresses)).splitlines())
    text = ["", *source.read_text().splitlines()]
    lines = {
        address: [frame["Line"] for frame in answer["Symbol"] if frame["FileName"] == str(source)]
        for address, answer in zip(addresses, answers, strict=True)
    }
    made = defaultdict(set)
    for size, *stack in rows:
        # A copy constructor that the compiler wrote is at the line of its class.
        line = next(line for each in stack for line in lines[each] if not text[line].startswith("struct"))
        made[line].add(int(size))
    return made


def allocations_listed(source, ir):
    listed = defaultdict(list)
    for row in run_irlens("costs", "--format", "json", "--kind", "heap-temporary", str(ir)).stdout.splitlines():
        line = json.loads(row)
        if line["function"] == "work" and Path(line["file"]).name == source.name:
            listed[line["line"]] += [cost["allocation"] for cost in line["costs"]]
    return listed


def sizes_stated(allocation):
    """On either trip of the loop. None if irlens gives none, or one in terms of what changes in the loop."""
    text = str(allocation.get("bytes", "?"))
    for name, value in VALUES.items():
        text = re.sub(rf"(?<![\w%]){re.escape(name)}(?!\w)", str(value), text)
    return {eval(text, {"j": j}) for j in (1, 2)} if re.fullmatch(r"[-+*()\dj]+", text) else None


def reasons_in(source):
    comments = (re.search(r"\S  (?:!|//) ([-a-z ]+)$", line) for line in source.read_text().splitlines())
    words = ((number, set(found[1].split())) for number, found in enumerate(comments, 1) if found)
    return {number: reasons for number, reasons in words if reasons <= set(get_args(Reason))}


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize(("name", "least_sized"), [("hidden.f90", 18), ("hidden.cpp", 0)])
def test_the_lines_and_sizes_are_the_real_ones(tmp_path, name, least_sized, level):
    source = PROGRAMS / name
    listed = allocations_listed(source, build(source, level, tmp_path))
    made = allocations_made(source, tmp_path)
    assert set(made) == set(listed)
    sized = 0
    for line, allocations in listed.items():
        stated = list(map(sizes_stated, allocations))
        for allocation, sizes in zip(allocations, stated, strict=True):
            assert sizes is None or sizes & made[line], (line, allocation)
        if all(stated):
            assert made[line] <= set().union(*stated), line
            sized += 1
    assert sized >= (least_sized or 4 * (level == "O2"))  # unoptimised C++ only calls the library
    if level == "O2":
        assert {line: {each["reason"] for each in found} for line, found in listed.items()} == reasons_in(source)


@pytest.mark.parametrize("name", ["cured.f90", "cured.cpp"])
def test_a_cure_removes_the_allocation(tmp_path, name):
    source = PROGRAMS / name
    ir = build(source, "O2", tmp_path)
    assert allocations_made(source, tmp_path) == {}
    assert allocations_listed(source, ir) == {}


def test_every_cure_that_is_offered_was_tried():
    tried = {
        each for name in ("cured.f90", "cured.cpp") for found in reasons_in(PROGRAMS / name).values() for each in found
    }
    shaped = (
        Allocation("heap", shape=[(1, 2)], temporary=Temporary(each, target="w"), loop_depth=1)
        for each in get_args(Reason)
    )
    assert {allocation.temporary.reason for allocation in shaped if cure(allocation)} == tried


def kinds_of_cost(source, text):
    source.write_text(text)
    rows = run_irlens("costs", "--format", "json", "-O2", source).stdout.splitlines()
    return [cost["kind"] for row in rows for cost in json.loads(row)["costs"]]


@pytest.mark.parametrize("cured", ["real(8), contiguous :: a(:)", "real(8) :: a(n)"])
@pytest.mark.parametrize(("body", "kind"), [("b(i) = 2*a(i)", "dead-vector-loop"), ("a(i) = a(i) + 1", "scalar-loop")])
def test_a_known_stride_gives_a_vector_loop_that_runs(tmp_path, cured, body, kind):
    text = f"subroutine twice(a, b, n)\nreal(8) :: a(:)\nreal(8) :: b(n)\ndo i = 1, n\n{body}\nend do\nend\n"
    assert kinds_of_cost(tmp_path / "before.f90", text) == [kind]
    assert kinds_of_cost(tmp_path / "after.f90", text.replace("real(8) :: a(:)", cured)) == ["vector-loop"]


def test_a_local_variable_ends_a_repeated_load(tmp_path):
    text = "void f(double *s, double *out, int *at, int n) {{ {0}\nfor (int i = 0; i < n; i++) out[at[i]] = {1}; }}\n"
    assert "repeated-load" in kinds_of_cost(tmp_path / "before.c", text.format("", "*s + i"))
    assert kinds_of_cost(tmp_path / "after.c", text.format("double own = *s;", "own + i")) == ["scalar-loop"]


def test_loops_that_thin_lto_has_yet_to_vectorise_are_not_judged(tmp_path):
    (tmp_path / "a.c").write_text("void f(float *a, int n) { for (int i = 0; i < n; i++) a[i] += 1; }\n")
    for kind in ("thin", "full"):
        run(f"clang-{LLVM}", "-O2", "-g", f"-flto={kind}", "-c", "a.c", "-o", f"{kind}.o", cwd=tmp_path)
    thin, full = (run_irlens("costs", tmp_path / f"{kind}.o") for kind in ("thin", "full"))
    assert "scalar loop" not in thin.stdout and "-flto=thin" in thin.stderr
    assert "vector loop" in full.stdout

"""The Python API and its worked example."""

import subprocess
import sys

import pytest

from irlens import api
from support import EXAMPLES

GRID = EXAMPLES / "grid.O0.ll"


def test_the_mpi_example_finds_the_one_wrong_datatype():
    result = subprocess.run(
        [sys.executable, "check_mpi.py", "halo.O0.ll"], cwd=EXAMPLES, capture_output=True, text=True
    )
    assert result.stdout == "halo.c:19: h->flux holds float, but is sent as MPI_DOUBLE\n"
    assert result.returncode == 1


def test_sites_have_types_with_members():
    grid, cells = (site for site in api.open(GRID).sites() if site.allocation.storage == "heap")
    assert (grid.expr, grid.allocation.count, cells.expr, cells.allocation.count) == ("g", 1, "g->cells", "nx*ny")
    cell = cells.allocation.type
    assert (cell.name, cell.canonical, cell.kind, cell.size) == ("cell_t", "struct cell", "record", 24)
    assert [(m.name, m.offset, m.type.kind) for m in cell.members] == [
        ("id", 0, "integer"),
        ("charge", 4, "array"),
        ("mass", 16, "float"),
    ]
    assert cell.members[1].type.extents == (2,)
    assert cells.type.target == cell


def test_calls_and_lines():
    module = api.parse(GRID.read_text())
    (call,) = module.calls("weight")
    assert [(a.parameter, a.expr) for a in call.arguments] == [("c", "&g->cells[i]")]
    assert (call.function, call.source.line) == ("total_weight", 29)
    assert "@weight(" in GRID.read_text().split("\n")[call.line - 1]
    assert module.at(call.line) == call
    assert module.hover(call.line).startswith("weight(&g->cells[i])")
    assert [module.at(line) for line in (-1, 0, 1, 10**6)] == [None] * 4
    assert list(module.calls("absent")) == []


def test_a_bad_file_raises(tmp_path):
    with pytest.raises(api.InputError, match="no such file"):
        api.open(tmp_path / "absent.ll")

"""What all commands have in common, and the small ones."""

import json
import subprocess
import sys

import pytest

from irlens.cli import COMMANDS
from support import EXAMPLES, FIXTURES, line_with, module_of, run_irlens

GRID = EXAMPLES / "grid.O0.ll"


def test_only_serve_imports_the_protocol_and_help_imports_no_command():
    script = f"""
import sys
from irlens.cli import main
main(["--help"], standalone_mode=False)
assert "irlens.ir" not in sys.modules
for name in {[name for name in COMMANDS if name != "serve"]}:
    main([name, "--help"], standalone_mode=False)
assert not {{"lsprotocol", "llvmlite"}} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("command", [["annotate", "{}"], ["hover", "{}:1"], ["sites", "{}"], ["show", "{}", "f"]])
@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b"", "empty"), (b"\0\1\2\3" * 9, "binary"), (b"Dear reader,\n", "IR")],
)
def test_a_bad_file_gets_one_line(tmp_path, command, content, cause):
    path = tmp_path / "input.ll"
    if content is not None:
        path.write_bytes(content)
    result = run_irlens(*(word.format(path) for word in command))
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in line.partition("input.ll: ")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["annotate", GRID, "--function", "absent"], "no function named absent"),
        (["annotate", GRID, "--allocator", "pool_get"], "is not NAME:SIZE"),
        (["annotate", GRID, "--source-map", "src"], "is not PREFIX=FOLDER"),
        (["hover", GRID], "is not FILE:LINE"),
        (["hover", f"{GRID}:0"], "counted from 1"),
        (["hover", f"{GRID}:99999"], "ends before line 99999"),
        (["state", f"{GRID}:1"], "no instruction"),
        (["show", GRID, "absent"], "no function named absent"),
        (["show", GRID, "grid.c:1"], "no instruction comes from grid.c:1"),
    ],
)
def test_a_bad_request_names_its_cause(arguments, cause):
    result = run_irlens(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_sites_as_a_table():
    heading, *rows = run_irlens("sites", "--storage", "heap", GRID, EXAMPLES / "mesh.O2.ll").stdout.splitlines()
    assert heading.split() == ["IR", "SOURCE", "FUNCTION", "STORAGE", "WHAT"]
    assert [row.split(maxsplit=4)[1:] for row in rows] == [
        ["grid.c:17", "grid_new", "heap", "g = struct grid"],
        ["grid.c:20", "grid_new", "heap", "g->cells = cell_t[nx*ny]"],
        ["mesh.f90:11", "init", "heap", "allocate(m%rho(0:nx+1, ny)): real(8)"],
    ]


def test_sites_are_the_records_with_an_allocation_and_go_on_past_a_bad_file():
    result = run_irlens("sites", "--format", "json", "absent.ll", GRID)
    records = map(json.loads, run_irlens("annotate", "--format", "json", GRID).stdout.splitlines())
    expected = [{"file": str(GRID), **record} for record in records if "allocation" in record]
    assert [json.loads(line) for line in result.stdout.splitlines()] == expected != []
    assert result.exit_code == 2


def test_an_allocator_of_the_users():
    data = GRID.read_bytes().replace(b"@calloc", b"@pool_get").replace(b"allocsize(0,1)", b"")
    assert "g->cells" not in run_irlens("sites", "-", input=data).stdout
    assert "g->cells = cell_t[nx*ny]" in run_irlens("sites", "--allocator", "pool_get:0,1", "-", input=data).stdout


def test_hover_counts_columns_in_characters():
    data = 'define i32 @f() {\n  %a = add i32 1, 2\n  %"ééééééé" = add i32 %a, 4\n  ret i32 0\n}'
    column = data.split("\n")[2].index("%a") + 1
    assert run_irlens("hover", f"-:3:{column}", input=data.encode()).stdout.startswith("%a = 3\n")


def test_state_is_there_for_developers_alone():
    line = line_with(module_of(GRID), "@calloc") + 1
    assert "nx" in run_irlens("state", f"{GRID}:{line}").stdout
    assert "state" not in run_irlens("--help").stdout


@pytest.mark.parametrize("arguments", [["annotate", GRID], ["sites", GRID], ["show", GRID, "grid_new"]])
def test_a_fault_inside_irlens_is_reported_and_leaves_the_work_incomplete(monkeypatch, arguments):
    monkeypatch.setattr("irlens.engine.facts.analyzer.interpret", lambda *_: 1 / 0)
    result = run_irlens(*arguments)
    assert result.exit_code == 2
    assert "internal fault in @grid_new: ZeroDivisionError" in result.stderr


def test_sites_names_descriptors_and_leaves_type_tables_to_json():
    file = FIXTURES / "places" / "polymorphic.O0.ll"
    table = run_irlens("sites", file).stdout
    assert "descriptor, 40 bytes" in table  # a scalar's 24, and the addendum
    assert "name of" not in table
    assert "EXdtXcircle" in run_irlens("sites", file, "--format", "json").stdout

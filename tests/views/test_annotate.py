"""`irlens annotate` adds comments and changes nothing else."""

import json
import subprocess
import sys

import llvmlite.binding as llvm
import pytest

from irlens.cli import annotate
from support import EXAMPLES, FIXTURES, run_irlens

GRID = EXAMPLES / "grid.O0.ll"
REAL = [*sorted(EXAMPLES.glob("*.ll")), *sorted((FIXTURES / "core").glob("*.ll"))]

AWKWARD = b"""; a "quote in a comment
@text = constant [7 x i8] c"a  ;> b"
define i32 @f() { ; the user's
  %a = add i32 1, 2 ; keep "this
  %b = add i32 %a, 3 /* a comment
  that goes on */
  %"c;d" = add i32 %b, 4 /* ; */
  ret i32 %"c;d"
}"""


def annotated(data, *options):
    result = run_irlens("annotate", "-", *options, input=data)
    assert result.exit_code == 0, result.stderr
    return result.stdout_bytes


def as_llvm_reads(data):
    return str(llvm.parse_assembly(data.decode(), llvm.create_context()))


@pytest.mark.parametrize("path", REAL, ids=lambda path: path.name)
def test_the_module_stays_the_same_and_a_second_run_changes_nothing(path):
    once = annotated(path.read_bytes())
    assert b";> " in once
    assert as_llvm_reads(once) == as_llvm_reads(path.read_bytes())
    assert annotated(once) == once


def test_strings_and_the_users_comments_survive():
    once = annotated(AWKWARD)
    assert as_llvm_reads(once) == as_llvm_reads(AWKWARD)
    assert [line.split(b"    ")[0] for line in once.split(b"\n")] == AWKWARD.split(b"\n")
    assert once.split(b"\n")[3].endswith(b";> = 3")
    assert once.split(b"\n")[6].endswith(b";> = 10")
    assert annotated(once) == once


def test_a_stale_hint_is_replaced_or_removed():
    once = annotated(b"define i32 @f(i32 %n) {\n  %a = add i32 1, 2\n  ret i32 %a\n}\n")
    assert annotated(once.replace(b"1, 2", b"1, 5")).count(b";> = 6\n") == 1
    assert b";>" not in annotated(once.replace(b"1, 2", b"%n, 2"))


def test_line_ends_and_stray_bytes_are_kept():
    data = b"; caf\xe9\r\n" + GRID.read_bytes().replace(b"\n", b"\r\n")
    assert annotated(data) == b"; caf\xe9\r\n" + annotated(GRID.read_bytes()).replace(b"\n", b"\r\n")


def test_a_name_cannot_end_its_comment():
    data = GRID.read_bytes().replace(b'name: "cells"', rb'name: "a\0Aret void\0D\1B[2J"')
    once = annotated(data)
    assert rb"g->a\x0aret void\x0d\x1b[2J" in once
    assert as_llvm_reads(once) == as_llvm_reads(data)


@pytest.mark.parametrize("name", ["shift", "SHIFT", "meshes::shift", "_QMmeshesPshift", "@_QMmeshesPshift"])
def test_one_function_by_any_of_its_names(name):
    lines = run_irlens("annotate", EXAMPLES / "mesh.O0.ll", "--function", name).stdout.splitlines()
    assert lines[0].startswith("define void @_QMmeshesPshift(")
    assert lines.index("}") == len(lines) - 1


def test_json_is_as_documented():
    records = map(json.loads, annotated(GRID.read_bytes(), "--format", "json", "--function", "grid_new").splitlines())
    (record,) = (record for record in records if record.get("allocation", {}).get("allocator") == "calloc")
    assert (
        GRID.read_text().split("\n")[record["line"] - 1].startswith(f"  {record['value']} = call noalias ptr @calloc")
    )
    assert {key: record[key] for key in ("function", "expr", "type", "canonical", "basis")} == {
        "function": "grid_new",
        "expr": "g->cells",
        "type": "cell_t *",
        "canonical": "struct cell *",
        "basis": "declared",
    }
    stated = {"storage": "heap", "type": "cell_t", "canonical": "struct cell", "count": "nx*ny", "bytes": "24*nx*ny"}
    assert stated.items() <= record["allocation"].items()
    assert record["source"] == {"file": "grid.c", "line": 20, "column": 14, "function": "grid_new"}


def test_json_has_no_bare_infinity():
    output = annotated(b"@big = constant [1 x double] [double 0x7FF0000000000000]", "--format", "json")
    assert json.loads(output, parse_constant=pytest.fail)["constant"] == ["inf"]


def test_a_broken_line_costs_that_line():
    data = GRID.read_bytes().replace(b"  %3 = alloca i64", b"  %3 = alloca [ i64", 1)
    result = run_irlens("annotate", "-", "--format", "json", input=data)
    records = [json.loads(line) for line in result.stdout.splitlines()]
    line = data.count(b"\n", 0, data.index(b"alloca [ i64")) + 1
    assert [record["line"] for record in records if "error" in record] == [line]
    assert any(record.get("expr") == "g->cells" for record in records)
    assert f"<stdin>:{line}: cannot read this line" in result.stderr


def test_one_note_without_debug_info():
    code = "define void @f() {\n  ret void\n}\ndefine void @g() {\n  ret void\n}"
    assert run_irlens("annotate", "-", input=f'source_filename = "a.c"\n{code}').stderr.count("compile with -g") == 1
    assert run_irlens("annotate", "-", input=code).stderr == ""  # written by hand
    assert run_irlens("annotate", "-", input=f'; RUN: opt %s\nsource_filename = "a.c"\n{code}').stderr == ""
    assert run_irlens("annotate", GRID).stderr == ""


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_workers_print_what_one_process_does(monkeypatch, output_format):
    alone = annotated(GRID.read_bytes(), "--format", output_format)
    monkeypatch.setattr(annotate, "_PIECE_LINES", 5)
    monkeypatch.setattr(annotate, "_WORTH_WORKERS", 0)
    monkeypatch.setattr(annotate, "cores", lambda: 2)
    assert annotated(GRID.read_bytes(), "--format", output_format) == alone


def test_a_reader_that_leaves_early_is_no_error():
    command = [sys.executable, "-c", "from irlens.cli import main; main()", "annotate", GRID]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""

"""Rules across files. The markers in tests/fixtures/builds say where each fires; these tests say the rest."""

import pickle
import re

import pytest
from build_files import BUILDS, archive, bitcode_of, findings, places, write

from irlens.checks.interfaces import summarize
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from irlens.workspace.index import Index

MAIN = "define i32 @main() { ret i32 0 }\n"
CALLER = "declare void @solve(i32)\ndefine void @run() {\n  call void @solve(i32 1)\n  ret void\n}\n"
RIGHT = "define void @solve(i32 %n) { ret void }\n"
WRONG = "define void @solve(double %x) { ret void }\n"


def case(name, level):
    return findings(*sorted((BUILDS / name).glob(f"*.{level}.ll")))


def block(size, needs=None, defines=None):
    """A Fortran unit with a common block."""
    return (
        f'source_filename = "FIRModule"\n@work_ = common global [{size} x i8] zeroinitializer\n'
        + (
            f"declare void @{needs}()\ndefine internal void @f() {{\n  call void @{needs}()\n  ret void\n}}\n"
            if needs
            else ""
        )
        + (f"define void @{defines}() {{ ret void }}\n" if defines else "")
    )


def unit(file, text):
    return summarize(Analyzer(Module(text.encode())), file)


def flagged(files):
    index = Index()
    for file, text in files.items():
        index.update(unit(file, text))
    return [file for file in files if index.check(file)]


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("name", ["lookalikes", "harmless_bindings"])
def test_what_is_harmless_is_quiet(name, level):
    assert case(name, level) == []


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("from_c", "greet takes 1 hidden character length after its arguments, but this call passes none"),
        ("implicit", r"argument 1 \(keys\) of sort is integer.*, but this call passes character"),
        ("implicit", r"argument 1 \(keys\) of sort is integer.*, but this call passes real\(8\)"),
    ],
)
def test_old_habits_are_information(name, message, level):
    assert [found["severity"] for found in case(name, level) if re.match(message, found["message"])] == ["information"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("legacy", "common block /clock/ has 16 bytes here, but 20 in a_library.f"),
        ("legacy", "advance takes 3 arguments, but this call passes 2"),
        ("legacy", "energy returns real(8), but this call expects real(4)"),
        ("legacy", "argument 1 (point) of corner is an array of 3 elements, but this call passes an array of 2"),
        ("implicit", "title returns character(len=8), but this call expects character(len=4)"),
        ("implicit", "argument 1 (n) of title is integer(4), but this call passes real(4)"),
        ("struct_drift", "at offset 4, struct options has threads (int), and type(options) has padding"),
        ("explicit", "argument 1 (view) of point_at is a pointer, but this call passes an allocatable"),
        ("stale_module", "is a rank-2 descriptor of real(8), but this call passes a rank-1 descriptor of real(8)"),
        ("foreign_header", "passes a descriptor from gfortran's ISO_Fortran_binding.h"),
    ],
)
def test_a_message_names_both_sides(name, message):
    assert any(message in each["message"] for found in case(name, "O0") for each in (found, *found["related"]))


def test_a_call_is_held_to_every_definition_that_it_may_get():
    assert flagged({"call": CALLER, "one": WRONG, "two": WRONG}) == ["call"]
    assert flagged({"call": CALLER, "one": WRONG, "two": RIGHT}) == ["call"]


def test_a_definition_that_is_not_linked_does_not_count():
    assert flagged({"call": CALLER, "other": WRONG.replace("define", "define internal")}) == []
    assert flagged({"call": CALLER + MAIN, "other": WRONG + MAIN}) == []


def test_cmake_executables_are_separate_programs():
    one, two, library = (f"CMakeFiles/{target}.dir/" for target in ("one", "two", "library"))
    files = {one + "main.o": MAIN, one + "call.o": CALLER, two + "main.o": MAIN}
    assert flagged({**files, two + "solve.o": WRONG}) == []
    assert flagged({**files, library + "solve.o": WRONG, two + "solve.o": RIGHT}) == [one + "call.o"]


def test_a_common_block_is_reported_where_it_differs_from_most():
    assert flagged({"a": block(8), "b": block(8), "c": block(16)}) == ["c"]
    assert flagged({"a": block(8), "b": block(16)}) == ["a"]


def test_common_blocks_of_separate_programs_may_differ():
    mains = {"one": block(8, needs="a_") + MAIN, "two": block(16, needs="b_") + MAIN}
    assert flagged({**mains, "a": block(8, defines="a_"), "b": block(16, defines="b_")}) == []
    assert flagged({**mains, "a": block(4, defines="a_"), "b": block(16, defines="b_")}) == ["a"]


def test_the_index_follows_changes():
    index = Index()
    index.update(unit("call", CALLER))
    index.update(unit("solve", WRONG))
    assert [found.span.line for found in index.check("call")] == [2]
    index.update(unit("solve", "\n" + RIGHT))
    assert index.check("call") == []
    assert ("solve", "@solve", 1, True) in index.symbols()
    index.update(unit("solve", WRONG))
    index.remove("solve")
    assert index.check("call") == []


def test_a_summary_pickles_and_holds_no_ir():
    summary = unit("b", (BUILDS / "bindings/b_caller.O0.ll").read_text())
    data = pickle.dumps(summary)
    assert pickle.loads(data) == summary
    assert b"alloca " not in data and b"irlens.ir" not in data


def test_a_source_that_is_built_twice_is_reported_once(tmp_path):
    write(tmp_path / "lib.a", archive([("a.o", bitcode_of("by_value/a_library.O0.ll"))]))
    for level in ("O0", "O2"):
        write(tmp_path / level / "b.o", bitcode_of(f"by_value/b_caller.{level}.ll"))
    assert places(tmp_path) == [("call-interface", line) for line in (24, 25, 26)]

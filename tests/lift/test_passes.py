"""`irlens passes`, `diff`, and `show` on a log, with logs that are written out here."""

import json

import pytest

from irlens.features.passes.logs import read_dumps
from support import FIXTURES, run_irlens

START = """*** IR Dump At Start ***
; ModuleID = 'a.c'
define void @f(ptr %p) !dbg !3 {
  store i32 1, ptr @x, !dbg !5
  %1 = call i32 @g(), !dbg !6
  store i32 %1, ptr @y, !dbg !7
  ret void, !dbg !7
}
declare i32 @g()
@x = global i32 0
@y = global i32 0
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/src")
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, unit: !0)
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocation(line: 3, scope: !3)
!7 = !DILocation(line: 4, scope: !3)
"""
RENUMBERED = """*** IR Dump After RenumberPass on f ***
define void @f(ptr %p) !dbg !2 {
  store i32 1, ptr @x, !dbg !7
  %other = tail call i32 @g(), !dbg !5
  store i32 %other, ptr @y, !dbg !6
  ret void, !dbg !6
}
*** IR Dump After IdlePass on f omitted because no change ***
*** IR Pass PassManager<Function> on f ignored ***
"""
LOOP = """*** IR Dump After LICMPass on loop %2 in function f ***

; Loop:
2:
  br label %2
"""
REMOVED = """*** IR Dump After DSEPass on f ***
define void @f(ptr %p) !dbg !2 {
  %1 = tail call i32 @g(), !dbg !5
  store i32 %1, ptr @y, !dbg !6
  ret void, !dbg !6
}
"""
LOG = START + RENUMBERED + REMOVED


def passes(log, *arguments):
    result = run_irlens("passes", "-", *arguments, input=log)
    assert result.exit_code == 0, result.stderr
    return [line.strip() for line in result.stdout.splitlines()]


@pytest.mark.parametrize("what", ["f", "a.c:2"])
@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_only_the_pass_that_changed_a_statement_is_listed(what, encode):
    assert passes(encode(LOG), what) == ["f:", "DSEPass removed x = 1"]


def test_a_line_that_no_pass_changed_says_so():
    result = run_irlens("passes", "-", "a.c:4", input=LOG)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "no pass changed a.c:4" in result.stderr


def test_the_difference_in_ir():
    assert passes(LOG, "a.c:2", "--ir") == ["f:", "DSEPass removed store i32 1, ptr @x"]


def test_json():
    (record,) = map(json.loads, passes(LOG, "f", "--format", "json"))
    (difference,) = record["differences"]
    assert (record["pass"], record["function"]) == ("DSEPass", "f")
    assert (difference["change"], difference["before"], difference["source"]["line"]) == ("removed", "x = 1", 2)


def test_a_pass_of_which_only_a_loop_is_shown_shares_the_blame():
    assert passes(START + LOOP + REMOVED, "f") == ["f:", "LICMPass or DSEPass removed x = 1"]


def test_dumps_from_before_each_pass_blame_the_one_before():
    log = LOG.replace("After RenumberPass", "Before DSEPass").replace("After DSEPass", "Before GVNPass")
    assert passes(log, "f") == ["f:", "DSEPass removed x = 1"]


def test_a_dump_that_is_cut_short_changes_nothing():
    assert passes(START + REMOVED[:-20], "f") == []


@pytest.mark.parametrize("size", [1, 7, 100])
def test_a_title_may_lie_across_chunks(size):
    data = LOG.encode()
    dumps = list(read_dumps(data[at : at + size] for at in range(0, len(data), size)))
    assert dumps == list(read_dumps([data]))
    assert [(each.pass_name, each.line) for each in dumps] == [("", 0), ("RenumberPass", 18), ("DSEPass", 27)]


@pytest.mark.parametrize(
    ("log", "what", "cause"),
    [
        (START.partition("\n")[2], "f", "not a log of passes"),
        (RENUMBERED + REMOVED, "a.c:2", "no debug info to find a line by"),
        ("*** IR Dump After DSEPass on f ***\n entry:\n-  store i32 1, ptr @x\n", "f", "without =diff"),
        (LOG, "h", "no function named h"),
    ],
)
def test_a_log_that_cannot_answer_says_why(log, what, cause):
    result = run_irlens("passes", "-", what, input=log)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_show_names_the_passes_and_ends_without_the_removed_store():
    result = run_irlens("show", "-", "a.c:2", input=LOG)
    first, last = result.stdout.strip().split("\n\n")
    assert first.startswith("; At the start\n")
    assert "store i32 1" in first
    assert last == "; After DSEPass, no instruction in f comes from a.c:2."


def diff(*arguments):
    return run_irlens("diff", FIXTURES / "lift" / "shapes.O0.ll", FIXTURES / "lift" / "shapes.O2.ll", *arguments)


def test_two_levels_do_not_differ_where_they_do_the_same():
    result = diff("twice")
    assert (result.exit_code, result.stdout) == (0, "")
    assert diff("twice", "--ir").exit_code == 1


def test_two_levels_differ_by_a_vector_loop():
    result = diff("shapes.c:17", "--format", "json")
    (record,) = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert [each["after"] for each in record["differences"]] == ["a[i:i+1] = 2*b[i:i+1]", "a[i+2:i+3] = 2*b[i+2:i+3]"]
    assert "scale:" in diff().stdout.splitlines()

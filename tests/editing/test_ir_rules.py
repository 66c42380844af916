"""irlens's own checks. Each broken module is also put to LLVM, and so is what each quick fix makes of it."""

import pytest
from editing_support import applied, covered, errors_in, findings_in, fixture, valid_fixtures
from llvm_judge import complaint

TOUR = fixture("tour.O2.ll")


def function(body, header="i32 @f(i32 %a, i1 %c, ptr %p)", rest=""):
    return f"define {header} {{\n{body}\n}}\n{rest}"


def diamond(join):
    return function(
        f"entry:\n br i1 %c, label %then, label %join\nthen:\n %x = add i32 %a, 1\n br label %join\njoin:\n{join}"
    )


INVOKE = """\
declare i32 @g()
define i32 @f() personality ptr @g {
  %r = invoke i32 @g() to label %ok unwind label %bad
ok:
  ret i32 %r
bad:
  %l = landingpad i32 cleanup
  ret i32 %l
}
"""

BROKEN = [
    ("syntax", "%x = add i32 %a %a", function(" %x = add i32 %a %a\n ret i32 %x")),
    ("syntax", "ret i32 0", "define i32 @f() {\n ret i32 0\n"),
    ("syntax", "@g = global i32", "@g = global i32\n"),
    ("undefined-name", "%b", function(" %x = add i32 %b, %b\n ret i32 %x")),
    ("undefined-name", "%out", function(" br label %out")),
    ("undefined-name", "@g", function(" %x = load i32, ptr @g\n ret i32 %x")),
    ("undefined-name", "%T", function(" %x = alloca %T\n ret i32 0")),
    ("undefined-name", "%U", "%T = type { %U }\n"),
    ("undefined-name", "$c", "@g = global i32 0, comdat($c)\n"),
    ("undefined-name", "@h", "@g = global ptr @h\n"),
    ("undefined-name", "!9", "!0 = !{!9}\n"),
    ("undefined-name", "!9", function(" ret i32 0, !note !9", rest="!0 = !{}")),
    ("duplicate-name", "%a", function(" %a = add i32 1, 1\n ret i32 %a")),
    ("duplicate-name", "x", function("x:\n br label %x\nx:\n ret i32 0")),
    ("duplicate-name", "@f", function(" ret i32 0", rest="declare void @f()")),
    ("duplicate-name", "%T", "%T = type {}\n%T = type { i8 }\n"),
    ("duplicate-name", "!0", "!0 = !{}\n!1 = !{}\n!0 = !{}\n"),
    ("value-numbering", "%4", function(" %9 = add i32 1, 1\n %4 = add i32 %9, 1\n ret i32 %4")),
    ("missing-terminator", "store i32 0, ptr %p", function(" store i32 0, ptr %p\nnext:\n ret i32 0")),
    ("missing-terminator", "define void @f() {", "define void @f() {\n}\n"),
    ("dominance", "%x", diamond(" ret i32 %x")),
    ("dominance", "%x", diamond(" %y = phi i32 [ %x, %entry ], [ 0, %then ]\n ret i32 %y")),
    ("dominance", "%y", function(" %x = add i32 %y, 1\n %y = add i32 %a, 1\n ret i32 %x")),
    ("dominance", "%x", function(" %x = add i32 %x, 1\n ret i32 %x")),
    ("dominance", "%r", INVOKE.replace("ret i32 %l", "ret i32 %r")),
    ("phi-entries", "%y = phi i32 [ %x, %then ]", diamond(" %y = phi i32 [ %x, %then ]\n ret i32 %y")),
    ("phi-entries", "%join", diamond(" %y = phi i32 [ 1, %join ], [ %x, %then ], [ 0, %entry ]\n ret i32 %y")),
    ("type-mismatch", "%c", function(" %x = add i32 %c, 1\n ret i32 %x")),
    (
        "index-range",
        "%x = extractvalue { i32 } poison, 1",
        function(" %x = extractvalue { i32 } poison, 1\n ret i32 %x"),
    ),
    (
        "index-range",
        "insertvalue [2 x i8] poison, i8 0, 2",
        function(" insertvalue [2 x i8] poison, i8 0, 2\n ret i32 0"),
    ),
    (
        "index-range",
        "getelementptr %T, ptr %p, i64 0, i32 0, i64 9, i32 1",
        "%T = type { [2 x { i8 }] }\n" + function(" getelementptr %T, ptr %p, i64 0, i32 0, i64 9, i32 1\n ret i32 0"),
    ),
    ("not-ir", "#include <stdio.h>", "#include <stdio.h>\nint main(void) {\n return 0;\n}\n"),
]

ODD_BUT_VALID = [
    INVOKE,
    function(" ret i32 0\ndead:\n %x = add i32 %y, %x\n %y = add i32 %x, 1\n br label %dead"),
    function(" %3 = add i32 1, 1\n %7 = add i32 %3, 1\n ret i32 %7"),
    function(" %x = call i32 @llvm.abs.i32(i32 %a, i1 false)\n ret i32 %x"),
    function(" getelementptr [2 x i8], ptr %p, i64 0, i64 9\n ret i32 0"),
    "%a = type { i32 }\n" + function(" %x = load %a, ptr %p\n ret i32 %a"),
    '@s = constant [8 x i8] c"@no %T !" ; @nor !7\n@a$b = global ptr @"s"\n',
    "attributes #0 = { cold }\nattributes #0 = { nounwind }\n!n = !{}\n!n = !{}\n",
    "",
]


@pytest.mark.parametrize(("code", "place", "text"), BROKEN)
def test_a_fault_gives_one_error_at_its_place(code, place, text):
    assert complaint(text)
    assert [(error.code, covered(text, error.span)) for error in errors_in(text)] == [(code, place)]


@pytest.mark.parametrize("text", ODD_BUT_VALID)
def test_what_llvm_accepts_is_no_error(text):
    assert complaint(text) is None
    assert errors_in(text) == []


def test_no_valid_fixture_has_an_error():
    assert len(valid_fixtures()) > 20
    assert {name: errors for name, text in valid_fixtures().items() if (errors := errors_in(text))} == {}


def test_all_errors_come_at_once():
    text = TOUR.replace("fadd double %13, %16", "fadd double %13, %99").replace("ret double %8", "ret double %17")
    text = text.replace("[ %1, %2 ], ", "").replace("fadd double %2, %3", "fadd double %2 %3")
    assert [error.code for error in errors_in(text)] == ["dominance", "undefined-name", "syntax", "phi-entries"]


def test_a_broken_branch_brings_no_other_findings():
    assert [each.code for each in findings_in(TOUR.replace("label %5, label %7", "label %5, lab"))] == ["syntax"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("call i32 @g(i64 1)", "argument 1 is i64, but @g takes i32"),
        ("call i32 @g()", "@g takes 1 argument, but this call passes 0"),
        ("call void @g(i32 1)", "this call expects void, but @g returns i32"),
        ("call i32 @printf(ptr %p, i32 1)", "@printf is variadic, so the call must spell out its type, with the `...`"),
        ("call i32 (ptr, ...) @printf(ptr %p, i32 1)", None),
        ("call i32 (i32, ...) @old(i32 1)", None),
    ],
)
def test_a_call_that_disagrees_is_legal_but_warned_of(call, message):
    rest = "declare i32 @g(i32)\ndeclare i32 @printf(ptr, ...)\ndeclare i32 @old(...)"
    text = function(f" {call}\n ret i32 0", rest=rest)
    assert complaint(text) is None
    assert [(each.severity, each.message) for each in findings_in(text)] == ([("warning", message)] if message else [])


def test_an_undefined_attribute_group_is_legal_but_warned_of():
    text = function(" ret void", "void @f() #3")
    assert complaint(text) is None
    assert [(each.severity, covered(text, each.span)) for each in findings_in(text)] == [("warning", "#3")]


def test_dead_code_is_faded():
    body = """\
 %sum = add i32 %a, 1
 %seen = load volatile i32, ptr %p
 %effect = call i32 @g()
 %pure = call i32 @g() #0
 ret i32 0
dead:
 %more = add i32 %a, 2
 ret i32 1"""
    found = findings_in(function(body, rest="declare i32 @g()\nattributes #0 = { nounwind willreturn memory(none) }"))
    assert all(each.faded and each.severity == "hint" for each in found)
    assert [(each.span.line, each.last_line) for each in found] == [(1, None), (4, None), (6, 8)]


@pytest.mark.parametrize(
    ("text", "title", "result"),
    [
        (
            function(" %total = add i32 1, 1\n %y = mul i32 %totl, %totl\n ret i32 %y"),
            "Change to %total",
            "%total, %total",
        ),
        (diamond(" ret i32 0").replace("label %then", "label %thenn"), "Change to %then", "label %then,"),
        (TOUR.replace("load i32, ptr @visits", "load i32, ptr @visit"), "Change to @visits", "load i32, ptr @visits"),
        (TOUR.replace("nuw %struct.cell", "nuw %struct.cel"), "Change to %struct.cell", "nuw %struct.cell,"),
        (function(" %x = call i32 @g(ptr %p)\n ret i32 %x"), "Add declare i32 @g(ptr)", "}\n\ndeclare i32 @g(ptr)"),
        (
            function(" call void (ptr, ...) @g(ptr %p, i8 1)\n ret i32 0"),
            "Add declare void @g(ptr, ...)",
            "@g(ptr, ...)",
        ),
        (TOUR.replace("[ %1, %2 ], ", ""), "Add an entry for %2", "[ %1, %3 ], [ 0, %2 ], !dbg"),
        (TOUR.replace("[ 0.000000e+00, %2 ], ", ""), "Add an entry for %2", "[ 0.0, %2 ]"),
        (TOUR.replace("[ %0, %1 ], ", ""), "Add an entry for %1", "[ null, %1 ]"),
        (TOUR.replace("i32 9, label %4", "i32 9, label %4 i32 7, label %6"), "Add an entry for %2", "%3 ], [ %1, %2 ]"),
        (TOUR.replace("[ %5, %4 ]", "[ 3, %6 ], [ %5, %4 ]"), "Drop the entry for %6", "phi i32 [ %5, %4 ], [ %1"),
        (TOUR.replace("[ %5, %4 ]", "[ %5, %4 ],\n [ 3, %6 ]"), "Drop the entry for %6", "[ %5, %4 ]\n, [ %1, %2 ]"),
        (
            diamond(" %y = phi [1 x i8] [ [i8 1], %then ]\n ret i32 0"),
            "Add an entry for %entry",
            "[ [i8 1], %then ], [ zeroinitializer, %entry ]",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_a_quick_fix_makes_the_module_valid(text, title, result):
    [error] = errors_in(text)
    assert error.fixes[0].title == title
    mended = applied(text, error.fixes[0].replacements)
    assert result in mended
    assert complaint(mended) is None


def test_a_spelling_is_only_suggested_where_it_would_be_valid():
    text = diamond(" %wide1 = zext i32 %a to i64\n %y = add i32 %wide2, 1\n %wide3 = add i32 1, 1\n ret i32 %y")
    assert [error.fixes for error in errors_in(text)] == [()]


TOTAL = TOUR[TOUR.index("define dso_local double @total") : TOUR.index("declare !dbg !83")]


@pytest.mark.parametrize("text", [TOTAL, f"It crashes on this:\n\n{TOTAL}\n!36 = !{{}}\n"], ids=["bare", "with prose"])
def test_a_snippet_gets_one_note(text):
    assert [(each.code, each.severity) for each in findings_in(text)] == [("excerpt", "information")]


def test_a_log_gets_one_note_and_its_functions_are_still_checked():
    broken = TOTAL.replace("ret double %8", "ret double %17")
    note, error = findings_in(
        f"; *** IR Dump After A on total ***\n{TOTAL}; *** IR Dump After B on total ***\n{broken}"
    )
    assert "-print-module-scope" in note.message
    assert error.code == "dominance"


def test_syntax_that_a_newer_compiler_printed_is_not_an_error():
    text = TOUR.replace("= fadd double %13", "= fadd.new double %13").replace("clang version 22", "clang version 31")
    [note] = findings_in(text)
    assert (note.code, note.severity) == ("llvm-version", "information")
    assert "LLVM 31" in note.message

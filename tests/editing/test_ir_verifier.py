"""LLVM's verdict: where it is placed, what it repeats, and what its failure costs."""

import sys

import llvmlite.binding
import pytest
from editing_support import covered, findings_in, fixture, module_from

from irlens.checks.ir import version
from irlens.ir.module import Module
from irlens.llvm import child
from irlens.llvm.verifier import verify

TOUR = fixture("tour.O2.ll")


def verdict(text, llvm_as=None):
    own = findings_in(text)
    return [(it.code, covered(text, it.span)) for it in verify(module_from(text), llvm_as, own) if it not in own]


def test_the_known_release_is_the_bundled_one():
    assert llvmlite.binding.llvm_version_info[0] == version.KNOWN


def test_a_valid_module_may_hold_bytes_that_are_not_text():
    assert verify(Module(TOUR.encode() + b'; \xff\0\n@s = constant [1 x i8] c"\xe9"\n')) == []


def test_a_parse_error_is_on_its_token():
    assert verdict('define i32 @"é"() { ret i64 0 }') == [("llvm-verifier", "i64")]


def test_each_complaint_is_on_what_it_quotes():
    text = """\
@g = common global i32 1
define void @signs(i32 signext zeroext %a) {
  ret void
}
define void @spin() {
again:
  br label %again
}
define void @fine(ptr %p) {
  store atomic i8 0, ptr %p seq_cst, align 1
  ret void
}
define void @first(i3* %p) {
  store atomic i3 0, i3* %p seq_cst, align 1
  ret void
}
define void @second(ptr %p) {
  store atomic i3 0, ptr %p seq_cst, align 1
  ret void
}
define void @gaps(ptr %5) {
  %9 = load float, ptr %5, !nonnull !8
  ret void
}
define void @range(ptr %p) {
  %v = load i32, ptr %p, !range !7
  ret void
}
!7 = !{i32 1}
!8 = !{}
"""
    assert sorted(each.span.line for each in verify(module_from(text))) == [0, 1, 5, 13, 17, 21, 28]


def test_a_complaint_about_a_phi_or_a_debug_record_is_on_that():
    phi = TOUR.replace("label %6 [", "label %6 [ i32 7, label %6").replace("[ %1, %2 ], ", "[ %1, %2 ], [ %5, %2 ], ")
    assert [place[:8] for _, place in verdict(phi)] == ["%7 = phi"]
    record = TOUR.replace("#dbg_value(double %17, !54,", "#dbg_value(double %17, !57,")
    assert [place[:21] for _, place in verdict(record)] == ["#dbg_value(double %17"]


def test_a_complaint_that_fits_several_lines_is_on_none_of_them():
    fine = "define i32 @fine(ptr %p) {\n  %x = musttail call i32 @fine(ptr %p)\n  ret i32 %x\n}\n"
    [finding] = verify(module_from("\n" + fine + fine.replace("define i32 @fine(", "define i32 @bad(i8 %b, ")))
    assert finding.span.line == 0
    assert "musttail call i32 @fine" in finding.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ret double %8", "ret double %17"),
        ("[ %1, %2 ], ", ""),
        ("ret double %8", "ret double %88"),
        ("  br label %11, !dbg !66\n", ""),
        ("%16, !dbg !75", ""),
        ("%14 = load ptr, ptr %6", "%14 = load ptr, ptr %16"),
        ("!dbg !75", "!dbg !7500"),
    ],
)
def test_a_fault_that_irlens_reported_is_not_repeated(old, new):
    text = TOUR.replace(old, new)
    assert [each.code for each in verify(module_from(text))] == ["llvm-verifier"]
    assert verdict(text) == []


def test_another_fault_beside_one_of_irlens_is_still_reported():
    text = TOUR.replace("ret double %8", "ret double %17") + "@g = common global i32 1\n"
    assert verdict(text) == [("llvm-verifier", "@g = common global i32 1")]


def test_broken_debug_info_is_one_warning():
    text = TOUR.replace("tag: DW_TAG_member", "tag: DW_TAG_subprogram")
    [finding] = verify(module_from(text))
    assert (finding.code, finding.severity) == ("llvm-debug-info", "warning")
    assert "DIDerivedType(tag: DW_TAG_subprogram" in covered(text, finding.span)
    assert finding.message.endswith("(and 3 more)")


@pytest.mark.parametrize(
    "text",
    [
        "@g = global i64 mul (i64 ptrtoint (ptr @g to i64), i64 4)",
        "define void @f(i32* %p) {\n  %v = load i32* %p\n  ret void\n}",
        TOUR.replace("noinline nounwind", "noinline newfangled").replace("clang version 22", "clang version 31"),
    ],
    ids=["flang 19", "LLVM 3", "LLVM 31"],
)
def test_syntax_of_another_release_is_one_note(text):
    own = findings_in(text)
    assert [(each.code, each.severity) for each in verify(module_from(text), own=own)] == [
        ("llvm-version", "information")
    ]


def test_a_snippet_is_not_verified():
    assert verdict(TOUR[: TOUR.index("attributes #0")]) == []


def tool(tmp_path, script):
    path = tmp_path / "llvm as"
    path.write_text(f"#!{sys.executable}\nimport os, sys\nsys.stdin.read()\n{script}\n")
    path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("pass", []),
        ("sys.exit('llvm-as: <stdin>:2:1: error: no')", [("llvm-verifier", "@g")]),
        (
            "sys.exit('llvm-as: assembly parsed, but does not verify as correct!\\nIt is bad!\\nptr @g')",
            [("llvm-verifier", "@g = global i32 0")],
        ),
        ("os.kill(os.getpid(), 9)", [("llvm-unavailable", "; first")]),
    ],
)
def test_the_users_own_tool_gives_the_verdict(tmp_path, script, expected):
    assert verdict("; first\n@g = global i32 0\n", tool(tmp_path, script)) == expected


def test_a_missing_tool_is_named(tmp_path):
    [finding] = verify(module_from(TOUR), str(tmp_path / "absent"))
    assert (finding.code, finding.severity) == ("llvm-unavailable", "information")
    assert "absent" in finding.message


def test_a_child_that_hangs_is_ended():
    started = []
    with pytest.raises(child.LLVMError, match="no answer"):
        child.run([sys.executable, "-c", "import threading; threading.Event().wait()"], b"", 0.1, started.append)
    assert started[0].returncode is not None


def test_the_working_directory_cannot_supply_the_childs_modules(tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("raise SystemExit(7)")
    monkeypatch.chdir(tmp_path)
    assert verify(module_from(TOUR)) == []

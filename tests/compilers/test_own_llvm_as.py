"""The setting `llvmAs` with the real tool, and a real log of passes."""

import subprocess

import pytest

from irlens.ir.module import Module
from irlens.llvm.verifier import verify
from support import FIXTURES, run_irlens

TOUR = (FIXTURES / "editing" / "tour.O2.ll").read_text()


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("ret double %8", "ret float %8", "llvm-verifier"),
        ("ret double %8", "ret double %17", "llvm-verifier"),  # llvm-as aborts on this one
        ("tag: DW_TAG_member", "tag: DW_TAG_subprogram", "llvm-debug-info"),
    ],
)
def test_llvm_as_agrees_with_the_bundled_llvm(old, new, code):
    text = TOUR.replace(old, new, 1)
    [finding] = verify(Module(text.encode()), "llvm-as-22")
    assert (finding.code, finding.span.line) == (code, text[: text.index(new)].count("\n"))
    assert [finding] == verify(Module(text.encode()))


def test_llvm_as_accepts_what_the_compiler_printed():
    assert verify(Module(TOUR.encode()), "llvm-as-22") == []


@pytest.mark.parametrize("scope", [[], ["-print-module-scope"]])
def test_a_log_of_passes_gets_one_note(scope):
    command = ["opt-22", "-O2", "-disable-output", "-print-after-all", *scope]
    log = subprocess.run(command, input=TOUR, capture_output=True, text=True, check=True).stderr
    result = run_irlens("check", "--format", "json", "-", input=log)
    assert result.exit_code == 0
    assert result.stdout.count("\n") == result.stdout.count('"code": "excerpt"') == 1

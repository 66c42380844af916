"""Status 0 means that everything was checked, and status 1 that something was found."""

import json
import os
import subprocess
import sys

import pytest
from build_files import BUILDS, archive, bitcode, copy_case, elf, findings, write

from irlens.llvm.bitstream import producer
from irlens.workspace import parallel
from irlens.workspace.inputs import find_inputs
from support import EXAMPLES, run_irlens

IRLENS = [sys.executable, "-c", "from irlens.cli import main; main()"]
CALLER = "declare void @f()\ndefine void @g() {\n  call void @f()\n  ret void\n}\n"
TAKES_ONE = "define void @f(i32 %n) {\n  ret void\n}\n"
TAKES_NONE = "define void @f() {\n  ret void\n}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def codes(*arguments):
    return [found["code"] for found in findings(*arguments)]


def test_a_verifier_that_did_not_run_leaves_the_check_incomplete(folder):
    arguments = ("check", write(folder / "a.ll", TAKES_ONE), "--llvm-as", folder / "no-such-program")
    result = run_irlens(*arguments, "--format", "sarif")
    assert result.exit_code == 2 and "no-such-program" in result.stderr
    assert json.loads(result.stdout)["runs"][0]["invocations"][0]["executionSuccessful"] is False
    assert run_irlens(*arguments, "--rule", "llvm-verifier=off").exit_code == 0


def test_a_linked_folder_is_followed_once(folder):
    write(folder / "build" / "caller.o", bitcode(CALLER))
    write(folder / "elsewhere" / "f.o", bitcode(TAKES_ONE))
    for link, target in (("build/lib", "elsewhere"), ("build/again", "elsewhere"), ("elsewhere/loop", "elsewhere")):
        (folder / link).symlink_to(folder / target)
    assert codes("build") == ["call-interface"]
    assert len(find_inputs(["build"]).inputs) == 2


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(None, "does not exist"), (b"", "empty"), (b"\0" * 64, "binary"), (b"Killed\n", "not LLVM IR")],
)
def test_an_object_that_is_not_there_leaves_the_check_incomplete(folder, contents, cause):
    write(folder / "caller.o", bitcode(CALLER))
    (folder / "f.o").symlink_to("gone.o") if contents is None else write(folder / "f.o", contents)
    result = run_irlens("check", ".")
    assert result.exit_code == 2 and "f.o: " in result.stderr and cause in result.stderr


def test_text_that_is_named_as_an_object_is_read(folder):
    write(folder / "caller.o", bitcode(CALLER))
    write(folder / "f.o", TAKES_ONE)
    write(folder / "mach.o", b"\xcf\xfa\xed\xfe\x07\0\0\1" + bytes(64))
    assert codes(".") == ["call-interface"]


@pytest.mark.parametrize("before", ["  store ", "attributes #0", "!20 = "])
def test_output_that_is_cut_short_is_an_error(folder, before):
    text = (EXAMPLES / "grid.O0.ll").read_text()
    end = text.rindex(before)
    assert codes(write(folder / "a.ll", text[:end]))[-1:] == ["cut-short"]


def test_a_stale_object_that_suits_a_call_does_not_vouch_for_it(folder):
    for name, text in (("caller.o", CALLER), ("old.o", TAKES_NONE), ("new.o", TAKES_ONE)):
        write(folder / name, bitcode(text))
    (found,) = findings(".")
    assert (found["file"], found["severity"]) == ("caller.o", "warning")
    assert [related["file"] for related in found["related"]] == ["new.o", "old.o"]


def test_a_library_keeps_its_own_definition(folder):
    write(folder / "one.a", archive([("caller.o", bitcode(CALLER)), ("f.o", bitcode(TAKES_NONE))]))
    write(folder / "other.a", archive([("f.o", bitcode(TAKES_ONE))]))
    assert findings(".") == []


def test_the_closing_line_says_what_was_not_compared(folder):
    assert run_irlens("check", write(folder / "a.ll", CALLER)).stderr == (
        "Checked 1 module: no findings; "
        "not compared: 1 call without a definition, the types of 1 module without debug info\n"
    )


SPLIT = """\
; RUN: split-file %s %t
;--- a.ll
%t = type { i8 }
define i8 @f(%t %x) {
  %y = extractvalue %t %x, 0
  ret i8 %y
}
;--- notes.txt
Not IR at all.
;--- b.ll
%t = type { i64 }
@g = global i32 0
define i64 @f(%t %x) {
  %y = extractvalue %t %x, 0
  ret i64 %y
}
"""


def test_each_file_of_a_split_test_is_checked_by_itself(folder):
    assert findings(write(folder / "a.ll", SPLIT)) == []
    broken = SPLIT.replace("global i32 0", "common global i32 1")
    assert [(it["code"], it["line"]) for it in findings(write(folder / "a.ll", broken))] == [("llvm-verifier", 12)]


def test_a_split_test_has_no_false_error_in_an_editor():
    from irlens.checks.run import check_function, check_globals
    from irlens.engine.facts.analyzer import Analyzer
    from irlens.ir.module import Module

    module = Module(SPLIT.replace("split-file", "split-").encode())
    assert "duplicate-name" in [it.code for it in check_globals(Analyzer(module))]
    module.edit(len("; RUN: split-"), len("; RUN: split-"), b"file")
    analyzer = Analyzer(module)
    found = check_globals(analyzer) + [it for f in module.functions() for it in check_function(analyzer, f)]
    assert [it.code for it in found] == ["excerpt"]


def test_fat_objects_that_were_linked_together_are_read(folder):
    write(folder / "both.o", elf(bitcode(CALLER) + bytes(8) + bitcode(TAKES_ONE)))
    assert codes("both.o") == ["call-interface"]


@pytest.mark.parametrize("thin", [True, False])
def test_an_archive_in_an_archive_is_read(folder, thin):
    inner = write(folder / "inner.a", archive([("c.o", bitcode(CALLER)), ("f.o", bitcode(TAKES_ONE))]))
    write(folder / "outer.a", archive([("inner.a", inner.read_bytes())], thin=thin))
    assert [found["file"] for found in findings("outer.a")] == ["outer.a(inner.a(c.o))"]


def test_a_thin_archive_that_holds_itself_is_damaged(folder):
    write(folder / "a.a", archive([("a.a", b"1")], thin=True))
    assert "holds itself" in run_irlens("check", "a.a").stderr


def test_the_producer_of_bitcode_is_read():
    assert producer(bitcode(CALLER)).startswith("LLVM22.")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is full")
@pytest.mark.parametrize("command", ["check", "annotate"])
def test_a_full_device_is_one_line_and_status_2(folder, command):
    copy_case("by_value", folder, as_objects=True)
    with open("/dev/full", "w") as full:
        done = subprocess.run([*IRLENS, command, "."], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "irlens: error: cannot go on: no space left on device\n")


def test_a_stream_that_is_not_utf_8_gets_the_output(folder):
    write(folder / "\u03c1.o", bitcode(CALLER))
    write(folder / "f.o", bitcode(TAKES_ONE))
    done = subprocess.run([*IRLENS, "check", "."], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 1 and done.stdout.startswith(rb"\u03c1.o: warning: f takes 1 argument")


def test_ctrl_c_as_the_workers_start_is_one_line_and_status_2():
    program = (
        "import os, signal; from irlens.cli import main; from irlens.workspace import parallel\n"
        "parallel.cores, parallel._WORTH_WORKERS = lambda: 2, 0\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # A background job would ignore it.
        "os.register_at_fork(after_in_child=lambda: os.killpg(0, signal.SIGINT))\n"
        "main()"
    )
    command = [sys.executable, "-c", program, "check", BUILDS / "by_value"]
    done = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    assert (done.returncode, done.stderr) == (2, "irlens: error: interrupted\n")


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(128), raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert parallel.cores() == 61


def test_irlens_works_without_its_compiled_dependencies(folder):
    for name in ("llvmlite", "pycxxfilt"):
        write(folder / "absent" / name / "__init__.py", "raise ImportError")
    write(folder / "a.ll", CALLER.replace("@g", "@_Z1gv"))
    write(folder / "b.ll", TAKES_ONE)
    write(folder / "c.bc", bitcode(TAKES_ONE))

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(folder / "absent"), "PATH": ""}
        return subprocess.run([*IRLENS, *arguments, "--no-cache"], capture_output=True, text=True, env=environment)

    done = run("check", "a.ll", "b.ll", "--rule", "llvm-verifier=off")
    assert done.returncode == 1 and "f takes 1 argument" in done.stdout
    done = run("check", "b.ll", "c.bc")
    assert done.returncode == 2 and "no llvm-as on PATH" in done.stderr and "bitcode needs llvmlite" in done.stderr


@pytest.mark.parametrize(
    "text", ["@a = global i8 0 @b = global i8 1\n@c = global ptr @b\n", "@b = global i8 1\n@a\n= global i8 0\n"]
)
def test_a_layout_that_llvm_accepts_is_no_error(folder, text):
    assert {found["severity"] for found in findings(write(folder / "a.ll", text))} == {"information"}


@pytest.mark.parametrize(("space", "cause"), [("\xa0", "no-break space"), (" \x1b[1m", "colour codes")])
def test_what_pasting_leaves_behind_is_named(folder, space, cause):
    first, *_ = findings(write(folder / "a.ll", TAKES_ONE.replace("ret ", f"ret{space}")))
    assert first["line"] == 2 and cause in first["message"]


def test_the_column_of_a_preprocessed_copy_gives_way_to_the_statement(folder):
    copy_case("by_value", folder)
    write(folder / "b_caller.ll", (folder / "b_caller.ll").read_text().replace("24, column: 3,", "24, column: 9,"))
    assert "b_caller.f90:24:3:" in run_irlens("check", ".").stdout

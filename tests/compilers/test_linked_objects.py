"""Objects and archives as real tools write them."""

import os
import subprocess
import sys

import pytest

from irlens.workspace.inputs import find_inputs
from support import run_irlens

CALLER = "void f(void);\nvoid g(void) { f(); }\n"
CALLEE = "int last;\nvoid f(int n) { last = n; }\n"


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.c").write_text(CALLER)
    (tmp_path / "b.c").write_text(CALLEE)


def run(*commands):
    for command in commands:
        subprocess.run(command.split(), check=True)


@pytest.mark.parametrize(
    "flags", ["-fwhole-program-vtables", "-fsanitize=cfi -fvisibility=hidden -fno-sanitize-ignorelist"]
)
def test_bitcode_with_two_modules_is_read(tmp_path, flags):
    (tmp_path / "v.cpp").write_text("struct S { int n; virtual int get(); };\nint S::get() { return n; }\n")
    run(f"clang++-22 -g -c -flto=thin {flags} v.cpp")
    assert run_irlens("check", "v.o").stderr.startswith("Checked 2 modules: no findings")
    assert "->n" in run_irlens("annotate", "v.o").stdout
    assert run_irlens("types", "v.o", "S").exit_code == 0


@pytest.mark.parametrize(
    "commands",
    [
        ["clang-22 -g -c -flto -ffat-lto-objects a.c b.c", "ld -r a.o b.o -o all"],
        ["clang-22 -g -c -flto a.c b.c", "ar rcS inner.a a.o b.o", "ar rcST all inner.a"],
    ],
)
def test_objects_that_were_put_together_are_read(commands):
    run(*commands)
    assert len(find_inputs(["all"]).inputs) == 2
    assert "f takes 1 argument, but this call passes 0" in run_irlens("check", "all").stdout


def test_the_system_s_llvm_stands_in_for_llvmlite(tmp_path):
    (tmp_path / "llvmlite.py").write_text("raise ImportError")
    (tmp_path / "c.ll").write_text("@g = common global i32 1\n")
    run("clang-22 -g -c -flto a.c b.c")
    command = [sys.executable, "-c", "from irlens.cli import main; main()", "check", ".", "--no-cache"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 1 and "f takes 1 argument" in done.stdout and "zero initializer" in done.stdout


def test_an_archive_that_is_cut_between_two_members_is_damaged(tmp_path):
    run("clang-22 -g -c -flto -ffat-lto-objects a.c b.c", "ar rcs lib.a a.o b.o")
    assert run_irlens("check", "lib.a").exit_code == 1
    whole = (tmp_path / "lib.a").read_bytes()
    (tmp_path / "lib.a").write_bytes(whole[: whole.index(b"b.o/")])
    result = run_irlens("check", "lib.a")
    assert result.exit_code == 2 and "damaged archive" in result.stderr

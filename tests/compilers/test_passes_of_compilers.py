"""`irlens passes` on what compilers really print, from a source file and from each kind of log."""

import subprocess

import pytest

from irlens.workspace import pass_logs
from support import run_irlens

SOURCE = """void fetch(char *out, int n);
static int square(int x) { return x * x; }

int login(int n) {
  char key[32];
  fetch(key, 32);
  int code = key[3] + n;
  __builtin_memset(key, 0, 32);
  return square(code);
}

void total(long *restrict sum, const long *restrict a, int n) {
  for (int i = 0; i < n; i++)
    *sum ^= a[i];
}
"""
REMOVED = ["login:", "DSEPass removed memset(key, 0, 32)"]


@pytest.fixture
def source(tmp_path):
    (tmp_path / "secret.c").write_text(SOURCE)
    return tmp_path / "secret.c"


def passes(*arguments, input=None):
    result = run_irlens("passes", *arguments, input=input)
    assert result.exit_code == 0, result.stderr
    return [line.strip() for line in result.stdout.splitlines()]


def log_of(source, compiler, *options):
    flags = [word for option in options for word in ("-mllvm", option)]
    command = [compiler, "-g", "-O2", "-S", "-emit-llvm", "-o", "-", source, *flags]
    return subprocess.run(command, capture_output=True, check=True).stderr


@pytest.mark.parametrize(
    ("compiler", "options"),
    [
        ("clang-22", ["-print-changed"]),
        ("clang-22", ["-print-after-all"]),
        ("clang-22", ["-print-changed", "-print-module-scope", "-filter-print-funcs=login"]),
        ("clang-19", ["-print-changed", "-filter-print-funcs=login"]),
        ("clang-14", ["-print-after-all"]),
    ],
)
def test_a_log_names_the_pass_that_removed_a_store(source, compiler, options):
    assert passes("-", "secret.c:8", input=log_of(source, compiler, *options)) == REMOVED


def test_variables_keep_their_names_in_dumps_that_have_no_metadata(source):
    lines = passes("-", "login", input=log_of(source, "clang-22", "-print-changed"))
    assert "InlinerPass changed return square(code)  to  return code*code" in lines


@pytest.mark.parametrize("limit", [0, 10**9], ids=["functions", "modules"])
def test_from_source(source, monkeypatch, limit):
    monkeypatch.setattr(pass_logs, "_SMALL_MODULE", limit)
    assert passes(f"{source}:8", "-O2") == REMOVED
    assert "InlinerPass added return code*code" in passes(f"{source}:2", "-O2")
    assert any(line.startswith("LICMPass") and "*sum = " in line for line in passes(f"{source}:14", "-O2"))
    assert list(source.parent.iterdir()) == [source]


def test_fortran_from_source(tmp_path):
    source = tmp_path / "fill.f90"
    source.write_text("subroutine fill(a, n)\n  real :: a(n)\n  do i = 1, n\n    a(i) = 0\n  end do\nend\n")
    assert any(line.startswith("LoopIdiomRecognizePass") and "memset" in line for line in passes(f"{source}:4", "-O2"))


def test_a_compilers_error_is_shown(source):
    source.write_text("int f(void) { return missing; }\n")
    result = run_irlens("passes", source, "f")
    assert result.exit_code == 2
    assert "undeclared identifier 'missing'" in result.stderr

"""Commands that are given source files: a fresh CMake project, and files that belong to no project."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import EXAMPLES, run_irlens
from support.cmake_project import LLVMS, configure, snapshot, write
from support.compiling import LLVM

GNUS = ("gcc", "g++", "gfortran")


@pytest.fixture(scope="module", params=[(LLVMS, "Unix Makefiles"), (GNUS, "Ninja")], ids=["llvm", "gnu"])
def configured(request, tmp_path_factory):
    """gfortran's project is built too, so that its module files lie in flang's way."""
    compilers, generator = request.param
    source = tmp_path_factory.mktemp("heat")
    configure(source, compilers, generator)
    if compilers is GNUS:
        objects = [f"CMakeFiles/heat.dir/{name}.o" for name in ("heat.f90", "shapes.cpp")]
        subprocess.run(["ninja", "-C", "build", *objects], cwd=source, check=True)
    return source


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder := tmp_path_factory.mktemp("scratch")))
    yield
    assert not list(folder.iterdir())


@pytest.fixture
def project(configured, monkeypatch, scratch):
    monkeypatch.chdir(configured)
    before = snapshot(configured)
    yield
    assert snapshot(configured) == before


@pytest.fixture
def here(tmp_path, monkeypatch, scratch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("line", "instruction", "name"),
    [
        ("secret.c:8", "@llvm.memset", "32"),
        ("shapes.cpp:3", "store i64 4", "shape.corners"),
        ("relax.f90:5", "store double", "u(3)"),
    ],
)
def test_a_line_of_a_project(project, line, instruction, name):
    result = run_irlens("show", line)
    assert result.exit_code == 0, result.stderr
    assert any(instruction in text and name in text for text in result.stdout.splitlines())
    assert "no compile_commands.json" not in result.stderr


def test_the_level_is_overridden(project):
    for level in (["-O2"], ["--", "-O2"]):
        result = run_irlens("show", "secret.c", "wipe", *level)
        assert "@use" in result.stdout and "memset" not in result.stdout


def test_the_pass_that_removed_a_line_is_named(project):
    result = run_irlens("passes", "secret.c:8", "-O2")
    assert result.exit_code == 0, result.stderr
    assert any("DSEPass removed" in line and "memset" in line for line in result.stdout.splitlines())


def test_a_whole_project_is_checked(project):
    result = run_irlens("check", "build/compile_commands.json", "--format", "json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(Path(f["source"]["file"]).name, f["source"]["line"], f["code"]) for f in found] == [
        ("heat.f90", 8, "call-interface")
    ]
    assert result.exit_code == 1, result.stderr


def test_a_folder_without_ir_points_to_the_database_in_its_build(project):
    assert "name ./build/compile_commands.json" in run_irlens("check", ".").stderr


def database(folder, commands):
    entries = [{"directory": str(folder), "file": file, "command": command} for file, command in commands]
    (folder / "compile_commands.json").write_text(json.dumps(entries))


LOOP = """\
struct s { int n; double *v; };
void f(struct s *p) {
  for (int i = 0; i < 999; i++)
    p->v[i] += 1;
}
"""
ALLOCATING = "#include <stdlib.h>\nint *table(void) {\n  int *cells = malloc(N * sizeof(int));\n  return cells;\n}\n"


@pytest.mark.parametrize("compiler", ["gcc", f"ccache clang-{LLVM}"])
def test_no_flag_makes_it_write_or_run_a_shell(here, compiler):
    write(here, {"a.c": ALLOCATING, "flags.rsp": "-DN=7 -MMD -MF rsp.d"})
    writing = (
        "-MD -MF a.d -Wp,-MD,b.d -MJ a.json -save-temps --coverage -ftime-trace=t.json -fstack-usage -gsplit-dwarf"
    )
    database(here, [("a.c", f"{compiler} @flags.rsp {writing} -Werror -flto -c a.c -oa.o; touch ran $(touch ran)")])
    before = snapshot(here)
    result = run_irlens("sites", "a.c", "--", "-o", "b.o", "-MD")
    assert "int[7]" in result.stdout, result.stderr
    assert snapshot(here) == before


def test_flags_that_only_gcc_knows_are_left_out_and_named(here):
    write(
        here, {"a.c": ALLOCATING + "int old(void) { return undeclared(); }", "b.f90": "subroutine b(x)\nx = 1\nend\n"}
    )
    gfortran = "gfortran -fcheck=all -ffree-line-length-none -std=f2008 -Wall -fdefault-real-8 -c b.f90"
    database(here, [("a.c", "gcc -DN=3 -fipa-pta -mindirect-branch=thunk -c a.c"), ("b.f90", gfortran)])
    result = run_irlens("annotate", "compile_commands.json")
    assert result.exit_code == 0, result.stderr
    assert "store double 1.0" in result.stdout and "int[3]" in result.stdout
    assert "in place of gcc, and without -fipa-pta -mindirect-branch=thunk" in result.stderr
    assert "in place of gfortran, and without -fcheck=all\n" in result.stderr


def test_files_that_fail_are_listed_and_the_rest_is_done(here):
    files = {"a.c": ALLOCATING, "b.c": "int b = ;\n", "m.f90": "module m\nreal x(\nend\n", "u.f90": "use m\nend\n"}
    write(here, files)
    database(here, [(name, f"cc -DN=2 -c {name}") for name in [*files, "generated.c", "start.S"]])
    result = run_irlens("sites", "compile_commands.json")
    assert result.exit_code == 2 and "int[2]" in result.stdout
    assert "b.c:1:9: error: expected expression\n    1 | int b = ;\n" in result.stderr
    failed = [line.split(": ")[2] for line in result.stderr.splitlines() if line.startswith("irlens: error")]
    assert sorted(failed) == ["b.c", "generated.c", "m.f90", "u.f90"]
    assert "u.f90: it uses a module of m.f90, which does not compile" in result.stderr


def test_two_modules_of_one_name_go_each_to_its_own_user(here):
    for name, size in (("small", 3), ("large", 900)):
        module = f"module sizes\ninteger, parameter :: n = {size}\nend\n"
        write(here, {f"{name}/sizes.f90": module, f"{name}/use.f90": "subroutine s(k)\nuse sizes\nk = n\nend\n"})
    names = [f"{folder}/{file}.f90" for file in ("use", "sizes") for folder in ("small", "large")]
    database(here, [(name, f"gfortran -J{name[:5]} -c {name}") for name in names])
    assert "store i32 3," in run_irlens("show", "small/use.f90:3").stdout
    assert "store i32 900," in run_irlens("show", "large/use.f90:3").stdout


def test_a_call_is_held_only_to_its_own_program(here):
    """`solve` comes from a library outside the project for the first, and the second has one of its own."""
    solver = "subroutine solve(x, n)\nx = n\nend\n"
    write(here, {"a.f90": "call solve(1)\nend\n", "b.f90": "call solve(x, 2.0)\nend\n", "solve.f90": solver})
    targets = {"a.f90": "a", "b.f90": "b", "solve.f90": "b"}
    database(here, [(name, f"gfortran -c {name} -o CMakeFiles/{it}.dir/{name}.o") for name, it in targets.items()])
    found = run_irlens("check", "compile_commands.json", "--format", "json").stdout.splitlines()
    assert [json.loads(line)["file"] for line in found] == ["b.f90"]
    assert "name ./compile_commands.json to have its sources compiled" in run_irlens("check", ".").stderr


def test_the_name_of_gcc_gives_the_target_and_the_language(here):
    write(here, {"a.c": "long twice(long &x) { return x + x; }\n"})
    database(here, [("a.c", "/opt/cross/riscv32-unknown-elf-g++ -c a.c")])
    assert "i32 @_Z5twiceRl" in run_irlens("show", "a.c:1").stdout


def test_a_level_is_not_lost_silently_on_ir():
    assert "-O had no effect" in run_irlens("show", EXAMPLES / "grid.O0.ll", "weight", "-O2").stderr


def test_a_project_keeps_its_own_older_compilers(here):
    write(here, {"a.c": ALLOCATING, "m.f90": "module m\nreal x(4)\nend\n", "u.f90": "use m\nx(2) = 1\nend\n"})
    database(here, [("a.c", "clang-14 -DN=2 -c a.c"), *((f, f"flang-new-19 -c {f}") for f in ("u.f90", "m.f90"))])
    result = run_irlens("annotate", "compile_commands.json")
    assert result.exit_code == 0, result.stderr
    assert "clang version 14" in result.stdout and "flang version 19" in result.stdout


def test_without_a_project_the_newest_compiler_is_used_and_named(here):
    write(here, {"a b.c": ALLOCATING, "include/n.h": "#define N 5\n"})
    result = run_irlens("show", "a b.c:3", "--", "-Iinclude", "-include", "n.h")
    assert "int[5]" in result.stdout
    assert (
        result.stderr
        == f"irlens: note: compiling a b.c with clang-{LLVM}, as no compile_commands.json has a command for it\n"
    )


def test_without_a_project_a_module_is_found_beside_its_user(here):
    write(
        here, {"m.f90": "module m\nreal :: x(4)\nend\n", "u.f90": "subroutine u\ninclude 'uses.inc'\nx(2) = 1\nend\n"}
    )
    write(here, {"uses.inc": "USE :: M ! the data\n", "unrelated.f90": "module broken\nreal(\n"})
    before = snapshot(here)
    assert "x(2)" in run_irlens("show", "u.f90:3").stdout.splitlines()[-2]
    assert snapshot(here) == before


def test_every_command_takes_a_source_file(here):
    write(here, {"a.c": LOOP})
    assert "p->v[i]" in run_irlens("annotate", "a.c").stdout
    assert "8 8 v double *" in " ".join(run_irlens("types", "a.c", "s").stdout.split())
    assert run_irlens("cfg", "a.c", "f").stdout.startswith("digraph")
    assert "double *p->v" in run_irlens("hover", "a.c:4:8").stdout
    assert "p->v[i]" in run_irlens("hover", "a.c:4").stdout
    assert "vectorized loop" in run_irlens("hover", "a.c:3", "-O2").stdout
    assert run_irlens("check", "a.c").exit_code == 0


def test_cuda_gives_the_code_of_both_sides(here):
    write(here, {"k.cu": "__attribute__((device)) void k(float *a) { a[1] = 2; }\nvoid h(int *b) { b[3] = 4; }\n"})
    flags = "-nocudainc -nocudalib -O2 -gencode arch=compute_70,code=sm_70 -gencode=arch=compute_80,code=sm_80"
    database(here, [("k.cu", f"nvcc -forward-unknown-to-host-compiler {flags} -x cu -c k.cu")])
    assert "a[1]" in run_irlens("show", "k.cu:1").stdout.splitlines()[3]
    assert "b[3]" in run_irlens("show", "k.cu:2").stdout.splitlines()[4]


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_rust(here):
    write(here, {"my-lib.rs": "pub fn twice(x: u32) -> u32 {\n    x.wrapping_mul(2)\n}\n"})
    assert "shl i32" in run_irlens("show", "my-lib.rs:2", "-O2").stdout
    assert os.listdir() == ["my-lib.rs"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[{", "not JSON"),
        ("{}", "not a compilation database"),
        ("[]", "lists no file"),
        ('[{"file": "a.c"}]', "entry 1 needs"),
        ('[{"directory": ".", "file": "a.c", "command": "cc \'a.c"}]', "no closing quotation"),
    ],
)
def test_a_damaged_database_is_named(here, text, cause):
    write(here, {"compile_commands.json": text, "a.c": ""})
    result = run_irlens("check", "compile_commands.json")
    assert result.exit_code == 2 and cause in result.stderr


def test_no_compiler(here, monkeypatch):
    write(here, {"a.c": ""})
    monkeypatch.setenv("PATH", str(here))
    result = run_irlens("types", "a.c")
    assert result.exit_code == 2 and "a.c: no clang is on PATH" in result.stderr


def cmake(folder, targets, *options):
    write(folder, {"CMakeLists.txt": f"cmake_minimum_required(VERSION 3.20)\n{targets}\n"})
    command = ["cmake", "-GNinja", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options]
    subprocess.run(command, cwd=folder, check=True)


def test_fortran_is_preprocessed_as_ninja_does_it(here):
    write(here, {"k.f90": "subroutine k(i)\n#ifdef SIZE\ni = SIZE\n#else\ni = 0\n#endif\nend\n"})
    targets = "project(p Fortran)\nadd_library(k k.f90)\ntarget_compile_definitions(k PRIVATE SIZE=4)"
    cmake(here, targets, "-DCMAKE_Fortran_COMPILER=gfortran")
    assert "store i32 4," in run_irlens("show", "k.f90", "k").stdout


def test_a_file_of_a_unity_build_has_the_flags_of_its_target(here):
    write(here, {"a.c": ALLOCATING, "b.c": "int b;\n"})
    targets = "project(p C)\nadd_library(a a.c b.c)\ntarget_compile_definitions(a PRIVATE N=6)"
    cmake(here, targets, "-DCMAKE_UNITY_BUILD=ON")
    assert "int[6]" in run_irlens("show", "a.c:3").stdout


def test_a_header_is_compiled_in_a_file_that_includes_it(here):
    write(
        here, {"my inc/deep.h": "static int at(int *v) {\n  return v[N];\n}\n", "my inc/all.h": '#include "deep.h"\n'}
    )
    write(here, {"a.c": "int a;\n", "b.c": "#include <all.h>\nint b(int *w) { return at(w); }\n", "unused.h": ""})
    database(here, [("a.c", "cc -c a.c"), ("b.c", "cc '-Imy inc' -DN=3 -c b.c")])
    for command in (["show", "my inc/deep.h:2"], ["lift", "my inc/deep.h", "at"], ["hover", "my inc/deep.h:2"]):
        result = run_irlens(*command)
        assert "v[3]" in result.stdout and "compiling b.c, which includes" in result.stderr
    result = run_irlens("annotate", "unused.h")
    assert result.exit_code == 2 and "no file that includes it" in result.stderr


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_a_rust_module_is_compiled_in_its_crate(here):
    write(here, {"Cargo.toml": '[package]\nname = "my-geo"\n', "src/lib.rs": "pub mod grid;\npub struct P(pub f64);\n"})
    write(here, {"src/grid/mod.rs": "pub mod ops;\n"})
    write(here, {"src/grid/ops.rs": "pub fn half(p: &crate::P) -> f64 {\n    p.0 / 2.0\n}\n"})
    result = run_irlens("show", "src/grid/ops.rs:2")
    assert "fdiv" in result.stdout and "my_geo" in result.stdout, result.stderr


def test_diff_takes_a_level_for_each_side(here):
    write(here, {"a.c": "void f(int *p) {\n  *p = 1;\n  *p = 2;\n}\n"})
    result = run_irlens("diff", "a.c", "a.c", "-O0", "-O2")
    assert result.exit_code == 1 and "removed *p = 1" in result.stdout
    assert result.stderr.count("compiling") == 1


@pytest.mark.parametrize(
    ("position", "declaration"),
    [
        ("a.f90:3:1", "real(4) :: v(i)"),
        ("a.f90:3:8", "real(4) :: u(i-1)"),
        ("a.f90:3:19", "real(4) :: u(i+1)"),
        ("a.c:4:3", "double s"),
        ("a.c:4:8", "struct m *p"),
        ("a.c:4:11", "double p->v[k]"),
        ("a.c:4:13", "int k"),
    ],
)
def test_a_hover_is_about_the_name_at_its_column(here, position, declaration):
    write(here, {"a.f90": "subroutine s(u, v, i)\nreal u(9), v(9)\nv(i) = U(i - 1) + u(i+1)\nend\n"})
    write(here, {"a.c": "struct m { double v[4]; };\ndouble f(struct m *p, int k, double s)\n{\n  s += p->v[k];\n}\n"})
    assert run_irlens("hover", position).stdout.splitlines()[0] == declaration


@pytest.mark.parametrize("test", ["isnan", "isfinite", "isnormal"])
def test_a_test_of_a_floats_class_reads_as_in_the_source(here, test):
    write(here, {"a.c": f"#include <math.h>\nvoid f(float x, int *p) {{ if ({test}(x)) *p = 1; }}\n"})
    assert f"if ({test}(x))" in run_irlens("lift", "a.c", "f").stdout


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_the_passes_over_a_small_crate_keep_its_names(here):
    smooth = "pub fn smooth(a: &[f32], b: &mut [f32]) {\n    for i in 1..a.len() { b[i] = a[i - 1]; }\n}\n"
    grow = "pub fn grow(a: &[u8]) -> Vec<u8> { let mut v = Vec::new(); for &x in a { v.push(x); } v.pop(); v }\n"
    write(here, {"a.rs": smooth + grow + 'pub fn text(a: &[f64]) -> String { format!("{:?}", a.to_vec()) }\n'})
    said = run_irlens("passes", "a.rs:2", "-O2").stdout
    assert "b[i] = a[i-1]" in said and "%a.1" not in said

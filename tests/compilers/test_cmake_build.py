"""A CMake project of Fortran and C is built with `-g -flto`, and checked as the README says."""

import json
import subprocess
from pathlib import Path

import pytest

from support import run_irlens
from support.compiling import LLVM

PROJECT = {
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.18)
project(heat C Fortran)
include(FortranCInterface)
add_library(solver STATIC solver.f90 timer.c)
add_executable(heat heat.f90)
add_executable(other other.f90)
target_link_libraries(heat solver)
""",
    "solver.f90": """\
subroutine relax(u)
  real(8) :: u(:,:), dt
  common /clock/ dt, step
  u = dt * step
end subroutine
""",
    "timer.c": "static double limit;\nvoid set_limit(double seconds) { limit += seconds; }\n",
    "heat.f90": """\
program heat
  use iso_c_binding
  interface
    subroutine relax(u)
      real(8) :: u(:)
    end subroutine
    subroutine set_limit(seconds) bind(c)
      import
      real(c_double) :: seconds
    end subroutine
  end interface
  real(8) :: u(10), dt
  common /clock/ dt
  call set_limit(dt)
  call relax(u)
end program
""",
    "other.f90": """\
program other
  common /clock/ ticks(100)
  print *, ticks
end program
""",
}
EXPECTED = [
    ("heat.f90", 13, "common-size"),
    ("heat.f90", 14, "call-interface"),
    ("heat.f90", 15, "descriptor-argument"),
]


@pytest.mark.parametrize(
    ("generator", "flags"),
    [("Ninja", "-g -flto"), ("Unix Makefiles", "-O2 -g -flto"), ("Unix Makefiles", "-O2 -g -flto -ffat-lto-objects")],
)
def test_a_cmake_build_is_checked(tmp_path, monkeypatch, generator, flags):
    monkeypatch.chdir(tmp_path)
    for name, text in PROJECT.items():
        Path(name).write_text(text)
    compilers = [f"-DCMAKE_C_COMPILER=clang-{LLVM}", f"-DCMAKE_Fortran_COMPILER=flang-{LLVM}"]
    subprocess.run(
        [
            "cmake",
            "-G",
            generator,
            "-B",
            "build",
            *compilers,
            f"-DCMAKE_C_FLAGS={flags}",
            f"-DCMAKE_Fortran_FLAGS={flags}",
        ],
        check=True,
    )
    subprocess.run(["cmake", "--build", "build"], check=True)

    result = run_irlens("check", "build/", "--format", "json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert sorted((Path(f["source"]["file"]).name, f["source"]["line"], f["code"]) for f in found) == EXPECTED
    assert result.exit_code == 1
    text = run_irlens("check", "build/").stdout
    assert "13 |   common /clock/ dt\n" in text and "15 |   call relax(u)\n" in text

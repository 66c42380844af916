"""A small CMake project of C, C++ and Fortran."""

import os
import subprocess

from support.compiling import LLVM

PROJECT = {
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.18)
project(heat C CXX Fortran)
add_executable(heat heat.f90 relax.f90 solver.f90 kinds.F90 secret.c shapes.cpp)
target_include_directories(heat PRIVATE "my headers")
target_compile_definitions(heat PRIVATE KEY_BYTES=32 PRECISION=8)
target_precompile_headers(heat PRIVATE $<$<COMPILE_LANGUAGE:CXX>:<cstddef$<ANGLE-R>>)
""",
    "my headers/secret.h": "void use(char *key);\n",
    "secret.c": """\
#include <string.h>
#include "secret.h"
static double limit;
void set_limit(double seconds) { limit += seconds; }
void wipe(void) {
  char key[KEY_BYTES];
  use(key);
  memset(key, 0, sizeof key);
}
""",
    "shapes.cpp": """\
struct Shape { virtual ~Shape(); std::size_t corners; };
void square(Shape &shape) {
  shape.corners = 4;
}
extern "C" void use(char *) {}
""",
    "kinds.F90": "module kinds\n  integer, parameter :: wp = PRECISION\nend module\n",
    "solver.f90": """\
module solver
  use &
    kinds
  real(wp) :: u(10)
  interface
    module subroutine relax(dt)
      real(wp) :: dt
    end subroutine
  end interface
end module
""",
    "relax.f90": """\
submodule (solver) steps
contains
  module subroutine relax(dt)
    real(wp) :: dt
    u(3) = dt
  end subroutine
end submodule
""",
    "heat.f90": """\
program heat
  use solver
  interface
    subroutine set_limit(seconds) bind(c)
      real(8) :: seconds
    end subroutine
  end interface
  call set_limit(u(1))
  call relax(u(2))
end program
""",
}
LLVMS = (f"clang-{LLVM}", f"clang++-{LLVM}", f"flang-{LLVM}")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def configure(source, compilers=LLVMS, generator="Unix Makefiles"):
    """Writes it, and configures it with no flag but the one for compile_commands.json."""
    write(source, PROJECT)
    environment = os.environ | dict(zip(("CC", "CXX", "FC"), compilers, strict=True))
    command = ["cmake", "-G", generator, "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(command, cwd=source, env=environment, check=True)

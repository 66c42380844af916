"""With less debug info than `-g` gives, irlens names no less than with none, and says once which flag would help."""

import subprocess

import pytest

from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from irlens.settings import Settings
from support import EXAMPLES, FIXTURES, run_irlens
from support.compiling import LLVM

CUDA = ["-nocudainc", "-nocudalib", "--cuda-device-only", "-O2", "-g"]
CLASS = "struct Shape { virtual ~Shape(); long corners; };\nvoid square(Shape &shape) { shape.corners = 4; }\n"
KERNEL = "__attribute__((device)) void square(long *corners) { corners[1] = 4; }\n"


def compiled(source, output, *flags):
    compiler = f"{'flang' if source.suffix == '.f90' else 'clang'}-{LLVM}"
    subprocess.run([compiler, *flags, "-w", "-S", "-emit-llvm", source, "-o", output], cwd=output.parent, check=True)
    return output


def named(path):
    """For each instruction, whether it has a name that is not the IR's, and whether it has a type."""
    analyzer = Analyzer(Module(path.read_bytes()), Settings())
    functions = (function for function in analyzer.module.functions() if function.is_definition)
    facts = (analyzer.facts(f).of(each) for f in functions for each in f.body.instructions if not each.debug)
    return [(bool((f.expr and "%" not in f.expr[:2]) or f.descriptor_field), bool(f.type)) for f in facts if f]


@pytest.mark.parametrize(
    ("source", "level"),
    [(EXAMPLES / "grid.c", "-O0"), (EXAMPLES / "mesh.f90", "-O2"), (FIXTURES / "core/classes.cpp", "-O0")],
)
def test_line_tables_name_no_less_than_no_debug_info(tmp_path, source, level):
    bare = named(compiled(source, tmp_path / "bare.ll", level))
    lines = named(compiled(source, tmp_path / "lines.ll", level, "-gline-tables-only"))
    assert any(map(any, bare))
    for kind in (0, 1):
        assert sum(each[kind] for each in lines) >= sum(each[kind] for each in bare)


@pytest.mark.parametrize(
    ("name", "text", "flags", "cure", "advice"),
    [
        ("a.cpp", CLASS, ["-gline-tables-only"], ["-g", "-fstandalone-debug"], "-g in place of -gline-tables-only"),
        ("a.cpp", CLASS, ["-Rpass=inline"], ["-g", "-fstandalone-debug"], "no debug info: compile with -g"),
        (
            "a.cpp",
            CLASS,
            ["-g", "-O2"],
            ["-fstandalone-debug"],
            "Shape are only declared here: compile with -fstandalone-debug",
        ),
        ("a.cu", KERNEL, CUDA, ["--cuda-noopt-device-debug"], "--cuda-noopt-device-debug"),
    ],
    ids=["line tables", "remarks", "declared class", "cuda"],
)
def test_the_flag_that_would_give_names_is_said_once(tmp_path, name, text, flags, cure, advice):
    source, build = tmp_path / name, tmp_path / "build"
    source.write_text(text)
    build.mkdir()
    first = compiled(source, build / "a.ll", *flags)
    compiled(source, build / "b.ll", *flags)
    for command in (["annotate", build], ["show", build, "square"], ["sites", build], ["types", first]):
        assert run_irlens(*command).stderr.count(advice) == 1
    cured = run_irlens("show", compiled(source, first, *flags, *cure), "square")
    assert cured.stderr == ""
    assert any("store i64 4" in line and "corners" in line for line in cured.stdout.splitlines())

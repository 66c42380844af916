"""LLVM 23, and what may come after it. The values of constants are those of IEEE 754, as the LangRef lays them out."""

import json
import math
import os
import sys
from pathlib import Path

import pytest

from irlens.ir.module import Module
from support import run_irlens

NEWER = Path(__file__).parent / "llvm23"


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    """The only folder on PATH."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / "bin"


def checked(path):
    result = run_irlens("check", "--format", "json", path)
    assert result.exit_code < 2, result.stderr
    return [(found["code"], found["severity"]) for found in map(json.loads, result.stdout.splitlines())]


def checked_text(text, folder):
    (folder / "a.ll").write_text(text)
    return checked(folder / "a.ll")


@pytest.mark.parametrize(
    ("constant", "value"),
    [
        ("double f0x3FF8000000000000", 1.5),
        ("float f0x3FC00000", 1.5),
        ("half f0x3E00", 1.5),
        ("bfloat f0x3FC0", 1.5),
        ("x86_fp80 f0x3FFFC000000000000000", 1.5),
        ("fp128 f0x3FFF8000000000000000000000000000", 1.5),
        ("ppc_fp128 f0x00000000000000003FF8000000000000", 1.5),
        ("double -0x1.8p+1", -3),
        ("float 1.000000e-01", 13421773 / 2**27),
        ("double +inf", math.inf),
        ("float -inf", -math.inf),
        ("double +qnan", math.nan),
        ("double -snan(0x1)", math.nan),
        ("double +nan(0x7FFFFFFFFFFFF)", math.nan),
        ("b8 7", 7),
    ],
)
def test_a_constant_has_its_value(constant, value):
    found = Module(f"@g = global {constant}, align 8".encode()).global_variable("@g")
    assert (found.initializer, found.alignment) == (pytest.approx(value, rel=0, abs=0, nan_ok=True), 8)


def test_every_line_is_read():
    module = Module((NEWER / "syntax.ll").read_bytes())
    assert [*module.unreadable_at_top_level(), *(it for f in module.functions() for it in module.unreadable(f))] == []
    assert module.layout.offsets(module.named_type("%S")) == (0, 8)
    assert checked(NEWER / "syntax.ll") == [("llvm-version", "information")]


def test_the_fault_in_real_output_is_found():
    assert checked(NEWER / "overrun.ll") == [("llvm-version", "information"), ("subscript-range", "warning")]


@pytest.mark.parametrize("ident", ["", '!llvm.ident = !{!9}\n!9 = !{!"clang version 31.0.0"}\n'])
@pytest.mark.parametrize(
    "text",
    [
        "define i32 @f(i32 %a) {\n  %b = frobnicate i32 %a, 1\n  ret i32 %b\n}",
        "define i32 @f(i32 %a) {\n  %b = add saturating i32 %a, 1\n  ret i32 %b\n}",
        "define void @f() {\n  teleport label %on\non:\n  ret void\n}",
        "define decimal64 @f(decimal64 %x) {\n  ret decimal64 %x\n}",
        "define void @f(ptr borrowed(2) %p) quantum {\n  ret void\n}",
        "@g = global float 1.000000e-01",
        '!0 = !DIFile(filename: "a.c", directory: ".", license: "MIT")',
        "!0 = !DIHologram(line: 1)",
        '!0 = !DIBasicType(name: "x", encoding: DW_ATE_posit)',
    ],
)
def test_syntax_to_come_is_no_error(text, ident, tmp_path):
    found = checked_text(f"{text}\n{ident}", tmp_path)
    assert [code for code, _ in found] == ["llvm-version"]
    assert found[0][1] == "information" or not ident


@pytest.mark.parametrize("line", ["%b = lod i32, ptr %a", "%b = add nws i32 1, 1", "%b = add int 1, 1", "%b = bogus"])
def test_a_slip_is_still_an_error(line, tmp_path):
    assert ("syntax", "error") in checked_text(f"define void @f(ptr %a) {{\n  {line}\n  ret void\n}}\n", tmp_path)


def test_newer_bitcode_names_the_version_that_it_needs():
    result = run_irlens("check", NEWER / "overrun.bc")
    assert result.exit_code == 2 and "llvm-dis of LLVM 23" in result.stderr and "damaged" not in result.stderr


@pytest.mark.parametrize("name", ["llvm-dis-23", "llvm-dis"])
def test_newer_bitcode_is_read_by_a_matching_tool(tools, name):
    for tool, release, text in ((name, 23, (NEWER / "overrun.ll").read_text()), ("llvm-dis-14", 14, "")):
        said = f"'LLVM version {release}.1.0' if '--version' in sys.argv else {text!r}"
        (tools / tool).write_text(f"#!{sys.executable}\nimport sys\nsys.stdin.buffer.read()\nprint({said})\n")
        os.chmod(tools / tool, 0o755)
    assert ("subscript-range", "warning") in checked(NEWER / "overrun.bc")


def test_constants_of_very_wide_integers_are_read(tmp_path):
    digits = "1" + "0" * 9800
    text = f"""\
@g = global i32768 -{digits}
@h = global i32768 u0x{"F" * 8000}
define i32768 @f(i32768 %a, ptr %p) {{
  %b = and i32768 %a, {digits}
  %c = lshr i32768 -1, 1
  %d = shl i32768 1, 30000
  %e = getelementptr i8, ptr %p, i32768 %d
  store i32768 %c, ptr %e
  switch i32768 %b, label %end [ i32768 {digits}, label %end ]
end:
  ret i32768 %c
}}
"""
    assert checked_text(text, tmp_path) == []
    for command in (["annotate"], ["annotate", "--format", "json"], ["sites"]):
        assert run_irlens(*command, tmp_path / "a.ll").exit_code == 0, command
    for command in ("cfg", "show"):
        assert run_irlens(command, tmp_path / "a.ll", "f").exit_code == 0, command
    for line in range(1, 10):
        assert run_irlens("hover", f"{tmp_path / 'a.ll'}:{line}").exit_code == 0, line

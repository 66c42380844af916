"""A build folder that holds more, or older, objects than one link would take."""

import json
import os
import subprocess

import pytest

from support import run_irlens

LIBRARY = """module store
contains
  subroutine setup(a)
    real, allocatable :: a(:)
    common /state/ t
    allocate(a({}))
    t = 0
  end subroutine
end module
"""
MAIN = """program run
  use store
  real, allocatable :: a(:)
  common /state/ t{}
  call setup(a)
  a(6) = t
  print *, a
end program
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def build(source, text, into, *flags):
    source.write_text(text)
    os.makedirs(into, exist_ok=True)
    subprocess.run(["flang-22", "-g", "-flto", "-w", "-c", *flags, source], cwd=into, check=True)


def codes():
    return sorted(json.loads(line)["code"] for line in run_irlens("check", ".", "--format", "json").stdout.splitlines())


@pytest.mark.parametrize("stale", ["old", "was"])  # before and after `store`, by name
def test_a_stale_object_that_suits_a_use_does_not_hide_its_fault(folder, stale):
    build(folder / f"{stale}.f90", LIBRARY.format(8), ".")
    build(folder / "main.f90", MAIN.format(""), ".")
    assert codes() == []
    build(folder / "store.f90", LIBRARY.format(4), ".")
    assert codes() == ["subscript-range"]
    assert "this holds with the definitions in store.o; setup is defined differently" in run_irlens("check", ".").stdout


def test_two_builds_of_one_project_each_use_their_own_objects(folder):
    for into, level in (("debug", "-O0"), ("release", "-O2")):
        build(folder / "store.f90", LIBRARY.format(4), into, level)
        build(folder / "main.f90", MAIN.format(", u"), into, level)
    assert codes() == ["common-size", "subscript-range"]


def test_another_program_s_definition_is_not_tried(folder):
    for into, size in (("one", 8), ("other", 4)):
        (folder / into).mkdir()
        build(folder / into / "store.f90", LIBRARY.format(size), into)
        build(folder / into / "main.f90", MAIN.format("").replace("a(6)", f"a({size})"), into)
    assert codes() == []


def test_an_edit_since_the_build_is_told_though_nothing_is_found(folder):
    build(source := folder / "store.f90", LIBRARY.format(4), ".")
    os.utime("store.o", (1, 1))
    assert run_irlens("check", ".").stderr == "Checked 1 module: no findings\n"
    source.write_text("! new\n" + source.read_text())
    said = run_irlens("check", ".").stderr
    assert "store.f90 has changed since the build" in said and "not checked: the edits to 1 source file" in said

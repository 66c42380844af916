"""A source that was edited after the build. In the case `by_value`, lines 24 to 26 of the caller are wrong."""

import os
import re

import pytest
from build_files import copy_case, places

from irlens.debuginfo.locations import Location
from irlens.debuginfo.stamps import stamps_of
from irlens.workspace.surroundings import surroundings
from support import FIXTURES, line_with, module_of, run_irlens


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_case("by_value", tmp_path)


def change(path, edit):
    path.write_text("".join(edit(path.read_text().splitlines(keepends=True))))


IGNORED = "  call scale_values(values, n) ! irlens: ignore\n"
SLIDES = {
    "a line at the top": lambda lines: ["\n", *lines[:22], lines[22].rstrip() + " ! irlens: ignore\n", *lines[23:]],
    "a statement in the last routine": lambda lines: [*lines[:23], IGNORED, *lines[23:]],
    "a deleted statement": lambda lines: [*lines[:25], IGNORED, *lines[27:]],
    "two calls swapped": lambda lines: [*lines[:25], IGNORED, lines[25], *lines[27:]],
}


@pytest.mark.parametrize("slide", SLIDES)
def test_a_comment_that_slid_onto_a_finding_silences_nothing(text, slide):
    change(text / "b_caller.f90", SLIDES[slide])
    assert [line for _, line in places(".")] == [24, 25, 26]
    result = run_irlens("check", ".")
    assert "b_caller.f90 has changed since the build" in result.stderr
    assert "irlens: ignore" not in result.stdout and "| void set_tolerance(" in result.stdout


def test_the_other_side_of_a_finding_is_held_to_its_own_module(text):
    change(text / "a_library.c", lambda lines: ["\n", *lines])
    result = run_irlens("check", ".")
    assert "a_library.c has changed" in result.stderr and "b_caller.f90 has changed" not in result.stderr
    assert not re.search(r"^ +[345] \| (void|$)", result.stdout, re.M)


@pytest.mark.parametrize("has_checksum", [True, False])
def test_hover_and_show_quote_nothing_from_a_changed_c_file(text, has_checksum):
    ir = text / "a_library.ll"
    if not has_checksum:
        ir.write_text(re.sub(r", checksumkind: [^)]*", "", ir.read_text()))
    line = line_with(module_of(ir), "ptr @tolerance") + 1
    commands = (("hover", f"{ir}:{line}"), ("show", ir, "set_tolerance"))
    for command in commands:
        assert "tolerance = value; }" in run_irlens(*command).stdout
    change(text / "a_library.c", lambda lines: ["int one;\n", "int two;\n", *lines])
    for command in commands:
        shown = run_irlens(*command).stdout
        assert "changed since the build" in shown and "static double" not in shown


def test_a_fresh_clone_with_other_line_ends_has_not_changed(text):
    for source in (text / "a_library.c", text / "b_caller.f90"):
        source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
        os.utime(source, (2**32, 2**32))
    assert "changed" not in run_irlens("check", ".").stderr


def test_no_fortran_fixture_looks_changed():
    compared = 0
    for ir in (ir for source in FIXTURES.rglob("*.f*") for ir in source.parent.glob(f"{source.stem}.O[02].ll")):
        module = module_of(ir)
        sources = surroundings(ir, {}, module)[0]
        for path in stamps_of(module):
            assert not sources.is_changed(Location(path, "", 1)), ir
            compared += sources.path(Location(path, "", 1)) is not None
    assert compared > 50

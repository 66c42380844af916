"""Initialisers, against what the fixtures' sources say."""

import pytest
from debug_lookup import CXX, FLANG_19, FORTRAN, C, info_of

from irlens.features.types.initializers import initializer_text


def text_of(fixture, name, limit=400):
    info = info_of(fixture)
    return initializer_text(info.module.global_variable(f"@{name}"), info, limit)


@pytest.mark.parametrize("fixture", [C, f"{C}-llvm14", f"{C}-ppc32"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "config",
            r'{.name = "lua", .mode = MODE_FAST, .dims = {3, 4}, .label = "a\"b\n", .on = true, .compare = order, '
            ".home = &cells[2]}",
        ),
        ("origin", "{.x = 1.5, .y = -0.1}"),
        ("flags", "{.ready = 1, .level = -2, .code = 700, .rest = 9}"),
        ("variant", "{.kind = 1, .whole = 77}"),
        ("word", "{.all = 258}"),
        ("list", "{.next = &list, .secret = NULL}"),
        ("corners", "{{.x = 0.0, .y = 1.0}, {.x = 2.0, .y = 3.0}}"),
        ("colour", "GREEN"),
        ("wave", "1.0 + 2.0i"),
        ("precise", "2.5"),
        ("big", "4000000000"),
        ("lanes", "{1.0, 2.0, 3.0, 4.0}"),
        ("sparse", "{1, 2, 3}"),
        ("board", "{0}"),
    ],
)
def test_c(fixture, name, text):
    assert text_of(fixture, name) == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ints", "{.value = 1, .lid = {.hinge = 2}}"),
        ("side", "far"),
        ("reference", "length"),
        ("field", "&geo::Shape::id"),
        ("method", "&geo::Shape::area"),
        ("remote", "nullptr"),
    ],
)
def test_cxx(name, text):
    assert text_of(CXX, name) == text


@pytest.mark.parametrize("fixture", [FORTRAN, FLANG_19])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("one", "cell(mass=1.5, id=7)"),
        ("held", "holder(cell=cell(mass=1.5, id=7))"),
        ("table", "reshape([1, 2, 3, 4, 5, 6], [3, 2])"),
        ("word", "'it''s  '"),
        ("wave", "(1.0, 2.0)"),
        ("on", ".true."),
        ("field", "null()"),
    ],
)
def test_fortran(fixture, name, text):
    assert text_of(fixture, f"_QMgeoE{name}") == text


def test_a_common_block_lists_its_variables():
    assert text_of(FORTRAN, "state_") == "x = 0.0, y = [0.0, 0.0, 0.0], steps = 0"


def test_without_debug_info_there_are_values_and_no_names():
    assert text_of(f"{C}-bare", "list") == "{&list, NULL}"


def test_a_long_one_is_cut_short():
    assert text_of(C, "config", 25) == '{.name = "lua", .mode = …'

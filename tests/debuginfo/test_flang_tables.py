"""Descriptor layouts, type codes and type-info tables."""

import pytest
from debug_lookup import FLANG_19, FORTRAN, C, info_of, placed, type_of

from irlens.debuginfo.spelling import spell
from irlens.fortran import type_codes
from irlens.fortran.descriptor import layout_for, layout_of
from irlens.fortran.type_info import TypeTables
from irlens.ir.parser import parse_type

HEADER = "ptr, i64, i32, i8, i8, i8, i8"
BARE = f"{FORTRAN}-bare"


def tables_of(fixture):
    return TypeTables(info_of(fixture).module, info_of(fixture))


@pytest.mark.parametrize("rank", [0, 1, 3, 15])
@pytest.mark.parametrize("has_addendum", [False, True])
def test_flangs_descriptors(rank, has_addendum):
    module = info_of(FORTRAN).module
    ir_type = parse_type(
        "{" + HEADER + f", [{rank} x [3 x i64]]" * (rank > 0) + ", ptr, [1 x i64]" * has_addendum + "}"
    )
    layout = layout_of(ir_type, module)
    assert (layout.rank, layout.has_addendum) == (None if rank == 15 else rank, has_addendum)
    assert layout.size == module.layout.size(ir_type) == 24 + 24 * rank + 16 * has_addendum
    assert layout == layout_for(layout.rank, has_addendum, module)


def test_fields_by_offset():
    layout = layout_for(2, True, info_of(FORTRAN).module)
    found = [layout.field_at(offset)[:2] for offset in (0, 8, 19, 20, 21, 22, 23, 24, 56, 64, 72)]
    header = [(name, None) for name in ("base_addr", "elem_len", "version", "rank", "type", "attribute", "extra")]
    assert found == [*header, ("lower", 0), ("extent", 1), ("stride", 1), ("derived_type", None)]
    assert layout.field_at(88) is None


@pytest.mark.parametrize(("fixture", "ranks"), [("cfi.O0", [2, 0, 1]), ("cfi.O0-cxx", [2, None, None])])
def test_cs_descriptors(fixture, ranks):
    module = info_of(fixture).module
    instructions = next(module.functions()).body.instructions
    layouts = [layout_of(each.source_type, module) for each in instructions if each.opcode == "alloca"]
    assert [layout.rank for layout in layouts if layout] == ranks
    flexible = layout_of(parse_type("%struct.CFI_cdesc_t"), module)
    assert (flexible.rank, flexible.field_at(104)[:2]) == (None, ("extent", 3))


@pytest.mark.parametrize(
    "text", ["%struct.lookalike", "{ ptr, i64, i32, i8, i8, i16, [1 x [3 x i64]] }", "{" + HEADER + ", i64 }", "ptr"]
)
def test_what_is_no_descriptor(text):
    assert layout_of(parse_type(text), info_of("cfi.O0").module) is None


@pytest.mark.parametrize(
    ("name", "code", "spelling"),
    [
        ("steps", 9, "integer(4)"),
        ("field", 28, "real(8)"),
        ("extended", 29, "real(10)"),
        ("long_wave", 36, "complex(10)"),
        ("on", 14, "logical(4)"),
        ("wide", 44, "character(kind=4)"),
        ("one", 42, "derived type"),
    ],
)
def test_type_codes(name, code, spelling):
    assert type_codes.code_of(type_of(FORTRAN, name)) == code
    assert type_codes.describe(code).spelling == spelling


def test_a_code_is_spelled_in_the_modules_language():
    assert [spell(type_codes.type_of(28, info_of(fixture))) for fixture in (C, FORTRAN)] == ["double", "real(8)"]
    assert type_codes.describe(36).elem_len == 32
    assert type_codes.describe(99) is None


def test_categories_are_numbered_by_version():
    assert [type_codes.code_for(2, 8, version) for version in (20240719, 20180515)] == [28, 35]


@pytest.mark.parametrize("fixture", [BARE, FLANG_19])
def test_the_tables_agree_with_the_debug_info(fixture):
    built, described = tables_of(fixture).for_ir_type(parse_type("%_QMgeoTtile")), type_of(FORTRAN, "first")
    assert (built.name, built.size, placed(built)) == ("tile", described.size, placed(described))
    assert {member.name: spell(member.type) for member in built.members if not member.is_base} == {
        "corners": "type(cell) :: (0:1,3)",
        "label": "character(len=5)",
        "next": "type(tile), pointer",
        "any": "type(base), allocatable",
        "thing": "class(*), pointer",
        "title": "character(len=:)",
        "ids": "integer(4), pointer :: (:)",
        "scalar": "real(4), allocatable",
        "hook": "procedure(), pointer",
        "done": "logical(1)",
    }


def test_a_table_leads_to_the_debug_type_and_back():
    tables, tile = tables_of(FORTRAN), type_of(FORTRAN, "first")
    assert tables.record("@_QMgeoEXdtXtile") is tile
    assert tables.table_of(tile) == "@_QMgeoEXdtXtile"
    assert tables.record("@_QMgeoEXdtXpkX8") is type_of(FORTRAN, "kinded")
    assert tables.record("@_QMgeoEone") is None


@pytest.mark.parametrize("fixture", [FORTRAN, BARE, FLANG_19])
def test_an_override_takes_its_parents_slot(fixture):
    tables = tables_of(fixture)
    bindings = tables.bindings(tables.for_ir_type(parse_type("%_QMgeoTtile")))
    found = [(method.slot, method.name, method.linkage_name) for method in bindings]
    assert found == [(0, "area", "_QMgeoPtile_area"), (1, "grow", "_QMgeoPgrow")]

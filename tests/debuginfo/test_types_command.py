"""`irlens types`, and the layouts that it shares with hovers."""

import json

import pytest
from debug_lookup import CXX, FLANG_19, FORTRAN, C, info_from, info_of, type_of

from irlens.features.common.markup import WIDTH
from irlens.features.types.layouts import layout_of_source, render
from irlens.features.types.type_hover import describe_ir_type, describe_source_type
from irlens.features.types.type_uses import type_uses
from irlens.ir.parser import parse_type
from support import FIXTURES, run_irlens

HIDING = """
%in.global = type { i8 }
%in.constant = type { i8 }
%in.byval = type { %nested }
%nested = type { i8 }
%in.sret = type { i8 }
%in.alloca = type { i8 }
%in.metadata = type { i8 }
%in.target = type { i8 }
%in.bundle = type { i8 }
%idle = type { %only.in.idle }
%only.in.idle = type { i8 }

@g = external global [2 x %in.global]
@end = global ptr getelementptr (%in.constant, ptr @g, i64 1)

declare void @take(ptr byval(%in.byval), target("any.box", %in.target, 3))

define void @f(ptr %p) {
  %a = alloca %in.alloca
  %b = alloca %in.alloca
  call void %p(ptr sret(%in.sret) %a) [ "deopt"(%in.bundle zeroinitializer) ]
  ret void
}

!kept = !{!0}
!0 = !{%in.metadata zeroinitializer, i17 1}
"""


def types(fixture, *arguments):
    return run_irlens("types", FIXTURES / "types" / f"{fixture}.ll", *arguments)


def objects(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def rows(type_):
    return [(row.name or row.kind, row.bit_offset, row.bits, row.depth) for row in layout_of_source(type_).rows]


def test_types_are_found_wherever_they_hide():
    uses = {str(type_): count for type_, count in type_uses(info_from(HIDING).module).items()}
    once = [
        "%in.global",
        "%in.constant",
        "%in.byval",
        "%nested",
        "%in.sret",
        "%in.metadata",
        "%in.target",
        "%in.bundle",
    ]
    expected = {**dict.fromkeys(once, 1), "%in.alloca": 2, "%idle": 0, "%only.in.idle": 0}
    assert {name: count for name, count in uses.items() if name.startswith("%")} == expected
    assert uses["i17"] == uses["[2 x %in.global]"] == 1


def test_the_list_marks_unused_types():
    lines = run_irlens("types", "-", input=HIDING).stdout.splitlines()
    assert [line.split()[-1] for line in lines if "unused" in line] == ["%idle", "%only.in.idle"]


def test_the_list_has_ir_types_and_source_types():
    listed = objects(types(C, "--format", "json"))
    assert {"ir": "%struct.cell", "size": 24, "alignment": 8, "uses": 1, "type": "struct cell"} in listed
    typedef = next(each for each in listed if each.get("type") == "cell_t")
    assert (typedef["kind"], typedef["canonical"], typedef["size"]) == ("typedef", "struct cell", 24)


def test_a_layout_as_text():
    assert types(C, "%struct.cell").stdout == (
        "struct cell  (c_types.c:7)\n"
        "24 bytes, aligned to 8, 11 bytes unused\n"
        "  offset  size  field  member     type\n"
        "       0     1      0  tag        char\n"
        "       1     7         (hole)\n"
        "       8     8      1  mass       double\n"
        "      16     4      2  id         int\n"
        "      20     4         (padding)\n"
    )


def test_holes_between_bit_fields():
    assert rows(type_of(C, "flags"))[1:] == [
        ("level", 1, 3, 0),
        ("hole", 4, 4, 0),
        ("code", 8, 10, 0),
        ("hole", 18, 14, 0),
        ("rest", 32, 16, 0),
        ("padding", 48, 16, 0),
    ]


def test_a_union_is_padded_after_its_largest_arm():
    assert rows(type_of(C, "word"))[2:] == [("bytes", 0, 48, 0), ("padding", 48, 16, 0)]


def test_anonymous_members_are_opened():
    assert rows(type_of(C, "variant"))[-2:] == [("re", 64, 32, 2), ("im", 96, 32, 2)]


def test_the_room_of_a_virtual_base_is_not_called_padding():
    assert rows(type_of(CXX, "left"))[1:] == [("left", 64, 32, 0), ("geo::Named", None, 64, 0)]


def test_the_mark_is_on_the_innermost_member():
    lines = render(layout_of_source(type_of(CXX, "circle")), mark=9).splitlines()
    assert [line.split() for line in lines if line.startswith(">")] == [[">", "8", "4", "id", "int"]]


def test_a_table_fits_a_hover():
    wide = parse_type("{ { " + ", ".join(["double"] * 30) + " } }")
    assert max(map(len, describe_ir_type(wide, info_of(C)).table.splitlines())) == WIDTH


@pytest.mark.parametrize(
    ("fixture", "name", "member"),
    [
        *((C, name, "mass") for name in ("cell", "struct cell", "cell_t", "struct.cell")),
        (f"{C}-bare", "cell", "double"),
        (C, "mode", "MODE_FAST"),
        (C, "{ i8, i32 }", "(hole)"),
        (CXX, "Circle", "radius"),
        (CXX, "class.geo::Circle", "radius"),
        (CXX, "geo::Box<char*>", "lid"),
        (FORTRAN, "TYPE(Tile)", "corners"),
        (FLANG_19, "tile", "corners"),
    ],
)
def test_a_type_has_many_names(fixture, name, member):
    assert member in types(fixture, name).stdout


def test_an_unknown_name_gets_a_suggestion():
    result = types(C, "confg")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no type is called confg; did you mean config" in result.stderr


def test_json_brings_the_types_that_it_refers_to():
    config, *others = objects(types(C, "config", "--format", "json"))
    names = {other["id"]: other["type"] for other in others}
    referring = {row["name"]: names[row["refers_to"][0]] for row in config["members"] if "refers_to" in row}
    assert referring == {"mode": "mode", "home": "struct cell"}
    assert others[0]["enumerators"] == {"MODE_SLOW": 0, "MODE_FAST": 4, "MODE_OFF": -1}
    assert {"kind": "hole", "offset": 1, "size": 7} in others[1]["members"]


def test_json_of_a_recursive_type_refers_to_itself():
    node, hidden = objects(types(C, "%struct.node", "--format", "json"))
    assert [row["refers_to"] for row in node["members"]] == [[node["id"]], [hidden["id"]]]
    assert "members" not in hidden


def test_json_gives_bit_fields_in_bits():
    code = objects(types(C, "flags", "--format", "json"))[0]["members"][3]
    assert (code["name"], code["offset"], code["bit_offset"], code["bits"], "size" in code) == ("code", 1, 8, 10, False)


def test_a_name_cannot_control_the_terminal():
    text = '!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "a\\1B[2J\\0Ab", size: 8)\n'
    assert "a\\x1b[2J\\x0ab" in run_irlens("types", "-", input=text).stdout


@pytest.mark.parametrize(
    ("text", "note", "row"),
    [
        ('target("spirv.Image", float, 1, 0, 0, 0, 0, 0, 0)', "SPIR-V 2D image of float.", "access 0 read only"),
        ('target("spirv.Image", void, 2, 1, 1, 0, 0, 4, 1)', "SPIR-V 3D depth arrayed image.", "format 4 Rgba8"),
        (
            'target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 2)',
            "SPIR-V 8 by 16 cooperative matrix of half.",
            "use 2 accumulator",
        ),
        ('target("any.box", i8, 7)', "A type that the target defines.", "integer 0 7"),
        (
            "{ ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }",
            "A Fortran descriptor of rank 2.",
            "56 8 extent 2",
        ),
    ],
)
def test_parameters_and_fields_are_named(text, note, row):
    described = describe_ir_type(parse_type(text), info_of(C))
    assert described.notes == (note,)
    assert row.split() in [line.split() for line in described.table.splitlines()]


def test_a_class_that_is_only_declared_says_how_to_get_its_members():
    for described in (
        describe_source_type(type_of(CXX, "remote").target),
        describe_ir_type(parse_type("%struct.Remote"), info_of(CXX)),
    ):
        assert "-fstandalone-debug" in described.notes[0]


def test_a_typedef_shows_what_it_names():
    described = describe_source_type(type_of(C, "cells").target)
    assert described.declaration == "typedef struct cell cell_t"
    assert described.table.startswith("struct cell, 24 bytes")

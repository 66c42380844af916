"""Debug types, against the declarations in tests/fixtures/types."""

import pytest
from debug_lookup import CXX, FLANG_19, FORTRAN, RUST, C, info_from, info_of, placed, type_of, variable

from irlens.debuginfo.spelling import canonical, declare, spell
from irlens.debuginfo.types import DescriptorBound, Subrange


@pytest.mark.parametrize("fixture", [C, f"{C}-llvm14", f"{C}-ppc32"])
@pytest.mark.parametrize(
    ("name", "declaration", "resolved"),
    [
        ("cells", "cell_t cells[3]", "struct cell[3]"),
        ("constant_cell", "const cell_t *constant_cell", "struct cell *"),
        ("qualified", "char *const *volatile qualified", "char **"),
        ("origin", "position origin", "point"),
        ("corners", "const point corners[2]", "point[2]"),
        ("colour", "enum colour colour", "enum colour"),
        ("word", "union word word", "union word"),
        ("board", "int board[7][7]", "int[7][7]"),
        ("row", "int (*row)[7]", "int (*)[7]"),
        ("pointers", "int *pointers[7]", "int *[7]"),
        ("handlers", "void (*handlers[2])(int, ...)", "void (*[2])(int, ...)"),
        ("factory", "int (*(*factory)(void))[3]", "int (*(*)(void))[3]"),
        ("wave", "_Complex double wave", "_Complex double"),
        ("counter", "_Atomic int counter", "int"),
        ("lanes", "four lanes", "float __attribute__((vector_size(16)))"),
    ],
)
def test_c_declarations(fixture, name, declaration, resolved):
    type_ = type_of(fixture, name)
    assert (declare(type_, name), canonical(type_)) == (declaration, resolved)


@pytest.mark.parametrize(
    ("fixture", "name", "declaration"),
    [
        (C, "narrow", "_BitInt(17) narrow"),
        (CXX, "circle", "geo::Circle circle"),
        (CXX, "strings", "geo::Box<char *> strings"),
        (CXX, "side", "geo::Side side"),
        (CXX, "reference", "const geo::Length &reference"),
        (CXX, "moved", "geo::Circle &&moved"),
        (CXX, "field", "int geo::Shape::*field"),
        (CXX, "method", "double (geo::Shape::*method)() const"),
        (CXX, "nothing", "std::nullptr_t nothing"),
        (CXX, "local", "Local local"),
        (FORTRAN, "steps", "integer(4) :: steps"),
        (FORTRAN, "on", "logical(4) :: on"),
        (FORTRAN, "wave", "complex(8) :: wave"),
        (FORTRAN, "one", "type(cell) :: one"),
        (FORTRAN, "kinded", "type(pk(8)) :: kinded"),
        (FORTRAN, "field", "real(8), allocatable :: field(:,:)"),
        (FORTRAN, "table", "integer(2) :: table(-1:1,2)"),
        (FORTRAN, "shaped", "real(4) :: shaped(:,:)"),
        (FORTRAN, "shifted", "real(4) :: shifted(0:)"),
        (FORTRAN, "sized", "real(4) :: sized(3,*)"),
        (FORTRAN, "anything", "real(4) :: anything(..)"),
        (FORTRAN, "word", "character(len=6) :: word"),
        (FORTRAN, "wide", "character(len=3, kind=4) :: wide"),
        (FORTRAN, "text", "character(len=*) :: text"),
        (FORTRAN, "names", "character(len=:), allocatable :: names(:)"),
        (FLANG_19, "field", "real(8), allocatable :: field(:,:)"),
        (FLANG_19, "long_wave", "complex(10) :: long_wave"),
        (RUST, "grid", "grid: [[i32; 3]; 2]"),
        (RUST, "pair", "pair: *const rust_types::Pair"),
    ],
)
def test_declarations(fixture, name, declaration):
    assert declare(type_of(fixture, name), name) == declaration


def test_bounds_replace_the_declared_ones():
    field = type_of(FORTRAN, "field")
    assert spell(field) == "real(8), allocatable :: (:,:)"
    assert declare(field, "m%rho", ["0:nx+1", "ny"]) == "real(8), allocatable :: m%rho(0:nx+1, ny)"
    assert declare(type_of(C, "v"), "v", ["n", "m"]) == "double v[n][m]"


def test_an_untagged_type_keeps_its_typedef_name_when_bare():
    assert spell(type_of(C, "origin").bare) == "point"
    assert spell(type_of(C, "config").members[1].type.bare) == "mode"


def test_variable_bounds_name_their_variables():
    for fixture, name, holders in [
        (C, "v", ["__vla_expr0", "__vla_expr1"]),
        (FORTRAN, "explicit", ["._QMgeoFshapesEexplicit1", "._QMgeoFshapesEexplicit2"]),
    ]:
        array = type_of(fixture, name)
        assert [info_of(fixture).variable(each.count.number).name for each in array.subranges] == holders
        assert array.size is None


def test_an_allocatable_reads_its_bounds_from_its_descriptor():
    assert type_of(FORTRAN, "field").subranges[1] == Subrange(*map(DescriptorBound, (48, 56, 64)))


@pytest.mark.parametrize("fixture", [FORTRAN, FLANG_19])
def test_an_assumed_shape_starts_at_one(fixture):
    assert [each.lower for each in type_of(fixture, "shaped").subranges] == [1, 1]


def test_bit_fields_and_flexible_arrays():
    flags = [(m.name, m.bit_offset, m.bits, m.is_bit_field) for m in type_of(C, "flags").members]
    assert flags == [("ready", 0, 1, True), ("level", 1, 3, True), ("code", 8, 10, True), ("rest", 32, 16, False)]
    assert placed(type_of(C, "packet").target) == [("length", 0, 8), ("data", 8, None)]


def test_a_recursive_type_is_one_object():
    node = type_of(C, "list")
    assert node.members[0].type.target is node
    assert node.members[1].type.target.is_declaration


def test_bases():
    circle, left = type_of(CXX, "circle"), type_of(CXX, "left")
    bases = [("geo::Tag", 0, 0), ("geo::Shape", 0, 16), ("geo::Named", 16, 8)]
    assert placed(circle) == [*bases, ("style", 24, 4), ("radius", 32, 8)]
    assert [member.name for member in circle.members[1].type.members] == ["_vptr$Shape", "id"]
    assert (left.members[-1].is_virtual, left.members[-1].vtable_offset) == (True, -24)


def test_a_base_gives_up_its_tail_padding():
    assert placed(type_of(CXX, "square")) == [("geo::Shape", 0, 12), ("side", 12, 4)]


def test_virtual_slots_follow_the_two_destructors():
    assert {method.name: method.slot for method in type_of(CXX, "circle").methods} == {"Circle": None, "area": 2}


@pytest.mark.parametrize(("name", "size"), [("one", 16), ("first", 416), ("extended", 16), ("long_wave", 32)])
def test_fortran_sizes_include_padding(name, size):
    assert type_of(FORTRAN, name).size == size


def test_a_parent_is_a_base_and_a_private_component_has_its_name():
    parent = type_of(FORTRAN, "first").members[0]
    assert (parent.name, parent.is_base) == ("base", True)
    assert placed(parent.type) == [("secret", 0, 4), ("rho", 8, 72)]


def test_a_component_named_after_its_type_is_no_parent():
    assert [(member.name, member.is_base) for member in type_of(FORTRAN, "held").members] == [("cell", False)]


def test_flang_19s_integers_are_doubted():
    assert type_of(FLANG_19, "one").is_doubtful
    assert not type_of(FORTRAN, "steps").is_doubtful


def test_a_common_block_holds_several_variables():
    info = info_of(FORTRAN)
    found = info.global_variables(info.module.global_variable("@state_"))
    offsets = {each.name: expression[1:] for each, expression in found}
    assert offsets == {"x": (), "y": (8,), "steps": (32,)}
    assert (variable(FORTRAN, "y").common_block, variable(FORTRAN, "y").scope.subprogram.name) == ("state", "shapes")


@pytest.mark.parametrize(("fixture", "name"), [(FLANG_19, "@_QMgeoE.dt.cell"), (CXX, "@_ZTVN3geo6CircleE")])
def test_a_compilers_table_is_no_variable(fixture, name):
    info = info_of(fixture)
    table = info.module.global_variable(name)
    assert table.dbg
    assert info.global_variables(table) == []


def test_a_rust_enum_is_a_union_of_its_variants():
    shape = type_of(RUST, "shape").target
    variants = {member.name: member.type for member in shape.members}
    assert shape.keyword == "union"
    assert list(variants) == ["discriminant", "Dot", "Circle", "Rect"]
    assert [member.name for member in variants["Rect"].members] == ["w", "h"]


LINKED = """
!llvm.dbg.cu = !{!0, !10}
!0 = distinct !DICompileUnit(language: DW_LANG_C11)
!1 = !DICompositeType(tag: DW_TAG_structure_type, name: "cell", flags: DIFlagFwdDecl)
!2 = !DICompositeType(tag: DW_TAG_structure_type, name: "cell", line: 3, size: 32)
!3 = !DICompositeType(tag: DW_TAG_structure_type, name: "twice", flags: DIFlagFwdDecl)
!4 = !DICompositeType(tag: DW_TAG_structure_type, name: "twice", size: 32)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "twice", size: 64)
!10 = distinct !DICompileUnit(language: DW_LANG_Fortran95)
!11 = distinct !DISubprogram(name: "run", unit: !10)
!12 = !DILocalVariable(name: "x", scope: !11, type: !13)
!13 = !DIBasicType(name: "real", size: 32, encoding: DW_ATE_float)
"""


def test_a_forward_declaration_is_its_definition_if_there_is_just_one():
    info = info_from(LINKED)
    assert info.type(1) is info.type(2)
    assert info.type(3).is_declaration


def test_each_linked_unit_keeps_its_language():
    info = info_from(LINKED)
    assert (spell(info.type(2)), spell(info.variable(12).type)) == ("struct cell", "real(4)")


@pytest.mark.parametrize(
    ("fixture", "language"), [(f"{C}-bare", "c"), (f"{FORTRAN}-bare", "fortran"), ("scaled.O2-bare", "fortran")]
)
def test_the_language_without_debug_info(fixture, language):
    assert (info_of(fixture).present, info_of(fixture).language) == (False, language)

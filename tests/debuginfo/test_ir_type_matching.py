"""Which source type an IR type stands for."""

import pytest
from debug_lookup import CXX, FORTRAN, C, info_from, info_of, placed, type_of

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.type_names import abbreviates
from irlens.ir.parser import parse_type
from support import module_of


@pytest.mark.parametrize("name", ["circle", "left", "ints", "floats", "doubles", "strings", "addresses", "local"])
def test_a_globals_ir_type_matches_its_declared_type(name):
    info = info_of(CXX)
    assert info.for_ir_type(info.module.global_variable(f"@{name}").type) is type_of(CXX, name)


@pytest.mark.parametrize(
    ("fixture", "ir_type", "source"),
    [
        (C, "%struct.cell", "struct cell"),
        (C, "%struct.point", "point"),
        (C, "[7 x [3 x i32]]", "int[7][3]"),
        (C, "double", "double"),
        (f"{C}-llvm14", "%struct.cell*", "struct cell *"),
        (CXX, '%"struct.geo::Shape.base"', "geo::Shape"),
        (FORTRAN, "%_QMgeoTcell", "type(cell)"),
        (FORTRAN, "[7 x [3 x double]]", "real(8) :: (3,7)"),
        (FORTRAN, "{ float, float }", "complex(4)"),
    ],
)
def test_for_ir_type(fixture, ir_type, source):
    assert spell(info_of(fixture).for_ir_type(parse_type(ir_type))) == source


def test_instances_that_look_alike_are_all_offered_and_none_chosen():
    info = info_of(CXX)
    ir_type = info.module.global_variable("@to_int").type
    assert {record.name for record in info.records_for_ir_type(ir_type)} == {"geo::Ref<int>", "geo::Ref<char>"}
    assert info.for_ir_type(ir_type) is None


@pytest.mark.parametrize("body", ["{ i8, double }", "{ i8, i64, i32 }", "{ double, double, i32 }"])
def test_the_name_alone_is_not_enough(body):
    text = bytes(info_of(C).module.buffer.data).decode()
    info = info_from(text + f"\n%struct.cell.7 = type {body}\n%struct.cell.8 = type {{ i8, double, i32 }}\n")
    assert info.for_ir_type(parse_type("%struct.cell.7")) is None
    assert info.for_ir_type(parse_type("%struct.cell.8")).name == "cell"


@pytest.mark.parametrize(
    ("fixture", "name", "holder"),
    [
        (C, "node", "list"),
        (C, "_ZTS4node", "list"),
        (C, "point", "origin"),
        (CXX, "geo::Circle", "circle"),
        (CXX, "_ZTSN3geo3BoxIfEE", "floats"),
        (CXX, "geo::Box<char*>", "strings"),
        (FORTRAN, "_QMgeoTtile", "first"),
    ],
)
def test_record_named(fixture, name, holder):
    assert info_of(fixture).record_named(name) is type_of(fixture, holder).bare


@pytest.mark.parametrize("name", ["geo::Box", "Circle", "Remote", "absent", ""])
def test_a_name_that_is_not_one_definitions(name):
    assert info_of(CXX).record_named(name) is None


def test_without_debug_info_members_are_numbered():
    record = info_of(f"{C}-bare").from_ir_type(parse_type("%struct.cell"))
    assert (spell(record), record.size, record.is_made_up) == ("struct cell", 24, True)
    assert placed(record) == [("field0", 0, 1), ("field1", 8, 8), ("field2", 16, 4)]


@pytest.mark.parametrize(
    ("short", "full", "expected"),
    [
        ("Base<vec<int>>::Impl", "Base<vec<int, alloc<int> > >::Impl", True),
        ("Base<vec<int>>::Impl", "Base<vec<vec<int> > >::Impl", False),
        ("Base<int>::Impl", "Base<int *>::Impl", False),
        ("array<int, 2>::It", "array<int, 2UL>::It", True),
        ("std::vector", "std::vector<int>", True),
        ("std::vector", "std::vector<int>::iterator", False),
    ],
)
def test_ir_names_leave_out_template_arguments(short, full, expected):
    assert abbreviates(short, full) == expected


def test_each_dump_of_a_log_has_its_own_numbers():
    text = bytes(info_of(C).module.buffer.data).decode()
    info = info_from(f"; *** IR Dump After A ***\n{text}; *** IR Dump After B ***\n{text.replace('point', 'spot')}")
    assert [info.record_named(name).typedef_name for name in ("point", "spot")] == ["point", "spot"]


def test_a_lookup_parses_only_the_nodes_that_it_needs(monkeypatch):
    module = module_of(f"types/{C}.ll")
    asked, read = [], module.metadata.node
    monkeypatch.setattr(module.metadata, "node", lambda reference: asked.append(read(reference)) or asked[-1])
    info = DebugInfo(module)
    assert info.for_ir_type(parse_type("%struct.cell")).name == "cell"
    assert info.record_named("absent") is None
    assert {node.fields.get("name") for node in asked if node and node.kind == "DICompositeType"} == {"cell"}

"""Scopes, locations, alias tags and demangling."""

import pytest
from debug_lookup import CXX, FLANG_19, FORTRAN, C, info_from, info_of, variable

from irlens.debuginfo.alias_tags import AliasTags
from irlens.debuginfo.demangle import demangle, source_name
from irlens.debuginfo.spelling import spell


def subprogram(fixture, symbol):
    info = info_of(fixture)
    return info.subprogram(info.module.function(symbol))


def accesses(fixture, symbol):
    instructions = info_of(fixture).module.function(symbol).body.instructions
    return [instruction for instruction in instructions if instruction.opcode in ("load", "store")]


def test_a_block_lies_in_its_function():
    inner, parameter = variable(C, "inner"), variable(C, "m")
    assert inner.scope.parent is parameter.scope is subprogram(C, "@corner").scope
    assert (inner.argument, parameter.argument, inner.scope.subprogram.name) == (None, 2, "corner")


def test_methods_know_their_class():
    constructor, area = subprogram(CXX, "@_ZN3geo6CircleC2Ed"), subprogram(CXX, "@_ZNK3geo6Circle4areaEv")
    assert (constructor.is_constructor, area.is_constructor) == (True, False)
    assert area.qualified_name == "geo::Circle::area"
    assert area.owner is variable(CXX, "circle").type


@pytest.mark.parametrize("fixture", [FORTRAN, FLANG_19])
def test_a_signature_starts_with_the_result(fixture):
    result, n, shaped = subprogram(fixture, "@_QMgeoPshapes").signature.types[:3]
    assert (result.encoding, spell(n), spell(shaped)) == ("void", "integer(4)", "real(4) :: (:,:)")
    assert spell(subprogram(fixture, "@_QMgeoParea").signature.types[0]) == "real(4)"


def test_a_location_has_the_call_that_it_was_inlined_through():
    location = info_of("inlined.O2").location(accesses("inlined.O2", "@total")[0].dbg)
    call = location.inlined_at
    assert (location.file, location.function, location.line) == ("inlined.c", "weigh", 9)
    assert (call.function, call.line, call.column, call.inlined_at) == ("total", 13, 16, None)


@pytest.mark.parametrize(
    ("file", "directory", "is_system"),
    [
        ("/usr/lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/bits/stl_vector.h", "", True),
        ("include/stdio.h", "/usr", True),
        ("include/grid.h", "/home/me/usr", False),
    ],
)
def test_system_headers(file, directory, is_system):
    info = info_from(f'!0 = !DISubprogram(file: !1)\n!1 = !DIFile(filename: "{file}", directory: "{directory}")\n')
    assert info.scope(0).is_system == is_system


def test_clangs_alias_tags():
    tags = AliasTags(info_of("inlined.O2").module)
    pointer, mass = (tags.tag(load.attachments["tbaa"]) for load in accesses("inlined.O2", "@total"))
    assert (pointer.base, pointer.access, pointer.offset, pointer.path[0]) == (
        "cell",
        "p1 _ZTS4cell",
        16,
        "any pointer",
    )
    assert (mass.base, mass.access, mass.offset, mass.variable) == ("cell", "double", 8, None)


def test_flangs_alias_tags_name_variables():
    tags = AliasTags(info_of("scaled.O2-bare").module)
    found = [tags.tag(access.attachments["tbaa"]) for access in accesses("scaled.O2-bare", "@scale_")]
    assert (found[0].access, found[0].variable) == ("descriptor member", None)
    assert found[-1].variable == "_QFscaleEa"


@pytest.mark.parametrize(
    ("symbol", "full", "short"),
    [
        ("@main", "main", "main"),
        ("@_Zinvalid", "_Zinvalid", "_Zinvalid"),
        ("@_ZNK3geo6Circle4areaEv", "geo::Circle::area() const", "geo::Circle::area"),
        ("_Z3maxIiET_S0_S0_", "int max<int>(int, int)", "max<int>"),
        ("_Z5applyPFviE", "apply(void (*)(int))", "apply"),
        ("_ZN1AclEi", "A::operator()(int)", "A::operator()"),
        ("_ZN1AgtERKS_", "A::operator>(A const&)", "A::operator>"),
        ("_Znam", "operator new[](unsigned long)", "operator new[]"),
        ("_ZN12_GLOBAL__N_13runEv", "(anonymous namespace)::run()", "(anonymous namespace)::run"),
        ("_Z3runv.cold.1", "run() (.cold.1)", "run"),
        ("_Z4nameB5cxx11v", "name[abi:cxx11]()", "name"),
        ("_ZTVN3geo5ShapeE", "vtable for geo::Shape", "vtable for geo::Shape"),
        ('@"?run@Grid@@QEAAXH@Z"', "public: void __cdecl Grid::run(int)", "Grid::run"),
        ("_ZN4grid4step17h0123456789abcdefE", "grid::step", "grid::step"),
        ("_ZN4grid13Cell$LT$T$GT$3new17h0123456789abcdefE", "grid::Cell<T>::new", "grid::Cell<T>::new"),
        ("_RNvC4grid4step", "grid::step", "grid::step"),
        ("@_QMgeoPrun", "geo::run", "run"),
        ("_QMgeoFrunB1Esv", "geo::run::sv", "sv"),
        ("_QMgeoSimplPrun", "geo::impl::run", "run"),
        ("_QMgeoECpi", "geo::pi", "pi"),
        ("%_QMgeoTpkK8", "geo::pk(8)", "pk(8)"),
        ("_QMgeoPrun..omp_par", "geo::run (..omp_par)", "run"),
        ("_QMgeoEXdtXcell", "type info for geo::cell", "type info for cell"),
        ("_QMgeoE.dt.cell", "type info for geo::cell", "type info for cell"),
        ("_QQclX6869", "_QQclX6869", "_QQclX6869"),
    ],
)
def test_demangling(symbol, full, short):
    assert (demangle(symbol), source_name(symbol)) == (full, short)

"""What the Fortran source tells of names and bounds, and what is said without it."""

import pytest

from irlens.debuginfo.spelling import spell
from irlens.engine.facts.analyzer import Analyzer
from irlens.fortran.statements import Statements, allocated, controls, declared
from support import analyzer_of, module_of


def statements(text, file="a.f90"):
    lines = text.split("\n")
    return Statements(lambda line: lines[line - 1] if 0 < line <= len(lines) else None, file)


def stored_in(analyzer, symbol):
    function = analyzer.module.function(symbol)
    stores = (each for each in function.body.instructions if each.opcode == "store")
    facts = analyzer.facts(function)
    return [facts.of(each).expr for each in stores if each.types[0].text in ("float", "double")]


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("rows: DO j = & ! first\n\n  & n+1, m, -2; x = 1", "a.f90"),
        ("      DO 10 J =\nC     comment\n     &  N+1, M, -2\n      X = 1", "a.f"),
    ],
)
def test_a_do_statement_over_several_lines(text, file):
    assert controls(statements(text, file).at(1)) == [("j", {"n": 1, "": 1}, {"": -2})]


@pytest.mark.parametrize("text", ["do while (i < n)", "dot = f(a, b)", "do", "done(i) = 1", "do i = 1", "forall (", ""])
def test_other_statements_control_no_counter(text):
    assert controls(statements(text).at(1)) == []


def test_the_objects_of_an_allocate():
    text = "if (n > 0) allocate(real(8) :: a(0:n-1, 3), m%b(n), c(size(x, 1)), stat=error)"
    a, component, c = allocated(statements(text).at(1))
    assert a == ("a", (({"": 0}, {"n": 1, "": -1}), ({"": 1}, {"": 3})))
    assert (component, c) == (None, ("c", (({"": 1}, None),)))


@pytest.mark.parametrize("text", ["real b(-2:5)", "real(8) :: ab(3), &\n b(-2:5) = 0", "real, dimension(-2:5) :: a, b"])
def test_the_bounds_of_a_declaration(text):
    assert declared(statements(text).around(text.count("\n") + 1), "b").bounds == (({"": -2}, {"": 5}),)


def test_a_directive_shares_the_loops_that_it_collapses():
    text = "!$OMP parallel do &\n!$OMP& collapse(2)\ndo k = 1, &\n  n\ndo j = 1, n\ndo i = 1, n"
    assert [control.variable for control in statements(text).shared_nest(1)] == ["k", "j"]


def test_a_lower_bound_that_left_no_trace_is_not_taken_to_be_one():
    assert stored_in(Analyzer(module_of("optimised/counters.O2.ll")), "@fixed_") == ["k(lbound(k, 1)+i+5)"]


def test_without_the_source_a_dropped_counter_keeps_its_ir_name():
    assert stored_in(Analyzer(module_of("optimised/counters.O2.ll")), "@nest_")[-1].startswith("a(i, %")


def test_flang_19_has_its_lower_bounds_from_the_source_or_not_at_all():
    name = "versions/lower_bounds.O0-flang19.ll"
    assert stored_in(analyzer_of(name), "@ends_") == ["a(i)", "c(i)"]
    assert stored_in(Analyzer(module_of(name)), "@ends_") == ["a(lbound(a, 1)+i)", "c(lbound(c, 1)+i-2)"]


def test_a_kernel_on_a_device_has_the_bounds_of_its_target_region():
    analyzer = analyzer_of("regions/device_bounds.O2-device.ll")
    (body,) = (function.name for function in analyzer.module.functions() if function.name.endswith(".omp_par"))
    assert stored_in(analyzer, body) == ["u(i-1, 2)"]


def test_an_element_of_an_array_whose_dynamic_type_is_read_is_polymorphic():
    analyzer = analyzer_of("descriptors/objects.O0.ll")
    function = analyzer.module.function("@_QMbeastsPpoke")
    facts = filter(None, map(analyzer.facts(function).of, function.body.instructions))
    assert {spell(fact.type) for fact in facts if fact.expr == "b(i)" and fact.type} == {"class(beast)"}


def test_the_array_that_is_declared_at_a_column():
    file = statements("real(8) :: a(2), t(3, 0:3)\nt(1, 2) = 0")
    assert file.entity(1, 18) == ("t", (({"": 1}, {"": 3}), ({"": 0}, {"": 3})))
    assert file.entity(2, 1) is None

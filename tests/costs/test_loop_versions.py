"""The versions of a source loop, what selects each, and which remark is about which."""

from support import FIXTURES, analyzer_of, line_with, module_of, run_irlens


def versions(name, symbol):
    analyzer = analyzer_of(f"costs/{name}")
    loops = analyzer.facts(analyzer.module.function(symbol)).source_loops()
    assert analyzer.faults == []
    return [(list(loop.versions.values()), loop.versions[loop.working]) for loop in loops]


def hints(name):
    return [line.partition(";> ")[2] for line in run_irlens("annotate", FIXTURES / "costs" / name).stdout.splitlines()]


def test_a_vector_loop_that_needs_a_stride_of_one_byte_is_dead():
    (((vector, scalar), working),) = versions("loops.O2.ll", "@twice_")
    assert (vector.role, vector.guard, vector.dead) == ("vector", "stride(a, 1) == 1", True)
    assert working is scalar and (scalar.role, scalar.dead) == ("scalar", False)


def test_it_lives_where_an_element_is_one_byte():
    ((all_versions, working),) = versions("loops.O2.ll", "@bytes_")
    assert working.role == "vector" and "stride(a, 1) == 1" in working.guard
    assert not any(each.dead for each in all_versions)


def test_a_guard_names_the_arrays_that_must_not_overlap():
    ((_, working),) = versions("loads.O2.ll", "@axpy")
    assert "y does not overlap x" in working.guard


def test_two_loops_of_one_statement_are_kept_apart():
    assert [working.role for _, working in versions("loops.O2.ll", "@norm_")] == ["scalar", "vector"]


def test_a_remark_goes_only_to_the_loop_that_it_is_about():
    own = [hint for hint in hints("loops.O2.ll") if hint.startswith("loops.f90:18: ")]
    refused = {hint.split()[1] for hint in own if "reorder floating-point" in hint}
    assert "scalar" in refused and "vector" not in refused


def test_a_load_that_stays_in_its_loop_says_what_may_change_it():
    found = hints("loads.O2.ll")
    assert "a->scale is loaded on each trip, since out[at[i]] may change it" in found
    assert "a->n is loaded on each trip, since the call of report may change it" in found
    assert not any(hint.startswith("in[") and "each trip" in hint for hint in found)


def test_the_hover_of_any_version_gives_the_verdict_on_all():
    line = line_with(module_of("costs/loops.O2.ll"), "vector.body:") + 1
    text = " ".join(run_irlens("hover", f"{FIXTURES / 'costs/loops.O2.ll'}:{line}").stdout.split())
    assert "the vector loop never runs" in text and "(does the work)" in text and "contiguous, or give" in text

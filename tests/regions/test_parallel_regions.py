"""OpenMP on the host."""

import pytest
from region_support import facts_everywhere, facts_in, facts_of, summaries

from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from support import FIXTURES, analyzer_of, run_irlens

LEVELS = ["O0", "O2"]
RELAX = "@relax_..omp_par"


def marks(facts):
    notes = (note.split() for fact in facts for note in fact.notes)
    return {(words[0], words[2]) for words in notes if words[1:3] in (["is", "shared"], ["is", "private"])}


def shapes(facts, expr):
    described = (each for fact in facts for each in fact.descriptors if each.expr == expr)
    return {tuple((dim.lower, dim.extent) for dim in each.dims) for each in described}


def replace_in(module, symbol, old, new):
    start = module.buffer.data.index(old, module.buffer.data.index(f"define void {symbol}(".encode()))
    module.edit(start, start + len(old), new)


@pytest.mark.parametrize("level", LEVELS)
def test_a_fork_from_clang_is_a_call_of_its_region(level):
    (fork,) = [fact for fact in facts_of(f"regions/parallel.{level}.ll", "@smooth") if fact.summary]
    assert fork.callee == "smooth.omp_outlined"
    assert fork.summary == "parallel smooth.omp_outlined captures n, weight by value, table, out, total"
    assert [argument.parameter for argument in fork.arguments[3:]] == ["n", "weight", "table", "out", "total"]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("version", [14, 16, 19, 22])
def test_captures_from_each_clang(version, level):
    (summary,) = summaries(facts_of(f"versions/clangs.{level}-clang{version}.ll", "@in_parallel"))
    assert summary.endswith(" captures n, g, mass by value")


@pytest.mark.parametrize("level", LEVELS)
def test_a_fork_from_flang_lists_what_its_struct_holds(level):
    name = f"regions/sharing.{level}.ll"
    assert summaries(facts_of(name, "@relax_")) == ["parallel relax_..omp_par captures weight, total, u"]
    assert summaries(facts_of(name, "@components_")) == ["parallel components_..omp_par captures m%rho"]
    assert summaries(facts_of(name, "@sometimes_")) == ["parallel sometimes_..omp_par captures a"]


def test_sharing_in_c():
    shared, private = ("n", "table", "out", "total"), ("i", "weight", "scratch", "total")
    assert marks(facts_everywhere("regions/parallel.O0.ll")) == {
        *((name, "shared") for name in shared),
        *((name, "private") for name in private),
    }


def test_sharing_in_fortran():
    """The region also reads the originals of its `firstprivate` and `reduction` variables."""
    shared, private = ("u", "weight", "total"), ("j", "scratch", "weight", "total")
    assert marks(facts_of("regions/sharing.O0.ll", RELAX)) == {
        *((name, "shared") for name in shared),
        *((name, "private") for name in private),
    }
    found = marks(facts_of("regions/sharing.O0.ll", "@components_..omp_par"))
    assert found == {("j", "private"), ("calls", "shared"), ("mine", "private")}


def test_nothing_is_marked_outside_a_region():
    assert marks(facts_of("regions/sharing.O0.ll", "@relax_")) == set()


def test_hints_carry_the_marks():
    text = run_irlens("annotate", FIXTURES / "regions/sharing.O0.ll", "--function", RELAX[1:]).stdout
    assert ";> u: shared" in text and ";> scratch: private" in text


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("symbol", "expr", "shape"),
    [
        (RELAX, "u", ((0, "n+1"), (1, 8))),  # after a barrier
        ("@components_..omp_par", "m%rho", ((2, 4), (1, 3))),
        ("@in_module_..omp_par", "table", ((-3, 7),)),
    ],
)
def test_a_shared_descriptor_is_as_it_stood_at_the_fork(level, symbol, expr, shape):
    assert shape in shapes(facts_of(f"regions/sharing.{level}.ll", symbol), expr)


@pytest.mark.parametrize("level", LEVELS)
def test_but_not_after_the_region_may_have_changed_it(level):
    facts = facts_of(f"regions/sharing.{level}.ll", "@regrown_..omp_par")
    last_store = max(at for at, fact in enumerate(facts) if fact.expr == "v(9)")
    reads = [fact for fact in facts[:last_store] if fact.role == "read" and fact.descriptors][-2:]
    assert reads and all(fact.constant is None for fact in reads)
    assert shapes(reads, "v") & {((1, 4),), ((1, 9),)} == set()


def test_the_order_of_requests_changes_nothing():
    parent_first = analyzer_of("regions/sharing.O0.ll")
    facts_in(parent_first, "@relax_")
    late, early = facts_in(parent_first, RELAX), facts_of("regions/sharing.O0.ll", RELAX)
    assert [(fact.expr, fact.constant, fact.notes) for fact in late] == [
        (fact.expr, fact.constant, fact.notes) for fact in early
    ]
    assert shapes(late, "u") == shapes(early, "u")


def test_a_region_follows_edits_to_its_parent():
    module = Module((FIXTURES / "regions/sharing.O0.ll").read_bytes())
    analyzer, generation = Analyzer(module), module.generation
    known, edited = ((0, "n+1"), (1, 8)), ((0, "n+1"), (1, 5))
    assert known in shapes(facts_in(analyzer, RELAX), "u")

    replace_in(module, "@relax_", b"i64 8, 7, 1, 1", b"i64 5, 7, 1, 1")
    assert shapes(facts_in(analyzer, RELAX), "u") & {known, edited} == {edited}

    replace_in(module, "@relax_", b"@__kmpc_fork_call", b"@not_a_fork")
    assert shapes(facts_in(analyzer, RELAX), "u") & {known, edited} == set()

    replace_in(module, "@relax_", b"@not_a_fork", b"@__kmpc_fork_call")
    assert edited in shapes(facts_in(analyzer, RELAX), "u")
    assert module.generation == generation  # so no edit simply dropped all analysis

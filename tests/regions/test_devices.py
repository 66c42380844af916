"""Offloading, and code for GPUs."""

import pytest
from region_support import facts_everywhere, facts_of, notes_on

from support import analyzer_of

KERNEL = "@_Z4pushP8ParticlePKf6Params"
BUILDS = ["O0", "O2", "O0-hip", "O2-hip", "O2-clang14"]


def launch(name, symbol):
    return next(fact for fact in facts_of(name, symbol) if (fact.callee or "").startswith("__tgt_target"))


@pytest.mark.parametrize("level", ["O0", "O2", "O0-clang14"])
def test_map_entries_from_clang(level):
    fact = launch(f"regions/target.{level}.ll", "@scale")
    assert fact.summary == "target: by value n, a; from y[0:n]; to x[0:n], table"
    assert {note.partition(": ")[2] for note in fact.notes} >= {
        "n, 4 bytes, by value, kernel argument, implicit",
        "y[0:n], 8*n bytes, from, always, kernel argument",
        "x[0:n], 8*n bytes, to, kernel argument",
        "table, 128 bytes, to, kernel argument",
    }


@pytest.mark.parametrize("level", ["O0", "O2"])
def test_map_entries_from_flang(level):
    fact = launch(f"regions/ftarget.{level}.ll", "@scale_")
    assert fact.summary.startswith("target: to x; from y; by value ") and fact.summary.endswith("n, a")
    assert fact.notes[0] == "map 1: x, 800 bytes, to, kernel argument"
    assert "map 6: y, 8*size(y, 1) bytes, from, with its pointer, member of map 2" in fact.notes


def test_the_data_constructs_have_map_entries_too():
    begin, update, end = [fact for fact in facts_of("regions/target.O0.ll", "@resident") if fact.summary]
    assert [fact.summary for fact in (begin, update, end)] == [
        "target data begin: to v[0:n]",
        "target data update: from v[2:4]",
        "target data end: delete v[0:n]",
    ]
    assert update.notes == ["map 1: v[2:4], 16 bytes, from"]


@pytest.mark.parametrize("build", BUILDS)
def test_address_spaces(build):
    facts = facts_of(f"regions/kernel.{build}.ll", KERNEL)
    assert notes_on(facts, "tile[t]", "write")[0].startswith("address space 3: shared memory")
    assert notes_on(facts, "gravity[1]", "read") == ["address space 4: constant memory"]
    assert notes_on(facts, "force[t]", "read") == ["address space 1: global memory"] * build.endswith("hip")


@pytest.mark.parametrize("build", BUILDS)
def test_constant_memory_is_set_by_the_host(build):
    facts = facts_of(f"regions/kernel.{build}.ll", KERNEL)
    assert [fact.constant for fact in facts if fact.expr == "gravity[1]"] == [None]


@pytest.mark.parametrize("build", BUILDS)
def test_kernel_parameters(build):
    analyzer = analyzer_of(f"regions/kernel.{build}.ll")
    fact = analyzer.facts(analyzer.module.function(KERNEL)).of_parameter("%1")
    assert fact.expr == "force" and fact.notes[0].startswith("kernel parameter")
    assert analyzer.global_fact(analyzer.module.global_variable("@gravity")).notes == [
        "address space 4: constant memory"
    ]


@pytest.mark.parametrize(
    "name", ["target.O0-device", "target.O2-device", "target.O2-device19", "ftarget.O0-device", "ftarget.O2-device"]
)
def test_a_region_on_the_device_lists_its_captures(name):
    (summary,) = [fact.summary for fact in facts_everywhere(f"regions/{name}.ll") if fact.summary]
    captured = summary.partition(" captures ")[2].replace(" by value", "").split(", ")
    assert set(captured) >= {"a", "x", "y"}


def test_the_host_has_no_address_spaces():
    assert not any("address space" in note for fact in facts_everywhere("regions/target.O0.ll") for note in fact.notes)

"""Code that was inlined from the standard library is named as the user's own code would name it."""

import json
import re
from pathlib import Path

import pytest

from support import run_irlens
from support.compiling import compile_all, ir_path
from support.markers import Case, failures

SOURCE = Path(__file__).with_name("programs") / "containers.cpp"
DECLARED_ONLY = SOURCE.with_name("declared_only.cpp")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("containers")
    compile_all([SOURCE, DECLARED_ONLY], folder)
    return folder


@pytest.mark.parametrize("level", ["O0", "O2"])
def test_markers(built, level):
    assert failures(Case(SOURCE, level), built) == []


def test_a_new_deep_in_a_vector_says_which_vector_grows(built):
    output = run_irlens("sites", built / ir_path(SOURCE, "O2").name, "--format", "json").stdout
    (site,) = [each for each in map(json.loads, output.splitlines()) if each["allocation"]["storage"] == "heap"]
    assert (site["user_expr"], site["allocation"]["canonical"]) == ("store.items", "Item")


def shown(built, function):
    """The hints of a function of `declared_only.cpp`, at -O2."""
    output = run_irlens("annotate", built / ir_path(DECLARED_ONLY, "O2").name, "--function", function).stdout
    return [line.partition(";> ")[2] for line in output.splitlines() if ";> " in line]


def test_members_are_known_where_a_vector_or_string_is_only_declared(built):
    text = (built / ir_path(DECLARED_ONLY, "O2").name).read_text()
    assert re.search(r'name: "vector<Node, .*DIFlagFwdDecl', text)
    assert failures(Case(DECLARED_ONLY, "O2"), built) == []


def test_a_range_for_counts_elements_and_hides_its_iterator(built):
    hints = shown(built, "count")
    assert not any("__begin" in hint for hint in hints)
    assert any(hint.endswith(", g.nodes.size() trips") for hint in hints)
    assert not any("(Node *)node" in hint for hint in hints)


def test_a_node_of_a_map_is_not_taken_for_the_member_after_the_map(built):
    assert not any("edits" in hint for hint in shown(built, "charge"))


def test_an_allocation_is_not_named_after_a_pointer_into_it(built):
    assert "owner.label = Label" in shown(built, "relabel")


def test_the_librarys_variables_name_no_allocation(built):
    (hint,) = [hint for hint in shown(built, "adopt") if "growth of" in hint]
    assert "__" not in hint


def test_a_smart_pointer_stands_for_its_pointer(built):
    assert "forces[0]->apply(node)" in shown(built, "push")
    assert "buffer = double[n]" in shown(built, "resize")


def test_an_iterator_that_is_passed_by_value_is_not_dereferenced(built):
    assert "drop(node.children.begin())" in shown(built, "drop_first")

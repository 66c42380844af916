"""Code that was inlined from the standard library is named as the user's own code would name it."""

import json
from pathlib import Path

import pytest

from support import run_irlens
from support.compiling import compile_all, ir_path
from support.markers import Case, failures

SOURCE = Path(__file__).with_name("programs") / "containers.cpp"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("containers")
    compile_all([SOURCE], folder)
    return folder


@pytest.mark.parametrize("level", ["O0", "O2"])
def test_markers(built, level):
    assert failures(Case(SOURCE, level), built) == []


def test_a_new_deep_in_a_vector_says_which_vector_grows(built):
    output = run_irlens("sites", built / ir_path(SOURCE, "O2").name, "--format", "json").stdout
    (site,) = [each for each in map(json.loads, output.splitlines()) if each["allocation"]["storage"] == "heap"]
    assert (site["user_expr"], site["allocation"]["canonical"]) == ("store.items", "Item")

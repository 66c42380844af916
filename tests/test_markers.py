"""The checked-in IR gives the answers that its sources state."""

import re
import shutil

import pytest

from support import EXAMPLES, FIXTURES
from support.compiling import ir_path, sources_under, variants
from support.markers import Case, cases, failures


@pytest.mark.parametrize("case", cases(), ids=str)
def test_markers_hold(case):
    assert failures(case) == []


@pytest.mark.parametrize(
    ("name", "stated", "instead", "complaint"),
    [
        ("core/heap.c", '"count": "nx*ny"', '"count": "nx+ny"', "heap.c:17 lacks"),
        ("core/heap.c", "return g;", "return g; // warn: allocation-size", "heap.c:24 lacks allocation-size"),
        ("core/heap.c", "return g;", "return g; // hint: return h", "heap.c:24 lacks return h"),
        ("core/heap.c", "return g;", "return g; // never: return g", "heap.c:24 says return g"),
        ("descriptors/sizeof.c", "warn", "note", "has an unexpected allocation-size"),
    ],
)
def test_a_false_marker_fails(tmp_path, name, stated, instead, complaint):
    source = FIXTURES / name
    shutil.copy(ir_path(source, "O0"), tmp_path)
    (tmp_path / source.name).write_text(source.read_text().replace(stated, instead))
    assert any(complaint in failure for failure in failures(Case(tmp_path / source.name, "O0")))


def test_every_program_has_its_ir():
    sources = [*sources_under(FIXTURES), *sources_under(EXAMPLES)]
    expected = [ir_path(source, variant) for source in sources for variant in variants(source)]
    assert [path for path in expected if not path.exists()] == []


def test_no_ir_names_the_folder_that_it_was_built_in():
    private = re.compile(rb'"/(?:home|root|tmp|work|Users)/')
    files = [*FIXTURES.rglob("*.ll"), *EXAMPLES.rglob("*.ll")]
    assert [path for path in files if private.search(path.read_bytes())] == []

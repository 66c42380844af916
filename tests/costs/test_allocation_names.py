"""What an allocation and its accesses are called, where no variable says."""

import pytest

from irlens.features.listings.sites import sites
from support import FIXTURES, analyzer_of, line_with, module_of, run_irlens


@pytest.mark.parametrize(
    ("name", "function", "what"),
    [
        ("merged.O2.ll", "make", "Shape or a class derived from Shape"),
        ("merged.O2.ll", "breed", "Cat or Hen"),
        ("merged.O2.ll", "with_tail", "h = Header, in 8*k+8 bytes"),
        ("merged.O2.ll", "with_sentinel", "h = Header[k+1]"),
        ("capacity.O2.ll", "room", "u32[n]"),
    ],
)
def test_the_element_type(name, function, what):
    (site,) = (
        each for each in sites(analyzer_of(f"costs/{name}")) if each.function == function and each.storage == "heap"
    )
    assert site.what.endswith(what)


@pytest.mark.parametrize("level", ["O0", "O2"])
def test_an_access_to_a_temporary_names_what_it_holds(level):
    text = run_irlens("annotate", FIXTURES / "costs" / f"temporaries.{level}.ll").stdout
    assert any(line.lstrip().startswith("store") and ";> {2*b}(" in line for line in text.splitlines())


def test_the_hover_says_why_and_what_removes_it():
    line = line_with(module_of("costs/temporaries.O2.ll"), "call void @_FortranAAssign(") + 1
    text = " ".join(run_irlens("hover", f"{FIXTURES / 'costs/temporaries.O2.ll'}:{line}").stdout.split())
    assert "allocates its left side anew" in text and "write w(:) =" in text

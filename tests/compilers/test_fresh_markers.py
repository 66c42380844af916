"""The fixtures' markers also hold in what the installed compilers emit today."""

import shutil

import pytest

from support.compiling import compile_all
from support.markers import cases, failures

# Debian's rustc is far older than the one that made the Rust fixtures.
CASES = [case for case in cases() if case.variant != "text" and case.path.suffix != ".rs"]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_markers_hold_when_freshly_compiled(case, tmp_path):
    compile_all(case.sources, tmp_path, only=case.variant)
    for source in case.sources:  # What flang's debug info drops is read from the source.
        shutil.copy(source, tmp_path)
    assert failures(case, tmp_path) == []

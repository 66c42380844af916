"""Hints use a library's public words, and never its private names."""

import re
import shutil
from pathlib import Path

import pytest

from support import run_irlens
from support.compiling import compile_all, ir_path, variants
from support.markers import Case, failures

PROGRAMS = Path(__file__).with_name("programs")
SOURCES = [PROGRAMS / name for name in ("words.cpp", "words.rs", "matrices.cpp", "grid.cu", "grid.hip")]
PRIVATE = re.compile(
    r"(\.|->)(_M_|__[a-z0-9]|m_|buf\b|data_ptr)|\b__(begin|end|range|first|last)\d*\b|&[\w.]+\(\)(:|$)"
)


@pytest.mark.parametrize(
    ("source", "variant"),
    [(source, variant) for source in SOURCES for variant in variants(source)],
    ids=lambda each: getattr(each, "name", each),
)
def test_words(source, variant, tmp_path):
    compile_all([source], tmp_path, only=variant)
    shutil.copy(source, tmp_path)  # only the source names a trait's methods
    assert failures(Case(source, variant), tmp_path) == []
    hints = users_hints(run_irlens("annotate", tmp_path / ir_path(source, variant).name).stdout)
    assert hints
    assert [hint for hint in hints if PRIVATE.search(hint)] == []


def users_hints(annotated):
    """The library's own functions are linkonce or internal."""
    bodies = re.findall(r"^define (?!linkonce|internal|weak).*?^}", annotated, re.MULTILINE | re.DOTALL)
    return [hint for body in bodies for hint in re.findall(r";> (.*)", body)]

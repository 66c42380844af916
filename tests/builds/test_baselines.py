"""The files in `fixtures/baselines` were written by release 0.1.0. They stand for users' data: never rewrite them."""

import json
import os
from dataclasses import replace

import pytest
from build_files import copy_case, findings, places, write

from irlens.cli import check_baseline
from support import FIXTURES, run_irlens

# The files that were checked, and the source lines of the findings that the release had there.
RELEASED = {
    "by_value": ("builds/by_value/*.O0.ll", [24, 25, 26]),
    "explicit": ("builds/explicit/*.O0.ll", [15, 16, 17, 18]),
    "implicit": ("builds/implicit/*.O0.ll", [6, 8, 9, 10, 11, 13, 14, 16, 17, 32, 33]),
    "legacy": ("builds/legacy/*.O0.ll", [3, 6, 7, 8, 9]),
    "struct_drift": ("builds/struct_drift/*.O0.ll", [27]),
    "foreign_header": ("builds/foreign_header/*.O0.ll", [15]),
    "faults": ("descriptors/faults.O0.ll", [10, 18, 26, 33, 39, 52, 53, 60, 61]),
    "misuse": ("descriptors/misuse.O0.ll", [14, 20]),
    "misuse.O2": ("descriptors/misuse.O2.ll", [5, 14]),
}


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_case("by_value", tmp_path)


def reword(monkeypatch):
    """As a later release might."""
    entry_of = check_baseline.entry_of

    def reworded(report):
        message = " ".join(reversed(report.finding.message.split()))
        return entry_of(replace(report, finding=replace(report.finding, message=message)))

    monkeypatch.setattr(check_baseline, "entry_of", reworded)


@pytest.mark.parametrize("is_reworded", [False, True])
@pytest.mark.parametrize("name", RELEASED)
def test_a_released_baseline_hides_what_it_hid(name, is_reworded, monkeypatch):
    pattern, lines = RELEASED[name]
    baseline = FIXTURES / "baselines" / f"{name}.json"
    codes = {entry["code"] for entry in json.loads(baseline.read_text())["findings"]}
    if is_reworded:
        reword(monkeypatch)
    result = run_irlens("check", "--format", "json", "--baseline", baseline, *sorted(FIXTURES.glob(pattern)))
    shown = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code < 2
    assert [it for it in shown if it["code"] in codes and it.get("source", {}).get("line", 0) in lines] == []


def test_a_new_baseline_outlasts_its_messages(text, monkeypatch):
    run_irlens("check", ".", "--write-baseline", "known.json")
    reword(monkeypatch)
    assert findings(".", "--baseline", "known.json") == []


@pytest.mark.parametrize("mended", ["argument 1 (count) of get_total is int", "argument 2 (n) of get_count is int"])
def test_the_entry_of_a_mended_finding_hides_no_other(text, mended):
    known = json.loads((FIXTURES / "baselines" / "by_value.json").read_text())
    next(entry for entry in known["findings"] if "get_count" in entry["message"])["message"] = mended
    assert places(".", "--baseline", write(text / "known.json", json.dumps(known))) == [("call-interface", 25)]


def test_a_forgotten_name_overwrites_no_input(text):
    before = (text / "a_library.ll").read_bytes()
    result = run_irlens("check", "--write-baseline", "a_library.ll", "b_caller.ll")
    assert result.exit_code == 2 and "a_library.ll: not a baseline" in result.stderr
    assert (text / "a_library.ll").read_bytes() == before


def test_a_failed_write_leaves_the_old_baseline(text, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    old = write(text / "known.json", '{"version": 1, "findings": []}').read_text()
    files = set(text.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    result = run_irlens("check", ".", "--write-baseline", "known.json")
    assert result.exit_code == 2 and "No space left" in result.stderr
    assert ((text / "known.json").read_text(), set(text.iterdir())) == (old, files)


def test_a_linked_baseline_is_written_through_its_link(text):
    (text / "link.json").symlink_to(write(text / "known.json", ""))
    assert run_irlens("check", ".", "--write-baseline", "link.json").exit_code == 0
    assert (text / "link.json").is_symlink() and findings(".", "--baseline", "known.json") == []

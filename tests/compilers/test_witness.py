"""Each name and statement that irlens gives is true in a run of the program."""

import json
import subprocess
from pathlib import Path

import pytest

from support import run_irlens
from support.compiling import LLVM
from support.witness.runs import ASKED_OF, tally, verdict, witnessed

PROGRAMS = Path(__file__).with_name("witnessed")
COMPILERS = {".c": f"clang-{LLVM}", ".cpp": f"clang++-{LLVM}", ".f90": f"flang-{LLVM}"}
# Silence must not pass. gdb cannot judge what is read from a Fortran descriptor, so less is confirmed there.
LEAST_CONFIRMED = {".c": 0.75, ".cpp": 0.6, ".f90": 0.4}


def _run(source, level, folder, tamper=lambda record: record):
    compiler, ir = COMPILERS[source.suffix], folder / "program.ll"
    subprocess.run([compiler, f"-{level}", "-g", "-S", "-emit-llvm", source, "-o", ir], cwd=folder, check=True)
    result = run_irlens("annotate", "--format", "json", ir)
    assert result.exit_code == 0, result.stderr
    return witnessed({ir: [tamper(json.loads(line)) for line in result.stdout.splitlines()]}, [compiler, "-lm"])


@pytest.mark.parametrize("level", ["O0", "O2", "O3"])
@pytest.mark.parametrize("source", sorted(PROGRAMS.iterdir()), ids=lambda path: path.name)
def test_a_run_confirms_what_is_said(source, level, tmp_path):
    probes = _run(source, level, tmp_path)
    wrong = [
        (probe["line"], probe["claims"], probe["verdicts"])
        for key, kinds in ASKED_OF.items()
        for probe in probes
        if probe["kind"] in kinds and verdict(probe, key) == "wrong"
    ]
    assert wrong == []
    # At -O0 most of flang's branches test a count of trips, which no variable holds.
    for key in ("expr", "stored") if (source.suffix, level) == (".f90", "O0") else ("expr", "stored", "condition"):
        verdicts = tally(probes, key)
        assert verdicts["right"] >= LEAST_CONFIRMED[source.suffix] * verdicts.total() > 0, (key, verdicts)


def test_a_run_shows_up_false_names_and_statements(tmp_path):
    def falsified(record):
        changed = {"expr": record.get("expr", "").replace("[i]", "[i+1]"), "stored": f"({record.get('stored')}) + 1"}
        return record | {key: text for key, text in changed.items() if key in record}

    probes = _run(PROGRAMS / "tables.c", "O2", tmp_path, falsified)
    assert tally(probes, "expr")["wrong"] > 0
    assert tally(probes, "stored")["right"] == 0

"""Holds the rules to what gfortran's run-time checks and the address sanitizer find in random programs."""

import subprocess

import pytest
import random_lifetimes
from checking import warnings_of

SEEDS = range(160)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """The sources, each line's seed, and for each seed how many of its two runs fail."""
    folder = tmp_path_factory.mktemp("lifetimes")
    lines = [(seed, line) for seed in SEEDS for line in random_lifetimes.program(seed)]
    texts = {
        "store.f90": random_lifetimes.STORE,
        "wrappers.f90": random_lifetimes.WRAPPERS,
        "cases.f90": "".join(f"{line}\n" for _, line in lines),
        "main.f90": random_lifetimes.driver(SEEDS),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    (folder / "gfortran").mkdir()
    sources = [folder / name for name in texts]
    subprocess.run(
        ["gfortran", "-w", "-fcheck=all", "-fsanitize=address", *sources], cwd=folder / "gfortran", check=True
    )

    def fails(seed, flag):
        command, options = [folder / "gfortran/a.out", str(seed), flag], "detect_leaks=0:symbolize=0"
        environment = {"ASAN_OPTIONS": options, "GFORTRAN_ERROR_BACKTRACE": "0"}
        return subprocess.run(command, capture_output=True, env=environment).returncode != 0

    return sources, [seed for seed, _ in lines], {seed: fails(seed, "F") + fails(seed, "T") for seed in SEEDS}


def reported(build, level, folder):
    """The seeds, each with its findings."""
    sources, seed_of, _ = build
    found = {}
    for (file, line, _), finding in warnings_of(sources, level, folder):
        assert file == "cases.f90", finding
        found.setdefault(seed_of[line - 1], []).append(finding.message)
    return found


def test_unoptimised(build, tmp_path):
    found, failures = reported(build, "O0", tmp_path), build[2]
    assert {seed: found[seed] for seed in found if failures[seed] == 0} == {}
    faulty = [seed for seed in SEEDS if failures[seed] == 2]
    missed = [seed for seed in faulty if seed not in found]
    print(f"{len(SEEDS) - len(faulty)} run clean, {len(faulty)} always fail; missed: {missed}")
    assert len(faulty) > len(SEEDS) // 3
    assert len(missed) <= len(faulty) / 10


def test_optimised(build, tmp_path):
    """LLVM deletes much of the evidence, so only silence is asked for, and that something is still found."""
    found, failures = reported(build, "O2", tmp_path), build[2]
    print(f"{len(found)} found")
    assert {seed: found[seed] for seed in found if failures[seed] == 0} == {}
    assert found

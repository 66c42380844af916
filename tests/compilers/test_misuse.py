"""Each folder of `misuse/` is one build, whose comments state every warning. `warn O0` may be missed at -O2."""

import re
import sysconfig
from pathlib import Path

import pytest
from checking import warnings_of

BUILDS = Path(__file__).parent / "misuse"
_TARGET = sysconfig.get_config_var("MULTIARCH")
HEADERS = {"mpich": Path(f"/usr/include/{_TARGET}/mpich"), "openmpi": Path(f"/usr/lib/{_TARGET}/openmpi/include")}


def check(build, level, folder, flags=()):
    sources = sorted((BUILDS / build).iterdir())
    marked = {
        (source.name, number, found[2]): found[1] in (None, level)
        for source in sources
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if (found := re.search(r"warn(?: (O\d))?: ([\w-]+)", line))
    }
    raised = warnings_of(sources, level, folder, flags)
    places = [place for place, _ in raised]
    unexpected = [(place, each.message) for place, each in raised if place not in marked or places.count(place) > 1]
    missed = [place for place, is_required in marked.items() if is_required and place not in places]
    assert (unexpected, missed) == ([], [])
    return dict(raised)


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("build", sorted(each.name for each in BUILDS.iterdir() if each.name != "mpi"))
def test_builds(build, level, tmp_path):
    check(build, level, tmp_path)


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("library", HEADERS)
def test_mpi_with_the_real_headers(library, level, tmp_path):
    for header in HEADERS[library].glob("mpi*f*.h"):
        # Open MPI's generic `mpi_sizeof` is written for gfortran's kinds, and flang rejects it.
        (tmp_path / header.name).write_text("" if "sizeof" in header.name else header.read_text())
    check("mpi", level, tmp_path, ["-I.", f"-I{HEADERS[library]}"])


def test_a_hidden_result_is_no_argument(tmp_path):
    (finding,) = check("result", "O0", tmp_path).values()
    assert finding.message.startswith("argument 2 (y) of triple is real(8)")

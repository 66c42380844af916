"""The table for MPI against a real Fortran module."""

import gzip
import re
import sysconfig
from pathlib import Path

from irlens.checks.libraries.tables import routine


def test_mpi_routines_take_as_many_arguments_as_in_open_mpis_module():
    """The table is made from MPICH's C header, so this is another library and another language."""
    folder = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "fortran")
    text = " ".join(gzip.decompress(next(folder.glob("gfortran-mod-*/openmpi/mpi.mod")).read_bytes()).decode().split())
    # A subroutine's name and attributes, its type, its namespace, and then the numbers of its dummies.
    head = r"\d+ '(mpi_\w+)' '\w+' '' \d+ \( ?\( ?PROCEDURE [^()]* SUBROUTINE[^()]*\)"
    pattern = head + r" \( ?\) \( ?UNKNOWN[^()]*\( ?\) ?\) \d+ 0 \(([\d ]*)\)"
    counts = {name: len(dummies.split()) for name, dummies in re.findall(pattern, text)}
    rows = {name: row for name in counts if (row := routine(f"@{name}_"))}
    assert len(rows) > 250
    assert {name: len(row.dummies) for name, row in rows.items()} == {name: counts[name] for name in rows}

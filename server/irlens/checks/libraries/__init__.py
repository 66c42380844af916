"""Rules on calls of MPI, BLAS and LAPACK, which have no IR in a build. Tables stand in for their definitions."""

from irlens.checks.libraries import mpi_buffer

RULES = (mpi_buffer.RULE,)

"""Reads the tables that `scripts/library_tables.py` makes from the libraries' headers."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_MPI = re.compile(r"@(?:mpi_(\w+?)(_f08(?:ts)?)?_|MPI_(\w+))")
_LINEAR_ALGEBRA = re.compile(r"@([sdczi][a-z0-9_]{3,})_")


class Dummy(NamedTuple):
    name: str
    kind: str
    is_output: bool = False


class Buffer(NamedTuple):
    """Positions, from 0."""

    address: int
    elements: int | None
    datatype: int
    is_for_root: bool  # the other ranks may pass anything


class Routine(NamedTuple):
    name: str
    result: str
    dummies: tuple[Dummy, ...]  # of the Fortran binding
    buffers: tuple[Buffer, ...] = ()
    is_checked: bool = False  # by the compiler, against a prototype or the `mpi_f08` module


class Datatype(NamedTuple):
    name: str
    category: str
    size: int  # of one scalar
    scalars: int


@cache
def _rows(table: str) -> dict[str, str]:
    lines = files(__package__).joinpath(f"{table}.txt").read_text(encoding="utf-8").splitlines()
    return {key: rest for key, _, rest in (line.partition(" ") for line in lines if line[0] != "#")}


@cache
def routine(symbol: str) -> Routine | None:
    if mpi := _MPI.fullmatch(symbol):
        key = (mpi[1] or mpi[3]).lower()
        name, row, is_checked = f"MPI_{key.capitalize()}", _rows("mpi").get(key), bool(mpi[2] or mpi[3])
    elif found := _LINEAR_ALGEBRA.fullmatch(symbol):
        name, row, is_checked = found[1], _rows("linear_algebra").get(found[1]), False
    else:
        return None
    if row is None:
        return None
    result, *words = row.split()
    dummies = (word.split(":") for word in words if ":" in word)
    buffers = (word.split(",") for word in words if "," in word)
    return Routine(
        name,
        result,
        tuple(Dummy(each, kind.rstrip("!"), kind.endswith("!")) for each, kind in dummies),
        tuple(
            Buffer(int(at), int(count) if count else None, int(type), bool(root)) for at, count, type, root in buffers
        ),
        is_checked,
    )


def is_library(symbol: str) -> bool:
    return routine(symbol) is not None


def touches_only_its_arguments(symbol: str) -> bool:
    """A user's own reduction or error handler might do more, but is not taken to allocate."""
    found = routine(symbol)
    return found is not None and not any(dummy.kind == "procedure" for dummy in found.dummies)


def datatype(handle: int | str) -> Datatype | None:
    """By MPICH's number, Open MPI's number in Fortran, or Open MPI's symbol."""
    row = _rows("mpi_datatypes").get(str(handle))
    if row is None:
        return None
    name, category, size, scalars = row.split()
    return Datatype(name, category, int(size), int(scalars))

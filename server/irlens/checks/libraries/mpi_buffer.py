"""A buffer that is not what its datatype and count say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from irlens.checks.finding import Rule
from irlens.checks.interfaces.model import Mismatch
from irlens.checks.libraries.tables import Buffer, Datatype, Routine, datatype
from irlens.checks.lifetimes import dangling
from irlens.engine.facts.faults.terms import Linear

if TYPE_CHECKING:
    from irlens.checks.interfaces.model import Call, Data, Interface

RULE = Rule(
    "mpi-buffer",
    "warning",
    "An MPI buffer's type or size disagrees with the datatype and count",
    """\
MPI takes any address for a buffer, so no compiler compares it with the datatype or the count.

```fortran
real(8) :: part, whole
call mpi_allreduce(part, whole, 1, mpi_real, mpi_sum, mpi_comm_world, ierr)
! sendbuf of MPI_Allreduce is real(8) (part), but the datatype is MPI_REAL
```

The size is compared where the count and the rest of the array are constants, or differ by one. The rule knows the C
binding, `mpif.h`, `mpi` and `mpi_f08`, and the predefined datatypes of MPICH and Open MPI.

`MPI_BYTE`, `MPI_PACKED` and the character types go with any type, and a buffer of characters or of a derived type with
any datatype. A complex number may be sent as two reals. A buffer that only the root uses is not checked behind a
branch, and a common block's variable may stand for all that follows it. Derived datatypes are not followed.
""",
)

_SENTINELS = re.compile(
    r"mpi_?(priv|fcmb|fortran_|f08_)|mpir_f08|mpi_(in_place|bottom|status(es)?_ignore)", re.IGNORECASE
)
_OPEN_MPI_COMMUNICATORS = range(3)  # world, self and null
_SMALL = 1 << 16  # Open MPI numbers its handles from 0, as other libraries do in another order.
_OF_DEFAULT_KIND = re.compile(r"MPI_2?(INTEGER|LOGICAL|REAL|COMPLEX|DOUBLE_PRECISION|DOUBLE_COMPLEX)")


def check(row: Routine, call: Call, passed: Interface, integer_size: int) -> Iterator[Mismatch]:
    for buffer in row.buffers:
        if max(buffer.address, buffer.datatype) >= min(len(call.actuals), len(passed.parameters)):
            return
        actual, parameter = call.actuals[buffer.address], passed.parameters[buffer.address]
        if is_sentinel(actual.symbol) or (buffer.is_for_root and call.is_conditional):
            continue
        subject, name = (
            f"{row.dummies[buffer.address].name} of {row.name}",
            f" ({parameter.name})" if parameter.name else "",
        )
        if actual.is_copy and any(dummy.name == "request" for dummy in row.dummies):
            message = f"{subject}{name} is a copy that is freed when this call returns, but MPI goes on using it"
            yield Mismatch(dangling.RULE.code, message, subject=subject)
        count = call.actuals[buffer.elements].integer if buffer.elements is not None else None
        stated = _datatype(row, call, buffer, integer_size)
        if stated is None or count == Linear(0):
            continue
        if parameter.data and not _goes_with(parameter.data, stated):
            message = f"{subject} is {parameter.data.spelling}{name}, but the datatype is {stated.name}"
            yield Mismatch(RULE.code, message, subject=subject)
        elif count and actual.room:
            needed = Linear(0).plus(count, stated.size * stated.scalars)
            if (short := needed.beyond(actual.room) or 0) > 0:
                has = f"has {actual.room.constant} bytes, but {count.constant} of {stated.name} take {needed.constant}"
                message = f"is {short} bytes too short for this count of {stated.name}" if count.terms else has
                yield Mismatch(RULE.code, f"{subject}{name} {message}", subject=subject)


def is_sentinel(symbol: str | None) -> bool:
    """Such as `MPI_IN_PLACE`, which is known by its address."""
    return symbol is not None and _SENTINELS.search(symbol) is not None


def _datatype(row: Routine, call: Call, buffer: Buffer, integer_size: int) -> Datatype | None:
    handle = call.actuals[buffer.datatype]
    if handle.symbol and (found := datatype(handle.symbol)):
        return found
    if handle.integer is None or handle.integer.terms:
        return None
    found = datatype(handle.integer.constant)
    if found is None or handle.integer.constant >= _SMALL:
        return found
    given = (each.integer for dummy, each in zip(row.dummies, call.actuals, strict=False) if dummy.name == "comm")
    is_other_library = any(each and not each.terms and each.constant not in _OPEN_MPI_COMMUNICATORS for each in given)
    may_be_wider = integer_size == 8 and _OF_DEFAULT_KIND.fullmatch(found.name)
    return None if is_other_library or may_be_wider or not (call.passed and call.passed.is_fortran) else found


def _goes_with(data: Data, stated: Datatype) -> bool:
    if stated.category == "raw" or data.category not in ("integer", "logical", "real", "complex") or not data.size:
        return True
    if data.category == "complex":
        return stated.category == "real" and 2 * stated.size == data.size
    return data.size == stated.size and (data.category == "real") == (stated.category == "real")

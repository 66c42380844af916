"""Types and declarations, written in their own language."""

from collections.abc import Sequence

from irlens.debuginfo.spelling_c import declare_c
from irlens.debuginfo.spelling_fortran import declare_fortran
from irlens.debuginfo.spelling_rust import declare_rust
from irlens.debuginfo.types import SourceType


def spell(type_: SourceType) -> str:
    """As declared: `const cell_t *`, `real(8), allocatable :: (:,:)`."""
    return declare(type_, "")


def canonical(type_: SourceType) -> str:
    """With typedefs resolved and qualifiers dropped: `struct cell *`."""
    return spell(type_) if type_.language in ("fortran", "rust") else declare_c(type_, "", (), canonical=True)


def declare(type_: SourceType, name: str, bounds: Sequence[str] | None = None) -> str:
    """`bounds` replace the array's own, one text for each dimension: `["n", "m"]`, `["0:nx+1", "ny"]`."""
    if type_.language == "fortran":
        return declare_fortran(type_, name, bounds or ())
    if type_.language == "rust":
        return declare_rust(type_, name)
    return declare_c(type_, name, bounds or (), canonical=False)

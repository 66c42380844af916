"""The type code against the declared element type."""

from irlens.checks.descriptors.complaint import Complaint, declared_as
from irlens.checks.finding import Rule
from irlens.debuginfo.spelling import spell
from irlens.engine.facts.headers.sightings import Sighting
from irlens.fortran import type_codes

RULE = Rule(
    "descriptor-type",
    "warning",
    "A descriptor's type code disagrees with the declared element type",
    """\
The runtime converts, compares and prints elements by the type code, so a wrong one reads the same bytes as another
type. The rule also reports a number that is no type code at all.

```llvm
; real(8), allocatable :: rho(:)
%d = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] }
       { ptr undef, i64 8, i32 20240719, i8 1, i8 10, i8 2, i8 0, [1 x [3 x i64]] undef }, ptr %data, 0
; rho is declared real(8), but this descriptor says integer(8) (type code 10)
```

Category and kind are compared, not codes, since C has codes of its own. `class(*)` and `type(*)` take any type.
""",
)


def judge(sighting: Sighting) -> Complaint | None:
    at, code, declared = sighting.unit.header.type_at, sighting.found.cells.type_code, sighting.declared
    if code is None or not sighting.wrote(at):
        return None
    stated = type_codes.describe(code)
    right = type_codes.code_of(declared.element) if declared and declared.element else None
    wanted = None if right is None else type_codes.describe(right)
    if declared and declared.element and wanted and not (stated and _agree(stated, wanted)):
        said = f"{stated.spelling} (type code {code})" if stated else f"{code}, which is no type code"
        message = f"{declared.name} is declared {spell(declared.element)}, but this descriptor says {said}"
        return Complaint(RULE, message, at, 1, "the type code", right, declared_as(declared))
    if stated is None:
        message = f"type codes are -1 and 1 to {type_codes.HIGHEST}, but this descriptor says {code}"
        return Complaint(RULE, message, at, 1, "the type code")
    return None


def _agree(stated: type_codes.TypeCode, wanted: type_codes.TypeCode) -> bool:
    return stated.category == wanted.category and stated.kind in (None, wanted.kind)

"""The version field."""

from irlens.checks.descriptors.complaint import Complaint
from irlens.checks.finding import Rule
from irlens.engine.facts.headers.sightings import Sighting
from irlens.fortran.descriptor import VERSIONS, version_in

RULE = Rule(
    "descriptor-version",
    "warning",
    "A descriptor's version field is not a descriptor version",
    """\
The version is a date: 20240719 in flang 22, and 20180515 in flang 19. Any other number means that the fields were
written in the wrong order, or by the rules of another compiler: gfortran's version is 1.

```llvm
%d = insertvalue { ptr, i64, i32, i8, i8, i8, i8 } { ptr undef, i64 8, i32 1, i8 0, i8 28, i8 0, i8 0 }, ptr %x, 0
; a descriptor's version is 20240719, but this one says 1
```

A later date is taken for a later flang, in a module that has neither of the known versions.
""",
)

_LAST_DATE = 20991231


def judge(sighting: Sighting) -> Complaint | None:
    at, version = sighting.unit.header.version, sighting.found.cells.version
    if version is None or version in VERSIONS or not sighting.wrote(at):
        return None
    right = version_in(sighting.unit.module)
    if right is None and VERSIONS[0] < version <= _LAST_DATE:
        return None
    right = right or sighting.unit.descriptor_version
    return Complaint(
        RULE, f"a descriptor's version is {right}, but this one says {version}", at, 4, "the version", right
    )

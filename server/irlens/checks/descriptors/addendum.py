"""The flag that says that a pointer to the dynamic type follows the dimensions."""

from irlens.checks.descriptors.complaint import Complaint
from irlens.checks.finding import Rule
from irlens.engine.facts.headers.sightings import Sighting
from irlens.fortran import type_codes

RULE = Rule(
    "descriptor-addendum",
    "warning",
    "A descriptor's addendum flag disagrees with its room or its type",
    """\
Bit 0 of the last header byte says that the dynamic type follows the dimensions. Set with no room for that, it makes the
runtime read past the descriptor. Clear on a derived type, it hides the type, so that components are neither
initialised, copied deeply nor finalised.

```llvm
%d = insertvalue { ptr, i64, i32, i8, i8, i8, i8 }
       { ptr undef, i64 8, i32 20240719, i8 0, i8 28, i8 0, i8 1 }, ptr %x, 0
; this descriptor says that an addendum follows, but it ends after 24 bytes
```

`class(*)` may have room and a clear flag, and a struct's descriptor that C establishes has no addendum.
""",
)


def judge(sighting: Sighting) -> Complaint | None:
    header, cells, layout = sighting.unit.header, sighting.found.cells, sighting.layout
    at, extra = header.extra_at, cells.extra
    if extra is None or not sighting.wrote(at):
        return None
    if extra & 1 and layout and layout.rank is not None and not layout.has_addendum:
        message = f"this descriptor says that an addendum follows, but it ends after {layout.size} bytes"
        right = None if cells.type_code == type_codes.STRUCT and sighting.is_flangs else extra & ~1
        return Complaint(RULE, message, at, 1, "the addendum flag", right)
    is_derived = cells.type_code == type_codes.STRUCT and sighting.wrote(header.type_at)
    if not extra & 1 and is_derived and sighting.is_flangs:
        message = "this descriptor is of a derived type, which needs an addendum, but says that it has none"
        return Complaint(
            RULE, message, at, 1, "the addendum flag", extra | 1 if layout and layout.has_addendum else None
        )
    return None

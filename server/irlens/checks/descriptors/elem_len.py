"""The element length against the type code, the dynamic type and the declaration."""

from irlens.checks.descriptors.complaint import Complaint, declared_as
from irlens.checks.finding import Related, Rule
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Basic, Character
from irlens.engine.facts.headers.sightings import Sighting
from irlens.fortran import type_codes

RULE = Rule(
    "descriptor-elem-len",
    "warning",
    "A descriptor's element length disagrees with its type",
    """\
The runtime allocates, copies and steps through an array by the element length. It must be the size that the type code
or the dynamic type gives, and that of the declared type.

```llvm
%d = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] }
       { ptr undef, i64 4, i32 20240719, i8 1, i8 28, i8 2, i8 0, [1 x [3 x i64]] undef }, ptr %data, 0
; real(8) takes 8 bytes, but this descriptor says 4
```

A derived type's size comes from its type-info table, with its tail padding. A string or polymorphic object that is not
allocated may have any length.
""",
)

_EXTENDED = 10  # the kind whose padding depends on the target


def judge(sighting: Sighting) -> Complaint | None:
    header = sighting.unit.header
    length = sighting.found.cells.elem_len[0]
    if not isinstance(length, int):
        return None
    expected = _by_declaration(sighting) or _by_contents(sighting, length)
    if expected is None or expected[1] == length:
        return None
    reason, right, related = expected
    message = f"{reason}, but this descriptor says {length}"
    return Complaint(RULE, message, header.elem_len, header.index_size, "the element length", right, related)


Expected = tuple[str, int | None, tuple[Related, ...]]


def _by_declaration(sighting: Sighting) -> Expected | None:
    declared, cells = sighting.declared, sighting.found.cells
    if not declared or not sighting.wrote(sighting.unit.header.elem_len):
        return None
    element = declared.element
    is_fixed = isinstance(element, Character) and isinstance(element.length, int) and not sighting.is_unallocated
    if element is None or not element.size or not (is_fixed or isinstance(element, Basic)):
        return None
    if element.size == cells.elem_len[0]:
        return "", element.size, ()
    reason = f"{declared.name} is declared {spell(element)}, which takes {element.size} bytes"
    return reason, element.size, declared_as(declared)


def _by_contents(sighting: Sighting, length: int) -> Expected | None:
    header, cells = sighting.unit.header, sighting.found.cells
    stated = None if cells.type_code is None else type_codes.describe(cells.type_code)
    if stated is None or (sighting.is_flangs and not sighting.wrote(header.elem_len, header.type_at)):
        return None
    if stated.elem_len and (stated.kind != _EXTENDED or header.pointer_size == 8):
        return f"{stated.spelling} takes {stated.elem_len} bytes", stated.elem_len, ()
    if stated.category == "character" and stated.kind and length % stated.kind:
        return f"{stated.spelling} takes a multiple of {stated.kind} bytes", None, ()
    if cells.type_code == type_codes.STRUCT and sighting.written is None and not sighting.is_unallocated:
        record = sighting.found.dynamic_record(sighting.unit)
        if record and record.size is not None:
            return f"{spell(record)} takes {record.size} bytes", record.size, ()
    return None

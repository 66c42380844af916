"""The rank field against the descriptor's own dimensions, and against the declaration."""

from irlens.checks.descriptors.complaint import Complaint, declared_as
from irlens.checks.finding import Rule
from irlens.engine.facts.headers.sightings import Sighting
from irlens.fortran.descriptor import MAX_RANK

RULE = Rule(
    "descriptor-rank",
    "warning",
    "A descriptor's rank disagrees with its dimensions or its declaration",
    """\
The runtime finds the dimensions, and the addendum after them, by the rank field. With too high a rank it reads past
the descriptor, and with too low a one it leaves part of the array out.

```llvm
; real(8), allocatable :: rho(:,:)
%d = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }
       { ptr undef, i64 8, i32 20240719, i8 3, i8 28, i8 2, i8 0, [2 x [3 x i64]] undef }, ptr %data, 0
; rho is declared with rank 2, but this descriptor says rank 3
```

A type with 15 dimensions is an assumed rank, and takes any. In C, `CFI_CDESC_T(r)` takes any rank up to `r`.
""",
)


def judge(sighting: Sighting) -> Complaint | None:
    at, layout, declared = sighting.unit.header.rank_at, sighting.layout, sighting.declared
    rank = sighting.found.cells.byte(at)
    if rank is None or not sighting.wrote(at):
        return None
    room = layout.rank if layout else None
    if declared and declared.rank not in (None, rank):
        if rank == room and sighting.is_storage_typed:
            return None  # The debug info is the odd one out, which is another rule's.
        message = f"{declared.name} is declared with rank {declared.rank}, but this descriptor says rank {rank}"
        right = declared.rank if room in (None, declared.rank) else None
        return Complaint(RULE, message, at, 1, "the rank", right, declared_as(declared))
    if room is not None and (rank != room if sighting.is_flangs else rank > room):
        message = f"this descriptor has room for {dimensions(room)}, but says rank {rank}"
        return Complaint(RULE, message, at, 1, "the rank", room if sighting.is_flangs else None)
    if not 0 <= rank <= MAX_RANK:
        return Complaint(
            RULE, f"a rank is from 0 to {MAX_RANK}, but this descriptor says rank {rank}", at, 1, "the rank"
        )
    return None


def dimensions(count: int) -> str:
    return f"{count or 'no'} dimension{'' if count == 1 else 's'}"

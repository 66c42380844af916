"""A derived type and a C struct that stand for each other, and are laid out differently."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.interfaces.elements import alike
from irlens.checks.interfaces.model import Block, Data, Member

RULE = Rule(
    "type-layout",
    "warning",
    "A derived type and a C struct, or a bind(C) variable and C's, stand for each other and differ.",
    """\
A `bind(C)` type repeats a C struct by hand, and nothing checks the copy. When one of them gains, loses or moves a
member, each side reads the other's bytes as something else.

```c
struct options { int verbosity; int threads; double tolerance; };
void default_options(struct options *options);
```

```fortran
type, bind(c) :: options
  integer(c_int) :: verbosity
  real(c_double) :: tolerance   ! at offset 8, as in C
  integer(c_int) :: threads     ! at offset 16; C has it at 4
end type
```

Members are compared by offset, size and kind of type. Names, signs and nesting may differ, and `x, y, z` matches an
array of three. Names count only where both sides have them, and they have changed places. A union, a bit field or a
flexible array matches anything, and a `char` member may stand for padding. Both sides need debug info.

A `bind(C)` variable is compared with C's variable of that name, by type and size.
""",
)

_REST = 2**62  # the size of a flexible array


def difference(passed: Data, expected: Data, *, common_part: bool = False) -> str | None:
    """The first place at which two records differ. With `common_part`, either may go on after the other's end."""
    if passed.members is None or expected.members is None:
        return None
    ours, theirs = _Layout(passed.members), _Layout(expected.members)
    limit = min(ours.end, theirs.end) if common_part else _REST
    for offset in sorted({*ours.edges(), *theirs.edges()}):
        mine, other = ours.at(offset), theirs.at(offset)
        if offset < limit and not _agree(mine, other, passed.size or 0, expected.size or 0, offset):
            is_same_name = expected.spelling == passed.spelling
            first, second = ("the first", "the second") if is_same_name else (expected.spelling, passed.spelling)
            return (
                f"at offset {offset}, {first} has {_name(other, offset, expected)}, "
                f"and {second} has {_name(mine, offset, passed)}"
            )
    return _changed_places(passed, expected)


def _changed_places(passed: Data, expected: Data) -> str | None:
    """Members of one type agree at every offset. Only their names can tell that they are in another order."""
    ours, theirs = (
        {each.offset: each.name.lower().replace("%", ".") for each in side.members or ()} for side in (passed, expected)
    )
    offsets = {name: offset for offset, name in ours.items()}
    for offset, name in theirs.items():
        if offsets.get(name, offset) != offset and ours.get(offset) in theirs.values():
            first, second = (
                ("the first", "the second")
                if expected.spelling == passed.spelling
                else (expected.spelling, passed.spelling)
            )
            return f"{first} has {name} at offset {offset}, and {second} has it at {offsets[name]}"
    return None


def check_variable(line: int, block: Block, others: Sequence[tuple[str, int, Block]]) -> Finding | None:
    """A `bind(C)` variable against C's. `others` are the file, line and variable of each other unit that has it."""
    ours = block.data
    for file, their_line, other in others if block.is_fortran and not block.is_common and ours else ():
        theirs = other.data
        if other.is_fortran or not ours or not theirs:
            continue
        where = difference(ours, theirs)
        is_raw = "record" in (ours.category, theirs.category) or {ours.category, theirs.category} == {"complex", "real"}
        is_other_size = not (block.size <= other.padded_size and other.size <= block.padded_size)
        if where or is_other_size or not (is_raw or alike(ours, theirs)):
            here, there = (
                f"{data.spelling} of {each.padded_size} bytes" for data, each in ((ours, block), (theirs, other))
            )
            message = f"{block.name} is {here} in Fortran, but {there} in C" + (f": {where}" if where else "")
            related = (Related(f"{other.name} in C", Span(their_line), other.source, file),)
            return Finding(
                RULE.code, RULE.severity, message, Span(line), block.source or other.source, related, subject=block.name
            )
    return None


def first_scalar(data: Data) -> Data | None:
    """A record's address is also that of its first member."""
    if data.category != "record":
        return data
    return data.members[0].data if data.members else None


class _Layout:
    def __init__(self, members: tuple[Member, ...]) -> None:
        self._members = sorted(map(_as_reals, members), key=lambda member: member.offset)
        self._offsets = [member.offset for member in self._members]
        self.end = max(map(_end, self._members))

    def edges(self) -> Iterator[int]:
        for member in self._members:
            yield from (member.offset, _end(member))

    def at(self, offset: int) -> Member | None:
        index = bisect_right(self._offsets, offset) - 1
        return self._members[index] if index >= 0 and offset < _end(self._members[index]) else None


def _as_reals(member: Member) -> Member:
    """C often writes a complex number as two reals."""
    if member.data.category != "complex" or not member.data.size:
        return member
    return replace(
        member, data=replace(member.data, category="real", size=member.data.size // 2), count=2 * member.count
    )


def _end(member: Member) -> int:
    return member.offset + (member.data.size * member.count if member.data.size else _REST)


def _agree(one: Member | None, other: Member | None, one_size: int, other_size: int, offset: int) -> bool:
    if one and other:
        if "unknown" in (one.data.category, other.data.category):
            return True
        return alike(one.data, other.data) and (one.offset - other.offset) % (one.data.size or 1) == 0
    only = one or other
    if not only or only.data.category == "unknown":
        return True
    return only.data.category == "byte" and offset < (other_size if one else one_size)  # padding, written out


def _name(member: Member | None, offset: int, record: Data) -> str:
    if not member:
        return "padding" if offset < (record.size or 0) else "ended"
    return f"{member.name} ({member.data.spelling})"

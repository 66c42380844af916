"""What a temporary holds by its source statement, where an inlined intrinsic has left only loops and copies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.facts.model import Reason
from irlens.engine.interpretation.trace import Point
from irlens.fortran.array_statements import array_argument, assignment, has_inlined_intrinsic, shifts_along_columns

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries

_LONGEST = 72
_RIGHT_SIDES: tuple[Reason, ...] = ("assigned", "overlap", "pointer")


def stated_contents(temporaries: Temporaries, made_at: Point, statement: str) -> tuple[Reason | None, str | None]:
    """flang works out each shift along the first dimension in a temporary of its own. There may be one more, for the
    right side or an argument. With any other number of nameless temporaries, none can be told from the rest."""
    nameless = temporaries.nameless_beside(made_at) if has_inlined_intrinsic(statement) else {}
    if made_at not in nameless:
        return None, None
    parts, purposes = shifts_along_columns(statement), list(nameless.values())
    sides, whole = assignment(statement), None
    right = sides.right if sides and purposes[-1][0] in _RIGHT_SIDES else None
    if len(purposes) == len(parts) + 1:
        routine = next((target for reason, target in purposes if reason == "argument"), None)
        whole = right or (array_argument(statement, routine) if routine else None)
        if whole is None:
            return None, None
        # An expression is worked out once all its parts are, from left to right.
        before = len(parts) if right else len(shifts_along_columns(statement[: statement.index(whole)] + whole))
        if not right and purposes[before] != ("argument", routine):
            return None, None
        parts.insert(before, whole)
    text = parts[list(nameless).index(made_at)] if len(parts) == len(purposes) else None
    if text is None or len(text) > _LONGEST or "'" in text:
        return None, None
    return None if text in (right, whole) else "intrinsic", text.replace(",", ", ")

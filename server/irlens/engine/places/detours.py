"""How unlikely it is that the source reached an address from a root that points somewhere else."""

from __future__ import annotations

from irlens.engine.places import preferences
from irlens.engine.places.fit import is_leaf
from irlens.engine.places.paths import Path, Subscripts
from irlens.engine.places.places import Root, Via
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.symbols import Pointer

_NEIGHBOURHOOD = 128  # bytes


def detour(root: Root, address: Pointer, offset: Number, path: Path) -> float | None:
    """None if the root says nothing of this address. `offset` is the distance between them."""
    start, is_backward = root.origin.offset, type(offset) is int and offset < 0
    if is_backward and address.base.is_distinct and root.via is Via.POINTER and not root.name:
        return None  # a pointer to a later part of an object says nothing of an earlier one
    first = path.steps[0] if path.steps else None
    if root.is_single and isinstance(first, Subscripts) and first.steps[-1] != 0:
        return None
    if path.cost >= preferences.PAST_THE_POINTEE and _is_guess(root, is_backward):
        return None
    if type(start) is int and not _is_indexed(path):
        return 0.0
    own = address.offset.terms if isinstance(address.offset, Poly) else ()
    cost = preferences.ROUNDABOUT if isinstance(start, Poly) and any(term not in own for term in start.terms) else 0.0
    if cost and not root.name and not root.holder:
        return None
    if not _is_indexed(path):
        return cost
    if start != 0 and not root.name and not root.holder:
        return None  # a type that was seen at a later part of an object says nothing of its neighbours
    is_far = type(offset) is int and abs(offset) > _NEIGHBOURHOOD and is_leaf(root.type)
    return cost + preferences.PAST_THE_REFERENCE * root.is_reference + preferences.FAR_ALONG * is_far


def _is_indexed(path: Path) -> bool:
    """By a constant or an unknown. A variable subscript is evidence of an array."""
    first = path.steps[0] if path.steps else None
    if not isinstance(first, Subscripts) or not first.is_pointer:
        return False
    return not isinstance(index := first.steps[-1], Poly) and index != 0


def _is_guess(root: Root, is_backward: bool) -> bool:
    """Too weak a root to index beyond: a union's arm, or a pointer into the middle of an object."""
    start = root.origin.offset
    is_inside = (root.origin.base.is_distinct and start != 0) or (is_backward and type(start) is int and start > 0)
    return is_inside or (root.is_inferred and root.holder is not None)

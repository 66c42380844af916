"""Finds, among the thousands of members of a struct or a common block, the few that lie near an offset."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")

MANY = 32  # fewer are sooner looked through
_SLACK = 64  # bytes


def reach(start: int, size: int) -> range:
    """The constant offsets that may mean an object: with a variable subscript, as in `a[i-2]`, also some outside it."""
    return range(start - max(size, _SLACK), start + 2 * size + 1)


class Stretches(Generic[T]):
    """`stretch` gives the offsets at which an item matters, or None if it does at all of them."""

    def __init__(self, items: Sequence[T], stretch: Callable[[T], range | None]) -> None:
        self.items = items
        self._everywhere: list[int] = []
        # By the bits of its length, a stretch lies in at most two cells of that many bits.
        self._cells: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for position, offsets in enumerate(map(stretch, items)):
            if offsets is None:
                self._everywhere.append(position)
            else:
                bits = (offsets.stop - offsets.start).bit_length()
                for cell in {offsets.start >> bits, offsets.stop >> bits}:
                    self._cells[bits][cell].append(position)

    def around(self, *offsets: int) -> list[T]:
        """In their order: all that matter at any of these offsets, and some of their neighbours."""
        found = set(self._everywhere)
        for bits, cells in self._cells.items():
            for offset in offsets:
                found.update(cells.get(offset >> bits, ()))
        return [self.items[position] for position in sorted(found)]

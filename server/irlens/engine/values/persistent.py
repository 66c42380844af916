"""An immutable map that is cheap to change and to compare, so that every instruction can keep its own state."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Generic, TypeVar

V = TypeVar("V")

_PAGE_BITS = 4
_FAN_OUT = 64  # A change copies this many pages, and the keys of one.


class PersistentMap(Generic[V]):
    """Keys are small integers. Maps share the pages in which they do not differ."""

    __slots__ = ("_pages",)

    def __init__(self, pages: dict[int, dict[int, V]] | None = None) -> None:
        self._pages = pages or {}

    def get(self, key: int) -> V | None:
        page = self._pages.get((key >> _PAGE_BITS) % _FAN_OUT)
        return page.get(key) if page else None

    def set(self, key: int, value: V | None) -> PersistentMap[V]:
        """None removes the key."""
        index = (key >> _PAGE_BITS) % _FAN_OUT
        page = self._pages.get(index)
        if value is None and (not page or key not in page):
            return self
        page = page.copy() if page else {}
        if value is None:
            del page[key]
        else:
            page[key] = value
        pages = self._pages.copy()
        pages[index] = page
        return PersistentMap(pages)

    def items(self) -> Iterator[tuple[int, V]]:
        for page in self._pages.values():
            yield from page.items()


class Merger(Generic[V]):
    """`join` is asked only where values differ."""

    def __init__(self, join: Callable[[list[V]], V | None]) -> None:
        self._join = join
        # Pages that merged into one of themselves, by their ids. A ladder of labels merges the same ones often.
        self._absorbed: dict[tuple[int, ...], tuple[dict[int, V], object]] = {}

    def merge(self, maps: Sequence[PersistentMap[V]]) -> PersistentMap[V]:
        """The keys that all maps have."""
        first, *others = dict.fromkeys(maps)
        if not others:
            return first
        pages = {}
        for index, page in first._pages.items():
            # Many paths may meet, such as early returns, and most of them share each page.
            differing = {id(theirs): theirs for other in others if (theirs := other._pages.get(index)) is not page}
            pages[index] = self._merged(page, differing) if differing else page
        return PersistentMap(pages)

    def _merged(self, page: dict[int, V], others: dict[int, dict[int, V] | None]) -> dict[int, V]:
        if known := self._absorbed.get(key := (id(page), *others)):
            return known[0]
        merged = _merge_page(page, others.values(), self._join)
        for each in (page, *others.values()):
            if each is not None and each == merged:
                self._absorbed[key] = each, (page, others)  # which keeps their ids from being used again
                return each
        return merged


def _merge_page(
    page: dict[int, V], others: Collection[dict[int, V] | None], join: Callable[[list[V]], V | None]
) -> dict[int, V]:
    merged = {}
    for key, value in page.items():
        values = [value]
        for other in others:
            if other is None or (theirs := other.get(key)) is None:
                break
            if theirs is not value:
                values.append(theirs)
        else:
            if (joined := value if len(values) == 1 else join(values)) is not None:
                merged[key] = joined
    return merged

"""Finds the line of a numbered metadata node without listing them all."""

import sys
from bisect import bisect_right
from functools import cached_property

from irlens.syntax.entities import NODE_START, Section

_CHECKPOINT_BYTES = 4096


class NodeIndex:
    """Compilers print nodes in order, so a checkpoint every few kilobytes finds them. Only a miss builds a table."""

    def __init__(self, sections: list[Section]) -> None:
        self.sections = [section for section in sections if section.has_nodes]
        self._numbers: list[int] = []
        self._offsets: list[int] = []  # from the start of the largest tail
        if self.sections:
            self._largest = max(self.sections, key=lambda section: section.end - section.tail_start)
            self._add_checkpoints(self._largest)

    def find(self, number: int) -> tuple[Section, int] | None:
        """A node's section, and the offset of its `!` in the file."""
        block = bisect_right(self._numbers, number)
        if block:
            section, offsets = self._largest, self._offsets
            tail = section.tail_start
            at = section.buffer.data.find(b"\n!%d =" % number, tail + offsets[block - 1], tail + offsets[block])
            if at >= 0:
                return section, at + 1
        found = self._table.get(number)
        if found is None:
            return None
        offset, index = divmod(found, len(self.sections))
        return self.sections[index], self.sections[index].tail_start + offset

    def stretch_around(self, number: int) -> tuple[bytearray, range] | None:
        """The few kilobytes where `find` looks first, and all the numbers for which it looks there."""
        numbers, block = self._numbers, bisect_right(self._numbers, number)
        if not block or not self._is_in_order:
            return None
        tail = self._largest.tail_start
        text = self._largest.buffer.data[tail + self._offsets[block - 1] : tail + self._offsets[block]]
        return text, range(numbers[block - 1], numbers[block] if block < len(numbers) else sys.maxsize)

    @cached_property
    def _is_in_order(self) -> bool:
        return self._numbers == sorted(self._numbers)

    def _add_checkpoints(self, section: Section) -> None:
        tail, end = section.tail_start, section.end
        start = max(tail, 1)
        while match := NODE_START.search(section.buffer.data, start, end):
            self._numbers.append(int(match[2]))
            self._offsets.append(match.start() - tail)
            start = match.start() + _CHECKPOINT_BYTES
        self._offsets.append(end - tail)

    @cached_property
    def _table(self) -> dict[int, int]:
        """Each node's offset in its tail and its section's index, packed in one number as there may be millions."""
        table: dict[int, int] = {}
        count = len(self.sections)
        for index, section in enumerate(self.sections):
            tail = section.tail_start
            for match in NODE_START.scan(section.buffer.data, tail, section.end):
                table.setdefault(int(match[2]), (match.start(1) - tail) * count + index)
        return table

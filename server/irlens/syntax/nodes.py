"""Finds the line of a numbered metadata node without listing them all."""

import sys
from bisect import bisect_right
from functools import cached_property

from irlens.syntax.entities import NODE_START, Section

_STRETCH_BYTES = 4096
_REGION_BYTES = 64 * _STRETCH_BYTES


class _Checkpoints:
    """The number of a node every so many bytes. Offsets count from the start of the section's tail."""

    def __init__(self, section: Section, start: int, end: int, step: int) -> None:
        self.numbers: list[int] = []
        self.offsets: list[int] = []  # and last the end
        tail = section.tail_start
        at = max(tail + start, 1)
        while match := NODE_START.search(section.buffer.data, at, tail + end):
            self.numbers.append(int(match[2]))
            self.offsets.append(match.start() - tail)
            at = match.start() + step
        self.offsets.append(end)
        self.is_in_order = self.numbers == sorted(self.numbers)

    def range_of(self, block: int) -> range:
        return range(self.numbers[block - 1], self.numbers[block] if block < len(self.numbers) else sys.maxsize)


class NodeIndex:
    """Compilers print nodes in order, so a checkpoint every few kilobytes finds them. Only a miss builds a table."""

    def __init__(self, sections: list[Section]) -> None:
        self.sections = [section for section in sections if section.has_nodes]
        self._stretches: dict[int, _Checkpoints] = {}  # of the regions that were looked into
        if self.sections:
            largest = self._largest = max(self.sections, key=lambda section: section.end - section.tail_start)
            self._regions = _Checkpoints(largest, 0, largest.end - largest.tail_start, _REGION_BYTES)

    def find(self, number: int) -> tuple[Section, int] | None:
        """A node's section, and the offset of its `!` in the file."""
        if self.sections and (region := bisect_right(self._regions.numbers, number)):
            section, stretches = self._largest, self._stretches.get(region) or self._read_region(region)
            tail, block = section.tail_start, bisect_right(stretches.numbers, number)
            start, end = tail + stretches.offsets[block - 1], tail + stretches.offsets[block]
            if (at := section.buffer.data.find(b"\n!%d =" % number, start, end)) >= 0:
                return section, at + 1
        found = self._table.get(number)
        if found is None:
            return None
        offset, index = divmod(found, len(self.sections))
        return self.sections[index], self.sections[index].tail_start + offset

    def stretch_around(self, number: int) -> tuple[bytes | bytearray, range] | None:
        """The few kilobytes where `find` looks first, and all the numbers for which it looks there."""
        if not self.sections or not (region := bisect_right(self._regions.numbers, number)):
            return None
        stretches = self._stretches.get(region) or self._read_region(region)
        block, tail = bisect_right(stretches.numbers, number), self._largest.tail_start
        if not (block and stretches.is_in_order and self._regions.is_in_order):
            return None
        text = self._largest.buffer.data[tail + stretches.offsets[block - 1] : tail + stretches.offsets[block]]
        numbers = stretches.range_of(block)
        return text, range(numbers.start, min(numbers.stop, self._regions.range_of(region).stop))

    def _read_region(self, region: int) -> _Checkpoints:
        start, end = self._regions.offsets[region - 1 : region + 1]
        found = self._stretches[region] = _Checkpoints(self._largest, start + 1, end, _STRETCH_BYTES)
        return found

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

"""The bytes of a file, with cheap edits and conversion between lines and offsets."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

_CHUNK = 16 * 1024
_CACHED_CHUNKS = 256


class Buffer:
    """Only the newlines before each chunk are counted up front. A line ends at `\\n`, and lines count from 0."""

    def __init__(self, data: bytes) -> None:
        self._start(data)

    def _start(self, data: bytes) -> None:
        self.data: bytes | bytearray = bytes(data)  # copied only for an edit, and most texts get none
        self._starts, self._newlines_before = self._chunks(0, len(data), 0)
        self._line_starts: dict[int, list[int]] = {}

    def __len__(self) -> int:
        return len(self.data)

    @property
    def line_count(self) -> int:
        """An empty line follows a final newline, as it does in an editor."""
        return self.line_of(len(self.data)) + 1

    def slice(self, start: int, end: int) -> bytes:
        return bytes(self.data[start:end])

    def line(self, line: int) -> bytes:
        """Without its line end."""
        start = self.offset_of(line)
        return self.slice(start, self.end_of_line_at(start))

    def line_of(self, offset: int) -> int:
        chunk = max(bisect_right(self._starts, offset) - 1, 0)
        return self._newlines_before[chunk] + bisect_right(self._lines_in(chunk), offset - self._starts[chunk])

    def offset_of(self, line: int) -> int:
        """Where a line starts; past the last line, the end of the buffer."""
        if line <= 0:
            return 0
        chunk = bisect_left(self._newlines_before, line) - 1
        starts, index = self._lines_in(chunk), line - self._newlines_before[chunk] - 1
        return self._starts[chunk] + starts[index] if index < len(starts) else len(self.data)

    def line_end(self, line: int) -> int:
        """Where a line's text ends, before `\\n` or `\\r\\n`."""
        return self.end_of_line_at(self.offset_of(line))

    def start_of_line_at(self, offset: int) -> int:
        return self.data.rfind(b"\n", 0, offset) + 1

    def end_of_line_at(self, offset: int) -> int:
        end = self.data.find(b"\n", offset)
        if end < 0:
            return len(self.data)
        return end - 1 if end > offset and self.data[end - 1] == ord("\r") else end

    def replace(self, start: int, end: int, new: bytes) -> None:
        if end - start == len(self.data):
            self._start(new)
            return
        grown, added = len(new) - (end - start), new.count(b"\n") - self.data.count(b"\n", start, end)
        first, after = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end)
        self.data = self.data if isinstance(self.data, bytearray) else bytearray(self.data)
        self.data[start:end] = new
        limit = self._starts[after] + grown if after < len(self._starts) else len(self.data)
        starts, newlines = self._chunks(self._starts[first], limit, self._newlines_before[first])
        self._starts[first:] = starts + [offset + grown for offset in self._starts[after:]]
        self._newlines_before[first:] = newlines + [count + added for count in self._newlines_before[after:]]
        moved = len(starts) - (after - first)
        self._line_starts = {
            chunk if chunk < first else chunk + moved: lines
            for chunk, lines in self._line_starts.items()
            if not first <= chunk < after
        }

    def _chunks(self, start: int, end: int, newlines: int) -> tuple[list[int], list[int]]:
        """The last chunk takes the remainder, so that typing does not leave a trail of tiny ones."""
        starts = list(range(start, end - _CHUNK // 2, _CHUNK)) or [start]
        counts = (self.data.count(b"\n", offset, offset + _CHUNK) for offset in starts[:-1])
        return starts, list(accumulate(counts, initial=newlines))

    def _lines_in(self, chunk: int) -> list[int]:
        """The offset after each of a chunk's newlines, from the chunk's start."""
        starts = self._line_starts.get(chunk)
        if starts is None:
            if len(self._line_starts) >= _CACHED_CHUNKS:
                self._line_starts.clear()
            end = self._starts[chunk + 1] if chunk + 1 < len(self._starts) else len(self.data)
            lines = self.slice(self._starts[chunk], end).split(b"\n")[:-1]
            starts = self._line_starts[chunk] = list(accumulate([len(line) + 1 for line in lines]))
        return starts

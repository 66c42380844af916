import random

import pytest

from irlens.syntax.buffer import Buffer


def test_only_a_newline_ends_a_line():
    buffer = Buffer("a\r\nb\x0c\u2028c\n\nlast".encode())
    assert [buffer.line(n) for n in range(buffer.line_count)] == [b"a", "b\x0c\u2028c".encode(), b"", b"last"]


def test_lines_out_of_range_are_clamped():
    buffer = Buffer(b"one\ntwo")
    assert (buffer.offset_of(-1), buffer.offset_of(2), buffer.line(9)) == (0, 7, b"")
    assert Buffer(b"").line_count == 1


@pytest.mark.parametrize("seed", range(4))
def test_lines_and_offsets_stay_right_across_edits(seed):
    rng = random.Random(seed)

    def text(lines):
        return b"\n".join(b"x" * rng.choice((0, 3, 80, 80, 80, 40_000)) for _ in range(lines))

    model = text(30)
    buffer = Buffer(model)
    for _ in range(60):
        start = rng.randint(0, len(model))
        end = min(len(model), start + rng.choice((0, 1, 100, 50_000)))
        new = text(rng.choice((0, 1, 2, 6)))
        buffer.replace(start, end, new)
        model = model[:start] + new + model[end:]
        assert buffer.data == model
        assert buffer.line_count == model.count(b"\n") + 1
        for offset in (0, start, len(model), *(rng.randint(0, len(model)) for _ in range(8))):
            line = model.count(b"\n", 0, offset)
            assert buffer.line_of(offset) == line
            assert buffer.offset_of(line) == model.rfind(b"\n", 0, offset) + 1

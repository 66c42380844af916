"""After any edits the reader says what it says of a fresh open, and no text makes it raise."""

import random

import pytest

from irlens.ir.module import Module
from irlens.syntax.sniff import looks_like
from irlens.syntax.tokens import tokenize
from support import rounds
from support.mutation import random_edit
from support.reading import EVERY_FORM, SAMPLES, everything_read

pytestmark = pytest.mark.fuzz

SMALL = [path for path in SAMPLES if path.stat().st_size < 30_000]


@pytest.mark.parametrize("seed", range(rounds(20)))
def test_an_edited_module_reads_as_a_fresh_one(seed):
    rng = random.Random(seed)
    module = Module((rng.choice(SMALL) if seed % 2 else EVERY_FORM).read_bytes())
    for _ in range(15):
        module.edit(*random_edit(rng, module.buffer.data))
        if rng.random() < 0.7:  # what has not been read before an edit must be right after it too
            assert everything_read(module) == everything_read(Module(bytes(module.buffer.data)))


@pytest.mark.parametrize("seed", range(rounds(4)))
def test_any_part_of_a_file_can_be_read(seed):
    rng, whole = random.Random(seed), EVERY_FORM.read_bytes()
    for _ in range(25):
        start = rng.choice((0, rng.randrange(len(whole))))
        data = whole[start : rng.randint(start, len(whole))]
        module = Module(data)
        looks_like(data)
        assert all(0 <= line <= last < module.buffer.line_count for line, last, _ in everything_read(module)["faults"])
        assert b"".join(b"".join(data[t.start : t.end] for t in tokenize(data)).split()) == b"".join(data.split())

"""After any edits every feature answers as it does for a fresh open, and no text raises, hangs or logs a fault."""

import random
import signal

import pytest

from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from support import rounds
from support.answers import answers, positions
from support.mutation import random_edit, random_swap
from support.reading import SAMPLES

pytestmark = pytest.mark.fuzz

SMALL = [path for path in SAMPLES if path.stat().st_size < 40_000]
HANG_SECONDS = 120  # of processor time; a round takes about one


@pytest.fixture(autouse=True)
def _fail_on_a_hang():
    previous = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("this round hangs"))
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, previous)


def edit(rng, module, times, choose=random_edit):
    """Returns where the last edit was."""
    for _ in range(times):
        start, end, new = choose(rng, module.buffer.data)
        module.edit(start, end, new)
    return start


@pytest.mark.parametrize("seed", range(rounds(5)))
def test_answers_after_edits_are_those_of_a_fresh_open(seed):
    rng = random.Random(seed)
    edited = Analyzer(module := Module(rng.choice(SMALL).read_bytes()))
    answers(edited, [], rng)
    for _ in range(4):
        at = positions(rng, module, edit(rng, module, rng.randint(1, 2)), 4)
        fresh = Analyzer(Module(bytes(module.buffer.data)))
        assert answers(edited, at, rng) == answers(fresh, at, rng)
        assert edited.faults + fresh.faults == []


@pytest.mark.parametrize("seed", range(rounds(10)))
def test_no_damage_causes_a_fault(seed):
    rng = random.Random(f"damage {seed}")
    analyzer = Analyzer(module := Module(rng.choice(SMALL).read_bytes()))
    near = edit(rng, module, rng.choice((5, 20, 80, 300)), random_swap if seed % 2 else random_edit)
    if seed % 4 == 0:
        module.edit(near := rng.randint(0, len(module.buffer)), len(module.buffer), b"")
    answers(analyzer, positions(rng, module, near, 15), rng)
    assert analyzer.faults == []

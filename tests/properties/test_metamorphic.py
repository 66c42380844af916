"""Answers survive edits that keep a module's meaning."""

import functools
import json
import random
import re

import ir_rewrites
import llvmlite.binding as llvm
import pytest

from support import FIXTURES, rounds, run_irlens

PROGRAMS = [
    "core/classes",
    "core/heap",
    "core/names",
    "core/stack",
    "core/tiles",
    "descriptors/mesh",
    "optimised/pointers",
    "optimised/stencil",
    "regions/counted",
    "regions/sharing",
    "regions/vectors",
]
FILES = [f"{program}.{level}.ll" for program in PROGRAMS for level in ("O0", "O2")]
KEEP_EVERY_ANSWER = ["rename_values", "renumber_values", "reorder_blocks", "reorder_metadata", "split_blocks"]

_IR_NAME = re.compile(r"(?<![\w)])%[-\w.$]+")


def answers(text):
    """Each instruction's record by its first line number, with IR names masked."""
    llvm.parse_assembly(text, llvm.create_context()).verify()
    result = run_irlens("annotate", "--format", "json", "-", input=text)
    assert result.exit_code == 0, result.stderr
    origins, found = ir_rewrites.origins(text), {}
    for line in result.stdout.splitlines():
        record = json.loads(_IR_NAME.sub("%", line))
        if (origin := origins.get(record.pop("line") - 1)) is not None:
            found[origin] = {key: value for key, value in record.items() if key != "value"}
    return found


@functools.cache
def original(name):
    text = ir_rewrites.tagged((FIXTURES / name).read_text())
    return text, answers(text)


def changes(before, after):
    pairs = ((line + 1, before.get(line), after.get(line)) for line in sorted(before.keys() | after.keys()))
    return [pair for pair in pairs if pair[1] != pair[2]]


def seeded_cases(edits):
    """A quick round gives each file two of the edits. Later rounds go through the rest."""
    cases = [(FILES[at % len(FILES)], at // len(FILES)) for at in range(len(FILES) * min(rounds(2), 20))]
    return [(name, edits[(FILES.index(name) + seed) % len(edits)], seed) for name, seed in cases]


@pytest.mark.fuzz
@pytest.mark.parametrize(("name", "edit", "seed"), seeded_cases(KEEP_EVERY_ANSWER))
def test_every_answer_survives(name, edit, seed):
    text, before = original(name)
    edited = getattr(ir_rewrites, edit)(text, random.Random(seed))
    assert before and edited != text
    assert changes(before, answers(edited)) == []


@pytest.mark.parametrize("name", FILES)
def test_what_is_read_and_written_survives_byte_offsets(name):
    """An address alone may lose what only its type told: `&a` and `&a[0]` are then the same instruction."""
    text, before = original(name)
    edited = ir_rewrites.use_byte_offsets(text, random.Random(0))
    lines = text.split("\n")
    accesses = {was for at, was in ir_rewrites.origins(text).items() if re.search(r"^  (store|\S+ = load) ", lines[at])}

    def places(records):
        keys = ("expr", "type", "covers", "candidates")
        return {line: [record.get(key) for key in keys] for line, record in records.items() if line in accesses}

    assert places(before)
    assert changes(places(before), places(answers(edited))) == []

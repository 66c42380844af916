"""The fast paths give what the general parser gives, or decline."""

import random

import pytest

from irlens.ir.parser.entities import EntityParser
from irlens.ir.parser.nodes import parse_common_node
from irlens.ir.parser.shapes import parse_common
from irlens.ir.parser.statements import code_of
from irlens.ir.parser.values import NO_CONTEXT
from support.mutation import mutate_line
from support.reading import SAMPLES, plain, sample_id


def agrees(line):
    """Whether a fast path took the line. The general parser raises if it should not have."""
    parser = EntityParser(line, NO_CONTEXT)
    if fast := parse_common(line, 0):
        assert plain([fast]) == plain(parser.statements()), line
    elif fast := parse_common_node(line):
        assert (plain(fast), "") == (plain(parser.metadata_definition()), parser.peek()), line
    return fast is not None


@pytest.mark.parametrize("path", SAMPLES, ids=sample_id)
def test_on_real_lines_and_on_damaged_ones(path):
    lines = [code_of(line) for line in path.read_text().split("\n") if line.startswith(("  ", "\t", "!"))]
    taken = sum(map(agrees, lines))
    assert taken > len(lines) // 3
    rng = random.Random(path.name)
    for line in rng.choices(lines, k=200):
        agrees(code_of(mutate_line(rng, line)))


@pytest.mark.parametrize(
    "line",
    [
        "%a = alloca %T",
        "%a = load %T, ptr %p",
        'call void asm "%x @y !1", ""()',
        "call void @f(ptr byval(%T) %p)",
        "%a = add i32 %007, %b$c",
        "store ptr getelementptr (i8, ptr @g, i64 1), ptr %p",
        "call void @f(metadata !3)",
        "%a = add i64 %b, 100000000000000000001",
    ],
)
def test_names_in_other_positions_are_not_taken_for_operands(line):
    (general,) = EntityParser(line, NO_CONTEXT).statements()
    assert plain(parse_common(line, 0) or general) == plain(general)

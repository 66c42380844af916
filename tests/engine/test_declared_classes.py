"""What must stay unsaid about a class whose members the debug info leaves out."""

import pytest

from irlens import api
from support import FIXTURES


def facts_of(level, function, opcode):
    path = FIXTURES / "optimised" / f"declared_class.{level}.ll"
    lines = (number for number, line in enumerate(path.read_text().split("\n"), 1) if f" {opcode} " in line)
    return [fact for fact in map(api.open(path).at, lines) if fact and function in fact.function]


def test_a_later_member_is_no_element_of_an_array_of_the_first():
    step = facts_of("O2", "restart", "store i64 1,")
    assert [fact.expr for fact in step] == [None]
    assert step[0].record["unknown"].startswith("offset 16 in Table, which is only declared here")


@pytest.mark.parametrize("level", ["O0", "O2"])
def test_reading_a_first_member_does_not_make_a_pointer_to_its_type(level):
    loads = facts_of(level, "first_left", "load ptr,")
    assert loads
    assert "double *" not in [str(fact.type) for fact in loads]


def test_a_choice_between_two_members_is_not_named_after_the_one_that_is_known():
    assert [fact.expr for fact in facts_of("O2", "either", "load double,")] in ([], [None])

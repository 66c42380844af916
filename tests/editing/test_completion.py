"""What completion offers at each place. The expected words are those of the Language Reference's grammar."""

import pytest
from editing_support import cursor, module_from
from llvm_judge import complaint

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.editing.completion import complete

TEMPLATE = """\
%pair = type { i32, i32 }
declare i32 @early()
@data = global i32 0
define i32 @f(i32 %n, ptr %p, float %r) {
  %q = alloca i32
  %m = add i32 %n, 1
  LINE
  ret i32 0
}
"""


def offers(typed):
    text = TEMPLATE.replace("LINE", typed)
    found = complete(Analyzer(module_from(text)), *cursor(text, f"{typed}\n  ret", len(typed)))
    return [offer.prefix + offer.text for offer in found.offers]


def is_valid(line):
    return complaint(TEMPLATE.replace("LINE", line)) is None


@pytest.mark.parametrize(
    ("typed", "rest", "count"),
    [
        ("%x = icmp ", "i32 %n, 0", 10),
        ("%x = icmp samesign ", "i32 %n, 0", 10),
        ("%x = fcmp fast ", "float %r, 0.0", 16),
        ("fence ", "", 4),
        ("%x = load i32, ptr %p, ", "4", 1),
        ("%x = zext i32 %n ", "i64", 1),
    ],
)
def test_llvm_takes_each_keyword_that_is_offered(typed, rest, count):
    words = offers(typed)
    assert len(words) == count
    assert [word for word in words if not is_valid(f"{typed}{word} {rest}")] == []


@pytest.mark.parametrize(
    "typed",
    [
        "%x = load i32, ptr %p, align ",
        "%x = alloca i32, align %",
        "call void @f(ptr align ",
        "%x = load i32, ptr addrspace(",
        "%x = add i32 %n ",
        "%x = add i32 %n, 1, ",
    ],
)
def test_nothing_is_offered_where_no_name_or_type_can_stand(typed):
    assert offers(typed) == []


@pytest.mark.parametrize("start", ["%x = load i32, ", "store i32 %n, ", "%x = getelementptr inbounds %pair, "])
def test_pointers_come_first_for_an_address(start):
    assert offers(start)[:3] == ["ptr", "ptr %q", "ptr %p"]
    assert is_valid(start + offers(start + "%")[0])
    assert is_valid(start + offers(start + "@")[0])
    assert offers(start + "ptr ")[:3] == ["%q", "%p", "@data"]


def test_a_result_needs_an_opcode_that_has_one():
    without = {"store", "fence", "ret", "br", "switch", "indirectbr", "resume", "unreachable", "catchret", "cleanupret"}
    assert set(offers("")) - set(offers("%x = ")) == without
    assert offers("%x = tail ") == ["call"]


@pytest.mark.parametrize("start", ["%x = call i32 ", "%x = tail call i32 (ptr, ...) ", "invoke fastcc i32 "])
def test_functions_come_first_for_a_callee(start):
    found = offers(start + "@")
    assert (found[:2], found[-1]) == (["@early", "@f"], "@data")
    assert offers(start + "%")[:2] == ["%q", "%p"]


def test_a_terminator_is_offered_what_it_takes():
    assert offers("br ") == ["label", "i1"]
    assert offers("br i1 true, ") == offers("switch i32 %n, ") == ["label"]
    assert offers("ret ") == ["i32"]


def test_an_argument_is_no_callee():
    assert offers("call void @f(ptr @") == ["@data", "@early", "@f"]
    assert offers("call void @f(i32 %")[:2] == ["%m", "%n"]

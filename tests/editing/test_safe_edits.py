"""Every edit leaves a valid module valid, and one that changes only local names leaves it equivalent."""

import random
import re
from pathlib import Path

import pytest
from editing_support import applied, cursor, fixture, module_from, valid_fixtures
from llvm_judge import complaint, meaning

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.editing import refactorings
from irlens.features.editing.relabelling import substitute
from irlens.features.editing.rename import CannotRename, rename
from irlens.features.navigation.symbols import LOCAL_ROLES, definitions, symbol_at
from irlens.ir.local_names import is_numbered, local_definitions
from irlens.syntax.mentions import Role, mentions
from support import rounds

TOUR = fixture("tour.O2.ll")
SHAPES = fixture("shapes.O2.ll")


def renamed(text, needle, name, offset=0):
    return applied(text, rename(module_from(text), *cursor(text, needle, offset), name))


def places(module):
    """Each mention outside the numbered metadata, with its line and column."""
    for entity in module.entities():
        for mention in mentions(module.buffer, module.line_of(entity), module.last_line_of(entity)):
            line = module.buffer.line_of(mention.token.start)
            yield mention, line, mention.token.start - module.buffer.offset_of(line)


def in_every_function(text, edits):
    analyzer = Analyzer(module_from(text))
    functions = [function for function in analyzer.module.functions() if function.is_definition]
    return applied(text, [each for function in functions for each in edits(analyzer, function)])


def spread_numbers(analyzer, function):
    """A gap after the last parameter or implied name would move the implied ones, so only later names get gaps."""
    body = function.body
    if any(not block.is_labelled for block in body.blocks[1:]) or b"\n  call i" in function.text:
        return []
    skipped = len(function.parameters) + 1
    names = [name for name, _ in local_definitions(function)[skipped:] if is_numbered(name)]
    return substitute(analyzer.module, function, {name: f"%{3 * int(name[1:])}" for name in names})


def test_every_name_in_the_fixtures_leads_to_its_definition():
    for name, text in valid_fixtures().items():
        module = module_from(text)
        distinct = {(m.name, m.role, module.function_at(line)): (m, line, at) for m, line, at in places(module)}
        for mention, line, column in random.Random(name).sample(
            list(distinct.values()), min(len(distinct), rounds(25))
        ):
            if not mention.name.startswith(("@llvm.", "#")):  # These may be left undefined.
                assert definitions(module, symbol_at(module, line, column)), (name, line, mention)


@pytest.mark.fuzz
def test_renames_in_the_fixtures():
    for name, text in valid_fixtures().items():
        module, chance = module_from(text), random.Random(name)
        known_by_name = ("@llvm.", *re.findall(r"\bpersonality ptr (@[\w.]+)", text))
        found = [place for place in places(module) if not place[0].name.startswith(known_by_name)]
        for role in (Role.VALUE, Role.BLOCK, Role.GLOBAL, Role.TYPE, Role.COMDAT):
            of_role = [place for place in found if place[0].role is role]
            for mention, line, column in chance.sample(of_role, min(len(of_role), 1 + rounds(0) // 500)):
                after = applied(text, rename(module, line, column, chance.choice(["fresh.name", 'a "b" é', "1st"])))
                assert after != text
                assert complaint(after) is None, (name, line, mention)
                assert role not in LOCAL_ROLES or meaning(after) == meaning(text), (name, line, mention)


def test_source_names_and_renumbering_keep_the_meaning_of_the_fixtures():
    for name, text in valid_fixtures().items():
        assert meaning(in_every_function(text, refactorings.NAME_FROM_SOURCE.edits)) == meaning(text), name
        assert meaning(in_every_function(text, refactorings.RENUMBER.edits)) == meaning(text), name


def test_renumbering_gives_back_what_the_compiler_printed():
    compiled = {name: text for name, text in valid_fixtures().items() if name.endswith((".O0.ll", ".O2.ll"))}
    spread = {name: in_every_function(text, spread_numbers) for name, text in compiled.items()}
    assert spread["editing/tour.O2.ll"] != TOUR
    for name, text in spread.items():
        assert meaning(text) == meaning(compiled[name]), name
        assert in_every_function(text, refactorings.RENUMBER.edits) == compiled[name], name


def test_source_names_are_fresh():
    text = fixture("tour.O0.ll").replace(
        "  store ptr %0, ptr %3", "  %g.cells = add i8 0, 0\n  store ptr %0, ptr %3", 1
    )
    after = in_every_function(text, refactorings.NAME_FROM_SOURCE.edits)
    assert "%g.cells.1 = load ptr, ptr %g.cells.addr," in after
    assert "@total(ptr noundef %g, i32 noundef %scale)" in after
    assert meaning(after) == meaning(text)


@pytest.mark.parametrize("broken", ["%9 = add i32 %9, 1", "%30 = add i32 %31, 1"], ids=["repeated", "undefined"])
def test_renumbering_is_not_offered_where_it_would_guess(broken):
    analyzer = Analyzer(module_from(TOUR.replace("  ret double %8", f"  {broken}\n  ret double %8")))
    assert list(refactorings.refactorings(analyzer, analyzer.module.function("@total"))) == []


def test_source_names_are_offered_only_where_there_are_some():
    def offered(text):
        analyzer = Analyzer(module_from(text))
        return refactorings.NAME_FROM_SOURCE in refactorings.refactorings(analyzer, analyzer.module.function("@total"))

    assert offered(TOUR)
    assert not offered(TOUR[: TOUR.index("!llvm.dbg.cu")])
    assert not offered(in_every_function(fixture("tour.O0.ll"), refactorings.NAME_FROM_SOURCE.edits))


IMPLIED = """\
define i32 @f(i32, { i8, i8 } noundef) {
  add i32 %0, 1
  br label %4
  %5 = phi i32 [ %3, %2 ]
  extractvalue { i8, i8 } %1, 0
  ret i32 %5
}
"""


@pytest.mark.parametrize(
    ("needle", "written"),
    [("%0", "(i32 %new, {"), ("%1", "noundef %new)"), ("%2", "{\nnew:\n"), ("%3", "%new = add"), ("%4", "\nnew:\n")],
)
def test_a_name_that_was_only_implied_is_written_out(needle, written):
    after = renamed(IMPLIED, needle, "new")
    assert written in after
    assert meaning(after) == meaning(IMPLIED)


def test_a_block_is_renamed_in_block_addresses_and_lists_of_predecessors():
    after = renamed(TOUR, "blockaddress(@run, %2)", "add", len("blockaddress(@run, "))
    assert "[ptr blockaddress(@run, %add), ptr blockaddress(@run, %5)]" in after
    assert "; preds = %add, %1" in after
    assert meaning(after) == meaning(TOUR)


def test_a_type_and_a_value_of_one_name_are_told_apart():
    text = "%x = type { i8 }\ndefine %x @f(%x %x, ptr byval(%x) %p) {\n  store %x %x, ptr %p ; %x\n  ret %x %x\n}\n"
    expected = "%x = type { i8 }\ndefine %x @f(%x %v, ptr byval(%x) %p) {\n  store %x %v, ptr %p ; %x\n  ret %x %v\n}\n"
    assert renamed(text, "%x,", "v") == expected
    assert renamed(text, "%x", "%T") == expected.replace("%x", "%T").replace("%v", "%x").replace("; %T", "; %x")


def test_a_half_written_line_does_not_disturb_the_next():
    text = "%x = type {}\ndefine void @f(%x %x) {\n  %a = add i8 1,\nnext:\n  %b = add i8 1,\n  ret %x %x\n}\n"
    assert "ret %x %v" in renamed(text, "%x)", "v")
    assert "\nlast:\n" in renamed(text, "next", "last")


def test_a_function_takes_its_comdat_along():
    after = renamed(SHAPES, "@_ZNK3geo3Box4areaEv", "area")
    assert "$area = comdat any" in after
    assert complaint(after) is None


def test_a_comdat_is_spelled_out_once_it_has_a_name_of_its_own():
    after = renamed(SHAPES, "$_ZNK3geo3Box4areaEv", "group")
    assert "#3 comdat($group) align 2" in after
    assert complaint(after) is None


@pytest.mark.parametrize(
    ("needle", "name", "reason"),
    [
        ("@visits", "total", "already defined"),
        ("@visits", '@"total"', "already defined"),
        ("@visits", "llvm.mine", "kept for LLVM"),
        ("%17", "18", "is a number"),
        ("%17", "", "empty"),
        ("%17", "x" * 1025, "at most 1024"),
        ("!36", "node", "can be renamed"),
    ],
    ids=lambda value: value[:16],
)
def test_a_rename_that_would_break_the_module_is_refused(needle, name, reason):
    with pytest.raises(CannotRename, match=reason):
        renamed(TOUR, needle, name)


def test_a_value_cannot_take_the_name_of_a_block():
    with pytest.raises(CannotRename, match="%loop is already defined in @total"):
        renamed(renamed(TOUR, "11:", "loop"), "%3 =", "loop")


TRAPS = (Path(__file__).parent / "renames.ll").read_text().partition("COFF.\n")[2]


@pytest.mark.parametrize("address", ["blockaddress(@jump,\n  %3)", "blockaddress\n(\n@jump ; the function\n,\n\n%3\n)"])
def test_a_block_address_over_several_lines_follows_its_block(address):
    text = re.sub(r"blockaddress\(@jump,\s+%3\)", address, TRAPS)
    assert meaning(renamed(text, "%0", "target")) == meaning(text)
    assert meaning(renamed(text, "3:", "last")) == meaning(text)


def test_an_operand_on_a_line_of_its_own_is_renamed():
    text = "define i32 @f(i32 %a) {\n  ret i32\n    %a\n}\n"
    assert renamed(text, "%a", "b") == text.replace("%a", "%b")


@pytest.mark.parametrize(
    ("text", "needle", "reason"),
    [
        (TRAPS, "@objc_retain", "attached call"),
        (TRAPS, "$inline", "rename @inline"),
        ("declare i32 @p(...)\ndefine void @f() personality ptr @p { ret void }", "@p(", "personality"),
        ('module asm "call helper"\ndefine void @helper() { ret void }', "@helper", "assembly"),
        ("$new = comdat any\n@old = private global i8 0", "@old", "would lead the comdat"),
    ],
    ids=lambda value: value[:16],
)
def test_a_name_that_means_something_is_kept(text, needle, reason):
    with pytest.raises(CannotRename, match=reason):
        renamed(text, needle, "new")


def test_the_other_globals_beside_those_can_be_renamed():
    for needle in ("@inline", "@make"):
        assert complaint(renamed(TRAPS, needle, "new")) is None


def test_a_global_is_renamed_in_the_summary():
    text = '@g = external global i8\n^0 = gv: (name: "g")\n'
    assert renamed(text, "@g", "h") == '@h = external global i8\n^0 = gv: (name: "h")\n'

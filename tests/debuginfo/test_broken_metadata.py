"""Metadata that is cyclic, dangling or of the wrong kind ends quietly."""

import random
import re

import pytest
from debug_lookup import CXX, FLANG_19, FORTRAN, RUST, C, info_from

from irlens.debuginfo.spelling import canonical, spell
from irlens.debuginfo.types import Record, innermost
from irlens.features.types.initializers import initializer_text
from irlens.features.types.type_hover import describe_ir_type, describe_source_type
from irlens.features.types.type_records import layouts_json
from irlens.fortran.descriptor import layout_of
from irlens.fortran.type_info import TypeTables
from irlens.ir.module import Module
from irlens.ir.parser import parse_type
from irlens.ir.types import named_type
from support import FIXTURES, rounds


@pytest.mark.parametrize("tag", ["DW_TAG_typedef", "DW_TAG_const_type"])
def test_an_alias_of_itself_is_no_type(tag):
    info = info_from(f'!0 = !DIDerivedType(tag: {tag}, name: "t", baseType: !0)\n')
    assert info.type(0) is None


def test_what_dangles_or_never_ends_is_a_question_mark():
    info = info_from("""
!0 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !99)
!1 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !1)
!2 = !DISubroutineType(types: !{!2, !2, !2})
""")
    assert [spell(info.type(number)) for number in range(3)] == ["? *", "?", "?"]


def test_a_bare_number_is_no_reference_and_no_argument_is_negative():
    info = info_from("""
!0 = !DICompositeType(tag: DW_TAG_array_type, baseType: 0)
!1 = !DILocalVariable(name: "a", arg: -9, type: !0)
""")
    assert (spell(innermost(info.type(0))), info.variable(1).argument) == ("?", None)


def test_more_dimensions_than_a_rank_can_count_make_no_descriptor():
    written = parse_type("{ ptr, i64, i32, i8, i8, i8, i8, [4294967295 x [3 x i64]] }")
    assert layout_of(written, Module(b"")) is None


def test_records_that_hold_each_other_do_not_nest_for_ever():
    info = info_from("""
!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "a", size: 64, elements: !{!1})
!1 = !DIDerivedType(tag: DW_TAG_member, name: "b", baseType: !2, size: 32)
!2 = !DICompositeType(tag: DW_TAG_structure_type, name: "b", size: 32, elements: !{!3})
!3 = !DIDerivedType(tag: DW_TAG_member, name: "a", baseType: !0, size: 32)
""")
    assert [member.name for member in info.type(0).members] == ["b"]
    assert info.type(2).members == ()


def test_cycles_of_scopes_and_inlining_end():
    info = info_from("!0 = !DILexicalBlock(scope: !0)\n!1 = !DILocation(line: 4, scope: !0, inlinedAt: !1)\n")
    assert (info.scope(0).parent, info.location(1).line, info.location(1).inlined_at) == (None, 4, None)


def test_blocks_nest_deeper_than_python_recurses():
    blocks = "".join(f"!{number} = !DILexicalBlock(scope: !{number - 1})\n" for number in range(1, 3000))
    assert info_from('!0 = !DISubprogram(name: "f")\n' + blocks).scope(2999).subprogram.name == "f"


def test_anonymous_members_that_multiply_are_not_all_opened():
    levels = "".join(
        f"!{2 * level} = !DICompositeType(tag: DW_TAG_structure_type, size: {8 * (30 - level)}, "
        f"elements: !{{{', '.join([f'!{2 * level + 1}'] * 40)}}})\n"
        f"!{2 * level + 1} = !DIDerivedType(tag: DW_TAG_member, baseType: !{2 * level + 2}, size: 8)\n"
        for level in range(20)
    )
    info = info_from(f"@g = global i8 1, !dbg !99\n{levels}!99 = !DIGlobalVariable(type: !0)\n")
    assert len(describe_source_type(info.type(0)).table.splitlines()) < 10_000
    assert initializer_text(info.module.global_variable("@g"), info).endswith("…")


def nesting(type_):
    record = innermost(type_)
    return 1 + max((nesting(member.type) for member in record.members), default=0) if isinstance(record, Record) else 0


def mutated(text, count, generator):
    """Some references and numbers point elsewhere."""
    spots = list(re.finditer(r"(?<=[ {])(!\d+|\d+(?=[,)]))", text))
    for spot in sorted(generator.sample(spots, min(len(spots) // 10, 60)), key=lambda spot: -spot.start()):
        others = ["null", "0", "-1", "7", str(2**40), '"text"', "!{}"]
        new = f"!{generator.randrange(count + 5)}" if generator.random() < 0.7 else generator.choice(others)
        text = text[: spot.start()] + new + text[spot.end() :]
    return text


@pytest.mark.fuzz
@pytest.mark.parametrize("fixture", [C, CXX, FORTRAN, FLANG_19, RUST])
def test_every_question_has_an_answer_after_mutation(fixture):
    text = (FIXTURES / "types" / f"{fixture}.ll").read_text()
    count = len(re.findall(r"^!\d+ =", text, re.MULTILINE))
    for seed in range(rounds(8)):
        info = info_from(mutated(text, count, random.Random(seed)))
        types = [type_ for number in range(count) if (type_ := info.type(number))]
        assert types, seed
        for type_ in types:
            assert canonical(type_) and describe_source_type(type_).declaration and nesting(type_) < count, seed
        assert list(layouts_json(types, info)), seed
        for number in range(count):
            info.variable(number), info.location(number)
        tables = TypeTables(info.module, info)
        for ir_type in map(named_type, info.module.type_names()):
            assert describe_ir_type(ir_type, info).declaration and spell(info.from_ir_type(ir_type)), seed
            if record := tables.for_ir_type(ir_type):
                tables.bindings(record), tables.components(record)
        for global_ in info.module.global_variables():
            assert len(initializer_text(global_, info, 200) or "") <= 201, seed

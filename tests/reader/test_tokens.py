import pytest

from irlens.ir.parser import type_at
from irlens.syntax.names import canonical_name, make_name, name_text, strip_comment
from irlens.syntax.tokens import tokenize
from support.reading import read


def kinds(line):
    return [(token.kind.name, token.text) for token in tokenize(line.encode()) if token.kind.name != "PUNCTUATION"]


def test_kinds_of_an_instruction():
    assert kinds('next: %"a;b" = call i32 @f(double -1.5e3) #2, !dbg !7 ; why') == [
        ("LABEL", "next:"),
        ("LOCAL", '%"a;b"'),
        ("WORD", "call"),
        ("TYPE", "i32"),
        ("GLOBAL", "@f"),
        ("TYPE", "double"),
        ("NUMBER", "-1.5e3"),
        ("ATTRIBUTE_GROUP", "#2"),
        ("METADATA_NAME", "!dbg"),
        ("METADATA_REF", "!7"),
        ("COMMENT", "; why"),
    ]


def test_a_field_is_not_a_label():
    assert kinds('!DIFile(filename: "@a")') == [
        ("METADATA_NAME", "!DIFile"),
        ("FIELD", "filename:"),
        ("STRING", '"@a"'),
    ]


def test_spans_count_bytes():
    assert [(token.start, token.end) for token in tokenize('@"é" = x'.encode())] == [(0, 5), (6, 7), (8, 9)]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ('%"plain"', "%plain"),
        ('%"\\70lain"', "%plain"),
        ("%007", "%7"),
        ('%"7"', '%"7"'),
        ("@a$b", '@"a$b"'),
        ('@"é"', '@"\\C3\\A9"'),
        ('@"\\c3\\a9"', '@"\\C3\\A9"'),
    ],
)
def test_a_name_has_one_spelling(written, name):
    assert canonical_name(written) == name


def test_names_convert_to_and_from_text():
    assert make_name("@", 'é "x"') == '@"\\C3\\A9 \\22x\\22"'
    assert name_text('@"\\C3\\A9 \\22x\\22"') == 'é "x"'


def test_a_semicolon_in_a_string_starts_no_comment():
    assert strip_comment('c"a;b" ; "c"') == 'c"a;b" '


def test_the_token_at_a_cursor():
    module = read("call void @f(ptr %x)")
    assert [module.token_at(offset).text for offset in (10, 12, 13, 19, 20)] == ["@f", "@f", "ptr", "%x", ")"]


def test_the_type_at_a_column():
    parsed, end = type_at(b"  %a = alloca [2 x {i8,ptr}], align 8", 14)
    assert (parsed.text, end) == ("[2 x { i8, ptr }]", 28)


def test_occurrences_are_whole_names_outside_strings_and_comments():
    module = read('@g = global ptr @"g" ; @g\n@gg = global [2 x i8] c"@g"\n@h = global [2 x ptr] [ptr @g.1, ptr @g]')
    assert [(module.buffer.line_of(t.start), t.text) for t in module.occurrences("@g")] == [
        (0, "@g"),
        (0, '@"g"'),
        (2, "@g"),
    ]


def test_occurrences_of_a_label_include_its_definition():
    module = read("define void @f() {\n  br label %1\n1:\n  br label %11\n11:\n  ret void\n}")
    assert [token.text for token in module.occurrences("%1")] == ["%1", "1:"]


@pytest.mark.parametrize("name", ["", "@", '@""', "%"])
def test_an_empty_name_is_not_found(name):
    assert list(read("@x = global i8 0\r\n%y:\n").occurrences(name)) == []

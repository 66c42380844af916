"""Broken text, edits, and files as people have them."""

import pytest

from irlens.ir import types
from irlens.ir.metadata import written_number
from irlens.ir.module import Module
from irlens.syntax.limits import MAX_NESTING
from irlens.syntax.sniff import looks_like
from support import FIXTURES
from support.reading import EVERY_FORM, body_of, everything_read, faults, read

TWO = """define i32 @f(i32 %a) {
  %b = add i32 %a, 1
  ret i32 %b
}
define void @g() !dbg !0 {
  ret void
}
!0 = !{}
"""


def replace(module, old, new):
    start = module.buffer.data.index(old.encode())
    module.edit(start, start + len(old), new.encode())


@pytest.mark.parametrize(
    "whole",
    [
        '%x = tail call ptr @"f g"(ptr nonnull getelementptr ([2 x i8], ptr @s, i64 1), <2 x i8> <i8 1, i8 2>)',
        "%x = phi { i8, ptr } [ undef, %a ]",
        "#dbg_value(ptr %p, !1, !DIExpression(), !2)",
        "switch i8 %v, label %a [ i8 1, label %b ]",
    ],
)
def test_a_half_typed_line_costs_that_line_alone(whole):
    for length in range(1, len(whole)):
        body = body_of(f"  call void @before()\n  {whole[:length]}\n  %after = load i8, ptr %p\n  ret void")
        assert [(i.line, i.opcode) for i in body.instructions if i.line != 2] == [(1, "call"), (3, "load"), (4, "ret")]
        assert body.at_line(2).last_line == 2


def test_an_unreadable_line_keeps_its_result_and_says_why():
    broken = body_of("  %x = add i32 %a %b\n  ret void").definitions["%x"]
    assert (broken.opcode, broken.error) == ("error", "expected ',', found '%b'")


def test_a_broken_header_keeps_its_body_and_first_parameters():
    module = read(TWO.replace("i32 %a)", "i32 %a, i3x"))
    function = module.function("@f")
    assert [parameter.name for parameter in function.parameters] == ["%a"]
    assert [i.opcode for i in function.body.instructions] == ["add", "ret"]
    assert [line for line, _, _ in faults(module)] == [0]


def test_a_body_without_its_brace_ends_at_the_next_entity():
    module = read(TWO.replace("\n}", ""))
    assert [(f.line_count, f.is_closed) for f in module.functions()] == [(3, False), (2, False)]
    assert module.metadata.has(0)


def test_faults_at_the_top_level():
    module = read(
        "@a = global i32\n@b = global i32 1 2\nsome stray\ntext\n%t = type { i8\n!0 = !{!1 !2}\n!1 = !{}\nmore"
    )
    assert [(line, last) for line, last, _ in faults(module)] == [(0, 0), (1, 1), (4, 4), (5, 5), (7, 7)]
    assert module.metadata.node(1).items == ()


def test_an_edit_in_a_body_leaves_the_rest_alone():
    module = read(TWO)
    f, g, node = module.function("@f"), module.function("@g"), module.metadata.node(0)
    body = g.body
    replace(module, "  ret i32", "  %c = add i32 %b, 2\n  ret i32")
    assert (module.generation, module.revision) == (0, 1)
    assert module.function("@f").stamp != f.stamp
    assert "%c" in module.function("@f").body.definitions
    assert (module.function("@g").body, module.metadata.node(0)) == (body, node)
    assert (module.line_of(g), module.metadata.line_of(0)) == (5, 8)


@pytest.mark.parametrize(("old", "new"), [("%a)", "%z)"), ("!{}", "!{!0}"), ("ret i32 %b", "}"), ("%b =", "define")])
def test_any_other_edit_starts_a_generation(old, new):
    module = read(TWO)
    stamp = module.function("@g").stamp
    replace(module, old, new)
    assert (module.generation, module.function("@g").stamp) == (1, stamp)


def test_an_edit_out_of_range_is_refused():
    with pytest.raises(ValueError, match="not a range"):
        read(TWO).edit(5, 10_000, b"")


def each_line(change):
    return lambda data: b"\n".join(map(change, data.split(b"\n")))


VARIANTS = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "no indentation": each_line(bytes.lstrip),
    "all indented": each_line(lambda line: b"\t" + line),
    "no final newline": bytes.rstrip,
    "annotated": each_line(lambda line: line + b'  ; a[i] = "x: { int'),
    "not UTF-8": each_line(lambda line: line + b" ; caf\xe9"),
    "lit test": each_line(lambda line: line or b"; CHECK: define void @f() { [[X:%.*]] = type }"),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("path", [EVERY_FORM, FIXTURES / "core/classes.O2.ll"], ids=lambda path: path.name)
def test_a_variant_reads_as_the_clean_file(path, variant):
    data = path.read_bytes()
    assert everything_read(Module(VARIANTS[variant](data))) == everything_read(Module(data))


def test_bytes_that_are_not_utf8_are_kept_in_strings_and_names():
    module = Module(b'@"\xe9" = constant [1 x i8] c"\xe9"')
    assert module.global_variable('@"\\E9"').initializer == b"\xe9"


LOG = """; *** IR Dump After SROAPass on [module] ***
define void @f() #0 {
  ret void, !dbg !1
}
attributes #0 = { cold }
!1 = !{!"first !1"}
; *** IR Dump After LoopRotatePass on loop %l in function f ***
; Preheader:
  $rax = COPY %1:gr64, debug-location !1
*** IR Dump Before Early CSE (early-cse) ***
define void @f() #0 {
  ret void, !dbg !1
}
; *** IR Dump After DCEPass on [module] ***
define void @f() #0 {
  ret void, !dbg !1
}
attributes #0 = { hot }
!1 = !{!"last"}
"""


def test_a_log_lists_its_dumps():
    module = read(LOG)
    assert [(dump.line, dump.pass_name) for dump in module.dumps] == [
        (0, "SROAPass"),
        (6, "LoopRotatePass"),
        (9, "Early CSE (early-cse)"),
        (13, "DCEPass"),
    ]
    assert [module.line_of(entity) for entity in module.definitions("@f", 15)] == [14]
    assert faults(module) == []


def test_a_dump_never_resolves_numbers_from_another():
    module = read(LOG)
    numbers = [function.body.instructions[0].dbg for function in module.functions()]
    assert [node and node.items for node in map(module.metadata.node, numbers)] == [("first !1",), None, ("last",)]
    assert [list(module.attributes(f.attributes)) for f in module.functions()] == [["cold"], [], ["hot"]]
    assert [written_number(number) for number in numbers] == [1, 1, 1]
    assert module.node_number(1, 15) == numbers[2]


def test_a_snippet_is_told_from_a_whole_module():
    assert read(TWO.replace("!0 = !{}", "")).lacks_metadata
    assert not read(TWO).lacks_metadata
    assert not read('@s = constant [3 x i8] c" !1" ; see !2').lacks_metadata


@pytest.mark.parametrize(
    "line",
    [
        "%a = alloca " + "[1 x " * 5000,
        "%a = alloca i8" + "*" * 5000,
        "%a = alloca " + "{" * 5000,
        "ret i8 " + "add (i8 " * 5000,
        "ret i8 " + "splat (i8 " * 5000,
        "ret void, !a " + "!{" * 5000,
        "call void @f(" + "metadata " * 5000,
    ],
    ids=lambda line: line[:20],
)
def test_deep_nesting_is_refused_by_naming_the_limit(line):
    assert f"limit of {MAX_NESTING}" in body_of(line).instructions[0].error


def test_nesting_up_to_the_limit_is_read():
    assert body_of("%a = alloca " + "{" * MAX_NESTING + "i8" + "}" * MAX_NESTING).errors == []


def test_a_very_long_number_is_refused_by_naming_the_limit():
    assert "limit of 100000 digits" in body_of("ret i8 " + "9" * 100_001).instructions[0].error


def test_types_without_a_size():
    module = read(
        "%a = type { %b }\n%b = type { [2 x %a] }\n%c = type %c\n%d = type opaque\n%e = type { <vscale x 1 x i8> }"
    )
    assert [module.layout.size(types.named_type(name)) for name in module.type_names()] == [None] * 5


def test_a_long_chain_of_named_types_has_a_size():
    module = read("\n".join(f"%t{n} = type {{ i8, %t{n + 1} }}" for n in range(3000)) + "\n%t3000 = type { i8 }")
    assert module.layout.size(types.named_type("%t0")) == 3001


@pytest.mark.parametrize(
    ("data", "verdict"),
    [
        (b" \n", "empty"),
        (b"\x7fELF\x02\x01\0\0", "binary data"),
        (b"BC\xc0\xde5\x14", "LLVM bitcode"),
        (b"module {\n  func.func @f() {\n    %0 = arith.constant 1 : i32\n  }\n}", "MLIR"),
        (b"llvm.func @f() {\n  llvm.return\n}", "MLIR"),
        (b"#include <stdio.h>\n#define N 3\n", "C or C++ source"),
        (b"int main(void) {\n  return 0;\n}\n", "C or C++ source"),
        (b"void f(void) {\n  call.func = 0;\n}\n", "C or C++ source"),
        (b"module m\n  implicit none\nend module\n", "Fortran source"),
        (b"\t.text\nmain:\n\tret\n", "assembly"),
        (b"Dear reader,\nhello.\n", "text that is not IR"),
        (b"; a\r@g = global i8 0\r", "text whose lines end in CR alone, not in LF or CRLF"),
        (b"; only a comment\n", None),
        (b"  %x = add i32 %a, 1\n", None),
        (b"int f(void);\ndefine void @f() {\n", None),
        (b"define", None),
    ],
)
def test_what_a_file_looks_like(data, verdict):
    assert looks_like(data) == verdict

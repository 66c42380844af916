"""Common slips give one error that names the cause. LLVM judges each text, and what each fix makes of it."""

import pytest
from editing_support import applied, covered, errors_in, findings_in, fixture
from llvm_judge import complaint

from irlens.checks import run
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from irlens.settings import Settings
from support import FIXTURES

TOUR = fixture("tour.O2.ll")


def function(body):
    return f"define i32 @f(i32 %a, ptr %p) {{\n{body}\n}}\n"


def only_error(text):
    assert complaint(text)
    [error] = errors_in(text)
    return error


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('@s = constant [3 x i8] c"ab\\00\n@t = global i32 0\n', "lacks its closing quote"),
        ('source_filename = "a.c\n', "lacks its closing quote"),
        ('!0 = !DIFile(filename: "a.c, directory: "x")\n', "lacks its closing quote"),
        (function(' call void asm "nop, ""()\n ret i32 0'), "lacks its closing quote"),
        (function(" %x = load ptr %p\n ret i32 0"), "before LLVM 3.7"),
        (function(" %x = getelementptr inbounds ptr %p, i64 1\n ret i32 0"), "before LLVM 3.7"),
        (function(" %x = load i32 i32* %p\n ret i32 0"), "expected ','"),
        (function(" %0 = add i32 1, 1\n ret i32 0"), "the entry block has no label"),
        (function(" add i32 1, 1\n %1 = add i32 1, 1\n ret i32 0"), "an earlier add has no name"),
        (function(" %1 = add i32 1, 1\n %1 = add i32 1, 1\n ret i32 0"), "free, such as %2"),
        ("define void @f(i32) {\n0:\n ret void\n}\n", "a parameter has no name"),
        (function(" %x = icmp lt i32 %a, 1\n ret i32 0"), "slt"),
        (function(" %x = load i32, ptr @p\n ret i32 0"), "did you mean %p?"),
        (function(" // why\n ret i32 0"), "a comment starts with ';'"),
        ("%x = add i32 1, 2\nret i32 %x\n", "must be inside a function"),
        (function(" ret i32 0\n}"), "closes no function"),
        ("Dear reader,\nthis is a letter.\n", "no line starts a function"),
    ],
)
def test_the_message_names_the_cause(text, cause):
    assert cause in only_error(text).message


@pytest.mark.parametrize(
    "line",
    ["load i32* %p", "getelementptr inbounds { i32, i8 }* %p, i64 1", "store i8 0, i8* getelementptr ([1 x i8]* @g)"],
)
def test_an_address_as_llvm_3_printed_it_is_a_note(line):
    text = function(f" {line}\n ret i32 0")
    assert complaint(text)
    [note] = findings_in(text)
    assert (note.code, "before LLVM 3.7" in note.message) == ("llvm-version", True)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("= load i32, ptr @visits", "= laod i32, ptr @visits"),
        ("= getelementptr", "= getelemntptr"),
        ("= fadd", "= FADD"),
        ("store i32", "stor i32"),
        ("ret double", "return double"),
        ("tail call", "tial call"),
        ("\n11:", "\n11"),
        ("\n7:", "\n7"),
        ("\n3:", "\n3"),
        ("\n3:", "\n%3:"),
        ("\n11:", "\n%11:"),
        ("%17 = fadd", "17 = fadd"),
        ("%17 = fadd", "%17 fadd"),
        ("fadd double %13, %16", "fadd double %13, double %16"),
        ("ptr @visits", "ptr %visits"),
    ],
)
def test_the_fix_gives_back_what_the_compiler_printed(right, wrong):
    text = TOUR.replace(right, wrong, 1)
    assert applied(text, only_error(text).fixes[0].replacements) == TOUR


@pytest.mark.parametrize(
    "body",
    [
        "entry\n ret i32 0",
        "start\n br label %end\nend:\n %x = phi i32 [ 1, %start ]\n ret i32 %x",
        " switch i32 %a, label %load.done [\n ]\nload.done ; why\n ret i32 0",
        ' br label %"a b"\n"a b"\n ret i32 0',
    ],
)
def test_a_label_without_its_colon(body):
    error = only_error(function(body))
    assert "lacks its colon" in error.message
    assert complaint(applied(function(body), error.fixes[0].replacements)) is None


def test_a_broken_line_does_not_hide_the_slips_after_it():
    text = function(" %x = lod i32, ptr %p\n stor i32 1, ptr %p\n return i32 %x")
    errors = errors_in(text)
    assert [covered(text, error.span) for error in errors] == ["lod", "stor", "return"]
    assert complaint(applied(text, [error.fixes[0].replacements[0] for error in errors])) is None


@pytest.mark.parametrize(
    "text",
    [
        function(" ret i32 0, !note !9"),
        'source_filename = "a.c"\ndefine void @f() !dbg !9 {\n ret void\n}\n',
        "define void @f() #0 {\n ret void, !note !9\n}\nattributes #0 = { cold }\n",
        "@g = global i32 0, !note !9\n",
    ],
)
def test_a_whole_module_that_lacks_a_node_is_no_snippet(text):
    assert "'!9'" in complaint(text)
    assert [(each.code, covered(text, each.span)) for each in findings_in(text)] == [("undefined-name", "!9")]


def test_a_function_that_was_cut_out_with_one_node_is_a_snippet():
    text = "define void @f() #0 {\n store i32 0, ptr @g, !tbaa !5\n ret void\n}\n"
    assert [each.code for each in findings_in(text)] == ["excerpt"]


@pytest.mark.parametrize(
    ("call", "declaration"),
    [
        (
            "call fastcc noundef zeroext i8 @g(i16 noundef signext 1, i32 inreg 2, ptr nonnull align 4 %p)",
            "declare fastcc zeroext i8 @g(i16 signext, i32 inreg, ptr)",
        ),
        (
            'call void @g(ptr writable sret(%"a b") align 8 %p, ptr noundef byval({ i8, [2 x i8] }) align 4 %p)',
            'declare void @g(ptr sret(%"a b") align 8, ptr byval({ i8, [2 x i8] }) align 4)',
        ),
        ("call cc 10 void @g(ptr nest %p)", "declare cc 10 void @g(ptr nest)"),
        ("call nnan spir_func float @g()", "declare spir_func float @g()"),
        ("call noalias ptr (i8, ...) @g(i8 zeroext 1, i8 signext 2)", "declare ptr @g(i8 zeroext, ...)"),
        ("call addrspace(1) void @g()", "declare void @g() addrspace(1)"),
    ],
)
def test_a_declaration_passes_values_as_the_call_does(call, declaration):
    text = '%"a b" = type { i64 }\n' + function(f" {call}\n ret i32 0")
    mended = applied(text, only_error(text).fixes[-1].replacements)
    assert declaration in mended.splitlines()
    assert complaint(mended) is None


@pytest.mark.parametrize("wrong", ["%7", "%77", "%11"], ids=["no predecessor", "no block", "twice"])
def test_an_entry_that_names_the_wrong_block_is_one_error(wrong):
    text = TOUR.replace("[ %18, %11 ]", "[ %18, %99 ]").replace(
        "[ 0, %5 ], [ %18, %99 ]", f"[ %18, %11 ], [ 0, {wrong} ]"
    )
    relabel, drop, *_ = only_error(text).fixes
    assert "[ %18, %11 ], [ 0, %5 ]" in applied(text, relabel.replacements)
    assert complaint(applied(text, relabel.replacements)) is None
    assert "phi i64 [ %18, %11 ]\n" in applied(text, drop.replacements)


def test_the_entries_of_a_deleted_block_are_dropped_together():
    phis = " %x = phi i32 [ 1, %gone ], [ 2, %0 ]\n %y = phi i32 [ 3, %0 ], [ 4, %gone ]"
    text = function(f" br label %end\nend:\n{phis}\n ret i32 0")
    [drop] = only_error(text).fixes
    assert complaint(applied(text, drop.replacements)) is None


@pytest.mark.parametrize(("off", "code"), [("", "index-range"), ("index-range", "descriptor-dimension")])
def test_a_dimension_that_a_descriptor_lacks_is_one_finding(off, code):
    original = (FIXTURES / "descriptors" / "contents.O0.ll").read_text()
    at = original.index(", 7, 1, 0", original.index("define void @_QMcontentsPin_array_of_records"))
    text = original[:at] + original[at:].replace(", 7, 1, 0", ", 7, 2, 0", 1)
    assert "invalid indices for insertvalue" in complaint(text)
    module, settings = Module(text.encode()), Settings(rules={off: "off"})
    found = run.check_function(Analyzer(module, settings), module.function("@_QMcontentsPin_array_of_records"))
    [finding] = [each for each in run.select(found, module, settings) if not each.faded]
    assert finding.code == code
    assert "the descriptor has rank 2" in finding.message

"""Each rule, on flang's own output with one thing changed."""

import re

import pytest
from breaking import HEADER, broken, findings, fixed, text_of

ALLOCATE = "define void @_QMcontentsPinline_global"  # allocate(table(n, 0:2, -n:n)), of real(8)
COMPONENT = "define void @_QMcontentsPin_array_of_records"  # allocate(grids(k)%rho(n, 3))
BY_RUNTIME = "define void @_QMcontentsPby_runtime"  # allocate(g%view(2:n)), a pointer
SCALAR = "define void @_QMcontentsPscalar"
LOCAL = "define void @_QMcontentsPthrough_loop"  # allocate(a(7))
INQUIRIES = "define i32 @_QMcontentsPinquiries"
TABLE, WORLD = "@_QMcontentsEtable =", "@_QMcontentsEworld ="

# The variant, where, what is changed to what, the rule, and the message. The fix undoes the change.
REPAIRABLE = [
    (
        "O0",
        ALLOCATE,
        "i8 3, i8 28",
        "i8 2, i8 28",
        "rank",
        "table is declared with rank 3, but this descriptor says rank 2",
    ),
    ("O0", ALLOCATE, "i8 28", "i8 10", "type", "table is declared real(8), but this descriptor says integer(8)"),
    ("O0", ALLOCATE, "i8 28", "i8 27", "type", "table is declared real(8), but this descriptor says real(4)"),
    (
        "O0",
        ALLOCATE,
        "i64 8, i32",
        "i64 4, i32",
        "elem-len",
        "real(8), which takes 8 bytes, but this descriptor says 4",
    ),
    (
        "O0",
        ALLOCATE,
        "i8 28, i8 2",
        "i8 28, i8 1",
        "attribute",
        "table is declared allocatable, but this descriptor says pointer",
    ),
    ("O0", ALLOCATE, "20240719", "1", "version", "version is 20240719, but this one says 1"),
    ("O0", ALLOCATE, "i8 2, i8 0", "i8 2, i8 1", "addendum", "an addendum follows, but it ends after 96 bytes"),
    ("O0", ALLOCATE, "i32 96,", "i32 72,", "copy", "a descriptor of rank 3 takes 96 bytes, but this copies only 72"),
    (
        "O0",
        ALLOCATE,
        "i32 96,",
        "i32 120,",
        "copy",
        "this copies 120 bytes, but its destination is a descriptor of rank 3",
    ),
    ("O0", COMPONENT, "i32 72,", "i32 96,", "copy", "this copies 96 bytes"),
    ("O0", COMPONENT, "i8 28", "i8 9", "type", "grids(k)%rho is declared real(8)"),
    (
        "O0",
        COMPONENT,
        "i64 8, 7, 0, 2",
        "i64 4, 7, 0, 2",
        "stride",
        "needs a stride of 8 bytes, but this descriptor says 4",
    ),
    ("O0", SCALAR, "i8 9, i8 2", "i8 9, i8 1", "attribute", "g%count is declared allocatable"),
    ("O0", SCALAR, "i8 0, i8 9", "i8 1, i8 9", "rank", "g%count is declared with rank 0"),
    ("O0", LOCAL, "malloc(i64 56)", "malloc(i64 48)", "stride", "elements take 56 bytes, but this asks for 48"),
    (
        "O0",
        LOCAL,
        "i64 7, i64 8]",
        "i64 7, i64 16]",
        "stride",
        "needs a stride of 8 bytes, but this descriptor says 16",
    ),
    (
        "O0",
        "Pdynamic_source",
        "i8 42, i8 0, i8 1",
        "i8 42, i8 0, i8 0",
        "addendum",
        "derived type, which needs an addendum",
    ),
    (
        "O0",
        "Pdynamic_source",
        "i64 16, i32",
        "i64 8, i32",
        "elem-len",
        "type(circle) takes 16 bytes, but this descriptor says 8",
    ),
    ("O0", TABLE, "i8 3, i8 28", "i8 4, i8 28", "rank", "table is declared with rank 3"),
    ("O0", TABLE, "i8 28, i8 2", "i8 28, i8 1", "attribute", "table is declared allocatable"),
    ("O0", WORLD, "i8 27", "i8 9", "type", "world%view is declared real(4), but this descriptor says integer(4)"),
    (
        "O0",
        "!DISubrange(count: !DIExpression",
        "plus_uconst, 32",
        "plus_uconst, 40",
        "debug-info",
        "the extent of dim 1 is at offset 32, but the debug info reads it from 40, the stride of dim 1",
    ),
    ("O2", ALLOCATE, "<i8 3,", "<i8 2,", "rank", "table is declared with rank 3"),
    ("O2", COMPONENT, "i8 28", "i8 10", "type", "grids(k)%rho is declared real(8)"),
    ("O2", COMPONENT, "i8 28, i8 2", "i8 28, i8 1", "attribute", "grids(k)%rho is declared allocatable"),
    ("O2", COMPONENT, "store i64 8,", "store i64 4,", "elem-len", "takes 8 bytes, but this descriptor says 4"),
    ("O2", COMPONENT, "20240719", "7", "version", "this one says 7"),
    ("O0-bare", ALLOCATE, "i8 3, i8 28", "i8 4, i8 28", "rank", "has room for 3 dimensions, but says rank 4"),
    ("O0-bare", ALLOCATE, "i64 8, i32", "i64 4, i32", "elem-len", "real(8) takes 8 bytes, but this descriptor says 4"),
    ("O0-bare", COMPONENT, "i8 28, i8 2", "i8 28, i8 1", "attribute", "rho is declared allocatable"),
    ("O0-bare", COMPONENT, "i64 8, 7, 0, 2", "i64 4, 7, 0, 2", "stride", "needs a stride of 8 bytes"),
    ("O2-bare", COMPONENT, "store i64 8,", "store i64 4,", "elem-len", "real(8) takes 8 bytes"),
    ("O0-bare", TABLE, "20240719", "0", "version", "this one says 0"),
    ("O0-flang19", ALLOCATE, "i8 3, i8 28", "i8 2, i8 28", "rank", "table is declared with rank 3"),
    ("O0-flang19", ALLOCATE, "20180515", "1", "version", "version is 20180515, but this one says 1"),
]

# No value is certainly the right one.
UNREPAIRABLE = [
    (
        "O0",
        BY_RUNTIME,
        ", i32 0, i64 2,",
        ", i32 1, i64 2,",
        "dimension",
        "sets the bounds of dimension 2 (index 1), but g%view has rank 1",
    ),
    (
        "O0",
        BY_RUNTIME,
        "PointerSetBounds",
        "AllocatableSetBounds",
        "attribute",
        "g%view is a pointer, but _FortranAAllocatableSetBounds is for an allocatable",
    ),
    (
        "O0",
        "Pwith_status",
        "AllocatableAllocate(",
        "PointerAllocate(",
        "attribute",
        "a is allocatable, but _FortranAPointerAllocate is for a pointer",
    ),
    (
        "O0",
        INQUIRIES,
        "i32 7, i64 1, i32 1",
        "i32 7, i64 2, i32 1",
        "dimension",
        "addresses dimension 3 (index 2), but the descriptor has rank 2",
    ),
    (
        "O0",
        COMPONENT,
        ", 7, 1, 0",
        ", 7, 2, 0",
        "dimension",
        "writes dimension 3 (index 2), but the descriptor has rank 2",
    ),
    ("O0", INQUIRIES, "load i64", "load i32", "field", "takes 8 bytes, but this reads 4 (i32)"),
    ("O0", "Psections", "load i8", "load i32", "field", "takes 1 byte, but this reads 4 (i32)"),
    ("O0-bare", ALLOCATE, "i8 28", "i8 99", "type", "but this descriptor says 99"),
    ("O0-bare", LOCAL, "i8 28, i8 2", "i8 28, i8 5", "attribute", "but this descriptor says 5"),
    (
        "O0-flang19",
        "Pforgotten",
        f"load {{ {HEADER}, [1 x [3 x i64]] }}",
        f"load {{ {HEADER} }}",
        "copy",
        "takes 48 bytes, but this loads only 24",
    ),
]


def name(case):
    return f"{case[4]}-{case[0]}-{re.split('[PE]', case[1])[-1]}-{case[3]}"


def only_finding(case):
    variant, after, old, new, rule, message = case
    original = text_of(f"descriptors/contents.{variant}.ll")
    text, line = broken(original, after, old, new)
    found = findings(text)
    assert [(each.code, each.span.line) for each in found] == [(f"descriptor-{rule}", line)]
    assert message in found[0].message
    return original, text, found[0]


@pytest.mark.parametrize("case", REPAIRABLE, ids=name)
def test_one_diagnostic_at_the_cause_whose_fix_undoes_it(case):
    original, text, finding = only_finding(case)
    assert fixed(text, finding) == original


@pytest.mark.parametrize("case", UNREPAIRABLE, ids=name)
def test_one_diagnostic_without_a_fix(case):
    assert only_finding(case)[2].fixes == ()


def test_it_gives_the_statement_and_the_declaration():
    source = text_of("descriptors/contents.f90").split("\n")
    finding = only_finding(REPAIRABLE[0])[2]
    (related,) = finding.related
    assert "allocate(table(" in source[finding.source.line - 1]
    assert "allocatable :: table" in source[related.source.line - 1]
    assert related.message == "declared as real(8), allocatable :: table(:,:,:)"


def test_a_later_stride_follows_from_the_earlier_extents():
    text = text_of("descriptors/contents.O0.ll")
    stride = re.compile(r"i64 %\d+, 7, 1, 2").search(text, text.index(COMPONENT))[0]
    (finding,) = findings(broken(text, COMPONENT, stride, "i64 8, 7, 1, 2")[0])
    assert finding.message == "dimension 2 of this allocation needs a stride of 8*n bytes, but this descriptor says 8"


@pytest.mark.parametrize(("after", "variable"), [(LOCAL, "a"), (TABLE, "table")])
def test_debug_info_for_another_rank(after, variable):
    """The variable is given the type of the rank-2 component."""
    text = text_of("descriptors/contents.O0.ll")
    wrong = re.search(r'name: "rho",[^\n]*?baseType: (!\d+)', text)[1]
    if variable == "a":
        number = re.compile(r"#dbg_declare\(ptr %\d+, (!\d+)").findall(text, text.index(after))
        nodes = (re.search(rf"^{each} = .*", text, re.MULTILINE)[0] for each in number)
        node = next(each for each in nodes if 'name: "a"' in each)
    else:
        node = re.search(r'^.*DIGlobalVariable\(name: "table".*', text, re.MULTILINE)[0]
    found = findings(text.replace(node, re.sub(r"type: !\d+", f"type: {wrong}", node)))
    assert [each.code for each in found] == ["descriptor-debug-info"]
    assert f"{variable} has rank" in found[0].message and found[0].message.endswith("bounds of rank 2")


def test_unallocated_without_debug_info():
    text = re.sub(
        r", !dbg !\d+| !dbg !\d+|^ +#dbg_.*\n|^!.*\n", "", text_of("descriptors/unallocated.O0.ll"), flags=re.M
    )
    assert [each.code for each in findings(text)] == ["descriptor-unallocated"]


def test_a_small_allocation_is_fixed_to_the_size_of_its_type():
    text = text_of("descriptors/sizeof.O0.ll")
    (finding,) = findings(text)
    assert "@malloc(i64 noundef 40)" in fixed(text, finding)
    assert findings(fixed(text, finding)) == []

"""What memory keeps, and what it must forget. A constant that may have changed would be a wrong answer."""

import pytest
from asking import constant_here

DECLARATIONS = """
@counter = global i32 5
@limit = constant i32 9
@replaceable = weak constant i32 9
declare void @unknown()
declare void @takes(ptr)
declare void @looks(ptr readonly captures(none))
declare void @pure(ptr) memory(none)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
"""


def loaded_after(between, slot="%slot", name="f"):
    """What a load of the slot gives, after a store of 1 to it and then these lines."""
    return constant_here(f"""{DECLARATIONS}
define void @{name}(ptr %other, ptr noalias %own, i64 %i, i1 %c) {{
entry:
  %slot = alloca [4 x i32]
  %spare = alloca [4 x i32]
  store i32 1, ptr {slot}
  {between}
  %value = load i32, ptr {slot} ; here
  ret void
}}""")


@pytest.mark.parametrize(
    ("slot", "between"),
    [
        ("%slot", "call void @unknown()"),
        ("%slot", "store i32 2, ptr %other"),
        ("%slot", "call void @looks(ptr %slot)"),
        ("%slot", "%next = getelementptr i32, ptr %slot, i64 1\nstore i32 2, ptr %next"),
        ("%own", "store i32 2, ptr %other"),
        ("@counter", "store i32 2, ptr %slot"),
        ("@counter", "call void @pure(ptr @counter)"),
        ("%slot", "br i1 %c, label %a, label %b\na:\nstore i32 1, ptr %slot\nbr label %b\nb:"),
        ("%slot", "br i1 false, label %a, label %b\na:\nstore i32 2, ptr %slot\nbr label %b\nb:"),
        ("%slot", "br label %a\na:\nstore i32 2, ptr %spare\nbr i1 %c, label %a, label %b\nb:"),
    ],
)
def test_kept(slot, between):
    assert loaded_after(between, slot) == 1


@pytest.mark.parametrize(
    ("slot", "between"),
    [
        ("%slot", "call void @takes(ptr %slot)"),
        ("%slot", "store ptr %slot, ptr %other\ncall void @unknown()"),
        ("%slot", "%any = getelementptr i32, ptr %slot, i64 %i\nstore i32 2, ptr %any"),
        ("%slot", "%either = select i1 %c, ptr %slot, ptr %spare\nstore i32 2, ptr %either"),
        ("%slot", "call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %other, i64 %i, i1 false)"),
        ("%slot", "%old = atomicrmw add ptr %slot, i32 1 seq_cst"),
        ("%slot", "store i32 2, ptr"),
        ("%other", "store i32 2, ptr @counter"),
        ("@counter", "store i32 2, ptr %other"),
        ("@counter", "call void @unknown()"),
        ("%slot", "br i1 %c, label %a, label %b\na:\nstore i32 2, ptr %slot\nbr label %b\nb:"),
        ("%slot", "br label %b\na:\nstore i32 2, ptr %slot\nbr label %b\nb:\nbr i1 %c, label %a, label %d\nd:"),
        (
            "%slot",  # a cycle with two entries is no natural loop
            "br i1 %c, label %a, label %b\na:\nbr i1 %c, label %b, label %d\n"
            "b:\nstore i32 2, ptr %slot\nbr label %a\nd:",
        ),
    ],
)
def test_forgotten(slot, between):
    assert loaded_after(between, slot) is None


def test_a_fill_and_a_copy_move_bytes():
    between = (
        "call void @llvm.memset.p0.i64(ptr %spare, i8 1, i64 16, i1 false)\n"
        "call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %spare, i64 2, i1 false)"
    )
    assert loaded_after(between) == 0x0101


@pytest.mark.parametrize(
    ("function", "variable", "expected"),
    [("f", "@limit", 9), ("f", "@counter", None), ("main", "@counter", 5), ("f", "@replaceable", None)],
)
def test_an_initialiser_is_assumed_only_where_it_must_hold(function, variable, expected):
    text = f"{DECLARATIONS}\ndefine void @{function}() {{\n%value = load i32, ptr {variable} ; here\nret void\n}}"
    assert constant_here(text) == expected


@pytest.mark.parametrize(("layout", "expected"), [("e", 4), ("E", 1)])
def test_byte_order(layout, expected):
    text = f"""target datalayout = "{layout}"
define void @f() {{
  %slot = alloca i32
  store i32 {0x01020304}, ptr %slot
  %first = load i8, ptr %slot ; here
  ret void
}}"""
    assert constant_here(text) == expected


def test_a_volatile_load_is_not_assumed():
    text = (
        "define void @f() {\n%s = alloca i32\nstore i32 1, ptr %s\n%v = load volatile i32, ptr %s ; here\nret void\n}"
    )
    assert constant_here(text) is None

"""Hovers on constants and attachments. What they must say comes from the Language Reference and from IEEE 754."""

import math
import random
import struct

import pytest

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.hover import hover
from irlens.ir.module import Module
from irlens.settings import Settings
from support import rounds

NODES = """
declare i1 @llvm.is.fpclass.f32(float, i32)
!0 = !{}
!1 = !{i8 0, i8 2}
!2 = !{i8 255, i8 2}
!3 = !{i8 0, i8 2, i8 3, i8 6}
!4 = !{i8 1, i8 0}
!5 = !{i8 0, i8 -56}
!6 = !{!"branch_weights", !"expected", i32 2000, i32 1}
!7 = !{!"branch_weights", i32 1, i32 2, i32 1}
!8 = !{!"branch_weights", i32 -2147483648, i32 1}
"""
HEADER = "define void @f(i32 %x, float %f, double %d, ptr %p, i1 %c, <4 x i32> %a, <4 x i32> %b) {"


def said(line):
    """The hover at `$0`, or on the line as a whole, as one line."""
    text = f"{HEADER}\n{line.replace('$0', '')}\nyes:\n  ret void\nno:\n  ret void\n}}{NODES}"
    found = hover(Analyzer(Module(text.encode()), Settings()), 1, line.index("$0") if "$0" in line else None)
    return " ".join(found.plain.split()) if found else ""


@pytest.mark.parametrize(
    ("type_", "constant", "meaning"),
    [
        ("float", "0x3FB99999A0000000", "0.1"),
        ("double", "0x3FB99999A0000000", "0.10000000149011612"),
        ("double", "0x400921FB54442D18", "3.141592653589793 (π)"),
        ("float", "0xC00921FB60000000", "-3.1415927 (-π)"),
        ("double", "0x3FD5555555555555", "0.3333333333333333 (1/3)"),
        ("double", "0x3CB0000000000000", "2.220446049250313e-16 (2^-52, the epsilon of double)"),
        ("float", "0x47EFFFFFE0000000", "3.4028235e+38 (the largest float)"),
        ("double", "0xFFF0000000000000", "-∞"),
        ("float", "0x7FF8000000000000", "NaN"),
        ("double", "0x8000000000000000", "-0.0"),
        ("half", "0xH3C00", "1.0"),
        ("bfloat", "0xRC020", "-2.5"),
        ("x86_fp80", "0xK3FFBCCCCCCCCCCCCCCCD", "0.1"),
        ("fp128", "0xL999999999999999A3FFB999999999999", "0.1"),
        ("fp128", "0xL00000000000000013FFF000000000000", "1.0000000000000000000000000000000002"),
    ],
)
def test_a_hexadecimal_float(type_, constant, meaning):
    for line in (f"store {type_} $0{constant}, ptr %p", f"%r = fneg {type_} {constant}"):
        assert f"{said(line)} ".startswith(f"{type_} {constant} = {meaning} ")


@pytest.mark.fuzz
def test_a_double_reads_as_python_prints_it():
    generator = random.Random(0)
    for _ in range(rounds(40)):
        bits = generator.randbytes(8)
        if math.isfinite(value := struct.unpack(">d", bits)[0]):
            assert float(said(f"store double $00x{bits.hex().upper()}, ptr %p").split()[3]) == value


def shuffle(*lanes):
    mask = ", ".join(f"i32 {lane}" for lane in lanes)
    return f"%r = shufflevector <4 x i32> %a, <4 x i32> %b, <{len(lanes)} x i32> <{mask}>"


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("%r = and i32 %x, 255", "The mask 0x000000FF keeps the low 8 bits of %x: its unsigned remainder by 256."),
        (
            "%r = and i32 %x, $0-8",
            "The mask 0xFFFFFFF8 clears the low 3 bits of %x: it rounds down to a multiple of 8.",
        ),
        ("%r = and i32 2147483647, %x", "The mask 0x7FFFFFFF keeps the low 31 bits of %x, and clears its sign bit."),
        ("%r = $0and i32 %x, 61441", "The mask 0x0000F001 keeps only bits 0 and 12 to 15 of %x."),
        ("$0%r = and i32 %x, -5", "The mask 0xFFFFFFFB clears bit 2 of %x."),
        ("%r = xor <4 x i32> %a, splat (i32 -1)", "The mask 0xFFFFFFFF inverts every bit of each lane of %a."),
        ("%r = xor i32 %x, -2147483648", "The mask 0x80000000 flips the sign bit of %x."),
        ("%r = or disjoint i32 %x, 1", "The mask 0x00000001 sets bit 0 of %x. As the two share no bit, it adds 1."),
        ("store i32 $0-559038737, ptr %p", "i32 -559038737 = 0xDEADBEEF = 3735928559 unsigned"),
        (shuffle(3, 2, 1, 0), "Reverses %a. <%a[3], %a[2], %a[1], %a[0]>"),
        (shuffle(0, 4, 1, 5), "Interleaves lanes 0 to 1 of %a and %b. <%a[0], %b[0], %a[1], %b[1]>"),
        (shuffle(0, 5, 2, 7), "Blends %a and %b"),
        (shuffle(6, 6, 6, 6), "Copies lane 2 of %b to every lane."),
        (shuffle(*range(8)), "Joins %a and %b."),
        (shuffle(2, 3), "Takes lanes 2 to 3 of %a."),
        (shuffle(2, 3, "poison", "poison"), "Moves lanes 2 to 3 of %a to the front. <%a[2], %a[3], poison, poison>"),
        (shuffle(3, 4, 5, 6), "Takes the last 1 of %a, then the first 3 of %b."),
        (shuffle(1, 3, 5, 7), "Takes one lane in 2 of %a and %b joined, from lane 1."),
        (shuffle(0, 4), "Interleaves lane 0 of %a and %b."),
        (shuffle(0, "poison"), "Takes lane 0 of %a."),
        (shuffle(1, 2, 3, 0), "Rotates %a, so that lane 1 comes first."),
        (shuffle(0, 5, 2, 7).replace("%b", "zeroinitializer"), "Blends %a and zeros"),
        (shuffle(0, 4, 1, 5).replace("%b", "poison"), "<%a[0], poison, %a[1], poison>"),
        (shuffle(1, 0, 7, 2), "<%a[1], %a[0], %b[3], %a[2]>"),
        ("%r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> zeroinitializer", "Copies lane 0 of %a"),
        (
            "%r = select <4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> %a, <4 x i32> %b",
            "The mask is true in lanes 0 and 2 to 3, of 4.",
        ),
        ("%r = load i8, ptr %p, !range !1", "!range: the value is 0 or 1."),
        ("%r = load i8, ptr %p, $0!range !2", "!range: the value is from -1 to 1."),
        ("%r = load i8, ptr %p, !range $0!3", "!range: the value is 0 or 1 or from 3 to 5."),
        ("%r = load i8, ptr %p, !range !4", "!range: the value is anything but 0."),
        ("%r = load i8, ptr %p, !range !5", "!range: the value is from 0 to 199 as an unsigned number."),
        ("%r = load i8, ptr %p, !noundef $0!0", "!noundef: No bit of the loaded value is undef or poison."),
        ("%r = load i8, ptr %p, $0!invariant.load !0", "!invariant.load: This memory holds the same value"),
        (
            "br i1 %c, label %yes, label %no, !prof $0!6",
            "!prof: how likely each way is, as the source expects true: %yes 99.95% weight 2000 false: %no 0.05%",
        ),
        (
            "switch i32 %x, label %no [ i32 7, label %yes i32 9, label %no ], !prof !7",
            "!prof: how likely each way is default: %no 25% weight 1 case 7: %yes 50% weight 2 case 9: %no 25%",
        ),
        ("%r = select i1 %c, i32 %x, i32 0, !prof !8", "!prof: how likely each way is true >99.99% weight 2147483648"),
    ],
)
def test_the_meaning_comes_first_in_a_handwritten_test(line, meaning):
    assert said(line).startswith(meaning)
    assert "compile with" not in said(line)


@pytest.mark.parametrize(
    ("mask", "meaning"),
    [
        (3, "true if %f is NaN."),
        (519, "true unless %f is finite."),
        (504, "true if %f is finite."),
        (96, "true if %f is zero."),
        (36, "true if %f is -∞ or -0."),
        (927, "true unless %f is zero."),
        (960, "true if %f is above zero or +0."),
        (28, "true if %f is below zero."),
        (0, "always false."),
    ],
)
def test_the_classes_of_a_float(mask, meaning):
    assert said(f"%r = call i1 @llvm.is.fpclass.f32(float %f, i32 $0{mask})").endswith(meaning)
    assert meaning in said(f"%r = call i1 $0@llvm.is.fpclass.f32(float %f, i32 {mask})")


@pytest.mark.parametrize(
    "line",
    ["%r = load i8, ptr %p, !range !6", "br i1 %c, label %yes, label %no, !prof !7", shuffle(0, 9), "%r = and i32 %x"],
)
def test_what_llvm_rejects_is_not_decoded(line):
    assert not any(words in said(line) for words in ("the value is", "how likely", "%a[", "The mask"))

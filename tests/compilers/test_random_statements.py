"""What irlens says that a function returns, compiled as C, returns what the function does."""

import json
import random
import re
import subprocess

import pytest

from support import rounds, run_irlens
from support.compiling import LLVM

TYPES = ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long"]
COUNT = 120
CLANG = [f"clang-{LLVM}", "-w"]
# The source tells where it overflows, and is not compared there. The text may wrap on its way to the right value.
WATCHED = ["-fsanitize=signed-integer-overflow,shift-base", "-fsanitize-minimal-runtime"]
TABLE = "int T[256];"
MAIN = """
#include <stdio.h>
#include <stdlib.h>
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define abs(a) ((a) < 0 ? -(a) : (a))
#define add_sat(a, b) __builtin_elementwise_add_sat(a, (typeof(a))(b))
#define sub_sat(a, b) __builtin_elementwise_sub_sat(a, (typeof(a))(b))
static const long values[] = {0, 1, -1, 2, 7, 48, 57, 100, 127, 128, -128, 255, 256, 32767, -32768, 65535, 70000,
  2147483647, -2147483648L, 4294967295L, 4294967296L, -4294967297L, 0x123456789abcdefL};
enum { N = sizeof values / sizeof *values };
static int overflows;
#define NOTE(what) void __ubsan_handle_##what##_minimal(void) { overflows = 1; }
NOTE(add_overflow) NOTE(sub_overflow) NOTE(mul_overflow) NOTE(negate_overflow) NOTE(divrem_overflow)
NOTE(shift_out_of_bounds)
#define SAME(k) for (int i = 0; i < N*N*N; i++) { long a = values[i % N], b = values[i/N % N], c = values[i/N/N]; \\
  overflows = 0; if (f##k(a, b, c) != said##k(a, b, c) && !overflows) { printf("%d\\n", k); break; } }
"""
MIXED = [
    (("unsigned short", "long", "int"), "(b >= 10 && b <= 19) ? a : a"),
    (("unsigned", "long", "long"), "a * c * 7 <= 48"),
    (("short", "int", "int"), "(a >> 3) ? (short)c : a"),
    (("int", "int", "unsigned"), "(a < -48 ? (unsigned long)b : c) << 3"),
    (("unsigned", "int", "int"), "-a << 20"),
    (("int", "unsigned", "int"), "(int)~(b >> 7)"),
    (("int", "unsigned long", "int"), "~(long)(unsigned)b"),
    (("long", "int", "int"), "b + (b - a) > -10"),
    (("unsigned long", "unsigned", "unsigned short"), "(a ^ b) + (c + b)"),
    (("unsigned long", "signed char", "unsigned short"), "((unsigned short)a - (c | b)) % 200"),
    (("signed char", "int", "short"), "(long)-a ^ (unsigned)(c + c)"),
    (("long", "int", "unsigned"), "(c & 1000 ? (int)a : a) % 48"),
    (("signed char", "int", "int"), "-a + (unsigned char)a"),
    (("unsigned", "int", "int"), "a * 3 / 3"),
    (("int", "int", "int"), "(long)a >> 40"),
    (("int", "long", "_Bool"), "c + (a - b)"),
    (("unsigned char", "unsigned char", "int"), "a > b ? a - b : 0"),
    (("unsigned long", "int", "int"), "(long)&T[-(a / 200)]"),
    (("unsigned", "int", "int"), "a * 3000000000ull / 7"),
    (("unsigned short", "unsigned short", "int"), "(unsigned)a * b >> 16"),
    (("int", "int", "int"), "a < 0 ? -(unsigned)a : (unsigned)a"),
    (("unsigned", "signed char", "int"), "(long)&T[(a ^ b) & 255]"),
    (("signed char", "int", "int"), "(long)&T[(unsigned char)a + 3]"),
    (("unsigned long", "int", "int"), "(long)&T[(unsigned)a]"),
    (("long", "int", "int"), "(long)&T[(short)a]"),
    (("long", "int", "int"), "(long)&T[(int)a + 1]"),
    (("unsigned", "unsigned", "int"), "(long)&T[(int)(a - b)]"),
    (("unsigned short", "short", "int"), "(long)&T[-(unsigned short)b]"),
]


def _expression(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice("abc")
    left, right = _expression(rng, depth - 1), _expression(rng, depth - 1)
    small = rng.choice([1, 2, 3, 7, 10, 48, 200, 1000])
    return rng.choice(
        [
            f"({left} {rng.choice(['+', '-', '*', '&', '|', '^'])} {right})",
            f"({left} {rng.choice(['+', '-', '*', '&', '/', '%'])} {small})",
            f"({left} {rng.choice(['<', '<=', '==', '!=', '>'])} {rng.choice([right, small, -small])})",
            f"({left} {rng.choice(['>>', '<<'])} {rng.choice([1, 3, 7, 20])})",
            f"({rng.choice(TYPES)}){left}",
            f"({left} >= {small} && {left} <= {small + 9})",
            f"({left} ? {right} : {rng.choice('abc')})",
            f"{rng.choice('-~!')}({left})",
        ]
    )


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("wraps", [True, False])
def test_mixed_signs_and_widths_get_the_casts_that_they_need(level, wraps, tmp_path):
    heads = [f"long {{}}({types[0]} a, {types[1]} b, {types[2]} c)" for types, _ in MIXED]
    assert len(_said_and_run(heads, [text for _, text in MIXED], level, wraps, tmp_path)) == len(MIXED)


@pytest.mark.fuzz
@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("seed", range(rounds(2)))
def test_the_returned_expression_has_the_returned_value(seed, level, tmp_path):
    rng = random.Random(seed)
    heads = [
        f"{rng.choice(TYPES)} {{}}({', '.join(f'{rng.choice(TYPES)} {name}' for name in 'abc')})" for _ in range(COUNT)
    ]
    said = _said_and_run(heads, [_expression(rng, 3) for _ in heads], level, seed % 2 == 0, tmp_path)
    assert len(said) >= 0.7 * COUNT


def _said_and_run(heads, expressions, level, wraps, tmp_path):
    """The texts that are whole C, each of which has been run beside its function."""

    def clang(*arguments):
        subprocess.run([*CLANG, *arguments], cwd=tmp_path, check=True)

    functions = [f"{head.format(f'f{k}')} {{ return {expressions[k]}; }}" for k, head in enumerate(heads)]
    (tmp_path / "f.c").write_text("\n".join([TABLE, *functions]))
    clang(*["-fwrapv"] * wraps, f"-{level}", "-g", "-S", "-emit-llvm", "f.c")
    records = map(json.loads, run_irlens("annotate", "--format", "json", tmp_path / "f.ll").stdout.splitlines())
    returned = {int(each["function"][1:]): each["returned"] for each in records if "returned" in each}
    said = {k: text for k, text in returned.items() if not re.search(r"%\w|old\(", text)}

    twins = [f"{heads[k].format(f'f{k}')}; {heads[k].format(f'said{k}')} {{ return {said[k]}; }}" for k in said]
    calls = "".join(f"SAME({k})" for k in said)
    (tmp_path / "main.c").write_text("\n".join([MAIN, f"extern {TABLE}", *twins, f"int main(void) {{ {calls} }}"]))
    clang(*(["-fwrapv"] if wraps else WATCHED), "-c", "f.c")
    clang("-fwrapv", "main.c", "f.o")
    differing = subprocess.run([tmp_path / "a.out"], capture_output=True, text=True, check=True).stdout.split()
    assert not differing, "\n".join(f"{functions[int(k)]} is not {said[int(k)]}" for k in differing)
    return said

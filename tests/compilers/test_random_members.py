"""Random updates of bit-fields, narrow integers and reals, lifted and compiled as C, leave what their source leaves."""

import random
import re
import subprocess

import pytest

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.lift.lifting import lift
from irlens.ir.module import Module
from support import rounds
from support.compiling import LLVM

INTEGERS = ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long"]
COUNT = 60
MEMBERS = 10
CLANG = [f"clang-{LLVM}", "-w", "-fwrapv", "-ffp-contract=off"]
# A `_BitInt` has padding, which a store to it would clear.
NOT_C = re.compile(r"%\w|old\(|\?(?! )|\{s->|_BitInt|_sat|fsh|rotl|bswap")
MAIN = """
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define abs(a) ((a) < 0 ? -(a) : (a))
#define ANY values[rand() % (sizeof values / sizeof *values)]
#define SAME(k) for (int i = 0; i < 400; i++) { struct S x = {EACH(ANY_MEMBER)}, y = x; long a = ANY, b = ANY; \\
  f##k(&x, a, b); said##k(&y, a, b); if (EACH(DIFFERS) 0) { printf("%d\\n", k); break; } }
#define DIFFERS(m) x.m != y.m ||
"""


class Integers:
    values = "0, 1, -1, 2, 7, 48, 128, -128, 255, 256, 32767, 65535, 2147483647, -2147483648L, 0x123456789abcdefL"
    any_member = "ANY"
    types = INTEGERS
    assignments = ("=", "=", "+=", "-=", "|=", "&=", "^=")

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def member(self, name):
        if self.rng.random() < 0.4:
            return f"{self.rng.choice([*INTEGERS, '_Bool'])} {name};"
        type = self.rng.choice(["unsigned", "unsigned", "int", "unsigned long", "unsigned char"])
        return f"{type} {name} : {self.rng.choice([1, 3, 4, 8] + [12, 16, 24, 31] * ('char' not in type))};"

    def operations(self, left, right, small):
        choice = self.rng.choice
        return [
            f"({left} {choice('+-*&|^')} {right})",
            f"({left} {choice('+-&|/%')} {small})",
            f"({left} {choice(['>>', '<<'])} {choice([1, 3, 7])})",
            f"{choice('-~!')}({left})",
            f"({choice(INTEGERS)}){left}",
        ]

    def place(self):
        return f"s->m{self.rng.randrange(MEMBERS)}"

    def value(self, depth):
        choice = self.rng.choice
        if depth == 0:
            return choice(["a", "b", self.place(), self.place()])
        left, right, small = self.value(depth - 1), self.value(depth - 1), choice([1, 2, 3, 7, 10, 48, 200])
        tests = [f"({left} {choice(['<', '==', '>='])} {choice([right, small, 0])})", f"({left} ? {right} : a)"]
        return choice(self.operations(left, right, small) + tests)

    def statement(self):
        choice, place = self.rng.choice, self.place()
        update = f"{place} {choice(self.assignments)} {choice([self.value(0), self.value(1), self.value(2), 0, 5])};"
        return choice([update, update, f"{place}{choice(['++', '--'])};", f"if ({self.value(2)}) {place} = a;"])


class Reals(Integers):
    """Small enough for each to fit an `int`."""

    values = "0, 1, 2, 3, 7, 48, 100"
    any_member = "ANY / 7.0"
    types = ("float", "double", "int")
    assignments = ("=", "+=", "-=")

    def member(self, name):
        return f"{self.rng.choice(['float', 'double', 'float', 'double', 'long'])} {name};"

    def operations(self, left, right, small):
        choice = self.rng.choice
        return [
            f"({left} {choice('+-*')} {right})",
            f"({left} {choice('+-*/')} {choice([small, '0.1', '0.1f', '3.0', '2.5f'])})",
            f"(({choice(['float', 'double'])}){left} / {small})",
            f"({choice(['float', 'double'])}){left}",
        ]


@pytest.mark.fuzz
@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("seed", range(rounds(3)))
def test_lifted_updates_leave_what_their_source_leaves(seed, level, tmp_path):
    writer = Reals(seed) if seed % 3 == 2 else Integers(seed)
    names, choice = [f"m{number}" for number in range(MEMBERS)], writer.rng.choice
    record = f"struct S {{ {' '.join(map(writer.member, names))} }};"
    heads = [f"void {{}}(struct S *s, {choice(writer.types)} a, {choice(writer.types)} b)" for _ in range(COUNT)]
    bodies = [" ".join(writer.statement() for _ in range(choice([1, 2]))) for _ in heads]
    functions = [f"{head.format(f'f{k}')} {{ {bodies[k]} }}" for k, head in enumerate(heads)]
    (tmp_path / "f.c").write_text("\n".join([record, *functions]))
    flags = [f"-{level}", "-g", "-fno-slp-vectorize", "-S", "-emit-llvm"]
    subprocess.run([*CLANG, *flags, "f.c"], cwd=tmp_path, check=True)

    analyzer = Analyzer(Module((tmp_path / "f.ll").read_bytes()))
    lifted = (list(lift(analyzer, analyzer.module.function(f"@f{k}")).lines())[1:] for k in range(COUNT))
    texts = ("\n".join(line.text.partition("//")[0] for line in lines) for lines in lifted)
    said = {k: text for k, text in enumerate(texts) if not NOT_C.search(text)}
    assert analyzer.faults == [] and len(said) >= 0.4 * COUNT

    main = [
        f"{MAIN}{record} long values[] = {{{writer.values}}};",
        f"#define ANY_MEMBER(m) .m = {writer.any_member},",
        f"#define EACH(do) {' '.join(f'do({name})' for name in names)}",
        *functions,
        *(f"{heads[k].format(f'said{k}')} {{ {text}" for k, text in said.items()),
        f"int main(void) {{ {''.join(f'SAME({k})' for k in said)} }}",
    ]
    (tmp_path / "main.c").write_text("\n".join(main))
    subprocess.run([*CLANG, "main.c", "-lm"], cwd=tmp_path, check=True)
    differing = subprocess.run([tmp_path / "a.out"], capture_output=True, text=True, check=True).stdout.split()
    assert not differing, "\n".join([record, *(f"{functions[int(k)]} is not {said[int(k)]}" for k in differing)])

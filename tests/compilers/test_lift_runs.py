"""Lifted C is compiled again and run beside its source. Both must make the same calls and leave the same memory."""

import random
import re
import subprocess

import pytest

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.lift.lifting import lift
from irlens.ir.module import Module

ROUTINES = 25
VARIABLES = ("a", "b", "n", "s", "t")
DECLARATIONS = "extern long g[16]; void note(long); long next(void);\n"
DRIVER = """
#include <stdio.h>
long g[16];
static unsigned long seed, trail;
void note(long x) { trail = trail*31 + x; g[trail % 16] = trail % 7; }
long next(void) { note(1); return (seed = seed*6364136223846793005 + 1) >> 61; }
extern long (*routines[])(long, long, long);
int main(void) {
  for (int k = 0; routines[k]; k++) {
    for (int run = 0; run < 150; run++) {
      for (int i = 0; i < 16; i++) g[i] = next() - 2;
      long a = next() - 2, b = next(), result = routines[k](a, b, run % 13 - 1);
      trail = trail*31 + result;
      for (int i = 0; i < 16; i++) trail = trail*31 + g[i];
    }
    printf("f%d %lu\\n", k, trail), trail = seed = 0;
  }
}
"""
# What lifted code takes for granted.
WORDS = """
#define max(x, y) ((x) > (y) ? (x) : (y))
#define min(x, y) ((x) < (y) ? (x) : (y))
#define abs(x) ((x) < 0 ? -(x) : (x))
#define undefined 0
#define unreachable __builtin_trap()
#define memset __builtin_memset
"""


class Writer:
    """Routines on `long` alone, so that a value with no declaration of its own can be given one."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def routine(self, number):
        self.counters = 0
        body = self.block(3, [])
        return f"long f{number}(long a, long b, long n) {{\nlong s = 0, t = 1;\n{body}out: return s + 3*t + a;\n}}\n"

    def block(self, depth, loops):
        return "".join(self.statement(depth, loops) + "\n" for _ in range(self.random.randint(1, 4)))

    def element(self, loops):
        return f"g[{self.random.choice([*loops, str(self.random.randrange(16))])}]"

    def value(self, loops, depth=1):
        if depth and self.random.random() < 0.6:
            return f"({self.value(loops, 0)} {self.random.choice('+-^')} {self.value(loops, depth - 1)})"
        return self.random.choice([*VARIABLES, *loops, self.element(loops), str(self.random.randrange(5))])

    def test(self, loops):
        def one():
            left = "next()" if self.random.random() < 0.2 else self.random.choice([*VARIABLES, self.element(loops)])
            return f"{left} {self.random.choice(['<', '>', '==', '!=', '>='])} {self.random.choice('ab023')}"

        return one() if self.random.random() < 0.6 else f"{one()} {self.random.choice(['&&', '||'])} {one()}"

    def statement(self, depth, loops):
        pick, target = self.random.random(), self.random.choice(["a", "b", "s", "t", self.element(loops)])
        if pick < 0.45 or not depth:
            simple = [f"{target} = {self.value(loops)};", f"{target} += {self.value(loops, 0)};"] * 2
            swap = f"{{ long kept = s; s = {target}; {target} = kept; }}"
            return self.random.choice([*simple, swap, f"note({self.value(loops)});", f"{target} = next();"])
        if pick < 0.55:
            jumps = ["goto out;", f"return {self.value(loops)};", *(["break;", "continue;"] * 2 if loops else [])]
            return f"if ({self.test(loops)}) {self.random.choice(jumps)}"
        if pick < 0.72:
            other = f" else {{\n{self.block(depth - 1, loops)}}}" if self.random.random() < 0.5 else ""
            return f"if ({self.test(loops)}) {{\n{self.block(depth - 1, loops)}}}{other}"
        if pick < 0.78:
            ends = (self.random.choice(["break;", "break;", ""]) for _ in range(3))
            cases = (f"case {case}:;\n{self.block(depth - 1, loops)}{end}\n" for case, end in enumerate(ends))
            return f"switch ({self.random.choice(VARIABLES)}) {{\n{''.join(cases)}}}"
        self.counters += 1
        i = f"i{self.counters}"
        head, tail = self.random.choice(
            [
                (f"for (long {i} = 0; {i} < n; {i}++) {{", "}"),
                (f"for (long {i} = 1; {i} <= n; {i} += 3) {{", "}"),
                (f"for (long {i} = n; {i} > 0; {i}--) {{", "}"),
                (f"{{ long {i} = 2; do {{", f"}} while (++{i} < n); t = {i}; }}"),
            ]
        )
        return f"{head}\n{self.block(depth - 1, [*loops, i])}{tail}"


class IdiomWriter(Writer):
    """Also the loops that the optimiser rotates, counts down, or keeps an element in a register for."""

    def statement(self, depth, loops):
        if not depth or self.random.random() > 0.18:
            return super().statement(depth, loops)
        self.counters += 1
        i = f"i{self.counters}"
        value, test = self.value([*loops, i]), self.test([*loops, i])
        return self.random.choice(
            [
                f"{{ long {i} = n; while ({i}-- > 0) {{\n{self.block(depth - 1, [*loops, i])}}} s = {i}; }}",
                f"for (long {i} = n - 1; {i} >= 0 && g[{i}] > a; {i}--) g[{i} + 1] = g[{i}];",
                f"g[0] = 0; for (long {i} = 1; {i} < n; {i}++) g[{i}] = g[{i} - 1] ^ {value};",
                f"{{ long {i}; for ({i} = 0; {i} < n; {i}++) if ({test}) break; t = {i}; }}",
                f"for (long {i} = 0; {i} < n; {i}++) g[14] ^= {value};",
            ]
        )


def as_c(lifted):
    """With a declaration for each name, and with names from the IR and assignments of several values as C has them."""
    body = lifted.text.partition("\n")[2]
    body = re.sub(r"%([\w.]+)", lambda name: "v_" + name[1].replace(".", "_"), re.sub("//.*", "", body))
    body = re.sub(r"(?m)^ *(\w+(?:, \w+)+) = (.*);", at_once, body)
    names = set(re.findall(r"\b(?:v_\w+|[st]|i\d+|kept(?:_\d)?)\b", body))
    return f"long {lifted.name}(long a, long b, long n) {{\nlong {', '.join(names | {'s'})};\n{body}\n"


def at_once(found):
    copies = "".join(f"{target} = values[{at}]; " for at, target in enumerate(found[1].split(", ")))
    return f"{{ long values[] = {{{found[2]}}}; {copies}}}"


def results(folder, name, routines):
    table = f"long (*routines[])(long, long, long) = {{{''.join(f'f{k}, ' for k in range(len(routines)))}0}};\n"
    (folder / f"{name}.c").write_text(WORDS + DECLARATIONS + "".join(routines) + table)
    (folder / "driver.c").write_text(DRIVER)
    subprocess.run(["clang-22", "-w", "-fwrapv", f"{name}.c", "driver.c", "-o", name], cwd=folder, check=True)
    return subprocess.run([folder / name], capture_output=True, text=True, check=True, timeout=10).stdout.splitlines()


# Loops that the optimiser rotates or counts down, and a maximum that it takes both with and without a sign.
IDIOMS = [
    "for (long i1 = 1; i1 < n; i1++) { long t = g[i1], s = i1 - 1;"
    " while (s >= 0 && g[s] > t) { g[s + 1] = g[s]; s--; } g[s + 1] = t; } return a;",
    "long s = 0, t = 1; while (n-- > 0) { long kept = s + t; s = t; t = kept; } return s;",
    "long s = 0; while (n-- > 0) s = s*3 + g[n]; return s;",
    "long s; for (s = 0; s < n; s++) if (g[s] == a) break; g[15] = s; return s + b;",
    "g[0] = 0; for (long i1 = 1; i1 < n; i1++) g[i1] = g[i1 - 1] + g[15 - i1]; return 0;",
    "long i1 = n; while (i1-- > 0) note(i1 + 1); return i1;",
    "long s = 0; for (long i1 = 1; i1 <= n; i1 += 3) {"
    " { long kept = s; s = g[15]; g[15] = kept; } { long kept = s; s = g[2]; g[2] = kept; } } return s;",
    "long i1 = n; while (i1-- > 0) if (next() > 0) return 0; return i1 + a;",
    "if ((short)n > 0) for (long i1 = (short)n - 1; i1 >= 0 && g[i1] > a; i1--) g[i1 + 1] = g[i1]; return 0;",
    "*(a > b ? &g[1] : &g[2]) += n; return g[1];",
    "if (n > 0 && a) { long i1 = 2; do note(i1); while (++i1 < n); }"
    " long i2 = 2; do g[i2] = n; while (++i2 < n); return i2;",
]


# Seed 68 has two counters that move in step, but start at a distance that depends on the path into their loop.
# Seed 106 has a negative counter, whose limit has an unsigned part.
@pytest.mark.parametrize(("seed", "level"), [(0, "-O0"), (1, "-O0"), (0, "-O2"), (1, "-O2"), (68, "-O2"), (106, "-O2")])
def test_lifted_code_does_what_its_source_does(tmp_path, seed, level):
    writer = Writer(seed)
    check_lifted(tmp_path, [writer.routine(number) for number in range(ROUTINES)], level)


@pytest.mark.parametrize("level", ["-O1", "-O2"])
def test_lifted_idioms_do_what_their_source_does(tmp_path, level):
    routines = [f"long f{number}(long a, long b, long n) {{ {body} }}\n" for number, body in enumerate(IDIOMS)]
    check_lifted(tmp_path, routines, level)


@pytest.mark.parametrize("seed", range(3))
def test_random_idioms_do_what_their_source_does(tmp_path, seed):
    """They may overflow, which the optimiser must not take advantage of."""
    writer = IdiomWriter(seed)
    check_lifted(tmp_path, [writer.routine(number) for number in range(ROUTINES)], "-O2", "-fwrapv")


def check_lifted(tmp_path, routines, *options):
    (tmp_path / "given.c").write_text(DECLARATIONS + "".join(routines))
    flags = ["-w", "-g", *options, "-fno-vectorize", "-fno-slp-vectorize", "-fno-jump-tables", "-S", "-emit-llvm"]
    subprocess.run(["clang-22", *flags, "given.c"], cwd=tmp_path, check=True)
    analyzer = Analyzer(Module((tmp_path / "given.ll").read_bytes()))
    lifted = [lift(analyzer, analyzer.module.function(f"@f{number}")) for number in range(len(routines))]
    assert analyzer.faults == []
    assert results(tmp_path, "lifted", [*map(as_c, lifted)]) == results(tmp_path, "source", routines)

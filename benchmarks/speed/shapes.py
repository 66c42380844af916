"""Programs that are large in one way each. All name something in their last statement, which an answer must have."""

import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Shape:
    name: str
    suffix: str
    flags: str
    size: int  # the largest that is timed
    lines: Callable[[range], Iterable[str]]
    last_name: str  # with `{}` for the last number

    def compiled(self, size: int, folder: Path, llvm: str) -> Path:
        source, ir = folder / f"{size}{self.suffix}", folder / f"{size}.ll"
        source.write_text("\n".join(self.lines(range(size))) + "\n")
        compiler = ("flang" if self.suffix == ".f90" else "clang") + llvm
        flags = ["-g", *self.flags.split(), "-S", "-emit-llvm"]
        subprocess.run([compiler, *flags, source, "-o", ir], cwd=folder, check=True)
        return ir


def _one_block(size: range) -> Iterable[str]:
    yield "struct point { long x, y; };\nvoid f(struct point *p, long i) {"
    yield from (f"p[{n + 1}].x = p[i].y + {n};" for n in size)
    yield "}"


def _branches(size: range) -> Iterable[str]:
    yield "struct point { long x, y; };\nvoid f(struct point *p, long i) {"
    yield from (f"for (i = 0; i < {n}; i++) if (p[i].y > {n}) p[{n + 1}].x = i;" for n in size)
    yield "}"


def _early_returns(size: range) -> Iterable[str]:
    yield "void *malloc(unsigned long);\nint f(int n) {"
    yield from (f"double *v{n + 1} = malloc(8 * n); if (!v{n + 1}) return 1; v{n + 1}[2] = n;" for n in size)
    yield "return 0;\n}"


def _ladder(size: range) -> Iterable[str]:
    yield "void *malloc(unsigned long);\nvoid free(void *);\nint f(int n) {"
    yield from (f"double *v{n + 1} = malloc(8 * n); if (!v{n + 1}) goto e{n}; v{n + 1}[2] = n;" for n in size)
    yield "return 0;"
    yield from (f"free(v{n + 1}); e{n}:;" for n in reversed(size))
    yield "return 1;\n}"


def _struct(size: range) -> Iterable[str]:
    yield "struct s {"
    yield from (f"{('int', 'double', 'char *')[n % 3]} m{n + 1};" for n in size)
    yield "};\nvoid f(struct s *p, struct s *q) {"
    yield from (f"p->m{n + 1} = q->m{n + 1};" for n in size)
    yield "}"


def _loops(size: range) -> Iterable[str]:
    yield "void g(int);\nvoid f(int n, int *a) {"
    yield from (f"for (int i = 0; i < n; i++) g(i + {n});" for n in size)
    yield f"a[{len(size)}] = 0; }}"


def _chain(size: range) -> Iterable[str]:
    yield "struct node { struct node *next; long sum; };\nvoid g(long);\nvoid f(struct node *p0, long total) {"
    for n in size:
        yield f"struct node *p{n + 1} = p{n}->next; if (p{n + 1}->sum > total) {{ total += {n + 1}; g(total); }}"
    yield "}"


def _switch(size: range) -> Iterable[str]:
    yield "int g(int);\nvoid f(const int *code, long *stack) {\nfor (long top = 0;;) switch (*code++) {"
    yield from (f"case {n}: stack[{n + 1}] += g(top); top += {n % 7}; break;" for n in size)
    yield "default: return; } }"


def _locals(size: range) -> Iterable[str]:
    yield "#include <stdlib.h>\nvoid g(double *);\nvoid f(long n) {"
    yield from (f"double *v{n + 1} = malloc(n * sizeof(double)); g(v{n + 1}); v{n + 1}[2] = 1;" for n in size)
    yield "}"


def _classes(size: range) -> Iterable[str]:
    yield "template <int N> struct Box { long first, second; void swap() { second = first + N; } };"
    yield from (f"void f{n}(Box<{n}> &box{n + 1}) {{ box{n + 1}.swap(); box{n + 1}.first = 1; }}" for n in size)


def _destructors(size: range) -> Iterable[str]:
    yield "struct Guard { long id; Guard(); ~Guard(); };\nvoid f() {"
    yield from (f"Guard g{n + 1}; g{n + 1}.id = {n};" for n in size)
    yield "}"


def _common(size: range) -> Iterable[str]:
    yield "subroutine f(n)"
    yield from (f"real(8) v{n + 1}(4)\ncommon /c/ v{n + 1}" for n in size)
    yield from (f"v{n + 1}(n) = {n}" for n in size)
    yield "end"


def _allocatables(size: range) -> Iterable[str]:
    yield "subroutine f(n)"
    yield from (f"real(8), allocatable :: v{n + 1}(:, :)" for n in size)
    yield from (f"allocate(v{n + 1}(n, n))\nv{n + 1}(2, n) = {n}\ncall g(v{n + 1})" for n in size)
    yield "end"


def _components(size: range) -> Iterable[str]:
    yield "module m\ntype t"
    yield from (f"real(8), allocatable :: v{n + 1}(:)" for n in size)
    yield "end type\ncontains\nsubroutine f(s, n)\ntype(t) s"
    yield from (f"allocate(s%v{n + 1}(n))\ndo i = 1, n\ns%v{n + 1}(i) = {n}\nend do" for n in size)
    yield "end\nend"


SHAPES = [
    Shape("statements in one block", ".c", "-O0", 5000, _one_block, "p[{}].x"),
    Shape("loops with a branch", ".c", "-O0", 1500, _branches, "p[{}].x"),
    Shape("members of a struct", ".c", "-O0", 4000, _struct, "p->m{}"),
    Shape("loops with remarks", ".c", "-O2 -fsave-optimization-record", 1000, _loops, "a[{}]"),
    Shape("cases of a switch", ".c", "-O2", 1000, _switch, "stack[{}]"),
    Shape("links of a chain", ".c", "-O2", 1000, _chain, "p{}->sum"),
    Shape("allocations", ".c", "-O2", 2000, _locals, "v{}[2]"),
    Shape("early returns", ".c", "-O0", 3000, _early_returns, "v{}[2]"),
    Shape("labels that clean up", ".c", "-O0", 1500, _ladder, "v{}[2]"),
    Shape("class templates", ".cpp", "-O0", 2000, _classes, "box{}.first"),
    Shape("objects with destructors", ".cpp", "-O0 -fstandalone-debug", 1500, _destructors, "g{}.id"),
    Shape("members of a common block", ".f90", "-O0", 2000, _common, "v{}(n)"),
    Shape("allocatables", ".f90", "-O0", 300, _allocatables, "v{}(2, n)"),
    Shape("allocatables, optimised", ".f90", "-O2", 300, _allocatables, "v{}(2, n)"),
    Shape("allocatable components", ".f90", "-O0", 300, _components, "s%v{}(i)"),
]

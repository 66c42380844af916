"""Fortran loop nests over arrays of every kind and with halos, each with the two elements that it was written with."""

from dataclasses import dataclass

_BOUNDS = (("1", "{n}"), ("0", "{n}+1"), ("-1", "{n}+2"), ("-2", "{n}+3"), ("lo-1", "{n}+1"), ("0", "40"))
_SIZES = ("n", "m", "l")
_KINDS = ("explicit", "explicit", "assumed", "allocatable", "local", "automatic", "pointer")
_NESTS = ("do", "do", "do", "concurrent", "parallel", "collapse")


@dataclass(frozen=True)
class Element:
    array: str
    subscripts: tuple[tuple[str, int], ...]  # a variable, or "" for none, and what is added to it

    def __str__(self):
        parts = (f"{name}{shift:+}".removesuffix("+0") if name else str(shift) for name, shift in self.subscripts)
        return f"{self.array}({', '.join(parts)})"


@dataclass(frozen=True)
class Kernel:
    text: str
    elements: tuple[Element, Element]


def kernel(name, random):
    rank = random.randint(1, 3)
    counters = "ijk"[:rank]
    declarations, before, dummies, elements = [], [], [], []
    for array in "ab":
        variables = [*counters, *[""] * (rank < 3 and random.random() < 0.3)]
        bounds = [random.choice(_BOUNDS) for _ in variables]
        shape = ", ".join(f"{low}:{high.format(n=size)}" for (low, high), size in zip(bounds, _SIZES, strict=False))
        deferred, kind = ", ".join(":" * len(variables)), random.choice(_KINDS)
        if kind == "assumed":
            shape = ", ".join(f"{low}:" for low, _ in bounds)
        attribute = {"allocatable": ", allocatable", "local": ", allocatable", "pointer": ", pointer"}.get(kind, "")
        declarations.append(f"real(8){attribute} :: {array}({deferred if attribute else shape})")
        before += [f"allocate({array}({shape}))"] * (kind == "local")
        dummies += [array] * (kind not in ("local", "automatic"))
        shifts = (random.choice((-1, 0, 0, 1)) if each else random.randint(1, 3) for each in variables)
        elements.append(Element(array, tuple(zip(variables, shifts, strict=True))))
    target, source = elements
    lines = [
        f"subroutine {name}({', '.join([*dummies, 'lo', *_SIZES])})",
        "integer :: lo, n, m, l, i, j, k",
        *declarations,
        *before,
        "call keep(a, b)",
        *_nest(counters, f"{target} = 2*{source}", random),
        "call keep(a, b)",
        "end subroutine",
    ]
    return Kernel("\n".join(lines) + "\n", (target, source))


def _nest(counters, statement, random):
    form = random.choice(_NESTS)
    ranges = [
        (each, random.choice(("2", "2", "lo+1")), f"{size}-1") for each, size in zip(counters, _SIZES, strict=False)
    ]
    if form == "concurrent":
        return [f"do concurrent ({', '.join(f'{c} = {a}:{b}' for c, a, b in reversed(ranges))})", statement, "end do"]
    directives = {"parallel": ["!$omp parallel do"], "collapse": [f"!$omp parallel do collapse({len(ranges)})"]}
    steps = (f"do {c} = {b}, {a}, -1" if random.random() < 0.15 else f"do {c} = {a}, {b}" for c, a, b in ranges[::-1])
    return [*directives.get(form, ()), *steps, statement, *["end do"] * len(ranges)]

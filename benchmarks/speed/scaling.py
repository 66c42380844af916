"""How the time grows with the input, for programs that are large in one way each."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from client import IRLENS
from shapes import SHAPES, Shape

_COMMANDS = ("annotate", "hover", "check")
_TENFOLD = 10
_ROUNDS = 3


def report(llvm: str) -> None:
    print(f"processor time less that of starting, and how often that of a program of 1/{_TENFOLD} the size")
    print(f"  {'shape':36}{'input':>7}", *(f"{command:>15}" for command in _COMMANDS))
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            sizes = (1, shape.size // _TENFOLD, shape.size)
            start, small, large = (_measured(shape, size, Path(folder), llvm) for size in sizes)
        cells = []
        for name in ("input", *_COMMANDS):
            cost = large[name] - start[name]
            growth = f"{cost / max(small[name] - start[name], 0.001):5.1f}x"
            cells.append(growth if name == "input" else f"{cost:6.2f} s {growth}")
        print(f"  {f'{shape.size:,} {shape.name}':37}" + " ".join(cells), flush=True)


def _measured(shape: Shape, size: int, folder: Path, llvm: str) -> dict[str, float]:
    """Each answer must have the name that the program's last statement has."""
    source, ir = folder / f"{size}{shape.suffix}", folder / f"{size}.ll"
    source.write_text("\n".join(shape.lines(range(size))) + "\n")
    compiler = ("flang" if shape.suffix == ".f90" else "clang") + llvm
    subprocess.run([compiler, "-g", *shape.flags.split(), "-S", "-emit-llvm", source, "-o", ir], cwd=folder, check=True)
    figures = {"input": sum(path.stat().st_size for path in (ir, *folder.glob(f"{size}.opt.yaml")))}

    name = shape.last_name.format(size)
    figures["annotate"], annotated = _best_run("annotate", str(ir))
    hinted = re.compile(rf" (?:load|store) .*;> .*(?<!\w){re.escape(name)}")
    lines = [number for number, line in enumerate(annotated.split("\n"), 1) if hinted.search(line)]
    if not lines:
        sys.exit(f"{shape.name}, {size}: no hint says {name}")
    figures["hover"], hovered = _best_run("hover", f"{ir}:{lines[-1]}")
    figures["check"], found = _best_run("check", "--no-cache", str(ir))
    if name not in hovered or found:
        sys.exit(f"{shape.name}, {size}: a wrong answer:\n{hovered}\n{found}")
    return figures


def _best_run(*arguments: str) -> tuple[float, str]:
    times = []
    for _ in range(_ROUNDS):
        with subprocess.Popen([*IRLENS, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            output = process.stdout.read().decode()
            usage = os.wait4(process.pid, 0)[2]
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times), output

"""How the time grows with the input, for programs that are large in one way each."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from shapes import SHAPES, Shape

_COMMANDS = ("annotate", "hover", "check")
_TENFOLD = 10
_ROUNDS = 3
# Importing varies by more than a small program takes, so the clock starts after it. Workers count too.
_TIMED = """
import importlib, resource, sys
from irlens.cli import main
importlib.import_module(f"irlens.cli.{sys.argv[1]}")
def used():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
start = used()
main(standalone_mode=False)
print(used() - start, file=sys.stderr)
"""


def report(llvm: str) -> None:
    print(f"processor time less that for a program of size 1, and how often that of a program of 1/{_TENFOLD} the size")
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
    ir = shape.compiled(size, folder, llvm)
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
    command = [sys.executable, "-c", _TIMED, *arguments]
    runs = [subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(_ROUNDS)]
    return min(float(run.stderr.split()[-1]) for run in runs), runs[0].stdout

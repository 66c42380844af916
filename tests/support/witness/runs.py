"""Links modules with a probe at each of irlens's claims, and runs them under gdb."""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path

from support.compiling import LLVM
from support.witness.probes import instrumented
from support.witness.shadows import without_early_uses

HERE = Path(__file__).resolve().parent
ASKED_OF = {
    "expr": ("load", "store", "address"),
    "stored": ("store",),
    "condition": ("branch",),
    "computes": ("arithmetic",),
}
_ORDER = ("unchecked", "right", "wrong")  # the last that any pass finds is the verdict
_SECONDS = 1200  # a run that takes longer is judged on what it has reached


def witnessed(records, linker, arguments=()):
    """The probes that the run reached, each with a verdict on each of its claims. `records` has irlens's for each
    file of IR, and `linker` is the command that links them, with any further objects and libraries."""
    folder, probes, objects = next(iter(records)).parent, [], []
    for file, said in records.items():
        text = instrumented(file.read_text(), {record["line"]: record for record in said}, probes, str(file))
        objects.append(str(file.with_suffix(".probed.o")))
        llc = [f"llc-{LLVM}", "-O0", "-disable-auto-upgrade-debug-info", "-relocation-model=pic", "-filetype=obj"]
        first = subprocess.run([*llc, "-o", objects[-1]], input=text, capture_output=True, text=True)
        if first.returncode:
            subprocess.run(
                [*llc, "-o", objects[-1]], input=without_early_uses(text, first.stderr), text=True, check=True
            )
    subprocess.run([f"clang-{LLVM}", "-g", "-fPIC", "-c", str(HERE / "probe.c")], cwd=folder, check=True)
    subprocess.run([linker[0], *objects, "probe.o", *linker[1:], "-o", "probed"], cwd=folder, check=True)

    (folder / "probes.json").write_text(json.dumps(probes))
    environment = {**os.environ, "WITNESS_PROBES": "probes.json", "WITNESS_LOG": "stops.jsonl"}
    command = ["timeout", str(_SECONDS), "gdb", "-batch", "-nx", "-x", str(HERE / "in_gdb.py"), "--args", "./probed"]
    with (folder / "run.log").open("w") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        subprocess.run([*command, *arguments], cwd=folder, env=environment, **streams)
    for line in (folder / "stops.jsonl").read_text().split("\n")[:-1]:
        number, verdicts = json.loads(line)
        known = probes[number].setdefault("verdicts", {})
        for key, found in verdicts.items():
            known[key] = max(known.get(key, found), found, key=lambda each: _ORDER.index(each[0]))
    return [probe for probe in probes if "verdicts" in probe]


def verdict(probe, key):
    """A wrong answer counts under `expr` and `user_expr` alike."""
    found = [each[0] for name, each in probe["verdicts"].items() if name.removeprefix("user_") == key]
    return max(found, key=_ORDER.index, default="silent")


def tally(probes, key):
    return Counter(verdict(probe, key) for probe in probes if probe["kind"] in ASKED_OF[key])

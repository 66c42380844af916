"""What irlens says of a descriptor, with the program's inputs put in, is what the running program prints of it."""

import json
import subprocess
from pathlib import Path

import pytest

from irlens.fortran import type_codes
from support import run_irlens
from support.compiling import LLVM

PROGRAM = Path(__file__).with_name("printing")
CLANG, FLANG = [f"clang-{LLVM}", f"-I/usr/lib/llvm-{LLVM}/include/flang"], [f"flang-{LLVM}"]
UNITS = [(FLANG, "from_fortran.f90"), (CLANG, "from_c.c")]  # in the order in which they print
ATTRIBUTES = ["other", "pointer", "allocatable"]


def build(folder, level):
    """The program is built from the very IR that irlens reads."""
    files = [folder / f"{source}.ll" for _, source in UNITS]
    for (compiler, source), ir in zip(UNITS, files, strict=True):
        subprocess.run([*compiler, level, "-g", "-S", "-emit-llvm", PROGRAM / source, "-o", ir], cwd=folder, check=True)
    subprocess.run([*CLANG, "-c", "-w", *files, PROGRAM / "print.c"], cwd=folder, check=True)
    subprocess.run([*FLANG, PROGRAM / "main.f90", *folder.glob("*.o"), "-o", "program"], cwd=folder, check=True)
    return files


def said_at_calls(ir):
    """By source line, which is the order in which the calls run."""
    records = map(json.loads, run_irlens("annotate", "--format", "json", ir).stdout.splitlines())
    calls = [record for record in records if record.get("callee", "").startswith("show")]
    return [record["descriptors"][0] for record in sorted(calls, key=lambda record: record["source"]["line"])]


def evaluated(quantity, inputs):
    """Every division here is of positive numbers."""
    return eval(str(quantity).replace("/", "//"), {"__builtins__": {"max": max}}, inputs)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_fields_are_those_that_the_program_prints(level, tmp_path):
    said = [descriptor for ir in build(tmp_path, level) for descriptor in said_at_calls(ir)]
    for inputs in ({"n": 7, "m": 4}, {"n": 6, "m": 9}):
        typed = "{n} {m}".format(**inputs)
        output = subprocess.run([tmp_path / "program"], input=typed, capture_output=True, text=True, check=True).stdout
        printed = [json.loads(line) for line in output.splitlines()]
        assert len(said) == len(printed) == 22
        for ours, real in zip(said, printed, strict=True):
            dims = (
                [[evaluated(dim[part], inputs) for part in ("lower", "extent", "stride")] for dim in ours["dims"]]
                if ours["rank"]
                else []
            )
            assert (ours["rank"], ours["elem_len"], dims) == (real["rank"], real["elem_len"], real["dims"]), ours
            assert ours["attribute"] == ATTRIBUTES[real["attribute"]]
            is_derived = real["type"] == type_codes.STRUCT
            assert ours["type"] == ("type(particle)" if is_derived else type_codes.describe(real["type"]).spelling)

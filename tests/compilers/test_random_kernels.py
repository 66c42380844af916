"""Each copy that the optimiser makes of a Fortran kernel's access reads as the element that was written."""

import random
import re

import pytest
from random_kernels import kernel

from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.workspace.surroundings import analyzer_at
from support import rounds
from support.compiling import COMPILERS, compile_all, ir_path

KERNELS = 24
LEAST_ALIKE = 0.97  # of the accesses, since a value that the optimiser computes anew may have only its IR name
_SUBSCRIPT = re.compile(r"([a-z]?)([+-]?\d+)?(:.*)?")


def is_alike(expr, element):
    """A vector body or an unrolled loop runs ahead of its innermost variable, and a peeled trip knows its value."""
    found = re.fullmatch(rf"{element.array}\((.*)\)", expr or "")
    parts = [_SUBSCRIPT.fullmatch(part) for part in found[1].split(", ")] if found else []
    if len(parts) != len(element.subscripts) or not all(parts):
        return False
    read = [(part[1], int(part[2] or 0)) for part in parts]
    return read[0][0] in ("i", "") and read[1:] == list(element.subscripts[1:])


def accesses(analyzer):
    for function in analyzer.module.functions():
        for instruction in function.body.instructions if function.is_definition else ():
            type = instruction.types[0] if instruction.opcode == "store" else instruction.type
            if instruction.opcode in ("load", "store") and "double" in type.text:
                yield re.match(r"@k(\d+)", function.name), instruction, analyzer.facts(function).of(instruction)


@pytest.mark.parametrize("level", ["O0", "O2", "O3"])
@pytest.mark.parametrize("seed", range(rounds(1)))
def test_a_kernels_accesses_read_as_written(seed, level, tmp_path):
    dice = random.Random(seed)
    kernels = [kernel(f"k{number}", dice) for number in range(KERNELS)]
    source = tmp_path / "kernels.f90"
    build = f"! build {level}: {COMPILERS['.f90']} -w -g -{level}\n"
    source.write_text(build + "".join(each.text for each in kernels))
    compile_all([source])
    path = ir_path(source, level)
    analyzer = analyzer_at(path, Module(path.read_bytes()), Settings())

    seen, unlike, exact = 0, [], set()
    for name, instruction, fact in accesses(analyzer):
        element = kernels[int(name[1])].elements[instruction.opcode == "load"]
        seen += 1
        if not is_alike(fact.expr, element):
            unlike.append((name[0], str(element), fact.expr))
        elif fact.expr == str(element):
            exact.add((name[0], element))
    assert analyzer.faults == []
    assert len(unlike) <= (1 - LEAST_ALIKE) * seen, unlike
    assert len(exact) >= LEAST_ALIKE * 2 * KERNELS

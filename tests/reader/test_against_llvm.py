"""LLVM itself, through llvmlite, says what the reader should find."""

import random

import pytest
from llvmlite import binding

from irlens.ir import types
from irlens.ir.module import Module
from support.reading import SAMPLES, faults, read, sample_id


def llvm_instructions(function):
    return [[(i.opcode, str(i.type).partition(" = type")[0]) for i in block.instructions] for block in function.blocks]


def our_instructions(function):
    blocks = function.body.blocks
    return [[(i.opcode, i.type.text) for i in block.instructions if not i.debug] for block in blocks]


# LLVM 22 rejects the constant expressions of flang 19.
@pytest.mark.parametrize("path", [path for path in SAMPLES if "flang19" not in path.parts], ids=sample_id)
def test_every_instruction_has_the_opcode_and_type_that_llvm_gives_it(path):
    module = Module(path.read_bytes())
    oracle = binding.parse_assembly(path.read_text(), binding.create_context())
    assert faults(module) == []
    assert [our_instructions(f) for f in module.functions()] == [llvm_instructions(f) for f in oracle.functions]
    assert len(list(module.global_variables())) == len(list(oracle.global_variables))


LAYOUTS = [
    "",
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    "e-m:e-p:32:32-i128:128-f64:32:64-f80:32-n8:16:32-S128",
    "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
    "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    "e-p:64:64-p1:64:64-p3:32:32-p7:160:256:256:32-i64:64-v16:16-v24:32-v96:128-v192:256-ni:7",
    "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8-a:8",
    "E-p:32:32-a:64",
]
SCALARS = ["i1", "i7", "i8", "i16", "i24", "i32", "i64", "i65", "i128", "i300", "ptr", "ptr addrspace(3)"]
SCALARS += ["ptr addrspace(7)", "half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"]


def random_type(rng, depth, named):
    form = rng.randrange(6) if depth else 0
    if form == 1:
        return f"[{rng.randrange(5)} x {random_type(rng, depth - 1, named)}]"
    if form == 2:
        return f"<{rng.choice((1, 2, 3, 4, 8))} x {rng.choice(SCALARS)}>"
    if form == 3 and named:
        return f"%t{rng.randrange(named)}"
    return random_struct(rng, depth - 1, named) if form == 4 else rng.choice(SCALARS)


def random_struct(rng, depth, named):
    fields = "{ " + ", ".join(random_type(rng, depth, named) for _ in range(rng.randrange(5))) + " }"
    return f"<{fields}>" if rng.random() < 0.25 else fields


@pytest.mark.parametrize("description", LAYOUTS)
def test_sizes_alignments_and_offsets_of_generated_types(description):
    rng = random.Random(description)
    lines = [f'target datalayout = "{description}"']
    lines += [f"%t{n} = type {random_struct(rng, 2, n)}" for n in range(30)]
    lines += [f"@g{n} = external global {random_type(rng, 3, 30)}" for n in range(400)]
    module, target = read("\n".join(lines)), binding.create_target_data(description)
    oracle = binding.parse_assembly("\n".join(lines), binding.create_context())
    for variable in oracle.global_variables:
        theirs, ours, layout = (
            variable.global_value_type,
            module.global_variable(f"@{variable.name}").type,
            module.layout,
        )
        expected = (target.get_abi_size(theirs), target.get_abi_alignment(theirs))
        assert (layout.size(ours), layout.alignment(ours)) == expected, ours
        if isinstance(body := layout.resolve(ours), types.StructType):
            offsets = tuple(target.get_element_offset(theirs, n) for n in range(len(body.fields)))
            assert layout.offsets(ours) == offsets, ours

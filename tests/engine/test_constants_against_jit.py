"""Generated programs of constants: whatever irlens says that one returns, LLVM's JIT returns too."""

import ctypes
import random

import llvmlite.binding as llvm
import pytest
from asking import constant_here

WIDTHS = (1, 8, 16, 32, 64)
ARITHMETIC = ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "sdiv", "udiv", "srem", "urem")
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
SCALARS = ("i8", "i16", "i32", "i64", "float", "double")


@pytest.fixture(scope="module")
def target():
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple()


def returned(target, body):
    """What irlens says of the body's `%out`, and what the JIT does."""
    machine = target.create_target_machine()
    lines = "\n".join(body)
    text = f'target datalayout = "{machine.target_data}"\ndefine i64 @f() {{\n{lines} ; here\nret i64 %out\n}}'
    module = llvm.parse_assembly(text)
    module.verify()
    with llvm.create_mcjit_compiler(module, machine) as engine:
        engine.finalize_object()
        return constant_here(text), ctypes.CFUNCTYPE(ctypes.c_int64)(engine.get_function_address("f"))()


def integer(chance, bits):
    if bits == 1:
        return chance.randrange(2)
    edge = 1 << bits - 1
    return chance.choice([0, 1, -1, edge - 1, -edge, chance.randrange(-edge, edge)])


def arithmetic(chance):
    bits = chance.choice(WIDTHS)
    body = [f"%v0 = add i{bits} {integer(chance, bits)}, 0"]
    for step in range(1, 10):
        old, kind = f"i{bits} %v{step - 1}", chance.random()
        if kind < 0.25:
            new = chance.choice([each for each in WIDTHS if each != bits])
            operation, bits = f"{'trunc' if new < bits else chance.choice(['sext', 'zext'])} {old} to i{new}", new
        elif kind < 0.35:
            operation, bits = f"icmp {chance.choice(PREDICATES)} {old}, {integer(chance, bits)}", 1
        else:
            opcode = chance.choice(ARITHMETIC[:9] if bits == 1 else ARITHMETIC)
            operand = integer(chance, bits)
            if opcode in ("shl", "lshr", "ashr"):
                operand = chance.randrange(bits)
            elif opcode[1:] in ("div", "rem") and operand in (0, -1):  # undefined, or perhaps an overflow
                operand = 7
            operation = f"{opcode} {old}, {operand}"
        body.append(f"%v{step} = {operation}")
    return [*body, f"%out = {'bitcast' if bits == 64 else 'sext'} i{bits} %v9 to i64"]


def typed_constant(chance, depth=0):
    """A type, a constant of it, and the index path and type of each scalar in it."""
    if depth == 3 or (depth and chance.random() < 0.5):
        type = chance.choice(SCALARS)
        value = integer(chance, int(type[1:])) if type[0] == "i" else chance.randrange(-64, 64) / 4
        return type, str(value), [((), type)]
    parts = [typed_constant(chance, depth + 1) for _ in range(chance.randrange(1, 4))]
    opening, closing = chance.choice([("{", "}"), ("<{", "}>"), ("[", "]")])
    if opening == "[":
        parts = parts[:1] * len(parts)
    inside = f"{len(parts)} x {parts[0][0]}" if opening == "[" else ", ".join(part[0] for part in parts)
    value = opening + ", ".join(f"{part[0]} {part[1]}" for part in parts) + closing
    scalars = [((index, *path), type) for index, part in enumerate(parts) for path, type in part[2]]
    return opening + inside + closing, value if chance.random() < 0.9 else "zeroinitializer", scalars


def through_memory(chance):
    type, value, scalars = typed_constant(chance)
    (changed, changed_type), (read, read_type) = chance.choice(scalars), chance.choice(scalars)
    new = "77" if changed_type[0] == "i" else "-2.5"
    bits = {"float": 32, "double": 64}.get(read_type) or int(read_type[1:])
    address = f"getelementptr {type}, ptr %b, i32 0, " + ", ".join(f"i32 {index}" for index in read)
    body = [
        f"%a = alloca {type}",
        f"%b = alloca {type}",
        f"%new = insertvalue {type} {value}, {changed_type} {new}, {', '.join(map(str, changed))}",
        f"store {type} %new, ptr %a",
        f"%copy = load {type}, ptr %a",
        f"store {type} %copy, ptr %b",
        f"%at = {address}",
        f"%inside = getelementptr i8, ptr %at, i64 {chance.randrange(bits // 8)}",
    ]
    if chance.random() < 0.5:
        body.append("store i8 90, ptr %inside")
    if chance.random() < 0.3:
        return [*body, "%byte = load i8, ptr %inside", "%out = sext i8 %byte to i64"]
    return [
        *body,
        f"%whole = load i{bits}, ptr %at",
        f"%out = {'bitcast' if bits == 64 else 'sext'} i{bits} %whole to i64",
    ]


@pytest.mark.parametrize("generate", [arithmetic, through_memory])
def test_constants_equal_the_jit(target, generate):
    for seed in range(150):
        body = generate(random.Random(seed))
        said, ran = returned(target, body)
        assert said == ran, "\n".join(body)

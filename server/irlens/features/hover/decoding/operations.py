"""What a mask, a shuffle or a class test does with its constant."""

from collections.abc import Iterator

from irlens.features.common.markup import Section, Text
from irlens.features.hover.decoding.integers import WIDEST, bit_list, hexadecimal, listed, unsigned
from irlens.features.hover.decoding.shuffles import shuffle_sections
from irlens.ir.types import IntType, VectorType
from irlens.ir.values import Aggregate, Instruction, Splat, Value

# The widest first, so that each bit is told once. The bits are those of the Language Reference's table.
_CLASSES = {
    0x3FC: "anything but NaN",
    0x1F8: "finite",
    0x380: "above zero",
    0x01C: "below zero",
    0x003: "NaN",
    0x204: "infinite",
    0x108: "normal",
    0x090: "subnormal",
    0x060: "zero",
    0x001: "a signaling NaN",
    0x002: "a quiet NaN",
    0x004: "-∞",
    0x008: "negative and normal",
    0x010: "negative and subnormal",
    0x020: "-0",
    0x040: "+0",
    0x080: "positive and subnormal",
    0x100: "positive and normal",
    0x200: "+∞",
}
_EVERY_CLASS = 0x3FF
_MOST_LANES = 64


def operation_sections(instruction: Instruction) -> Iterator[Section]:
    callee = instruction.call.callee if instruction.call else None
    if instruction.opcode == "shufflevector":
        yield from shuffle_sections(instruction)
    elif instruction.opcode in ("and", "or", "xor") and len(instruction.operands) == 2:
        yield from map(Text, _bitwise(instruction))
    elif isinstance(callee, str) and callee.startswith("@llvm.is.fpclass.") and len(instruction.operands) == 2:
        yield from map(Text, _class_test(*instruction.operands))
    elif instruction.opcode == "select" or (isinstance(callee, str) and callee.startswith("@llvm.masked.")):
        yield from map(Text, _lane_mask(instruction))


def _bitwise(instruction: Instruction) -> Iterator[str]:
    element = instruction.type.element if isinstance(instruction.type, VectorType) else instruction.type
    other, mask = sorted(instruction.operands, key=lambda operand: _uniform(operand) is not None)
    constant = _uniform(mask)
    if not isinstance(element, IntType) or not 1 < element.bits <= WIDEST or constant is None:
        return
    width, name = element.bits, _name(other)
    bits, rest = unsigned(constant, width), unsigned(~constant, width)
    subject = f"each lane of {name}" if element is not instruction.type else name
    head = f"The mask {hexadecimal(bits, width)}"
    if instruction.opcode == "and" and bits and rest:
        if not bits & (bits + 1):
            yield f"{head} keeps the low {_bits(bits)} of {subject}" + (
                ", and clears its sign bit." if rest.bit_count() == 1 else f": its unsigned remainder by {bits + 1}."
            )
        elif not rest & (rest + 1) and bits.bit_count() > 1:
            yield f"{head} clears the low {_bits(rest)} of {subject}: it rounds down to a multiple of {rest + 1}."
        elif rest.bit_count() < bits.bit_count() and (cleared := bit_list(rest)):
            yield f"{head} clears {cleared} of {subject}."
        elif kept := bit_list(bits):
            yield f"{head} keeps only {kept} of {subject}."
        else:
            yield f"{head} keeps {bits.bit_count()} bits of {subject}."
    elif instruction.opcode == "xor" and not rest:
        yield f"{head} inverts every bit of {subject}."
    elif instruction.opcode != "and" and bits:
        which = "the sign bit" if bits == 1 << width - 1 else bit_list(bits) or f"{bits.bit_count()} bits"
        adds = f" As the two share no bit, it adds {constant}." if "disjoint" in instruction.flags else ""
        yield f"{head} {'sets' if instruction.opcode == 'or' else 'flips'} {which} of {subject}.{adds}"


def _bits(low: int) -> str:
    return "bit" if low == 1 else f"{low.bit_count()} bits"


def _uniform(operand: Value) -> int | None:
    """An integer, or the one that every lane holds."""
    operand = operand.element if isinstance(operand, Splat) else operand
    lanes = operand.elements if isinstance(operand, Aggregate) else [operand]
    first = next(iter(lanes), None)
    return first if isinstance(first, int) and all(lane == first for lane in lanes) else None


def _class_test(value: Value, mask: Value) -> Iterator[str]:
    if not isinstance(mask, int) or not 0 <= mask <= _EVERY_CLASS:
        return
    if mask in (0, _EVERY_CLASS):
        yield f"With the mask {mask}, the test is always {'true' if mask else 'false'}."
        return
    among, outside = _classes(mask), _classes(_EVERY_CLASS ^ mask)
    if len(outside) < len(among):
        yield f"With the mask {mask}, the test is true unless {_name(value)} is {listed(outside, 'or')}."
    else:
        yield f"With the mask {mask}, the test is true if {_name(value)} is {listed(among, 'or')}."


def _classes(mask: int) -> list[str]:
    names = []
    for bits, name in _CLASSES.items():
        if mask & bits == bits:
            names.append(name)
            mask ^= bits
    return names


def _lane_mask(instruction: Instruction) -> Iterator[str]:
    operands = instruction.operands[:1] if instruction.opcode == "select" else instruction.operands
    for operand, type_ in zip(operands, instruction.types, strict=False):
        is_mask = isinstance(type_, VectorType) and isinstance(type_.element, IntType) and type_.element.bits == 1
        if is_mask and isinstance(operand, Aggregate) and len(operand.elements) <= _MOST_LANES:
            bits = sum(1 << lane for lane, flag in enumerate(operand.elements) if flag in (1, -1))
            if lanes := bit_list(bits, "lane"):
                yield f"The mask is true in {lanes}, of {len(operand.elements)}."
            return


def _name(operand: Value) -> str:
    return operand if isinstance(operand, str) else "the operand"

"""Edits of a module's text that keep its meaning. Each instruction keeps a comment that says which one it was."""

import re

from irlens.ir.module import Module
from irlens.ir.types import IntType, PointerType, StructType

_STRING = r'c?"[^"]*"'
_LOCAL = re.compile(rf'%"[^"]*"|{_STRING}|%[-\w.$]+')
_LABEL = re.compile(r'("[^"]*"|[-\w.$]+):')
_NODE = re.compile(rf"{_STRING}|!(\d+)")
_TAG = re.compile(r"; was (\d+)$", re.MULTILINE)
_FUNCTION = re.compile(r"^define .*?^}$", re.MULTILINE | re.DOTALL)


def tagged(text):
    """With a label on every block, so that blocks can move, and each instruction's line number in a comment."""
    module, lines = Module(text.encode()), text.split("\n")
    for function in module.functions():
        start = module.line_of(function)
        for instruction in function.body.instructions:
            lines[start + instruction.line] += f" ; was {start + instruction.line}"
        for block in function.body.blocks[:1]:
            lines[start] += f"\n{block.label[1:]}:" * (not block.is_labelled)
    return "\n".join(lines)


def origins(text):
    """The line that each tagged line was, both from 0."""
    found = (_TAG.search(line) for line in text.split("\n"))
    return {number: int(tag[1]) for number, tag in enumerate(found) if tag}


def _in_functions(text, change):
    return _FUNCTION.sub(lambda found: "\n".join(change(found[0].split("\n"))), text)


def _renamed(lines, new_names):
    """`new_names` gets the parameters, labels and results, in the order of their definitions."""
    names = [name for name in re.findall(r'(%"[^"]*"|%[-\w.$]+)(?=,|\)(?!\)| %))', lines[0]) if not _is_type(name)]
    for line in lines[1:]:
        if label := _LABEL.match(line):
            names.append(f"%{label[1]}")
        elif result := re.match(r'  (%"[^"]*"|%[-\w.$]+) = ', line):
            names.append(result[1])
    new = dict(zip(names, new_names(len(names)), strict=True))
    for line in lines:
        label = _LABEL.match(line)
        yield f"{new[f'%{label[1]}'][1:]}:" if label else _LOCAL.sub(lambda found: new.get(found[0], found[0]), line)


def _is_type(name):
    return name.lstrip('%"').startswith(("struct.", "class.", "union.", "_Q"))


def rename_values(text, chance):
    def shuffled(count):
        return [f"%v{number}" for number in chance.sample(range(count), count)]

    return _in_functions(text, lambda lines: _renamed(lines, shuffled))


def renumber_values(text, chance):
    """Named values get numbers too. LLVM allows gaps, but no step back."""

    def rising(count):
        return [f"%{number}" for number in sorted(chance.sample(range(3 * count), count))]

    return _in_functions(text, lambda lines: _renamed(lines, rising))


def _blocks(lines):
    blocks = []
    for line in lines[1:-1]:
        if _LABEL.match(line):
            blocks.append([])
        if blocks and line:
            blocks[-1].append(line)
    return blocks


def reorder_blocks(text, chance):
    def shuffled(lines):
        entry, *others = _blocks(lines)
        chance.shuffle(others)
        return [lines[0], *entry, *(line for block in others for line in block), lines[-1]]

    return _in_functions(rename_values(text, chance), shuffled)


def reorder_metadata(text, chance):
    """Each node gets another number, and another line."""
    lines = text.split("\n")
    places = [at for at, line in enumerate(lines) if re.match(r"!\d+ = ", line)]
    nodes = [lines[at] for at in places]
    numbers = [node[1 : node.index(" ")] for node in nodes]
    new = dict(zip(numbers, chance.sample(numbers, len(numbers)), strict=True))
    for at, node in zip(places, chance.sample(nodes, len(nodes)), strict=True):
        lines[at] = node
    return "\n".join(_NODE.sub(lambda found: f"!{new[found[1]]}" if found[1] else found[0], line) for line in lines)


def split_blocks(text, chance):
    def split(lines):
        blocks, ends = _blocks(lines), {}
        for number, block in enumerate(blocks):
            first = next(at for at, line in enumerate(block) if _TAG.search(line) and "#dbg_" not in line)
            last_fixed = max(
                at for at, line in enumerate(block) if at == first or re.search(" (phi|landingpad) ", line)
            )
            cuts = [at for at, line in enumerate(block) if at > last_fixed and _TAG.search(line)]
            if cuts and chance.random() < 0.5:
                block.insert(chance.choice(cuts), f"  br label %split{number}\nsplit{number}:")
                ends[f"%{block[0][:-1]}"] = f"%split{number}"

        def from_end(line):
            return _LOCAL.sub(lambda found: ends.get(found[0], found[0]), line) if " = phi " in line else line

        return [lines[0], *(from_end(line) for block in blocks for line in block), lines[-1]]

    return _in_functions(rename_values(text, chance), split)


def use_byte_offsets(text, chance):
    text = rename_values(text, chance)
    module, lines = Module(text.encode()), text.split("\n")
    for function in module.functions():
        for step in function.body.instructions:
            if step.opcode == "getelementptr" and _is_scalar_step(step):
                at = module.line_of(function) + step.line
                lines[at] = "\n".join(_as_bytes(module.layout, step, lines[at]))
    return "\n".join(lines)


def _is_scalar_step(step):
    is_plain = all(isinstance(each, str | int) for each in step.operands)
    return is_plain and isinstance(step.type, PointerType) and all(isinstance(t, IntType) for t in step.types[1:])


def _as_bytes(layout, step, line):
    type, total, constant = None, "0", 0
    for level, (index, index_type) in enumerate(zip(step.operands[1:], step.types[1:], strict=True)):
        outer = layout.resolve(type) if level else None
        if isinstance(outer, StructType):
            constant, type = constant + layout.offsets(outer)[index], outer.fields[index]
            continue
        type, name = outer.element if level else step.source_type, f"{step.result}.{level}"
        if isinstance(index, int):
            constant += index * layout.size(type)
            continue
        if index_type.bits < 64:
            yield f"  {name}.wide = sext {index_type.text} {index} to i64"
            index = f"{name}.wide"
        yield f"  {name}.bytes = mul i64 {index}, {layout.size(type)}"
        yield f"  {name}.sum = add i64 {total}, {name}.bytes"
        total = f"{name}.sum"
    if total != "0":
        yield f"  {step.result}.offset = add i64 {total}, {constant}"
    offset = constant if total == "0" else f"{step.result}.offset"
    tail = re.search(r"(, !| ; was ).*", line)[0]
    yield f"  {step.result} = getelementptr i8, {step.types[0].text} {step.operands[0]}, i64 {offset}{tail}"

"""The names that a function defines, and the numbers that LLVM would give them."""

from collections.abc import Container

from irlens.ir.function import Function
from irlens.pausing import give_way


def local_definitions(function: Function) -> list[tuple[str, int]]:
    """Each parameter, block and value with its line from the header's, in the order that LLVM numbers them."""
    found = [(parameter.name, 0) for parameter in function.parameters]
    for block in function.body.blocks:
        give_way()
        found.append((block.label, block.line))
        found += [(instruction.result, instruction.line) for instruction in block.instructions if instruction.result]
    return found


def is_numbered(name: str) -> bool:
    return name[1:].isdigit()


def fresh_numbers(function: Function, without: Container[str] = ()) -> dict[str, str]:
    """The numbered names that change when they are counted from 0 without gaps, leaving out those in `without`."""
    numbered = (name for name, _ in local_definitions(function) if is_numbered(name) and name not in without)
    return {name: f"%{number}" for number, name in enumerate(numbered) if name != f"%{number}"}

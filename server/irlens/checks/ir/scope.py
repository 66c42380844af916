"""The values that may be used at a point of a function, nearest first."""

from collections.abc import Iterator

from irlens.ir.blocks import Block
from irlens.ir.dominance import reaches_edge, reaches_start
from irlens.ir.module import Function
from irlens.ir.types import Type


def values_before(function: Function, block: Block, line: int) -> Iterator[tuple[str, Type]]:
    """Above a line of a block. Lines count from the function's header."""
    yield from ((i.result, i.type) for i in reversed(block.instructions) if i.result and i.line < line)
    yield from _values_above(function, block)


def values_on_edge(function: Function, source: Block, target: Block) -> Iterator[tuple[str, Type]]:
    """For the entry of a phi in `target`."""
    body = function.body
    for instruction in reversed(source.instructions):
        if instruction.result and reaches_edge(body, instruction, source, source, target):
            yield instruction.result, instruction.type
    yield from _values_above(function, source)


def _values_above(function: Function, block: Block) -> Iterator[tuple[str, Type]]:
    body = function.body
    # A block that nothing leads to yet is being written, and will at least come after the entry.
    home = body.flow.idom(block) or (body.blocks[0] if block.index else None)
    while home:
        for instruction in reversed(home.instructions):
            if instruction.result and reaches_start(body, instruction, home, block):
                yield instruction.result, instruction.type
        home = body.flow.idom(home)
    yield from ((parameter.name, parameter.type) for parameter in function.parameters)

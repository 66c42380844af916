"""What the rules on a function's structure share, each part worked out once."""

from collections.abc import Iterator
from functools import cached_property

from irlens.checks.finding import Finding, Fix, Related, Rule, Span
from irlens.checks.ir.excerpt import is_snippet_of, missing_nodes
from irlens.checks.spans import span_of
from irlens.ir.blocks import Block
from irlens.ir.local_names import local_definitions
from irlens.ir.module import Function, Module
from irlens.ir.parser.entities import value_number
from irlens.ir.types import METADATA, Type
from irlens.ir.values import Instruction
from irlens.syntax.mentions import Mention, mentions


def report(rule: Rule, message: str, span: Span, *related: Related, fixes: tuple[Fix, ...] = ()) -> Finding:
    return Finding(rule.code, rule.severity, message, span, related=related, fixes=fixes)


def local_uses(instruction: Instruction) -> Iterator[str]:
    """The local values that an instruction names, in its operands or elsewhere."""
    values = instruction.operands
    if call := instruction.call:
        values = (call.callee, *values, *(value for _, bundle in call.bundles for value in bundle))
    elif instruction.debug and instruction.debug.address:
        values = (*values, instruction.debug.address)
    return (value for value in values if type(value) is str and value[0] == "%")


def is_described_only(instruction: Instruction, name: str) -> bool:
    """Whether it names a value only as metadata, which is no real use."""
    types = [t for value, t in zip(instruction.operands, instruction.types, strict=True) if value == name]
    return instruction.debug is not None or (bool(types) and all(t is METADATA for t in types))


class Subject:
    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function, self.body = module, function, function.body
        self.first = module.line_of(function)

    @cached_property
    def parameters(self) -> dict[str, Type]:
        return {parameter.name: parameter.type for parameter in self.function.parameters}

    @cached_property
    def homes(self) -> dict[Instruction, Block]:
        return {instruction: block for block in self.body.blocks for instruction in block.instructions}

    @cached_property
    def uses(self) -> list[tuple[Instruction, str]]:
        return [(instruction, name) for instruction in self.body.instructions for name in local_uses(instruction)]

    @cached_property
    def definitions(self) -> list[tuple[str, int]]:
        return local_definitions(self.function)

    @cached_property
    def repeated(self) -> set[str]:
        """Names that are defined more than once, so that their uses are ambiguous."""
        seen: set[str] = set()
        repeated = set()
        for name, _ in self.definitions:
            if name in seen:
                repeated.add(name)
            seen.add(name)
        return repeated

    @cached_property
    def free_number(self) -> int:
        return 1 + max((value_number(name) or 0 for name, _ in self.definitions), default=0)

    @cached_property
    def edges(self) -> dict[str, list[str]]:
        """For each label, the block that each edge into it comes from."""
        edges: dict[str, list[str]] = {}
        for block in self.body.blocks:
            for label in block.terminator.labels if block.terminator else ():
                edges.setdefault(label, []).append(block.label)
        return edges

    @cached_property
    def has_all_edges(self) -> bool:
        """False while a branch is broken, missing or ambiguous."""
        labels = self.body.by_label
        return not self.repeated and all(
            block.terminator and all(label in labels for label in block.terminator.labels) for block in self.body.blocks
        )

    @cached_property
    def missing_nodes(self) -> list[int]:
        return [] if self.module.is_log else missing_nodes(self.module, self.function.text)

    @cached_property
    def is_excerpt(self) -> bool:
        """Whether the rest of its module was left out, so that nothing can be said of what it refers to."""
        return self.module.is_log or is_snippet_of(self.module, self.missing_nodes)

    def line(self, item: Instruction | Block) -> Span:
        return Span(self.first + item.line)

    def mentions(self, instruction: Instruction) -> list[Mention]:
        return list(mentions(self.module.buffer, self.first + instruction.line, self.first + instruction.last_line))

    def use(self, instruction: Instruction, name: str) -> Span:
        found = (m for m in self.mentions(instruction) if m.name == name and not m.is_definition)
        return next((span_of(self.module, mention) for mention in found), self.line(instruction))

    def definition(self, name: str, line: int) -> Span:
        """A name that is only implied has its whole line."""
        on_line = mentions(self.module.buffer, self.first + line, self.first + line)
        found = [m for m in on_line if m.name == name and m.is_definition]
        return span_of(self.module, found[-1]) if found else Span(self.first + line)

"""What a word of IR means, what an attribute group holds, and where a block stands in its function."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from irlens.features.common.markup import WIDTH, Code, Link, Section, Text, shorten
from irlens.features.glossary.entry import Entry
from irlens.features.glossary.intrinsics import intrinsic
from irlens.features.glossary.keywords import FUNCTION_ATTRIBUTES, KEYWORDS, PARAMETER_ATTRIBUTES
from irlens.features.glossary.opcodes import DEBUG_RECORDS, OPCODES, modifier
from irlens.features.navigation.cfg import loop_depth
from irlens.features.navigation.symbols import symbol_at
from irlens.ir.blocks import Block
from irlens.ir.module import Function, Module
from irlens.syntax.keywords import TAIL_MARKERS
from irlens.syntax.mentions import Role, statement_start
from irlens.syntax.names import decode
from irlens.syntax.tokens import Token, TokenKind, tokenize

_MOST_BLOCKS = 24  # that one line of a hover lists
_LONGEST_GROUP = 1500  # characters


@dataclass(frozen=True, slots=True)
class Explanation:
    sections: list[Section]


def explain(module: Module, line: int, column: int) -> Explanation | None:
    token = module.token_at(module.buffer.offset_of(line) + column)
    sections = list(_sections(module, line, column, token)) if token else []
    return Explanation(sections) if sections else None


def _sections(module: Module, line: int, column: int, token: Token) -> Iterator[Section]:
    if token.kind is TokenKind.ATTRIBUTE_GROUP:
        yield from _group(module, token.name, line)
    elif token.kind in (TokenKind.LABEL, TokenKind.LOCAL):
        symbol = symbol_at(module, line, column)
        function = symbol.function if symbol and symbol.role is Role.BLOCK else None
        if function and (block := function.body.by_label.get(token.name)):
            yield Code("\n".join(_block(function, block)))
    elif entry := _entry(module, line, token):
        yield Text(f"{token.text} ({entry.kind}): {entry.text}")
        yield Link("", "LLVM Language Reference", entry.url)


def _entry(module: Module, line: int, token: Token) -> Entry | None:
    word = token.text
    if token.kind is TokenKind.GLOBAL:
        return intrinsic(token.name)
    if token.kind is not TokenKind.WORD:
        return DEBUG_RECORDS.get(word)
    start = module.buffer.offset_of(statement_start(module.buffer, line))
    before = [each.text for each in tokenize(module.buffer.data, start, token.start)]
    opcode = "call" if word in TAIL_MARKERS else _opcode(before)
    # Some words are attributes of both: within the parentheses they describe a parameter.
    is_inside = before.count("(") > before.count(")")
    attributes = (
        (PARAMETER_ATTRIBUTES, FUNCTION_ATTRIBUTES) if is_inside else (FUNCTION_ATTRIBUTES, PARAMETER_ATTRIBUTES)
    )
    tables = (OPCODES, KEYWORDS, *attributes)
    return modifier(opcode, word) or next((table[word] for table in tables if word in table), None)


def _opcode(before: list[str]) -> str:
    """Of the innermost instruction or constant expression that is still open."""
    opcodes = [""]
    for word in before:
        if word == "(":
            opcodes.append("")
        elif word == ")" and len(opcodes) > 1:
            opcodes.pop()
        elif word in OPCODES and opcodes[-1] != "atomicrmw":
            opcodes[-1] = word
    # Flags follow their opcode at once. What comes later belongs to the outermost one.
    outermost = next((word for word in before if word in OPCODES), "")
    return outermost if len(opcodes) == 1 and before[-1:] == [","] else opcodes[-1]


def _group(module: Module, name: str, line: int) -> Iterator[Section]:
    for entity in module.definitions(name, line):
        text = decode(module.buffer.slice(entity.start, entity.end))
        yield Code(textwrap.fill(shorten(text, _LONGEST_GROUP), WIDTH, break_on_hyphens=False), "llvm")
        words = (token.text for token in tokenize(module.buffer.data, entity.start, entity.end))
        yield from (Text(f"{word}: {FUNCTION_ATTRIBUTES[word].text}") for word in words if word in FUNCTION_ATTRIBUTES)


def _block(function: Function, block: Block) -> Iterator[str]:
    flow = function.body.flow
    remark = ", the entry" if not block.index else "" if flow.is_reachable(block) else ", never reached"
    yield f"block {block.label}{remark}"
    yield from _row("predecessors", block.predecessors)
    yield from _row("successors", block.successors)
    if dominator := flow.idom(block):
        yield from _row("immediate dominator", [dominator])
    if loop := flow.loop_of(block):
        part = "header" if loop.header is block else "latch" if block in loop.latches else "body"
        yield f"  {'loop':<21}{part} of the loop at {loop.header.label}, depth {loop_depth(function, block)}"


def _row(title: str, blocks: list[Block]) -> list[str]:
    more = f" and {len(blocks) - _MOST_BLOCKS} more" if len(blocks) > _MOST_BLOCKS else ""
    text = ", ".join(block.label for block in blocks[:_MOST_BLOCKS]) + more or "none"
    return textwrap.wrap(text, WIDTH, initial_indent=f"  {title:<21}", subsequent_indent=" " * 23)

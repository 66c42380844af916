"""Gives a function's parameters, blocks and values other names, and keeps the numbers of the rest in order."""

import re
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from irlens.checks.finding import Span
from irlens.checks.spans import span_between, span_of
from irlens.features.navigation.symbols import LOCAL_ROLES, lines_with_block_addresses
from irlens.ir.local_names import fresh_numbers, is_numbered
from irlens.ir.module import Function, Module
from irlens.pausing import give_way
from irlens.syntax.mentions import Role, mentions
from irlens.syntax.names import NAME, canonical_name, decode
from irlens.syntax.tokens import TokenKind, tokenize

Replacement: TypeAlias = tuple[Span, str]

_PREDECESSORS = re.compile(rb"; preds = [^\r\n]*")
_LOCAL = re.compile(f"%{NAME}".encode())


def relabel(module: Module, function: Function, names: Mapping[str, str]) -> list[Replacement]:
    """The numbers close ranks: an unnamed block takes the next one, and LLVM before 18 allows no gaps."""
    changes = {**fresh_numbers(function, without=names), **names}
    return substitute(module, function, changes)


def substitute(module: Module, function: Function, changes: Mapping[str, str]) -> list[Replacement]:
    first, last = module.line_of(function), module.last_line_of(function)
    elsewhere = [line for line in lines_with_block_addresses(module) if not first <= line <= last]
    replacements, unwritten = [], {old for old, new in changes.items() if is_numbered(old) and not is_numbered(new)}
    for start, end in [(first, last), *((line, line) for line in elsewhere)]:
        for mention in mentions(module.buffer, start, end):
            is_own = mention.owner == function.name if mention.owner else start == first
            # An operand on a line of its own looks like a type.
            is_local = mention.role in LOCAL_ROLES or (
                mention.role is Role.TYPE and not module.definitions(mention.name)
            )
            if is_own and is_local and (new := changes.get(mention.name)):
                replacements.append((span_of(module, mention), new[mention.token.kind is TokenKind.LABEL :]))
                if mention.is_definition:
                    unwritten.discard(mention.name)
    replacements += _in_comments(module, function, changes)
    replacements += _definitions(module, function, {old: changes[old] for old in unwritten})
    return sorted(replacements, key=lambda replacement: (replacement[0].line, replacement[0].start))


def _in_comments(module: Module, function: Function, changes: Mapping[str, str]) -> Iterator[Replacement]:
    """The lists of predecessors that LLVM prints beside labels."""
    start = function.entity.start
    for block in function.body.blocks:
        give_way()
        line = module.line_of(function) + block.line
        comments = [t for t in module.tokens(line) if t.kind is TokenKind.COMMENT] if block.is_labelled else []
        if comments and (comment := _PREDECESSORS.match(function.text, comments[0].start - start)):
            for match in _LOCAL.finditer(function.text, *comment.span()):
                if new := changes.get(canonical_name(decode(match[0]))):
                    yield span_between(module, start + match.start(), start + match.end()), new


def _definitions(module: Module, function: Function, names: Mapping[str, str]) -> Iterator[Replacement]:
    """Writes out the names that were only implied by their place."""
    if not names:
        return
    for parameter, end in zip(function.parameters, _parameter_ends(module, function), strict=False):
        if parameter.name in names:
            yield span_between(module, end, end), f" {names[parameter.name]}"
    for block in function.body.blocks:
        give_way()
        if block.label in names:
            line, column = _statement_start(module, function, block.line)
            column = column if module.buffer.line(line)[:column].strip() else 0
            yield Span(line, column, column), f"{names[block.label][1:]}:\n"
        for instruction in block.instructions:
            if instruction.result in names:
                line, column = _statement_start(module, function, instruction.line)
                yield Span(line, column, column), f"{names[instruction.result or '']} = "


def _statement_start(module: Module, function: Function, relative_line: int) -> tuple[int, int]:
    """Past a label or the function's header, if either shares the line."""
    line = module.line_of(function) + relative_line
    tokens = module.tokens(line)
    if relative_line == 0:
        texts = [token.text for token in tokens]
        named = next(index for index, token in enumerate(tokens) if token.kind is TokenKind.GLOBAL)
        closing = _parameter_list_end(texts, named + 1)
        tokens = tokens[texts.index("{", closing) + 1 :]
    first = next(token for token in tokens if token.kind is not TokenKind.LABEL)
    return line, first.start - module.buffer.offset_of(line)


def _parameter_list_end(texts: list[str], opening: int) -> int:
    depth = 0
    for index in range(opening, len(texts)):
        depth += (texts[index] == "(") - (texts[index] == ")")
        if not depth:
            return index
    return opening


def _parameter_ends(module: Module, function: Function) -> Iterator[int]:
    """The offset at which each parameter's text ends."""
    depth, end, is_named = 0, 0, False
    for token in tokenize(module.buffer.data, function.entity.start, function.entity.end):
        if not is_named:
            is_named = token.kind is TokenKind.GLOBAL
        elif token.kind is not TokenKind.COMMENT:
            if depth == 1 and token.text in (",", ")"):
                yield end
            depth += (token.text in ("(", "[", "{", "<")) - (token.text in (")", "]", "}", ">"))
            if not depth:
                return
            end = token.end

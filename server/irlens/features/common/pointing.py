"""What a position in the text points at: a value, a function, a type or a metadata node."""

from dataclasses import dataclass
from typing import TypeAlias

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.subjects import Subject, global_subject, instruction_subject, subject_at
from irlens.ir.module import Function, Module
from irlens.ir.parser import parse_type
from irlens.ir.types import Type, named_type
from irlens.ir.values import Node
from irlens.syntax.entities import EntityKind
from irlens.syntax.names import decode
from irlens.syntax.tokens import Token, TokenKind

Referent: TypeAlias = Subject | Function | Type | Node

_OPENERS = {"{", "[", "<", "("}
_CLOSERS = {"}", "]", ">", ")"}
_LONGEST_TYPE = 4096  # bytes; a longer bracket holds an initialiser


@dataclass(frozen=True, slots=True)
class Pointed:
    referent: Referent
    start: int  # offsets in the buffer
    end: int


def token_under(module: Module, line: int, column: int | None) -> Token | None:
    return (
        None
        if column is None
        else module.token_at(min(module.buffer.offset_of(line) + column, module.buffer.line_end(line)))
    )


def token_referent(analyzer: Analyzer, line: int, token: Token) -> Pointed | None:
    """None for a token that stands for nothing by itself, such as an opcode or a number."""
    module = analyzer.module
    referent: Referent | None = None
    if token.kind is TokenKind.LOCAL:
        referent = _local(analyzer, line, token.name)
    elif token.kind is TokenKind.GLOBAL:
        referent = _global(analyzer, line, token.name)
    elif token.kind is TokenKind.METADATA_REF and len(token.name) < 12:
        referent = module.metadata.node(module.node_number(int(token.name[1:]), line))
    elif token.kind is not TokenKind.COMMENT:
        return _written_type(module, line, token)
    return Pointed(referent, token.start, token.end) if referent else None


def line_referent(analyzer: Analyzer, line: int) -> Referent | None:
    """What a line as a whole is about."""
    module = analyzer.module
    entity = module.entity_at(line)
    if not entity:
        return None
    if entity.kind is EntityKind.TYPE:
        return named_type(entity.name)
    if entity.kind is EntityKind.METADATA:
        return module.metadata.node(module.node_number(int(entity.name[1:]), line))
    return subject_at(analyzer, line) or (module.function_of(entity) if module.line_of(entity) == line else None)


def _local(analyzer: Analyzer, line: int, name: str) -> Referent | None:
    module = analyzer.module
    function = module.function_at(line)
    if function and function.is_definition:
        if instruction := function.body.definitions.get(name):
            return instruction_subject(analyzer, function, instruction)
        if any(parameter.name == name for parameter in function.parameters):
            return Subject(module.line_of(function), name, analyzer.facts(function).of_parameter(name), function)
    return named_type(name) if module.definitions(name, line) else None


def _global(analyzer: Analyzer, line: int, name: str) -> Referent | None:
    """The callee of a call stands for that call."""
    module = analyzer.module
    here = subject_at(analyzer, line)
    if here and here.instruction and here.instruction.call and here.instruction.call.callee == name:
        return here
    name = module.alias_target(name) or name
    variable = module.global_variable(name)
    return global_subject(analyzer, variable) if variable else module.function(name)


def _written_type(module: Module, line: int, token: Token) -> Pointed | None:
    """The outermost literal type around a token, so that any part of a descriptor's type stands for all of it."""
    tokens = module.tokens(line)
    spans = [(token.start, token.end)] if token.kind is TokenKind.TYPE else []
    starts = []
    for before, each in zip([token, *tokens], tokens, strict=False):
        if each.text in _OPENERS:
            starts.append(before.start if before.text == "target" else each.start)
        elif each.text in _CLOSERS and starts:
            start = starts.pop()
            if start <= token.start < each.end <= start + _LONGEST_TYPE:
                spans.append((start, each.end))
    for start, end in reversed(spans):
        if written := parse_type(decode(module.buffer.slice(start, end))):
            return Pointed(written, start, end)
    return None

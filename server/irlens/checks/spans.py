"""Spans of names in a module's text."""

from irlens.checks.finding import Span
from irlens.ir.module import Module
from irlens.syntax.entities import Entity
from irlens.syntax.mentions import Mention


def span_between(module: Module, start: int, end: int) -> Span:
    """Of two offsets on one line."""
    line = module.buffer.line_of(start)
    base = module.buffer.offset_of(line)
    return Span(line, start - base, end - base)


def span_of(module: Module, mention: Mention) -> Span:
    return span_between(module, mention.token.start, mention.end)


def name_span(module: Module, entity: Entity) -> Span:
    """Where an entity's own name is written."""
    buffer, start = module.buffer, entity.start
    line, name = buffer.line_of(start), entity.name.encode(errors="replace")
    column = buffer.data.find(name, start, buffer.end_of_line_at(start)) - buffer.offset_of(line)
    return Span(line, column, column + len(name)) if column >= 0 else Span(line)

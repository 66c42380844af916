"""Hover: finds what a position points at, and has the file for that kind of thing describe it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from irlens.debuginfo.demangle import demangle
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common import markup
from irlens.features.common.advice import is_written_by_hand
from irlens.features.common.markup import Code, Link, Section
from irlens.features.common.pointing import Referent, line_referent, token_referent, token_under
from irlens.features.common.remarks import Remark
from irlens.features.common.sources import NO_SOURCES, Sources
from irlens.features.common.subjects import Subject
from irlens.features.hover.decoding import decoded
from irlens.features.hover.entities import function_sections, node_sections, type_sections
from irlens.features.hover.explain import explain
from irlens.features.hover.loops import loop_sections
from irlens.features.hover.subjects import subject_sections
from irlens.features.types.type_hover import describe_ir_type
from irlens.ir.module import Function, Module
from irlens.ir.values import Node
from irlens.syntax.names import string_text
from irlens.syntax.tokens import Token, TokenKind

_NAMES = (TokenKind.LOCAL, TokenKind.GLOBAL, TokenKind.METADATA_REF)
_CODED = (TokenKind.NUMBER, TokenKind.METADATA_NAME, TokenKind.METADATA_REF)


@dataclass(frozen=True, slots=True)
class Hover:
    sections: list[Section]
    start: int | None  # byte columns
    end: int | None

    @property
    def markdown(self) -> str:
        return markup.markdown(self.sections)

    @property
    def unlinked_markdown(self) -> str:
        """For an editor that cannot follow a link to a file, and would still leave room for its address."""
        return markup.markdown(replace(s, uri=None) if isinstance(s, Link) else s for s in self.sections)

    @property
    def plain(self) -> str:
        return markup.plain(self.sections)


def hover(
    analyzer: Analyzer, line: int, column: int | None, sources: Sources = NO_SOURCES, remarks: Sequence[Remark] = ()
) -> Hover | None:
    """Without a column, or where the token there means nothing by itself, it is about the line as a whole."""
    module = analyzer.module
    origin = module.buffer.offset_of(line)
    token = token_under(module, line, column)
    meaning = decoded(module, line, token)
    if meaning and token and token.kind in _CODED:
        node = token_referent(analyzer, line, token) if token.kind is TokenKind.METADATA_REF else None
        more = _describe(analyzer, node.referent, sources, remarks) if node else ()
        return Hover([*meaning, *more], token.start - origin, token.end - origin)
    if token and (pointed := token_referent(analyzer, line, token)):
        if token.kind is TokenKind.GLOBAL:  # an intrinsic
            meaning += _explanation(analyzer, line, token)
        sections = _in_order(module, list(_describe(analyzer, pointed.referent, sources, remarks)), meaning)
        return Hover(sections, pointed.start - origin, pointed.end - origin) if sections else None
    if token and token.kind is TokenKind.COMMENT:
        return None

    token = token or next((t for t in module.tokens(line)[:1] if t.kind is TokenKind.LABEL), None)
    sections = list(_token_sections(analyzer, line, token, sources, remarks)) if token else []
    is_opcode = token is not None and _is_opcode(analyzer, line, token)
    if (is_opcode or not sections) and not (token and token.kind in _NAMES):
        referent = line_referent(analyzer, line)
        described = list(_describe(analyzer, referent, sources, remarks)) if referent else []
        sections = _in_order(module, described, [*(meaning or decoded(module, line, None)), *sections])
    if not sections:
        return None
    return Hover(sections, token.start - origin, token.end - origin) if token else Hover(sections, None, None)


def _in_order(module: Module, in_the_source: list[Section], meaning: list[Section]) -> list[Section]:
    """A test that was written by hand has no source to speak of."""
    return meaning + in_the_source if meaning and is_written_by_hand(module) else in_the_source + meaning


def _describe(analyzer: Analyzer, referent: Referent, sources: Sources, remarks: Sequence[Remark]) -> Iterator[Section]:
    if isinstance(referent, Subject):
        return iter(dict.fromkeys(subject_sections(analyzer, referent, sources, remarks)))  # a loop shares its line
    if isinstance(referent, Function):
        return function_sections(analyzer, referent, sources)
    if isinstance(referent, Node):
        return node_sections(analyzer, referent, sources)
    return type_sections(describe_ir_type(referent, analyzer.info), sources)


def _token_sections(
    analyzer: Analyzer, line: int, token: Token, sources: Sources, remarks: Sequence[Remark]
) -> Iterator[Section]:
    """For a label, a keyword, or a mangled name in a string."""
    function = analyzer.module.function_at(line)
    if token.kind is TokenKind.STRING:
        text = string_text(token.text.partition('"')[2][:-1])
        if (name := demangle(text)) != text:
            yield Code(name)
    elif function and (block := function.body.by_label.get(token.name)):
        yield from loop_sections(analyzer, function, block, sources, remarks)
    yield from _explanation(analyzer, line, token)


def _explanation(analyzer: Analyzer, line: int, token: Token) -> Sequence[Section]:
    explanation = explain(analyzer.module, line, token.start - analyzer.module.buffer.offset_of(line))
    return explanation.sections if explanation else ()


def _is_opcode(analyzer: Analyzer, line: int, token: Token) -> bool:
    function = analyzer.module.function_at(line)
    instruction = function.body.at_line(line - analyzer.module.line_of(function)) if function else None
    return instruction is not None and token.text.lstrip("#") == instruction.opcode

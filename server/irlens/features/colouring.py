"""What each token is, for an editor to colour it. The kinds are the protocol's standard ones."""

from collections.abc import Iterator
from typing import NamedTuple

from irlens.ir.module import Module
from irlens.syntax.entities import EntityKind
from irlens.syntax.mentions import Mention, Role, mentions
from irlens.syntax.tokens import Token, TokenKind

_BY_ROLE = {
    Role.VALUE: "variable",
    Role.BLOCK: "label",
    Role.TYPE: "struct",
    Role.GLOBAL: "variable",
    Role.COMDAT: "namespace",
    Role.ATTRIBUTES: "decorator",
    Role.METADATA: "macro",
}
_BY_TOKEN = {
    TokenKind.FIELD: "property",
    TokenKind.METADATA_NAME: "macro",
    TokenKind.RECORD: "macro",
    TokenKind.TYPE: "type",
    TokenKind.WORD: "keyword",
    TokenKind.NUMBER: "number",
    TokenKind.STRING: "string",
    TokenKind.COMMENT: "comment",
}
KINDS = tuple(dict.fromkeys((*_BY_ROLE.values(), *_BY_TOKEN.values(), "function", "parameter")))
_LONGEST_LINE = 20_000  # bytes; editors do not colour longer ones either


class Coloured(NamedTuple):
    start: int  # byte columns
    end: int
    kind: str
    is_definition: bool


def coloured(module: Module, line: int) -> Iterator[Coloured]:
    origin = module.buffer.offset_of(line)
    if module.buffer.line_end(line) - origin > _LONGEST_LINE:
        return
    named = {mention.token.start: mention for mention in mentions(module.buffer, line, line)}
    has_values = any(mention.role is Role.VALUE for mention in named.values())
    function = module.function_at(line) if has_values else None
    parameters = {parameter.name for parameter in function.parameters} if function else set()
    for token in module.tokens(line):
        mention = None if token.kind is TokenKind.WORD else named.get(token.start)
        if kind := _kind(module, token, mention, parameters):
            end = mention.end if mention else token.end
            yield Coloured(token.start - origin, end - origin, kind, mention is not None and mention.is_definition)


def _kind(module: Module, token: Token, mention: Mention | None, parameters: set[str]) -> str | None:
    if mention is None:
        return _BY_TOKEN.get(token.kind)
    if mention.role is Role.VALUE and mention.name in parameters:
        return "parameter"
    if mention.role is Role.GLOBAL:
        kinds = {entity.kind for entity in module.definitions(mention.name)[:1]}
        if kinds & {EntityKind.DEFINE, EntityKind.DECLARE} or module.buffer.slice(token.end, token.end + 1) == b"(":
            return "function"
    return _BY_ROLE[mention.role]

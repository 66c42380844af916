"""What each token is, for an editor to colour it. The kinds are the protocol's standard ones."""

from collections.abc import Iterator
from typing import NamedTuple

from irlens.ir.module import Module
from irlens.syntax.entities import EntityKind
from irlens.syntax.keywords import CONSTANT_WORDS, OPCODES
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
    TokenKind.TYPE: "type",
    TokenKind.WORD: "modifier",
    TokenKind.NUMBER: "number",
    TokenKind.STRING: "string",
    TokenKind.COMMENT: "comment",
}
KINDS = tuple(dict.fromkeys((*_BY_ROLE.values(), *_BY_TOKEN.values(), "function", "parameter", "keyword")))
_KEYWORDS = OPCODES | CONSTANT_WORDS | {"define", "declare", "global", "constant", "alias", "type", "attributes"}
_DEBUG_ATTACHMENTS = ("!dbg", "!DIAssignID")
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
    for token in _undimmed(module.tokens(line)):
        mention = None if token.kind is TokenKind.WORD else named.get(token.start)
        if kind := _kind(module, token, mention, parameters):
            end = mention.end if mention else token.end
            yield Coloured(token.start - origin, end - origin, kind, mention is not None and mention.is_definition)


def _undimmed(tokens: list[Token]) -> Iterator[Token]:
    """Editors dim debug records and attachments by their grammar, which a semantic token would paint over."""
    is_call = any(token.text == "call" for token in tokens[:2])
    if any(t.kind is TokenKind.RECORD or (is_call and t.text.startswith("@llvm.dbg.")) for t in tokens):
        return
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_attached = before is not None and before.text in _DEBUG_ATTACHMENTS
        if not is_attached and not (token.text in _DEBUG_ATTACHMENTS and tokens[0].kind is not TokenKind.METADATA_REF):
            yield token


def _kind(module: Module, token: Token, mention: Mention | None, parameters: set[str]) -> str | None:
    if mention is None:
        return "keyword" if token.text in _KEYWORDS else _BY_TOKEN.get(token.kind)
    if mention.role is Role.VALUE and mention.name in parameters:
        return "parameter"
    if mention.role is Role.GLOBAL:
        kinds = {entity.kind for entity in module.definitions(mention.name)[:1]}
        if kinds & {EntityKind.DEFINE, EntityKind.DECLARE} or module.buffer.slice(token.end, token.end + 1) == b"(":
            return "function"
    return _BY_ROLE[mention.role]

"""Tokens: as bare strings for the parser, and with kinds and byte spans for the editor."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from irlens.syntax.keywords import PRIMITIVE_TYPES
from irlens.syntax.names import NAME, canonical_name, decode


class TokenKind(Enum):
    LOCAL = auto()  # a value, a use of a label, or a named type
    GLOBAL = auto()
    COMDAT = auto()
    LABEL = auto()  # with its colon
    FIELD = auto()  # `name:` inside parentheses
    METADATA_REF = auto()
    METADATA_NAME = auto()
    ATTRIBUTE_GROUP = auto()
    RECORD = auto()
    SUMMARY = auto()
    TYPE = auto()
    WORD = auto()
    NUMBER = auto()
    STRING = auto()
    COMMENT = auto()
    PUNCTUATION = auto()


class Token(NamedTuple):
    kind: TokenKind
    text: str
    start: int
    end: int

    @property
    def name(self) -> str:
        """The spelling by which a definition and its uses agree."""
        if self.kind is TokenKind.LABEL:
            return label_name(self.text)
        return canonical_name(self.text) if self.kind in _NAMED else self.text


_NAMED = (TokenKind.LOCAL, TokenKind.GLOBAL, TokenKind.COMDAT, TokenKind.METADATA_REF, TokenKind.ATTRIBUTE_GROUP)

# In order of precedence.
_PATTERNS = {
    TokenKind.LOCAL: f"%{NAME}",
    TokenKind.METADATA_REF: r"!\d++",
    TokenKind.LABEL: f"{NAME}:",
    TokenKind.GLOBAL: f"@{NAME}",
    TokenKind.COMDAT: rf"\${NAME}",
    TokenKind.STRING: r'[c!]?"[^"]*+"',
    TokenKind.NUMBER: (
        r"[-+]?\d++(?:\.\d*+(?:[eE][-+]?\d++)?)?(?![-\w$.])|[-+]?0x[0-9a-fA-F]++\.[0-9a-fA-F]*+[pP][-+]?\d++"
        r"|[usf]?0x[KLMHR]?[0-9a-fA-F]++|[-+](?:(?:inf|qnan)(?![-\w$.])|s?nan\(0x[0-9a-fA-F]++\))|\d++(?=x\b)"
    ),
    TokenKind.METADATA_NAME: r"![-\w$.\\]++",
    TokenKind.ATTRIBUTE_GROUP: r"#\d++",
    TokenKind.RECORD: r"#\w++",
    TokenKind.SUMMARY: r"\^\d++",
    TokenKind.COMMENT: r";[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)",
    TokenKind.WORD: r"[-\w$.]++",
}
_KINDS = [*_PATTERNS, TokenKind.PUNCTUATION]
_SPANS = re.compile(("".join(f"({pattern})|" for pattern in _PATTERNS.values()) + r"([\x80-\xff]++|\S)").encode())
_COMMON = r"[,()=\[\]{}<>*]|(?:[a-z](?!0x)\w*+|\d++)(?=[ ,()\]])"  # tried first, which only saves time
_WORDS = re.compile(rf"\s*+({_COMMON}|" + "|".join(_PATTERNS.values()) + r"|\S|\Z)", re.ASCII)
_COMMENT_STARTS = (";", "/*")


def label_name(text: str) -> str:
    """`%exit` for `exit:`."""
    return canonical_name("%" + text[:-1])


def is_type_word(word: str) -> bool:
    return word in PRIMITIVE_TYPES or (word[:1] in ("i", "b") and word[1:].isdigit())


def words(text: str) -> list[str]:
    """The text of each token but the comments, and then at least one empty string."""
    found: list[str] = _WORDS.findall(text)
    if ";" in text or "/*" in text:
        return [word for word in found if not word.startswith(_COMMENT_STARTS)]
    return found


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `words(text)` lies."""
    return [match.span(1) for match in _WORDS.finditer(text) if not match[1].startswith(_COMMENT_STARTS)]


def tokenize(data: bytes | bytearray, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Every byte that is not white space is in some token, so this never fails."""
    depth = 0
    # A copy, as a scan in progress would stop the buffer from being resized.
    for match in _SPANS.finditer(bytes(data[start:end])):
        kind, text = _KINDS[(match.lastindex or 0) - 1], decode(match[0])
        if kind is TokenKind.PUNCTUATION:
            depth = max(depth + (text == "(") - (text == ")"), 0)
        elif kind is TokenKind.WORD and is_type_word(text):
            kind = TokenKind.TYPE
        elif kind is TokenKind.LABEL and depth > 0:
            kind = TokenKind.FIELD
        yield Token(kind, text, start + match.start(), start + match.end())

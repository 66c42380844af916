"""Turns text into types, values, instructions and entities. Each parser class adds to the one before it."""

from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.types import TypeParser
from irlens.ir.types import Type
from irlens.syntax.names import decode, encode


def parse_type(text: str) -> Type | None:
    """The type that `text` starts with."""
    try:
        return TypeParser(text).type()
    except ParseError:
        return None


def type_at(line: bytes, column: int) -> tuple[Type, int] | None:
    """The type that starts at a byte of a line, and the byte after it."""
    parser = TypeParser(decode(line[column:]))
    try:
        parsed = parser.type()
    except ParseError:
        return None
    return parsed, column + len(encode(parser.text[: parser.span(parser.at - 1)[1]]))

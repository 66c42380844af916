"""The fast path for metadata nodes: one line, spaced as LLVM prints it, with no node nested in it."""

import re
from functools import lru_cache

from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.values import NO_CONTEXT, ValueParser
from irlens.ir.values import Metadatum, Node, Ref

_NODE = re.compile(r"!\d+ = (?:distinct )?!(?:([A-Za-z_]\w*)\((.*)\)|\{(.*)\})", re.ASCII)


def parse_common_node(line: str) -> Node | None:
    """None if the line needs the general parser."""
    if not (match := _NODE.fullmatch(line)):
        return None
    # A cut inside a string or a nested node leaves a piece that cannot be read alone.
    try:
        if match[1]:
            return Node(match[1], dict(map(_field, match[2].split(", "))), (), None)
        return Node("", {}, tuple(map(_operand, match[3].split(", "))), None)
    except ParseError:
        return None


@lru_cache(maxsize=1 << 15)
def _field(text: str) -> tuple[str, Metadatum]:
    name, _, value = text.partition(": ")
    if not (name.isascii() and name.isidentifier()) or name == "operands":
        raise ParseError
    return name, _operand(value)


def _operand(text: str) -> Metadatum:
    if text.isascii() and "\\" not in text:
        if len(text) < 20 and text.isdigit():
            return int(text)
        if len(text) < 20 and text[1:].isdigit() and text[0] == "!":
            return Ref(int(text[1:]))
        if text.count('"') == 2 and text[0] == text[-1] == '"':
            return text[1:-1]
    if ";" in text or "/*" in text:
        raise ParseError
    parser = ValueParser(text, NO_CONTEXT)
    value = parser.metadata()
    if parser.peek():
        raise ParseError
    return value

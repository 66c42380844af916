"""What each name in a stretch of text stands for. `%x` may be a value, a block or a type: only its place tells.

This needs no parse, so it also serves a line that is half written.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from irlens.pausing import give_way
from irlens.syntax.buffer import Buffer
from irlens.syntax.keywords import BINARY, OPCODES, PREDICATES, TAIL_MARKERS
from irlens.syntax.names import NAME, decode, strip_comment
from irlens.syntax.tokens import Token, TokenKind, tokenize

_LONGEST_STATEMENT = 1000  # lines looked back over for the start of one
_GOES_ON = (",", "(", "[", "=")
_AWAITS_OPERANDS = re.compile(r"(?:^|[\s(])(?:blockaddress|uselistorder_bb)$|=$")
_CARRIES_ON = (",", "[", ")")
_FRESH_START = re.compile(rf"{NAME}:\n|(?:{'|'.join(sorted(OPCODES | TAIL_MARKERS))})(?![\w.:])")
_CLOSERS = frozenset(")]}>")
_OPENERS = frozenset("([{<")
_BEFORE_TYPE = frozenset(("to", "catch", "filter", "unwind"))
_BEFORE_VALUE = frozenset(("within", "from"))
_BLOCK_OWNERS = frozenset(("blockaddress", "uselistorder_bb"))
_HEADERS = frozenset(("define", "declare"))
_ONE_TYPE_FOR_BOTH = BINARY | PREDICATES.keys()


class Role(Enum):
    VALUE = auto()
    BLOCK = auto()
    TYPE = auto()
    GLOBAL = auto()
    COMDAT = auto()
    ATTRIBUTES = auto()
    METADATA = auto()


class Mention(NamedTuple):
    name: str
    role: Role
    token: Token  # for a comdat that shares its global's name, the bare word `comdat`
    is_definition: bool
    owner: str | None = None  # the function that a `blockaddress` takes its block from
    type: tuple[int, int] | None = None  # where the type that a value must have is written

    @property
    def end(self) -> int:
        """Without a label's colon."""
        return self.token.end - (self.token.kind is TokenKind.LABEL)


_ROLES = {
    TokenKind.GLOBAL: Role.GLOBAL,
    TokenKind.COMDAT: Role.COMDAT,
    TokenKind.ATTRIBUTE_GROUP: Role.ATTRIBUTES,
    TokenKind.METADATA_REF: Role.METADATA,
}


def mentions(buffer: Buffer, first: int, last: int) -> Iterator[Mention]:
    """Those on these lines, both included."""
    start, scanner, previous = buffer.offset_of(first), _Scanner(), ""
    for line in range(statement_start(buffer, first), last + 1):
        give_way()
        offset = buffer.offset_of(line)
        end = buffer.end_of_line_at(offset)
        tokens = [token for token in tokenize(buffer.data, offset, end) if token.kind is not TokenKind.COMMENT]
        if tokens:
            if not _continues(previous, tokens[0].text if tokens[1:] else tokens[0].text + "\n"):
                scanner = _Scanner()
            yield from (mention for mention in scanner.scan(tokens) if offset >= start)
            previous = tokens[-1].text


def last_mention(text: bytes) -> Mention | None:
    """The last one in the beginning of a statement. Offsets are those of `text`."""
    found = list(_Scanner().scan([token for token in tokenize(text) if token.kind is not TokenKind.COMMENT]))
    return found[-1] if found else None


def statement_start(buffer: Buffer, line: int) -> int:
    """The line on which the statement that runs over this one began."""
    start, code = line, _code(buffer, line)
    for earlier in range(line - 1, max(line - _LONGEST_STATEMENT, -1), -1):
        if before := _code(buffer, earlier):
            if not _continues(before, code + "\n"):
                break
            start, code = earlier, before
    return start


def _continues(before: str, code: str) -> bool:
    """A line that was left half written does not swallow the instruction or label after it."""
    if before.endswith(("=", "blockaddress", "uselistorder_bb")) and _AWAITS_OPERANDS.search(before[-20:]):
        return True
    return code.startswith(_CARRIES_ON) or (before.endswith(_GOES_ON) and not _FRESH_START.match(code))


def _code(buffer: Buffer, line: int) -> str:
    return strip_comment(decode(buffer.line(line))).strip()


@dataclass(slots=True)
class _Level:
    """The state inside one pair of brackets."""

    start: int = 0
    after: str = ""  # the token before the opening bracket
    expected: Role = Role.TYPE  # what a `%name` would be here
    type: tuple[int, int] | None = None
    is_phi_entry: bool = False
    is_parameters: bool = False


class _Scanner:
    def __init__(self) -> None:
        self._levels = [_Level()]
        self._opcode = ""
        self._previous = ""
        self._subject = ""  # the global that this statement defines
        self._owner: str | None = None

    def scan(self, tokens: list[Token]) -> Iterator[Mention]:
        for index, token in enumerate(tokens):
            following = tokens[index + 1].text if index + 1 < len(tokens) else ""
            if token.kind is TokenKind.PUNCTUATION:
                self._punctuation(token)
            elif mention := self._read(token, following, tokens[index + 2 : index + 3]):
                yield mention
            self._previous = token.text

    def _read(self, token: Token, following: str, then: list[Token]) -> Mention | None:
        level, kind = self._levels[-1], token.kind
        if kind is TokenKind.LOCAL and following == "=":
            self._levels, self._opcode = [_Level()], ""
            return Mention(token.name, Role.TYPE if then and then[0].text == "type" else Role.VALUE, token, True)
        if kind is TokenKind.LOCAL:
            return self._local(token, level)
        if kind is TokenKind.LABEL:
            level.expected = Role.TYPE
            return Mention(token.name, Role.BLOCK, token, True) if self._previous not in _GOES_ON else None
        if kind in _ROLES:
            return self._module_level(token, following, level)
        if kind is TokenKind.METADATA_NAME and following == "=":
            return Mention(token.name, Role.METADATA, token, True)
        if kind is TokenKind.TYPE:
            level.expected = {"label": Role.BLOCK, "metadata": Role.TYPE}.get(token.text, Role.VALUE)
            level.type = token.start, token.end
        elif token.text == "comdat" and self._subject and following != "(":
            return Mention("$" + self._subject[1:], Role.COMDAT, token, False)
        elif kind is TokenKind.WORD:
            self._word(token.text, following, level)
        return None

    def _local(self, token: Token, level: _Level) -> Mention:
        if self._owner:
            owner, self._owner = self._owner, None
            return Mention(token.name, Role.BLOCK, token, False, owner)
        role = level.expected
        if role is Role.TYPE:
            level.expected, level.type = Role.VALUE, (token.start, token.end)
            return Mention(token.name, role, token, False)
        level.expected = Role.TYPE
        return Mention(token.name, role, token, level.is_parameters, None, level.type)

    def _module_level(self, token: Token, following: str, level: _Level) -> Mention:
        role, is_definition = _ROLES[token.kind], following == "="
        if role is Role.GLOBAL:
            is_definition = is_definition or (self._opcode in _HEADERS and not self._subject)
            if is_definition:
                self._subject = token.name
            elif level.after in _BLOCK_OWNERS or self._previous in _BLOCK_OWNERS:
                self._owner = token.name
            level.expected = Role.TYPE
        return Mention(token.name, role, token, is_definition, None, level.type)

    def _word(self, word: str, following: str, level: _Level) -> None:
        if word in _BEFORE_TYPE:
            level.expected = Role.TYPE
        elif word in _BEFORE_VALUE:
            level.expected = Role.VALUE
        elif word in _HEADERS:
            self._opcode = word
        elif word in OPCODES and len(self._levels) == 1 and not self._opcode and following != "(":
            self._opcode, level.expected = word, Role.TYPE

    def _punctuation(self, token: Token) -> None:
        level, text = self._levels[-1], token.text
        if text in _OPENERS:
            self._open(token, level)
        elif text in _CLOSERS and len(self._levels) > 1:
            self._close(token)
        elif text == "*" and level.type:
            level.expected, level.type = Role.VALUE, (level.type[0], token.end)
        elif text == ",":
            shares_type = len(self._levels) == 1 and (self._opcode in _ONE_TYPE_FOR_BOTH or self._opcode == "phi")
            level.expected = Role.BLOCK if level.is_phi_entry else Role.VALUE if shares_type else Role.TYPE

    def _open(self, token: Token, outer: _Level) -> None:
        level, is_outermost = _Level(token.start, self._previous), len(self._levels) == 1
        if is_outermost and self._opcode == "phi" and token.text == "[" and outer.expected is Role.VALUE:
            level.is_phi_entry, level.expected, level.type = True, Role.VALUE, outer.type
        elif is_outermost and self._opcode in _HEADERS and self._subject:
            if token.text == "{" and self._previous not in ("prefix", "prologue"):
                self._opcode, outer.expected = "", Role.TYPE  # The body begins.
                return
            level.is_parameters = self._previous[:1] == "@"
        self._levels.append(level)

    def _close(self, token: Token) -> None:
        inner = self._levels.pop()
        outer = self._levels[-1]
        if inner.after == "target":
            outer.expected, outer.type = Role.VALUE, (inner.start - len("target"), token.end)
        elif inner.after == "addrspace" and outer.type:
            outer.type = outer.type[0], token.end
        elif token.text != ")" and outer.expected is Role.TYPE:
            outer.expected, outer.type = Role.VALUE, (inner.start, token.end)

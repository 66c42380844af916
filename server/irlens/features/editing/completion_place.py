"""What the grammar wants at the end of a statement that is half written."""

from dataclasses import dataclass
from enum import Enum, auto

from irlens.syntax.keywords import BINARY, CASTS, CONSTANT_WORDS, FLAGS, OPCODES, PREDICATES
from irlens.syntax.tokens import Token, TokenKind, tokenize

_CALLS = ("call", "invoke", "callbr")
_BEFORE_NUMBER = ("align", "cc")
_AROUND_NUMBER = ("addrspace", "align", "alignstack", "dereferenceable", "dereferenceable_or_null")
# How many commas come before the address.
_ADDRESS_AFTER = {"load": 1, "store": 1, "getelementptr": 1, "cmpxchg": 0, "atomicrmw": 0}
_ALIGN_AFTER = {"load": 2, "store": 2, "atomicrmw": 2, "cmpxchg": 3}
_ATOMIC_OPERATIONS = ("xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub")
_FIRST_WORDS = {
    "atomicrmw": _ATOMIC_OPERATIONS,
    "fence": ("acquire", "release", "acq_rel", "seq_cst"),
    "br": ("label", "i1"),
}


class Want(Enum):
    WORD = auto()  # one of a few keywords; with none, something that cannot be offered
    ADDRESS = auto()
    CALLEE = auto()
    RESULT = auto()  # the type that the function returns
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Expectation:
    want: Want
    opcode: str = ""
    words: tuple[str, ...] = ()


def place_after(before: bytes) -> Expectation:
    tokens = [token for token in tokenize(before) if token.kind is not TokenKind.COMMENT]
    texts = ["", "", *(token.text for token in tokens)]
    if texts[-1] in _BEFORE_NUMBER or (texts[-1] == "(" and texts[-2] in _AROUND_NUMBER):
        return Expectation(Want.WORD)
    outer = _outside_brackets(tokens)
    start = next((at for at, token in enumerate(outer) if token.text in OPCODES), None)
    if start is None:
        return Expectation(Want.OTHER)
    opcode, operands = outer[start].text, [token for token in outer[start + 1 :] if token.text not in FLAGS]
    commas = sum(token.text == "," for token in operands)
    if (words := _words(opcode, operands, commas)) is not None:
        return Expectation(Want.WORD, opcode, words)
    if opcode == "ret" and not operands:
        return Expectation(Want.RESULT, opcode)
    if opcode in _CALLS and not any(token.kind is TokenKind.GLOBAL or token.text == "to" for token in operands):
        return Expectation(Want.CALLEE, opcode)
    return Expectation(Want.ADDRESS if _ADDRESS_AFTER.get(opcode) == commas else Want.OTHER, opcode)


def _outside_brackets(tokens: list[Token]) -> list[Token]:
    """Each pair of brackets leaves its closer. Empty if a bracket is still open."""
    depth, outer = 0, []
    for token in tokens:
        depth += (token.text in ("(", "[", "{", "<")) - (token.text in (")", "]", "}", ">"))
        if not depth:
            outer.append(token)
    return [] if depth else outer


def _words(opcode: str, operands: list[Token], commas: int) -> tuple[str, ...] | None:
    if not operands:
        if opcode in PREDICATES:
            return tuple(sorted(PREDICATES[opcode], key=lambda word: (word in CONSTANT_WORDS, len(word), word)))
        return _FIRST_WORDS.get(opcode)
    if operands[-1].text == "," and opcode in ("br", "switch"):
        return ("label",)
    if operands[-1].text == ",":
        is_full = commas > 1 and (opcode in BINARY or opcode in PREDICATES)
        return ("align",) if commas == _ALIGN_AFTER.get(opcode) else () if is_full else None
    if opcode in _CALLS or not _ends_with_value(operands):
        return None
    return ("to",) if opcode in CASTS else ()


def _ends_with_value(operands: list[Token]) -> bool:
    last = operands[-1]
    if last.kind is TokenKind.LOCAL:  # After a type it is a value, and otherwise a type itself.
        return len(operands) > 1 and operands[-2].kind in (TokenKind.TYPE, TokenKind.LOCAL)
    return last.kind in (TokenKind.NUMBER, TokenKind.GLOBAL)
